"""Checking, updating and renaming in several figures, none of which may hold up the others."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

from figloom.core import limits
from figloom.core.errors import FigloomError, InputError
from figloom.core.events import Notice
from figloom.core.facts import Problem
from figloom.project.access import Access
from figloom.project.conversation import Conversation
from figloom.project.inputs.paper_file import PaperFile, paper_file_of, rename_in
from figloom.project.inputs.sources import has_panels
from figloom.project.paper.consistency import Shown, inconsistencies, unequal_drawn_type
from figloom.project.revisions.account import Turn
from figloom.project.store.figures import figures_below, figures_in, is_paper
from figloom.project.store.folder import Folder
from figloom.project.turns.rename import Renaming, words_in

Results = dict[Path, Turn | FigloomError]


async def check_all(targets: Sequence[Path], access: Access) -> list[Problem]:
    """Of figures, folders of them, and papers. A paper's folder stands for its figures too."""
    papers = [each for each in targets if is_paper(each)]
    folders = [each for each in targets if each not in papers or figures_below(each)]
    problems = await _check_figures(folders, access)
    for paper in papers:
        from figloom.project.paper.page_check import check_paper

        problems += await check_paper(paper, access)
    return [*{each.message: each for each in problems}.values()] if papers else problems


async def _check_figures(folders: Sequence[Path], access: Access) -> list[Problem]:
    figures = _figures(folders)
    if _is_one(folders, figures):
        return await (await Conversation.enter(figures[0], access)).check()
    problems: list[Problem] = []
    shown = []
    for path in figures:
        try:
            talk = await Conversation.enter(path, access)
            found = await talk.check()
            shown.append(Shown(path, await talk.drawing(), talk.renamed))
        except FigloomError as error:
            found = [Problem.error("unreadable", str(error))]
        problems += (each if each.kind == "paper_file" else each.about(path) for each in found)
    once = {each.message: each for each in problems}
    return [*once.values(), *inconsistencies(shown), *unequal_drawn_type(shown)]


async def update_all(folders: Sequence[Path], data: Sequence[Path], access: Access) -> Results:
    if data and not {*_figures(folders)} <= {*folders}:
        raise InputError(
            "With --data, name each figure that it is for, and not the folder around them."
        )
    return await _each(folders, access, lambda talk: talk.update(data))


async def rename_all(folders: Sequence[Path], old: str, new: str, access: Access) -> Results:
    renaming, changed = Renaming.of(old, new), []

    async def rename(talk: Conversation) -> Turn:
        before = (await talk.catch_up()).id
        turn = await talk.rename(renaming)
        changed.extend([talk.folder] * (turn.revision != before))
        return turn

    results = await _each(folders, access, rename)
    turns = [each for each in results.values() if isinstance(each, Turn)]
    if not changed and len(turns) == len(results):
        near = [note for each in turns for note in each.notes[1:]]
        raise InputError(f'No figure says "{renaming.old}".', near[0] if near else "")
    papers = (paper_file_of(path, access.root) for path in changed)
    for paper in {each.path: each for each in papers if each}.values():
        if not _is_still_drawn(paper, renaming) and rename_in(paper, renaming.old, renaming.new):
            access.emit(Notice(f'{paper.path} now says "{renaming.new}" too.'))
    return results


def _is_still_drawn(paper: PaperFile, renaming: Renaming) -> bool:
    """By a figure that would lose its look if the paper's file dropped the old name."""
    pictures = (each / "figure.svg" for each in figures_below(paper.path.parent))
    drawn = (words_in(limits.read_bytes(each)) for each in pictures if each.is_file())
    return any(renaming(words) != words for each in drawn for words in each)


async def _each(
    folders: Sequence[Path], access: Access, verb: Callable[[Conversation], Awaitable[Turn]]
) -> Results:
    figures = _figures(folders)
    for path in figures:
        paper_file_of(path, access.root)  # A mistake in it is told once, before any change.
    if _is_one(folders, figures):
        return {figures[0]: await verb(await Conversation.enter(figures[0], access))}
    results: Results = {}
    for path in figures:
        try:
            results[path] = await verb(await Conversation.enter(path, access))
        except FigloomError as error:
            results[path] = FigloomError(f"{path}: {error.cause}", error.remedy)
    return results


async def enter_clones(folder: Path, access: Access) -> None:
    """Give each clone in a folder its history, or say why it cannot have one."""
    with suppress(InputError):  # It holds no figure yet.
        for path in figures_in(folder):
            try:
                if Folder(path).is_clone:
                    await Conversation.enter(path, access)
            except FigloomError as error:
                access.emit(Notice(str(error)))


def _figures(folders: Sequence[Path]) -> list[Path]:
    """Those with panels come last, after what they are made of."""
    found = dict.fromkeys(each for folder in folders for each in figures_in(folder))
    return sorted(found, key=has_panels)


def _is_one(folders: Sequence[Path], figures: list[Path]) -> bool:
    return len(figures) == 1 and figures == list(folders)
