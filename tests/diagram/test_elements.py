from itertools import combinations, pairwise, product
from typing import get_args

import pytest

from figloom.core.colors import luminance
from figloom.core.errors import DescriptionError
from figloom.core.facts import Facts
from figloom.diagram.drawing import icons
from figloom.diagram.drawing.icons import find_icon
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.scene.shapes import Body, BodyShape, Path
from figloom.ledger.changes import compare
from tests.support.diagrams import (
    compiled,
    drawn,
    errors_of,
    node_of,
    row,
    shapes_of,
    words_of,
)

DISC = "<svg viewBox='0 0 10 10'><circle cx='5' cy='5' r='4' fill='currentColor'/></svg>"
SEEN_KINDS = [kind for kind in LEAF_KINDS if kind not in ("spacer", "legend", "panel")]


def least(kind):
    return {"kind": kind, "label": "x"} | ({"markup": DISC} if kind in ("svg", "drawing") else {})


def lies_within(inner, outer):
    return (
        inner.left >= outer.left - 0.01
        and inner.top >= outer.top - 0.01
        and inner.right <= outer.right + 0.01
        and inner.bottom <= outer.bottom + 0.01
    )


def overlap(a, b):
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


@pytest.mark.parametrize("kind", SEEN_KINDS)
@pytest.mark.parametrize(
    "look", [{"color": "red"}, {"dashed": True}, {"emphasis": True}, {"muted": True}], ids=str
)
def test_every_look_shows_on_every_kind(kind, look):
    assert list(drawn(**least(kind), **look).painted()) != list(drawn(**least(kind)).painted())


@pytest.mark.parametrize("shape", get_args(BodyShape))
def test_a_box_of_any_shape_holds_its_words(shape):
    box = drawn(label="Cross attention", note="eight heads", icon="eye", shape=shape)
    assert box.body.shape == shape
    assert sorted(" ".join(words_of(box)).split()) == ["Cross", "attention", "eight", "heads"]
    assert all(lies_within(text.box, box.box) for text in box.texts)


def test_a_repeated_box_is_a_stack_with_its_count():
    stack = drawn(label="Block", repeat=12)
    assert len(stack.behind) == 2
    assert "×12" in words_of(stack)


@pytest.mark.parametrize("badge", ["frozen", "trained", "check", "1", "lock"])
def test_a_badge_leaves_a_small_label_clear(badge):
    box = drawn(label="FFN", size="small", badge=badge)
    assert not overlap(box.badge, box.label.box)


def test_tokens_are_numbered_in_order_and_sized_for_their_words():
    tokens = drawn(kind="tokens", cells=[{"count": 2}, "...", "separator"])
    assert list(tokens.parts) == ["1", "2", "3", "4"]
    assert all(a.right < b.left for a, b in pairwise(tokens.parts.values()))
    assert lies_within(tokens.texts[0].box, tokens.parts["4"])


def test_an_edge_meets_the_cell_that_it_names():
    children = [{"id": "t", "kind": "tokens", "cells": 5}, {"id": "b", "label": "A wide reader"}]
    data = {"root": {"id": "page", "kind": "column", "children": children}, "edges": ["t.4 -> b"]}
    result = compiled(data)
    cell, start = node_of(result, "t").parts["4"], result.scene.edges[0].points[0]
    assert cell.left <= start.x <= cell.right
    assert start.y == pytest.approx(cell.bottom, abs=0.1)


def test_a_causal_matrix_is_shaded_on_and_under_its_diagonal():
    tiles = shapes_of(drawn(kind="matrix", rows=3, columns=3, pattern="causal"), Body)
    assert [luminance(tile.style.fill) < 0.6 for tile in tiles] == [1, 0, 0, 1, 1, 0, 1, 1, 1]


