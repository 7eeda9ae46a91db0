"""The conversation that the README shows."""

import shutil
from pathlib import Path

import pytest

import figloom
from tests.support.diagrams import svg_words
from tests.support.transcript import TRANSCRIPT, replay


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transcript") / "figure"
    turns, unused = replay(folder)
    return figloom.open(folder, model="offline"), turns, unused


def test_every_reply_is_taken_as_it_was_written(replayed):
    _, turns, unused = replayed
    assert ([turn.ok for turn in turns], unused) == ([True] * 3, [])


def test_the_last_figure_has_every_request_and_no_error(replayed):
    figure = replayed[0]
    assert [request.status for request in figure.requests()] == ["met"] * 4
    assert [each for each in figure.check() if each.severity == "error"] == []
    words = svg_words((figure.folder / "figure.svg").read_text())
    assert {"One moment", "entails sentence 3?", "Dropped"} <= set(words)


def test_a_request_without_pins_is_guarded_afterwards(replayed, tmp_path):
    figure = figloom.open(shutil.copytree(replayed[0].folder, tmp_path / "copy"), model="offline")
    film = {"id": "slides", "kind": "image", "frames": 3, "left": "Slide\nimages"}
    turn = figure.apply([{"op": "replace", "id": "slides", "node": film}], "tidy up")
    assert [each.id for each in turn.blocked_by] == ["r1"]
    kept, before = (each.folder / "figure.svg" for each in (figure, replayed[0]))
    assert kept.read_bytes() == before.read_bytes()


def test_a_redrawn_element_is_told_without_the_attributes_of_its_kinds(replayed):
    first_turn = replayed[1][0]
    assert [each for each in first_turn.changes if each.startswith("slides:")] == [
        'slides: kind "image" → "svg"'
    ]


def test_the_readme_quotes_the_messages():
    readme = " ".join((Path(__file__).parents[2] / "README.md").read_text().split())
    assert [turn["message"] for turn in TRANSCRIPT["turns"] if turn["message"] not in readme] == []
