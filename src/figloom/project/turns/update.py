"""Drawing a figure again for what changed around it: its sources, the paper's look, a name."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from figloom.core.drawing import Drawing
from figloom.core.errors import InputError
from figloom.core.facts import Problem
from figloom.core.words import abridged, listed
from figloom.ledger.conclusion import Conclusion
from figloom.project.inputs.paper_file import (
    PAPER_FILE,
    THEME_COPY,
    PaperFile,
    PaperStyle,
    paper_file_of,
)
from figloom.project.inputs.readings import (
    STAGED_TABLES,
    next_inputs,
    panel_reading,
    readings_of,
    theme_reading,
)
from figloom.project.inputs.sources import (
    READERS,
    brief_of,
    remembered_by,
    sources_of,
)
from figloom.project.revisions.account import Turn
from figloom.project.revisions.recheck import (
    environment_notes,
    most_faithful,
    on_new_page,
    rechecked,
    redrawn,
    told_apart,
)
from figloom.project.revisions.sync import commit
from figloom.project.store.revision import Origin, Revision, digest_of
from figloom.project.turns.paper_look import Restyling
from figloom.project.turns.rename import Renaming
from figloom.project.workspace import Workspace

_UNKNOWN = "It remembers no source for its data. Name one with --data."


async def update(workspace: Workspace, current: Revision, data: Sequence[Path]) -> Turn:
    """The caller holds the folder's lock."""
    paper = paper_file_of(workspace.folder.path, workspace.access.root)
    readings = await asyncio.to_thread(readings_of, workspace, current, data, paper)
    read_from = (e.source.paths if e.source else e.files for e in readings if e.files)
    names = [Path(path).name for paths in read_from for path in paths or ()]
    remembered = remembered_by(workspace, current)
    has_news = bool(names) and next_inputs(current, readings, remembered)[0] != current.inputs
    description, notes = current.drawing.description, list[str]()
    if paper:
        description, notes = _restyled(workspace, current, paper, all_names=has_news)
        if description != current.drawing.description:
            names.append(PAPER_FILE)
            readings += theme_reading(workspace, paper, None) * (THEME_COPY not in current.inputs)
        remembered = remembered.model_copy(update={"style": paper.style})
    if not has_news and PAPER_FILE not in names:
        has_tables = any(name.startswith(STAGED_TABLES) for name in current.inputs)
        state = _UNKNOWN if has_tables and not readings else "It is up to date."
        return Turn(current.id, notes=(state, *notes))
    inputs, fresh = next_inputs(current, readings, remembered)
    was = current.drawing
    with workspace.holding(inputs, fresh) as held:
        try:
            drawing = await redrawn(held.medium(), was, description)
        except InputError as error:
            cause = f"The figure cannot be drawn from {listed(names)}, so it is unchanged."
            raise InputError(f"{cause}\n{error.cause}", error.remedy) from error
        drawing = await told_apart(held.medium(), was.facts, drawing)
        ledger = on_new_page(current.ledger, was.facts, drawing.facts)
        if PAPER_FILE in names:
            drawing = await most_faithful(held.medium(), drawing, ledger)
        notes += environment_notes(was.facts, drawing.facts)
        conclusion = Conclusion(drawing, rechecked(ledger, drawing.facts), notes=tuple(notes))
        message = f"Updated from {listed(names)}"
        return await commit(held, current, message, Origin.UPDATE, conclusion)


async def rename(workspace: Workspace, current: Revision, renaming: Renaming) -> Turn:
    """The caller holds the folder's lock. Of the sources, only other figures are read again."""
    was, caption = current.drawing, brief_of(workspace, current).intent
    if renaming(caption) == caption and not renaming.is_in(workspace.medium(), was):
        return Turn(
            current.id, notes=(f'It does not say "{renaming.old}".', *_misses(renaming, was))
        )
    remembered = remembered_by(workspace, current)
    pairs = (*remembered.renamed, (renaming.old, renaming.new))
    remembered = remembered.model_copy(update={"renamed": pairs})
    readings = [panel_reading(workspace, each) for each in sources_of(workspace, current)]
    inputs, fresh = next_inputs(current, readings, remembered)
    paper = paper_file_of(workspace.folder.path, workspace.access.root)
    with workspace.holding(inputs, fresh) as held:
        medium = held.medium()
        drawing = await medium.draw(renaming.description(medium, was), was)
        if (description := renaming.in_panels(medium, drawing)) != drawing.description:
            drawing = await medium.draw(description, drawing)
        renaming.require_distinct(was.facts, drawing.facts)
        ledger = renaming.followed(current.ledger, drawing.facts)
        # The new name may have a look of its own.
        style = PaperStyle(names=paper.style.names if paper else {})
        restyling = Restyling(medium, drawing, style, remembered, ledger, workspace.folder.quoted)
        if (description := restyling.description(all_names=False)) != drawing.description:
            drawing = await medium.draw(description, drawing)
        drawing = await most_faithful(medium, drawing, ledger)
        request = renaming.request(workspace.folder.tree.numbering(), was.facts, drawing)
        notes = (*restyling.notes, *_misses(renaming, drawing))
        conclusion = Conclusion(drawing, (*rechecked(ledger, drawing.facts), request), notes=notes)
        return await commit(held, current, renaming.message, Origin.COMMAND, conclusion)


def unfollowed(workspace: Workspace, current: Revision) -> list[Problem]:
    """Whether figloom.toml asks for something that the figure has yet to take."""
    try:
        if not (paper := paper_file_of(workspace.folder.path, workspace.access.root)):
            return []
        description, _ = _restyled(workspace, current, paper, all_names=False)
    except InputError as error:
        return [Problem.error("paper_file", str(error))]
    if description == current.drawing.description:
        return []
    message = f"It does not follow {PAPER_FILE} yet. Run: figloom update {workspace.folder.quoted}"
    return [Problem.error("stale", message)]


def _restyled(
    workspace: Workspace, current: Revision, paper: PaperFile, *, all_names: bool
) -> tuple[str, list[str]]:
    """The description in the paper's look, and what stays unlike that."""
    remembered, folder = remembered_by(workspace, current), workspace.folder.quoted
    files = READERS["file"]([paper.theme_file], [THEME_COPY]) if paper.theme_file else {}
    inputs = {name: digest_of(data) for name, data in files.items()} | current.inputs
    with workspace.holding(inputs, list(files.values())) as held:
        restyling = Restyling(
            held.medium(), current.drawing, paper.style, remembered, current.ledger, folder
        )
        return restyling.description(all_names=all_names), restyling.notes


def _misses(renaming: Renaming, drawing: Drawing) -> list[str]:
    near = abridged(renaming.near_misses(drawing), 4)
    return [f"Only whole words in the same case count, so it keeps {near}."] * bool(near)
