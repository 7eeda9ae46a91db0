"""Two kinds of turn, craft, stale pins, and what a repair is shown."""

import asyncio
import copy

import pytest

from figloom.agents.draft_settings import DraftSettings
from figloom.core.brief import Brief
from figloom.core.stops import Stop
from figloom.project import Conversation
from tests.project.test_guarded import WARM, WARMED, ask, models
from tests.support.figures import (
    DOCUMENT,
    ScriptedAccess,
    attribute,
    critic,
    edit,
    pinned,
    setting,
    start,
    statuses,
    tell,
)
from tests.support.scripted import ScriptedModels, pictures_of, text_of

MORE = "we encode text as well"
TEXT = {"op": "insert", "node": {"id": "text", "label": "Text encoder"}, "after": "video"}
EXISTS = [{"pin": "count", "of": "text", "count": 1}]
DROP = {"op": "remove", "id": "output"}


@pytest.fixture
def figure(tmp_path):
    return start(tmp_path / "figure")


def adding(*patch, **top):
    return {**edit(MORE, [TEXT, *patch], EXISTS), "recompose": True, **top}


def ids(figure):
    return set(figure.current.drawing.facts.by_id)


def test_a_recomposed_figure_keeps_its_height_unless_room_is_given(tmp_path):
    document = copy.deepcopy(DOCUMENT)
    document["root"]["children"][0]["children"] += [{"id": f"n{n}", "label": "A"} for n in range(4)]
    kept, roomy = (start(tmp_path / name, document) for name in ("kept", "roomy"))
    height = kept.current.drawing.height
    assert tell(kept, MORE, models(adding(room="words that were never said"))).ok
    assert tell(roomy, f"{MORE}, use more room", models(adding(room="use more room"))).ok
    assert kept.current.drawing.height <= height + 2 < roomy.current.drawing.height
    assert '"height"' not in kept.current.drawing.description
    packed = kept.current.drawing.height
    tell(kept, "make the decoder red")
    assert kept.current.drawing.height == pytest.approx(packed, abs=0.5)


def test_a_figure_that_cannot_be_packed_goes_back_with_its_measure(figure):
    many = [{**TEXT, "node": {"id": f"t{n}", "label": "Text encoder"}} for n in range(4)]
    scripted = models(adding(*many, also=["encoders"]))
    scripted.replies["editor"] = [scripted.replies["editor"], {"patch": []}]
    turn = tell(figure, MORE, scripted)
    assert "pt too much" in text_of(scripted.asked("editor")[1])
    assert turn.ok and any("more height" in note for note in turn.notes)


def test_what_is_dropped_for_room_is_told_and_can_be_brought_back(figure):
    turn = tell(figure, MORE, models(adding(DROP, also=["output"], room=MORE)))
    assert turn.ok and "output" not in ids(figure)
    assert turn.notes == (
        'Dropped for room, or as outdated: "Output". You can say "bring it back".',
    )
    back = {**edit("bring it back", [], elements=["output"]), "restore": ["output"]}
    scripted = models(back)
    assert tell(figure, "bring it back", scripted).ok
    assert 'output ("Output")' in text_of(scripted.asked("editor")[0])
    assert {"output", "e4", "text"} <= ids(figure)
    assert statuses(figure) == ["met", "met"]


@pytest.mark.parametrize(
    "reply",
    [adding(DROP), adding(DROP, also=["figure"]), adding(DROP, also=["output"], recompose=False)],
)
def test_a_drop_is_allowed_only_if_a_recomposition_declares_it(figure, reply):
    scripted = models([{**reply, "room": MORE}, {"patch": []}, {"patch": []}, {"patch": []}])
    turn = tell(figure, MORE, scripted)
    assert 'Not asked for: removed "Output"' in turn.notes


def test_what_a_request_relies_on_is_not_dropped_for_room(figure):
    tell(figure, "make Output green")
    assert not tell(figure, MORE, models(adding(DROP, also=["output"]))).ok
    assert "output" in ids(figure)