def test_bars_are_as_high_as_their_values():
    bars = shapes_of(drawn(kind="plot", plot="bars", series=[[1, 4, 2]]), Body)
    assert [bar.box.height / bars[0].box.height for bar in bars] == pytest.approx([1, 4, 2])


def test_a_negative_bar_hangs_from_the_zero_line():
    up, down = shapes_of(drawn(kind="plot", plot="bars", series=[[2, -1]]), Body)
    assert down.box.top == pytest.approx(up.box.bottom)
    assert down.box.height == pytest.approx(up.box.height / 2)


def test_a_falling_curve_ends_lower_than_it_starts():
    curve = shapes_of(drawn(kind="plot", series=["fall"]), Path)[0].segments
    assert curve[-1].points[-1].y > curve[0].points[0].y + 10


@pytest.mark.parametrize("layout", ["free", "tree", "tree-right", "ring"])
def test_the_nodes_of_a_graph_do_not_touch(layout):
    nodes = ["root", "a long name", *"cdefg"]
    graph = drawn(kind="graph", layout=layout, nodes=nodes, links=["1->2,3", "2->4,5", "3->6->7"])
    assert not any(overlap(a, b) for a, b in combinations(graph.parts.values(), 2))


@pytest.mark.parametrize("layout", ["free", "tree", "tree-right", "ring"])
def test_the_words_of_a_graph_do_not_touch(layout):
    links = [{"path": "1->2", "label": "capital of"}, {"path": "1->3", "label": "lies on"}]
    graph = drawn(kind="graph", layout=layout, nodes=["Paris", "France", "Seine"], links=links)
    assert len(graph.texts) == 5
    assert not any(overlap(a.box, b.box) for a, b in combinations(graph.texts, 2))


def test_series_without_a_look_get_different_hues():
    curves = shapes_of(drawn(kind="plot", series=["rise", "fall"], color="blue"), Path)[:2]
    assert curves[0].style.stroke != curves[1].style.stroke


def test_a_graph_keeps_its_shape_when_its_states_change():
    links = ["1-2-3-4-1", "3-5"]
    plain = drawn(kind="graph", nodes=5, links=links)
    marked = drawn(kind="graph", nodes=[{"color": "red"}, {}, {"muted": True}, {}, {}], links=links)
    assert plain.parts == marked.parts


@pytest.mark.parametrize(("kind", "count"), [("graph", 7), ("plot", 8), ("matrix", 10)])
def test_glyphs_shrink_to_fit_the_page(kind, count):
    glyphs = [{"id": f"n{number}", "kind": kind} for number in range(count)]
    first = node_of(compiled(row(*glyphs)), "n0")
    assert 0.5 < first.box.width / drawn(kind=kind).box.width < 1


def test_a_code_card_keeps_indents_and_markup_characters():
    code = "def f(*a, **k):\n    return `$x$`"
    assert words_of(drawn(kind="card", code=True, text=code)) == code.split("\n")


def test_a_legend_shows_the_classes_in_use_in_their_colours():
    classes = {"a": {"color": "green", "label": "Kept"}, "b": {"color": "red", "label": "Unused"}}
    box = {"id": "box", "label": "Box", "class": "a", "badge": "frozen"}
    result = compiled(row(box, {"id": "key", "kind": "legend"}, classes=classes))
    legend = node_of(result, "key")
    assert words_of(legend) == ["Kept", "Frozen"]
    assert shapes_of(legend, Body)[0].style == node_of(result, "box").body.style


def test_a_legend_with_nothing_to_explain_is_an_error():
    result = compiled(row({"id": "a", "label": "A"}, {"id": "key", "kind": "legend"}))
    assert [problem.kind for problem in errors_of(result)] == ["empty_legend"]


def test_colour_passes_from_a_group_unless_a_class_or_the_node_says_otherwise():
    children = [{"id": "a"}, {"id": "b", "class": "k"}, {"id": "c", "class": "k", "color": "red"}]
    group = {"id": "group", "color": "blue", "children": children}
    facts = compiled(row(group, classes={"k": {"color": "green"}})).facts.by_id
    assert [facts[name].attributes["color"] for name in "abc"] == ["blue", "green", "red"]


