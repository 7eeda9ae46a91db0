"""Reading a figure's sources again, or other files in their place."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from figloom.core.errors import InputError
from figloom.core.frozen import frozen
from figloom.core.words import listed
from figloom.project.inputs.paper_file import THEME_COPY, PaperFile
from figloom.project.inputs.sources import (
    READERS,
    Kind,
    Remembered,
    Source,
    digests_of,
    located,
    source_of,
    sources_file,
    sources_of,
)
from figloom.project.store.folder import SOURCES_FILE, Folder
from figloom.project.store.revision import Revision, digest_of
from figloom.project.workspace import Workspace

STAGED_TABLES = "plot-data"
_Named = tuple[Kind, list[str], list[Path]]
"""How some paths are read, the inputs that they stand for, and the paths."""


@frozen
class Reading:
    source: Source | None
    replaces: Sequence[str] = ()
    """The inputs that give way to `files`. None do if the source is as it was."""
    files: dict[str, bytes] | None = None


def readings_of(
    workspace: Workspace, current: Revision, data: Sequence[Path], paper: PaperFile | None
) -> list[Reading]:
    folder, sources = workspace.folder.path, sources_of(workspace, current)
    readings = []
    for kind, names, paths in _named(workspace, current, sources, data):
        files = READERS[kind](paths, names)
        readings.append(Reading(source_of(kind, paths, folder, files), names, files))
    replaced = {name for each in readings for name in each.replaces}
    for source in sources:
        if THEME_COPY in source.gives.keys() - replaced:
            readings += theme_reading(workspace, paper, source)
        elif replaced.isdisjoint(source.gives):
            readings.append(_read_again(workspace, source))
    return readings


def _read_again(workspace: Workspace, source: Source) -> Reading:
    files = READERS[source.kind](located(workspace, source), source.gives)
    now = source.model_copy(update={"gives": digests_of(files)})
    # While its source stays as it was, a copy that was edited by hand stands.
    return Reading(now) if now == source else Reading(now, [*source.gives], files)


def panel_reading(workspace: Workspace, source: Source) -> Reading:
    """A panel's figure may have been renamed in just before."""
    with suppress(InputError):
        if source.kind == "figure":
            return _read_again(workspace, source)
    return Reading(source)


def _named(
    workspace: Workspace, current: Revision, sources: Sequence[Source], data: Sequence[Path]
) -> list[_Named]:
    """Which inputs each of the given files stands for, and how it is read."""
    tables = [name for name in current.inputs if name.startswith(STAGED_TABLES)]
    members = [each for each in sources if each.kind == "figure"]
    of_members = (name for each in members for name in each.gives)
    others = sorted(current.inputs.keys() - {SOURCES_FILE, *tables, *of_members})
    former = next((each for each in sources if each.kind == "tables"), None)
    former_names = [Path(each).name for each in former.paths] if former else []
    copies: dict[str, Path] = {}
    given_tables = []
    figures = [path for path in data if members and Folder(path).described]
    for path in (path for path in data if path not in figures):
        matches = [name for name in others if Path(name).name == path.name]
        if not matches and len(data) == 1 and len(former_names) < 2:
            alike = [name for name in others if Path(name).suffix.lower() == path.suffix.lower()]
            # A script may read its one table under that table's own name.
            matches = [n for n in alike if Path(n).name in former_names] if tables else alike
        if tables and (not matches or Path(matches[0]).name in former_names):
            given_tables.append(path)
        elif len(matches) != 1:
            remedy = f"Give it the name of one of them: {listed(others)}." if others else ""
            remedy += " For a plot in a panel, update that plot's own folder." * bool(members)
            raise InputError(
                f"{path} stands for none of the figure's files, or for several.", remedy.strip()
            )
        copies |= dict.fromkeys(matches, path)
    named: list[_Named] = [("file", [name], [path]) for name, path in copies.items()]
    named += (_panel_named(members, path) for path in figures)
    if given_tables:
        named.append(("tables", tables, _with_the_rest(workspace, former, given_tables)))
    return named


def _panel_named(members: Sequence[Source], path: Path) -> _Named:
    old = [each for each in members if Path(each.paths[0]).name == path.resolve().name]
    if len(old) != 1:
        known = listed([Path(each.paths[0]).name for each in members])
        raise InputError(f"{path} stands for none of its panels.", f"They are from {known}.")
    return "figure", [*old[0].gives], [path.resolve()]


def _with_the_rest(workspace: Workspace, former: Source | None, given: list[Path]) -> list[Path]:
    """If only some of a plot's tables are given, under their old names, the others stay."""
    by_name = {path.name: path for path in given}
    if not former or not by_name.keys() < {Path(each).name for each in former.paths}:
        return given
    kept = [each for each in former.paths if Path(each).name not in by_name]
    by_name |= {p.name: p for p in located(workspace, former.model_copy(update={"paths": kept}))}
    return [by_name[Path(each).name] for each in former.paths]


def theme_reading(
    workspace: Workspace, paper: PaperFile | None, had: Source | None
) -> list[Reading]:
    """The paper's file says where its theme is now. Without it, the copy stands."""
    if not paper or not paper.theme_file:
        return [Reading(had)]
    files = READERS["file"]([paper.theme_file], [THEME_COPY])
    now = source_of("file", [paper.theme_file], workspace.folder.path, files)
    return [Reading(now) if now == had else Reading(now, [THEME_COPY], files)]


def next_inputs(
    current: Revision, readings: Sequence[Reading], remembered: Remembered
) -> tuple[dict[str, str], list[bytes]]:
    """The next version's, and the content of those that were just read."""
    files = {name: content for each in readings for name, content in (each.files or {}).items()}
    gone = {SOURCES_FILE, *(name for each in readings for name in each.replaces)}
    inputs = {name: digest for name, digest in current.inputs.items() if name not in gone}
    fresh = files | sources_file((each.source for each in readings), remembered)
    return inputs | {name: digest_of(data) for name, data in fresh.items()}, [*fresh.values()]
