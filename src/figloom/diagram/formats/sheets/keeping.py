"""Keeps a drawing's arrangement through layout.

The document's offsets lead to the drawing with its near misses aligned, and the placement to the
drawing exactly as it was. So it is first drawn as it came, and `tidy` aligns it.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median

from figloom.core import limits
from figloom.core.geometry import Pair, Rect, X, Y
from figloom.diagram.arranging import BORDER
from figloom.diagram.compile import arranged
from figloom.diagram.formats.sheets.matching import is_at, shift_of
from figloom.diagram.layout.measure import Contexts
from figloom.diagram.layout.solving import hugged
from figloom.diagram.memory.recording import record
from figloom.diagram.scene.paths import around
from figloom.diagram.spec.document import Document, walk

_NEAR_MISS = 3.0
_REGULAR = 6.0
"""A drawing that layout reproduces this closely needs no offsets."""


def kept(
    document: Document, folder: Path, boxes: Mapping[str, Rect], width: float
) -> tuple[dict[str, Pair], str]:
    """The offsets, and the placement."""
    solution = arranged(Contexts(document, folder), width, None).layout.solution
    blocks = solution.tree.blocks
    seen = [name for name, block in blocks.items() if block.framed or not block.children]
    wanted = _aligned({name: boxes[name] for name in seen})
    offsets = _offsets(document, {n: shift_of(solution.rects[blocks[n]], wanted[n]) for n in seen})
    rects, along = {}, {document.root.id: (0.0, 0.0)}
    for name, node in document.nodes.items():
        x, y = along[name]
        for child in getattr(node, "children", ()):
            across, down = offsets.get(child.id, (0, 0))
            along[child.id] = x + across, y + down
        if name in wanted:
            block, box = blocks[name], boxes[name].moved((-x - BORDER, -y))
            own = solution.sprites[name]
            rects[block] = box if block.children else around(*box.center, own.width, own.height)
    solution = replace(solution, rects=hugged(solution.tree, solution.sprites, rects))
    height = max(boxes[document.root.id].height, solution.rects[solution.tree.root].height)
    placement = record(solution, width, BORDER, 2 * height, {})
    # Neither the author's own overlaps nor its height are a reason to lay it out afresh.
    page = placement.page.model_copy(update={"faults": limits.ELEMENTS.most**2})
    return offsets, str(replace(placement, page=page))


def _aligned(boxes: Mapping[str, Rect]) -> dict[str, Rect]:
    """Centres that are nearly in line are put in line."""
    aligned = dict(boxes)
    for axis in (X, Y):
        middles = {name: box.middle(axis) for name, box in boxes.items()}
        lines: list[list[str]] = []
        for name in sorted(middles, key=middles.__getitem__):
            reach = min(_NEAR_MISS, boxes[name].size(axis) / 4)
            if not lines or middles[name] - middles[lines[-1][0]] > reach:
                lines.append([])
            lines[-1].append(name)
        for line in lines:
            middle = median(middles[name] for name in line)
            for name in line:
                step = middle - middles[name]
                aligned[name] = aligned[name].moved((0, step) if axis else (step, 0))
    return aligned


def _offsets(document: Document, misses: Mapping[str, Pair]) -> dict[str, Pair]:
    """What a group's parts miss their places by in common is the group's offset."""
    offsets: dict[str, Pair] = {}
    along: dict[str, Pair] = {}
    for name, node in document.nodes.items():
        inner = [misses[each.id] for each in walk(node) if each.id in misses]
        if not inner:
            continue
        usual = median(x for x, _ in inner), median(y for _, y in inner)
        miss = along[name] = misses.get(name, usual)
        if parent := document.parents.get(name):
            base = along[parent.id]
            x, y = (round(miss[axis] - base[axis], 2) for axis in (X, Y))
            if is_at((x, y), (0, 0), 0.05 if name in misses else _NEAR_MISS):
                along[name] = base
            else:
                offsets[name] = x, y
    whole = along[document.root.id]
    return {} if all(is_at(miss, whole, _REGULAR) for miss in misses.values()) else offsets
