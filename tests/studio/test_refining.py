import io
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

import figloom
from figloom.core.drawing import Exported
from figloom.media.vector import exports
from figloom.project.store.folder import Folder
from figloom.project.store.messages import Unfinished
from tests.support.commands import run
from tests.support.editors import opened
from tests.support.figures import DOCUMENT, attribute
from tests.support.folders import color_in, paint
from tests.support.providers import Fault
from tests.support.studio import WARM, Client, make_figure, refining, serving

SAMPLE = Path(__file__).parents[1] / "samples" / "studio-order-v1.json"


def statuses(state):
    return [request["status"] for request in state["figure"]["requests"]]


def test_a_pointed_edit_enters_the_ledger_and_can_be_dropped(figure, client):
    state = client.say("make these blue", "fusion", "output")
    (request,) = state["figure"]["requests"]
    assert (request["status"], request["elements"]) == ("met", ["fusion", "output"])
    assert attribute(figure, "output", "color") == "blue"
    assert statuses(client.order("drop", request=request["id"])) == ["dropped"]


def test_an_account_leaves_out_what_only_made_room(figure, client):
    (change,) = client.say('rename Fusion to "A much wider box"')["figure"]["exchanges"][-1][
        "changes"
    ]
    assert "A much wider box" in change


def test_a_refused_message_changes_nothing_and_says_why(figure, client):
    state = client.say("make it sing")
    assert state["figure"]["current"] == 0
    assert "is not a direct edit" in state["setback"]["failure"]["cause"]
    assert not state["setback"]["can_resume"]
    client.post("/api/dismiss")
    assert client.state()["setback"] is None


def test_redo_returns_to_the_branch_that_was_undone(figure, client):
    client.say("make Fusion pink")
    assert [each["id"] for each in client.order("undo")["turn"]["left_behind"]] == ["r1"]
    versions = client.say("make Fusion teal")["figure"]["versions"]
    assert [each["parent"] for each in versions] == [None, 0, 0]
    client.order("checkout", revision=1)
    client.order("undo")
    assert client.order("redo")["figure"]["current"] == 1
    assert client.order("redo")["setback"]["failure"]["cause"] == "There is nothing to redo."


