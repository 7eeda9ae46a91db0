"""A caption is understood or refused, and every reading that a refusal offers can be drawn."""

import io
import random
import shlex
from itertools import product

import pandas as pd
import pytest

from figloom.core.chart import ChartSpec, UnsettledChart
from figloom.core.errors import InputError
from figloom.offline.chart.planning import plan

chance = random.Random(0)


def table(header, keys, measures=1):
    rows = [[*key, *(round(chance.uniform(40, 90), 2) for _ in range(measures))] for key in keys]
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


NETS, SETS = ["Plain", "Pruned", "Ours"], ["Birds", "Cars", "Food"]
TABLES = {
    "seeds": table("dataset,model,seed,accuracy,latency", product(SETS, NETS, range(3)), 2),
    "curves": table("model,seed,epoch,loss,val_loss", product(NETS, range(2), range(1, 9)), 2),
    "rats": table(
        "rat,diet,sex,week,weight_g",
        [
            (f"r{d[0]}{n}", d, "FM"[n % 2], w)
            for d in ("Chow", "Fat")
            for n in range(4)
            for w in (0, 2, 4)
        ],
    ),
    "doses": table("drug,dose_uM,replicate,viability (%)", product("XY", (1, 10, 100), (1, 2))),
    "wide": table("Model,QA,Maths,Code", [[net] for net in NETS], 3),
    "regret": table("policy,regret,EM", [[f"Policy {c}"] for c in "BCDEF"], 2),
    "nameless": table("model,gizmo", [[net] for net in NETS]),
    "shops": table("shop,month,sales", product(["East", "West"], ["Mar", "Jan", "Apr", "Feb"])),
    "poll": "id,site,vote\n1,X,yes\n2,X,no\n3,X,yes\n4,Y,no\n5,Y,yes\n",
    "summary": "model,mean,std\nPlain,7,1\nOurs,8,2\n",
    "gaps": "model,task,f1\nPlain,short,9\nPlain,long,4\nOurs,short,8\nOurs,long,\n",
    "stray": "city,rent\nOslo,9\nRome,7\nBern,8\nRome,3\n",
    "lands": "land,region,rent\nA1,South,3\nB1,South,5\nC1,North,2\nD1,South,4\nE1,South,6\n",
    "prompts": table("model,shots,accuracy", product(NETS, (0, 1, 5))),
    "typed": "site,crop,kg\nEast,Oats,1\nEast,Rye,2\neast,Corn,3\n",
    "years": table("land,2020,2021,2022,2023", [["Peru"], ["Mali"]], 4),
    "wells": table(
        "well,date,depth_m",
        product("NS", [f"{y}-{m:02}-01" for y in (2021, 2022) for m in range(1, 13)]),
    ),
    "fields": table("crop,P_kg_ha,yield_t_ha", product(["Oats", "Rye"], (0, 40, 80))),
    "many": table("city,rent", [[f"Town {n}"] for n in range(100, 160)]),
}
BARS = "--x dataset --y accuracy --by model"
CURVES = "--x epoch --y val_loss --by model"
DOSES = "--x dose_uM --y 'viability (%)'"
UNDERSTOOD = [
    ("seeds", "Accuracy of each model (best in bold)", BARS),
    ("seeds", "Figure 2: Accuracy by model. Ours wins on Cars.", BARS),
    ("seeds", "Main results. Accuracy of three methods on three benchmarks.", BARS),
    ("seeds", "Ours achieves the best accuracy", BARS),
    ("seeds", "Accuracy by model, averaged over 3 seeds", BARS),
    ("seeds", "Accuracy by model, not including Cars", f"{BARS} --where dataset!=Cars"),
    (
        "seeds",
        "Accuracy with Cars and Food omitted",
        "--x model --y accuracy --where dataset!=Cars,Food",
    ),
    ("seeds", "Accuracy by model. Error bars show the s.e.m.", f"{BARS} --error sem"),
    ("seeds", "Accuracy on Food", "--x model --y accuracy --where dataset=Food"),
    (
        "seeds",
        "Accuracy by model, averaged over datasets",
        "--x model --y accuracy --aggregate mean",
    ),
    ("curves", "Validation loss over 8 epochs", CURVES),
    ("curves", "Loss on the validation set during training", CURVES),
    ("curves", "Validation loss in the first 4 epochs", f"{CURVES} --where epoch<=4"),
    ("curves", "Validation loss at epoch 3", "--x model --y val_loss --where epoch=3"),
    ("curves", "Final training loss", "--x model --y loss --where epoch=last"),
    (
        "curves",
        "Training vs. validation loss of Ours",
        "--x epoch --y loss --y val_loss --where model=Ours",
    ),
    ("rats", "Body weight of rats on two diets (n = 4)", "--x week --y weight_g --by diet"),
    (
        "rats",
        "Weight of female rats after 4 weeks",
        "--x diet --y weight_g --where sex=F --where week=4",
    ),
    ("doses", "Viability at 10 µM after 48 h", "--x drug --y 'viability (%)' --where dose_uM=10"),
    ("wide", "Accuracy of each model", "--x Model --y QA --y Maths --y Code"),
    ("regret", "Top 2 policies by regret", "--x policy --y regret --sort ascending --top 2"),
    ("regret", "Regret and exact match", "--x policy --y regret --y EM"),
    ("shops", "Total sales by shop", "--x shop --y sales --aggregate sum"),
    (
        "shops",
        "Sales from February to April",
        "--x month --y sales --by shop --where month=Feb,Mar,Apr",
    ),
    ("poll", "Percentage of yes votes by site", "--x site --y vote=yes --aggregate share"),
    ("lands", "Rent by region", "--x land --y rent --by region"),
    ("lands", "Rent outside the North", "--x land --y rent --where region!=North"),
    ("prompts", "Zero-shot accuracy", "--x model --y accuracy --where shots=0"),
    ("prompts", "Accuracy of Ours as shots grows", "--x shots --y accuracy --where model=Ours"),
    ("seeds", "Accuracy compared with Plain", BARS),
    ("seeds", "Accuracy with and without Pruned", BARS),
    ("seeds", "Mean accuracy per dataset", f"{BARS} --aggregate mean"),
    ("poll", "Number of rows by site", "--x site --aggregate count"),
    ("doses", "Viability at doses of 10 µM and above", f"{DOSES} --by drug --where dose_uM>=10"),
    ("doses", "Log–log plot of viability against dose", f"{DOSES} --by drug --log xy"),
    ("curves", "Validation loss from epoch 4 onwards", f"{CURVES} --where epoch>=4"),
    ("curves", "Validation loss in the last three epochs", f"{CURVES} --where epoch>5"),
    ("years", "Exports have grown since 2021", "--x land --y 2021 --y 2022 --y 2023"),
    ("years", "Exports of each land, 2020–2022", "--x land --y 2020 --y 2021 --y 2022"),
    ("wells", "Depth at each well, 2021–2022", "--x date --y depth_m --by well"),
    (
        "wells",
        "Depth at each well after 2021",
        "--x date --y depth_m --by well --where 'date=2022*'",
    ),
    ("fields", "Grain yield at 80 kg P/ha", "--x crop --y yield_t_ha --where P_kg_ha=80"),
    (
        "seeds",
        "Effect of the model on accuracy for Food",
        "--x model --y accuracy --where dataset=Food",
    ),
    ("seeds", "Accuracy by model (Food)", "--x model --y accuracy --where dataset=Food"),
    ("seeds", "Accuracy of three vision models on each held-out benchmark", BARS),
    ("seeds", "Quality (accuracy) of each model", BARS),
    ("rats", "Weight of rats treated with Fat", "--x week --y weight_g --by sex --where diet=Fat"),
    ("rats", "Weight at baseline by diet", "--x diet --y weight_g --where week=0"),
    ("seeds", "Accuracy before and after Pruned", BARS),
]
REFUSED = [
    ("seeds", "Accuracy by model, without outliers", "without", BARS),
    ("seeds", "Accuracy by model (excluding Cars)", "leaves out", "dataset!=Cars"),
    ("seeds", "Ours has higher accuracy and beats Plain on Cars", "remarks on", "dataset=Cars"),
    ("seeds", "Accuracy on Cars and Ships", "Ships", "dataset=Cars"),
    ("seeds", "Accuracy on Birdz", "Birdz", "dataset=Birds"),
    ("seeds", "Accuracy over 5 seeds", "speaks of 5", BARS),
    ("seeds", "Accuracy of the best model", "best", BARS),
    ("seeds", "Accuracy gain over Plain", "gain", "--y accuracy"),
    ("seeds", "Accuracy and recall by model", "recall", BARS),
    ("seeds", "Accuracy by model, 90% CI", "90% CI", "--error ci95"),
    ("seeds", "Speed of each model", "none of the columns", "--y latency"),
    ("seeds", "Mean accuracy of each model across datasets", "may merge", "--aggregate mean"),
    ("curves", "Mean validation loss by model", "every", "epoch=last"),
    ("curves", "Smoothed validation loss", "Smoothed", CURVES),
    ("curves", "Validation loss after epoch 3", "open what", "epoch>3"),
    ("nameless", "Best 2 models by gizmo", "highest or the lowest", "--sort ascending"),
    ("summary", "Mean by model with standard errors", "count is unknown", "--error std"),
    ("wide", "Scores by model, with error bars", "no errors or repeats", "--error none"),
    ("gaps", "Average F1 by model", "cover different rows", "task!=long"),
    ("stray", "Rent by city", "nothing marks them as repeats", "--aggregate mean"),
    ("lands", "Rent in tropical lands", "tropical lands", "region=South"),
    ("shops", "Winter sales", "Winter", "--x month"),
    ("seeds", "Accuracy of small models", "small models", BARS),
    ("typed", "kg by site and crop", 'both "East" and "east"', "--y kg"),
    ("fields", "Yield of untreated plots by crop", "untreated plots", "P_kg_ha=0"),
    ("fields", "Yield loss by crop", "but the column is", "--y yield_t_ha"),
    ("doses", "Half-life of each drug", "no column", "--x drug"),
    ("doses", "Viability at 10 nM", '"10" was not', "dose_uM=10"),
    ("doses", "Viability by dose. The dashed line marks 50%.", "dashed", DOSES),
    ("doses", "Viability by dose. Shading shows the SD.", "Shading", DOSES),
    ("seeds", "Accuracy by model; dots are single runs", "dots", BARS),
    ("seeds", "Accuracy (left axis) and latency (right axis)", "left axis", "--y latency"),
    ("seeds", "Cost–accuracy trade-off", "trade-off", "--y accuracy"),
    ("seeds", "Accuracy by model. Values are averaged over datasets.", "merges", "mean"),
    ("seeds", "Accuracy by model. Values are normalised.", "normalised", BARS),
    ("curves", "Validation loss (epochs 2–5)", "singles out", "epoch<=5"),
    ("curves", "Validation loss in the warm-up phase", "warm-up phase", CURVES),
    ("wells", "Annual depth at each well", "Annual", "--x date"),
    ("wells", "Depth at each well during the drought", "drought", "--x date"),
    ("years", "Change in exports between 2020 and 2023", "Change", "--y 2023"),
    ("seeds", "Accuracy of Plain and compressed models", "compressed", "model=Plain"),
    ("fields", "Untreated plots: yield by crop", "Untreated", "--y yield_t_ha"),
    ("years", "Peak exports of each land", "across columns", "--y 2020"),
    ("rats", "Weight doubling time by diet", "doubling", "--y weight_g"),
    ("fields", "Yield with the extra 40 kg P/ha", "extra", "--y yield_t_ha"),
    ("seeds", "Accuracy across the wildlife datasets", "wildlife datasets", BARS),
    ("many", "Rent by city", "too many", "--top 15"),
]


