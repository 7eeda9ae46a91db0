import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
import typst
from PIL import Image

from figloom.core.errors import InputError
from figloom.sources.excerpt import choose
from figloom.sources.paper import read_paper
from tests.support import papers

ARTICLE = r"\documentclass{article}"
TWO_COLUMNS = r"\documentclass[twocolumn]{article}"
RUNNING_HEAD = (
    r"\usepackage{fancyhdr}\pagestyle{fancy}\fancyhead[L]{Running head, under review.}"
    r"\fancyhead[R]{\leftmark}\fancyfoot[C]{Page \thepage}"
)
SMALL_CAPITALS = r"\usepackage{times,titlesec}"
STYLES = {
    "article": ARTICLE,
    "two columns": TWO_COLUMNS + r"\usepackage{times}",
    "bitmap or T1 fonts": ARTICLE + r"\usepackage[T1]{fontenc}",
    "unnumbered": ARTICLE + r"\setcounter{secnumdepth}{0}",
    "ams": r"\documentclass{amsart}\usepackage{titlesec}\titleformat{\section}{\scshape\centering}"
    r"{\thesection.}{.5em}{}\titleformat{\subsection}{\bfseries}{\thesubsection.}{.5em}{}",
    "line numbers": ARTICLE + r"\usepackage{lineno}\linenumbers\linespread{1.6}",
    "line numbers in two columns": TWO_COLUMNS + r"\usepackage[switch]{lineno}\linenumbers",
    "running heads": ARTICLE + RUNNING_HEAD,
    "large small capitals": ARTICLE
    + SMALL_CAPITALS
    + r"\titleformat*{\section}{\large\scshape}\titleformat*{\subsection}{\scshape}",
    "roman numerals": TWO_COLUMNS
    + SMALL_CAPITALS
    + r"\titleformat{\section}{\centering\scshape}{\Roman{section}.}{.5em}{}"
    r"\titleformat{\subsection}{\itshape}{\Alph{subsection}.}{.5em}{}"
    r"\usepackage[font=footnotesize,labelsep=period,figurename=Fig.]{caption}",
    "contents": ARTICLE + r"\AddToHook{env/abstract/after}{\tableofcontents}",
}


def assert_is_the_sample(paper):
    assert paper.title == papers.TITLE
    assert [entry for entry in papers.outline(paper) if entry[1] != "Contents"] == papers.OUTLINE
    assert [figure.caption for figure in paper.figures] == list(papers.CAPTIONS)
    assert choose(paper).sections == ("Tidewatch",)
    assert choose(paper, figure="1").sections == ("Tidewatch",)  # The method, which cites it.
    for _, title, sentence in papers.SECTIONS:
        text = next(section.text for section in paper.sections if section.title == title)
        assert text.startswith(sentence)
        debris = " ".join(text.split()).replace(papers.FILLER.strip(), "").replace(sentence, "")
        assert debris.strip() == ""


@pytest.fixture(scope="module")
def typeset(tmp_path_factory):
    parts = [
        '#set page(columns: 2, numbering: "1", header: [Running head, under review.])',
        '#set heading(numbering: "1.1")\n#set par(justify: true)',
        f'#place(top, float: true, scope: "parent", text(17pt)[{papers.TITLE}])',
    ]
    for level, title, sentence in papers.SECTIONS:
        parts += [f"{'=' * level} {title}", papers.prose(sentence, 4)]
        parts += [
            f"#figure(rect[Inner], placement: top, caption: [{caption}])"
            for number, caption in enumerate(papers.CAPTIONS, 1)
            if f"Figure {number}" in sentence
        ]
    parts += ["#heading(numbering: none)[References]", "An almanac of tides, 1999."]
    path = tmp_path_factory.mktemp("pdf") / "paper.pdf"
    path.write_bytes(typst.compile("\n\n".join(parts).encode()))
    return path


def test_two_columns_are_read_in_order_without_heads_or_references(typeset):
    assert_is_the_sample(read_paper(typeset))


def test_threads_may_read_at_once(typeset):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_paper, [typeset] * 4)) == [read_paper(typeset)] * 4


