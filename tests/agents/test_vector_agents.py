import json

import pytest

from figloom.core.brief import Brief
from figloom.core.errors import BudgetError, ReplyError
from figloom.core.stops import Stop
from figloom.library.style_guides import load_style_guide
from tests.support.agents import (
    DOCUMENT,
    INTENT,
    NO_CHANGE,
    SOURCE,
    Transcript,
    colour_of,
    patching,
    rewriting,
    run_draft,
    setting,
)
from tests.support.providers import TEXT_MODELS, Fault
from tests.support.scripted import plain_picture

REPLIES = {"planner": DOCUMENT, "stylist": NO_CHANGE, "critic": NO_CHANGE}
BREAKING = setting("auditor", label=r"$\nosuchmacro$")


def draft(folder, replies=(), **settings):
    return run_draft(folder, "vector", {**REPLIES, **dict(replies)}, **settings)


def attribute(run, element, name):
    return run.result[0].best.facts.by_id[element].attributes[name]


@pytest.mark.parametrize("model", TEXT_MODELS)
def test_the_planners_document_is_styled_and_repaired_by_patches(tmp_path, model):
    replies = {
        "stylist": setting("ranker", color="orange"),
        "critic": [setting("auditor", label="Audit"), NO_CHANGE],
    }
    run = draft(tmp_path, replies, access={"model": model})
    assert run.agents == ["planner", "stylist", "critic", "critic"]
    assert attribute(run, "ranker", "color") == "orange"
    assert attribute(run, "auditor", "label") == "Audit"
    assert run.result[0].stop is Stop.DONE


def test_by_default_a_document_has_a_stylist_only_for_the_users_own_guide(tmp_path):
    (tmp_path / "house.md").write_text("Prefer teal.")
    assert draft(tmp_path, mode=None).agents == ["planner", "critic"]
    guided = draft(tmp_path, mode=None, style_guide=tmp_path / "house.md")
    assert guided.agents == ["planner", "stylist", "critic"]


def test_the_stylist_may_recolour_a_drawings_shapes_but_not_reword_them(tmp_path):
    markup = "<rect id='a' width='60' height='20'/><text x='30' y='13'>{}</text>"
    drawing = {"root": {"id": "fig", "kind": "drawing", "markup": markup.format("Ranker")}}
    attempts = [setting("fig", markup=markup.format("Sorter")), setting("fig.a", color="teal")]
    run = draft(tmp_path, {"planner": drawing, "stylist": attempts})
    assert "may change only the look" in run.to("stylist")[1].texts[-1]
    assert attribute(run, "fig.a", "color") == "teal"


def test_each_agent_is_shown_its_share(tmp_path):
    run = draft(tmp_path, {"critic": [BREAKING, NO_CHANGE]})
    (planner,), (stylist,), (first, second) = map(run.to, ("planner", "stylist", "critic"))
    assert SOURCE in planner.text and INTENT in planner.text and not planner.pictures
    assert load_style_guide("diagram") in stylist.text and "Cheap spam filter" in stylist.text
    assert INTENT in stylist.text and SOURCE not in stylist.text and len(stylist.pictures) == 1
    assert SOURCE in first.text and "Cheap spam filter" in first.text and len(first.pictures) == 1
    assert "- error [auditor]" in second.text and "- error" not in first.text
    assert "Composing a good figure" in planner.text
    assert not any("Composing" in each.text or "pins" in each.text for each in (stylist, first))
    assert '"op":"insert"' in first.text and '"op":"insert"' not in stylist.text


def test_the_critic_reads_of_a_long_source_what_bears_on_the_figure(tmp_path):
    filler = "\n\n".join(f"Paragraph {number} is about other things. " * 8 for number in range(60))
    brief = Brief(source=f"{filler}\n\n{SOURCE}")
    repair = {**setting("auditor", label="Audit"), "suggestions": "Rename the auditor."}
    first, second = draft(tmp_path, {"critic": [repair, NO_CHANGE]}, brief=brief).to("critic")
    assert SOURCE in first.text and filler.strip() not in first.text
    assert SOURCE in second.text and len(second.text) < len(first.text) - 5_000


def test_no_prompt_repeats_a_heading(tmp_path):
    for _, request in draft(tmp_path).calls:
        headings = [line for line in request.text.splitlines() if line.startswith("#")]
        assert headings and len(headings) == len(set(headings))


def test_vanilla_is_one_call_without_design_advice(tmp_path):
    run = run_draft(tmp_path, "vector", {"visualizer": DOCUMENT}, mode="vanilla")
    assert run.agents == ["visualizer"] and attribute(run, "ranker", "label") == "Ranker"


def test_a_fenced_document_between_prose_is_used(tmp_path):
    reply = f"Plan: $\\hat{{z}}$ [1] {{a}}\n```json\n{json.dumps(DOCUMENT)}\n```\nHope it helps!"
    run = draft(tmp_path, {"planner": reply}, mode="dev_planner")
    assert run.agents == ["planner"] and attribute(run, "ranker", "label") == "Ranker"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (json.dumps(DOCUMENT)[:-30], "cut off"),
        (json.dumps(DOCUMENT).replace('"id": "auditor"', '"id": "ranker"'), "ranker"),
        ({**DOCUMENT, "edges": ["ranker -> nowhere"]}, "nowhere"),
    ],
)
def test_an_invalid_document_goes_back_with_its_fault(tmp_path, reply, fault):
    run = draft(tmp_path, {"planner": [reply, DOCUMENT]}, mode="dev_planner")
    assert fault in run.to("planner")[1].texts[-1] and len(run.result[0].best.facts.edges) == 2


