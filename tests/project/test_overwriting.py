"""figloom overwrites only what it wrote, and its exports give nothing away."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pptx
import pypdfium2
import pytest
from PIL import Image

import figloom
from figloom.project.store.stamps import stamp_of
from tests.support.folders import kinds, paint, rewrite, text_in

FORMATS = ["svg", "pdf", "png", "jpg", "tif", "pptx", "drawio", "tex", "txt"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_is_replaced_only_while_it_is_as_written(diagram, suffix):
    path = Path(f"out.{suffix}")
    diagram.export(path)
    first = path.read_bytes()
    diagram.refine("make the decoder red")
    diagram.export(path)
    assert path.read_bytes() != first
    path.write_bytes(edited := path.read_bytes() + b"\n% mine\n")
    with pytest.raises(figloom.InputError, match="not replaced"):
        diagram.export("other.svg", path)
    assert (path.read_bytes(), Path("other.svg").exists()) == (edited, False)


def test_stamped_files_still_open(diagram):
    diagram.export(*(f"out.{suffix}" for suffix in FORMATS))
    for suffix in ("png", "jpg", "tif"):
        Image.open(f"out.{suffix}").verify()
        Image.open(f"out.{suffix}").load()
    assert len(pypdfium2.PdfDocument("out.pdf")) == len(pptx.Presentation("out.pptx").slides) == 1
    stamps = {stamp_of(Path(f"out.{suffix}").read_bytes()) for suffix in FORMATS[:-1]}
    assert [each.is_intact for each in stamps] == [True]


def test_an_edited_export_still_names_its_version(diagram):
    diagram.refine("make the decoder red")
    diagram.export("a.pptx", "a.drawio")
    diagram.refine("make the decoder blue")
    pptx.Presentation("a.pptx").save("a.pptx")
    assert not ZipFile(io.BytesIO(Path("a.pptx").read_bytes())).comment
    rewrite("a.drawio", "Decoder", "Mine")
    for name in ("a.pptx", "a.drawio"):
        with pytest.raises(figloom.InputError, match="edited after its export from version 1"):
            diagram.export(name)


def test_an_unrelated_slide_is_not_replaced(diagram):
    poster = pptx.Presentation()
    poster.slides.add_slide(poster.slide_layouts[0])
    poster.save("poster.pptx")
    with pytest.raises(figloom.InputError, match="not as figloom wrote it"):
        diagram.export("poster.pptx")


def test_line_ends_from_git_are_no_edit(diagram):
    svg = diagram.folder / "figure.svg"
    svg.write_bytes(svg.read_bytes().replace(b"\n", b"\r\n"))
    assert kinds(diagram.check()) == []


def test_a_touched_up_picture_stays_until_the_next_version_and_is_then_kept(diagram, heard):
    for kept, color in (("figure.edited.svg", "red"), ("figure.edited-2.svg", "blue")):
        rewrite(diagram.folder / "figure.svg", ">Decoder<", f">Mine, {color}<")
        assert kinds(diagram.check()) == ["edited_export"]
        diagram.refine(f"make the encoder {color}")
        assert f"Mine, {color}" in (diagram.folder / kept).read_text()
        assert (kept in heard[-1], kinds(diagram.check())) == (True, [])


def test_a_stale_pdf_is_noticed_and_drawn_again(diagram, heard):
    shutil.copy(diagram.folder / "figure.pdf", "old.pdf")
    diagram.refine("rename Decoder to Head")
    shutil.copy("old.pdf", diagram.folder / "figure.pdf")
    diagram.check()
    assert "another version" in heard[-1] and "Head" in text_in(diagram.folder / "figure.pdf")


def test_lines_appended_to_a_script_are_not_lost(chart):
    chart.refine("make #series-beta red")
    with (chart.folder / "plot.py").open("a") as script:
        script.write("# Ask Reviewer about the outlier\n")
    chart.refine("make #series-alpha green")
    assert any("Ask Reviewer" in path.read_text() for path in chart.folder.glob("plot*.py"))


def test_going_back_keeps_a_newer_file_of_the_same_name(diagram):
    diagram.apply([{"op": "remove", "id": "photo"}], "no photo")
    paint(diagram.folder / "photo.png", "blue")
    mine = (diagram.folder / "photo.png").read_bytes()
    diagram.undo()
    assert (diagram.folder / "photo.edited.png").read_bytes() == mine


def test_what_was_renamed_is_in_no_export(paper):
    Path("flow.txt").write_text("Stanford Hospital data -> Encoder -> Decoder")
    figure = figloom.draft("flow.txt", out="blind")
    figure.export("before.svg")
    assert 'id="stanford' in text_in("before.svg")
    figure.refine('rename "Stanford Hospital data" to "Site A"')
    names = [f"out.{suffix}" for suffix in ("svg", "drawio", "tex", "pptx", "pdf")]
    figure.export(*names)
    figure.export("outlined.svg", outline_text=True)
    for name in (*names, "outlined.svg", "blind/figure.svg"):
        assert "stanford" not in text_in(name).lower() and "Site A" in text_in(name)
    assert 'data-from="site-a" data-to="encoder"' in text_in("out.svg")


def test_a_renamed_series_is_in_no_id(chart):
    chart.refine('rename Beta to "Ours"')
    assert "beta" not in text_in(chart.folder / "figure.svg").lower()


@pytest.mark.parametrize(
    "addition",
    [
        "<script>alert(1)</script>",
        '<g onload="alert(1)"/>',
        '<image xlink:href="alert.png"/>',
        "<style>@import 'alert.css';</style>",
        '<rect fill="url(alert.svg)"/>',
    ],
)
def test_a_stored_svg_that_is_more_than_a_picture_is_not_exported(diagram, addition):
    with closing(sqlite3.connect(diagram.folder / ".figloom/figure.sqlite")) as store, store:
        (svg,) = store.execute("SELECT data FROM blobs").fetchone()
        store.execute(
            "UPDATE blobs SET data = ?", (svg.replace(b"</svg>", f"{addition}</svg>".encode()),)
        )
    diagram.export("out.svg")
    assert "alert" not in text_in("out.svg") and "Decoder" in text_in("out.svg")


@pytest.mark.parametrize("name", ["figure.json", "photo.png", "sources.json"])
def test_a_link_out_of_the_folder_is_refused(diagram, name):
    (diagram.folder / name).rename(outside := Path("outside").resolve())
    (diagram.folder / name).symlink_to(outside)
    with pytest.raises(figloom.InputError, match="leads outside"):
        diagram.export("out.svg")


def test_the_style_module_is_kept_in_step_but_not_rewritten_by_every_turn(chart):
    style = chart.folder / "figloom_style.py"
    chart.refine("make #series-beta red")
    first = style.read_bytes()
    chart.refine("make #series-beta green")
    assert style.read_bytes() == first
    style.unlink()
    assert (kinds(chart.check()), style.read_bytes()) == ([], first)
