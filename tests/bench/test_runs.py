import base64
import io
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

from figloom.bench.published import published
from figloom.bench.runs import Run
from figloom.core.pictures import Picture
from figloom.core.usage import Usage
from tests.support.benchmark import SECRET, World, make_item, role_of, write_dataset
from tests.support.providers import Fault
from tests.support.scripted import plain_picture

SCORES = ("scores", "by_turn", "splits")


def roles(server):
    return Counter(map(role_of, server.requests))


def color_of(picture):
    return Image.open(io.BytesIO(picture.data)).convert("RGB").getpixel((0, 0))


def scores(summary):
    return {key: summary[key] for key in SCORES}


@pytest.mark.parametrize("refiner", ["guarded", "interact", "direct", "generative"])
def test_only_the_simulated_users_words_reach_the_player(run, report, server, dataset, refiner):
    run("--refiner", refiner, "--item", "a")
    human = Picture.read(dataset / "images" / "human.png")
    played = [request for request in server.requests if role_of(request) == "player"]
    assert any("It needs a box for Step 2" in request.text for request in played)
    assert not any(SECRET in request.text or human in request.pictures for request in played)
    stored = [
        file.read_bytes() for file in Path("run/episodes/a/figure").rglob("*.*") if file.is_file()
    ]
    assert stored
    assert not any(SECRET.encode() in data for data in stored)
    failures = report("run")["failures"]
    assert (failures["turns"], failures["failed_turns"]) == (2, 0)


def test_each_role_has_its_own_model_and_address(run, world, server):
    with world.server() as judge, world.server() as user:
        run(
            *("--judge-model", "ollama:j", "--judge-base-url", judge.url),
            *("--user-model", "openai-compatible:u", "--user-base-url", user.url),
            *("--item", "a"),
            turns=1,
        )
    assert set(roles(server)) == {"player"}
    assert roles(judge) == {"requirement judge": 2, "quality judge": 8}
    assert {request.model for request in judge.requests} == {"j"}
    assert [(role_of(request), request.model) for request in user.requests] == [("user", "u")]


def test_the_report_accounts_for_every_call(run, report, server):
    run()
    summary, made = report("run"), roles(server)
    assert {role: usage["calls"] for role, usage in summary["usage"].items()} == {
        "player": made["player"],
        "judge": made["requirement judge"] + made["quality judge"],
        "user": made["user"],
    }
    assert Run(Path("run")).manifest().spent.calls == server.count
    assert summary["turn"]["median_input_tokens"] > 0
    assert summary["scores"]["req_per_turn"]["out_of"] == 4


def test_an_episode_stops_when_nothing_fails_and_its_last_figure_is_compared(
    run, report, world, server
):
    seen = {}
    world.satisfied = lambda picture, wish: seen.setdefault(picture, len(seen)) >= 2
    run("--item", "a", "--quality", "ends", "-k", 3, turns=5)
    summary = report("run")
    assert [turn["real"] for turn in summary["by_turn"]] == [1, 1, 1, 0, 0, 0]
    assert (summary["req"], summary["req_per_turn"]) == (100, 50)
    assert [turn["qual"]["out_of"] for turn in summary["by_turn"]] == [1, 0, 1, 1, 1, 1]
    assert roles(server)["quality judge"] == 8


def test_an_unchanged_picture_is_not_judged_twice(run, report, server):
    server.paint = plain_picture("teal")
    run("--item", "a", "--refiner", "generative")
    assert (roles(server)["requirement judge"], roles(server)["quality judge"]) == (1, 4)
    assert report("run")["turn"]["count"] == 2


def test_a_turn_that_fails_keeps_its_picture_and_counts(run, report, world, server):
    server.reply = lambda request: "?" if role_of(request) == "player" else world.reply(request)
    assert "2 of 2 turns" in run("--item", "a").out
    assert (report("run")["req_per_turn"], roles(server)["requirement judge"]) == (0, 1)