def test_a_blemish_earns_one_round_and_the_better_made_attempt_wins(figure):
    bold = {"patch": [setting("decoder", emphasis=True)]}
    cramped = critic(blemishes=["It is cramped."])
    scripted = models([WARMED, bold], [cramped, critic(blemishes=["Cramped.", "Loud."])])
    turn = tell(figure, WARM, scripted)
    assert (turn.ok, turn.stop, turn.rounds) == (True, Stop.DONE, 2)
    assert not attribute(figure, "decoder", "emphasis")
    assert turn.notes == ("Still to mend: It is cramped.",)
    tell(figure, "undo")
    assert tell(figure, WARM, models([WARMED, bold], [cramped, critic()])).notes == ()
    assert attribute(figure, "decoder", "emphasis")


@pytest.mark.parametrize(("verdict", "lands"), [("holds", True), ("lost", False)])
def test_a_request_with_stale_pins_stays_if_the_critic_sees_it_hold(figure, verdict, lands):
    ask(figure, "the decoder should stand out", [setting("decoder", emphasis=True)])
    patch = [setting("decoder", emphasis=None, color="red")]
    reply = {
        **edit(WARM, patch, elements=["decoder"]),
        "still": {"r1": [pinned("decoder", "color", "red")]},
    }
    turn = tell(figure, WARM, models(reply, critic(earlier=verdict)))
    assert (turn.ok, statuses(figure)[0], turn.superseded) == (lands, "met", ())
    assert [pin.name for pin in figure.current.ledger[0].pins] == ["color" if lands else "emphasis"]


def test_the_pins_of_a_command_are_never_stale(figure):
    tell(figure, "make Fusion green")
    reply = {
        **WARMED,
        "patch": [*WARMED["patch"], setting("fusion", color="teal")],
        "still": {"r1": []},
    }
    tell(figure, WARM, models(reply))
    assert attribute(figure, "fusion", "color") == "green"


def test_a_repair_sees_the_rejected_picture_and_the_measured_miss(figure):
    tell(figure, "make Fusion green")
    careless = {**WARMED, "patch": [*WARMED["patch"], setting("fusion", color="teal")]}
    scripted = models([careless, WARMED], sees=True)
    assert tell(figure, WARM, scripted).ok
    first, repair = scripted.asked("editor")
    assert 'fusion: color is "green"' in text_of(first)
    assert 'fusion: color is "green" (it is "teal")' in text_of(repair)
    assert "Your rejected change" in text_of(repair) and pictures_of(repair) != pictures_of(first)


def test_a_cosmetic_turn_carries_no_source_unless_the_editor_asks(figure):
    scripted = models([{"ask": True}, WARMED])
    assert tell(figure, WARM, scripted).ok
    brief, whole, review = map(text_of, scripted.prompts)
    assert "<source>" not in brief + review and "which emits the output" in whole
    assert "`slices` cuts it" in whole and "`slices` cuts it" not in brief
    scripted = models(edit("show what it emits", [setting("output", note="emits")]))
    tell(figure, "show what it emits", scripted)
    assert all("which emits the output" in text_of(each) for each in scripted.prompts)


def test_a_request_that_the_editor_calls_impossible_gets_no_repair(figure):
    scripted = models({**WARMED, "obstacle": "There is no warmer red."}, critic(new="partly"))
    turn = tell(figure, WARM, scripted)
    assert len(scripted.asked("editor")) == 1 and turn.stop is Stop.STALLED
    assert "The editor says: There is no warmer red." in turn.notes


@pytest.mark.parametrize(("values", "pins"), [({}, 2), ({"dashed": True, "muted": True}, 0)])
def test_requests_that_share_many_changes_get_no_pins_on_them(figure, values, pins):
    both = ["audio", "video"]
    requests = [{"text": words, "elements": both} for words in ("calmer", "plainer")]
    reply = {"requests": requests, "patch": [setting(both, color="teal", **values)]}
    assert tell(figure, "calmer and plainer", models(reply)).ok
    assert [len(each.pins) for each in figure.current.ledger] == [pins, pins]


