"""The parts of a drawing that has no ids, and changes to them."""

import json
from random import Random

import pytest

import figloom
from figloom.core.errors import DescriptionError
from figloom.core.geometry import Rect
from figloom.diagram.artwork.survey import MOST_FOUND, survey_of
from figloom.diagram.compile import compile_document
from figloom.diagram.scene.paths import flattened
from figloom.diagram.scene.shapes import Path, Text
from figloom.diagram.spec.notation import document_from
from figloom.diagram.spec.patch import apply_patch
from figloom.ledger.changes import compare
from tests.support.diagrams import BOXES, SAMPLES, compiled, node_of, row, shapes_of


def figure(markup=BOXES, **fields):
    return row({"id": "art", "kind": "drawing", "markup": markup, **fields})


def patched(*patch, markup=BOXES):
    return apply_patch(document_from(figure(markup)), patch)


def setting(name, **values):
    return {"op": "set", "id": name, "values": values}


def parts_of(document):
    return survey_of(document.nodes["art"].markup).parts


def course(document, name="arrow-from-solver-to-judge"):
    return [at for _, points in parts_of(document)[name].pieces[0].path.segments for at in points]


def test_boxes_words_and_arrows_are_named_by_what_they_show():
    assert {name: part.label for name, part in survey_of(BOXES).parts.items()} == {
        "solver": "Solver $\\pi$",
        "shapes": "",
        "judge": "Judge",
        "arrow-from-solver-to-judge": "",
        "two-lines": "Two\nlines",
    }


def test_bars_ticks_and_specks_are_few_parts():
    bars = "".join(f"<rect x='{6 * n}' width='5' height='{5 + n}'/>" for n in range(30))
    ticks = "".join(f"<text x='{18 * n}' y='60'>{n}</text>" for n in range(10))
    specks = "".join(f"<circle cx='{n % 20 * 9}' cy='{n // 20 * 9}' r='1'/>" for n in range(300))
    assert len(survey_of(bars + ticks).parts) == 2
    assert len(survey_of(specks).parts) == MOST_FOUND


def test_a_box_takes_along_what_lies_on_it_and_the_ends_of_its_arrows():
    before, after = (
        parts_of(patched()),
        parts_of(moved := patched(setting("solver", offset=[-5, 4]))),
    )
    for name, step in {"solver": (-5, 4), "shapes": (-5, 4), "judge": (0, 0)}.items():
        for old, new in zip(before[name].pieces, after[name].pieces, strict=True):
            assert new.box == pytest.approx(old.box.moved(step))
    assert course(moved) == [(55, 20), (100, 20)]
    far = patched(setting("judge", offset=[0, 50]))
    assert course(far) == [(60, 20), (80, 20), (80, 70), (100, 70)]
    farther = apply_patch(far, [setting("judge", offset=[10, 60])])
    assert course(farther) == [(60, 20), (80, 20), (80, 80), (110, 80)]


def test_a_box_in_a_scaled_group_moves_by_points_of_the_drawing():
    markup = f"<g transform='translate(7 9) scale(2)'>{BOXES}</g>"
    before, after = (
        patched(*each, markup=markup) for each in ([], [setting("solver", offset=[-6, 0])])
    )
    assert course(after)[0] == pytest.approx((course(before)[0][0] - 6, course(before)[0][1]))
    old, new = (parts_of(each)["solver"].texts[0].box for each in (before, after))
    assert new == pytest.approx(old.moved((-6, 0)))


def test_a_resized_box_keeps_its_words_in_the_middle_and_its_arrow():
    wider = patched(setting("solver", width=80))
    assert parts_of(wider)["solver"].texts[0].box.center_x == pytest.approx(40)
    assert course(wider) == [(80, 20), (100, 20)]


@pytest.mark.parametrize(
    "change",
    [
        setting("art.judge", label="Critic"),
        {"op": "replace", "id": "art", "old": ">Judge<", "new": ">Critic<"},
        setting("art", markup=BOXES.replace("Judge", "Critic")),
    ],
)
def test_ids_outlast_new_words(change):
    parts = parts_of(patched(change))
    assert (list(parts), parts["judge"].label) == (list(survey_of(BOXES).parts), "Critic")


def test_a_chart_shrinks_with_its_box_only_if_it_would_stick_out():
    markup = "<rect id='card' width='100' height='40'/><path id='axis' d='M5 30H95'/>"
    markup += "<circle id='dot' cx='50' cy='12' r='5'/>"
    parts = survey_of(
        patched(setting("card", width=60), markup=markup).root.children[0].markup
    ).parts
    assert parts["axis"].box[::2] == pytest.approx((3, 57))
    assert parts["dot"].box == pytest.approx((25, 7, 35, 17))


