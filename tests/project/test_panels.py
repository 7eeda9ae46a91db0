"""Figures that are composed of other figures."""

import asyncio
import json
import re
import shutil
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

import figloom
from figloom.agents.briefing.showing import show_description
from figloom.core.brief import Brief
from figloom.core.pictures import Picture
from figloom.media import open_medium
from figloom.plotting import process, trust
from figloom.plotting.errors import UntrustedCode
from figloom.project import Conversation
from figloom.project.store.figures import figures_in
from tests.support import consumers
from tests.support.commands import run

LINES = """import pandas as pd
table = pd.read_csv(HERE / "plot-data.csv")
fig, ax = plt.subplots(figsize=(6, 4))
for name, rows in table.groupby("method", sort=False):
    ax.plot(rows.step, rows.loss, label=name)
ax.set_xlabel("Step", fontsize=16)
ax.set_ylabel("Loss", fontsize=16)
ax.tick_params(labelsize=12)
ax.legend(fontsize=14)
"""
METHOD = {
    "root": {
        "id": "main",
        "kind": "row",
        "children": [{"id": name.lower(), "label": name} for name in ("Encoder", "Gate", "Head")],
    },
    "edges": ["encoder -> gate -> head"],
}
SOURCES = ("figures/method", "figures/loss", "figures/accuracy")


def write_tables(best=80):
    rows = [f"{m},{s},{9 - s - n}" for n, m in enumerate(("Base", "Ours")) for s in (1, 2, 3)]
    Path("loss.csv").write_text("\n".join(["method,step,loss", *rows]))
    rows = ["Base,Cars,60", f"Ours,Cars,{best}", "Base,Birds,55", "Ours,Birds,70"]
    Path("accuracy.csv").write_text("\n".join(["method,dataset,accuracy", *rows]))


def make_sources():
    Path(".git").mkdir(exist_ok=True)
    write_tables()
    Path("lines.py").write_text(LINES)
    Path("method.json").write_text(json.dumps(METHOD))
    options = {"venue": "icml", "trust_code": True}
    figloom.new("method.json", out=SOURCES[0], **options)
    figloom.new("lines.py", data=["loss.csv"], out=SOURCES[1], **options)
    figloom.plot("accuracy.csv", x="dataset", y="accuracy", by="method", out=SOURCES[2], **options)


@pytest.fixture
def main(paper, unconfined, tmp_path_factory):
    """The paper is made once, and copied."""
    made = tmp_path_factory.getbasetemp() / "composed-paper"
    if made.exists():
        shutil.copytree(made, paper, dirs_exist_ok=True)
    else:
        make_sources()
        figloom.compose(*SOURCES, rows=(1, 2), out="figures/main", trust_code=True)
        shutil.copytree(paper, made)
    return figloom.open("figures/main", trust_code=True)


def facts(figure):
    return Conversation.open(figure.folder).current.drawing.facts.by_id


def kinds(problems):
    return [each.kind for each in problems]


def color(figure, name):
    return facts(figure)[name].attributes["color"]


def type_in(pdf):
    """Each stretch of words in a PDF, with the size at which it is printed."""
    page = pypdfium2.PdfDocument(pdf)[0].get_textpage()
    text, found = page.get_text_range(), {}
    matrix = pypdfium2.raw.FS_MATRIX()
    for word in ("Encoder", "Step", "Loss", "Accuracy", "Cars", "Birds", "1.50", "40", "Base"):
        for at in (each.start() for each in re.finditer(r"\s*".join(map(re.escape, word)), text)):
            pypdfium2.raw.FPDFText_GetMatrix(page.raw, at, matrix)
            size = pypdfium2.raw.FPDFText_GetFontSize(page.raw, at) * abs(matrix.a + 1j * matrix.b)
            found.setdefault(word, []).append(round(size, 1))
    return found


