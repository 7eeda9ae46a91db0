"""The parts that a reader sees in a drawing, whether or not its markup gives them ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Literal
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Transform

from figloom.core.geometry import Pair, Rect
from figloom.diagram.artwork.marks import Inscription, Mark
from figloom.diagram.artwork.reader import parse_markup, read_tree
from figloom.diagram.scene.paths import bounds
from figloom.diagram.scene.shapes import ALIGN_SHARES, Path

MOST_FOUND = 80
"""Parts without an id. Those with words come first, then arrows, then the largest."""
REACH = 4.5
"""An arrow that ends this near to a box touches it."""
_MOST_SURVEYED = 1000
USUAL_TYPE, _ADVANCE, _LEADING = 8.0, 0.47, 1.45
_NEAR, _LEAST_SERIES = 3.0, 4
_UNSPOKEN = re.compile(r"\\[a-zA-Z]+(?=\{)|\{[\w#-]+\||[$*`{}^_\\]")

Sort = Literal["box", "words", "arrow", "shapes", "group"]


@dataclass(eq=False)
class Piece:
    """One element that draws something."""

    element: Element
    marks: list[Mark]
    box: Rect
    transform: Transform
    """From its own coordinates to the drawing's."""
    holder: "Piece | None" = None
    """The smallest closed shape that it lies on."""

    @property
    def inscription(self) -> Inscription | None:
        form = self.marks[0].form
        return form if isinstance(form, Inscription) and self.element.tag == "text" else None

    @property
    def words(self) -> str:
        forms = (mark.form for mark in self.marks if isinstance(mark.form, Inscription))
        return " ".join("".join(phrase.words for phrase in form.phrases) for form in forms)

    @property
    def path(self) -> Path | None:
        form = self.marks[0].form
        return form if isinstance(form, Path) and self.element.tag != "use" else None

    @property
    def is_box(self) -> bool:
        verbs = "".join(verb for verb, _ in self.path.segments) if self.path else ""
        is_round = self.element.tag in ("rect", "circle", "ellipse") and bool(verbs)
        return is_round or (verbs.count("M") == 1 and verbs.endswith("Z"))

    @property
    def is_line(self) -> bool:
        return bool(self.path and not self.is_box and all(v != "Z" for v, _ in self.path.segments))

    @property
    def is_arrow(self) -> bool:
        return self.is_line and (any(self.marks[0].heads) or self._has_marker)

    @property
    def _has_marker(self) -> bool:
        return any(name.startswith("marker") for name in self.element.attrib)


@dataclass(eq=False)
class Part:
    sort: Sort
    elements: list[Element]
    """The first bears its id and its offset."""
    pieces: list[Piece]
    texts: list[Piece] = field(default_factory=list)
    """Those that spell its label."""

    @property
    def label(self) -> str:
        return (
            (" " if self.sort == "group" else "\n")
            .join(text.words for text in self.texts)
            .strip("\u200b")
        )

    @property
    def body(self) -> list[Piece]:
        """What gives it its place and size. Words that spill do not enlarge a box."""
        return self.pieces[:1] if self.sort == "box" else self.pieces

    @property
    def box(self) -> Rect:
        return Rect.around(piece.box for piece in self.body)


@lru_cache(maxsize=64)
def survey_of(markup: str) -> "Survey":
    """It is shared, so it must not be changed."""
    return Survey(bare_tree(markup))


def bare_tree(markup: str) -> Element:
    root = parse_markup(markup)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


