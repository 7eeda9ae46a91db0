import io
import json
from itertools import pairwise

import pytest
from PIL import Image

from figloom.api.event_loop import wait_for
from figloom.core.errors import InputError
from figloom.library import gallery
from figloom.media.capabilities import CAPABILITIES
from figloom.studio.gestures import GestureOrder
from figloom.studio.naming import as_seen, problem_as_seen
from figloom.studio.parts import parts_of
from tests.support.figures import DOCUMENT, attribute
from tests.support.studio import make_figure


def do(figure, verb, **more):
    order = GestureOrder(kind="gesture", message="", gesture={"verb": verb, **more})
    return wait_for(order.run(figure))


def box(figure, name):
    return figure.current.drawing.facts.by_id[name].box


def tree(figure):
    def nested(node):
        return (
            {node["id"]: list(map(nested, node["children"]))} if "children" in node else node["id"]
        )

    return nested(json.loads(figure.current.drawing.description)["root"])


def arrows(figure):
    return {(edge.source, edge.target) for edge in figure.current.drawing.facts.edges}


def test_a_move_into_a_group_is_told_as_one_and_pins_no_inherited_colour(figure):
    do(figure, "set", ids=["encoders"], values={"color": "green"})
    turn = do(figure, "move", ids=["fusion"], place={"side": "below", "of": "audio"})
    assert tree(figure) == {
        "model": [{"encoders": ["audio", "fusion", "video"]}, "decoder", "output"]
    }
    assert figure.current.message == 'Move "Fusion" into "Encoders", below "Audio encoder"'
    assert turn.changes[0] == 'moved "Fusion" into "Encoders"'
    assert {pin.pin for pin in turn.requests[0].pins} == {"inside", "order"}
    turn = do(figure, "move", ids=["fusion"], place={"side": "left_of", "of": "decoder"})
    assert turn.changes[0] == 'moved "Fusion" out of "Encoders"'
    assert [each.id for each in turn.superseded] == ["r2"]


def test_moving_there_and_back_leaves_no_wrapper_offset_or_rule(figure):
    before = figure.current.drawing.description
    do(figure, "move", ids=["output"], place={"side": "below", "of": "decoder"})
    do(figure, "line_up", ids=["output", "decoder"], same="left")
    do(figure, "shift", ids=["output"], by=[0, 5])
    do(figure, "move", ids=["output"], place={"side": "right_of", "of": "decoder-column"})
    do(figure, "move", ids=["decoder"], place={"side": "left_of", "of": "output"})
    assert figure.current.drawing.description == before


def test_a_flow_and_a_grid_take_a_move(root):
    cells = [{"id": name, "label": name} for name in "abcd"]
    flow = {"root": {"id": "f", "kind": "flow", "children": cells}, "edges": ["a -> b -> c -> d"]}
    figure = make_figure(root / "flow", flow)
    do(figure, "move", ids=["d"], place={"side": "left_of", "of": "b"})
    assert sorted("abcd", key=lambda name: box(figure, name).left) == [*"adbc"]
    figure = make_figure(root / "grid", {"root": flow["root"] | {"kind": "grid", "columns": 2}})
    do(figure, "move", ids=["d"], place={"side": "left_of", "of": "a"})
    do(figure, "remove", ids=["a"])
    do(figure, "add", node={"label": "E"}, place={"side": "instead_of", "of": "a-gap"})
    assert tree(figure) == {"f": [*"debc"]}


def test_a_shift_is_exact_and_no_later_patch_takes_it_back(figure):
    turn = do(figure, "shift", ids=["fusion", "decoder"], by=[0, -3])
    assert turn.changes[:2] == ('moved "Fusion" 3 pt up', 'moved "Decoder" 3 pt up')
    assert box(figure, "output").center_y - box(figure, "fusion").center_y == pytest.approx(3, 0.01)
    wait_for(figure.apply([{"op": "set", "id": "fusion", "values": {"offset": None}}], "Tidy"))
    assert attribute(figure, "fusion", "offset_y") == -3