ONE_TYPE = {word: [8.0] for word in ("Encoder", "Step", "Loss", "Accuracy")}
ONE_TYPE |= {word: [7.0] for word in ("Cars", "Birds", "1.50", "40", "Base")}


def test_panels_have_one_type_one_legend_and_axes_in_line(main):
    assert type_in(main.folder / "figure.pdf") == ONE_TYPE
    left, right = (facts(main)[f"{name}.panel-1"].box for name in ("loss", "accuracy"))
    assert (left.top, left.bottom) == pytest.approx((right.top, right.bottom), abs=0.1)
    assert b"<image" not in (main.folder / "figure.svg").read_bytes()
    assert any(note.startswith("(c): Verified") for note in main.notes)
    assert not main.check()


def test_an_edit_reaches_one_panel_and_a_shared_legend_does_not_lie(main):
    turn = main.refine("make Ours red in (b)")
    assert turn.ok and turn.revision == 1
    assert (color(main, "loss.series-ours"), color(main, "accuracy.series-ours")) == (
        "red",
        "orange",
    )
    [request] = main.requests()
    assert (request.text, request.status.value) == ("make Ours red in (b)", "met")
    assert len(type_in(main.folder / "figure.pdf")["Base"]) == 2
    assert kinds(main.check()) == ["two_colors"]
    assert figloom.open("figures/loss").revision == 0

    assert main.refine("make Ours red").ok
    assert len(type_in(main.folder / "figure.pdf")["Base"]) == 1 and not main.check()


@pytest.mark.slow
def test_one_message_edits_a_diagram_and_a_plot(main):
    assert main.refine('rename Gate to "Router" in (a) and make the y axis of (b) logarithmic').ok
    assert facts(main)["method.gate"].label == "Router"
    assert facts(main)["loss.y-axis"].attributes["scale"] == "log"
    assert facts(main)["accuracy.y-axis"].attributes["scale"] == "linear"
    assert main.refine('In (a), add "Norm" between Router and Head and make Head blue').ok
    assert color(main, "method.head") == "blue" and "method.norm" in facts(main)


@pytest.mark.parametrize(
    "message", ["make Encoder red in (b)", "make Ours red in (d)", "set the width to column in (b)"]
)
def test_what_a_panel_cannot_do_is_refused_whole(main, message):
    with pytest.raises(figloom.InputError):
        main.refine(message)
    assert main.revision == 0


@pytest.mark.slow
def test_a_shared_legend_moves_and_stays_shared(main):
    assert main.refine("move the legend above").ok
    assert facts(main)["legend"].box.bottom <= facts(main)["loss"].box.top
    assert len(type_in(main.folder / "figure.pdf")["Base"]) == 1


@pytest.mark.slow
def test_a_patch_reaches_a_panels_code_and_keeps_earlier_requests(main):
    main.refine("make Ours red")
    shown = show_description(
        Conversation.open(main.folder).current.drawing, open_medium("vector", main.folder, Brief())
    )
    assert 'set_xlabel("Step"' in shown and "loss.series-ours" in shown and '"Encoder"' in shown
    main.apply([{"op": "replace", "in": "loss", "old": '"Step"', "new": '"Epoch"'}], "Say epoch")
    assert facts(main)["loss.x-axis"].label == "Epoch"
    main.apply([{"op": "set", "id": "loss.series-ours", "values": {"color": "grey"}}], "Calmer")
    assert color(main, "loss.series-ours") == "red"
    with pytest.raises(figloom.InputError, match="In the panel loss"):
        main.apply([{"op": "replace", "in": "loss", "old": "absent", "new": ""}], "Nothing")


def test_a_panel_that_misstates_its_data_is_an_error(main):
    change = {"op": "replace", "old": "values[name]", "new": "values[name] * 1.1"}
    document = json.loads((main.folder / "figure.json").read_text())
    document["root"]["children"][1]["children"][1]["children"][0]["edits"] = [change]
    (main.folder / "figure.json").write_text(json.dumps(document))
    assert "data_mismatch" in kinds(main.check())


