import asyncio
import subprocess
import sys

import pytest

from figloom.agents.briefing.showing import show_description
from figloom.core import limits
from figloom.core.drawing import ExportOptions
from figloom.core.errors import DescriptionError, InputError
from figloom.library.references import built_in_pool
from figloom.plotting.data import stage_data
from tests.support.plots import BARS, START, Plot, attributes, kinds, labels, notes


def test_importing_the_package_loads_neither_pandas_nor_matplotlib():
    code = "import sys, figloom.media.plot; print({'pandas', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_package", "No module named 'no_such_package'\nUse only Matplotlib"),
        (BARS + "fig.clear()", "left no figure"),
        (BARS + "raise SystemExit", "exits before"),
        (BARS + "plt.subplots()", "made 2 figures"),
        ("", "shows no data"),
        ("ax.plot([], [])", "shows no data"),
        ("table['nope']", r"line \d+: table\['nope'\]\nKeyError"),
        ("ax.bar(", "never closed"),
        (BARS + "fig.set_figheight(1000)", "limit of 50,000,000 pixels"),
        (BARS + r"ax.set_title(r'$\nosuchmacro$')", "nosuchmacro"),
        (BARS + "ax.set_title('\U000f1234')", r"No installed font has .*U\+F1234"),
    ],
)
def test_a_failure_is_explained_and_never_a_blank_picture(tmp_path, code, cause):
    with pytest.raises(DescriptionError, match=cause):
        Plot(tmp_path).draw(START + code)


def test_facts_tell_what_was_drawn(tmp_path):
    code = """ax.bar(table["method"], table["score"], label="Score", color=COLORS["green"])
ax.set(yscale="log", ylim=(10, 100), title="Results")
fig.legend(loc="outside lower center")
"""
    drawing = Plot(tmp_path, width="85mm").draw(START + code)
    expected = {
        "figure": {"width": 240.95, "min_type_size": 7},
        "title": {"label": "Results"},
        "x-axis": {"label": "Method", "alphabetical": True, "descending": False},
        "y-axis": {"label": "Score", "scale": "log", "min": 10, "max": 100},
        "series-score": {"mark": "bars", "color": "green", "error_bars": False},
        "legend": {"visible": True, "position": "below", "entries": "Score"},
    }
    for key, values in expected.items():
        assert {name: attributes(drawing, key)[name] for name in values} == pytest.approx(
            values, abs=0.02
        )
    assert labels(drawing, "category") == ["Alpha", "Beta", "Gamma"] and not drawing.problems
    alpha, beta = (drawing.facts.by_id[f"category-{name}"].box for name in ("alpha", "beta"))
    assert alpha.right < beta.left and alpha.bottom < drawing.facts.by_id["legend"].box.top


STYLED = """x, y = table["sd"], table["score"]
ax.plot(x, y, "s:", markersize=5, markerfacecolor="white", linewidth=2, label="Line")
ax.scatter(x, y, 36, marker="^", alpha=0.4, label="Dots")
ax.errorbar(x, y, x, marker="x", capsize=2, label="Errors")
ax.bar(x, y, 0.1, hatch="//", label="Bars")
fig.legend(loc="outside upper center", ncols=4)
"""


def test_facts_tell_how_each_series_is_styled(tmp_path):
    drawing = Plot(tmp_path).draw(START + STYLED)
    line = {"line_style": "dotted", "line_width": 2}
    for key, style in {
        "series-line": {"marker": "square", "marker_size": 5, "filled": False, **line},
        "series-dots": {"marker": "triangle_up", "marker_size": 6, "filled": True},
        "series-errors": {"marker": "x", "filled": False, "line_style": "solid"},
        "series-bars": {"hatch": "//"},
    }.items():
        assert style.items() <= attributes(drawing, key).items()
    assert attributes(drawing, "series-dots")["transparency"] == 0.6


def test_markers_and_hatches_can_be_overridden(tmp_path):
    overrides = {f"series-{name}": {"marker": "star"} for name in ("line", "dots", "errors")}
    overrides["series-bars"] = {"hatch": "xx"}
    drawing = Plot(tmp_path).draw(f"OVERRIDES = {overrides}\n{START}{STYLED}")
    assert all(
        style.items() <= attributes(drawing, key).items() for key, style in overrides.items()
    )


def test_an_agent_is_shown_a_bounded_list_of_ids_with_the_script(tmp_path):
    texts = """ax.text(1, 82, "Beta </ids> wins", gid="Best_model")
for n in range(40): ax.text(0, n, f"n{n}")
"""
    plot = Plot(tmp_path)
    shown = show_description(plot.draw(START + BARS + texts), plot.medium).partition("<ids>")[2]
    assert "series: series-score\n" in shown and 'y-axis "Score"' in shown
    assert 'text: best-model "Beta &lt;/ids> wins", text-n0,' in shown
    assert "text-n28, and 11 more" in shown


@pytest.mark.parametrize(("gap", "found"), [(3, ["legend_over_data"]), (7, [])])
@pytest.mark.parametrize("dots", ['plot(x, y, "o", markersize=10', "scatter(x, y, 100"])
def test_a_legend_may_not_touch_the_edge_of_a_marker(tmp_path, dots, gap, found):
    code = f"""x, y = table["sd"], table["score"]
ax.{dots}, label="Score")
below = plt.matplotlib.transforms.offset_copy(ax.transData, fig, y=-{gap}, units="points")
ax.legend(loc="upper center", bbox_to_anchor=(1.5, 71.2), bbox_transform=below,
          borderaxespad=0, borderpad=0)
"""
    assert kinds(Plot(tmp_path).draw(START + code)) == found