def test_the_files_are_written_before_the_studio_closes(root, figure):
    with serving(root) as address, Client(address) as client:
        client.say('rename Fusion to "Mixer"')
    assert "Mixer" in (figure.folder / "figure.svg").read_text()
    assert (figure.folder / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_changes_from_the_command_line_and_by_hand_arrive_as_events(figure, client):
    assert client.state()["figure"]["current"] == 0
    assert run("refine", figure.folder, "make Fusion pink").status == 0
    assert statuses(client.until(lambda state: state["figure"]["current"] == 1)) == ["met"]
    document = figure.folder / "figure.json"
    sound = document.read_text()
    document.write_text(sound[:-20])
    assert "edited by hand" in client.until(lambda state: state["trouble"])["trouble"]["cause"]
    document.write_text(sound.replace('"Output"', '"Answer"'))
    state = client.until(lambda state: state["figure"]["current"] == 2 and not state["trouble"])
    assert state["figure"]["exchanges"][-1]["origin"] == "hand_edit"


def test_a_turn_is_refused_while_the_command_line_holds_the_figure(figure, client):
    with Folder(figure.folder).locked():
        assert "Another command" in client.say("make Fusion pink")["setback"]["failure"]["cause"]
    assert statuses(client.order("resume")) == ["met"]


def test_arrows_and_outside_labels_can_be_pointed_at(root, client):
    row = [{"id": "a", "kind": "tokens", "label": "Frames", "cells": 4}, {"id": "b", "label": "B"}]
    edges = [{"id": "e", "from": "a", "to": "b", "label": "feeds"}]
    make_figure(
        root / "one",
        {**DOCUMENT, "root": {"id": "r", "kind": "row", "children": row}, "edges": edges},
    )
    parts = {part["id"]: part for part in client.state()["figure"]["parts"]}
    assert parts.keys() == {"figure", "r", "a", "b", "e"}
    assert parts["e"]["course"].startswith("M") and "Z" not in parts["e"]["course"]
    assert [len(parts[name]["words"][0]["boxes"]) for name in "abe"] == [1, 1, 1]


def test_every_format_on_offer_can_be_exported(figure, client, monkeypatch):
    def export(suffix, **options):
        return client.get("/api/export", params={"suffix": suffix, **options})

    formats = [each["suffix"] for each in client.state()["figure"]["formats"]]
    assert {"svg", "pdf", "png", "txt"} < set(formats)
    assert [each for each in formats if not export(each).raise_for_status().content] == []
    assert Image.open(io.BytesIO(export("png", dpi=72).content)).width == 396
    assert ".gif" in export("gif").json()["cause"]
    monkeypatch.setattr(exports, "tikz", lambda job: Exported(b"a", ("α",), {"icon.png": b"b"}))
    packed = export("tex")
    assert zipfile.ZipFile(io.BytesIO(packed.content)).namelist() == ["figure.tex", "icon.png"]
    assert json.loads(packed.headers["Figloom-Export"]) == {"suffix": "zip", "notes": ["α"]}


def test_a_stopped_turn_leaves_the_figure_and_resumes_without_paying_twice(root, figure, provider):
    provider.queue(refining, Fault.HANG)
    with serving(root, provider.settings()) as address, Client(address) as client:
        with ThreadPoolExecutor() as pool:
            turn = pool.submit(client.say, WARM)
            progress = client.until(lambda s: s["progress"] and s["progress"]["previews"])[
                "progress"
            ]
            assert [stage["name"] for stage in progress["stages"]] == ["editing", "reviewing"]
            assert progress["spent"].startswith("1 call")
            assert client.get("/api/preview").content.startswith(b"\x89PNG")
            assert client.post("/api/orders", json={"kind": "undo"}).status_code == 409
            while provider.count < 2:
                client.state()
            client.post("/api/stop")
        assert turn.result()["figure"]["current"] == 0
    with serving(root, provider.settings()) as address, Client(address) as client:
        setback = client.state()["setback"]
        assert (setback["message"], setback["state"]) == (WARM, "stopped")
        state = client.order("resume")
    assert (statuses(state), state["setback"], provider.count) == (["met"], None, 3)


@pytest.mark.parametrize("has_landed", [False, True])
def test_a_noted_order_of_version_1_is_offered_unless_it_landed(figure, client, has_landed):
    if has_landed:
        client.say("make these blue", "audio", "video")
    (place := figure.folder / ".figloom" / "studio").mkdir()
    shutil.copy(SAMPLE, place / "order.json")
    assert (client.state()["setback"] is None) == has_landed
    if not has_landed:
        assert client.order("resume")["figure"]["requests"][0]["elements"] == ["audio", "video"]


def test_a_stopped_message_outlives_later_edits_until_it_is_dismissed(figure, client):
    for message in ("make Fusion pink", "make the decoder teal"):
        Folder(figure.folder).messages.keep(Unfinished(message))
    state = client.say("make the output green")
    assert [each["message"] for each in state["earlier"]] == ["make Fusion pink"]
    state = client.order("resume", message="make Fusion pink")
    assert (state["earlier"], state["setback"]["message"]) == ([], "make the decoder teal")
    client.post("/api/dismiss", json={"message": "make the decoder teal"})
    assert (client.state()["setback"], len(statuses(state))) == (None, 2)


def test_a_changed_source_is_shown_and_can_be_taken(root, tmp_path):
    paint(tmp_path / "photo.png", "red")
    (tmp_path / "d.json").write_text('{"root": {"id": "p", "kind": "image", "file": "photo.png"}}')
    figloom.new(tmp_path / "d.json", out=root / "one")
    with serving(root) as address, Client(address) as client:
        paint(tmp_path / "photo.png", "blue")
        assert "photo.png changed" in client.until(lambda state: state["stale"])["stale"][0]
        assert "stale" in [each["kind"] for each in client.state()["figure"]["problems"]]
        assert client.order("update")["figure"]["exchanges"][1]["changes"][0] == "photo.png changed"
        client.until(lambda state: not state["stale"])
    assert color_in(root / "one/figure.png") == "blue"


def test_a_dropped_slide_is_merged(figure, client, tmp_path):
    deck = opened(figloom.open(figure.folder), tmp_path / "talk.pptx")
    deck.retype("Fusion", "Mixer")
    client.upload({"talk.pptx": deck.save().read_bytes()}, "files").raise_for_status()
    state = client.until(lambda state: state["figure"]["current"] or state["setback"])
    assert state["setback"] is None and attribute(figure, "fusion", "label") == "Mixer"
