import io
import subprocess
import sys
from pathlib import Path

import pytest

from figloom.core import limits
from figloom.core.errors import InputError
from figloom.sources.excerpt import choose
from figloom.sources.paper import read_paper
from tests.support import papers
from tests.support.papers import paper_from_text


@pytest.mark.parametrize(("numbered", "marked"), [(False, True), (True, True), (True, False)])
def test_markdown_and_numbered_text_give_the_same_paper(numbered, marked):
    paper = paper_from_text(papers.markdown(numbered, marked))
    assert papers.outline(paper) == papers.OUTLINE
    assert paper.abstract == "We forecast floods."
    assert [figure.caption for figure in paper.figures] == list(papers.CAPTIONS)
    assert "almanac" not in paper.sections[-1].text


def test_a_bom_windows_line_ends_and_an_accented_name_change_nothing(tmp_path):
    path = tmp_path / "méthode.md"
    path.write_bytes(papers.markdown().replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_paper(path) == paper_from_text(papers.markdown())


@pytest.mark.parametrize("text", [papers.markdown(), papers.latex()], ids=["markdown", "latex"])
def test_standard_input_is_recognised_by_its_content(text, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert papers.outline(read_paper(type(tmp_path)("-"))) == papers.OUTLINE


@pytest.mark.parametrize(
    "text",
    [
        "We encode the image, and then we decode it.",
        "It has two steps:\n\n1. Encode the image\n2. Decode the code",
        "It has two steps:\n\n1. Encode the image\n\n2. Decode the code\n\nBoth are trained.",
        "Run it:\n\n```sh\n# Results\n\nmake\n```",
        "Figure 2 shows $x \\in [1, 2]$ and x[1].",
        "We stack\n6 Transformer layers on top of\nthe encoder.",
    ],
)
def test_a_passage_is_taken_whole_and_unchanged(text):
    assert choose(paper_from_text(text)).source == text


def test_citations_comments_and_images_are_dropped():
    text = "An encoder (Ito et al., 2020; Roy and Li, 2021a) runs [3, 4].<!-- todo --> ![](a.png)"
    assert choose(paper_from_text(text)).source == "An encoder runs."


def test_pandoc_front_matter_and_figure_labels_are_understood():
    paper = paper_from_text(
        "---\ntitle: Tides\n---\nOne\n===\nText.\n\n![The plan.](a.png){#fig:plan}\n\n"
        "# Two\nSee @fig:plan."
    )
    excerpt = choose(paper, figure="fig:plan")
    assert (paper.title, excerpt.intent, excerpt.sections) == ("Tides", "The plan.", ("One", "Two"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\r\n", "empty"),
        ("Méthode".encode("latin-1"), "not UTF-8"),
        ("Method".encode("utf-16"), "not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", "known kind of document"),
        (b"\xd0\xcf\x11\xe0", "Save it as DOCX"),
        (b"<!DOCTYPE html><p>Hello", "HTML"),
        (b"word " * 90_000, "limit of 400,000 characters"),
        (b"x" * 5_000_001, "limit of 5,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_source_is_refused_with_the_cause(data, cause, tmp_path):
    (tmp_path / "paper").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        choose(read_paper(tmp_path / "paper"))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "paper.pdf").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="limit of 200,000,000 bytes"):
        read_paper(tmp_path / "paper.pdf")


def test_standard_input_past_the_limit_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(100, "bytes"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"word " * 100)))
    with pytest.raises(InputError, match="limit of 100 bytes"):
        read_paper(Path("-"))
    assert sys.stdin.buffer.tell() == 101


def test_reading_text_imports_no_other_format_s_library():
    script = (
        "import sys, pathlib; from figloom.sources.paper import read_paper;"
        "read_paper(pathlib.Path('-'));"
        "print({'pypdfium2', 'docx', 'pylatexenc'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input="Text.", text=True)
    assert printed.strip() == "set()"


@pytest.mark.parametrize(
    "text",
    [
        "Scores are scaled to [1, 5], in a tensor of shape [3, 64, 64].",
        "The first wave (March 2020) and the second (from May 2021 to June 2021) differ.",
        "We use the archive (accessed March 3, 2024).",
    ],
)
def test_intervals_and_dates_are_not_taken_for_citations(text):
    assert choose(paper_from_text(text)).source == text
