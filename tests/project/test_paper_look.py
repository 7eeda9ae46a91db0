"""figloom.toml and `rename`, over the figures of one paper."""

import json
import shutil
from pathlib import Path

import pytest

import figloom
from figloom.plotting.runner.words import renamed
from figloom.project import Conversation
from figloom.project.inputs.paper_file import paper_file_of
from tests.support.commands import run
from tests.support.folders import rewrite, text_in

LOOK = """venue = "ICML"

[names.FastNet]  # Ours.
color = "red"
marker = "star"
dash = "dashed"
"""
LINES = """import pandas as pd
table = pd.read_csv(HERE / "plot-data.csv")
fig, ax = plt.subplots(figsize=(WIDTH, 2))
for name, rows in table.groupby("method", sort=False):
    (line,) = ax.plot(rows.step, rows.score, label=name)
    ax.fill_between(rows.step, rows.score - 1, rows.score + 1, color=line.get_color(), alpha=0.2)
ax.set(xlabel="Step", ylabel="Score", title="FastNet learns")
ax.legend()
"""


def table(*methods):
    rows = (f"{m},{step},{10 * n + step}" for n, m in enumerate(methods, 1) for step in (1, 2, 3))
    Path("curves.csv").write_text("\n".join(["method,step,score", *rows]))


def lines(*methods, out="figures/lines", **options):
    table(*methods or ("Base", "FastNet", "FastNet w/o gate", "FastNetwork"))
    Path("lines.py").write_text(LINES)
    return figloom.new("lines.py", "FastNet wins.", data=["curves.csv"], out=out, **options)


def boxes(out="figures/boxes", **options):
    children = [
        {"id": "fastnet", "kind": "box", "label": "FastNet", "color": "green", "class": "fastnet"},
        {"id": "ablation", "kind": "box", "label": "FastNet w/o gate", "evidence": "FastNet is"},
        {"id": "base", "kind": "box", "label": "Base", "note": r"unlike $\ours$"},
    ]
    document = {
        "venue": "neurips",
        "macros": {"ours": r"\mathrm{FastNet}"},
        "classes": {"fastnet": {"label": "FastNet parts", "emphasis": True}},
        "root": {"id": "all", "kind": "row", "children": children},
        "edges": [{"from": "fastnet", "to": "base", "label": "FastNet logits"}],
    }
    Path("boxes.json").write_text(json.dumps(document))
    return figloom.new("boxes.json", "How FastNet works.", out=out, **options)


def drawn(figure, key, *names):
    attributes = Conversation.open(figure.folder).current.drawing.facts.by_id[key].attributes
    return attributes[names[0]] if len(names) == 1 else tuple(map(attributes.get, names))


@pytest.fixture
def look(paper, unconfined):
    Path("figloom.toml").write_text(LOOK)
    return Path("figloom.toml")


def test_new_figures_take_the_look_and_a_flag_overrules_it(look):
    plot, diagram, slide = lines(), boxes(), lines(out="figures/slide", venue="ACL")
    assert drawn(plot, "series-fastnet", "color", "marker", "line_style") == (
        "red",
        "star",
        "dashed",
    )
    assert drawn(plot, "band-2", "color") == "red"
    assert drawn(plot, "series-fastnet-w-o-gate", "color") == "green"
    assert drawn(diagram, "fastnet", "color") == "red"
    assert [drawn(each, "figure", "venue") for each in (plot, diagram, slide)] == [
        "ICML",
        "ICML",
        "ACL",
    ]
    assert {turn.revision for turn in figloom.update("figures").values()} == {0}


def test_no_other_series_keeps_the_colour_of_a_named_one(look):
    rewrite(look, "red", "blue")
    plot = lines()
    colors = [
        drawn(plot, key, "color") for key in ("series-base", "band-1", "series-fastnet", "band-2")
    ]
    assert colors == ["orange", "orange", "blue", "blue"]


def test_a_bar_takes_its_colour_unless_colours_tell_series_apart(look):
    Path("s.csv").write_text("method,A,B\nBase,1,2\nFastNet,3,4\n")
    alone = figloom.plot("s.csv", x="method", y="A", kind="bar", out="figures/alone")
    grouped = figloom.plot("s.csv", x="method", y=["A", "B"], kind="bar", out="figures/grouped")
    assert drawn(alone, "category-fastnet", "color") == "red"
    assert drawn(alone, "category-base", "color") != "red"
    assert drawn(grouped, "category-fastnet", "color") != "red"


