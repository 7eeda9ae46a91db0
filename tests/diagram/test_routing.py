from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest
from pytest import approx

from figloom.diagram.route import router
from tests.support import geometry
from tests.support.geometry import bends, box, boxes, compiled, group, paths

ROW = group("row", "page", "a", "b", "c", "d")
FAN = group("row", "page", "hub", group("column", "heads", "one", "two", "three", "four"))


def test_a_chain_is_straight_and_meets_each_box_in_the_middle():
    figure = compiled(ROW, ["a -> b -> c -> d"])
    at = boxes(figure)

    assert set(bends(figure).values()) == {0}
    start, end = paths(figure)["a-to-b"]
    assert (*start, *end) == approx(
        (at["a"].right, at["a"].center_y, at["b"].left, at["b"].center_y), abs=0.02
    )


def test_ports_slide_along_a_wide_box_to_keep_arrows_straight():
    tokens = {"id": "x", "kind": "tokens", "cells": ["the", "cat", "sat"]}
    figure = compiled(group("column", "page", "model", tokens), ["x.* -> model"])
    at = boxes(figure)

    assert set(bends(figure).values()) == {0}
    assert [end.x for _, end in paths(figure).values()] == approx(
        [at[f"x.{number}"].center_x for number in (1, 2, 3)], abs=0.02
    )


def test_a_fan_shares_one_trunk():
    routes = paths(compiled(FAN, ["hub -> one, two, three, four"])).values()

    assert len({route[0] for route in routes}) == 1
    assert len({round(route[1].x, 2) for route in routes}) == 1


def test_feedback_and_skips_take_lanes_on_opposite_sides():
    figure = compiled(ROW, ["a -> b -> c -> d", "a -> c", "d -> b"])
    at, routes = boxes(figure), paths(figure)

    assert (bends(figure)["a-to-c"], bends(figure)["d-to-b"]) == (2, 2)
    assert routes["a-to-c"][1].y < at["b"].top - 4
    assert routes["d-to-b"][1].y > at["c"].bottom + 4


def test_feedback_does_not_split_a_fan():
    root = group("flow", "page", "hub", "one", "two", "loss")
    routes = paths(compiled(root, ["hub -> one, two -> loss", "loss -> hub"]))

    assert routes["hub-to-one"][0] == routes["hub-to-two"][0]


@pytest.mark.parametrize("repeat", ["", "N"])
def test_a_residual_keeps_clear_of_its_frame(repeat):
    block = group("column", "block", "norm", "attention", frame="panel", repeat=repeat)
    edges = ["input -> attention -> norm", "input -> norm"]
    figure = compiled(group("column", "page", block, "input"), edges)
    frame, route = boxes(figure)["block"], paths(figure)["input-to-norm"]

    uprights = [a.x for a, b in pairwise(route) if a.x == b.x and min(a.y, b.y) < frame.bottom]
    assert uprights
    assert all(frame.left + 4 < x < frame.right - 4 for x in uprights)


def test_opposite_arrows_stand_either_side_of_the_middle():
    panel = group("row", "panel", "b", "c", label="Memory")
    figure = compiled(group("row", "page", "a", panel), ["a -> b", "b -> a"])
    there, back = (route[0].y - boxes(figure)["a"].center_y for route in paths(figure).values())

    assert there == approx(-back, abs=0.02)
    assert abs(there - back) > 4


def test_sides_that_are_asked_for_are_used():
    figure = compiled(ROW, [{"path": "a -> b", "from_side": "top", "to_side": "bottom"}])
    at, route = boxes(figure), paths(figure)["a-to-b"]

    assert (route[0].y, route[-1].y) == approx((at["a"].top, at["b"].bottom), abs=0.02)
    assert geometry.pierced(figure.scene) == []


def test_an_arrow_ends_on_a_slanted_outline():
    root = group("column", "page", "above", box("funnel", shape="trapezoid-right"))
    figure = compiled(root, ["above -> funnel"])
    funnel = boxes(figure)["funnel"]

    assert funnel.top + 1 < paths(figure)["above-to-funnel"][-1].y < funnel.center_y


