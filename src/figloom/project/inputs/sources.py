"""Where a figure's inputs came from, by relative path, so that they can be read again."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from platformdirs import user_state_path
from pydantic import Field, ValidationError

from figloom.core import limits
from figloom.core.brief import Brief
from figloom.core.errors import InputError
from figloom.core.facts import Problem
from figloom.core.files import write_file
from figloom.core.markers import require_resolved
from figloom.core.values import Value, faults_of
from figloom.core.words import listed
from figloom.media import open_medium
from figloom.plotting.runner.words import renamed
from figloom.project.inputs.paper_file import PAPER_FILE, PaperStyle
from figloom.project.store.folder import (
    DESCRIPTION_FILES,
    PLACEMENT_FILE,
    SOURCES_FILE,
    STORE_NAME,
    Folder,
)
from figloom.project.store.revision import Revision, digest_of
from figloom.project.workspace import Workspace

Kind = Literal["tables", "file", "figure"]
REMARKS_FILE = "plot-data.json"
"""It tells how the tables were read. A change in that alone is no change in the data."""
_PROJECT_MARKS = (".git", ".hg", PAPER_FILE)


class Source(Value):
    kind: Kind
    paths: tuple[str, ...] = Field(min_length=1)
    """From the figure's folder."""
    gives: dict[str, str] = Field(min_length=1)
    """The inputs that it gave when last read: a digest of each, by its name in the folder."""


class Remembered(Value):
    """What a figure has taken from its paper."""

    style: PaperStyle = PaperStyle()
    renamed: tuple[tuple[str, str], ...] = ()


class _SourcesFile(Value):
    version: Literal[1]
    sources: tuple[Source, ...]
    paper: Remembered = Remembered()


def staged_tables(paths: Sequence[Path]) -> tuple[str, dict[str, bytes]]:
    """Their profile for a model, and their clean copies by name."""
    from figloom.plotting.data import stage_data

    for path in filter(Path.is_file, paths):
        require_resolved(path, limits.read_bytes(path))
    with TemporaryDirectory() as stage:
        profile = stage_data(paths, Path(stage))
        return profile, {path.name: path.read_bytes() for path in sorted(Path(stage).iterdir())}


def _copied(paths: Sequence[Path], names: Iterable[str]) -> dict[str, bytes]:
    require_resolved(paths[0], data := limits.read_bytes(paths[0]))
    return dict.fromkeys(names, data)


def _figure(paths: Sequence[Path], names: Iterable[str]) -> dict[str, bytes]:
    """What another figure is drawn from, in the subfolder of its panel."""
    folder = Folder(paths[0])
    home = min(map(PurePosixPath, names), key=lambda name: len(name.parts)).parent
    if not (medium := folder.described):
        raise InputError(f"{folder.path} is not a figure folder.")
    described = folder.file(DESCRIPTION_FILES[medium])
    require_resolved(described, limits.read_bytes(described))
    named = open_medium(medium, folder.path, Brief()).named_files(limits.read_text(described))
    files = {name: folder.file(name) for name in (described.name, PLACEMENT_FILE, *named)}
    return {str(home / n): limits.read_bytes(path) for n, path in files.items() if path.is_file()}


READERS: dict[Kind, Callable[[Sequence[Path], Iterable[str]], dict[str, bytes]]] = {
    "tables": lambda paths, _: staged_tables(paths)[1],
    "file": _copied,
    "figure": _figure,
}
"""From a source's paths, and the names that it gave before, to the inputs that it gives now."""


def profile_of(folder: Path) -> str:
    """The tables that lie in a folder now, described for a model."""
    from figloom.plotting.data import staged_files

    return staged_tables(tables)[0] if (tables := staged_files(folder)) else ""


def source_of(
    kind: Kind, paths: Sequence[Path], folder: Path, gives: Mapping[str, bytes]
) -> Source | None:
    """For paths that the user named. None for an upload, a pipe or another drive."""
    whole, home = [path.parent.resolve() / path.name for path in paths], folder.resolve()
    for path in whole:
        is_own = STORE_NAME in path.parts or path in map(home.joinpath, gives)
        if is_own or path.anchor != home.anchor or not (path.is_file() or path.is_dir()):
            return None
        permit(folder, [path])
    relative = tuple(Path(os.path.relpath(path, home)).as_posix() for path in whole)
    return Source(kind=kind, paths=relative, gives=digests_of(gives))


def permit(folder: Path, paths: Iterable[Path]) -> None:
    """Note that the user named these paths for this folder."""
    for path in paths:
        with suppress(InputError):
            write_file(_receipt(folder, path), b"")


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    """Git may give a co-author other line ends."""
    return {
        name: "" if name.endswith(REMARKS_FILE) else digest_of(data.replace(b"\r\n", b"\n"))[:16]
        for name, data in files.items()
    }


def sources_file(sources: Iterable[Source | None], paper: Remembered) -> dict[str, bytes]:
    ordered = sorted(filter(None, sources), key=lambda each: min(each.gives))
    listing = _SourcesFile(version=1, sources=tuple(ordered), paper=paper)
    text = listing.model_dump_json(indent=2, exclude_defaults=True) + "\n"
    return {SOURCES_FILE: text.encode()} if ordered or paper != Remembered() else {}