def planned(name, caption="", **flags):
    return plan(ChartSpec(**flags), caption, [pd.read_csv(io.StringIO(TABLES[name]))])


@pytest.mark.parametrize(("name", "caption", "flags"), UNDERSTOOD)
def test_a_caption_fills_the_same_specification_as_flags(name, caption, flags):
    spec = planned(name, caption).spec
    assert spec.changed(kind=None).flags() == shlex.split(flags)
    assert planned(name, **spec.model_dump()).spec == spec


@pytest.mark.parametrize(("name", "caption", "cause", "offered"), REFUSED)
def test_what_is_left_open_is_refused_with_readings_that_work(name, caption, cause, offered):
    with pytest.raises(UnsettledChart) as refusal:
        planned(name, caption)
    assert cause in refusal.value.cause and offered in refusal.value.remedy
    for reading in refusal.value.readings:
        assert planned(name, caption, **reading.model_dump()).spec == reading


def test_a_later_sentence_names_the_marks():
    assert planned("rats", "Weight at week 4 by diet. Boxes show quartiles.").kind == "box"
    assert planned("wide", "Scores by model. Bars are stacked.").stacked
    assert planned("seeds", "Accuracy by seed, one panel per model").facet == "model"


@pytest.mark.parametrize(
    ("name", "caption", "label"),
    [("fields", "Yield by crop", "Yield (t/ha)"), ("years", "Exports in 2022", "Exports, 2022")],
)
def test_the_axis_names_its_quantity_and_unit(name, caption, label):
    assert planned(name, caption).panels[0].label == label


