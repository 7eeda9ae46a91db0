"""The tools, served by the Model Context Protocol."""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from importlib.metadata import version
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from figloom.core.errors import FigloomError
from figloom.core.files import system_failures_explained
from figloom.core.prompts import render_prompt
from figloom.mcp.call import Call
from figloom.mcp.confinement import Root
from figloom.mcp.steps import Steps
from figloom.mcp.tools import Tools

STEPS = ("draft", "plot", "refine", "reply", "task")
READERS = ("read_paper", "read_tables", "guide")
WRITERS: tuple[str, ...] = ("draw", "revise", "show", "undo", "merge", "tidy", "compose")
WRITERS += ("export", "update", "rename", "check")


def build_server(folder: Path | None, trust_code: bool = False) -> MCPServer[None]:
    root = Root(folder)
    server: MCPServer[None] = MCPServer(
        "figloom",
        version=version("figloom"),
        instructions=render_prompt("mcp/prompts/instructions.md", folder=root.folder),
        log_level=None,
    )
    for name in (*STEPS, *READERS, *WRITERS):
        tool = _tool(partial(Steps if name in STEPS else Tools, root, trust_code), name)
        server.add_tool(
            tool,
            description=" ".join((inspect.getdoc(tool) or "").split()),
            annotations=ToolAnnotations(
                read_only_hint=name in READERS,
                destructive_hint=name == "export",
                open_world_hint=False,
            ),
            structured_output=False,
        )
    return server


def _tool(new_call: Callable[[], Call], name: str) -> Callable[..., Awaitable[object]]:
    """The text of no other exception than ToolError reaches the agent."""

    @wraps(getattr(new_call(), name))
    async def tool(**arguments: object) -> object:
        call = new_call()
        try:
            with system_failures_explained():
                return await getattr(call, name)(**arguments)
        except FigloomError as error:
            raise ToolError("\n".join([*call.notices, str(error)])) from error

    return tool
