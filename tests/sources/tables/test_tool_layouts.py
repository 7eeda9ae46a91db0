import json

import openpyxl
import pandas as pd
import pytest

from figloom.core.errors import InputError
from figloom.sources.tables.files import read_tables


@pytest.fixture
def table(tmp_path):
    def read(text, name="t.csv"):
        (tmp_path / name).write_text(text)
        return read_tables([tmp_path / name])[0]

    return read


def rows(table):
    return table.frame.to_csv(index=False, float_format="%g").splitlines()


LAYOUTS = {
    "wandb.csv": (
        "Step,red-1 - acc,red-1 - acc__MIN,red-1 - acc__MAX,sky-2 - acc,sky-2 - acc__MIN,"
        "sky-2 - acc__MAX\n1,5,5,5,6,6,6\n2,7,7,7,,,\n",
        "Step,run,acc|1,red-1,5|2,red-1,7|1,sky-2,6",
    ),
    "wandb groups.csv": (
        "Step,lr: a - acc,lr: a - acc__MIN,lr: a - acc__MAX\n1,5,4,7\n2,7,6,8\n",
        "Step,run,acc,acc min,acc max|1,lr: a,5,4,7|2,lr: a,7,6,8",
    ),
    "folds.csv": (
        "model,auc_fold0,auc_fold1\nA,1,2\nB,3,4\n",
        "model,fold,auc|A,0,1|B,0,3|A,1,2|B,1,4",
    ),
    "runs.csv": ("model,Run 1,Run 2\nA,1,2\nB,3,4\n", "model,run,value|A,1,1|B,1,3|A,2,2|B,2,4"),
    "repeated.csv": (
        "h,WT,WT,KO,KO\n0,1,2,3,4\n6,5,6,7,\n",
        "h,replicate,WT,KO|0,1,1,3|6,1,5,7|0,2,2,4|6,2,6,",
    ),
    "prism.csv": (
        "h,WT,,KO,\n0,1,2,3,4\n6,5,6,7,8\n9,1,1,2,2\n",
        "h,replicate,WT,KO|0,1,1,3|6,1,5,7|9,1,1,2|0,2,2,4|6,2,6,8|9,2,1,2",
    ),
    "prism subcolumns.csv": (
        "h,WT:Y1,WT:Y2\n0,1,2\n6,5,6\n",
        "h,replicate,WT|0,1,1|6,1,5|0,2,2|6,2,6",
    ),
    "no replicates.csv": ("n,top1,top5,day1,day2\nA,1,2,3,4\n", "n,top1,top5,day1,day2|A,1,2,3,4"),
    "lightning.csv": (
        "epoch,step,train_loss,val_loss\n0,9,2,\n0,19,1.5,\n0,19,,1.8\n",
        "epoch,step,train_loss,val_loss|0,9,2,|0,19,1.5,1.8",
    ),
    "fastai.csv": (
        "epoch,loss,time\n0,3,00:04\n1,2,00:05\nepoch,loss,time\n0,1,00:07\n1,0.5,00:07\n",
        "epoch,loss,time,part|0,3,00:04,Part 1|1,2,00:05,Part 1"
        "|0,1,00:07,Part 2|1,0.5,00:07,Part 2",
    ),
    "sweep.csv": (
        "lr,step,loss\n1,1,9\n1,2,8\n1,3,7\n2,2,6\n2,3,5\n2,4,4\n",
        "lr,step,loss|1,1,9|1,2,8|1,3,7|2,2,6|2,3,5|2,4,4",
    ),
    "merged.csv": (
        "site,crop,yield\nEast,Oats,1\n,Rye,2\nWest,Oats,3\n,Rye,4\n",
        "site,crop,yield|East,Oats,1|East,Rye,2|West,Oats,3|West,Rye,4",
    ),
    "only blank.csv": (
        "site,crop,yield\nEast,Oats,1\n,Rye,2\nWest,Corn,3\n",
        "site,crop,yield|East,Oats,1|,Rye,2|West,Corn,3",
    ),
    "units.csv": ("net,f1,cost\n,-,$\nA,1,2\nB,3,4\n", "net,f1,cost ($)|A,1,2|B,3,4"),
    "versions.csv": ("python,ms\n3.9,1\n3.10,2\n", "python,ms|3.9,1|3.10,2"),
    "blocks.md": (
        "|net|f1|\n|-|-|\n|**Small**||\n|A|1|\n|B|2|\n|**Large**||\n|A|3|\n|B|4|\n",
        "block,net,f1|Small,A,1|Small,B,2|Large,A,3|Large,B,4",
    ),
    "missing.md": ("|net|f1|\n|-|-|\n|A|1|\n|B||\n|C|3|\n", "net,f1|A,1|B,|C,3"),
    "blocks.tex": (
        r"\begin{tabular}{lc}Net & F1\\ \multicolumn{2}{l}{Open}\\ A & 1\\"
        r"\multicolumn{2}{l}{Closed}\\ B & 2\\ \end{tabular}",
        "block,Net,F1|Open,A,1|Closed,B,2",
    ),
    "multirow.tex": (
        "\\begin{tabular}{llc}Set & Net & F1\\\\\n & A & 1\\\\\n\\multirow{-2}{*}{X} & B & 2\\\\\n"
        " & A & 3\\\\\n\\multirow{-2}{*}{Y} & B & 4\\\\ \\end{tabular}",
        "Set,Net,F1|X,A,1|X,B,2|Y,A,3|Y,B,4",
    ),
    "siunitx.tex": (
        r"\begin{tabular}{lS[table-format=2.1(1)]r}Net & {F1} & {Time}\\"
        r"A & 71.2(4) & \SI{12}{\milli\second}\\ B & \bfseries 80.5(12) & \qty{1.5}{\second}\\"
        r"\end{tabular}",
        "Net,F1,F1 ±,Time (ms)|A,71.2,0.4,12|B,80.5,1.2,1500",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_a_tool_writes_becomes_a_plain_table(table, name):
    text, expected = LAYOUTS[name]
    assert rows(table(text, name)) == expected.split("|")


@pytest.mark.parametrize("keys", [["net"], ["net", "set"]])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_pandas_group_by_is_read_as_it_was_made(tmp_path, keys, suffix):
    runs = pd.DataFrame({"net": [*"AAAABBBB"], "set": [*"xxyyxxyy"], "f1": [1, 2, 4, 8] * 2})
    grouped = runs.groupby(keys).agg({"f1": ["mean", "max"]})
    (grouped.to_csv if suffix == "csv" else grouped.to_excel)(tmp_path / f"t.{suffix}")
    expected = grouped.set_axis(["f1 mean", "f1 max"], axis=1).reset_index().to_dict("list")
    assert read_tables([tmp_path / f"t.{suffix}"])[0].frame.to_dict("list") == expected


def test_a_restarted_run_keeps_its_later_rows_and_says_so(table):
    logged = zip([1, 2, 3, 4, 3, 4, 5], [9, 8, 70, 90, 7, 6, 5], strict=True)
    lines = [f"{1.7e9 + n},{step},{value}" for n, (step, value) in enumerate(logged)]
    read = table("\n".join(["Wall time,Step,Value", *lines]))
    assert read.frame["Value"].tolist() == [9, 8, 7, 6, 5]
    assert "restarted at Step 3: the 2 earlier rows" in read.remarks[0]


def test_the_trainers_totals_are_no_part_of_its_curve(table):
    log = [{"step": 5, "loss": 2}, {"step": 9, "loss": 1}, {"step": 9, "eval_loss": 3}]
    log.append({"step": 9, "train_loss": 1.5, "train_runtime": 60})
    read = table(json.dumps({"global_step": 9, "log_history": log}), "trainer_state.json")
    assert rows(read) == ["step,loss,eval_loss", "5,2,", "9,1,3"]


def test_what_a_sheet_hides_is_left_out_and_named(tmp_path):
    book = openpyxl.Workbook()
    for row in [["site", "old", "size", "n"], ["A", 1, 7, 2], ["B", 1, None, 3], ["C", 1, 9, 99]]:
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.active.row_dimensions[4].hidden = book.active.column_dimensions["B"].hidden = True
    book.save(tmp_path / "t.xlsx")
    (read,) = read_tables([tmp_path / "t.xlsx"])
    assert rows(read) == ["site,size,n", "A,7,2", "B,7,3"]
    assert "left out: row 4, column B." in read.remarks[0]


def with_cell(cell, name):
    if name.endswith(".md"):
        return f"| net | f1 |\n|---|---|\n| A | 5 |\n| B | 6 |\n| C | {cell} |\n"
    return rf"\begin{{tabular}}{{lr}} net & f1\\ A & 5\\ B & 6\\ C & {cell}\\ \end{{tabular}}"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *(("t.md", cell) for cell in ("10<sup>3</sup>", "**71.2**<sup>1</sup>", "71<sub>3</sub>")),
        *(("t.md", cell) for cell in ("71<br>300", "71.2[1](https://example.org)")),
        *(("t.tex", cell) for cell in (r"71.2\textsuperscript{1}", r"71\std{3}", r"\res{71}{3}")),
        ("t.tex", r"71{\tiny 3}"),
    ],
)
def test_two_numbers_that_markup_parts_never_run_into_one(table, name, cell):
    with pytest.raises(InputError, match="is not a number"):
        table(with_cell(cell, name), name)


@pytest.mark.parametrize(
    ("name", "cell", "number"),
    [
        ("t.md", "2×10<sup>-3</sup>", 0.002),
        ("t.md", "71.2<sub>±0.3</sub>", 71.2),
        ("t.tex", r"\scalebox{0.8}{7}", 7),
        ("t.tex", r"\sout{70}71", 71),
        ("t.tex", r"71{\tiny$\pm$3}", 71),
        ("t.tex", r"1{,}234.5", 1234.5),
    ],
)
def test_a_number_is_read_through_its_markup(table, name, cell, number):
    assert table(with_cell(cell, name), name).frame["f1"].tolist() == [5, 6, number]


def test_a_header_keeps_its_whole_unit(table):
    text = with_cell("7", "t.tex").replace("f1", r"Dose (\si{\milli\mole\per\litre})")
    assert list(table(text, "t.tex").frame) == ["net", "Dose (mmol/L)"]