def test_a_malformed_item_is_named_before_anything_is_spent(run, dataset, server):
    write_dataset(dataset, [make_item("a"), make_item("b") | {"req_order": [0]}])
    assert "item b" in run(status=2).err
    assert server.count == 0
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs a judge"),
        (["--judge-model", "ollama:m"], "Feedback needs a player"),
        (["--model", "ollama:m", "--medium", "raster"], "--image-model"),
        (["--model", "ollama:m", "--medium", "vector", "--refiner", "generative"], "raster"),
        (["--model", "ollama:m", "--medium", "plot"], "item a cannot be drawn"),
        (["--model", "ollama:m", "--mode", "dev_retriever"], "draws nothing"),
        (["--model", "ollama:m", "-k", "0"], "k: Input should be greater than 0"),
        (["--model", "ollama:m", "--concurrency", "0"], "at least 1"),
        (["--model", "ollama:m", "--judge-model", "nobody"], "provider"),
        (["--preset", "nothing"], "interact"),
    ],
)
def test_options_that_cannot_work_are_refused(bench, dataset, arguments, message):
    assert message in bench("run", dataset, "--estimate", *arguments, status=2).err


def test_a_missing_key_is_found_before_the_run_is_made(bench, dataset, server):
    ended = bench("run", dataset, *server.flags(), "--judge-model", "anthropic", status=2)
    assert "ANTHROPIC_API_KEY" in ended.err
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("answer", "flags", "starts"),
    [("\n", [], False), ("y\n", [], True), ("", ["--max-calls", 999], True), (None, [], True)],
)
def test_a_dear_run_without_a_cap_asks_at_a_terminal(
    run, server, monkeypatch, answer, flags, starts
):
    monkeypatch.setattr(
        "figloom.cli.bench.runner.estimate", lambda *_: {"all": Usage(known_cost=80)}
    )
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: answer is not None)
    ended = run(*flags, turns=0, status=0 if starts else 2)
    assert ("$80" in ended.err and "[y/N]" in ended.err) == bool(answer)
    assert (server.count > 0, Path("run").exists()) == (starts, starts)


def test_a_cost_cap_is_refused_where_the_price_is_unknown(run, server):
    assert "price is unknown" in run("--max-cost", 5, status=2).err
    assert server.count == 0


@pytest.mark.slow
def test_an_outage_in_one_item_leaves_it_unfinished_until_the_run_is_resumed(
    run, report, world, server
):
    def judge_is_down_for_b(request):
        is_hit = role_of(request) == "requirement judge" and "system b" in request.text
        return Fault.BAD_KEY if is_hit else world.reply(request)

    server.reply = judge_is_down_for_b
    assert "b: " in run(status=1).err
    summary = report("run")
    assert (summary["finished"], list(summary["unfinished"])) == (1, ["b"])
    server.reply = world.reply
    run()
    run(output="whole")
    assert scores(report("run")) == scores(report("whole"))


def test_a_players_outage_is_not_held_against_it(run, report, world, server):
    server.reply = lambda r: Fault.BAD_KEY if role_of(r) == "player" else world.reply(r)
    run("--item", "a", status=1)
    server.reply = world.reply
    run("--item", "a")
    assert report("run")["failures"]["failed_turns"] == 0


def test_a_draft_that_the_player_cannot_make_loses_everything(run, report, server):
    server.paint = Fault.REFUSAL
    assert "failed in 2 of 2 drafts" in run().out
    summary = report("run")
    assert (summary["qual"], summary["req"], summary["req_per_turn"]) == (0, 0, None)
    assert summary["usage"]["player"]["calls"] == server.count


def test_a_judge_that_answers_in_prose_is_counted_as_failed(run, report, server):
    server.reply = "Looks great!"
    assert "judge failed on 8 of 8 requirement verdicts" in run(turns=0).out
    assert report("run")["failures"]["quality_errors"] == 8


def test_exhausted_quota_pauses_the_run(run, report, world, server):
    server.reply = lambda request: Fault.QUOTA if server.count > 6 else world.reply(request)
    assert "paused" in run("--concurrency", 1, status=1).err
    assert not any("system b" in request.text for request in server.requests)
    server.reply = world.reply
    run()
    assert report("run")["finished"] == 2


@pytest.mark.slow
def test_a_run_paused_again_and_again_pays_for_each_call_once(run, report, server):
    run("--item", "a", output="whole")
    calls, server.count = server.count, 0
    for cap in range(1, calls, 2):
        assert "--max-calls" in run("--item", "a", "--max-calls", cap, status=1).err
        assert server.count == cap
    run("--item", "a")
    assert server.count == calls
    resumed, whole = report("run"), report("whole")
    assert (scores(resumed), resumed["usage"]) == (scores(whole), whole["usage"])


