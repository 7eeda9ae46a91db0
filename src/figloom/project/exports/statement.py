"""How a figure was made, for venues that require the use of AI to be disclosed."""

from collections import Counter
from contextlib import suppress
from pathlib import PurePosixPath

from figloom.core.errors import InputError
from figloom.core.words import listed
from figloom.media.capabilities import CAPABILITIES
from figloom.models.settings import AGENT
from figloom.offline.commands import GoBack, parse_history
from figloom.project.inputs.sources import located, sources_of
from figloom.project.store.folder import Folder
from figloom.project.store.revision import Entry, Origin
from figloom.project.store.tree import Tree
from figloom.project.workspace import Workspace

BY_AGENT = (
    "The author's own coding agent served as a model: it answered figloom's prompts, "
    "and both wrote and judged that work"
)
_UNKNOWN = "Its history is not at hand, so nothing is known here of any model used for it.\n"
TURNS = {
    Origin.MODEL: "{} of feedback carried out by a model",
    Origin.PATCH: "{} with a patch written outside figloom (by a person or by a coding agent)",
    Origin.COMMAND: "{} of direct commands (which use no model)",
    Origin.HAND_EDIT: "{} of editing by hand",
}


def statement(workspace: Workspace) -> str:
    """With that of each figure that a panel comes from."""
    lines = [_own(workspace)]
    for source in sources_of(workspace, workspace.current):
        path = PurePosixPath(source.paths[0])
        if source.kind == "figure" or path.name == "figure.png":
            name, told = path.name if source.kind == "figure" else path.parent.name, _UNKNOWN
            with suppress(InputError):
                found = located(workspace, source)[0]
                folder = Folder(found if found.is_dir() else found.parent)
                told = _own(Workspace(folder, workspace.access))
            lines.append(f"One panel is the figure {name}, of which this holds: {told}")
    return "".join(lines)


def _own(workspace: Workspace) -> str:
    head, journal, tree = workspace.head, workspace.folder.journal, workspace.folder.tree
    first, *turns = _ancestry(tree, head.current)
    # All the candidates of a draft share the calls of revision 0, and a branch those of its turn.
    paid = {0, *(each.id for each in turns if each.usage.calls)}
    paid |= {each.id - 1 for each in turns if each.origin is Origin.MODEL and not each.usage.calls}
    models = sorted({model for revision in paid for model in journal.models_of(revision)})
    called = [model for model in models if model != AGENT]
    if first.origin is Origin.CLONE:
        drafted = (
            "This copy came without the figure's history, so nothing is known here of how it was "
            "drafted or of any model used until then. What follows covers only later changes"
        )
    elif first.origin is Origin.GIVEN:
        drafted = "The first version was made outside figloom, by a person or by a coding agent"
    else:
        drafted = (
            f"The first version was drafted {'with' if journal.models_of(0) else 'without'} a model"
        )
    fingerprints = tree.fingerprints()
    counts = Counter(
        each.origin
        for each in turns
        if each.parent is not None and fingerprints[each.id] != fingerprints[each.parent]
    )
    revised = [
        words.format(f"{counts[origin]} turn{'s' * (counts[origin] > 1)}")
        for origin, words in TURNS.items()
        if counts[origin]
    ]
    sentences = [
        "This figure was made with figloom",
        CAPABILITIES[head.medium].origin,
        drafted,
        *([f"It was revised in {listed(revised)}"] if revised else []),
        *([BY_AGENT] if AGENT in models else []),
        *([f"The models called were {listed(called)}"] if called else []),
        *([] if models else ["figloom called no model"]),
    ]
    return " ".join(f"{sentence}." for sentence in sentences) + "\n"


def _ancestry(tree: Tree, revision: int) -> list[Entry]:
    """Every revision that went into this one, also by going back and keeping a part."""
    entries, wanted = tree.entries(), {revision}
    for entry in reversed(entries):
        if entry.id in wanted and entry.parent is not None:
            wanted.add(entry.parent)
            if entry.kept_from is not None:
                wanted.add(entry.kept_from)
            elif isinstance(parse_history(entry.message), GoBack):
                wanted.add(entry.id - 1)  # Format 1 did not note which was left.
    return [entry for entry in entries if entry.id in wanted]