def test_new_data_reaches_the_panel_with_one_update_and_undo_brings_the_old(main):
    main.refine("make Ours red in (c)")
    before = facts(main)["accuracy.y-axis"].attributes["max"]
    write_tables(best=180)
    assert "stale" in kinds(main.check())
    [turn] = figloom.update(main.folder, trust_code=True).values()
    assert any("180" in line for line in turn.changes) and not turn.lost
    assert facts(main)["accuracy.y-axis"].attributes["max"] >= 180
    assert color(main, "accuracy.series-ours") == "red" and "stale" not in kinds(main.check())
    main.undo()
    assert facts(main)["accuracy.y-axis"].attributes["max"] == before
    assert "180" not in (main.folder / "panels/accuracy/plot-data.csv").read_text()


@pytest.mark.slow
def test_an_edit_that_its_source_outgrew_is_reported(main):
    main.refine("make Gate green in (a)")
    figloom.open("figures/method").refine("remove Gate")
    turn = figloom.update("figures", trust_code=True)[main.folder]
    assert [each.text for each in turn.lost] == ["make Gate green in (a)"]
    assert "unused_override" in kinds(main.check())


@pytest.mark.slow
def test_the_folder_stands_alone_and_its_copies_are_no_figures(main, tmp_path):
    assert [each.name for each in figures_in(Path("figures"))] == [
        "accuracy",
        "loss",
        "main",
        "method",
    ]
    shutil.copytree(main.folder, tmp_path / "sent", ignore=shutil.ignore_patterns(".figloom"))
    shutil.rmtree("figures")
    sent = figloom.open(tmp_path / "sent", trust_code=True)
    assert sent.refine("make Base grey").ok and color(sent, "loss.series-base") == "grey"


@pytest.mark.slow
def test_letters_follow_the_order_and_the_venue(main):
    main.refine("swap (b) and (c)")
    main.apply([{"op": "set", "id": "figure", "values": {"venue": "nature"}}], "For Nature")
    found = facts(main)
    assert [found[f"panel-{name}"].label for name in ("method", "accuracy", "loss")] == [*"abc"]
    assert found["loss"].box.right == pytest.approx(183 / 25.4 * 72 - 2, abs=1)


@pytest.mark.slow
def test_an_agent_is_shown_the_panels_and_its_patch_reaches_one(main):
    with pytest.raises(figloom.TaskWaiting) as waiting:
        figloom.open(main.folder, model="agent", trust_code=True).refine("Ours is hard to find")
    asked = waiting.value.task.prompt.read_text()
    assert '"in":"method"' in asked and "loss.series-ours" in asked
    ids = ["loss.series-ours", "accuracy.series-ours"]
    pins = [{"pin": "attribute", "of": each, "name": "color", "value": "red"} for each in ids]
    reply = {"requests": [{"text": "Ours is hard to find", "elements": ids, "pins": pins}]}
    reply["patch"] = [{"op": "set", "id": ids, "values": {"color": "red"}}]
    assert figloom.reply(main.folder, json.dumps(reply), trust_code=True).role == "turn critic"
    review = {"new": [{"id": "r1", "reason": "Red.", "verdict": "met"}], "presentation": "same"}
    review |= {name: [] for name in ("earlier", "uncovered", "unfaithful", "blemishes")}
    assert figloom.reply(main.folder, json.dumps(review), trust_code=True).ok
    assert main.revision == 1 and [color(main, each) for each in ids] == ["red", "red"]


@pytest.mark.slow
def test_a_moved_source_is_named_again_and_a_table_is_sent_to_its_plot(main):
    shutil.move("figures/method", "method")
    figloom.open("method").refine('rename Gate to "Router"')
    assert kinds(main.check()) == ["unread_source"]
    with pytest.raises(figloom.InputError, match="that plot's own folder"):
        figloom.update(main.folder, data="loss.csv", trust_code=True)
    figloom.update(main.folder, data="method", trust_code=True)
    assert facts(main)["method.gate"].label == "Router" and not main.check()


