"""Sets the captions under the glyphs of a row on one line. The glyphs stay where they are."""

from dataclasses import replace

from figloom.core.geometry import X
from figloom.diagram.layout.layout import Layout
from figloom.diagram.layout.solving import outer

_FARTHEST = 18.0
"""Any lower, a caption would no longer seem to belong to its glyph."""
_NEAR_MISS = 5.0
"""Captions with other things between them do not read as a line, unless they nearly are one."""


def with_captions_level(layout: Layout) -> Layout:
    """Within the room that the row has, and as if nothing had an offset."""
    solution, sprites = layout.solution, dict(layout.sprites)
    leaves = [block for block in solution.tree.blocks.values() if not block.children]
    ringed = {name for overlay in layout.document.overlays for name in overlay.of}
    for row in dict.fromkeys(b.parent for b in leaves if b.parent and b.parent.axis == X):
        captions = {
            each.name: caption
            for each in row.children
            if each.node and not each.children
            if (caption := sprites[each.name].captions(solution.rects[each]).get("bottom"))
        }
        tops = [caption.top for caption in captions.values()] or [0.0]
        reach = _FARTHEST if 2 * len(captions) > len(row.children) else _NEAR_MISS
        if not 0.01 < max(tops) - min(tops) <= reach * layout.context.unit:
            continue
        taken = {each.name: outer(each, sprites, solution.rects[each]) for each in leaves}
        floor = max(outer(each, sprites, solution.rects[each]).bottom for each in row.children)
        for name, caption in captions.items():
            lowered = caption.moved((0, drop := max(tops) - caption.top))
            is_free = not any(lowered.overlaps(taken[other]) for other in taken if other != name)
            if is_free and lowered.bottom <= floor + 0.01 and name not in ringed:
                sprites[name] = replace(sprites[name], trim=replace(sprites[name].trim, drop=drop))
    return replace(layout, sprites=sprites)