def test_a_resized_circle_is_still_a_box():
    document = patched(setting("dot", width=20), markup="<circle id='dot' cx='5' cy='5' r='5'/>")
    assert survey_of(document.root.children[0].markup).parts["dot"].sort == "box"


def test_clip_art_can_be_given_a_label():
    assert parts_of(patched(setting("shapes", label="Eye")))["shapes"].label == "Eye"


def test_ids_outlast_the_removal_of_a_namesake():
    twins = "<text y='0'>Norm</text><text y='50'>Norm</text>"
    assert list(parts_of(patched({"op": "remove", "id": "norm"}, markup=twins))) == ["norm-2"]


@pytest.mark.parametrize(("old", "count"), [("<rect", 2), ("absent", 0)])
def test_a_passage_must_occur_once(old, count):
    with pytest.raises(DescriptionError, match=f"occurs {count} times"):
        patched({"op": "replace", "id": "art", "old": old, "new": ""})


def test_a_bare_id_must_name_one_shape():
    assert patched({"op": "add", "edges": ["judge -> two-lines"]}).edges[0].source == "art.judge"
    both = row(*({"id": name, "kind": "drawing", "markup": BOXES} for name in "ab"))
    with pytest.raises(DescriptionError, match=r"could be a\.judge or b\.judge"):
        apply_patch(document_from(both), [setting("judge", color="red")])


def test_a_fill_keeps_the_outline_and_a_colour_beats_inherited_paint():
    def style(*patch, markup=BOXES):
        result = compile_document(patched(*patch, markup=markup), SAMPLES)
        return shapes_of(node_of(result, "art"), Path)[0].style

    red, white = style(setting("solver", color="red")), setting("solver", fill="#ffffff")
    filled = style(setting("solver", color="red"), white)
    assert (filled.fill, filled.stroke, filled.width) == ("#ffffff", red.stroke, red.width)
    painted = f"<g fill='#eee' stroke='#111'>{BOXES}</g>"
    assert style(setting("solver", color="red"), markup=painted) == red


def test_words_take_coloured_spans():
    [text] = shapes_of(node_of(compiled(figure("<text>a {red|b}</text>")), "art"), Text)
    assert len({run.color for run in text.runs}) == 2
    assert "".join(run.text for run in text.runs).replace(" ", "") == "ab"


def test_a_change_of_markup_is_told_without_the_markup():
    before, after = (
        compiled(figure(each)).facts for each in (BOXES, BOXES.replace("Judge", "Jury"))
    )
    [told] = map(str, compare(before, after))
    assert told.startswith("edited ")
    assert "<" not in told


def test_a_redrawing_is_one_change_however_many_unnamed_parts_differ():
    before, after = (compiled(figure(each)).facts for each in (BOXES, BOXES.replace("e<", "ing<")))
    assert [
        (change.id, change.attribute) for change in compare(before, after) if change.alters_content
    ] == [("art", "markup")]


@pytest.mark.parametrize("fields", [{}, {"width": 240}])
def test_direct_edits_reach_parts_by_their_words(tmp_path, fields):
    (tmp_path / "art.json").write_text(json.dumps(figure(**fields)))
    made = figloom.new(tmp_path / "art.json", out=tmp_path / "figure")

    def facts():
        data = json.loads((tmp_path / "figure/figure.json").read_text())
        return compile_document(document_from(data), SAMPLES).facts.by_id

    def drop():
        return facts()["art.judge"].box.top - facts()["art.solver"].box.top

    before = drop()
    for edit in ("make Solver red", "nudge Judge down 6pt", "rename Judge to Critic"):
        made.refine(edit)
    assert drop() - before == pytest.approx(6, abs=0.1)
    made.refine("set the font size of Critic to 11")
    assert facts()["art.judge"].attributes["own_type_size"] == 11
    made.refine('make Solver 8pt narrower and remove "Two lines"')
    assert {request.status for request in made.requests()} == {"met"}
    assert (facts()["art.solver"].attributes["color"], facts()["art.judge"].label) == (
        "red",
        "Critic",
    )
    assert "art.two-lines" not in facts()


@pytest.mark.parametrize("size", [{}, {"width": 300}])
def test_a_stated_view_stays_put_when_the_ink_changes(size):
    def judge(*added):
        markup = f"<svg viewBox='0 0 200 80'>{BOXES}{''.join(added)}</svg>"
        return node_of(compiled(figure(markup, **size)), "art").parts["judge"]

    assert judge("<rect x='170' y='50' width='30' height='30'/>") == pytest.approx(judge())
    assert judge("<circle cx='210' r='9'/>").width == pytest.approx(judge().width)


