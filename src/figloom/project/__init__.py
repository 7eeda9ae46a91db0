"""The asynchronous core: everything that can be done to one figure folder."""

from figloom.project.access import Access
from figloom.project.conversation import Conversation
from figloom.project.revisions.account import Turn

__all__ = ["Access", "Conversation", "Turn"]
