"""The user's agent in place of a model."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import figloom
from figloom import Task
from tests.support.commands import run
from tests.support.figures import SOURCE, attribute, start
from tests.support.player import WISH, answer

FORMAT = "# The figure document"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.md").write_text(SOURCE)
    return tmp_path


def paused(command, *arguments, **options):
    with pytest.raises(figloom.TaskWaiting) as waiting:
        command(*arguments, **options)
    return waiting.value.task


def drafting(caption="The model", **options):
    return paused(figloom.draft, "paper.md", caption, model="agent", **options)


def refining(message=WISH):
    return paused(figloom.open("fig", model="agent").refine, message)


def answered(task):
    return figloom.reply(task.folder, answer(task.role, task.prompt.read_text()))


def played(step):
    """The result, and each task's role and prompt."""
    seen = []
    while isinstance(step, Task):
        seen.append((step.role, step.prompt.read_text()))
        step = answered(step)
    return step, seen


def test_the_command_line_goes_from_task_to_task_and_then_to_the_result():
    def play(ran):
        roles = []
        while ran.status == 4:
            task = ran.json["task"]
            assert run("task", "fig", "--json").json == ran.json
            assert all(Path(each).read_bytes().startswith(b"\x89PNG") for each in task["images"])
            roles.append((task["role"], len(task["images"])))
            Path("reply.txt").write_text(answer(task["role"], Path(task["prompt"]).read_text()))
            ran = run("reply", "fig", "reply.txt", "--task", task["id"], "--json")
        assert ran.status == 0, ran.err
        return roles, ran.json

    first = run("draft", "paper.md", "-c", "The model", "--model", "agent", "-o", "fig", "--json")
    roles, made = play(first)
    assert roles == [("retriever", 0), ("planner", 0), ("critic", 1)]
    assert made["usage"]["calls"] == 3 and "Fusion" in Path("fig/figure.json").read_text()
    roles, turn = play(run("refine", "fig", WISH, "--model", "agent", "--json"))
    assert roles == [("editor", 1), ("turn critic", 1)] and turn["ok"]
    assert run("refine", "fig", "make Fusion red", "--model", "agent").status == 0
    assert run("task", "fig", "--json")[:2] == (0, '{\n  "task": null\n}\n')
    assert run("reply", "fig", "reply.txt").status == 2

    assert [each.by_agent for each in figloom.open("fig").requests()] == [True, False]
    assert run("requests", "fig").out.count("written and judged by your agent") == 1
    figloom.open("fig").export("how.txt")
    statement = Path("how.txt").read_text()
    assert "coding agent" in statement and "wrote and judged" in statement
    assert "called no model" not in statement


def test_the_guide_is_given_once_and_a_critic_is_told_to_start_afresh():
    _, seen = played(drafting(out="fig"))
    editor = refining()
    assert [role for role, prompt in seen if FORMAT in prompt] == ["planner"]
    assert [role for role, prompt in seen if "fresh context" in prompt] == ["critic"]
    assert FORMAT not in editor.prompt.read_text()
    assert all(guide.name in editor.prompt.read_text() for guide in editor.guides)
    assert any("# Patches" in guide.read_text() for guide in editor.guides)


def test_no_line_of_a_prompt_is_too_long_for_a_file_tool_and_its_json_stays_valid():
    Path("paper.md").write_text(f"{SOURCE} " * 40)
    prompt = answered(drafting()).prompt.read_text()
    assert max(map(len, prompt.splitlines())) < 2000
    assert f"{SOURCE} " * 39 in prompt.replace(" \n", " ")
    examples = re.findall(r"```json\n(.*?)```", prompt.partition("Example 1")[2], re.DOTALL)
    assert examples[0].count("\n") > 1 and json.loads(examples[0])["root"]


def test_an_invalid_reply_gets_the_same_task_with_its_errors_however_often():
    task = drafting(out="fig", mode="dev_full")
    for role, bad, fault in [
        ("retriever", '{"id": 3}', "schema"),
        ("planner", '{"root": {"id": "a", "kind": "blob"}}', "kind must be"),
        ("stylist", '{"patch": [{"op": "remove", "id": "output"}]}', "removes output"),
        ("critic", "Looks good!", "no JSON"),
    ]:
        for _ in range(4):
            again = figloom.reply("fig", bad)
            assert (again.id, again.role) == (task.id, role)
            assert fault in again.errors and again.errors in again.prompt.read_text()
        task = answered(again)
    assert task.log()[0].stop == "done"


def test_a_reply_that_is_sent_twice_is_not_taken_for_the_next_task():
    stylist = answered(answered(drafting(out="fig", mode="dev_full")))
    critic = figloom.reply("fig", '{"patch": []}', task=stylist.id)
    assert figloom.reply("fig", '{"patch": []}', task=stylist.id) == critic


def test_a_verdict_on_a_figure_that_has_since_changed_is_void():
    talk = start(Path("fig"))
    critic = answered(refining())
    figloom.open("fig").refine("make Fusion red")
    editor = answered(critic)
    assert editor.role == "editor" and '"red"' in editor.prompt.read_text()
    assert played(editor)[0].ok
    assert [attribute(talk, each, "color") for each in ("fusion", "decoder")] == ["red", "orange"]


