"""The figures that a folder stands for."""

import os
from pathlib import Path

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.project.store.folder import PLACEMENT_FILE, STORE_NAME, Folder
from figloom.project.store.stamps import stamp_at


def figures_in(path: Path) -> list[Path]:
    """A figure's folder itself, or else every figure at any depth below."""
    if not path.is_dir() or (path / STORE_NAME).is_dir():
        return [path]
    found = figures_below(path)
    if not found and not Folder(path).has_files:
        raise InputError(f"{path} is not a figure folder, and holds none.")
    return found or [path]


def is_paper(path: Path) -> bool:
    """A LaTeX file, an archive, or a folder with a paper's root file at its top."""
    from figloom.sources.latex.project import is_document

    if not path.is_dir():
        return path.suffix.lower() in (".tex", ".zip", ".gz", ".tgz", ".tar")
    sources = (each for each in path.glob("*.tex") if each.is_file() and not each.is_symlink())
    return not is_figure(path) and any(is_document(limits.read_bytes(each)) for each in sources)


def stores_in(path: Path) -> list[Path]:
    """Quickly, and with those of unfinished drafts. Two levels down, to reach figures/*."""
    stores = (*path.glob(f"*/{STORE_NAME}"), *path.glob(f"*/*/{STORE_NAME}"))
    return sorted(each for each in stores if each.resolve().is_relative_to(path.resolve()))


def figures_below(path: Path) -> list[Path]:
    found: list[Path] = []
    for place, folders, _ in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if is_figure(Path(place)):
            found.append(Path(place))
            folders[:] = [name for name in folders if name != "panels"]  # Those are its copies.
    return found


def is_figure(path: Path) -> bool:
    """Unasked, a user's own plot.py and figure.png are not taken for one."""
    if not os.access(path, os.R_OK | os.X_OK):
        return False
    folder = Folder(path)
    if (path / STORE_NAME).is_dir():
        return bool(folder.described) or not folder.is_free
    if not folder.has_files:
        return False
    has_mark = any((path / name).is_file() for name in (PLACEMENT_FILE, "plot-data.csv"))
    return has_mark or any(map(stamp_at, path.glob("figure.*")))