def test_a_size_that_the_content_refuses_is_not_claimed(figure):
    do(figure, "set", ids=["fusion"], values={"width": 70})
    assert figure.current.message == 'Make "Fusion" 70 pt wide'
    do(figure, "set", ids=["encoders"], values={"width": 5})
    assert "as near to 5 pt wide as the content allows" in figure.current.message


@pytest.mark.parametrize(
    ("same", "ids", "measure"),
    [
        ("top", ["audio", "output"], lambda box: box.top),
        ("y", ["audio", "video"], lambda box: box.center_y),  # No rule can: they are in a column.
        ("width", ["audio", "output"], lambda box: box.width),
    ],
)
def test_lining_up_holds_by_a_rule_or_else_by_hand(figure, same, ids, measure):
    assert do(figure, "line_up", ids=ids, same=same).ok
    one, other = (measure(box(figure, name)) for name in ids)
    assert one == pytest.approx(other, abs=0.1)


def chain(*labels, **fields):
    steps = [{"id": label.lower(), "label": label} for label in labels]
    path = " -> ".join(step["id"] for step in steps)
    return {"root": {"id": "main", "kind": "row", "children": steps, **fields}, "edges": [path]}


def part_of(figure, name):
    parts = parts_of(figure.current.drawing, {}, CAPABILITIES["vector"])
    return next(part for part in parts if part.id == name)


def label_from(figure, arrow, node):
    """Where an arrow's label is drawn, from the middle of a node."""
    label, middle = part_of(figure, arrow).words[0].boxes[0], box(figure, node).center
    return label.center_x - middle[0], label.center_y - middle[1]


def test_an_arrows_label_moves_exactly_and_keeps_its_place(root):
    figure = make_figure(root / "one", chain("In", "Mid", "Out"))
    do(figure, "set", ids=["in-to-mid"], values={"label": "top 50"})
    x, y = label_from(figure, "in-to-mid", "mid")
    turn = do(figure, "shift", ids=["in-to-mid"], by=[-3, 30])
    assert figure.current.message == 'Move the label "top 50" 3 pt left and 30 pt down'
    assert "moved the label of" in turn.changes[0] and not figure.current.drawing.problems
    do(figure, "shift", ids=["in-to-mid"], by=[1, 0])
    do(figure, "set", ids=["out"], values={"color": "red"})
    reset = {"op": "set", "id": "in-to-mid", "values": {"label_offset": None}}
    wait_for(figure.apply([reset], "Tidy"))
    assert label_from(figure, "in-to-mid", "mid") == pytest.approx((x - 2, y + 30), abs=0.05)
    do(figure, "release", ids=["in-to-mid"])
    assert label_from(figure, "in-to-mid", "mid") == pytest.approx((x, y), abs=0.05)


@pytest.mark.parametrize(
    ("side", "by", "held"), [("width", [0, 0], 0), ("width", [-10, 0], 2), ("height", [0, 0], 1)]
)
def test_a_dragged_edge_moves_all_the_way_and_its_opposite_stays(root, side, by, held):
    figure = make_figure(root / "one", chain("In", "Mid", "Out"))

    def edge():
        return box(figure, "mid")[held] - held % 2 * box(figure, "in").top

    was, length = edge(), getattr(box(figure, "mid"), side) + 10
    do(figure, "set", ids=["mid"], values={side: length}, by=by)
    assert (edge(), getattr(box(figure, "mid"), side)) == pytest.approx((was, length), abs=0.05)
    assert not any(edge.attributes["bends"] for edge in figure.current.drawing.facts.edges)


def test_holding_an_edge_never_puts_a_box_on_its_neighbour(root):
    figure = make_figure(root / "one", chain("In", "Mid", "Out", "End", "Last"))
    do(figure, "set", ids=["mid"], values={"width": 150}, by=[0, 0])
    assert box(figure, "mid").right < box(figure, "out").left


