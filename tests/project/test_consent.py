"""A model's plot, on a system that has no sandbox."""

from pathlib import Path

import pytest

from figloom.plotting import process, trust
from tests.support.commands import run
from tests.support.player import SCRIPT
from tests.support.providers import ProviderServer

TABLE = Path(__file__).parents[2] / "examples" / "results.csv"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(process, "sandbox_available", lambda: False)
    monkeypatch.setattr(trust, "user_cache_path", lambda name: tmp_path / "cache")
    with ProviderServer(SCRIPT) as server:
        yield server


def test_consent_is_asked_for_before_the_first_call_of_a_draft_or_a_turn(server):
    drafting = ["plot", TABLE, "-c", "Accuracy", "--mode", "vanilla", "-o", "fig", *server.flags()]
    refused = run(*drafting)
    assert (refused.status, server.count) == (2, 0) and "--trust-code" in refused.err
    assert not Path("fig").exists()
    assert run(*drafting, "--trust-code").status == 0 and server.count == 1
    refused = run("refine", "fig", "It feels crowded", *server.flags())
    assert (refused.status, server.count) == (2, 1) and "--trust-code" in refused.err


def test_a_chart_that_figloom_wrote_still_goes_to_the_editor(server):
    assert run("plot", TABLE, "-c", "Accuracy by dataset and method", "-o", "fig").status == 0
    assert run("refine", "fig", "It feels crowded", "--model", "agent").status == 4


@pytest.mark.parametrize("command", [["undo"], ["checkout", 0], ["requests", "--drop", "r1"]])
def test_a_command_that_is_refused_for_want_of_trust_takes_the_flag(chart, monkeypatch, command):
    monkeypatch.setattr(process, "sandbox_available", lambda: False)
    script = chart.folder / "plot.py"
    script.write_text(script.read_text().replace('"Score"', '"Points"'))
    verb, *rest = command
    refused = run(verb, chart.folder, *rest)
    assert refused.status == 2 and "--trust-code" in refused.err
    assert run(verb, chart.folder, *rest, "--trust-code").status == 0