def test_columns_written_across_the_page_are_sorted(tmp_path):
    rows = "".join(
        f"#place(dy: {13 * row}pt, dx: {shift}pt)[The {side} column has this as its line {row}.]"
        for row in range(8)
        for shift, side in ((0, "left"), (240, "right"))
    )
    (tmp_path / "a.pdf").write_bytes(typst.compile(rows.encode()))
    source = choose(read_paper(tmp_path / "a.pdf")).source
    assert re.findall("left|right", source) == ["left"] * 8 + ["right"] * 8


@pytest.mark.consumers
@pytest.mark.parametrize("style", STYLES)
def test_a_pdf_from_latex_reads_alike_in_every_style(style, tmp_path):
    (tmp_path / "paper.tex").write_text(papers.latex(STYLES[style], paragraphs=5))
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    paper = read_paper(tmp_path / "paper.pdf")
    assert_is_the_sample(paper)
    assert paper.abstract.startswith("We forecast floods.")


@pytest.mark.consumers
@pytest.mark.parametrize("styled", [True, False])
def test_a_pdf_from_libreoffice_writer_reads_alike(styled, tmp_path):
    papers.word(styled, paragraphs=4).save(tmp_path / "paper.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "paper.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_is_the_sample(read_paper(tmp_path / "paper.pdf"))


def test_a_scanned_pdf_is_refused(tmp_path):
    Image.new("L", (200, 300), "white").save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="scanned"):
        read_paper(tmp_path / "scan.pdf")


def test_an_encrypted_pdf_is_refused(typeset, tmp_path):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)
    (tmp_path / "a.pdf").write_bytes(typeset.read_bytes().replace(b"/Root", lock + b"/Root"))
    with pytest.raises(InputError, match="encrypted"):
        read_paper(tmp_path / "a.pdf")


@pytest.mark.parametrize("data", [b"%PDF-1.7\n1 0 obj", b"Sign in to download"])
def test_a_damaged_pdf_is_refused(data, tmp_path):
    (tmp_path / "a.pdf").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_paper(tmp_path / "a.pdf")


def test_too_many_pages_are_refused(tmp_path):
    document = pypdfium2.PdfDocument.new()
    for _ in range(1001):
        document.new_page(100, 100).close()
    document.save(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="limit of 1,000 pages"):
        read_paper(tmp_path / "a.pdf")


def test_a_power_of_ten_is_not_read_as_one_number(tmp_path):
    raised = "We seed 10#super(typographic: false)[6] cells in $2 times 10^(-3)$ ml for 106 mice."
    path = tmp_path / "paper.pdf"
    path.write_bytes(typst.compile(papers.prose(raised, 4).encode()))
    assert "10⁶ cells in 2 × 10⁻³ ml for 106 mice" in read_paper(path).sections[0].text


def test_scripts_are_not_fused_with_their_base(tmp_path):
    raised = "We fit $x^2 + y_1$ and $W^T$ on 5 km#super(typographic: false)[2] of H2 cells."
    path = tmp_path / "paper.pdf"
    path.write_bytes(typst.compile(papers.prose(raised, 4).encode()))
    text = read_paper(path).sections[0].text
    assert re.search(r"𝑥² \+ 𝑦₁ and 𝑊\$\^.*𝑇.* on 5 km² of H2 cells", text)


@pytest.mark.parametrize(
    ("equation", "signs"),
    [("a <= b", "𝑎≤𝑏"), ("p = q", "𝑝=𝑞"), ("z <- sum_(i in S) (u + v) / w", "𝑧←∑𝑖∈𝑆𝑢+𝑣𝑤")],
)
def test_a_displayed_equation_is_kept_though_a_figure_follows(equation, signs, tmp_path):
    figure = "#figure(rect(inset: 40pt)[$k = 9$], caption: [The gauges.])"
    parts = [papers.prose("We fit it.", 3), "It obeys", f"$ {equation} $", figure, papers.FILLER]
    (tmp_path / "a.pdf").write_bytes(typst.compile("\n\n".join(parts).encode()))
    excerpt = choose(read_paper(tmp_path / "a.pdf"))
    assert set(signs) <= set(excerpt.source)
    assert "𝑘" not in excerpt.source
    assert "equations may be garbled" in excerpt.caveat