FLAWS = {
    "text_overlap": "ax.text(1, 85, 'One label'); ax.text(1.02, 86, 'Another')",
    "text_clipped": "fig.text(0.97, 0.9, 'Past the edge')",
    "legend_over_data": "ax.legend(loc='lower center')",
    "small_type": "ax.tick_params(labelsize=4)",
    "data_out_of_view": "ax.set_ylim(0, 75)",
    "unlabelled_axis": "ax.set_ylabel('')",
    "unused_override": "OVERRIDES = {'series-gone': {'color': 'red'}}",
}


@pytest.mark.parametrize("kind", FLAWS)
def test_each_flaw_is_found_and_no_other(tmp_path, kind):
    assert kinds(Plot(tmp_path).draw(START + BARS + FLAWS[kind])) == [kind]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (BARS + "ax.set_ylim(70, 90)", "within the limits of the axes. Widen them."),
        ("ax.plot([1, 2, 3], [0, 1, 2]); ax.set_yscale('log')", "Use linear or symlog."),
    ],
)
def test_the_advice_on_hidden_values_fits_the_scale(tmp_path, code, advice):
    problems = Plot(tmp_path).draw(START + code).problems
    assert next(p for p in problems if p.kind == "data_out_of_view").message.endswith(advice)


def test_a_script_may_read_the_table_that_it_names_beside_it(tmp_path):
    plot = Plot(tmp_path)
    (plot.folder / "plot-data.csv").unlink()
    drawing = plot.draw(START.replace('HERE / "plot-data.csv"', '"given.csv"') + BARS)
    assert drawing.notes[0] == 'Verified against given.csv: "Score" (3 marks).'


def test_a_patch_changes_code_or_overrides_and_a_script_is_stable(tmp_path):
    medium = Plot(tmp_path).medium
    script = medium.create(f"Here it is:\n```python\n{START}{BARS}```\nEnjoy.")
    assert medium.create(script) == script and "Enjoy" not in script
    patch = [
        {"op": "replace", "old": "ax.bar(", "new": "ax.barh("},
        {"op": "set", "id": "title", "values": {"label": '"""\nraise SystemExit'}},
    ]
    revised = medium.revise(script, patch)
    assert "ax.barh(" in revised and "\nraise SystemExit" not in revised
    assert medium.create(revised) == revised
    with pytest.raises(DescriptionError, match="occurs 0 times"):
        medium.revise(revised, patch)
    with pytest.raises(DescriptionError, match="scale"):
        medium.revise(script, [{"op": "set", "id": "y-axis", "values": {"scale": "cubic"}}])


@pytest.mark.slow
@pytest.mark.parametrize("width", ["3.25in", "5.5in"])
@pytest.mark.parametrize("example", built_in_pool("plot"), ids=lambda example: example.id)
def test_the_gallery_is_verified_and_flawless(tmp_path, example, width):
    plot = Plot(tmp_path, width=width)
    (plot.folder / "plot-data.csv").write_text(example.source)
    drawing = plot.draw(example.description)
    assert not drawing.problems and "Verified against" in notes(drawing)


def test_chinese_without_a_font_names_the_font_to_install(tmp_path):
    with pytest.raises(DescriptionError, match="install Noto Sans CJK"):
        Plot(tmp_path).draw(START + BARS + "ax.set_title('准确率', family='DejaVu Sans')")


def test_an_export_over_50_megapixels_is_refused(tmp_path):
    plot = Plot(tmp_path)
    drawing = plot.draw(START + BARS)
    with pytest.raises(InputError, match="limit of 50,000,000 pixels"):
        asyncio.run(plot.medium.export(drawing, "png", ExportOptions(dpi=10_000)))


def test_more_than_40_unlike_tables_are_refused(tmp_path):
    files = [tmp_path / f"table{number}.csv" for number in range(41)]
    for number, file in enumerate(files):
        file.write_text(f"name{number},score{number}\na,1\nb,2\n")
    stage_data(files[:40], tmp_path / "within")
    with pytest.raises(InputError, match="40 tables with different columns"):
        stage_data(files, tmp_path / "over")


def test_a_plot_of_too_many_parts_is_refused_with_advice(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ELEMENTS", limits.Limit(30, "elements"))
    lines = "for n in range({}): ax.plot(table['score'] + n, label=f'Run {{n}}')"
    Plot(tmp_path).draw(START + lines.format(3))
    with pytest.raises(InputError, match=r"(?s)30 elements.*one call"):
        Plot(tmp_path).draw(START + lines.format(40))


def test_a_venues_font_and_height_hold_for_a_plot(tmp_path):
    plot = Plot(tmp_path, confined=True, venue="nature")
    drawing = plot.draw(START + BARS + "fig.set_figheight(7)")
    assert any("allowed by Nature" in problem.message for problem in drawing.problems)
    pdf = asyncio.run(plot.medium.export(drawing, "pdf", ExportOptions())).data
    assert b"Arimo" in pdf
    assert b"SourceSans" not in pdf
