"""Real processes, killed with no chance to clean up."""

import json
import random
import subprocess
import sys
import threading

import pytest

import figloom
from figloom.media.ids import svg_with_exported_ids
from figloom.project.store.stamps import stamped
from tests.support.figures import DOCUMENT, SOURCE, critic, edit, pinned, setting, start
from tests.support.providers import Fault, ProviderServer

pytestmark = pytest.mark.slow

COLORS = ["blue", "green", "orange", "purple", "red"]
# Forked from a warm process, a child spends its whole life in the turn, and none in imports.
KILLER = """
import os, signal, sys, time
import figloom

folder = sys.argv[1]
import figloom.api, figloom.media.vector, figloom.offline.commands.diagram.forms
for line in sys.stdin:
    message, delay = line.rsplit(maxsplit=1)
    if not (child := os.fork()):
        figloom.open(folder).refine(message)
        os._exit(0)
    began = time.monotonic()
    if float(delay):
        time.sleep(float(delay))
        os.kill(child, signal.SIGKILL)
    print(os.waitpid(child, 0)[1] == 0, time.monotonic() - began, flush=True)
"""


def test_a_kill_at_any_moment_of_a_turn_loses_and_corrupts_nothing(tmp_path):
    talk, rng = start(tmp_path / "figure", publish=True), random.Random(5)
    figure, known, kills = figloom.open(talk.folder), {}, 0
    command = [sys.executable, "-c", KILLER, talk.folder]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as killer:

        def run(message, delay):
            print(message, delay, file=killer.stdin, flush=True)
            finished, seconds = killer.stdout.readline().split()
            return finished == "True", float(seconds)

        _, whole = run("make Fusion green", 0)
        while kills < 100:
            before, color = figure.revision, rng.choice(COLORS)
            # The store and the files are written last, so half of the kills aim at the end.
            share = rng.choice([rng.uniform(0.01, 1), rng.uniform(0.9, 1.02)])
            finished, _ = run(f"make the decoder {color}", whole * share)
            kills += not finished
            whole *= 0.97 if finished else 1.01
            figure.check()
            current = talk.current
            assert current.id in ([before + 1] if finished else [before, before + 1])
            assert current.origin == "direct_edit"
            if current.id > before:
                assert current.drawing.facts.by_id["decoder"].attributes["color"] == color
                assert current.ledger[-1].status == "met"
            exported = svg_with_exported_ids(current.drawing.renders["svg"], current.drawing)
            svg = stamped(exported, "svg", current.fingerprint)
            assert (talk.folder / "figure.svg").read_bytes() == svg
            assert (talk.folder / "figure.json").read_text() == current.drawing.description
            assert (talk.folder / "figure.pdf").read_bytes().rstrip().endswith(b"%%EOF")
            known[current.id] = current
    assert all(talk.revision(number) == revision for number, revision in known.items())


def kill_at_second_call_then_rerun(arguments, first, second):
    """The requests of both runs, and the second run's status."""
    in_flight = threading.Event()

    def hang(request):
        in_flight.set()
        return Fault.HANG

    with ProviderServer(reply=second) as server:
        server.queue(first, hang)
        command = [sys.executable, "-m", "figloom", *map(str, arguments), *server.flags()]
        with subprocess.Popen(command) as process:
            assert in_flight.wait(120)
            process.kill()
        status = subprocess.run(command, check=False).returncode
        return [request.instructions for request in server.requests], status


def test_a_killed_turn_repeats_only_the_call_in_flight(tmp_path):
    talk, message = start(tmp_path / "figure", publish=True), "I would like a warmer decoder"
    reply = edit(message, [setting("decoder", color="red")], [pinned("decoder", "color", "red")])
    asked, status = kill_at_second_call_then_rerun(
        ["refine", talk.folder, message], reply, critic()
    )
    assert (status, len(asked), asked[1] == asked[2] != asked[0]) == (0, 3, True)


def test_a_killed_draft_repeats_only_the_call_in_flight(tmp_path):
    (tmp_path / "method.txt").write_text(SOURCE)
    arguments = ["draft", tmp_path / "method.txt", "-o", tmp_path / "figure", "--retrieval", "none"]
    arguments += ["--mode", "dev_planner_critic"]
    asked, status = kill_at_second_call_then_rerun(arguments, json.dumps(DOCUMENT), {"patch": []})
    assert (status, len(asked), asked[1] == asked[2] != asked[0]) == (0, 3, True)