@pytest.mark.parametrize("style", ["elbow", "straight", "curve", "block"])
def test_every_style_goes_round_a_box_in_its_way(style):
    figure = compiled(ROW, [{"path": "a -> d", "style": style, "label": "skip"}])

    assert geometry.pierced(figure.scene) == []
    assert geometry.overlapping(figure.scene) == []


def test_a_loop_leaves_its_box_and_returns_to_it():
    figure = compiled(ROW, ["a -> b -> c", {"path": "b -> b", "label": "retry"}])
    body, loop = boxes(figure)["b"], figure.scene.edges[-1]

    assert (loop.points[0].y, loop.points[-1].y) == approx((body.top, body.top), abs=0.02)
    assert min(y for _, y in geometry.samples(loop)) < body.top - 8
    assert geometry.overlapping(figure.scene) == []


def test_a_label_widens_its_own_gap_only():
    figure = compiled(ROW, ["a -> b", {"path": "b -> c", "label": "hidden states"}, "c -> d"])
    at, label = boxes(figure), figure.scene.edges[1].label.box

    assert at["b"].right < label.left and label.right < at["c"].left
    assert at["b"].left - at["a"].right < at["c"].left - at["b"].right


def test_a_title_makes_way_for_an_arrow():
    panel = group("row", "panel", "first", "second", "third", label="Retrieval")
    figure = compiled(group("column", "page", "query", panel), ["query -> first"])

    assert bends(figure) == {"query-to-first": 0}
    assert geometry.pierced(figure.scene) == []


def test_the_lines_of_a_zoom_pass_behind_captions():
    steps = [box(name, below="a caption\nof three\nlines") for name in ("a", "c")]
    detail = group("row", "detail", "query", "key", "value", "softmax", "output", label="Inside")
    root = group("column", "page", group("row", "top", steps[0], "b", steps[1]), detail)
    scene = compiled(root, overlays=[{"kind": "zoom", "of": ["b", "detail"]}]).scene
    ends = [points[0] for _, points in scene.overlays[0].shapes[-1].segments]
    lines = [
        SimpleNamespace(
            id="beam", source="b", target="detail", route="straight", points=line, label=None
        )
        for line in zip(ends[::2], ends[1::2], strict=True)
    ]

    assert len(lines) > 2
    assert geometry.pierced(replace(scene, edges=lines)) == []


def test_a_router_out_of_allowance_still_draws_every_arrow_and_reports_what_it_hit(monkeypatch):
    monkeypatch.setattr(router, "_WORK", 0)
    monkeypatch.setattr(router, "_WORK_PER_TRIP", 0)
    names = [f"n{number}" for number in range(25)]
    edges = [f"n{number} -> n{(7 * number + 3) % 25}" for number in range(25)]
    figure = compiled(group("grid", "page", *names), edges)
    reported = {problem.ids for problem in figure.problems if problem.kind == "edge_through"}

    assert len(figure.scene.edges) == 25
    assert set(geometry.pierced(figure.scene)) == reported


def test_a_zoom_is_broken_by_letters_and_not_by_the_air_around_them():
    def meeting(down):
        note = {"id": "n", "kind": "text", "label": "Masked", "anchor": "b", "at": "right"}
        detail = group("row", "detail", "query", "key", "value", "softmax", "output", label="In")
        root = group("column", "page", "b", detail, note | {"offset": [0, down]}, gap=12)
        scene = compiled(root, overlays=[{"kind": "zoom", "of": ["b", "detail"]}]).scene
        words = next(node for node in scene.nodes if node.id == "n")
        wedge, lines = scene.overlays[0].shapes
        start, end = (points[0] for _, points in wedge.segments[1:3])
        seen = [value for _, [point] in lines.segments[2:] for value in point]
        return words.box.is_cut_by(start, end), seen != pytest.approx([*start, *end])

    assert {(True, False), (True, True)} <= set(map(meeting, range(0, 20, 2)))
