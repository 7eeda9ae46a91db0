"""What a command reports is what happened."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import figloom
from figloom.core.errors import ModelError
from figloom.core.journal import Call
from figloom.core.usage import Usage
from figloom.project import Access, Conversation
from figloom.project.store.journal import open_journal
from tests.support.commands import run
from tests.support.faults import failing, held_open
from tests.support.figures import ScriptedAccess, critic, edit, pinned, setting, tell
from tests.support.folders import kinds, rewrite, text_in
from tests.support.providers import ProviderServer
from tests.support.scripted import ScriptedModels, plain_picture

WARM = "I would like a warmer decoder"
WARMED = edit(WARM, [setting("decoder", color="red")], [pinned("decoder", "color", "red")])
SAMPLES = Path(__file__).parents[1] / "samples"


def test_on_a_full_disk_a_turn_is_stored_and_says_so_or_is_not_stored(diagram):
    outcomes = set()
    for writes in range(9):
        message, before = f'rename Encoder to "Encoder {writes}"', len(diagram.log())
        with failing(writes, "full"):
            try:
                outcome = "whole" if diagram.refine(message).ok else "stored"
            except figloom.FigloomError as error:
                outcome = error.remedy
        outcomes.add(outcome)
        assert len(diagram.log()) - before == (outcome in ("whole", "stored"))
        assert kinds(diagram.check()) == []
        diagram.checkout(0)
    assert outcomes == {"whole", "stored", "Nothing was stored. Free some space."}


def test_a_pdf_that_is_held_open_holds_up_no_turn(diagram):
    with held_open("figure.pdf"):
        ran = run("refine", diagram.folder, "rename Decoder to Head")
        assert (ran.status, "Version 1 is stored, so do not repeat" in ran.out) == (3, True)
        assert diagram.refine("make the head red").unwritten == ("figure.pdf",)
        assert kinds(diagram.check()) == ["stale"]
    assert kinds(diagram.check()) == [] and "Head" in text_in(diagram.folder / "figure.pdf")


def meanwhile(figure, old, new):
    def editor(prompt):
        rewrite(figure.folder / "figure.json", old, new)
        return WARMED

    models = ScriptedModels({"editor": editor, "turn critic": critic()}, sees=False)
    return tell(figure, WARM, models, publish=True)


def test_a_hand_edit_saved_during_a_turn_is_merged_with_it(diagram):
    turn = meanwhile(diagram, '"Decoder"', '"Head"')
    decoder = Conversation.open(diagram.folder).current.drawing.facts.by_id["decoder"]
    assert (decoder.label, decoder.attributes["color"]) == ("Head", "red")
    assert (turn.ok, turn.revision, {each.status for each in diagram.requests()}) == (
        True,
        2,
        {"met"},
    )
    assert '"red"' in (diagram.folder / "figure.json").read_text()


def test_a_broken_one_is_left_alone_and_merged_once_mended(diagram):
    turn = meanwhile(diagram, '"Encoder"', '"Backbone')
    assert (turn.ok, "edited by hand" in turn.notes[-1]) == (True, True)
    rewrite(diagram.folder / "figure.json", '"Backbone', '"Backbone"')
    diagram.check()
    assert all(each in (diagram.folder / "figure.json").read_text() for each in ("Backbone", "red"))


def test_stopped_failed_and_waiting_messages_stay_until_they_land_or_are_dismissed(diagram):
    async def stopped():
        def stop(prompt):
            raise asyncio.CancelledError

        access = ScriptedAccess(scripted=ScriptedModels({"editor": stop}, sees=False))
        with pytest.raises(asyncio.CancelledError):
            await Conversation.open(diagram.folder, access).refine(WARM)

    def fail(prompt):
        raise ModelError("The service is down.")

    asyncio.run(stopped())
    with pytest.raises(ModelError):
        tell(diagram, "calmer, please", ScriptedModels({"editor": fail}, sees=False))
    with pytest.raises(figloom.TaskWaiting):
        figloom.open(diagram.folder, model="agent").refine("livelier, please")
    diagram.refine("make the encoder green")
    assert [each.state for each in diagram.unfinished()] == ["stopped", "failed", "waiting"]
    tell(diagram, WARM, ScriptedModels({"editor": WARMED, "turn critic": critic()}, sees=False))
    listed = run("log", diagram.folder, "--dismiss", "livelier, please").out
    assert listed.endswith("(failed)  calmer, please\n") and "(stopped)" not in listed
    assert figloom.task(diagram.folder) is None


def test_the_disclosure_names_a_model_whose_work_was_kept_on_going_back(diagram):
    reply = edit(
        "plainer", [setting("decoder", label="Head")], [pinned("decoder", "label", "Head")]
    )
    with ProviderServer(reply=critic()) as server:
        server.queue(reply)
        access = Access(server.settings())
        asyncio.run(Conversation.open(diagram.folder, access).refine("I want plainer words"))
    diagram.checkout(0)
    diagram.refine("make the encoder green")
    diagram.export("without.txt")
    diagram.checkout(1)
    assert diagram.refine("go back to version 0 but keep the new labels").ok
    diagram.export("with.txt")
    assert "called no model" in Path("without.txt").read_text()
    assert "The models called were" in Path("with.txt").read_text()


def test_every_character_without_a_font_is_told_by_its_turn_and_by_each_export(diagram):
    for box, sign in (("Decoder", "\U00013000"), ("Encoder", "\U00012000")):
        turn = diagram.refine(f'rename {box} to "{sign}"')
        assert any(sign in each.message for each in turn.problems)
    assert sum("No font" in note for note in diagram.export("a.pdf", "a.pptx")) == 4


def test_a_closed_pipe_changes_neither_the_work_nor_the_status(diagram):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "figloom", "refine", diagram.folder, "make the decoder red"]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (ran.returncode, ran.stderr, diagram.revision) == (0, b"", 1)


@pytest.mark.parametrize("ignored", ["nothing", ".figloom"])
def test_a_read_only_folder_is_read_and_never_changed(paper, monkeypatch, ignored):
    old = shutil.copytree(
        SAMPLES / "diagram-1", paper / "old", ignore=shutil.ignore_patterns(ignored)
    )
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    # Permissions would not hold back a test that runs as root.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK or "old" not in path.parts)
    assert run("export", old, "out.pdf").status == run("log", old).status == 0
    assert run("check", old).status == 0
    refused = run("refine", old, "make the decoder red")
    assert (refused.status, "is read-only" in refused.err) == (2, True)
    assert {path: path.read_bytes() for path in old.rglob("*") if path.is_file()} == before


def test_a_prompt_is_kept_whole_though_its_repeated_lines_are_stored_once(tmp_path):
    guide = "\n".join(str(hash((line, 1))) for line in range(5000))
    journal = open_journal(tmp_path / "calls.sqlite")
    for turn in range(20):
        journal.record(Call(str(turn), "editor", "m", f"{turn}\n{guide}\r\n", b"", Usage()))
    assert [journal.recall(key).request for key in "07"] == [f"{k}\n{guide}\r\n" for k in "07"]
    assert (tmp_path / "calls.sqlite").stat().st_size < 5 * len(guide)


def test_the_disclosure_names_the_model_that_painted_a_hand_edit(paper):
    asyncio.run(Conversation.start(paper, "Two boxes.", medium="raster", picture=plain_picture()))
    (paper / "description.md").write_text("Three boxes.")
    with ProviderServer(paint=plain_picture("red")) as server:
        access = Access(server.settings(image_model="openai-compatible:painter"))
        told = asyncio.run(Conversation.open(paper, access).export("txt")).data.decode()
    assert "painter" in told and "called no model" not in told


def test_a_remedy_can_be_run_where_the_folder_has_a_space(chart):
    figloom.new("bars.py", data="results.csv", out="my bars", trust_code=True)
    Path("results.csv").write_text("method,score\nAlpha,1\nBeta,2\nGamma,3\n")
    (stale,) = (each for each in figloom.check("my bars") if each.kind == "stale")
    command = shlex.split(stale.message.partition("Run: figloom ")[2])
    assert run(*command, "--trust-code").status == 0
    assert "stale" not in {each.kind for each in figloom.check("my bars")}


def test_evidence_can_be_asked_of_a_paper(diagram):
    Path("main.tex").write_text(
        f"\\documentclass{{article}}\\begin{{document}}{diagram.latex()}\\end{{document}}"
    )
    assert run("check", "main.tex", "--evidence", "--json").json["evidence"] == []