def test_a_plots_math_keeps_matplotlibs_signs(paper, unconfined):
    Path("a.py").write_text(
        r'plt.plot([1, 2]); plt.xlabel(r"$\mathcal{L}_\Sigma$"); plt.ylabel("Loss")'
    )
    Path("d.json").write_text(json.dumps({"root": {"id": "a", "kind": "panel", "file": "a.py"}}))
    for name in ("d.svg", "d.drawio"):
        (note,) = figloom.render("d.json", name, trust_code=True)
        assert "math is drawn as outlines" in note
    words = re.findall(r">([^<>]+)</text>", Path("d.svg").read_text())
    assert [word for word in words if not word[0].isdigit()] == ["Loss"]


@pytest.mark.slow
def test_going_back_keeps_a_whole_panel_and_refuses_a_part_of_one(main):
    main.refine("make Gate green")
    with pytest.raises(figloom.InputError):
        main.refine("go back to version 0 but keep Gate")
    main.refine("go back to version 0 but keep (a)")
    assert color(main, "method.gate") == "green"


@pytest.mark.slow
def test_hidden_legends_leave_no_shared_one(main):
    assert main.refine("hide the legend").ok
    assert "Base" not in type_in(main.folder / "figure.pdf")


@pytest.mark.slow
def test_many_names_get_their_height_beside_a_plot_with_titles(paper, unconfined):
    Path("a.py").write_text('plt.barh([f"Method {n}" for n in range(14)], range(14))')
    Path("b.py").write_text('plt.bar([*"ab"], [1, 2]); plt.title("Site"); plt.suptitle("Dose")')
    panels = [{"id": name, "kind": "panel", "file": f"{name}.py"} for name in "ab"]
    Path("d.json").write_text(json.dumps({"root": {"id": "row", "children": panels}}))
    assert "text_overlap" not in kinds(figloom.check("d.json", trust_code=True))


@pytest.mark.slow
def test_the_disclosure_tells_of_each_panel_and_of_a_painted_one(main):
    painted = Picture.encode(Image.new("RGB", (900, 600), "teal"))
    asyncio.run(Conversation.start(Path("scene"), "A scene.", medium="raster", picture=painted))
    figure = figloom.compose("scene", "figures/method", out="both")
    shutil.rmtree("figures/method")
    figure.export("how.txt")
    told = Path("how.txt").read_text()
    assert "generated by an image model" in told and "method, of which" in told
    assert "nothing is known here" in told


@pytest.mark.slow
def test_every_export_holds_every_panel(main):
    from pptx import Presentation

    notes = main.export(*(f"out.{suffix}" for suffix in ("pptx", "drawio", "tex", "svg", "tiff")))
    assert not notes
    [slide] = Presentation("out.pptx").slides
    texts = [
        slide.part.blob.decode(),
        *(Path(f"out.{s}").read_text() for s in ("drawio", "tex", "svg")),
    ]
    for text in texts:
        assert all(word in text for word in ("Encoder", "Step", "Birds", "Base", "(c)"))
    assert texts[0].count("<p:cxnSp>") == 2


