"""Two revisions in one picture, with what differs highlighted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.pictures import Picture
from figloom.ledger.changes import Change, noticeable
from figloom.project.store.revision import Revision

if TYPE_CHECKING:
    from PIL.Image import Image

WIDTH = 1600
HEADING = 64
HALO = 8
CHANGED, ADDED, REMOVED = (230, 140, 0), (0, 150, 90), (210, 40, 60)
KEY = {"changed": CHANGED, "added": ADDED, "removed": REMOVED}


@dataclass(frozen=True)
class Comparison:
    changes: tuple[str, ...]
    picture: Picture


def before_and_after(was: Revision, now: Revision, before: Picture, after: Picture) -> Picture:
    from PIL import Image, ImageDraw, ImageFont

    old, new = was.drawing.facts, now.drawing.facts
    changes = [change for change in noticeable(old, new) if change.kind != "moved"]
    panels = [_highlighted(before, old, changes), _highlighted(after, new, changes)]
    sheet = Image.new(
        "RGB", (WIDTH + 4 * HALO, sum(p.height + HEADING for p in panels) + 2 * HALO), "white"
    )
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(28)
    top = 0
    for revision, panel in zip((was, now), panels, strict=True):
        pen.text((2 * HALO, top + HEADING / 2), f"Version {revision.id}", "#333333", font, "lm")
        sheet.paste(panel, (2 * HALO, top + HEADING))
        top += HEADING + panel.height
    for place, (name, color) in enumerate(reversed(KEY.items()) if changes else ()):
        pen.text((WIDTH - 150 * place, HEADING / 2), name, color, font, "rm")
    return Picture.encode(sheet)


def _highlighted(picture: Picture, facts: Facts, changes: Sequence[Change]) -> "Image":
    from PIL import ImageDraw

    image = picture.open().convert("RGB")
    image = image.resize((WIDTH, max(1, round(image.height * WIDTH / image.width))))
    whole = facts.by_id[FIGURE_ID].box if FIGURE_ID in facts.by_id else None
    pen = ImageDraw.Draw(image, "RGBA")
    for element_id, kind in {change.id: change.kind for change in changes}.items():
        element = facts.by_id.get(element_id)
        if whole and element and (box := element.box) and element_id != FIGURE_ID:
            scale, color = WIDTH / whole.width, KEY.get(kind, CHANGED)
            corners = (
                box.left * scale - HALO,
                box.top * scale - HALO,
                box.right * scale + HALO,
                box.bottom * scale + HALO,
            )
            pen.rounded_rectangle(corners, HALO, fill=(*color, 28), outline=color, width=4)
    return image
