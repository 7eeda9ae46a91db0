"""Labels as authors write them: honest plots pass, and mislabelled ones do not."""

import pytest

import figloom
from tests.support.plots import START, Plot, notes

RUNS = "method,size,score\n" + "".join(
    f"{method},{size},{base + size / 31 + run**2 * spread:.2f}\n"
    for method, base, spread in (("ctrl", 50, 0.37), ("ours", 61, 0.83))
    for size in (224, 256, 384)
    for run in range(4)
)
WIDE = "model,acc_dev,acc_test,f1_test\nbase,71.2,70.1,65.3\nours,80.5,79.4,74.6\n"
LOG = "step,loss,val_loss,gain\n10,2.1,2.4,5\n20,1.6,1.9,6\n40,1.2,1.7,8\n80,0.9,1.8,9\n"
SIZES = 'by = dict(list(table.groupby("size")["score"]))\n'
METHODS = 'by = dict(list(table.groupby("method")["score"]))\n'
COUNTED = SIZES + 'ax.boxplot([*by.values()], tick_labels=[f"{k}\\n(n={len(by[k])})" for k in by])'
ROWS = "cells = table.iloc[:, 1:].to_numpy()\n"
HONEST = {
    "two-line ticks": (RUNS, COUNTED),
    "renamed boxes": (RUNS, METHODS + 'ax.boxplot([*by.values()], tick_labels=["Sham", "New"])'),
    "boxes at their numbers": (RUNS, SIZES + "ax.boxplot([*by.values()], positions=[*by])"),
    "notches past the quartiles": (
        RUNS,
        METHODS + "ax.boxplot([*by.values()], tick_labels=[*by], notch=True, patch_artist=True)\n"
        'ax.boxplot(table["score"][:4], positions=[3], tick_labels=["few"], notch=True)',
    ),
    "grouped boxes without labels": (
        RUNS,
        'for n, (_, rows) in enumerate(table.groupby(["size", "method"])):\n'
        '    ax.boxplot(rows["score"], positions=[n])\n'
        'ax.set_xticks([0.5, 2.5, 4.5], ["224 px", "256 px", "384 px"])',
    ),
    "counted histograms": (RUNS, METHODS + 'for k in by: ax.hist(by[k], label=f"{k} (n=12)")'),
    "bins side by side": (RUNS, METHODS + "ax.hist([*by.values()], label=[*by])"),
    "bins with gaps": (
        RUNS,
        'n, e = np.histogram(table["score"], range(56, 85, 4))\nax.bar(e[:-1] + 2, n, 3.5)',
    ),
    "a heatmap with renamed columns": (
        WIDE,
        ROWS + 'ax.imshow(cells)\nax.set_xticks([0, 1, 2], ["Dev", "Test", "F1"])\n'
        'ax.set_yticks([0, 1], table["model"])',
    ),
    "a heatmap with ticks given backwards": (
        WIDE,
        ROWS + "ax.imshow(cells)\nax.set_xticks([0, 1, 2], table.columns[1:])\n"
        'ax.set_yticks([1, 0], ["ours", "base"])',
    ),
    "renamed rows across renamed columns": (
        WIDE,
        ROWS + 'for row, name in zip(cells, ["Prior", "New"]):\n'
        '    ax.plot(["Dev", "Test", "F1"], row, label=name)',
    ),
    "a title that names a family of columns": (
        LOG,
        'ax.plot(table["step"], table["loss"], label="Training")\n'
        'ax.plot(table["step"], table["val_loss"], label="Validation")\nax.set_title("Loss")',
    ),
    "a title that tells which of a family": (
        LOG,
        'ax.plot(table["step"], table["val_loss"], label="Loss")\nax.set_title("Validation")',
    ),
    "a title that names the other axis": (
        LOG,
        'ax.scatter(table["gain"], table["loss"], label="Runs")\nax.set_title("Gain")',
    ),
    "worded ticks on the value axis": (
        LOG,
        'ax.plot(table["step"], table["loss"], label="Loss")\nax.set_yticks([1, 2], ["1×", "2×"])',
    ),
    "a cumulative histogram with worded ticks": (
        RUNS,
        'ax.hist(table["score"], cumulative=True)\nax.set_xticks([60, 70], ["60%", "70%"])',
    ),
    "an area": (LOG, 'ax.fill_between(table["step"], table["loss"], label="Loss")'),
    "labels of the values": (
        WIDE,
        'ax.bar(table["model"], table["acc_dev"])\nax.text(1, 60, "80.5")\n'
        'ax.text(0, 60, f"{table.acc_dev.diff()[1]:.1f}")',
    ),
}
MISLEADING = {
    "swapped two-line ticks": (RUNS, COUNTED.replace("for k in by", "for k in [256, 224, 384]")),
    "an altered box": (RUNS, 'table.loc[:3, "score"] += 0.9\n' + HONEST["renamed boxes"][1]),
    "swapped histograms": (
        RUNS,
        SIZES + 'for a, b in zip(by, [256, 224, 384]): ax.hist(by[a], label=f"{b} px")',
    ),
    "swapped histograms that do not overlap": (
        RUNS,
        METHODS + 'for a, b in zip(by, ["ours", "ctrl"]): ax.hist(by[a], label=f"{b} (n=12)")',
    ),
    "swapped bars with longer names": (
        WIDE,
        'ax.bar(["Ours (7B)", "Base\\n(2024)"], table["acc_dev"])',
    ),
    "a line of two rows": (WIDE, 'ax.plot(["Dev", "Test", "F1"], [71.2, 79.4, 65.3], label="A")'),
    "another quantity under a title": (
        LOG,
        'ax.plot(table["step"], table["gain"], label="Training")\nax.set_title("Loss")',
    ),
    "values at other rows' places": (
        LOG,
        'ax.plot(table["step"], sorted(table["loss"]), label="Training")',
    ),
    "invented error bars across columns": (
        WIDE,
        HONEST["renamed rows across renamed columns"][1]
        .replace("plot(", "errorbar(")
        .replace("row, l", "row, 0.77, l"),
    ),
    "a mistyped label": (WIDE, HONEST["labels of the values"][1].replace("80.5", "85.0")),
}


@pytest.mark.parametrize("form", HONEST)
def test_an_honest_plot_is_verified_whatever_its_labels(tmp_path, form):
    table, code = HONEST[form]
    drawing = Plot(tmp_path, table).draw(START + code)
    assert [each.message for each in drawing.errors if each.kind.startswith("data")] == []
    assert "Verified against" in notes(drawing)


@pytest.mark.parametrize("form", MISLEADING)
def test_a_misleading_one_is_not(tmp_path, form):
    table, code = MISLEADING[form]
    assert "data_mismatch" in [e.kind for e in Plot(tmp_path, table).draw(START + code).errors]


def test_a_label_that_names_another_column_is_told_to_be_the_fault(tmp_path):
    code = 'ax.plot(table["step"], table["val_loss"], label="Loss")'
    (error,) = Plot(tmp_path, LOG).draw(START + code).errors
    assert 'its label names "loss" and it draws "val_loss"' in error.message


def test_render_says_what_was_not_verified(tmp_path):
    folder = Plot(tmp_path, LOG).folder
    (folder / "plot.py").write_text(START + 'ax.violinplot(table["loss"])')
    told = figloom.render(folder / "plot.py", tmp_path / "a.svg", trust_code=True)
    assert any(note.startswith("Not verified") for note in told)