class Survey:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.parents = {child: parent for parent in root.iter() for child in parent}
        self.pieces = _pieces(root)
        self._by_element = {piece.element: piece for piece in self.pieces}
        self._taken = {name for each in root.iter() if (name := each.get("id"))}
        self.parts: dict[str, Part] = {}
        self._add_given()
        if len(self.pieces) <= _MOST_SURVEYED:
            _find_holders(self.pieces)
            self._add_found()

    def around(self, element: Element) -> Iterator[Element]:
        """The element, and the groups that it is in from the inside out."""
        yield element
        if element in self.parents:
            yield from self.around(self.parents[element])

    def within(self, element: Element) -> list[Piece]:
        return [self._by_element[each] for each in element.iter() if each in self._by_element]

    def _add_given(self) -> None:
        for element in self.root.iter():
            if not ((name := element.get("id")) and (pieces := self.within(element))):
                continue
            if name in self.parts:
                self.parts[name].elements.append(element)
                self.parts[name].pieces += pieces
            else:
                sort = _sort(pieces[0]) if pieces[0].element is element else "group"
                self.parts[name] = Part(sort, [element], pieces)
        for element in self.root.iter():
            if part := self.parts.get(element.get("part", "")):
                part.elements.append(element)
                part.pieces += self.within(element)
        for part in self.parts.values():
            words = [piece for piece in part.pieces if piece.inscription]
            if len(part.pieces) - len(words) > 1 and part.sort != "group":
                part.sort, part.texts = "shapes", words * (len(words) == 1)
            elif not (part.sort == "words" and _is_row(words)):
                part.texts = words

    def _add_found(self) -> None:
        own = {p: part for part in self.parts.values() if part.sort != "group" for p in part.pieces}
        free = [p for p in self.pieces if p not in own and not self._is_spoken_for(p)]
        serial = _in_series([piece for piece in free if piece.inscription])
        lines = [p for p in free if p.inscription and p not in serial]
        found = self._worded(_joined(lines, _is_next_line), own)
        used = {piece for part in found for piece in part.pieces}
        used |= {piece for part in own.values() for piece in part.pieces}
        rest = [piece for piece in free if piece not in used]
        found += [Part("arrow", [p.element], [p]) for p in rest if p.is_arrow]
        clusters = self._clusters([piece for piece in rest if not piece.is_arrow])
        largest = sorted(clusters, key=lambda part: -part.box.width - part.box.height)
        kept = {*(*found, *largest)[:MOST_FOUND]}
        for part in (each for each in (*found, *clusters) if each in kept):
            stem = self._stem(part)
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            self._taken.add(name := next(each for each in names if each not in self._taken))
            self.parts[name] = part
        order = {piece: place for place, piece in enumerate(self.pieces)}
        self.parts = dict(sorted(self.parts.items(), key=lambda item: order[item[1].pieces[0]]))

    def _is_spoken_for(self, piece: Piece) -> bool:
        """A named group is one thing, unless it holds several labels."""
        groups = (self.parts.get(each.get("id", "")) for each in self.around(piece.element))
        group = next((each for each in groups if each), None)
        return group is not None and len(set(group.texts) - _in_series(group.texts, 2)) < 2

    def _worded(self, paragraphs: list[list[Piece]], own: dict[Piece, Part]) -> list[Part]:
        """A box takes its only words, or the most prominent, as its label."""
        found = []
        for lines in paragraphs:
            box = lines[0].holder
            rivals = (each for each in paragraphs if each is not lines and each[0].holder is box)
            is_title = all(_prominence(each[0]) < _prominence(lines[0]) for each in rivals)
            elements, named = [line.element for line in lines], own.get(box) if box else None
            if not (box and is_title) or (named and (named.texts or named.sort != "box")):
                found.append(Part("words", elements, lines, lines))
            elif named:
                named.elements, named.texts = named.elements + elements, lines
                named.pieces = named.pieces + lines
            else:
                found.append(Part("box", [box.element, *elements], [box, *lines], lines))
        return found

    def _clusters(self, pieces: list[Piece]) -> list[Part]:
        """Clip art, a row of cells, bars with their ticks: each is one part."""
        frames = {p.holder for p in self.pieces if p.holder and p not in pieces}
        homes = {piece: self._home(piece) for piece in pieces}

        def belong(one: Piece, other: Piece) -> bool:
            if frames & {one, other}:
                return False
            if homes[one] is not None and homes[one] is homes[other]:
                return True
            if one.holder is other or other.holder is one:
                return True
            is_near = one.box.grown(_NEAR).overlaps(other.box.grown(0.01))
            is_next = abs(one.marks[0].source - other.marks[0].source) <= 2
            return (is_next and _is_row([one, other])) or (is_near and one.holder is other.holder)

        return [
            Part(_sort(each[0]) if len(each) == 1 else "shapes", [p.element for p in each], each)
            for each in _joined(pieces, belong)
        ]

    def _home(self, piece: Piece) -> Element | None:
        """The outermost group without words that was put in its place as a whole."""
        groups = [each for each in self.around(piece.element) if "transform" in each.attrib]
        return next((g for g in reversed(groups) if next(g.iter("text"), None) is None), None)

    def _stem(self, part: Part) -> str:
        first = part.pieces[0]
        if part.sort == "arrow" and first.path:
            ends = (first.path.segments[0].points[0], first.path.segments[-1].points[-1])
            start, end = map(self._touched, ends)
            return "-".join(["arrow", *(["from", start] * bool(start)), *(["to", end] * bool(end))])
        if part.texts:
            return _slug(part.label) or "words"
        return _slug(first.element.get("icon", "")) or {"words": "text"}.get(part.sort, part.sort)

    def _touched(self, point: Pair) -> str:
        boxes = ((name, part.box) for name, part in self.parts.items() if part.sort == "box")
        near = [(rim_gap(box, point), box.area, name) for name, box in boxes]
        return min(near)[2] if near and min(near)[0] <= REACH else ""