def test_a_brace_spans_its_cells_and_a_region_rings_them():
    overlays = [{"kind": kind, "of": ["t.2", "t.4"]} for kind in ("brace", "region")]
    result = compiled(row({"id": "t", "kind": "tokens", "cells": 6}, overlays=overlays))
    cells, (brace, region) = node_of(result, "t").parts, result.scene.overlays
    assert (brace.box.left, brace.box.right) == pytest.approx(
        (cells["2"].left, cells["4"].right), abs=1
    )
    assert brace.box.top > cells["2"].bottom
    assert [name for name, cell in cells.items() if lies_within(cell, region.box)] == list("234")


@pytest.mark.parametrize(
    ("word", "icon"),
    [
        ("flask-conical", "flask-conical"),
        ("Robot", "bot"),
        ("databases", "database"),
        ("check-circle", "circle-check"),
        ("home", "house"),
        ("trash-2", "trash"),
        ("dice-2", "dice-2"),
        ("unlock", "lock-open"),
        ("coding agent", "bot"),
    ],
)
def test_icons_are_found_by_name_or_word(word, icon):
    assert find_icon(word) == icon


def test_every_preferred_icon_exists():
    assert set(icons._preferred().values()) <= set(icons._icons())


def test_an_unknown_icon_is_reported():
    [problem] = compiled(row({"id": "a", "kind": "icon", "icon": "qqqq"})).problems
    assert (problem.kind, problem.ids) == ("unknown_icon", ("a",))


@pytest.mark.parametrize("side", ["top", "bottom", "left", "right"])
def test_a_region_s_label_stands_clear_of_its_ring(side):
    region = {"kind": "region", "of": ["a"], "label": "Slot-Based Compression", "side": side}
    [drawn] = compiled(row({"id": "a", "label": "Projector"}, overlays=[region])).scene.overlays
    ring, label = drawn.box, drawn.label.box
    gaps = (
        ring.top - label.bottom,
        label.top - ring.bottom,
        ring.left - label.right,
        label.left - ring.right,
    )
    assert max(gaps) > 2.9


@pytest.mark.parametrize("frame", ["header", "block"])
def test_each_line_of_a_centred_title_is_centred(frame):
    titles = {"label": "Video\nencoding stage", "note": "runs once\nfor each clip"}
    panel = {"id": "p", "kind": "row", "frame": frame, "children": [{"id": "a", "label": "A"}]}
    node = node_of(compiled(row(panel | titles)), "p")
    middles = [text.box.left + run.x + run.width / 2 for text in node.texts for run in text.runs]
    assert middles == pytest.approx([node.box.center_x] * 4, abs=0.1)


@pytest.mark.parametrize("frame", ["header", "block"])
def test_a_title_unfolds_in_a_frame_that_was_stretched(frame):
    def panel(name, label, count):
        boxes = [{"id": f"{name}{index}", "label": "Step"} for index in range(count)]
        return {"id": name, "kind": "row", "frame": frame, "label": label, "children": boxes}

    panels = [panel("p", "Query-Based Connector", 1), panel("q", "Backbone", 3)]
    page = {"id": "page", "kind": "column", "children": panels}
    result = compiled({"root": page, "rules": [{"same": "width", "of": ["p", "q"]}]})
    assert len(node_of(result, "p").label.lines) == 1


@pytest.mark.parametrize("look", [{}, {"dashed": True}, {"color": "white"}], ids=str)
def test_a_tensor_has_three_faces_even_if_they_are_equally_pale(look):
    assert len(drawn(kind="tensor", **look).shapes) == 3


def test_a_dense_net_says_if_it_has_more_nodes_than_its_layers_hold():
    with pytest.raises(DescriptionError, match="its layers hold 2 of its 3 nodes"):
        drawn(kind="graph", layers=[1, 1], nodes=["a", "b", "c"])