def test_a_change_for_a_request_that_was_nearly_so_is_not_dropped(figure):
    reply = edit(WARM, [setting("decoder", color="red")], keep=True, elements=["decoder"])
    assert tell(figure, WARM, models(reply)).ok
    assert attribute(figure, "decoder", "color") == "red"


def test_a_pin_may_name_a_drawings_shape_without_the_drawing(figure):
    art = {"id": "art", "kind": "drawing", "markup": "<rect id='key' width='9' height='9'/>"}
    patch = [{"op": "insert", "node": art, "after": "output"}]
    reply = edit("a key", patch, [{"pin": "count", "of": "key", "count": 1}], elements=["art"])
    assert tell(figure, "a key", models(reply)).ok
    assert figure.current.ledger[0].pins[0].of == "art.key"


def test_a_remark_on_an_obstacle_does_not_cost_a_faulty_change_its_repair(figure):
    faulty = edit(WARM, [setting("decoder", color="red")], [pinned("decoder", "colour", "red")])
    assert tell(figure, WARM, models([{**faulty, "obstacle": "Red is the warmest."}, WARMED])).ok


def two_boxes(gap):
    box = "<rect id='{0}' x='{1}' width='60' height='{3}'/><text x='{2}' y='15'>{0}</text>"
    markup = box.format("first", 0, 23, 24) + box.format("second", 60 + gap, 78 + gap, 40)
    return {"root": {"id": "fig", "kind": "drawing", "markup": markup}}


def test_a_recomposition_goes_back_with_its_measured_crowding_before_the_critic(tmp_path):
    figure = start(tmp_path / "drawn", two_boxes(40))
    message, claim = "they seem unrelated to me", {"elements": ["fig"]}
    replies = [
        {**edit(message, [], **claim), "description": two_boxes(gap), "recompose": True}
        for gap in (2, 12)
    ]
    scripted = models(replies)
    assert tell(figure, message, scripted).ok
    assert scripted.agents == ["editor", "editor", "turn critic"]
    assert "2.0 pt from first" in text_of(scripted.asked("editor")[1])
    assert not figure.current.drawing.problems


def test_the_editor_of_a_drawing_is_not_taught_groups_and_edges(tmp_path, figure):
    drawn, scripted = start(tmp_path / "drawn", two_boxes(40)), models(WARMED)
    recoloured = models(edit(WARM, [setting("fig.first", color="red")]))
    assert tell(figure, WARM, scripted).ok and tell(drawn, WARM, recoloured).ok
    assert "from_side" in text_of(scripted.asked("editor")[0])
    assert "from_side" not in text_of(recoloured.asked("editor")[0])


def test_words_that_a_redrawing_drops_are_told_although_they_had_no_id(tmp_path):
    noted = two_boxes(40)
    noted["root"]["markup"] += "<text x='0' y='60'>frozen at test time</text>"
    figure, message = start(tmp_path / "drawn", noted), "they seem unrelated to me"
    reply = {**edit(message, [], elements=["fig"]), "description": two_boxes(12), "recompose": True}
    scripted = models(reply, sees=True)
    turn = tell(figure, message, scripted)
    assert 'removed "frozen at test time"' in turn.changes
    assert any('outdated: "frozen at test time".' in note for note in turn.notes)
    assert "frozen at test time" in text_of(scripted.asked("turn critic")[0])
    tell(figure, "bring it back", scripted := models({**reply, "description": noted}))
    assert "frozen at test time" in text_of(scripted.asked("editor")[0])


def test_what_went_for_room_is_not_pinned_to_a_request_about_its_group(figure):
    reply = edit(MORE, [TEXT, {"op": "remove", "id": "audio"}], elements=["encoders"])
    turn = tell(figure, MORE, models({**reply, "recompose": True, "also": ["audio"]}))
    (request,) = turn.requests
    assert [pin.of for pin in request.pins] == ["text"]