def test_a_second_message_leaves_the_first_waiting_until_it_is_dismissed():
    talk = start(Path("fig"))
    refining("Something about it feels off")
    assert played(refining())[0].ok
    assert figloom.task("fig").message == "Something about it feels off"
    assert [each.message for each in talk.unfinished()] == ["Something about it feels off"]
    assert run("task", "fig", "--dismiss").status == 0 and not talk.unfinished()
    assert figloom.task("fig", wait=0.3) is None


def test_a_waiting_command_of_format_1_goes_on_even_without_its_prompt():
    start(Path("fig"))
    shutil.copytree(Path(__file__).parents[1] / "samples/waiting-command-1", "fig/.figloom/tasks")
    assert played(figloom.task("fig"))[0].ok and figloom.task("fig") is None


def test_running_a_draft_again_resumes_it_and_another_draft_gets_another_folder():
    planner = answered(drafting())
    assert drafting().id == planner.id
    assert drafting("Only the encoders").folder != planner.folder
    assert figloom.task(planner.folder).id == planner.id


def test_candidates_are_drafted_one_after_the_other():
    figure, seen = played(drafting(candidates=2, mode="dev_planner_critic", retrieval="none"))
    assert [role for role, _ in seen] == ["planner", "critic"] * 2 and len(figure.log()) == 2


def test_the_cap_on_calls_holds_across_replies():
    figure, seen = played(drafting(max_calls=2))
    assert len(seen) == 2 and figure.log()[0].stop == "cost_limit"


def test_a_reply_works_from_any_folder_and_calls_no_model_that_the_environment_names(
    folder, monkeypatch
):
    Path("look.md").write_text("Prefer teal.")
    task = drafting(out=folder / "fig", style_guide="look.md")
    monkeypatch.chdir(folder.parent)
    monkeypatch.setenv("FIGLOOM_MODEL", "google")
    assert "Prefer teal." in dict(played(task)[1])["stylist"]


def test_a_folder_from_elsewhere_cannot_put_a_private_file_in_a_prompt():
    Path("look.md").write_text("Prefer teal.")
    Path("private.md").write_text("My diary.")
    planner = answered(drafting(out="fig", style_guide="look.md"))
    record = Path("fig/.figloom/tasks/draft.json")
    record.write_text(record.read_text().replace("look.md", "private.md"))
    with pytest.raises(figloom.InputError, match="has changed"):
        answered(planner)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--then", "make Fusion red"], "--then"),
        (["--image-model", "google"], "--image-model"),
        (["--medium", "raster"], "image model"),
    ],
)
def test_what_an_agent_cannot_do_is_refused_before_the_first_task(options, cause):
    ran = run("draft", "paper.md", "-c", "The model", "--model", "agent", "-o", "fig", *options)
    assert ran.status == 2 and cause in ran.err and not Path("fig").exists()


# Dies just after its nth write to a file or to the store.
KILLER = """
import itertools, os, pathlib, sqlite3, sys
import figloom, figloom.api, figloom.media.vector, figloom.agents.drafting.candidates

def dying(function):
    def wrapped(*arguments, **options):
        result = function(*arguments, **options)
        if next(writes) == last:
            os._exit(9)
        return result
    return wrapped

class Connection(sqlite3.Connection):
    def close(self):
        (dying(super().close) if self.total_changes else super().close)()

connect = sqlite3.connect
for line in sys.stdin:
    if not (child := os.fork()):
        folder, last = line.split()[0], int(line.split()[1])
        writes = itertools.count(1)
        pathlib.Path.replace = dying(pathlib.Path.replace)
        sqlite3.connect = lambda *a, **o: connect(*a, factory=Connection, **o)
        figloom.reply(folder, open("reply.txt").read())
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.mark.slow
def test_a_kill_after_any_write_loses_no_reply_and_applies_none_twice():
    def state(step, folder):
        if isinstance(step, Task):
            assert all(each.is_file() for each in (step.prompt, *step.images, *step.guides))
            return step.id
        assert figloom.task(folder) is None
        return len(figloom.open(folder).log()), Path(folder, "figure.json").read_text()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    kills = 0
    with subprocess.Popen([sys.executable, "-c", KILLER], **pipes) as killer:
        for begin in (lambda: drafting(out="fig"), refining):
            step = begin()
            while isinstance(step, Task):
                Path("reply.txt").write_text(answer(step.role, step.prompt.read_text()))
                shutil.rmtree("before", ignore_errors=True)
                shutil.copytree("fig", "before")
                step = answered(step)
                for last in range(1, 100):
                    shutil.rmtree("copy", ignore_errors=True)
                    shutil.copytree("before", "copy")
                    print("copy", last, file=killer.stdin, flush=True)
                    status = int(killer.stdout.readline())
                    assert state(figloom.task("copy"), "copy") == state(step, "fig")
                    if status == 0:
                        break
                    assert status == 9
                    kills += 1
    assert kills >= 25
