"""A revision owns what it was drawn from, and `update` follows the sources."""

import random
import shutil
from pathlib import Path

import pytest
from PIL import Image

import figloom
from figloom.project import Conversation
from figloom.project.inputs.changes import table_changes
from figloom.project.store import tree
from tests.support.commands import run
from tests.support.figures import critic, edit, pinned, setting, tell
from tests.support.folders import color_in, kinds, paint, rewrite, text_in
from tests.support.scripted import ScriptedModels, text_of


def test_a_replaced_picture_becomes_a_version_and_every_export_follows(diagram):
    paint(diagram.folder / "photo.png", "blue")
    diagram.export("a.png")
    diagram.export("b.png", dpi=101)
    assert [each.origin for each in diagram.log()] == ["given", "hand_edit"]
    assert {color_in(each) for each in ("a.png", "b.png", diagram.folder / "figure.png")} == {
        "blue"
    }
    diagram.undo()
    diagram.export("a.tex")
    shown = (*Path().glob("picture-*.png"), *diagram.folder.glob("*.png"))
    assert [color_in(each) for each in shown] == ["red"] * 3


def test_a_replaced_table_overrules_no_request(chart):
    chart.refine("make #series-beta red")
    rewrite(chart.folder / "plot-data.csv", "80.5", "90.5")
    turn = chart.refine("make #series-alpha green")
    chart.export("a.svg", transparent=True)
    assert (turn.superseded, {each.status for each in chart.requests()}) == ((), {"met"})
    assert chart.log()[2].message == "Edited by hand: plot-data.csv"
    assert "90.5" in text_in("a.svg") and "90.5" in text_in(chart.folder / "figure.pdf")
    assert kinds(chart.check()) == []
    assert chart.update().revision == 3, "the source is unchanged, so the hand edit stands"


def test_a_picture_replaced_during_a_turn_is_not_part_of_it(diagram):
    def editor(prompt):
        paint(diagram.folder / "photo.png", "blue")
        change = [setting("decoder", color="teal")]
        return edit("cooler", change, [pinned("decoder", "color", "teal")])

    models = ScriptedModels({"editor": editor, "turn critic": critic()}, sees=False)
    assert tell(diagram, "I want it cooler", models, publish=True).revision == 2
    assert color_in(diagram.folder / "figure.png") == "blue"
    diagram.undo()
    assert color_in(diagram.folder / "figure.png") == "red"


def test_update_tells_the_values_and_keeps_the_requests(chart):
    chart.refine("make #series-beta red")
    rewrite("results.csv", "80.5", "83\nDelta,50")
    assert kinds(chart.check()) == ["stale"] and "figloom update" in chart.export("a.pdf")[0]
    turn = chart.update()
    assert turn.ok and {'score of "Beta": 80.5 → 83', 'added the row "Delta"'} <= {*turn.changes}
    assert any(each.startswith("added") and "row" not in each for each in turn.changes)
    assert ("Delta" in text_in(chart.folder / "figure.pdf"), kinds(chart.check())) == (True, [])
    assert (chart.update().revision, chart.requests()[0].status) == (2, "met")
    chart.undo()
    assert "80.5" in (chart.folder / "plot-data.csv").read_text()
    assert kinds(chart.check()) == ["stale"]


def test_a_request_about_a_vanished_series_is_lost_and_comes_back_with_it(chart):
    chart.refine("make #series-beta red")
    rewrite("results.csv", "Beta,80.5\n", "")
    turn = chart.update()
    assert (turn.ok, [each.id for each in turn.lost], turn.superseded) == (False, ["r1"], ())
    rewrite("results.csv", "Gamma", "Beta,81\nGamma")
    assert chart.update().ok and chart.requests()[0].status == "met"


