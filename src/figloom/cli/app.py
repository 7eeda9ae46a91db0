"""The table of commands, and what becomes of their errors."""

import io
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Group, Parameter, UnusedCliTokensError

from figloom.core.errors import FigloomError, TaskWaiting
from figloom.core.files import system_failures_explained

USAGE_ERROR = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

# Each is imported only when it is run, so its line of help stands here.
COMMANDS = {
    "Make a figure": {
        "draft": ("create:draft", "Draft a diagram from a paper."),
        "plot": ("create:plot", "Draft a plot from tables."),
        "new": ("create:new", "Start from a document, drawing or script made elsewhere."),
        "compose": ("compose:compose", "Join figures and pictures into one with panels."),
        "read": ("read:read", "Show what would be taken from a paper."),
    },
    "Change it": {
        "refine": ("refine:refine", "Change what a message asks for, and keep earlier requests."),
        "chat": ("chat:chat", "Refine a figure in a conversation."),
        "apply": ("refine:apply", "Put a patch, with its requests and pins, through the ledger."),
        "tidy": ("history:tidy", "Lay a diagram out afresh, as a new revision."),
        "update": ("update:update", "Redraw figures from their data and figloom.toml."),
        "rename": ("update:rename", "Replace a name wherever figures draw it."),
        "merge": ("files:merge", "Take in what was edited in a .drawio or .pptx export."),
        "studio": ("studio:studio", "Refine figures in the browser."),
    },
    "Look back": {
        "log": ("history:log", "List the revisions."),
        "undo": ("history:undo", "Go back to the revision before."),
        "checkout": ("history:checkout", "Make any revision current."),
        "diff": ("history:diff", "Show what differs between two revisions."),
        "requests": ("history:requests", "List the requests, or drop one."),
    },
    "Use it": {
        "export": ("files:export", "Write a figure in other formats."),
        "render": ("files:render", "Draw a document, with no folder and no model."),
        "check": ("files:check", "Find faults in figures, or in all that a LaTeX paper includes."),
    },
    "For coding agents": {
        "task": ("tasks:task", "Show the task that waits for your agent, after --model agent."),
        "reply": ("tasks:reply", "Answer that task, and get the next one or the result."),
        "mcp": ("mcp:mcp", "Serve figloom's tools over the Model Context Protocol."),
        "skill": ("guide:skill", "Install the Agent Skill."),
        "guide": ("guide:guide", "Show how to write a document, a plot script or a patch."),
    },
    "More": {
        "polish": ("styles:polish", "Have an image model tidy an existing picture."),
        "style-guide": ("styles:style_guide", "Write a style guide from a folder of figures."),
        "doctor": ("doctor:doctor", "Say what is set up and what is missing."),
        "bench": ("bench.commands:app", "Run and report the benchmark."),
    },
}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its old code page, and not every console can show every label.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    given = sys.argv[1:] if arguments is None else arguments
    tokens = [token for token in given if token != "--debug"]
    try:
        with system_failures_explained():
            return _app()(tokens) or 0
    except KeyboardInterrupt:
        return _failed("Interrupted. No revision was lost.", INTERRUPTED, tokens)
    except TaskWaiting as waiting:
        from figloom.cli.output import show_task

        return show_task(waiting.task, "--json" in tokens)
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        if "--debug" in given:
            raise
        if isinstance(error, FigloomError):
            return _failed(str(error), error.exit_status, tokens)
        if isinstance(error, CycloptsError):
            return _failed(f"{error}\n{_usage_remedy(error, tokens)}", USAGE_ERROR, tokens)
        return _failed(
            f"Unexpected {type(error).__name__}: {error}\nAdd --debug to see where.", 1, tokens
        )


def _app() -> App:
    app = App(
        name="figloom",
        help="Draft a paper's diagrams and plots, then refine them by feedback.",
        help_epilogue="Add --debug to any command to see a traceback.",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for title, commands in COMMANDS.items():
        group = Group.create_ordered(title)
        for place, (name, (path, summary)) in enumerate(commands.items()):
            app.command(f"figloom.cli.{path}", name=name, help=summary, group=group, sort_key=place)
    return app


def _usage_remedy(error: CycloptsError, tokens: Sequence[str]) -> str:
    if isinstance(error, UnusedCliTokensError):
        return "Put quotes around a message, caption or path that has spaces."
    if tokens[:1] == ["redo"]:
        return "To go forward again, find the version with figloom log, and use figloom checkout."
    return "Add --help to see the options."


def _failed(message: str, status: int, tokens: Sequence[str]) -> int:
    from figloom.cli.output import print_json, warn

    warn(f"figloom: {message}")
    if "--json" in tokens and status:
        print_json({"error": message})
    return status