def test_without_a_sandbox_a_strangers_panel_does_not_run(main, monkeypatch, tmp_path):
    monkeypatch.setattr(process, "sandbox_available", lambda: False)
    monkeypatch.setattr(trust, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(process, "run", None)
    shutil.copytree(main.folder, "sent", ignore=shutil.ignore_patterns(".figloom"))
    for act in (
        lambda: figloom.open("sent"),
        lambda: figloom.render("sent/figure.json", "out.pdf"),
        lambda: figloom.open(main.folder).export("out.pptx"),
        lambda: figloom.open(main.folder, model="agent").refine("It feels crowded"),
    ):
        with pytest.raises(UntrustedCode):
            act()


@pytest.mark.skipif(not process.sandbox_available(), reason="there is no sandbox here")
def test_a_panels_script_is_confined_to_its_own_files(paper):
    Path("private.txt").write_text("unpublished")
    Path("plot.py").write_text(
        f"plt.plot([1, 2])\nplt.title(open({str(paper / 'private.txt')!r}).read())"
    )
    Path("doc.json").write_text(
        json.dumps({"root": {"id": "a", "kind": "panel", "file": "plot.py"}})
    )
    with pytest.raises(figloom.InputError, match=r"(?s)In the panel a.*PermissionError"):
        figloom.render("doc.json", "out.pdf")


@pytest.mark.parametrize("name", ["../figures/loss/plot.py", "link/plot.py"])
def test_a_panel_cannot_name_a_file_outside_its_folder(main, name):
    Path("other").mkdir()
    Path("other/link").symlink_to("../figures/loss")
    Path("other/a.json").write_text(
        json.dumps({"root": {"id": "a", "kind": "panel", "file": name}})
    )
    with pytest.raises(figloom.InputError, match="within the figure's folder"):
        figloom.render("other/a.json", "out.pdf")


@pytest.mark.slow
def test_a_document_places_a_plot_beside_its_boxes(main):
    panel = {"id": "result", "kind": "panel", "file": "figures/loss/plot.py"}
    root = {"id": "all", "kind": "row", "children": [{"id": "model", "label": "Model"}, panel]}
    Path("own.json").write_text(json.dumps({"root": root, "edges": ["model -> result"]}))
    own = figloom.new("own.json", out="own", trust_code=True)
    assert (own.folder / "figures/loss/plot-data.csv").is_file() and not own.check()
    assert own.refine("make Ours red and make Model blue").ok


def photos(*sizes):
    for number, size in enumerate(sizes):
        Image.new("RGB", size, "teal").save(f"p{number}.png")
    return [f"p{number}.png" for number in range(len(sizes))]


def test_pictures_in_a_row_are_equally_high_and_fill_it(paper):
    figure = figloom.compose(*photos((900, 600), (600, 900), (800, 800)), out="row", venue="icml")
    boxes = [facts(figure)[f"p{number}"].box for number in range(3)]
    assert [box.height for box in boxes] == pytest.approx([boxes[0].height] * 3, abs=0.1)
    assert [box.width / box.height for box in boxes] == pytest.approx([1.5, 2 / 3, 1], abs=0.01)
    assert boxes[2].right - boxes[0].left == pytest.approx(482, abs=0.5)
    figure.refine("set the height to 40mm")
    assert facts(figure)["figure"].box.height <= 40 / 25.4 * 72 + 0.1


def greys(figure):
    picture = Image.open(figure.folder / "figure.png").convert("L")
    return [picture.getpixel((picture.width * n // 4, picture.height // 2)) for n in (1, 3)]


def test_deep_pictures_print_with_one_range_unless_they_are_given_their_own(paper):
    for name, value in (("dim.tif", 900), ("bright.tif", 4000)):
        Image.new("I;16", (900, 900), value).save(name)
    figure = figloom.compose("dim.tif", "bright.tif", out="pair")
    assert greys(figure) == [56, 249]
    figure.apply([{"op": "set", "id": "dim", "values": {"levels": [0, 1023]}}], "Brighter")
    assert greys(figure) == [224, 249]


def test_a_flat_diagram_gets_its_own_row_or_stands_midway_beside_a_picture(paper):
    Path("method.json").write_text(json.dumps(METHOD))
    panels = [figloom.new("method.json", out="method").folder, *photos((900, 900))]
    apart = facts(figloom.compose(*panels, out="apart"))
    assert apart["method"].box.bottom < apart["p0"].box.top and apart["p0"].box.height < 200
    beside = facts(figloom.compose(*panels, rows=[2], out="beside"))
    assert beside["method.gate"].box.center_y == pytest.approx(beside["p0"].box.center_y, abs=0.5)


def test_a_grid_has_headings_and_columns_in_line(paper):
    titles = ["--column-titles", "Input", "Ours", "Truth", "--row-titles", "Day", "Night"]
    assert run("compose", *photos(*[(600, 600)] * 6), *titles, "-o", "grid").status == 0
    found = facts(figloom.open("grid"))
    assert (found["p1"].attributes["above"], found["p3"].attributes["left"]) == ("Ours", "Night")
    for upper, lower in ((found[f"p{n}"].box, found[f"p{n + 3}"].box) for n in range(3)):
        assert (upper.left, upper.width) == pytest.approx((lower.left, lower.width), abs=0.05)
        assert lower.top - upper.bottom == pytest.approx(2, abs=0.05)
    Image.new("RGB", (600, 600), "red").save("p4.png")
    assert kinds(figloom.check("grid")) == ["stale"]


def test_a_pdf_stays_vector_and_its_small_type_is_reported(main):
    shutil.copy("figures/loss/figure.pdf", "old.pdf")
    figure = figloom.compose("old.pdf", *photos((2000, 900)), rows=[2], out="x", width="column")
    assert (figure.folder / "figure.svg").read_text().count("<image") == 1
    assert any("old.pdf prints at" in each.message for each in figure.check())
    for name in ("x.svg", "x.pptx"):
        assert any("old.pdf are drawn as outlines" in note for note in figure.export(name))
    assert not figure.export("x.png") and not main.export("main.svg")
    pages = pypdfium2.PdfDocument.new()
    pages.new_page(99, 99), pages.new_page(99, 99)
    pages.save("two.pdf")
    with pytest.raises(figloom.InputError, match="has 2 pages"):
        figloom.compose("two.pdf", "old.pdf", out="y")
    assert not Path("y").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "No panel"),
        (["absent.png"], "no file or folder"),
        (["p0.png", "notes.txt"], "cannot be a panel"),
        (["p0.png", "broken.pdf"], "is damaged"),
        (["p0.png", "."], "not a figure folder"),
        (["p0.png", "p1.png", "--rows", "1,2"], "do not make 2 panels"),
        (["p0.png", "p1.png", "--rows", "two"], "Write it as 1,2"),
        (["p0.png", "p1.png", "--titles", "One"], "2 panels, and 1 titles"),
        (["p0.png", "p1.png", "--column-titles", "A", "B", "C"], "grid of 1 by 3"),
    ],
)
def test_what_cannot_be_composed_is_refused_and_leaves_nothing(paper, arguments, cause):
    photos((9, 9), (9, 9))
    for name in ("notes.txt", "broken.pdf"):
        Path(name).write_text("words")
    refused = run("compose", "-o", "x", *arguments)
    assert refused.status == 2 and cause in refused.err and not Path("x").exists()


@pytest.mark.consumers
def test_three_panels_print_in_one_type_in_a_two_column_paper_before_and_after_new_data(paper):
    make_sources()
    figure = figloom.compose(*SOURCES, caption="Results.", out="figures/main", trust_code=True)
    figure.refine("make Ours red")
    Path("paper.tex").write_text(
        "\\documentclass[twocolumn]{article}\\usepackage[textwidth=6.75in]{geometry}"
        f"\\usepackage{{graphicx}}\\begin{{document}}\n{figure.latex()}\n\\end{{document}}"
    )
    for best, tick in ((80, "80"), (175, "150")):
        write_tables(best)
        figloom.update("figures", trust_code=True)
        pdf = consumers.pdflatex(paper / "paper.tex")
        found = type_in(pdf)
        assert found == {word: ONE_TYPE[word] for word in found} and len(found) >= 7
        assert tick in consumers.page_text(pdf).split()
        assert "Overfull" not in Path("paper.log").read_text(errors="replace")
        assert color(figure, "accuracy.series-ours") == "red" and not figure.check()
