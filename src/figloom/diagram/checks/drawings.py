"""What is wrong within a drawing, whose shapes no layout has placed."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise

from figloom.core.colors import contrast
from figloom.core.facts import Problem
from figloom.core.words import abridged
from figloom.diagram.checks.spacing import flaws_of, name_of
from figloom.diagram.checks.subject import Subject, error, warning
from figloom.diagram.leaves.drawing import FreeDrawing
from figloom.diagram.scene.paths import bounds, flattened
from figloom.diagram.scene.shapes import Path, Shape, Text

_MOST_COMPARED, _MOST_TOLD = 300, 4
_AIR = 2.0
"""The box of a text is about this much larger than its ink."""
_FAINTEST, _THINNEST = 1.6, 0.45
"""A line with less contrast or width, such as a grid's, does no harm."""
_HEADLINES = {
    "padding": "Padding is too tight",
    "crowding": "Boxes are crowded",
    "short_arrow": "Arrows are nearly all head",
    "near_miss": "Shapes are nearly in line",
}


def spoilt_words(subject: Subject) -> Iterator[Problem]:
    styling, least = subject.layout.context, subject.document.min_type_size
    for name, node in subject.document.nodes.items():
        if not isinstance(node, FreeDrawing):
            continue
        shapes = subject.layout.sprites[name].sketch.shapes
        if pair := _overlapping_words(shapes):
            remedy = f"No type is set under {least:g} pt, so give them room."
            yield error("overlap", [name], f"{name}: The words {pair} overlap. {remedy}")
        # A file's lines are its author's, and a cross is meant to strike.
        paints = (styling.paint(look, styling.paints[name], whole=True) for look in node.looks())
        is_own = not (node.file or any(paint.crossed for paint in paints))
        if is_own and (words := _struck_words(shapes)):
            remedy = "Move the words, or enlarge their shape."
            yield warning("overlap", [name], f"{name}: A line runs through {words}. {remedy}")


def bad_spacing(subject: Subject) -> Iterator[Problem]:
    """One warning for each kind of flaw in a drawing."""
    for node in subject.scene.nodes:
        if not (contents := node.contents):
            continue
        flaws = flaws_of(contents.things)
        is_scaled = abs(contents.scale - 1) > 0.05
        units = f" Its markup is drawn at {contents.scale:.2f} pt a unit." * is_scaled
        for kind, headline in _HEADLINES.items():
            found = {flaw.told: things for flaw, things in flaws.items() if flaw.kind == kind}
            told = [
                f"{abridged([*dict.fromkeys(map(name_of, things))], _MOST_TOLD)}: {miss}."
                for miss, things in found.items()
            ]
            told[_MOST_TOLD:] = ["There is more of the kind."] * (len(told) > _MOST_TOLD)
            parts = dict.fromkeys(f"{node.id}.{e.part}" for e in chain(*found.values()) if e.part)
            if found:
                message = f"{headline} in {node.id}. {' '.join(told)}{units}"
                yield warning(kind, [node.id, *parts], message)


def _overlapping_words(shapes: Sequence[Shape]) -> str:
    """The first two, in quotes."""
    for one, other in combinations(_texts(shapes), 2):
        if one.box.grown(-1.5).overlaps(other.box.grown(-1.5)):
            return f"{_quoted(one)} and {_quoted(other)}"
    return ""


def _struck_words(shapes: Sequence[Shape]) -> str:
    texts, struck = _texts(shapes), []
    paths = [(bounds(shape), shape) for shape in shapes[::-1] if texts and isinstance(shape, Path)]
    for text in texts:
        ink = text.box.grown(-min(_AIR, text.box.width / 3))
        for box, path in (each for each in paths if each[0].grown(0.1).overlaps(ink)):
            style = path.style
            is_seen = style.stroke and contrast(style.stroke, text.ground) > _FAINTEST
            steps = (step for line in flattened(path.segments) for step in pairwise(line))
            if is_seen and style.width > _THINNEST and any(ink.is_cut_by(*step) for step in steps):
                struck.append(_quoted(text))
                break
            if style.fill and style.opacity > 0.8 and box.contains(ink):  # It hides the rest.
                break
    return abridged(struck, _MOST_TOLD) if struck else ""


def _texts(shapes: Sequence[Shape]) -> list[Text]:
    texts = [shape for shape in shapes if isinstance(shape, Text) and not shape.is_blank]
    return [text for text in texts if not (text.tilt or text.is_script)][:_MOST_COMPARED]


def _quoted(text: Text) -> str:
    return f'"{"".join(run.text for run in text.runs)}"'