def rim_gap(box: Rect, point: Pair) -> float:
    """How far a point is from a box's edge, on either side of it."""
    x, y = point
    return abs(max(box.left - x, x - box.right, box.top - y, y - box.bottom))


def _pieces(root: Element) -> list[Piece]:
    elements, drawn = list(root.iter()), dict[int, list[Mark]]()
    for mark in read_tree(root).marks:
        drawn.setdefault(mark.source, []).append(mark)
    return [
        Piece(elements[place], marks, Rect.around(map(_box_of, marks)), marks[0].transform)
        for place, marks in drawn.items()
    ]


def _box_of(mark: Mark) -> Rect:
    """That of words is a guess, which needs no font and is the same in every theme."""
    form = mark.form
    if not isinstance(form, Inscription):
        return bounds(form) if isinstance(form, Path) else form.box
    rows = _spoken("".join(phrase.words for phrase in form.phrases)).split("\n")
    size = form.phrases[0].size or USUAL_TYPE
    width, height = _ADVANCE * size * max(map(len, rows)), size * len(rows)
    top = -ALIGN_SHARES[form.level] * height if form.level else -0.8 * size
    box = Rect.sized(-ALIGN_SHARES[form.align] * width, top, width, height)
    turn = Transform().translate(*form.place).rotate(form.tilt / 57.29578)
    return Rect.bounding(turn.transformPoints([box[:2], box[2:], box[::3], box[2:0:-1]]))


def _spoken(words: str) -> str:
    return _UNSPOKEN.sub("", re.sub(r"\\[a-zA-Z]+(?![a-zA-Z{])", "x", words))


def _slug(words: str) -> str:
    plain = re.sub(r"\$[^$]*\$", " ", words)
    plain = _UNSPOKEN.sub("", plain if re.search("[A-Za-z]", plain) else words)
    letters = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters)[:3])[:40]


def _sort(piece: Piece) -> Sort:
    if piece.inscription:
        return "words"
    return "box" if piece.is_box else "arrow" if piece.is_arrow else "shapes"


def _find_holders(pieces: Sequence[Piece]) -> None:
    boxes: list[Piece] = []
    for piece in pieces:
        place = piece.box
        if piece.inscription:  # They may spill over it.
            place = Rect.bounding([place.center])
        under = (b for b in boxes if b.box.grown(0.5).contains(place) and _is_roomy(b, piece))
        piece.holder = min(under, key=lambda box: box.box.area, default=None)
        if piece.is_box:
            boxes.append(piece)


def _is_roomy(box: Piece, piece: Piece) -> bool:
    return box.box.area > piece.box.area * (0.5 if piece.inscription else 1)


def _prominence(text: Piece) -> tuple[bool, float]:
    phrase = text.inscription.phrases[0] if text.inscription else None
    return (phrase.bold, phrase.size or USUAL_TYPE) if phrase else (False, 0)


def _is_next_line(one: Piece, other: Piece) -> bool:
    a, b = one.inscription, other.inscription
    if not (a and b) or one.holder is not other.holder or _prominence(one) != _prominence(other):
        return False
    is_alike = (a.align, a.tilt, a.phrases[0].italic) == (b.align, b.tilt, b.phrases[0].italic)
    is_next = abs(one.marks[0].source - other.marks[0].source) == 1
    step = abs(a.place.y - b.place.y) / _prominence(one)[1]
    return is_alike and is_next and abs(a.place.x - b.place.x) < 0.5 and 0.5 < step < _LEADING


def _is_row(pieces: Sequence[Piece]) -> bool:
    """Words on one baseline, as ticks are."""
    lines = [piece.inscription for piece in pieces]
    return len(lines) > 1 and all(lines) and len({round(e.place.y) for e in lines if e}) == 1


def _in_series(texts: Sequence[Piece], least: int = _LEAST_SERIES) -> set[Piece]:
    """Ticks, and the signs in a row of cells."""
    brief = {
        text: round(text.inscription.place.y)
        for text in texts
        if text.inscription and re.fullmatch(r"[-−+\d.,% ]+|\S", _spoken(text.words))
    }
    rows = Counter(brief.values())
    return {text for text, row in brief.items() if rows[row] >= least}


def _joined(pieces: Sequence[Piece], belong: Callable[[Piece, Piece], bool]) -> list[list[Piece]]:
    """In sets that hang together, all in the order in which they are drawn."""
    sets: list[list[Piece]] = []
    for piece in pieces:
        near = [each for each in sets if any(belong(piece, other) for other in reversed(each))]
        sets = [each for each in sets if each not in near]
        sets.append([*(other for each in near for other in each), piece])
    ordered = (sorted(each, key=lambda piece: piece.marks[0].source) for each in sets)
    return sorted(ordered, key=lambda each: each[0].marks[0].source)
