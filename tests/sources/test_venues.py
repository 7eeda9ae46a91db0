import json
import re
import subprocess

import pypdfium2
import pytest

import figloom
from figloom.cli import main
from figloom.core.errors import InputError
from figloom.style.venues import VENUES, print_width
from tests.support import papers
from tests.support.papers import paper_from_text


@pytest.mark.parametrize(
    ("venue", "width", "inches"),
    [
        ("ICML 2026", "column", 3.25),
        (None, None, 5.5),
        (None, "column", 3.25),
        ("ICML", None, 6.75),
        ("icml", " Column ", 3.25),
        ("neurips", "column", 5.5),
        ("Nature", "PAGE", 183 / 25.4),
        ("EMNLP 2026", "column", 77 / 25.4),
        ("Scientific Reports", None, 6.925),
        ("acl", "85mm", 85 / 25.4),
        (None, "8.5 CM", 85 / 25.4),
        (None, "3.25in", 3.25),
        (None, "144 pt", 2),
        ("3in/6.5in", "column", 3),
        ("3in/6.5in", None, 6.5),
        ("127mm", "column", 5),
    ],
)
def test_widths_are_read_as_people_type_them(venue, width, inches):
    assert print_width(venue, width) == pytest.approx(72 * inches, abs=0.02)


@pytest.mark.parametrize(
    ("venue", "width", "named"),
    [
        ("gazette", None, "NeurIPS"),
        (None, "85", "with its unit"),
        (None, "wide", "column, page"),
        (None, "-3in", "with its unit"),
        (None, "2mm", "1in to 60in"),
    ],
)
def test_an_unknown_venue_or_width_is_refused_with_the_choices(venue, width, named):
    with pytest.raises(InputError, match=named):
        print_width(venue, width)


@pytest.mark.parametrize(
    ("preamble", "venue"),
    [
        (r"\usepackage{times,iclr2027_conference}", "iclr"),
        (r"\usepackage[review]{ACL2023}", "acl"),
        (r"\usepackage{styles/icml2026}", "icml"),
        (r"\usepackage{iccv}", "cvpr"),
        (r"\documentclass{article}\usepackage[submission]{aaai2027}", "aaai"),
        (r"\documentclass{llncs}\usepackage[review,year=2026]{eccv}", "eccv"),
        (r"\usepackage{usenix-2020-09}", "usenix"),
        (r"\usepackage{spconf,amsmath}", "icassp"),
        (r"\usepackage{ijcai26}", "ijcai"),
        (r"\usepackage{aistats2027}", "aistats"),
        (r"\documentclass[anonymous, format=sigconf]{acmart}", "acm"),
        (r"\documentclass[sn-nature]{sn-jnl}", "springer"),
        (r"\documentclass[sn-basic,iicol]{sn-jnl}", "springer-iicol"),
        (r"\documentclass{wlscirep}", "scirep"),
    ],
)
def test_the_style_names_the_venue(preamble, venue):
    paper = paper_from_text(papers.latex(preamble))
    assert (paper.venue, paper.unknown_style) == (venue, None)
    assert venue in VENUES


@pytest.mark.parametrize(
    ("preamble", "venue"),
    [
        ("\\documentclass{article}\\usepackage{IEEEtrantools} % \\usepackage{acl}", "121.2mm"),
        (r"\documentclass[twocolumn]{article}", "80.6mm/164.8mm"),
        (r"\documentclass{article}\usepackage[margin=1in]{geometry}", "165.1mm"),
        (r"\documentclass{article}\setlength{\textwidth}{17cm}", "170mm"),
        (r"\documentclass{article}\textwidth=6in \addtolength\textwidth{-1in}", "127mm"),
        (r"\documentclass[twocolumn]{article}\textwidth 18cm \columnsep 1cm", "85mm/180mm"),
        (r"\documentclass{article}\title{\rule{0.5\textwidth}{1pt}}", "121.2mm"),
    ],
)
def test_a_standard_class_gives_its_widths(preamble, venue):
    paper = paper_from_text(papers.latex(preamble))
    assert (paper.venue, paper.unknown_style) == (venue, None)