def test_resuming_with_other_settings_or_items_is_refused(run, dataset, server):
    run("--item", "a", turns=0)
    assert "k was 1 and is now 3" in run("-k", 3, turns=0, status=2).err
    write_dataset(dataset, [make_item("a", requirements=2)])
    assert "item a differs" in run(turns=0, status=2).err
    assert server.count == 6


def test_items_can_be_added_to_a_run(run, report, server):
    run("--limit", 1, turns=0)
    run(turns=0)
    assert (report("run")["finished"], server.count) == (2, 12)


def test_a_folder_with_other_files_or_another_command_in_it_is_left_alone(run, dataset):
    assert "is no run" in run(output=dataset, status=2).err
    with Run(Path("busy")).locked():
        assert "Another command" in run(output="busy", status=2).err


def test_refiners_start_from_the_same_drafts_and_judgements(run, report, server):
    run(output="first", turns=1)
    server.requests.clear()
    run("--initial", "first", "--refiner", "direct", output="second", turns=1)
    assert roles(server)["requirement judge"] == 2
    first, second = report("first"), report("second", "--against", "first")
    assert (second["by_turn"][0], second["draft"]) == (first["by_turn"][0], first["draft"])
    assert second["comparison"]["differences"]["req"]["value"] == second["req"] - first["req"]
    assert second["comparison"]["their_turns"] == first["by_turn"]


def test_any_systems_images_can_be_the_drafts(run, server, tmp_path):
    (tmp_path / "theirs").mkdir()
    drafts = {"a": plain_picture("red"), "b": plain_picture("blue", format="JPEG")}
    (tmp_path / "theirs" / "a.png").write_bytes(drafts["a"].data)
    assert "item b: there is no draft" in run("--initial", "theirs", status=2).err
    (tmp_path / "theirs" / "b.JPG").write_bytes(drafts["b"].data)
    run("--initial", "theirs", "--refiner", "generative", turns=1)
    repainted = {request.pictures[0] for request in server.requests if request.wants_image}
    assert set(map(color_of, repainted)) == set(map(color_of, drafts.values()))


def test_an_exported_run_scores_the_same_and_gives_its_drafts(run, bench, report, server):
    run("-k", 2)
    bench("report", "run", "--export", "exported")
    Path("exported").rename("moved")
    assert scores(report("moved")) == scores(report("run"))
    last = json.loads(Path("moved/2.json").read_text())[0]
    assert [entry["role"] for entry in last["chat_history"]] == ["assistant", "user"] * 2
    assert len(last["prior_preferred_candidates"]) == 2
    server.requests.clear()
    run("--load_initial_result", "moved/0.json", "--refiner", "direct", output="again", turns=1)
    assert roles(server)["requirement judge"] == 4


def test_a_transparent_draft_is_exported_on_white(run, bench, tmp_path):
    (tmp_path / "theirs").mkdir()
    Image.new("RGBA", (64, 32)).save(tmp_path / "theirs" / "a.png")
    run("--initial", "theirs", "--item", "a", turns=0)
    bench("report", "run", "--json", "--export", "exported")
    (stored,) = Path("exported/base64").iterdir()
    assert color_of(Picture(base64.b64decode(stored.read_text()))) == (255, 255, 255)


@pytest.mark.slow
def test_upstreams_flags_are_accepted_as_they_are_spelled(bench, dataset, server):
    flags = f"""--dataset_name {dataset} --task_name diagram --split_name test --exp_mode vanilla
        --retrieval_setting none --max_critic_rounds 2 --concurrent_num 64 --feedback_turns 1
        --main_model_name gemini-3.1-pro-preview --image_gen_model_name gemini-3-pro-image
        --user_model_name gemini-3.8-flash --n_surfaced_req_per_turn 3 --refiner pb_interact
        --refiner_internal_critic_rounds 10 --medium raster --limit 1 --base-url {server.url}"""
    bench("run", *flags.split())
    (folder,) = Path("runs").iterdir()
    plan = Run(folder).manifest().plan
    assert (plan.k, plan.draft.rounds, plan.refine.rounds) == (3, 2, 10)
    assert (plan.refine.refiner, plan.user_model) == ("interact", "google:gemini-3.8-flash")
    calls = server.count
    bench("run", *flags.split(), "--load_prior_results", folder)
    assert server.count == calls