@pytest.mark.parametrize("ids", [["in", "out"], ["out", "in"]])
def test_the_part_selected_first_is_the_model_of_a_size(root, ids):
    figure = make_figure(root / "one", chain("In", "Mid", "Out"))
    do(figure, "set", ids=["out"], values={"width": 90})
    width = box(figure, ids[0]).width
    do(figure, "line_up", ids=ids, same="width")
    assert [box(figure, name).width for name in ids] == pytest.approx([width] * 2, abs=0.05)


def test_distributing_keeps_the_ends_and_what_is_in_line_with_the_middle(root):
    figure = make_figure(root / "one", chain("Question", "Embed", "Search", "Rerank", "Answer"))
    do(figure, "add", node={"label": "Index"}, place={"side": "below", "of": "search"})
    do(figure, "add", node={"label": "Corpus"}, place={"side": "left_of", "of": "index"})
    do(figure, "group", ids=["embed", "search", "rerank", "index", "corpus"], label="Retriever")
    do(figure, "line_up", ids=["search", "index"], same="x")
    still = {name: box(figure, name) for name in ("embed", "rerank", "retriever")}
    do(figure, "line_up", ids=["embed", "search", "rerank"], same="x-gap")
    for name, was in still.items():
        assert box(figure, name) == pytest.approx(was, abs=0.3)
    left, mid, right, index = (box(figure, n) for n in ("embed", "search", "rerank", "index"))
    assert mid.left - left.right == pytest.approx(right.left - mid.right, abs=0.5)
    assert index.center_x == pytest.approx(mid.center_x, abs=0.1)


def test_a_box_stays_in_its_lines_when_something_is_put_beside_it(root):
    figure = make_figure(root / "one", chain("Samples", "Extract", "Align", "Call", "Report"))
    do(figure, "add", node={"label": "Archive"}, place={"side": "below", "of": "report"})
    for name, of in (("genome", "align"), ("qc", "call")):
        node = {"label": name} | ({"shape": "cylinder"} if name == "genome" else {})
        do(figure, "add", node=node, place={"side": "right_of", "of": "report"})
        do(figure, "move", ids=[name], place={"side": "below", "of": of})
        line = [box(figure, n).center_y for n in ("samples", "align", "call", "report")]
        assert line == pytest.approx([line[0]] * 4, abs=0.05)
    do(figure, "add", node={"label": "Prior"}, place={"side": "above", "of": "call"}, end="call")
    assert not any(edge.attributes["bends"] for edge in figure.current.drawing.facts.edges)
    do(figure, "add", node={"label": "Lab"}, place={"side": "left_of", "of": "genome"})
    assert box(figure, "genome").center_x == pytest.approx(box(figure, "align").center_x, abs=0.05)


def test_an_arrow_is_reversed_ticked_as_drawn_and_told_plainly(root):
    edge = {"path": "in -> out", "class": "loss", "from_side": "right"}
    document = chain("In", "Out") | {"edges": [edge], "classes": {"loss": {"dashed": True}}}
    figure = make_figure(root / "one", document)
    assert part_of(figure, "in-to-out").values["dashed"] is True
    do(figure, "set", ids=["in-to-out"], values={"dashed": False})
    assert part_of(figure, "in-to-out").values["dashed"] is False
    do(figure, "set", ids=["in-to-out"], values={"from_at": 0.68})
    assert figure.current.message.endswith('"Out" start 68% of the way along its side')
    do(figure, "reverse", ids=["in-to-out"])
    assert arrows(figure) == {("out", "in")} and attribute(figure, "in-to-out", "to_at") == 0.68


def test_the_first_box_has_no_old_layout_to_miss(root):
    figure = make_figure(root / "one", {"root": {"id": "main", "kind": "row", "children": []}})
    assert not do(figure, "add", node={"label": "In"}, place={"side": "into", "of": "main"}).notes