@pytest.mark.slow
def test_update_applies_a_change_and_keeps_every_request(look):
    plot, diagram, asked = lines(), boxes(), boxes("figures/asked")
    plot.refine("make it one column wide")
    diagram.refine("make Base purple")
    asked.refine("make #fastnet teal")
    look.write_text(LOOK.replace("ICML", "AAAI").replace("red", "pink"))
    assert [each.kind for each in diagram.check()].count("stale") == 1
    turns = figloom.update("figures")
    assert all(turn.ok for turn in turns.values())
    assert drawn(plot, "figure", "width", "min_type_size") == (238.5, 9)
    assert drawn(diagram, "figure", "width", "min_type_size") == (504, 9)
    assert drawn(plot, "series-fastnet", "color") == drawn(diagram, "fastnet", "color") == "pink"
    assert drawn(asked, "fastnet", "color") == "teal"
    assert "--drop r1" in " ".join(turns[asked.folder].notes)
    assert {r.status for each in (plot, diagram, asked) for r in each.requests()} == {"met"}
    found = figloom.check("figures")
    assert "stale" not in [each.kind for each in found]
    assert any(
        each.message.startswith('"FastNet" is pink in') and "teal in figures/asked" in each.message
        for each in found
    )
    asked.drop("r1")
    rewrite(look, "AAAI", "ICML")
    figloom.update("figures")
    assert drawn(asked, "fastnet", "color") == "pink"
    assert drawn(diagram, "figure", "min_type_size") == 7


@pytest.mark.parametrize(("make", "key"), [(boxes, "fastnet"), (lines, "series-fastnet")])
def test_a_clone_keeps_a_colour_that_was_asked_for(look, make, key):
    figure = make()
    figure.refine(f"make #{key} teal")
    shutil.rmtree(figure.folder / ".figloom")
    rewrite(look, "red", "pink")
    (turn,) = figloom.update("figures").values()
    assert drawn(figure, key, "color") == "teal"
    assert "keeps the color teal" in " ".join(turn.notes)


@pytest.mark.slow
def test_a_theme_file_is_followed_and_a_moved_folder_keeps_its_look(look, tmp_path):
    diagram = boxes()
    Path("lab.json").write_text('{"palette": {"red": "#aa0011"}}')
    look.write_text(f'theme = "lab.json"\n{LOOK}')
    plot = lines()
    diagram.update()
    Path("lab.json").unlink()
    Path("new.json").write_text('{"palette": {"red": "#bb0022"}}')
    rewrite(look, "lab", "new")
    figloom.update("figures")
    for figure in (diagram, plot):
        moved = figloom.open(shutil.move(figure.folder, tmp_path))
        moved.refine("make it one column wide")
        assert moved.update(*["curves.csv"] * (figure is plot)).ok
        assert "#bb0022" in (moved.folder / "figure.svg").read_text()
        assert drawn(moved, "figure", "venue") == "ICML"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('model = "openai:gpt"', "model: there is no such setting"),
        ("trust_code = true", "never chooses a model or grants trust"),
        ("venue = ICML", "line 1"),
        ('venue = "Nowhere"', 'no venue called "Nowhere"'),
        ('theme = "neon"', 'no theme "neon"'),
        ('theme = "../outside.json"', "outside the paper's folder"),
        ('theme = "link.json"', "outside the paper's folder"),
        ('[names.A]\ncolour = "reddish"', 'names.A.color: "reddish" is no colour'),
        ('[names]\nA = "red"', "names.A: Input should be a table"),
        ("[names.A]\n[names.a]", "are one name"),
    ],
)
def test_a_mistake_in_the_file_is_told_before_anything_is_made(paper, text, told):
    (paper.parent / "outside.json").write_text("{}")
    Path("link.json").symlink_to(paper.parent / "outside.json")
    Path("figloom.toml").write_text(text)
    with pytest.raises(figloom.InputError, match=r"figloom\.toml") as error:
        boxes()
    assert told in str(error.value) and not Path("figures").exists()


def test_the_file_is_not_looked_for_beyond_the_repository_or_the_root(look, paper):
    (paper / "other/.git").mkdir(parents=True)
    assert paper_file_of(paper / "figures/a").path == paper / look
    assert paper_file_of(paper / "other/a") is None
    assert paper_file_of(paper / "figures/a", paper / "figures") is None


