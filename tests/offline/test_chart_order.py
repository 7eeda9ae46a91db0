"""Names that stand for amounts are drawn from the lowest up, whatever order the table has."""

import random

import pandas as pd
import pytest

from figloom.core.chart import ChartSpec
from figloom.offline.chart.axes import category_axes
from figloom.offline.chart.ordering import in_order
from figloom.offline.chart.planning import plan
from tests.support.plots import Plot

SCALES = [
    "<5|5-9|10-17|18-24|65+",
    "under 18|18 to 24|25–64|65 and over|Unknown",
    "0|1|2|3-5|6 or more",
    "≤5|5|>5",
    "<1 year|1-4 years|5-14 years|15+ years",
    "Under 18|18-24 years old|25 years or older",
    "0-6 months|6 months to 1 year|1-2 years|>2 years",
    "Less than $5,000|$5,000-$19,999|$20,000 - $99,999|$100,000+|Prefer not to say",
    "<500|500-1k|5-20k|20k-1M",
    "(-inf, 0.0]|(0.0, 5.0]|(5.0, 10.0]|(10.0, inf]",
    "(50,100]|(100,200]|(200,1000]",
    "below -10|-10 to -5|-5-0|0-5",
    "0-5%|5%-10%|10-<50%",
    "BMI <18.5|BMI 18.5-25|BMI ≥25",
    "Placebo|5 mg|10 mg|100 mg",
    "Baseline|Week 2|Week 10",
    "30 min|2 h|1 day",
]
NAMES = [
    "Llama 3-8B|Llama 2-70B|Llama 2-7B",
    "ResNet-50|ResNet-18|ResNet-101",
    "Run 3|Run 1|Run 2",
    "3-1|2-0|1-0",
    "500 mg|1 g|5 mg",
    "Total|0-17|18+",
    "Ours|Large|Small|8 bit|4 bit",
]


@pytest.mark.parametrize("scale", SCALES)
def test_bands_and_amounts_rise(scale):
    rising = scale.split("|")
    mixed = [random.Random(seed).sample(rising, len(rising)) for seed in range(5)]
    for cells in [rising, rising[::-1], *mixed]:
        if "|".join(cell for cell in rising if any(map(str.isdigit, cell))) not in "|".join(cells):
            assert in_order(cells) == rising
    assert in_order(rising) == rising


@pytest.mark.parametrize("names", NAMES)
def test_other_names_keep_the_order_of_the_table(names):
    assert in_order(names.split("|")) == names.split("|")


@pytest.mark.parametrize("caption", ["Cases by age", "Line plot of cases by age"])
def test_age_bands_are_drawn_in_order(tmp_path, caption):
    plot = Plot(tmp_path, "age,cases\n18-24,3\n5-9,2\n65+,4\n<5,1\n")
    drawn = [line.split(",")[2:4] for line in plot.values(plot.chart(caption))]
    assert drawn == [["<5", "1"], ["5-9", "2"], ["18-24", "3"], ["65+", "4"]]


def test_a_column_for_each_band_is_drawn_in_order():
    frame = pd.DataFrame({"town": ["A", "B"], "10-14": [3, 4], "5-9": [2, 3], "<5": [2, 2]})
    assert plan(ChartSpec(), "Cases by town", [frame]).values == ["<5", "5-9", "10-14"]


def test_bare_bands_have_their_column_named():
    frame = pd.DataFrame({"age": ["<5", "5–9", "10+", "Unknown"], "cases": [1, 2, 3, 9]})
    chart = plan(ChartSpec(), "Cases by age", [frame])
    assert 'ax.set_xlabel("Age")' in category_axes(chart, chart.panels[0], "names")
