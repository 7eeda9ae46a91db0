"""Why a message is not an edit command."""

from figloom.core.errors import InputError


class NoCommand(InputError):
    """The message cannot be applied without a model. Nothing was changed."""


class Unreadable(NoCommand):
    """The words fit a form's outline but not its slots, so another form may be the one meant."""


class TwoReadings(NoCommand):
    """The words could mean several things, whichever other form may also fit them."""

    def __init__(self, words: str, *readings: str) -> None:
        shown = "\n".join(f"  {reading}" for reading in readings[:8])
        super().__init__(f"“{words}” can be read in more than one way.", f"Say which:\n{shown}")
        self.readings = readings[:8]
        self.around = ("", "")
        """What the message says before the clause, and after it."""
