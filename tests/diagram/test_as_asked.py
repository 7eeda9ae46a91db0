"""Arrows, folds and colours come out as a document asks."""

import pytest
from PIL import Image

from figloom.core.colors import contrast, hls
from figloom.core.geometry import Rect
from figloom.diagram.compile import compile_document
from figloom.diagram.scene.shapes import Body, Path
from figloom.diagram.spec.notation import document_from
from figloom.style.theme import load_theme
from tests.support.diagrams import SAMPLES, compiled, drawn, node_of, row, shapes_of, words_of

GRAPH = {"kind": "graph", "nodes": 7, "links": ["1-2,3,4,5", "2-3", "5-6,7"], "size": "small"}
NOTCHED = {"kind": "drawing", "markup": "<path d='M40 0 H0 V30 H40 L25 15 Z' color='blue'/>"}


def box(name, **fields):
    return {"id": name, "label": name.title(), **fields}


def group(name, kind, *children, **fields):
    return {"id": name, "kind": kind, "children": list(children), **fields}


def edited(before, after):
    return compile_document(document_from(after), SAMPLES, compiled(before).placement)


def messages(result, kind):
    return [problem.message for problem in result.problems if problem.kind == kind]


def ink(node):
    return node.label.runs[0].color


@pytest.mark.parametrize("style", ["elbow", "straight", "curve"])
@pytest.mark.parametrize("glyph", [GRAPH, NOTCHED])
def test_an_arrow_stays_out_of_a_glyphs_hollow(glyph, style):
    edges = [{"from": "b", "to": "it", "style": style}]
    result = compiled(row({"id": "it", **glyph}, box("b"), edges=edges))
    assert result.scene.edges[0].points[-1].x > node_of(result, "it").box.right - 1.5


def test_an_arrow_to_a_part_goes_round_the_caption():
    tokens = {"id": "t", "kind": "tokens", "cells": ["a", "b", "c"], "below": "A long caption"}
    page = group("page", "column", tokens, box("b"))
    result = compiled({"root": page, "edges": ["b -> t.2"]})
    tip = result.scene.edges[0].points[-1]
    assert node_of(result, "t").parts["2"].grown(0.5).contains(Rect(*tip, *tip))


def test_a_block_arrow_in_a_narrow_gap_is_no_broader_than_long():
    page = group("page", "row", box("a"), box("b"), gap=9)
    result = compiled({"root": page, "edges": [{"from": "a", "to": "b", "style": "block"}]})
    segments = result.scene.edges[0].shapes[0].segments
    outline = Rect.bounding([point for _, points in segments for point in points])
    assert outline.height <= outline.width + 0.01


@pytest.mark.parametrize("shift", [0, 60, 120])
def test_a_zoom_keeps_to_the_way_that_its_groups_run(shift):
    page = group("page", "column", box("a", offset=[-shift, 0]), box("big", width=80))
    result = compiled({"root": page, "overlays": [{"id": "z", "kind": "zoom", "of": ["a", "big"]}]})
    assert result.scene.overlays[0].box.top == pytest.approx(node_of(result, "a").box.bottom)


def test_a_letter_leaves_a_node_much_like_its_blank_neighbours():
    parts = drawn(kind="graph", nodes=["M", {}, {}]).parts
    assert parts["1"].width < 1.15 * parts["2"].width


def five(kind, **fields):
    steps = [box(f"b{number}", width=45) for number in range(5)]
    edges = ["b0 -> b1 -> b2 -> b3 -> b4"]
    return {"width": "3in", "root": group("r", kind, *steps, **fields), "edges": edges}


@pytest.mark.parametrize(("kind", "fields"), [("row", {}), ("grid", {"columns": 5})])
def test_a_fold_is_reported_with_its_widths_and_can_be_forbidden(kind, fields):
    folding, whole = five(kind, **fields), five(kind, wrap=False, **fields)
    widths = "r needs 267 pt and has room for 212 pt"
    assert widths in messages(compiled(folding), "reflow")[0]
    for result in (compiled(whole), edited(folding, whole)):
        assert len({round(node.box.center_y) for node in result.scene.nodes}) == 1
        assert widths in messages(result, "small_type")[0]


def test_a_numeric_gap_grows_for_a_label_alone():
    page = group("page", "row", *(box(name, height=90) for name in "abc"), gap=12)
    bare = {"root": page, "edges": ["a -> b", "b -> c"]}
    labelled = {"root": page, "edges": [{"from": "a", "to": "b", "label": "decodes"}, "b -> c"]}
    for result in (compiled(labelled), edited(bare, labelled)):
        a, b, c = (node_of(result, name).box for name in "abc")
        assert b.left - a.right > result.scene.edges[0].label.box.width
        assert c.left - b.right == pytest.approx(12, abs=0.1)


