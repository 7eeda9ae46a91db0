"""An axis is named by its column, its table or its caption, or for want of those "Value"."""

import io

import pandas as pd
import pytest

from figloom.core.chart import ChartSpec
from figloom.offline.chart.axes import numeric_axes
from figloom.offline.chart.planning import plan

YEARS = "land,2020,2021,2022\nPeru,1,2,3\nMali,2,3,4\n"
STRAINS = "day,WT,mutant\n1,1,2\n2,2,3\n3,4,5\n"
LONG = "net,metric,value\nBig,accuracy,7\nBig,latency_ms,3\nTiny,accuracy,8\nTiny,latency_ms,4\n"
TASKS = "Model,QA,Maths,Code\nAlpha,50,60,70\nBeta,55,65,75\n"
LABELS = [
    (YEARS, "Exports have grown since 2020", "Exports"),
    (YEARS, "Exports rose in Peru", "Exports"),
    (YEARS, "Trends in youth unemployment, 2020–2022", "Youth unemployment"),
    (YEARS, "Export trends in Peru", "Export"),
    (YEARS, "Evolution of CO2 emissions (Mt) in Peru and Mali", "CO2 emissions (Mt)"),
    (YEARS, "Peru's exports over time", "Exports"),
    (YEARS, "GDP per capita by land", "GDP per capita"),
    (YEARS, "Overview. Exports of each land.", "Exports"),
    (YEARS, "Trends in Peru", "Value"),
    (YEARS, "Results", "Value"),
    (STRAINS, "Growth curves of WT and mutant", "Growth"),
    (STRAINS, "WT and mutant colony diameter over days", "Colony diameter"),
    (STRAINS, "Time course of glucose uptake in WT and mutant", "Glucose uptake"),
    (STRAINS, "Mutant grows faster than WT", "Value"),
    (LONG, "Latency of each net", "Latency (ms)"),
    ("land,indicator,unit,value\nA,Rent,USD,7\nB,Rent,USD,6\n", "Results", "Rent (USD)"),
    (TASKS, "Benchmark results (accuracy, %)", "Accuracy"),
    ("policy,regret,EM\nAlpha,50,60\nBeta,55,65\n", "Regret and EM", "Regret and EM"),
    ("system,p50_ms,p99_ms\nAlpha,5,9\nBeta,6,12\n", "Results", "Time (ms)"),
    ("arm,sbp_before,sbp_after\nX,140,130\nY,141,120\n", "Results", "SBP"),
    ("well,Depth (m)\nN,3\nS,4\n", "Depth by well", "Depth (m)"),
    ("net,params_m\nBig,30\nTiny,4\n", "Parameters by net", "Parameters (M)"),
]


def planned(table, caption="", **flags):
    return plan(ChartSpec(**flags), caption, [pd.read_csv(io.StringIO(table))])


@pytest.mark.parametrize(("table", "caption", "label"), LABELS, ids=[each[1] for each in LABELS])
def test_an_axis_has_the_best_name_that_is_given(table, caption, label):
    chart = planned(table, caption)
    assert [panel.label for panel in chart.panels] == [label]
    assert any("Nothing names" in note for note in chart.notes) == (label == "Value")


def test_a_long_table_names_the_rows_that_flags_pick():
    assert planned(LONG, y="value", where="metric=accuracy").panels[0].label == "Accuracy"


def test_a_tick_keeps_all_its_digits():
    chart = planned("n,ms\n65536,1\n262144,2\n1048576,3\n", x="n", y="ms", kind="line", log="x")
    assert '["65536", "262144", "1048576"]' in "".join(numeric_axes(chart, chart.panels[0]))