def test_check_reports_unequal_type(paper, unconfined):
    plot, _ = lines(), boxes()
    assert "unequal_type" not in [each.kind for each in figloom.check("figures")]
    plot.refine("make all text at least 11 pt")
    (found,) = [each for each in figloom.check("figures") if each.kind == "unequal_type"]
    assert "11.5 pt in figures/lines" in found.message


@pytest.mark.parametrize(
    ("text", "new", "wanted"),
    [
        ("FastNet w/o gate, FastNet-L, my_FastNet", "S", "S w/o gate, S-L, my_S"),
        (
            r"FastNetwork fastnet FastNet2 $\FastNet$",
            "S",
            r"FastNetwork fastnet FastNet2 $\FastNet$",
        ),
        ("使用FastNet模型", "S", "使用S模型"),
        ("FastNet v2 and FastNet", "FastNet v2", "FastNet v2 and FastNet v2"),
        ("FastNet", r"\1 $\alpha$", r"\1 $\alpha$"),
    ],
)
def test_only_whole_words_are_replaced(text, new, wanted):
    assert renamed(text, [("FastNet", new)]) == wanted


def test_a_name_is_gone_from_every_export_and_stays_gone(look):
    plot, diagram = lines("Base", "FastNet", "FastNet w/o gate"), boxes()
    plot.refine('rename "FastNet w/o gate" to "FastNet, no gate"')
    diagram.refine('rename #ablation to "FastNet, no gate"')
    assert run("rename", "FastNet", "Swift", "figures").status == 0
    assert (plot.revision, diagram.revision) == (2, 2)
    assert look.read_text() == LOOK.replace("FastNet", "Swift")
    table("FastNet-XL", "Base", "FastNet", "FastNet w/o gate")
    rewrite(look, "red", "pink")
    assert all(turn.ok for turn in figloom.update("figures").values())
    assert drawn(plot, "legend", "entries") == "Swift-XL, Base, Swift, Swift, no gate"
    assert drawn(plot, "series-fastnet", "color") == drawn(diagram, "fastnet", "color") == "pink"
    for figure, suffixes in ((plot, "svg pdf csv txt"), (diagram, "svg pdf pptx drawio tex txt")):
        assert [each.status for each in figure.requests()] == ["met", "met"]
        files = [f"{figure.folder.name}.{suffix}" for suffix in suffixes.split()]
        figure.export(*files)
        files.append(figure.folder / "figure.svg")
        assert [each for each in files if "fastnet" in text_in(each).lower()] == []
        assert "Swift" in figure.latex() and "FastNet" not in figure.latex()
    diagram.checkout(1)
    assert "How FastNet works" in diagram.latex()
    assert "old_name" in [each.kind for each in figloom.check("figures")]


def test_a_rename_in_one_figure_leaves_the_others_their_colour(look):
    plot, _ = lines(), boxes()
    (turn,) = figloom.rename("FastNet", "Swift", plot.folder).values()
    assert '"FastNetwork"' in " ".join(turn.notes) and look.read_text() == LOOK
    rewrite(look, "red", "pink")
    plot.update()
    assert drawn(plot, "series-fastnet", "label", "color") == ("Swift", "pink")


def test_a_rename_that_cannot_be_right_changes_nothing(paper, unconfined):
    plot = lines()
    for old, new, told in (("FastNet", "Base", "would both"), ("fastnet", "S", 'keeps "FastNet')):
        with pytest.raises(figloom.InputError, match=told):
            figloom.rename(old, new, plot.folder)
    assert plot.revision == 0


def test_a_longer_name_gets_a_legend_that_fits(paper, unconfined):
    table("Net", "Net-S", "Net-L", "Base")
    plot = figloom.plot("curves.csv", x="step", y="score", by="method", kind="line", width="column")
    figloom.rename("Net", "Hierarchical Swift", plot.folder)
    assert drawn(plot, "legend", "columns") < 4 and plot.check() == []


def test_a_name_in_a_macro_is_replaced(paper):
    box = {"id": "a", "kind": "box", "label": r"$\ours$"}
    Path("a.json").write_text(json.dumps({"macros": {"ours": r"\mathrm{FastNet}"}, "root": box}))
    figloom.rename("FastNet", "Swift", figloom.new("a.json", out="a").folder)
    assert "{Swift}" in Path("a/figure.json").read_text()


def test_the_file_overrules_the_venue_of_the_latex(look):
    Path("main.tex").write_text(r"\documentclass{llncs}\begin{document}FastNet\end{document}")
    assert drawn(boxes(source="main.tex"), "figure", "venue") == "ICML"
    assert "venue" in [each.kind for each in figloom.check("main.tex")]