def sources_of(workspace: Workspace, revision: Revision) -> tuple[Source, ...]:
    """Those that gave something which it is drawn from."""
    sources = _listing(workspace, revision).sources
    return tuple(each for each in sources if each.gives.keys() & revision.inputs.keys())


def remembered_by(workspace: Workspace, revision: Revision) -> Remembered:
    return _listing(workspace, revision).paper


def brief_of(workspace: Workspace, revision: Revision) -> Brief:
    """The first version's, with the names and the paper's look as they are in this one."""
    brief, paper = workspace.head.brief, Remembered()
    with suppress(InputError):  # `check` and `update` tell of it.
        paper = remembered_by(workspace, revision)
    now: dict[str, object] = {"intent": renamed(brief.intent, paper.renamed)}
    if paper.style.venue and (settings := revision.drawing.facts.settings):
        now["venue"] = settings.get("venue")
    return brief.model_copy(update=now)


def _listing(workspace: Workspace, revision: Revision) -> _SourcesFile:
    if SOURCES_FILE not in revision.inputs:
        return _SourcesFile(version=1, sources=())
    text = workspace.stored(SOURCES_FILE, revision.inputs[SOURCES_FILE])
    try:
        return _SourcesFile.model_validate_json(text.decode("utf-8-sig", "replace"))
    except ValidationError as error:
        path = workspace.folder.path / SOURCES_FILE
        raise InputError(f"{path} is invalid: {'; '.join(faults_of(error))}.") from error


def located(workspace: Workspace, source: Source) -> list[Path]:
    """A folder may come from someone else, so it cannot send figloom just anywhere."""
    folder = workspace.folder.path
    paths = [Path(os.path.normpath(folder.resolve() / each)) for each in source.paths]
    remedy = f"Name it with: figloom update {workspace.folder.quoted} --data FILE"
    for path, name in zip(paths, source.paths, strict=True):
        if not _may_read(workspace, path):
            raise InputError(
                f"The source {name} is outside the project, so it is not read.", remedy
            )
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"The source {name} is missing.", remedy)
    return paths


def readable_paths(
    workspace: Workspace, revision: Revision, kind: Kind | None = None
) -> list[Path]:
    """Of its sources, or of those of one kind."""
    paths = []
    for source in (each for each in sources_of(workspace, revision) if kind in (None, each.kind)):
        with suppress(InputError):
            paths += located(workspace, source)
    return paths


def has_panels(folder: Path) -> bool:
    """Whether its files say that it is made of other figures."""
    with suppress(InputError, ValidationError):
        listing = _SourcesFile.model_validate_json(
            limits.read_text(Folder(folder).file(SOURCES_FILE))
        )
        return any(each.kind == "figure" for each in listing.sources)
    return False


def stale_sources(workspace: Workspace, revision: Revision) -> Iterator[Problem]:
    """Also those of the figures that its panels come from."""
    yield from _stale(workspace, revision)
    for path in readable_paths(workspace, revision, "figure"):
        with suppress(InputError):
            member = Workspace(Folder(path), workspace.access)
            if any(each.kind == "stale" for each in _stale(member, member.current)):
                message = f"The sources of {path.name} changed after the figure was drawn."
                remedy = f"Run: figloom update {workspace.folder.quoted}"
                yield Problem.error("stale", f"{message} {remedy}")


def _stale(workspace: Workspace, revision: Revision) -> Iterator[Problem]:
    for source in sources_of(workspace, revision):
        try:
            paths = located(workspace, source)
        except InputError as error:
            message = f"{error.cause} {error.remedy}"
            yield Problem.warning("unread_source", message)
            continue
        try:
            if digests_of(READERS[source.kind](paths, source.gives)) == source.gives:
                continue
            remedy = f"Run: figloom update {workspace.folder.quoted}"
        except InputError as error:
            remedy = error.cause
        message = f"{listed(source.paths)} changed after the figure was drawn. {remedy}"
        yield Problem.error("stale", message)


def _may_read(workspace: Workspace, path: Path) -> bool:
    folder, root = workspace.folder.path, workspace.access.root
    if root is None and _receipt(folder, path).exists():
        return True
    project = root or project_of(folder.resolve())

    def is_inside(each: Path) -> bool:
        if not each.resolve().is_relative_to(project):
            return False
        return not any(part.startswith(".") for part in each.resolve().relative_to(project).parts)

    links = filter(Path.is_symlink, path.rglob("*"))
    return is_inside(path) and all(map(is_inside, links))


def project_of(folder: Path) -> Path:
    """The repository around a figure, or else the working folder. Never a whole home."""
    around = [each for each in (folder, *folder.parents) if not Path.home().is_relative_to(each)]
    marked = (each for each in around if any((each / mark).exists() for mark in _PROJECT_MARKS))
    return next(marked, Path.cwd() if Path.cwd() in around else folder)


def _receipt(folder: Path, path: Path) -> Path:
    """Shows that the user named this path for this folder. It lies where no sender can put one."""
    pair = os.fsencode(folder.resolve()) + b"\0" + os.fsencode(path.resolve())
    return user_state_path("figloom") / "named-sources" / digest_of(pair)
