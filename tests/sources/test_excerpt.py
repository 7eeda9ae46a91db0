import pytest

from figloom.agents.briefing.showing import show_brief
from figloom.core.errors import InputError
from figloom.project.drafts.page import Page
from figloom.sources.excerpt import choose
from figloom.sources.paper import read_paper
from tests.support import papers
from tests.support.papers import paper_from_text

SAMPLE = paper_from_text(papers.markdown(numbered=True))


def titled(titles):
    return paper_from_text("".join(f"# {title}\n\nText.\n\n" for title in titles.split("|")))


@pytest.mark.parametrize(
    "titles",
    [
        "Introduction|Related Work|Preliminaries|+Kestrel|Experiments|Conclusion",
        "Introduction|+Our Approach|+Learning to Route|Experimental Setup|Results|Broader Impact",
        "Introduction|Motivation|+Design|+Implementation|Evaluation|Deployment|Related Work",
        "Introduction|Results|Discussion|+Materials and Methods|Data availability",
        "Background|+Methods|Results and Discussion|Conclusions",
        "Introduction|+Patients and Methods|Results",
        "Introduction|Results and Discussion|Conclusion|+Experimental Section",
        "Introduction|+Background Suppression Network|Datasets|Experiments on Video",
        "Introduction|+Self-Evaluation Guided Decoding|Main Results",
        "Introduction|Preliminary Experiments|+Kestrel|Ablation Study|Summary",
        "Introduction|+The Heron Corpus|+Annotation|Experiments",
        "Einleitung|Verwandte Arbeiten|+Kestrel|Ergebnisse|Fazit",
        "Introducción|+Materiales y métodos|Resultados|Conclusiones",
        "Introduction|État de l'art|+Approche proposée|Expériences|Conclusion",
        "引言|相关工作|+模型结构|实验结果与分析|结论",
        "はじめに|関連研究|+提案手法|実験|おわりに",
        "Введение|+Предлагаемый метод|Результаты|Заключение",
        "Abstract|Johdanto|+Menetelmä|+Toteutus|Yhteenveto",
        "+Dataset Construction|+Kestrel",
    ],
)
def test_the_method_is_chosen_whatever_it_is_called(titles):
    expected = tuple(title[1:] for title in titles.split("|") if title[0] == "+")
    assert choose(titled(titles.replace("+", ""))).sections == expected


def test_a_caption_brings_in_the_supporting_section_that_it_names():
    paper = titled("Introduction|Architecture|Training|Results")
    assert choose(paper).sections == ("Architecture",)
    assert choose(paper, caption="The training loop").sections == ("Architecture", "Training")


def test_with_no_caption_the_intent_is_an_overview():
    assert choose(SAMPLE).intent == f"Overview of {papers.TITLE}"


@pytest.mark.parametrize("name", ["river router", "ROUTER", "3.2", "3.2.", "3.2 River Router"])
def test_a_section_is_named_by_title_part_or_number(name):
    assert choose(SAMPLE, sections=[name]).source.startswith("# River Router\n\nThe router sends")


def test_sections_come_once_and_in_the_paper_s_order():
    assert choose(SAMPLE, sections=["4", "3.1", "3"]).sections == ("Tidewatch", "Experiments")


@pytest.mark.parametrize("name", ["Decoder", "9", ""])
def test_an_unknown_section_is_answered_with_the_titles(name):
    with pytest.raises(InputError, match=r"no section(?s:.*)3\.1 Gauge Encoder"):
        choose(SAMPLE, sections=[name])


@pytest.mark.parametrize("name", ["2", "Figure 2", "fig. 2"])
def test_a_figure_gives_its_caption_the_method_and_the_sections_that_refer_to_it(name):
    excerpt = choose(SAMPLE, figure=name)
    assert (excerpt.intent, excerpt.sections) == (papers.CAPTIONS[1], ("Tidewatch", "Experiments"))


@pytest.mark.parametrize("caption", ["Overview", "A frame passes the gate"])
def test_a_figure_cited_in_the_introduction_gets_the_method_too(caption):
    paper = paper_from_text(
        f"# Introduction\nSee Fig. 1.\n\nFigure 1: {caption}.\n\n# Kestrel\nText.\n# Results\nText."
    )
    assert choose(paper, figure="1").sections == ("Introduction", "Kestrel")


EXPLAINED = """# Abstract

We sort birds.

# Introduction

Volunteers label recordings and experts settle disputes, as Figure 1 shows.

Figure 1: Volunteers label recordings, and experts settle disputes.

# Model

An encoder reads the recordings.

# Experiments

## Setup

We train for a day.

## Ground truth

Each recording is labelled by two volunteers. An expert settles any dispute.
"""


def test_the_section_that_explains_the_caption_is_added_though_it_never_cites_the_figure():
    paper = paper_from_text(EXPLAINED)
    assert choose(paper, figure="1").sections == ("Introduction", "Model", "Ground truth")
    assert choose(paper, caption="The ground truth").sections == ("Model", "Ground truth")
    assert choose(paper, caption="How we read the recordings").sections == ("Model",)


def test_a_model_is_offered_the_abstract_unless_the_sections_were_named():
    def shown(**choice):
        return show_brief(Page().brief(choose(paper_from_text(EXPLAINED), **choice)))

    assert "We sort birds." in shown(figure="1")
    assert "We sort birds." not in shown(sections=["Model"])


def test_an_unknown_figure_is_answered_with_the_figures():
    with pytest.raises(InputError, match=r'no figure "7"(?s:.*)2  Error against'):
        choose(SAMPLE, figure="7")


@pytest.mark.parametrize(
    ("name", "section", "figures"),
    [
        ("1706.03762", "Model Architecture", 5),
        ("2004.14974", "VeriSci: Baseline model", 7),
        ("2020.acl-main.207.pdf", "Model", 2),
        ("pressure-field", "Method", 5),
    ],
)
def test_published_papers_give_their_method(corpus, name, section, figures):
    paper = read_paper(corpus / "papers" / name)
    assert (choose(paper).sections, len(paper.figures)) == ((section,), figures)


def test_the_latex_and_the_pdf_of_a_paper_agree(corpus):
    def summary(name):
        paper = read_paper(corpus / "papers" / name)
        headings = [section.heading.replace("’", "'") for section in paper.sections]
        figures = [choose(paper, figure=figure.number) for figure in paper.figures]
        captions = ["".join(filter(str.isalnum, figure.intent)) for figure in figures]
        return headings, captions, [figure.sections for figure in figures], choose(paper).sections

    assert summary("pressure-field") == summary("pressure-field.pdf")