def test_words_keep_an_exact_colour_that_can_be_read():
    assert ink(drawn(kind="text", label="Hot", color="#ff3333")) == "#ff3333"
    span = drawn(kind="text", label="{#F33|Hot}")
    assert (words_of(span), ink(span)) == (["Hot"], "#ff3333")
    assert contrast(ink(drawn(kind="text", label="{#ffdddd|Pale}")), "#ffffff") >= 3
    grey = compiled(row({"id": "t", "kind": "text", "label": "{#ff3333|Hot}"}, theme="mono"))
    assert hls(ink(node_of(grey, "t")))[2] == 0


def test_a_pale_exact_colour_is_the_fill():
    assert drawn(label="A", color="#eeeeee").body.style.fill == "#eeeeee"


def test_dark_orange_is_no_brown():
    _, lightness, saturation = hls(load_theme("soft", SAMPLES).color("dark-orange"))
    assert saturation > 0.9
    assert 0.38 < lightness < 0.45


def test_a_sketched_panel_has_its_title_in_its_hue():
    panel = group("p", "row", box("a"), label="Title", color="purple")
    result = compiled(row(panel, theme="sketch"))
    assert ink(node_of(result, "p")) == load_theme("sketch", SAMPLES).tones("purple").ink


@pytest.mark.parametrize(
    ("alpha", "border", "count"), [(255, None, 1), (255, False, 0), (0, None, 0), (0, True, 1)]
)
def test_a_pictures_border(tmp_path, alpha, border, count):
    picture = Image.new("RGBA", (200, 200), (200, 0, 0, alpha))
    picture.paste((0, 0, 200, 255), (50, 50, 150, 150))
    picture.save(tmp_path / "a.png")
    node = drawn(tmp_path, kind="image", file="a.png", border=border)
    assert len(shapes_of(node, Body)) == count


@pytest.mark.parametrize("label", ["", "Dropped"])
def test_a_crossed_box_is_struck_out(label):
    data = row({"id": "b", "label": label, "class": "x"}, classes={"x": {"crossed": True}})
    assert len(shapes_of(node_of(compiled(data), "b"), Path)) == 1


@pytest.mark.parametrize(("gap", "count"), [(3, 1), (30, 0)])
def test_floating_words_over_other_words_are_reported(gap, count):
    caption = {"id": "c", "kind": "text", "label": "Caption", "anchor": "a", "at": "below"}
    result = compiled({"root": group("page", "column", box("a"), box("under"), caption, gap=gap)})
    assert len(messages(result, "overlap")) == count


@pytest.mark.parametrize(("label", "turned"), [("(a)", False), ("Encoder", True)])
def test_a_tag_beside_a_panel_stays_upright(label, turned):
    panel = group("p", "row", box("a"), label=label, title_side="left")
    assert node_of(compiled(row(panel)), "p").label.turned == turned


def test_a_new_frame_takes_along_what_its_arrows_ran_straight_to():
    start = ({"id": "u", "kind": "icon", "icon": "user", "label": "User"}, box("a"))
    column, pair = group("col", "column", box("b"), box("i"), box("j")), (box("c"), box("d"))
    edges = ["u -> a -> b -> c -> d", "b -> i -> j"]
    before = row(*start, column, *pair, edges=edges)
    placement = compiled(before).placement
    # As a column that was built step by step stands: a little above the line.
    lines = [
        line.replace(",12.0,", ",9.0,", 1) if line.startswith("node b ") else line
        for line in placement.splitlines()
    ]
    assert lines != placement.splitlines()
    after = row(*start, column, group("g", "row", *pair, label="Frame"), edges=edges)
    result = compile_document(document_from(after), SAMPLES, "\n".join(lines))
    assert {len(edge.points) for edge in result.scene.edges} == {2}


def test_steps_that_change_rows_fall_in_with_a_captioned_glyph():
    glyph, other = {"id": "g", **GRAPH, "below": "Input\ngraph"}, {"id": "h", **GRAPH, "below": "H"}
    rest = [box(name) for name in "wxyz"]

    def page(top, bottom, edges):
        rows = (group("top", "row", *top), group("bottom", "row", *bottom))
        return {"root": group("page", "column", *rows), "edges": edges}

    before = page([box("a"), box("b")], [glyph, other, box("c", height=46), *rest], ["a -> b"])
    after = page([glyph, box("c", height=46), other], rest, ["g -> c -> h"])
    result = edited(before, after)
    assert not result.notes
    assert len({round(node_of(result, name).box.center_y, 1) for name in "gch"}) == 1