def test_flags_overrule_a_caption_and_keep_its_other_words():
    spec = planned("seeds", "Accuracy on Cars, sorted", where="dataset=food", kind="dot").spec
    assert (spec.where, spec.kind, spec.sort) == (["dataset=food"], "dot", "descending")


def test_flags_merge_nothing_that_they_do_not_name():
    assert planned("seeds", x="model", y="accuracy").spec.by == ["dataset"]
    assert planned("seeds", x="model", y="accuracy", aggregate="max").spec.by == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"y": "acuracy"}, 'no column "acuracy"'),
        ({"y": "model"}, "holds no numbers"),
        ({"y": "accuracy", "where": "dataset=Ships"}, 'No row has "Ships"'),
        ({"y": "accuracy", "where": "dataset"}, "is no condition"),
        ({"y": "accuracy", "where": "model<3"}, "needs a column of numbers"),
        ({"y": "accuracy", "x": "accuracy"}, "two parts"),
    ],
)
def test_a_faulty_flag_is_named(flags, cause):
    with pytest.raises(InputError, match=cause):
        planned("seeds", **flags)


def test_of_two_bounds_on_one_side_the_stricter_holds():
    chart = planned("curves", x="epoch", y="loss", where=["epoch>5", "epoch>2"])
    assert chart.rows["epoch"].min() == 6