@pytest.mark.parametrize(
    "first",
    [setting("judge", color="red"), {"op": "replace", "id": "art", "old": "Judge", "new": "Jury"}],
)
def test_a_passage_is_found_though_an_earlier_operation_rewrote_the_markup(first):
    old = "<rect x='100' width='60' height='40'/>"
    parts = parts_of(
        patched(first, {"op": "replace", "id": "art", "old": old, "new": old.replace("40", "50")})
    )
    assert parts["judge"].box.height == 50
    assert parts["judge"].label == "Jury" or parts["judge"].elements[0].get("color") == "red"


def test_a_passage_of_markup_that_was_resent_is_refused():
    passage = {"op": "replace", "id": "art", "old": "Judge", "new": "Jury"}
    with pytest.raises(DescriptionError, match="Operation 2"):
        patched(setting("art", markup="<circle r='9'/>"), passage)


@pytest.mark.parametrize(
    ("new", "middle"),
    [
        ("<text>New</text>", 50),
        ("<g transform='translate(70)'><text>New</text></g>", 70),
        ("<g id='tag' text-anchor='middle'><text>New</text></g>", 0),
    ],
)
def test_a_group_keeps_what_it_hands_down_unless_it_is_restated(new, middle):
    markup = "<g id='tag' text-anchor='middle' transform='translate(50)'><text>Old</text></g>"
    part = parts_of(patched(setting("tag", markup=new), markup=markup))["tag"]
    assert (part.label, part.box.center_x) == ("New", pytest.approx(middle))


def bands(chance):
    """As models write them: one path for all the marks of a colour, whichever box they lie on."""
    count, step = chance.randint(2, 4), chance.choice([40, 46])
    tops, markup = [step * n for n in range(count)], ""
    for top in tops:
        markup += f"<rect id='band-{top}' y='{top}' width='200' height='40' fill='#eef'/>"
        markup += f"<text x='5' y='{top + 12}'>Layer {top}</text>"
    for x in range(60, 190, 20):
        mark = chance.choice(["v-9h6v9z", "l5 -5l5 5l-5 5z", "v-8"])
        data = "".join(f"M{x} {top + chance.randint(12, 32)}{mark}" for top in tops)
        own = chance.choice(["", f"id='marks-{x}'", "transform='translate(2 1)'", "offset='1 1'"])
        markup += f"<path {own} d='{data}' stroke='grey'/>"
    markup += f"<rect id='frame' x='-5' y='-5' width='210' height='{step * count + 9}' fill='none'"
    return markup + " stroke='grey'/>"


def inks(markup):
    found = []
    for piece in survey_of(markup).pieces:
        lines = flattened(piece.path.segments) if piece.path else [[piece.box[:2], piece.box[2:]]]
        found += map(Rect.bounding, lines)
    return found


@pytest.mark.parametrize("seed", range(6))
def test_all_that_lies_in_a_box_moves_with_it_and_nothing_else(seed):
    before = survey_of(markup := bands(Random(seed))).parts
    for name in (name for name, part in before.items() if part.sort == "box"):
        document, box = patched(setting(name, offset=[3, 2]), markup=markup), before[name].box
        wanted = [ink.moved((3, 2)) if box.contains(ink) else ink for ink in inks(markup)]
        drawn = inks(document.nodes["art"].markup)
        assert len(drawn) == len(wanted)
        assert all(pytest.approx(tuple(ink), abs=0.02) in map(tuple, drawn) for ink in wanted)
        assert parts_of(document).keys() >= before.keys()


@pytest.mark.parametrize(
    "old",
    [
        "<text x='25' y='13'>What passed</text><text x='25' y='23'>by first?</text>",
        "<text x='25' y='18'>What</text>",
        "<text x='25' y='15' dominant-baseline='middle'>What</text>",
    ],
)
def test_new_words_wrap_in_their_box_and_stay_in_its_middle(old):
    box = "<rect id='ask' width='50' height='31'/>"
    document = patched(markup=f"<g font-size='7' text-anchor='middle'>{box}{old}</g>")
    for label, lines in (("Which animal came first?", 2), ("Dog", 1), ("A\nb\nc", 3), ("Cat", 1)):
        document = apply_patch(document, [setting("ask", label=label)])
        art = node_of(compile_document(document, SAMPLES), "art")
        words = Rect.around(text.box for text in shapes_of(art, Text))
        assert parts_of(document)["ask"].label.count("\n") == lines - 1
        assert art.box.contains(words)
        assert words.center == pytest.approx(art.box.center, abs=0.8)


def test_a_problem_with_ticks_names_their_chart():
    ticks = "".join(f"<text x='{20 + 9 * n}' y='39.5'>{n}</text>" for n in range(5))
    markup = f"<rect id='band' width='90' height='40'/><text x='9' y='14'>Layer</text>{ticks}"
    [problem] = (each for each in compiled(figure(markup)).problems if each.kind == "padding")
    [part] = (survey_of(markup).parts[name[4:]] for name in problem.ids[1:])
    assert len(part.pieces) == 5