@pytest.mark.parametrize(("cap", "error", "calls"), [(2, BudgetError, 2), (50, ReplyError, 3)])
def test_when_every_reply_is_invalid_the_draft_fails_within_its_caps(tmp_path, cap, error, calls):
    run = Transcript()
    with pytest.raises(error):
        draft(tmp_path, {"planner": "No."}, access={"max_calls": cap, "transcript": run})
    assert len(run.calls) == calls


@pytest.mark.parametrize(
    "reply",
    [
        "It looks fine to me.",
        {"suggestions": "The arrow is reversed."},
        setting("nowhere", color="red"),
        Fault.SERVER_ERROR,
        Fault.REFUSAL,
    ],
)
def test_a_failed_critic_is_never_approval(tmp_path, reply):
    run = draft(tmp_path, {"stylist": setting("ranker", color="orange"), "critic": reply})
    assert run.result[0].stop is Stop.FAILED and run.result[0].error
    assert attribute(run, "ranker", "color") == "orange"


@pytest.mark.parametrize("agent", ["stylist", "critic"])
def test_a_revision_that_adds_a_check_error_does_not_win(tmp_path, agent):
    shortened = setting("filter", label="filter")["patch"]
    impossible = {"op": "add", "rules": [{"same": "x", "of": ["filter", "ranker"]}]}
    run = draft(tmp_path, {agent: [patching(*shortened, impossible), NO_CHANGE]})
    assert attribute(run, "filter", "label") == "Cheap spam filter"
    assert not run.result[0].best.errors


def test_the_critic_may_give_a_whole_document(tmp_path):
    run = draft(tmp_path, {"critic": [rewriting({**DOCUMENT, "edges": []}), NO_CHANGE]})
    assert not run.result[0].best.facts.edges


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (patching({"op": "remove", "id": "auditor"}), "removes auditor"),
        (patching({"op": "add", "edges": ["filter -> auditor"]}), "adds filter-to-auditor"),
        (patching({"op": "swap", "ids": ["filter", "ranker"]}), "reorders"),
        (setting("ranker-to-auditor", **{"from": "filter"}), "reconnects"),
        (setting("ranker-to-auditor", heads="both"), "heads"),
        (setting("ranker", label="Neural ranker"), "label of ranker"),
        (setting("ranker", label=""), "without a label"),
        (setting("ranker", badge="trained"), "badge"),
    ],
)
def test_the_stylist_may_not_change_the_content(tmp_path, reply, fault):
    replies = {"stylist": [reply, setting("filter", label="Spam filter", shape="pill")]}
    run = draft(tmp_path, replies, mode="dev_planner_stylist")
    assert fault in run.to("stylist")[1].texts[-1]
    assert attribute(run, "filter", "label") == "Spam filter"
    assert attribute(run, "ranker", "label") == "Ranker"


def test_the_stylist_may_not_strike_a_term_out_of_a_formula(tmp_path):
    planned = json.dumps(DOCUMENT).replace("Auditor", "Sum $a + b + c$")
    replies = [setting("auditor", label="$a + c$"), setting("auditor", label="$a + b + c$")]
    run = draft(tmp_path, {"planner": planned, "stylist": replies})
    assert attribute(run, "auditor", "label") == "$a + b + c$"


@pytest.mark.parametrize("agent", ["stylist", "critic"])
@pytest.mark.parametrize("values", [{"width": "12in"}, {"min_type_size": 4}, {"theme": "bold"}])
def test_no_agent_may_change_the_authors_page(tmp_path, agent, values):
    brief = Brief(source=SOURCE, theme="mono")
    run = draft(tmp_path, {agent: [setting("figure", **values), NO_CHANGE]}, brief=brief)
    assert "Only the author" in run.to(agent)[1].texts[-1]
    assert attribute(run, "figure", "width") == 396


def test_a_useless_stylist_is_noted_and_the_critic_still_runs(tmp_path):
    run = draft(tmp_path, {"stylist": "Lovely."})
    assert run.agents[-1] == "critic" and "stylist" in run.result[0].best.notes[-1]


def test_a_cap_reached_after_planning_keeps_the_planned_figure(tmp_path):
    run = draft(tmp_path, access={"max_calls": 1})
    assert run.result[0].stop is Stop.COST_LIMIT and attribute(run, "ranker", "label") == "Ranker"


def test_a_model_without_vision_is_given_the_elements_and_the_report(tmp_path):
    run = draft(tmp_path, access={"model": "ollama:gpt-oss"})
    (critic,) = run.to("critic")
    assert not critic.pictures and "filter -> ranker" in critic.text
    assert "Checks by code" in critic.text and "does not take pictures" in run.notices


def test_a_start_image_is_rebuilt_and_the_critic_compares_with_it(tmp_path):
    image = tmp_path / "sketch.png"
    image.write_bytes(plain_picture("green").data)
    run = draft(tmp_path, start_image=image)
    (planner,), (critic,) = run.to("planner"), run.to("critic")
    assert list(map(colour_of, planner.pictures)) == [(0, 128, 0)] and "rebuild" in planner.text
    assert len(critic.pictures) == 2 and colour_of(critic.pictures[0]) == (0, 128, 0)
