"""draw.io files and slides: a new document from one, and the edits of one that was exported."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from figloom.core import limits
from figloom.core.brief import Brief
from figloom.core.drawing import Drawing, Imported
from figloom.core.errors import InputError
from figloom.core.facts import Facts
from figloom.core.files import write_file
from figloom.core.frozen import frozen
from figloom.core.markers import require_resolved
from figloom.core.words import abridged
from figloom.diagram.elements.context import Context
from figloom.diagram.formats.losses import Losses
from figloom.diagram.formats.sheets.colors import Hues
from figloom.diagram.formats.sheets.differences import find_edits
from figloom.diagram.formats.sheets.drawio import read_drawio
from figloom.diagram.formats.sheets.edits import Edits
from figloom.diagram.formats.sheets.importing import imported
from figloom.diagram.formats.sheets.keeping import kept
from figloom.diagram.formats.sheets.matching import Match
from figloom.diagram.formats.sheets.merging import Rebase, reserved_ids, settle
from figloom.diagram.formats.sheets.parts import Parts
from figloom.diagram.formats.sheets.sheet import Sheet
from figloom.diagram.formats.sheets.slides import read_slides
from figloom.diagram.spec.document import Document
from figloom.diagram.spec.notation import document_from, dump_document, parse_document
from figloom.media.ids import exported_ids
from figloom.media.vector.exports import placement_of
from figloom.media.vector.medium import VectorMedium
from figloom.media.vector.panels.drawing import compile_whole
from figloom.style.theme import theme_files
from figloom.style.venues import INCH, find_venue, print_width

Pages = Mapping[str, Callable[[], Sheet]]
_TALLEST = 9 * INCH
_BLANK = '{"root": {"id": "blank"}}'


def pages_in(data: bytes, name: str) -> Pages:
    """By name or number. Each is read only when it is called."""
    return (read_slides if name.lower().endswith(".pptx") else read_drawio)(data, name)


def pages_at(path: Path) -> Pages:
    require_resolved(path, data := limits.read_bytes(path))
    return pages_in(data, str(path))


def read_sheet(path: Path, brief: Brief, page: str | None) -> Imported:
    sheet = _chosen(pages_at(path), page, path)
    # A theme file is not yet in the figure's folder.
    brief = brief.model_copy(update={"theme": None}) if theme_files(brief.theme) else brief
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        medium = VectorMedium(folder, brief)
        blank = parse_document(medium.create(_BLANK))
        width = print_width(blank.venue, blank.width)
        height = find_venue(blank.venue).max_height or _TALLEST
        made = imported(sheet, Context(blank, folder), width, height)
        description = dump_document(document_from(made.data))
        for name, data in made.files.items():
            write_file(folder / name, data)
        document = parse_document(medium.create(description))
        boxes = {name: each.box for name, each in made.standing.items()}
        offsets, placement = kept(document, folder, boxes, width)
    for name, offset in offsets.items():
        made.standing[name].node["offset"] = [*offset]
    description = dump_document(document_from(made.data))
    return Imported(description, made.notes, made.files, placement)


def _chosen(pages: Pages, wanted: str | None, path: Path) -> Sheet:
    names = list(pages)
    if wanted is None:
        sheets = (pages[name]() for name in names)
        drawn = (each for each in sheets if each.seen or each.links)
        first, second = next(drawn, None), next(drawn, None)
        if second is None:
            return first or pages[names[0]]()
    elif name := next((n for place, n in enumerate(names, 1) if wanted in (n, str(place))), None):
        return pages[wanted if wanted in pages else name]()
    listed = [name if name == str(n) else f"{n} ({name})" for n, name in enumerate(names, 1)]
    cause = "has several pages or slides" if wanted is None else f"has no page {wanted}"
    raise InputError(
        f"{path} {cause}: {abridged(listed, 20)}.", "Choose one with --page, or save it alone."
    )


@frozen
class Merged:
    description: str
    files: Mapping[str, bytes]
    """The pictures that the file has added."""
    left_out: tuple[str, ...]
    conflicts: tuple[str, ...]
    rerouted: tuple[str, ...]
    """The arrows that do not take their bends from the file."""


def merged(
    match: Match,
    base: Drawing,
    current: Drawing,
    folder: Path,
    added_before: Collection[str],
    trust_code: bool,
) -> Merged:
    """`folder` holds the inputs of `base`, and is written to. Call it in a thread."""
    was, now = parse_document(base.description), parse_document(current.description)
    context, known = Context(was, folder), match.exported.losses.places
    losses = Losses({k: dict(v) for k, v in match.edited.losses.places.items() if k not in known})
    parts = Parts(context, Hues((), context.theme), losses, reserved_ids(was, now, added_before))
    edits = Edits(context, base.facts, parts, {v: k for k, v in exported_ids(base).items()})
    find_edits(edits, match)
    for name, data in parts.files.items():
        write_file(folder / name, data)

    def draw(document: Document) -> Facts:
        placement = placement_of(base, folder)
        return asyncio.run(compile_whole(document, folder, placement, trust_code)).facts

    rebase = Rebase(edits, settle(edits, draw), now, current.facts)
    result = rebase.merged()
    description = current.description if result == now else dump_document(result)
    left_out = tuple(losses.lines(limits.ELEMENTS.most))
    rerouted = tuple(map(base.facts.name, edits.rerouted))
    return Merged(description, parts.files, left_out, tuple(rebase.conflicts), rerouted)