@pytest.mark.parametrize(
    ("node", "change", "attribute"),
    [
        ({"kind": "plot", "plot": "bars"}, {"highlight": [2]}, "highlight"),
        ({"kind": "graph", "layers": [2, 3]}, {"layers": [3, 2]}, "layers"),
        (
            {"kind": "graph", "links": ["1-2"]},
            {"links": [{"path": "1-2", "color": "red"}]},
            "looks",
        ),
    ],
)
def test_a_change_to_a_glyphs_lists_is_noticed(node, change, attribute):
    before, after = (compiled(row({"id": "it", **each})).facts for each in (node, node | change))
    assert [each.attribute for each in compare(before, after) if each.attribute] == [attribute]

    stored = after.model_dump()
    for element in stored["elements"]:
        element["attributes"].pop(attribute, None)
    assert not compare(Facts.model_validate(stored), after), "an older revision did not report it"


PARTS = {
    "shade": lambda look: {"kind": "matrix", "values": [[{"level": 0.5, **look}, 0.2]]},
    "word": lambda look: {"kind": "graph", "nodes": [{"text": "a", "plain": True, **look}, "b"]},
    "icon": lambda look: {"kind": "graph", "nodes": [{"icon": "user", **look}, "b"]},
    **{
        plot: lambda look, plot=plot: {"kind": "plot", "plot": plot, "series": [look]}
        for plot in ("bars", "scatter", "waveform")
    },
}


@pytest.mark.parametrize(
    ("part", "look"),
    [
        *product(("shade", "word", "icon"), [{"class": "gone"}]),
        *product(("shade", "bars", "scatter"), [{"dashed": True}, {"emphasis": True}]),
        *product(["waveform"], [{"color": "red"}, {"muted": True}]),
    ],
    ids=str,
)
def test_a_parts_own_look_shows(part, look):
    def shapes(look):
        document = row({"id": "it", **PARTS[part](look)}) | {"classes": {"gone": {"crossed": True}}}
        return node_of(compiled(document), "it").shapes

    assert shapes(look) != shapes({})


def test_a_shorter_series_ends_over_its_own_tick():
    plot = drawn(kind="plot", series=[[1, 2, 3, 4], [3, 1, 2]], ticks=["a", "b", "c", "d"])
    ticks = [text.box.center_x for text in plot.texts]
    for line, count in zip(plot.shapes, (4, 3), strict=False):
        assert [points[0].x for _, points in line.segments] == pytest.approx(ticks[:count])


@pytest.mark.parametrize(("depth", "baselines"), [(4, 1), (12, 2)])
def test_captions_in_a_row_are_level_unless_one_would_lose_its_glyph(depth, baselines):
    tall = {"id": "b", "kind": "tensor", "dims": [1, depth, 1], "below": "Map"}
    result = compiled(row({"id": "a", "kind": "tokens", "label": "Words"}, tall, edges=["a -> b"]))
    nodes = [node_of(result, name) for name in "ab"]
    assert len({round(node.texts[-1].box.top, 2) for node in nodes}) == baselines
    assert nodes[0].box.center_y == pytest.approx(nodes[1].box.center_y)
    assert not errors_of(result)


def test_captions_with_boxes_between_them_stay_by_their_glyphs():
    words = {"id": "a", "kind": "tokens", "label": "Words"}
    grid = {"id": "b", "kind": "matrix", "rows": 3, "columns": 3, "below": "Map"}
    alone, apart = (
        node_of(compiled(row(words, *others)), "a")
        for others in ([], [{"id": "c", "label": "C"}, {"id": "d", "label": "D"}, grid])
    )
    gaps = [node.texts[-1].box.top - node.box.bottom for node in (alone, apart)]
    assert gaps[0] == pytest.approx(gaps[1])
