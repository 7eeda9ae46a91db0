"""Gestures on the shapes of a drawing."""

from itertools import combinations

import pytest

from figloom.core.errors import InputError
from figloom.diagram.scene.paths import parse_path
from tests.studio.test_gestures import arrows, box, do, part_of
from tests.support.diagrams import BOXES
from tests.support.figures import attribute
from tests.support.studio import make_figure

THIRD = "<rect x='190' y='12' width='40' height='20'/><text x='198' y='25'>Log</text>"
TRIO = ["art.solver", "art.judge", "art.log"]
ARROW = "art.arrow-from-solver-to-judge"


@pytest.fixture(params=[{}, {"width": 330}], ids=["as written", "scaled"])
def figure(root, request):
    art = {"id": "art", "kind": "drawing", "markup": BOXES + THIRD, **request.param}
    return make_figure(root / "one", {"root": art})


def course(figure):
    return [point for _, points in parse_path(part_of(figure, ARROW).course) for point in points]


def test_shapes_are_aligned_distributed_and_sized_with_their_arrows(figure):
    do(figure, "line_up", ids=TRIO, same="bottom")
    do(figure, "line_up", ids=TRIO, same="x-gap")
    solver, judge, log = (box(figure, name) for name in TRIO)
    assert log.bottom == pytest.approx(solver.bottom, abs=0.3)
    assert judge.left - solver.right == pytest.approx(log.left - judge.right, abs=0.3)
    assert course(figure)[-1].x == pytest.approx(judge.left, abs=1)
    do(figure, "line_up", ids=TRIO[1:], same="size")
    assert box(figure, "art.log").corner_and_size[2:] == pytest.approx(
        box(figure, "art.judge").corner_and_size[2:], abs=0.3
    )
    assert {each.status for each in figure.current.ledger[-1:]} == {"met"}


def test_what_lies_on_a_box_is_aligned_with_it_and_not_moved_twice(figure):
    do(figure, "line_up", ids=["art.log", "art.solver", "art.shapes"], same="y")
    middles = [box(figure, f"art.{name}").center_y for name in ("log", "solver", "shapes")]
    assert middles == pytest.approx([middles[0]] * 3, abs=0.3)


def test_shapes_that_lack_the_room_are_not_distributed(figure):
    with pytest.raises(InputError, match="no room"):
        do(figure, "line_up", ids=TRIO, same="y-gap")


def test_a_copy_has_its_clip_art_covers_nothing_and_is_a_part_of_its_own(figure):
    do(figure, "duplicate", ids=["art.solver"])
    do(figure, "retype", id="art.solver-2", path=["label"], text="Twin")
    assert attribute(figure, "art.solver", "label") == r"Solver $\pi$"
    assert box(figure, "art.solver-2").contains(box(figure, "art.shapes-2"))
    boxes = [box(figure, name) for name in (*TRIO, "art.solver-2", "art.two-lines")]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_box_and_arrows_are_added_among_the_shapes(figure):
    place, label = {"side": "below", "of": "art.judge"}, "Keep <b> & $x$"
    do(figure, "add", node={"label": label}, place=place, start="art.judge")
    [new] = (target for _, target in arrows(figure))
    assert attribute(figure, new, "label") == label and not figure.current.drawing.problems
    assert box(figure, new).center_x == pytest.approx(box(figure, "art.judge").center_x, abs=0.3)
    do(figure, "connect", start=new, end="art.log")
    do(figure, "set", ids=[figure.current.drawing.facts.edges[0].id], values={"from": "art.solver"})
    assert arrows(figure) == {("art.solver", new), (new, "art.log")}
    spot = box(figure, "art.judge").center
    place = {"side": "into", "of": "art", "at": [spot[0], spot[1] - 10]}
    do(figure, "add", node={"kind": "text", "label": "Note"}, place=place)
    assert box(figure, "art.note").center == pytest.approx(place["at"], abs=1)


@pytest.mark.parametrize(
    ("node", "name"),
    [({"label": "Wiki", "shape": "cylinder"}, "art.wiki"), ({"kind": "tokens"}, "tokens")],
)
def test_any_part_lands_where_it_is_dropped_and_shapes_stay_in_reach(figure, node, name):
    (x, _), y = box(figure, "art.judge").center, box(figure, "art.two-lines").center_y
    do(figure, "add", node=node, place={"side": "into", "of": "art", "at": [x, y]})
    wanted = box(figure, "art.judge").center_x, box(figure, "art.two-lines").center_y
    assert box(figure, name).center == pytest.approx(wanted, abs=1)
    assert part_of(figure, "art.judge").is_canvas


def test_a_drawn_arrow_is_retraced_and_reversed(figure):
    start, end = course(figure)
    wanted = [start, (end.x, end.y + 9)]
    do(figure, "retrace", id=ARROW, course=[["M", wanted[:1]], ["L", wanted[1:]]])
    assert figure.current.message == "Reroute the arrow"
    assert {each.status for each in figure.current.ledger} == {"met"}
    turn = do(figure, "reverse", ids=[ARROW])
    assert ("leaves_by", "left") in {(pin.name, pin.value) for pin in turn.requests[0].pins}
    assert course(figure)[::-1] == [pytest.approx(each, abs=0.05) for each in wanted]


def test_a_shapes_fields_show_what_was_set(figure):
    for values in ({"type_size": 9}, {"bold": True}, {"dashed": True}, {"dashed": False}):
        do(figure, "set", ids=["art.judge"], values=values)
        assert values.items() <= part_of(figure, "art.judge").values.items()


def test_sizing_keeps_a_middle_and_aligning_takes_arrows_and_captions_to_the_first(root):
    markup = (
        "<rect id='a' width='60' height='20'/><rect id='b' x='14' y='40' width='40' height='20'/>"
    )
    markup += "<rect id='c' x='19' y='80' width='30' height='20'/>"
    markup += "<path id='ab' d='M34 20V40' head='arrow'/><path id='bc' d='M34 60V80' head='arrow'/>"
    markup += "<text id='note' x='34' y='110' text-anchor='middle'>Answer</text>"
    figure = make_figure(root / "one", {"root": {"id": "art", "kind": "drawing", "markup": markup}})

    def offs():
        names = ("b", "c", "ab", "bc", "note")
        return [box(figure, f"art.{n}").center_x - box(figure, "art.a").center_x for n in names]

    do(figure, "line_up", ids=["art.a", "art.b", "art.c"], same="width")
    assert offs() == pytest.approx([4] * 5, abs=0.1)
    do(figure, "line_up", ids=["art.a", "art.b", "art.c"], same="x")
    assert offs() == pytest.approx([0] * 5, abs=0.1)
    do(figure, "line_up", ids=["art.note", "art.a"], same="right")
    assert offs()[:2] == pytest.approx([30 - box(figure, "art.note").width / 2] * 2, abs=0.5)