@pytest.mark.slow
def test_an_items_image_size_is_asked_of_the_image_model(bench, dataset, server):
    write_dataset(dataset, [make_item("a") | {"additional_info": {"image_size": "4k"}}])
    bench("run", dataset, "--preset", "nbp", "--base-url", server.url)
    (painting,) = (request for request in server.requests if request.wants_image)
    assert painting.body["generationConfig"]["imageConfig"]["imageSize"] == "4K"


def test_every_preset_can_be_planned_and_every_row_names_one_that_exists(bench, dataset):
    for preset in published().presets:
        assert "Total" in bench("run", dataset, "--preset", preset, "--estimate").err
    named = {row.preset for table in published().tables for row in table.rows}
    assert named - {None} == set(published().presets)


@pytest.mark.slow
def test_the_headline_preset_is_the_papers_setting_and_options_override_it(bench, dataset, server):
    address = ("--base-url", server.url, "--limit", 1, "-o", "run")
    bench("run", dataset, "--preset", "interact", "--feedback-turns", 0, *address)
    plan = Run(Path("run")).manifest().plan
    assert (plan.medium, plan.draft.mode, plan.feedback_turns) == ("raster", "dev_full", 0)
    assert (plan.refine.refiner, plan.refine.rounds) == ("interact", 10)


@pytest.mark.slow
def test_help_loads_no_model_library_and_no_report():
    code = (
        "import sys; from figloom.cli import main; main(['bench', 'run', '--help']);"
        "sys.exit(any(m in sys.modules for m in ('pydantic_ai', 'numpy', 'distributed')))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.slow
def test_vector_drafts_stay_editable_in_a_later_run(bench, dataset):
    with World("vector").server() as server:
        flags = (dataset, "--item", "a", *server.flags(), "--feedback-turns")
        bench("run", *flags, 0, "-o", "drafts")
        server.requests.clear()
        bench("run", *flags, 1, "--initial", "drafts", "--refiner", "direct", "-o", "run")
    assert roles(server) == {"user": 1, "player": 1, "requirement judge": 1, "quality judge": 4}
    draft, turn = Run(Path("run")).results().episodes[0].turns
    assert json.loads(draft.move.description)["root"]["label"] == "Method a"
    assert (draft,) == Run(Path("drafts")).results().episodes[0].turns
    assert "Step 1" in turn.move.description


@pytest.mark.slow
def test_plots_are_drafted_from_their_data_and_never_from_the_authors_code(bench, report, dataset):
    data = {"year": [2020, 2021, 2022], "score": [3.5, 4.25, 9.75]}
    item = make_item("a", requirements=0) | {"content": data}
    write_dataset(dataset / "plot", [item | {"additional_info": {"gt_code": SECRET}}])
    with World("plot").server() as server:
        bench("run", dataset, "--task", "plot", "--mode", "vanilla", *server.flags(), "-o", "run")
    assert roles(server) == {"player": 1, "quality judge": 4}
    assert "9.75" in server.requests[0].text
    assert not any(SECRET in request.text for request in server.requests)
    assert report("run")["failures"]["failed_drafts"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("refiner", ["guarded", "interact", "direct", "generative"])
def test_the_corpus_runs_end_to_end(bench, report, corpus, refiner):
    medium = "raster" if refiner == "generative" else "vector"
    with World(medium, satisfied=lambda picture, wish: len(wish) % 2 == 0).server() as server:
        models = (*server.flags(), "--image-model", "openai-compatible:painter")
        bench("run", corpus / "bench", "-o", "run", "--refiner", refiner, *models)
    summary = report("run")
    assert (summary["finished"], summary["turn"]["count"]) == (8, 40)
    assert (summary["failures"]["failed_drafts"], summary["failures"]["failed_turns"]) == (0, 0)
    assert summary["scores"]["req"]["out_of"] == 94
    assert all(len({t.picture for t in e.turns}) == 6 for e in Run(Path("run")).results().episodes)