def test_the_editor_is_told_to_spare_a_figure_that_the_author_made(figure, tmp_path):
    drafting = ScriptedModels(planner=DOCUMENT, critic={"patch": []})
    drafted = asyncio.run(
        Conversation.draft(
            tmp_path / "drafted",
            Brief(source="Two encoders feed a decoder."),
            medium="vector",
            settings=DraftSettings(retrieval="none"),
            access=ScriptedAccess(scripted=drafting),
        )
    )
    for each, advice in ((figure, "The author made it"), (drafted, "That was only a guess")):
        tell(each, WARM, scripted := models(WARMED))
        assert advice in text_of(scripted.asked("editor")[0])


@pytest.mark.parametrize(("fill", "is_met"), [("#f3f4f6", True), ("#d0e4fa", False)])
def test_a_drawn_shape_with_its_own_fill_has_the_hue_that_a_reader_sees(tmp_path, fill, is_met):
    figure, message = start(tmp_path / "drawn", two_boxes(40)), "something plainer, I think"
    patch, pins = [setting("fig.first", fill=fill)], [pinned("fig.first", "color", "grey")]
    assert ask(figure, message, patch, pins).ok is is_met


def test_the_author_is_told_when_nodes_become_a_drawing(figure):
    drawn = two_boxes(40)
    drawn["root"]["markup"] += "<path d='M60 12H100' head='arrow'/>"
    reply = {**edit(MORE, [], elements=["figure"]), "description": drawn, "recompose": True}
    assert any("now a drawing" in note for note in tell(figure, MORE, models(reply)).notes)


def test_the_editor_sees_its_recomposition_and_a_finish_that_spoils_it_is_not_taken(figure):
    tell(figure, "make the decoder blue")
    scripted = models([adding(), {"patch": [setting("decoder", color="grey")]}], sees=True)
    assert tell(figure, MORE, scripted).ok
    assert scripted.agents == ["editor", "editor", "turn critic"]
    first, second = scripted.asked("editor")
    assert "Now finish it" in text_of(second) and pictures_of(first) != pictures_of(second)
    assert "text" in ids(figure) and attribute(figure, "decoder", "color") == "blue"


def test_a_recomposition_whose_pins_only_went_stale_is_finished_and_not_rejected(figure):
    ask(figure, "the output should stand out more", [setting("output", emphasis=True)])
    restyle = setting("output", emphasis=None, color="red")
    scripted = models([adding(restyle, also=["output"], still={"r1": []}), {"patch": []}])
    assert tell(figure, MORE, scripted).ok
    second = text_of(scripted.asked("editor")[1])
    assert "Now finish it" in second and "That change was rejected" not in second


def test_a_long_patch_is_looked_at_although_it_does_not_recompose(tmp_path):
    figure, message = start(tmp_path / "drawn", two_boxes(40)), "it wants some texture"
    dots = "".join(f"<circle cx='{3 * n}' cy='50' r='1'/>" for n in range(50))
    patch = [setting("fig", markup=two_boxes(40)["root"]["markup"] + dots)]
    scripted = models([edit(message, patch, elements=["fig"]), {"patch": []}])
    assert tell(figure, message, scripted).ok
    assert "in and around that change" in text_of(scripted.asked("editor")[1])


@pytest.mark.parametrize(("held", "is_met"), [("first", True), ("second", False)])
def test_a_drawn_frame_holds_the_shapes_that_lie_on_it(tmp_path, held, is_met):
    figure = start(tmp_path / "drawn", two_boxes(40))
    frame = "<rect id='frame' x='-8' y='-8' width='76' height='40' fill='none' stroke='grey'/>"
    patch = [setting("fig", markup=frame + two_boxes(40)["root"]["markup"])]
    pins = [{"pin": "inside", "of": f"fig.{held}", "group": "fig.frame"}]
    assert ask(figure, "it belongs to the model", patch, pins).ok is is_met


def test_words_that_only_change_their_look_are_not_told_as_dropped(tmp_path):
    def headed(words):
        document = two_boxes(40)
        document["root"]["markup"] += f"<text x='0' y='60'>{words}</text>"
        return document

    figure, message = start(tmp_path / "drawn", headed("SignBits")), "it needs some life"
    reply = {**edit(message, [], elements=["fig"]), "description": headed("**Sign**{blue|Bits}")}
    assert not any("removed" in each for each in tell(figure, message, models(reply)).changes)