def test_saving_a_source_in_another_form_does_not_make_it_stale(chart):
    Path("results.csv").write_bytes(
        Path("results.csv").read_text().replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert kinds(chart.check()) == []


def test_data_that_cannot_be_drawn_changes_nothing(chart):
    before = {path: path.read_bytes() for path in chart.folder.glob("*.*") if path.is_file()}
    Path("results.csv").write_text("a,b,c\n1,2,3\n")
    with pytest.raises(figloom.InputError, match=r"cannot be drawn from results\.csv"):
        chart.update()
    assert (chart.revision, {path: path.read_bytes() for path in before}) == (0, before)


def test_other_data_is_remembered(chart, diagram):
    Path("final.csv").write_text("method,score\nAlpha,1.5\n")
    paint("retake.png", "lime")
    chart.update("final.csv")
    diagram.update("retake.png")
    rewrite("final.csv", "1.5", "2.5")
    assert chart.update().changes[0] == 'score of "Alpha": 1.5 → 2.5'
    assert color_in(diagram.folder / "figure.png") == "lime"
    with pytest.raises(figloom.InputError, match="stands for none"):
        diagram.update("final.csv")


def test_a_model_is_told_of_the_new_data(chart):
    rewrite("results.csv", "Gamma", "Omega")
    chart.update()
    models = ScriptedModels({"editor": edit("calmer", []), "turn critic": critic()}, sees=False)
    tell(chart, "I want it calmer", models)
    asked = text_of(models.asked("editor")[0])
    assert "Omega" in asked and "Gamma" not in asked.partition("</source>")[0]


def test_a_folder_of_figures_stands_for_them_all(chart, diagram):
    (own := Path("figures/own")).mkdir()
    (own / "plot.py").write_text("raise SystemExit")
    paint(own / "figure.png", "red")
    paint("photo.png", "blue")
    rewrite("results.csv", "80.5", "83")
    checked = run("check", "figures")
    assert (checked.status, checked.out.count("error (stale): figures/")) == (1, 2)
    assert run("update", "figures", "--data", "results.csv").status == 2
    Path("results.csv").rename("moved.csv")
    updated = run("update", "figures")
    assert (updated.status, "results.csv is missing" in updated.err) == (1, True)
    assert "photo.png changed" in updated.out
    assert run("update", "figures/chart", "--data", "moved.csv", "--trust-code").status == 0
    assert kinds(figloom.check("figures")) == []
    assert sorted(each.name for each in own.iterdir()) == ["figure.png", "plot.py"]


@pytest.mark.parametrize("place", ["../private.png", ".secrets/private.png", "link.png"])
def test_a_received_folder_reads_nothing_outside_the_project(diagram, place):
    Path(".secrets").mkdir()
    for path in ("../private.png", ".secrets/private.png"):
        paint(path, "blue")
    Path("link.png").symlink_to("../private.png")
    received = Path(shutil.copytree(diagram.folder, "figures/received"))
    rewrite(received / "sources.json", "../../photo.png", f"../../{place}")
    assert kinds(figloom.check(received)) == ["unread_source"]
    with pytest.raises(figloom.InputError, match="outside the project"):
        figloom.update(received)
    assert color_in(received / "figure.png") == "red"
    figloom.update(received, data=place)
    paint(place, "lime")
    figloom.update(received)
    assert color_in(received / "figure.png") == "lime"


def test_a_version_whose_render_left_the_cache_is_drawn_from_its_own_inputs(diagram, monkeypatch):
    monkeypatch.setattr(tree, "CACHED_BYTES", 0)
    first = {path: path.read_bytes() for path in diagram.folder.glob("*.*") if path.is_file()}
    paint("photo.png", "blue")
    diagram.update()
    diagram.refine('rename Encoder to "A much longer name"')
    assert not Conversation.open(diagram.folder).revision(0).drawing.renders
    diagram.checkout(0)
    assert {path: path.read_bytes() for path in first} == first


def test_photos_are_stored_once(diagram):
    noise = random.Random(1).randbytes(600 * 450 * 3)
    Image.frombytes("RGB", (600, 450), noise).save("photo.png")
    diagram.update()
    store = diagram.folder / ".figloom/figure.sqlite"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree, "CACHED_BYTES", 0)
        sizes = []
        for name in ("One", "Two", "Three", "Four"):
            diagram.apply([setting("encoder", label=name)], name)
            sizes.append(store.stat().st_size)
    assert sizes[-1] - sizes[0] < 30_000


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ("m,s,v a,1,5 a,2,6", "m,s,v a,2,7 a,1,5.0", ['v of "a, s 2": 6 → 7']),
        (
            "step,loss 1,9 2,8",
            "step,loss 1,9 2,7 3,6",
            ['added the row "step 3"', 'loss of "step 2": 8 → 7'],
        ),
        (
            "m,a,b x,1,2 y,3,4",
            "m,a,c x,1,2 y,,4",
            ["added the column c", "removed the column b", 'a of "y": 3 → empty'],
        ),
        ("v 1 2", "v 1 3", ["v of #2: 2 → 3"]),
    ],
)
def test_changed_values_are_named_by_their_row(before, after, told):
    assert table_changes(*(each.replace(" ", "\n").encode() for each in (before, after))) == told


def test_a_picture_cannot_have_the_name_of_the_figures_own(diagram):
    with pytest.raises(figloom.InputError, match="where the figure itself is written"):
        diagram.apply([setting("photo", file="figure.png")], "show itself")


def test_a_table_added_to_the_folder_is_a_version_of_its_own(chart):
    (chart.folder / "plot-data-2.csv").write_text("a,b\n1,2\n")
    chart.check()
    assert chart.log()[-1].message == "Edited by hand: plot-data-2.csv"
