"""The verbs that take many figures at once. A folder of figures stands for all that it holds."""

from collections.abc import Sequence
from pathlib import Path

from figloom.api.documents import problems_of
from figloom.api.event_loop import wait_for
from figloom.api.options import paths_of
from figloom.core.errors import FigloomError
from figloom.core.events import Emit, ignore
from figloom.core.facts import Problem
from figloom.project import Access, Turn
from figloom.project.paper.batch import Results, check_all, rename_all, update_all
from figloom.project.store.figures import is_paper


def check(
    target: str | Path, *more: str | Path, trust_code: bool = False, on_event: Emit = ignore
) -> list[Problem]:
    """The problems of figure folders, LaTeX papers, documents or scripts. Each names its own."""
    access, paths = Access(emit=on_event, trust_code=trust_code), paths_of([target, *more])
    wholes = [path for path in paths if path.is_dir() or is_paper(path)]
    problems = wait_for(check_all(wholes, access))
    for path in (path for path in paths if path not in wholes):
        found = problems_of(path, trust_code)
        problems += [each.about(path) for each in found] if more else found
    return problems


def update(
    folder: str | Path,
    *more: str | Path,
    data: str | Path | Sequence[str | Path] = (),
    trust_code: bool = False,
    on_event: Emit = ignore,
) -> dict[Path, Turn]:
    """Read the sources and figloom.toml again. One that fails is raised after the rest are done."""
    access = Access(emit=on_event, trust_code=trust_code)
    return _turns(wait_for(update_all(paths_of([folder, *more]), paths_of(data), access)))


def rename(
    old: str,
    new: str,
    folder: str | Path,
    *more: str | Path,
    trust_code: bool = False,
    on_event: Emit = ignore,
) -> dict[Path, Turn]:
    """Replace a name wherever these figures draw it, as one version of each."""
    access = Access(emit=on_event, trust_code=trust_code)
    return _turns(wait_for(rename_all(paths_of([folder, *more]), old, new, access)))


def _turns(results: Results) -> dict[Path, Turn]:
    if failures := [each for each in results.values() if isinstance(each, FigloomError)]:
        raise failures[0]
    return {path: each for path, each in results.items() if isinstance(each, Turn)}