def test_a_copy_has_its_inner_arrows_and_a_new_step_splits_an_arrow(figure):
    do(figure, "group", ids=["output", "decoder"], label="Head")
    do(figure, "duplicate", ids=["head"])
    assert ("decoder-2", "output-2") in arrows(figure) and len(arrows(figure)) == 5
    do(figure, "ungroup", ids=["head"])
    do(figure, "remove", ids=["head-2"])
    place = {"side": "right_of", "of": "fusion"}
    do(figure, "add", node={"label": "Norm"}, place=place, splits="e3")
    assert tree(figure)["model"][1:] == ["fusion", "norm", "decoder", "output"]
    assert arrows(figure) >= {("fusion", "norm"), ("norm", "decoder")}
    assert ("fusion", "decoder") not in arrows(figure)


@pytest.mark.parametrize(
    ("gesture", "cause"),
    [
        ({"verb": "remove", "ids": ["nothing"]}, "That part is no longer in the figure."),
        ({"verb": "shift", "ids": ["e1"], "by": [1, 1]}, "not for arrows"),
        ({"verb": "set", "ids": ["fusion"], "values": {"width": "big"}}, "^Width: give a number"),
        ({"verb": "set", "ids": ["fusion"], "values": {"type_size": 1}}, "^Type size: "),
        ({"verb": "retype", "id": "fusion", "path": ["cells", 9], "text": "x"}, "no longer"),
        (
            {"verb": "move", "ids": ["encoders"], "place": {"side": "above", "of": "audio"}},
            "by what it holds",
        ),
    ],
)
def test_a_refused_gesture_says_why_and_makes_no_version(figure, gesture, cause):
    with pytest.raises(InputError, match=cause):
        do(figure, **gesture)
    assert len(figure.revisions()) == 1


def test_a_gesture_that_changes_nothing_makes_no_version(figure):
    assert do(figure, "set", ids=["fusion"], values={"label": "Fusion"}).revision == 0


def test_each_drawn_text_is_found_where_it_stands_and_can_be_retyped(root):
    row = [
        {"id": "a", "label": "Gate $x_t$", "note": "Gate note", "above": "Over", "vertical": True},
        {"id": "t", "kind": "tokens", "cells": ["the", "cat", "the"]},
        {"id": "k", "kind": "table", "rows": [["Name", "Age"], ["Ann", "4"]]},
    ]
    figure = make_figure(root / "one", {"root": {"id": "r", "kind": "row", "children": row}})
    parts = {each.id: each for each in parts_of(figure.current.drawing, {}, CAPABILITIES["vector"])}
    words = {(n, *each.path): each.boxes for n in "atk" for each in parts[n].words if each.text}
    assert len(words) == 10 and all(words.values())
    assert all(parts["a"].box.grown(1).contains(each) for each in words["a", "label"])
    assert parts["t"].cells["t.3"].overlaps(words["t", "cells", 2, "text"][0])
    do(figure, "retype", id="t", path=["cells", 2, "text"], text="sat")
    do(figure, "retype", id="k", path=["rows", 1, 0], text="Bo")
    assert [attribute(figure, f"t.{place}", "label") for place in (1, 3)] == ["the", "sat"]
    assert '["Bo", "4"]' in figure.current.drawing.description


def test_a_legends_entry_is_retyped_and_told(root):
    row = [{"id": "a", "label": "A", "class": "own"}, {"id": "key", "kind": "legend"}]
    classes = {"own": {"color": "red", "label": "Ours"}}
    document = {"classes": classes, "root": {"id": "r", "kind": "row", "children": row}}
    figure = make_figure(root / "one", document)
    turn = do(figure, "retype", id="key", path=["entries", "own"], text="New")
    assert turn.changes[0] == 'the legend: entries "Ours" → "New"'


@pytest.mark.slow
@pytest.mark.parametrize("entry", gallery.entries(), ids=lambda entry: entry.id)
def test_in_the_gallery_all_labels_are_found_and_a_part_can_be_copied(root, entry):
    figure = make_figure(root / "one", json.loads(entry.document))
    parts = parts_of(figure.current.drawing, {}, CAPABILITIES["vector"])
    labels = [(p, w) for p in parts for w in p.words if w.path == ("label",) and w.text]
    lost = [words.text for part, words in labels if not words.boxes and part.kind != "op"]
    assert set(lost) <= {"..."}  # That is drawn as three dots.
    first = next(each for each in parts if each.role in ("group", "leaf") and each.parent)
    assert do(figure, "duplicate", ids=[first.id]).revision == 1


