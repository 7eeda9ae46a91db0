"""A figure that is built box by box keeps its rows and columns."""

import random
from pathlib import Path

import pytest

from figloom.core.errors import DescriptionError
from figloom.diagram.compile import compile_document
from figloom.diagram.spec.notation import document_from
from figloom.diagram.spec.patch import apply_patch

WAYS = {"left_of": (0, -1), "right_of": (0, 1), "above": (1, -1), "below": (1, 1)}
WORDS = ["Ask", "Index", "Teacher", "Loss", "Corpus", "Gate", "Prompt", "Head"]


class Built:
    def __init__(self, labels, edges=(), **fields):
        steps = [{"id": label.lower(), "label": label} for label in labels]
        root = {"id": "main", "kind": "row", "children": steps}
        self.document = document_from({"root": root, "edges": [*edges], **fields})
        self.drawn = compile_document(self.document, Path())

    def do(self, *patch):
        self.document = apply_patch(self.document, patch)
        self.drawn = compile_document(self.document, Path(), self.drawn.placement)

    def add(self, label, side, of, name=None, **fields):
        node = {"id": name or label.lower(), "label": label, **fields}
        arrow = {"op": "add", "edges": [f"{of} -> {node['id']}"]}
        self.do({"op": "insert", "node": node, side: of}, arrow)

    @property
    def boxes(self):
        return {each.id: each.box for each in self.drawn.facts.elements if each.kind == "box"}


def cells(document, name="main"):
    grid = document.nodes[name]
    marks = "".join("." if each.kind == "spacer" else each.id for each in grid.children)
    width = grid.columns or (1 if grid.kind == "column" else len(marks))
    return " ".join(marks[start : start + width] for start in range(0, len(marks), width))


def put(name, **place):
    return {"op": "insert", "node": {"id": name}, **place}


def remove(*names):
    return {"op": "remove", "id": [*names]}


@pytest.mark.parametrize(
    ("patch", "wanted"),
    [
        ([put("y", right_of="x")], "abc .xy"),
        ([put("y", below="a")], "abc yx."),
        ([put("y", below="b")], "abc .y. .x."),
        ([put("y", left_of="b")], "aybc ..x."),
        ([put("y", above="c")], "..y abc .x."),
        ([put("y", into="main-space-2")], "abc .xy"),
        ([remove("b")], "a.c .x."),
        ([remove("a")], "bc x."),
        ([remove("x")], "abc"),
        ([remove("a", "c")], "b x"),
        ([{"op": "move", "id": "x", "below": "c"}], "abc ..x"),
        ([{"op": "move", "id": "a", "right_of": "c"}], "bca x.."),
        ([put("y", before="a"), remove("a")], "ybc .x."),  # It counts the places itself.
        ([{"op": "wrap", "ids": ["a", "c"], "group": {"id": "g", "label": "G"}}], "gb .x"),
    ],
)
def test_a_patch_places_by_cell(patch, wanted):
    grid = apply_patch(Built("ABC").document, [put("x", below="b")])
    assert cells(apply_patch(grid, patch)) == wanted


def test_a_line_stays_one_for_the_patch_that_widens_it():
    patch = [put("x", below="b"), put("y", after="a"), remove("c")]
    assert cells(apply_patch(Built("ABC").document, patch)) == "ayb ..x"


def test_beside_a_large_member_a_box_hangs_by_itself():
    tall = {
        "op": "insert",
        "node": {"id": "m", "kind": "column", "children": [{"id": "p"}, {"id": "q"}]},
        "after": "b",
    }
    document = apply_patch(Built("AB").document, [tall, put("x", below="a")])
    assert (document.root.kind, cells(document, "a-column")) == ("row", "a x")


def test_a_group_that_the_patch_goes_on_to_use_is_no_region():
    grid = apply_patch(Built("ABC").document, [put("x", below="c")])
    wrap = {"op": "wrap", "ids": ["a", "b"], "group": {"id": "g", "label": "G"}}
    assert [each.of for each in apply_patch(grid, [wrap]).overlays] == [("a", "b")]
    grouped = apply_patch(grid, [wrap, {"op": "add", "edges": ["g -> x"]}])
    assert cells(grouped) == "gc .x"
    assert cells(apply_patch(grouped, [{"op": "unwrap", "id": "g"}])) == "abc ..x"