@pytest.mark.consumers
@pytest.mark.parametrize(
    "style",
    [
        *(f"[{form}]{{acmart}}" for form in ("sigconf", "acmtog", "acmsmall", "acmlarge", "")),
        *(f"[{form}]{{elsarticle}}" for form in ("5p", "3p,twocolumn", "1p", "preprint")),
        *(f"[{form}]{{IEEEtran}}" for form in ("journal", "conference,compsoc")),
        *("[reprint]{revtex4-2}", "[preprint]{revtex4-2}", "{llncs}", "{mnras}", "[pmlr]{jmlr}"),
        *("{article}", "[12pt,a4paper]{report}", "[twocolumn,11pt]{article}"),
        r"[twocolumn]{article}\usepackage[margin=2cm]{geometry}",
    ],
)
def test_the_widths_are_those_that_tex_measures(style, tmp_path):
    preamble = rf"\documentclass{style}"
    # acmart goes into two columns only at its title.
    columns = r"\twocolumn" * bool(re.search("sigconf|acmtog", style))
    (tmp_path / "a.tex").write_text(
        rf"{preamble}\begin{{document}}{columns}"
        r"\typeout{widths \the\columnwidth\the\textwidth}\csname @@end\endcsname"
    )
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "a.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    measured = re.search(r"widths ([\d.]+)pt([\d.]+)pt", log).groups()
    venue = paper_from_text(papers.latex(preamble)).venue
    for width, points in zip(("column", "page"), measured, strict=True):
        assert -0.01 < float(points) - print_width(venue, width) * 72.27 / 72 < 0.5


@pytest.mark.parametrize(
    ("preamble", "style"),
    [
        (r"\documentclass{gazette}", "gazette"),
        (r"\documentclass{article}\usepackage{amsmath,tides_2031}", "tides_2031"),
        (r"\documentclass{article}\usepackage{house,notation}", "house"),
        (r"\documentclass{article}\setlength{\textwidth}{\unheardof}", "article"),
    ],
)
def test_an_unknown_style_is_named(preamble, style, tmp_path, capsys):
    (tmp_path / "house.sty").write_text(r"\setlength{\textwidth}{17cm}")
    (tmp_path / "notation.sty").write_text(r"\def\wide{\hspace{0.5\textwidth}}")
    (tmp_path / "a.tex").write_text(papers.latex(preamble))
    assert main(["read", str(tmp_path / "a.tex")]) == 0
    assert f'style "{style}" is not known' in capsys.readouterr().out


def started(folder, venue, **settings):
    boxes = [{"id": label.lower(), "label": label} for label in ("Gauge", "Router")]
    document = {"root": {"id": "all", "kind": "row", "children": boxes}, **settings}
    (folder / "given.json").write_text(json.dumps(document))
    return figloom.new(folder / "given.json", out=folder / "figure", venue=venue, model="offline")


def words_in(pdf):
    return pypdfium2.PdfDocument(pdf.read_bytes())[0].get_textpage().get_text_range()


def type_sizes(figure):
    svg = (figure.folder / "figure.svg").read_text()
    return {float(size) for size in re.findall(r'font-size="([\d.]+)"', svg)}


def test_a_diagram_follows_its_venue_s_type_and_font_rules(tmp_path):
    figure = started(tmp_path, "icml")
    assert "Gauge" in words_in(figure.folder / "figure.pdf")
    assert type_sizes(figure) == {8}
    figure.apply([{"op": "set", "id": "figure", "values": {"venue": "aaai"}}], "for AAAI")
    assert not words_in(figure.folder / "figure.pdf")
    assert type_sizes(figure) == {9}


def test_the_author_s_smallest_type_wins_over_the_venue_s(tmp_path):
    figure = started(tmp_path, "aaai", min_type_size=7)
    figure.refine("make Gauge red")
    assert type_sizes(figure) == {8}