def test_a_picture_is_copied_in_over_nothing_and_another_file_is_refused(root, client):
    figure, data = make_figure(root / "one", DOCUMENT), io.BytesIO()
    Image.new("I;16", (40, 30), 4000).save(data, "TIFF")

    def upload(content):
        return client.post("/api/photos", params={"name": "../cell 1.tif"}, content=content)

    assert [upload(data.getvalue()).json() for _ in "12"] == [
        "picture-cell-1.tiff",
        "picture-cell-1-2.tiff",
    ]
    assert (figure.folder / "picture-cell-1.tiff").read_bytes() == data.getvalue()
    photo = {"kind": "image", "file": "picture-cell-1.tiff"}
    gesture = {"verb": "add", "node": photo, "place": {"side": "into", "of": "model"}}
    assert client.order("gesture", message="", gesture=gesture)["figure"]["current"] == 1
    assert "is not a PNG" in upload(b"words").json()["cause"]


def test_a_second_row_fills_the_cells_under_the_first_and_is_framed_in_place(root):
    figure = make_figure(root / "one", chain("Ask", "Find", "Write", "Check"))
    do(figure, "set", ids=["check"], values={"shape": "diamond"})
    do(figure, "add", node={"label": "Out"}, place={"side": "below", "of": "check"}, start="check")
    do(figure, "add", node={"label": "Index"}, place={"side": "below", "of": "find"}, end="find")
    do(figure, "add", node={"label": "Web"}, place={"side": "left_of", "of": "index"}, end="index")
    do(figure, "group", ids=["web", "index"], label="Offline")
    for upper, lower in (("ask", "web"), ("find", "index"), ("check", "out")):
        wanted = box(figure, upper).center_x, box(figure, "out").center_y
        assert box(figure, lower).center == pytest.approx(wanted, abs=0.05)
    assert box(figure, "offline").contains(box(figure, "web"))
    do(figure, "ungroup", ids=["offline"])
    assert "offline" not in figure.current.drawing.facts.by_id


def test_a_box_added_by_an_empty_cell_fills_it(root):
    cells = [*({"id": name, "label": name} for name in "abc"), {"id": "gap", "kind": "spacer"}]
    grid = {"id": "g", "kind": "grid", "columns": 2, "children": cells}
    figure = make_figure(root / "one", {"root": grid})
    do(figure, "add", node={"label": "D"}, place={"side": "below", "of": "b"}, start="b")
    assert tree(figure) == {"g": [*"abcd"]}


def test_typed_commands_build_in_the_same_cells(root):
    figure = make_figure(root / "one", chain("Ask", "Find", "Write"))

    def say(message):
        turn = wait_for(figure.refine(message))
        assert turn.ok and not (message.startswith("add") and "layout" in " ".join(turn.changes))
        return ["" if "-" in name else name for name in tree(figure)["main"]]

    say('add "Index" below Find')
    assert say('add "Web" left of Index') == ["ask", "find", "write", "web", "index", ""]
    assert say('group Web and Index as "Offline"')[3:] == ["web", "index", ""]
    assert box(figure, "offline").contains(box(figure, "web"))
    say("ungroup Offline")
    assert say('add "Rank" after Find') == ["ask", "find", "rank", "write", "web", "index", "", ""]
    assert say("move Web right")[3:] == ["write", "", "index", "web", ""]
    assert say("go back to version 1 but keep Web") == ["ask", "find", "write", "", "index", "web"]
    assert say("make it vertical") == ["ask", "", "find", "index", "write", "web"]
    assert say("remove Web") == ["ask", "", "find", "index", "write", ""]
    assert say("remove Index") == ["ask", "find", "write"]
    assert box(figure, "ask").bottom < box(figure, "find").top