def test_a_second_row_moves_nothing_and_is_level_in_a_fresh_layout_too():
    figure = Built(["Audio", "Student", "Projector", "Out"], ["audio -> student -> projector"])
    before = figure.boxes
    figure.add("Teacher", "below", "student")
    figure.add("Centring", "right_of", "teacher")
    assert {name: figure.boxes[name] for name in before} == before
    for drawn in (figure.drawn, compile_document(figure.document, Path())):
        boxes = {each.id: each.box for each in drawn.facts.elements}
        wanted = boxes["projector"].center_x, boxes["teacher"].center_y
        assert boxes["centring"].center == pytest.approx(wanted, abs=0.05)


def test_an_emptied_row_leaves_no_hole_above_what_follows():
    figure = Built("ABC", ["a -> b -> c"])
    figure.add("X", "below", "b")
    page = {"id": "page", "kind": "row"}
    figure.do(put("in", left_of="main"), {"op": "wrap", "ids": ["main-row"], "group": page})
    figure.do({"op": "set", "id": "page", "values": {"kind": "column"}}, put("key", into="page"))
    height = figure.drawn.scene.height
    figure.add("Y", "below", "x")
    figure.do({"op": "move", "id": "y", "right_of": "x"})
    assert figure.drawn.scene.height == pytest.approx(height, abs=1)


def test_a_row_that_is_too_long_folds_with_what_hangs_from_it():
    names = [f"Processing{number}" for number in range(12)]
    figure = Built(names, [" -> ".join(names).lower()])
    figure.add("Index", "below", "processing1")
    assert [each.kind for each in figure.drawn.problems if each.severity == "error"] == []
    assert figure.boxes["index"].center_x == pytest.approx(figure.boxes["processing1"].center_x)


def _lines(boxes, axis):
    """For each pair, which comes first on an axis, or 0 if they are in line."""
    steps = {(a, b): boxes[b].middle(axis) - boxes[a].middle(axis) for a in boxes for b in boxes}
    return {pair: (step > 0.1) - (step < -0.1) for pair, step in steps.items()}


def _check_adjacent(boxes, new, side, of):
    axis, sign = WAYS[side]
    assert boxes[new].middle(1 - axis) == pytest.approx(boxes[of].middle(1 - axis), abs=0.1)
    start, end = (sign * boxes[name].middle(axis) for name in (of, new))
    assert start < end and not any(
        start + 1 < sign * box.middle(axis) < end - 1 for box in boxes.values()
    )


def build_at_random(seed, steps=12):
    chance = random.Random(seed)
    figure = Built(WORDS[:3], ["ask -> index -> teacher"])
    for number in range(steps):
        before, roll = figure.boxes, chance.random()
        ringed = {name for overlay in figure.document.overlays for name in overlay.of}
        of, side = chance.choice(sorted(before)), chance.choice([*WAYS])
        row = [name for name in before if abs(before[name].center_y - before[of].center_y) < 0.1]
        pair = sorted(row, key=lambda name: before[name].left)[:2]
        is_grid = figure.document.root.kind == "grid"
        if roll < 0.15 and len(before) > 3:
            figure.do(remove(of))
        elif roll < 0.3 and is_grid and len(pair) == 2 and ringed.isdisjoint(pair):
            figure.do({"op": "wrap", "ids": pair, "group": {"id": f"g{number}", "label": "Part"}})
        else:
            if len({round(box.center_x) for box in before.values()}) > 5:
                side = chance.choice(["above", "below"])  # Another column would not fit.
            shape = chance.choice(["diamond", "cylinder", *["rounded"] * 8])
            figure.add(chance.choice(WORDS), side, of, f"n{number}", shape=shape)
            _check_adjacent(figure.boxes, f"n{number}", side, of)
        before = {name: box for name, box in before.items() if name in figure.boxes}
        after = {name: figure.boxes[name] for name in before}
        assert not figure.drawn.notes
        for axis in (0, 1):
            assert _lines(after, axis) == _lines(before, axis)
            sizes = [[box.size(axis) for box in each.values()] for each in (before, after)]
            assert sizes[1] == pytest.approx(sizes[0], abs=0.1)
    return figure


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_built_next_the_rest_keeps_its_lines_and_sizes(seed):
    assert not build_at_random(seed).drawn.collisions


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "row", "children": 5},
        {"kind": "grid", "columns": 10**12, "children": [{"id": "p"}], "gap": "vast"},
        {"kind": "grid", "children": [{"id": "p"}, {"id": ["q"]}]},
    ],
)
def test_a_malformed_group_among_cells_is_refused(fields):
    odd = {"op": "insert", "node": {"id": "g", **fields}, "after": "c"}
    patch = [odd, put("x", below="a"), put("y", below="p"), remove("x")]
    with pytest.raises(DescriptionError):
        apply_patch(Built("ABC").document, patch)
