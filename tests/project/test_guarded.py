import asyncio

import pytest

from figloom.agents.refine_settings import RefineSettings
from figloom.core.errors import ModelError, ReplyError
from figloom.core.stops import Stop
from figloom.project import Access, Conversation
from tests.support.figures import (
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
from tests.support.scripted import ScriptedModels, pictures_of, plain_picture, text_of

ENCODERS = {"kind": "box", "inside": "encoders"}
WARM = "I would like a warmer decoder"
WARMED = edit(WARM, [setting("decoder", color="red")], [pinned("decoder", "color", "red")])
QUIETER, QUIETED = "on second thought that is too loud", [setting("decoder", emphasis=None)]


@pytest.fixture
def figure(tmp_path):
    return start(tmp_path / "figure")


def models(editor, review=None, **options):
    return ScriptedModels(
        {"editor": editor, "turn critic": review or critic()}, **{"sees": False, **options}
    )


def ask(figure, message, patch, pins=(), review=None, **claim):
    return tell(figure, message, models(edit(message, patch, pins, **claim), review))


def test_a_turn_that_succeeds_at_once_takes_two_calls(figure):
    scripted = models(WARMED, sees=True)
    turn = tell(figure, WARM, scripted)
    assert (turn.ok, turn.stop, scripted.agents) == (True, Stop.DONE, ["editor", "turn critic"])
    assert attribute(figure, "decoder", "color") == "red"
    (review,) = scripted.asked("turn critic")
    (both,), (one,) = pictures_of(review), pictures_of(scripted.asked("editor")[0])
    assert both.open().height > 2 * one.open().height
    assert WARM in text_of(review)
    assert '"children"' not in text_of(review)
    assert '"children"' in text_of(scripted.asked("editor")[0])


def test_a_direct_edit_calls_no_model_even_if_one_is_set(figure):
    scripted = models([])
    assert tell(figure, "make the decoder orange", scripted).ok
    assert scripted.prompts == []


def test_a_dropped_arrow_is_rejected_although_the_critic_approves(figure):
    tell(figure, "connect Audio encoder to Decoder")
    (arrow,) = [
        e.id
        for e in figure.current.drawing.facts.edges
        if (e.source, e.target) == ("audio", "decoder")
    ]
    careless = {**WARMED, "patch": [*WARMED["patch"], {"op": "remove", "id": arrow}]}
    scripted = models([careless, WARMED])
    assert tell(figure, WARM, scripted).ok
    assert arrow in figure.current.drawing.facts.by_id
    assert "an arrow runs from audio to decoder" in text_of(scripted.asked("editor")[1])
    assert scripted.agents == ["editor", "editor", "turn critic"]


@pytest.mark.parametrize("failure", ["Looks great to me!", ModelError("The server is down.")])
def test_a_failed_critic_leaves_the_request_unchecked(figure, failure):
    turn = tell(figure, WARM, models(WARMED, failure))
    assert (turn.ok, turn.stop, statuses(figure)) == (False, Stop.FAILED, ["unchecked"])


def test_a_critic_that_passes_over_a_request_has_not_approved_it(figure):
    turn = tell(figure, WARM, models(WARMED, lambda prompt: {**critic()(prompt), "new": []}))
    assert (turn.ok, statuses(figure)) == (False, ["unchecked"])


def test_the_cap_on_calls_ends_a_turn_and_says_so(figure):
    turn = tell(figure, WARM, models(WARMED, max_calls=1))
    assert (turn.stop, statuses(figure)) == (Stop.COST_LIMIT, ["unchecked"])


@pytest.mark.parametrize(
    "reply",
    [
        '{"requests": [{"text": "warmer"}], "patch": [{"op": "set"',
        edit(WARM, [{"op": "insert", "node": {"id": "fusion"}, "after": "decoder"}]),
        edit(WARM, [{"op": "add", "edges": [{"from": "decoder", "to": "nothing"}]}]),
        {"patch": [setting("decoder", color="red")]},
    ],
)
def test_unusable_replies_are_asked_again_a_few_times_and_change_nothing(figure, reply):
    scripted = models(reply)
    with pytest.raises(ReplyError):
        tell(figure, WARM, scripted)
    assert (scripted.usage.calls, figure.current.id) == (3, 0)


def test_a_request_that_cannot_be_met_keeps_the_figure_and_is_not_retried(figure):
    before = figure.current.drawing
    turn = tell(figure, WARM, models(WARMED, critic(new="unmet")))
    assert (turn.ok, turn.stop, statuses(figure)) == (False, Stop.STALLED, ["unmet"])
    assert figure.current.drawing == before
    later = tell(figure, "make Fusion green")
    assert later.ok
    assert [each.text for each in later.still_unmet] == [WARM]
    tell(figure, WARM, models(WARMED))
    assert statuses(figure) == ["superseded", "met", "met"]


def test_the_best_candidate_is_kept_and_not_the_last(figure):
    replies = [
        edit(WARM, [setting("decoder", color=color)], [pinned("decoder", "color", color)])
        for color in ("red", "orange", "yellow")
    ]
    reviews = [critic(presentation="worse"), critic(new="unmet"), critic(new="unmet")]
    turn = tell(figure, WARM, models(replies, reviews))
    assert (attribute(figure, "decoder", "color"), turn.stop, turn.rounds) == (
        "red",
        Stop.STALLED,
        3,
    )
    assert any("worse" in note for note in turn.notes)


def test_the_limit_on_rounds_is_named(figure):
    scripted = models(WARMED, critic(presentation="worse"))
    assert tell(figure, WARM, scripted, settings=RefineSettings(rounds=1)).stop is Stop.ROUND_LIMIT


def test_two_requests_that_cannot_both_hold_are_named_as_a_conflict(figure):
    reply = {
        "requests": [
            {"text": f"should be {color}", "pins": [pinned("decoder", "color", color)]}
            for color in ("red", "blue")
        ],
        "patch": [setting("decoder", color="blue")],
    }
    turn = tell(
        figure, "Reviewer 1 says it should be red, my advisor that it should be blue", models(reply)
    )
    assert (turn.stop, turn.changes, statuses(figure)) == (Stop.CONFLICT, (), ["unmet", "unmet"])
    assert turn.requests[0].reason == 'it conflicts with "should be blue"'


def test_a_part_of_the_message_that_no_request_covers_is_recorded_as_unmet(figure):
    turn = tell(
        figure,
        f"{WARM}. A legend would help",
        models(WARMED, critic(uncovered=["A legend would help"])),
    )
    assert [(each.text, each.status) for each in turn.requests] == [
        (WARM, "met"),
        ("A legend would help", "unmet"),
    ]


def test_a_request_holds_the_users_words_and_not_the_editors(figure):
    turn = tell(
        figure,
        f"Thanks, that is nice. {WARM}.",
        models({**WARMED, "requests": [{"text": "a warmer decoder box"}]}),
    )
    assert turn.requests[0].text == f"{WARM}."


def test_pins_that_held_before_do_not_prove_a_change(figure):
    turn = ask(figure, WARM, [], [pinned("decoder", "label", "Decoder")])
    assert (turn.ok, statuses(figure)) == (False, ["unmet"])


def test_pins_that_held_before_suffice_to_keep_something(figure):
    turn = ask(
        figure,
        "whatever happens, its name must stay",
        [],
        [pinned("decoder", "label", "Decoder")],
        keep=True,
    )
    assert (turn.ok, turn.changes) == (True, ())


def test_a_request_with_no_pins_is_protected_by_what_it_changed(figure):
    ask(figure, "the decoder should stand out more", [setting("decoder", emphasis=True)])
    patch = [setting("decoder", emphasis=None), setting("output", color="teal")]
    turn = ask(figure, "the output is a bit dull", patch, elements=["output", "decoder"])
    assert not turn.ok
    assert attribute(figure, "decoder", "emphasis") is True


def test_the_critic_finds_the_conflict_for_a_request_with_only_a_verdict(figure):
    ask(figure, "the decoder should stand out more", [setting("decoder", emphasis=True)])
    scripted = models(edit(QUIETER, QUIETED, supersedes=["r1"]), critic(earlier="overruled"))
    turn = tell(figure, QUIETER, scripted)
    assert (turn.ok, statuses(figure)) == (True, ["superseded", "met"])
    assert scripted.agents == ["editor", "turn critic"]


@pytest.mark.parametrize(
    ("claimed", "advice"), [([], 'name that request in "supersedes"'), (["r1"], "does not find")]
)
def test_an_editor_stopped_by_a_verdict_is_told_what_would_lift_it(figure, claimed, advice):
    ask(figure, "the decoder should stand out more", [setting("decoder", emphasis=True)])
    scripted = models(edit(QUIETER, QUIETED, supersedes=claimed))
    assert not tell(figure, QUIETER, scripted).ok
    assert advice in text_of(scripted.asked("editor")[1])


def nudging(figure, message, beside, review, moved="output", **claim):
    """Lines up the output's top with that of another box."""
    facts = figure.current.drawing.facts
    down = facts.by_id[beside].box.top - facts.by_id["output"].box.top
    down += attribute(figure, "output", "offset_y") or 0
    pins = [{"pin": "aligned", "of": ["output", beside], "along": "top"}] * (moved == "output")
    patch = [setting("output", offset=[0, down]), setting("fusion", dashed=moved == "fusion")]
    scripted = models(edit(message, patch, pins, elements=[moved], **claim), review)
    return tell(figure, message, scripted), scripted


def test_a_change_of_mind_about_a_place_goes_through_at_once(figure):
    assert nudging(figure, "level it with the audio, I think", "audio", critic())[0].ok
    turn, scripted = nudging(
        figure, "or rather with the video", "video", critic(earlier="overruled"), supersedes=["r1"]
    )
    assert (turn.ok, [each.id for each in turn.superseded]) == (True, ["r1"])
    assert scripted.agents == ["editor", "turn critic"]


@pytest.mark.parametrize(
    ("earlier", "claim"),
    [
        ("lost", {"supersedes": ["r1"]}),
        ("overruled", {}),
        ("overruled", {"supersedes": ["r1"], "moved": "fusion"}),
    ],
    ids=["the critic objects", "the editor is silent", "it is about another part"],
)
def test_a_place_is_kept_unless_editor_critic_and_subject_agree(figure, earlier, claim):
    nudging(figure, "level it with the audio, I think", "audio", critic())
    top = figure.current.drawing.facts.by_id["output"].box.top
    turn, _ = nudging(figure, "or rather otherwise", "video", critic(earlier=earlier), **claim)
    assert (turn.ok, statuses(figure)[0]) == (False, "met")
    assert figure.current.drawing.facts.by_id["output"].box.top == top


def test_a_caption_can_be_wished_to_the_other_side(figure):
    above, below = ([pinned("output", side, "Result")] for side in ("above", "below"))
    assert ask(figure, "it wants a name over it", [setting("output", above="Result")], above).ok
    patch, review = [setting("output", above=None, below="Result")], critic(earlier="overruled")
    turn = ask(figure, "under it, on second thought", patch, below, review, supersedes=["r1"])
    assert (turn.ok, statuses(figure)) == (True, ["superseded", "met"])


def test_a_change_outside_the_turns_scope_is_sent_back_and_then_reported(figure):
    straying = {**WARMED, "patch": [*WARMED["patch"], setting("fusion", label="Mixer")]}
    scripted = models(straying)
    turn = tell(figure, WARM, scripted)
    assert "Not asked for: fusion: label" in text_of(scripted.asked("editor")[1])
    assert turn.notes[0] == 'Not asked for: "Fusion": label "Fusion" → "Mixer"'
    assert '"Mixer": its name is in neither' in turn.notes[1]


def test_a_request_judged_lost_blocks_the_change_and_the_critic_is_not_pressed(figure):
    ask(figure, "the fusion should stand out more", [setting("fusion", emphasis=True)])
    scripted = models(WARMED, critic(earlier="lost"))
    turn = tell(figure, WARM, scripted, settings=RefineSettings(rounds=1))
    assert (turn.ok, statuses(figure)[0], turn.branch is None) == (False, "met", False)
    assert scripted.agents == ["editor", "turn critic"]


def test_an_honest_reversal_goes_through_and_is_told(figure):
    tell(figure, "make the decoder blue")
    turn = tell(figure, WARM, models(WARMED, critic(earlier="overruled")))
    assert (turn.ok, statuses(figure)) == (True, ["superseded", "met"])
    assert [each.id for each in turn.superseded] == ["r1"]


def test_a_conflicting_pin_that_the_message_did_not_call_for_is_caught_by_the_critic(figure):
    tell(figure, "make the decoder blue")
    turn = tell(figure, WARM, models(WARMED, critic(earlier="lost")))
    assert (turn.ok, attribute(figure, "decoder", "color")) == (False, "blue")


def test_a_partial_reversal_releases_one_element_only(figure):
    ask(
        figure,
        "something cool for the encoders",
        [setting(["audio", "video"], color="blue")],
        [pinned(ENCODERS, "color", "blue")],
    )
    turn = ask(
        figure,
        "though audio could be hot",
        [setting("audio", color="red")],
        [pinned("audio", "color", "red")],
    )
    assert (turn.ok, statuses(figure)) == (True, ["met", "met"])
    assert turn.superseded[0].exceptions == ('"Audio encoder": color is "blue" (overruled by r2)',)
    careless = {**WARMED, "patch": [*WARMED["patch"], setting("video", color="red")]}
    tell(figure, WARM, models(careless))
    assert attribute(figure, "video", "color") == "blue"


def test_a_selector_covers_what_is_added_later_and_lets_nothing_escape(figure):
    ask(
        figure,
        "something cool for the encoders",
        [setting(["audio", "video"], color="blue")],
        [pinned(ENCODERS, "color", "blue")],
    )
    insert = {"op": "insert", "node": {"id": "text", "label": "Text encoder"}, "after": "video"}
    exists = [{"pin": "count", "of": "text", "count": 1}]
    assert not ask(figure, "we encode text as well", [insert], exists).ok
    assert ask(figure, "we encode text as well", [insert, setting("text", color="blue")], exists).ok
    escape = [{"op": "move", "id": "text", "after": "output"}, setting("text", color="red")]
    tell(figure, WARM, models({**WARMED, "patch": [*WARMED["patch"], *escape]}))
    assert attribute(figure, "text", "color") == "blue"


def test_removing_an_element_on_request_releases_its_pins(figure):
    tell(figure, "make the decoder blue")
    gone = [{"pin": "count", "of": "decoder", "count": 0}]
    turn = ask(figure, "we no longer decode", [{"op": "remove", "id": "decoder"}], gone)
    assert (turn.ok, statuses(figure)) == (True, ["superseded", "met"])


def test_a_broad_restyle_that_a_pin_blocks_is_kept_as_a_branch(figure):
    tell(figure, "make the decoder blue")
    restyle = [setting(["decoder", "fusion", "output"], color="grey")]
    turn = ask(figure, "calmer all round, please", restyle, elements=["model"], supersedes=["r1"])
    assert (turn.ok, turn.stop, attribute(figure, "decoder", "color")) == (
        False,
        Stop.CONFLICT,
        "blue",
    )
    assert [each.id for each in turn.blocked_by] == ["r1"]
    accepted = asyncio.run(figure.checkout(turn.branch))
    assert [each.id for each in accepted.superseded] == ["r1"]
    assert (attribute(figure, "decoder", "color"), statuses(figure)) == (
        "grey",
        ["superseded", "met"],
    )


def test_three_requests_all_hold_after_a_whole_rewrite_is_offered(figure):
    sensors = {
        "id": "sensors",
        "kind": "grid",
        "columns": 3,
        "children": [{"id": f"s{n}", "label": f"S{n}"} for n in range(9)],
    }
    nine = [{"pin": "count", "of": {"inside": "sensors"}, "count": 9}]
    ask(
        figure,
        "List all 9 sensors",
        [{"op": "insert", "node": sensors, "before": "encoders"}],
        nine,
    )
    tell(figure, "make Fusion green")
    vertical = [{"pin": "order", "of": ["fusion", "decoder"], "axis": "y"}]
    turned = setting("model", kind="column")
    message = "it should read from the top down"
    replies = [
        edit(message, [turned, {"op": "remove", "id": "s8"}], vertical),
        edit(message, [turned], vertical),
    ]
    assert tell(figure, message, models(replies)).ok
    assert statuses(figure) == ["met"] * 3
    assert (attribute(figure, "s8", "label"), attribute(figure, "fusion", "color")) == (
        "S8",
        "green",
    )


def test_the_memory_of_a_vector_figure_is_its_exact_differences(figure):
    tell(figure, "rename Fusion to Mixer")
    scripted = models(WARMED)
    tell(figure, WARM, scripted)
    assert 'fusion: label "Fusion" → "Mixer"' in text_of(scripted.asked("editor")[0])


def test_a_raster_figure_is_guarded_by_verdicts_and_a_summarizer(tmp_path):
    figure = asyncio.run(
        Conversation.start(
            tmp_path, "Two boxes.", medium="raster", picture=plain_picture(), access=Access()
        )
    )

    def repaint(message, review):
        scripted = models(
            {"requests": [{"text": message}], "description": message}, review, sees=True
        )
        scripted.replies["summarizer"] = {
            "turns": [{"figure": "Warm boxes.", "message": "warm"}] * 2
        }
        scripted.replies["paint"] = plain_picture({"warmer": "red", "colder": "blue"}[message])
        return scripted, tell(figure, message, scripted)

    assert repaint("warmer", critic())[1].ok
    scripted, turn = repaint("colder", critic(earlier="overruled"))
    assert scripted.agents == ["summarizer", "editor", "turn critic"]
    assert (turn.ok, statuses(figure)) == (True, ["superseded", "met"])


def test_a_published_refiner_that_breaks_a_pin_reports_the_loss(figure):
    tell(figure, "make the decoder blue")
    scripted = ScriptedModels(direct={"patch": [setting("decoder", color="red")]}, sees=False)
    turn = tell(figure, WARM, scripted, settings=RefineSettings(refiner="direct"))
    assert ([each.id for each in turn.lost], statuses(figure)) == (["r1"], ["unmet", "unchecked"])


def test_a_cancelled_turn_changes_nothing_and_frees_the_folder(figure):
    async def cancel_while_reviewing():
        reviewing = asyncio.Event()

        async def hang(prompt):
            reviewing.set()
            await asyncio.Event().wait()

        talk = Conversation.open(figure.folder, ScriptedAccess(scripted=models(WARMED, hang)))
        turn = asyncio.create_task(talk.refine(WARM))
        await reviewing.wait()
        turn.cancel()
        await asyncio.gather(turn, return_exceptions=True)

    asyncio.run(cancel_while_reviewing())
    assert figure.current.id == 0
    assert tell(figure, "make the decoder blue").ok


def test_the_editor_and_the_critic_both_know_what_was_pointed_at(figure):
    scripted = models(WARMED)
    tell(figure, WARM, scripted, selection=["decoder"])
    editor, judge = map(text_of, scripted.prompts)
    assert "had selected: decoder" in editor
    assert 'had selected: "Decoder"' in judge


def test_a_repair_round_recalls_the_obstacle_and_the_critics_blemishes(figure):
    review = critic(new="partly", blemishes=["The decoder is cramped."])
    scripted = models({**WARMED, "obstacle": "There is no warmer red."}, review)
    tell(figure, WARM, scripted)
    repair = text_of(scripted.asked("editor")[1])
    assert "There is no warmer red." in repair
    assert "The decoder is cramped." in repair