def two_rows(root):
    """As wide as its page."""
    names = "Question Planner Retriever Reranker Generator Papers Embedder Index Answer Verifier"
    document = chain(*names.split(), kind="grid", columns=5)
    document["edges"] = ["question -> planner -> retriever -> reranker -> generator -> verifier"]
    document["edges"] += ["papers -> embedder -> index -> retriever", "verifier -> answer"]
    return make_figure(root / "one", document)


def test_a_loop_from_the_edge_of_the_page_has_no_notch_and_its_stretch_slides(root):
    figure, loop = two_rows(root), "verifier-to-planner"
    do(figure, "connect", start="verifier", end="planner")
    do(figure, "set", ids=[loop], values={"to": "planner", "to_side": "top", "to_at": 0.5})
    do(figure, "set", ids=[loop], values={"from": "verifier", "from_side": "right", "from_at": 0.5})
    assert figure.current.message.endswith('start at the right of "Verifier"')
    assert (attribute(figure, loop, "bends"), figure.current.drawing.problems) == (3, ())
    out = box(figure, loop).right - box(figure, "verifier").center_x + 9
    do(figure, "set", ids=[loop], values={"via": [{"of": "verifier", "offset": [out, -20]}]})
    assert [attribute(figure, loop, name) for name in ("bends", "crossings")] == [3, 0]


def test_cells_are_grouped_in_a_padded_frame_that_cuts_nothing(root):
    figure, ids = two_rows(root), ["papers", "embedder", "index"]
    do(figure, "group", ids=ids, label="Offline")
    frame, title = box(figure, "offline"), part_of(figure, "offline").words[0].boxes[0]
    assert frame.contains(title) and all(frame.contains(box(figure, n).grown(7)) for n in ids)
    assert not any(frame.overlaps(box(figure, name)) for name in ("planner", "answer"))


def gaps(figure, *names):
    return [box(figure, b).left - box(figure, a).right for a, b in pairwise(names)]


@pytest.mark.parametrize("is_grid", [False, True])
def test_arrows_that_are_drawn_later_get_their_share_of_a_row(root, is_grid):
    figure = make_figure(root / "one", chain("A", "B", "C", "D") | {"edges": ["a -> b"]})
    if is_grid:
        do(figure, "add", node={"label": "E"}, place={"side": "below", "of": "d"}, start="d")
    do(figure, "connect", start="b", end="c")
    do(figure, "connect", start="c", end="d")
    assert max(found := gaps(figure, *"abcd")) < 1.3 * min(found)


def test_a_wide_box_under_a_narrow_part_leaves_its_row_alone(root):
    document = chain("A", "B", "C", "D", "E", align="center")
    document["root"]["children"][2] = {"id": "c", "kind": "op", "label": "+"}
    before = gaps(figure := make_figure(root / "one", document), *"abcde")
    do(figure, "add", node={"label": "Downstream"}, place={"side": "below", "of": "c"}, start="c")
    assert gaps(figure, *"abcde") == pytest.approx(before, abs=1)


def test_the_first_selected_stays_as_others_are_aligned_with_it(root):
    document = chain("A", "B")
    document["root"]["children"][1]["height"] = 60
    figure = make_figure(root / "one", document)
    do(figure, "line_up", ids=["a", "b"], same="top")
    assert json.loads(figure.current.drawing.description)["rules"][0]["of"] == ["a", "b"]


def test_messages_and_problems_call_parts_by_what_is_seen(root):
    strip = {"id": "zs", "kind": "tokens", "below": "**Late** codes"}
    document = chain("A", "B", "C", kind="column") | {"aspect": 9}
    document["root"]["children"][2] = strip
    document["edges"] = ["a -> b -> zs"]
    figure = make_figure(root / "one", document)
    do(figure, "reverse", ids=["b-to-zs"])
    assert figure.current.message == 'Reverse the arrow from "B" to "Late codes"'
    drawing = as_seen(figure.current).drawing
    [problem] = (each for each in drawing.problems if each.kind == "aspect")
    told = problem_as_seen(problem, drawing.facts).message
    assert '"Late codes" (' in told and '"B" (' in told
