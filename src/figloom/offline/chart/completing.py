"""Fills in what a specification leaves open, so that no two different rows fall on one mark."""

import pandas as pd

from figloom.core.chart import ChartSpec, Kind, UnsettledChart
from figloom.core.errors import InputError
from figloom.core.words import listed
from figloom.offline.chart import words
from figloom.offline.chart.columns import Columns, is_sequence, words_of
from figloom.offline.chart.conditions import rows_of, source_of
from figloom.offline.chart.request import Wish

MOST_SERIES = 8
_FEW = 50
_DESIGNED = words.RIVALS | words.TESTBEDS | words.CONDITIONS | {"dose", "concentration"}


def completed(wish: Wish, columns: Columns) -> ChartSpec:
    spec = _with_true_names(wish.spec, columns)
    rows = rows_of(source_of(spec, columns), spec, columns)
    values = [name for name in spec.y if name in rows]
    if values and (rows := rows.dropna(subset=values, how="all")).empty:
        raise InputError(f'The rows that are asked for have no "{values[0]}".')
    fixed = [name for name in (spec.x, *spec.by) if name]
    varied = [n for n in wish.keys if n not in fixed + values and rows[n].nunique() > 1]
    keys = varied or [name for name in wish.keys[:1] if not fixed and name not in values]
    if is_sequence(values) and not (fixed or spec.kind) and len(rows) == 1:
        keys = keys or columns.text[:1]
    kind = spec.kind or _evident_kind(wish, spec, rows, keys, columns)
    if kind in ("box", "histogram", "scatter"):
        return _unmerged(spec.changed(kind=kind), rows, keys, columns)
    keys += _hidden_keys(wish, spec, rows, fixed + keys, columns)
    keys = [key for key in keys if rows[key].nunique() > 1] or keys
    keys.sort(key=lambda key: key == wish.facet)
    if not (keys or fixed or kind) and len(values) == 1 and len(rows) < 10:  # One bar.
        keys = [name for name in columns.text if rows[name].nunique() == 1][:1]
    kind = kind or _likely_kind(wish, spec, rows, keys, columns)
    if kind in ("histogram", "scatter"):
        return _unmerged(spec.changed(kind=kind), rows, keys, columns)
    x = (
        spec.x
        or _along_x(kind, wish, rows, keys, columns)
        or (spec.by[0] if spec.by and kind != "line" else None)
    )
    rest = sorted(
        (k for k in keys if k != x),
        key=lambda key: (key == wish.facet, not words_of(key) & words.RIVALS, key not in wish.keys),
    )
    by = [name for name in spec.by if name != x] + rest
    _require_room(spec, kind, x, by, rows, len(values))
    if x is None and (kind in ("line", "heatmap") or len(values) < 2):
        raise UnsettledChart(f"A {kind} chart needs a column to lay along its x axis.")
    if not spec.kind and kind == "bar" and by and not spec.top and _is_large_grid(rows, x, by[0]):
        kind = "heatmap" if len(values) == 1 else kind
    is_single = x and not rows.duplicated([x, *by]).any()
    is_idle = (is_single and spec.aggregate not in ("count", "share")) or (
        spec.aggregate == "mean" and wish.over == []
    )
    aggregate = None if is_idle else spec.aggregate
    return spec.changed(kind=kind, x=x, by=by, aggregate=aggregate)


def _require_room(
    spec: ChartSpec, kind: Kind, x: str | None, by: list[str], rows: pd.DataFrame, values: int
) -> None:
    """Colours and panels can tell two keys apart. Several values take the place of one."""
    if len(by) > (1 if values > 1 else 2):
        kept = spec.changed(kind=kind, x=x, by=by[:1])
        one = [f"{name}={rows[name].iloc[0]}" for name in by[1:]]
        names = listed(f'"{name}"' for name in (x or "", *by))
        raise UnsettledChart(
            f"The rows differ in {names}, which is more than one chart can show.",
            [kept.changed(where=spec.where + one), kept.changed(aggregate="mean")],
        )


def _with_true_names(spec: ChartSpec, columns: Columns) -> ChartSpec:
    y = spec.y if spec.aggregate == "share" else list(dict.fromkeys(map(columns.called, spec.y)))
    spec = spec.changed(
        x=spec.x and columns.called(spec.x),
        y=[] if spec.aggregate == "count" else y,
        by=list(dict.fromkeys(map(columns.called, spec.by))),
        sort_by=spec.sort_by and columns.called(spec.sort_by),
    )
    for name in filter(None, [*spec.y * (spec.aggregate != "share"), spec.sort_by]):
        if name not in columns.numbers + columns.sizes:
            raise InputError(f'"{name}" holds no numbers.', "Name it with --x or --by.")
    if twice := set(spec.y) & {spec.x, *spec.by} or {spec.x} & set(spec.by):
        raise InputError(f'"{twice.pop()}" is named for two parts of the chart.')
    return spec


def _evident_kind(
    wish: Wish, spec: ChartSpec, rows: pd.DataFrame, keys: list[str], columns: Columns
) -> Kind | None:
    grouped = [key for key in filter(None, [spec.x, *keys]) if rows[key].nunique() <= len(rows) / 3]
    is_sample = wish.is_distribution and spec.y and not spec.aggregate and len(rows) > 4
    if is_sample and (grouped or not (keys or spec.x)):
        return "box" if grouped or len(spec.y) > 3 else "histogram"
    if spec.x in columns.measures and spec.y and not spec.top:
        is_chosen = spec.x in columns.settings and (
            columns.is_swept(spec.x) or rows[spec.x].duplicated().mean() > 0.3 or not columns.text
        )
        is_chosen &= rows[spec.x].nunique() <= _FEW or columns.is_swept(spec.x)
        return None if is_chosen else "scatter"
    return None


def _likely_kind(
    wish: Wish, spec: ChartSpec, rows: pd.DataFrame, keys: list[str], columns: Columns
) -> Kind:
    candidates = [spec.x] if spec.x else keys
    if not candidates and not spec.by:
        return "bar" if len(spec.y) != 1 else "histogram"
    if is_sequence(spec.y) and len(candidates) == 1 and candidates[0] in columns.text:
        return "line" if rows[candidates[0]].nunique() <= MOST_SERIES else "heatmap"
    for name in candidates:
        levels = rows[name].nunique()
        is_ordered = name in columns.numbers + columns.sizes and name not in columns.repeats
        is_ranked = spec.top or spec.sort
        if name in columns.times and (
            levels > 1 if wish.is_curve else levels > 2 and not is_ranked
        ):
            return "line"
        if is_ordered and not is_ranked and levels > (2 if wish.is_curve or spec.x else 4):
            has_names = any(rows[key].is_unique for key in columns.text if key != name)
            is_chosen = columns.is_swept(name) or name in columns.sizes
            return "scatter" if has_names and not is_chosen else "line"
    return "bar"


def _along_x(
    kind: Kind, wish: Wish, rows: pd.DataFrame, keys: list[str], columns: Columns
) -> str | None:
    if kind == "line":
        ordered = [key for key in keys if key in columns.ordered]
        ordered.sort(
            key=lambda key: (
                key in columns.repeats,
                key not in wish.keys,
                key not in columns.times,
                -rows[key].nunique(),
            )
        )
        return next(iter(ordered or keys), None)
    if len(keys) < 2 or kind == "heatmap":
        return next(iter(keys), None)
    levels = {key: rows[key].nunique() for key in keys}
    finest = max(keys, key=levels.__getitem__)
    if levels[keys[0]] > MOST_SERIES and _groups(rows, keys) > levels[finest]:
        return keys[0]
    if levels[finest] > MOST_SERIES or len(rows.drop_duplicates(keys)) <= 1.2 * levels[finest]:
        return finest
    # "Of each method on each dataset": the methods are compared, so they stand side by side.
    if len(keys) > 2 and keys[0] in wish.keys and not words_of(keys[0]) & words.RIVALS:
        return keys[0]
    is_ranked = wish.spec.top or kind == "stacked"
    return next((key for key in keys if is_ranked or not words_of(key) & words.RIVALS), keys[0])


def _is_large_grid(rows: pd.DataFrame, x: str | None, hue: str) -> bool:
    sizes = rows[str(x)].nunique(), rows[hue].nunique()
    return (
        min(sizes) > MOST_SERIES
        and 2 * len(rows.drop_duplicates([str(x), hue])) > sizes[0] * sizes[1]
    )


def is_nested(rows: pd.DataFrame, key: str, shown: list[str]) -> bool:
    """Whether each of its values belongs to one mark, as a model does to its family."""
    return _groups(rows, [*shown, key]) == _groups(rows, [key])


def _groups(rows: pd.DataFrame, keys: list[str]) -> int:
    return len(rows.drop_duplicates(keys)) if keys else 1


def splitting(
    rows: pd.DataFrame, shown: list[str], columns: Columns, values: list[str]
) -> list[str]:
    """The columns that tell apart rows which the shown ones do not: as few as will do."""
    spare = [key for key in columns.keys if key not in shown + values and rows[key].nunique() > 1]
    is_repeated = bool(columns.repeats) and len(rows) > 3
    # Beside a column of seeds, a name or a date for each row is that of the run.
    spare = [
        key
        for key in spare
        if not (is_repeated and shown and rows[key].is_unique and key not in columns.numbers)
    ]
    spare.sort(
        key=lambda key: (
            rows[key].is_unique and bool(shown),
            key not in columns.times or key in columns.text,
        )
    )
    most = _groups(rows, shown + spare)
    if most == _groups(rows, shown):
        return []
    if enough := [
        key
        for key in spare
        if _groups(rows, [*shown, key]) == most
        and not (rows[key].is_unique and key in columns.settings and len(spare) > 1)
    ]:
        coarse = [key for key in spare if shown and not rows[key].is_unique]
        if not (rows[enough[0]].is_unique and coarse and _groups(rows, shown + coarse) == most):
            return enough[:1]
    found: list[str] = []
    for key in spare:
        found += [key] * (_groups(rows, [*shown, *found, key]) > _groups(rows, shown + found))
    return [key for key in found if _groups(rows, shown + [k for k in found if k != key]) < most]


def is_raw(rows: pd.DataFrame, keys: list[str], columns: Columns) -> bool:
    """Whether each row is an observation, of which the other columns tell traits."""
    if any(
        rows[name].is_unique and words_of(name) & words.SUBJECTS - {"id"}
        for name in columns.repeats
    ):
        return True
    sizes = rows.groupby(keys, dropna=False).size() if keys else pd.Series([len(rows)])
    is_numbered = any(not words_of(name) & words.SUBJECTS for name in columns.repeats)
    return not is_numbered and sizes.max() > sizes.min() + 1 and sizes.mean() >= 2


def _hidden_keys(
    wish: Wish, spec: ChartSpec, rows: pd.DataFrame, shown: list[str], columns: Columns
) -> list[str]:
    """The columns that are not named, but whose rows may not be merged."""
    counted = [text.partition("=")[0] for text in spec.y]
    # Runs may end at different steps, but it is not those that tell them apart.
    counted += columns.times * any(text.endswith("=last") for text in spec.where)
    hidden = splitting(rows, shown + (wish.over or []), columns, counted)
    if not shown:
        return hidden[: 1 if spec.aggregate and wish.merges_all else None]
    if spec.aggregate and wish.over is None:
        steps = [k for k in hidden if words_of(k) & {"step", "epoch", "iteration", "metric"}]
        if wish.merges_all or spec.aggregate not in ("mean", "median", "min", "max"):
            return []
        if steps and spec.aggregate in ("mean", "median"):
            named = spec.changed(x=shown[0], by=shown[1:3])
            last = named.changed(aggregate=None, where=[*spec.where, f"{steps[0]}=last"])
            raise UnsettledChart(
                f'The {spec.aggregate} would be taken over every "{steps[0]}".',
                [last, named.changed(aggregate=None), named],
            )
        compared = words.RIVALS | words.CONDITIONS
        return [k for k in hidden if words_of(k) & compared and not is_nested(rows, k, shown)]
    has_names = any(key in columns.text and rows[key].is_unique for key in hidden)
    if (
        hidden
        and not has_names
        and is_raw(rows, shown + [key for key in hidden if not rows[key].is_unique], columns)
    ):
        designed = [
            k
            for k in columns.keys
            if words_of(k) & _DESIGNED
            or (k in columns.times and k not in columns.dates and "year" not in words_of(k))
        ]
        hidden = [
            k
            for k in designed
            if k not in shown + counted and _groups(rows, [*shown, k]) > _groups(rows, shown)
        ]
    for subject in (name for name in columns.repeats if words_of(name) & words.SUBJECTS - {"id"}):
        # What each animal or patient simply is, such as its sex, is no part of the design.
        traits = [k for k in hidden if rows.groupby(subject)[k].nunique().max() == 1]
        hidden = [k for k in hidden if k not in traits or words_of(k) & _DESIGNED]
    return _without_strays(spec, rows, shown, hidden, columns)


def _without_strays(
    spec: ChartSpec, rows: pd.DataFrame, shown: list[str], hidden: list[str], columns: Columns
) -> list[str]:
    """A few rows that share their names are no repeats, and nor are many with their own."""
    unique = [key for key in hidden if rows[key].is_unique and key not in columns.times]
    sizes = rows.groupby(shown + hidden, dropna=False).size()
    is_stray = (
        not columns.repeats and not spec.aggregate and sizes.max() > 1 and (sizes > 1).mean() < 0.5
    )
    whole = [n for n in columns.numeric if rows[n].dtype.kind == "i" and n not in spec.y + shown]
    telling = [name for name in whole if not rows.duplicated([*shown, name]).any()]
    if is_stray and telling and len(rows) > _FEW:
        return telling[:1]
    if is_stray or (
        unique and len(rows) > _FEW and not spec.top and _groups(rows, shown) < len(rows) / 2
    ):
        named = spec.changed(
            x=shown[0], by=[*shown[1:], *(k for k in hidden if k not in unique)][:2]
        )
        example = rows[rows.duplicated(shown + hidden * bool(is_stray))].iloc[0][shown]
        raise UnsettledChart(
            "Several rows "
            f"have {listed(f'{key} {cell}' for key, cell in example.items())}, and "
            "nothing marks them as repeats.",
            [
                named.changed(aggregate="mean"),
                named.changed(aggregate="sum"),
                named.changed(kind="box"),
            ],
        )
    return hidden


def _unmerged(spec: ChartSpec, rows: pd.DataFrame, keys: list[str], columns: Columns) -> ChartSpec:
    """For the kinds of chart in which every row has a place of its own."""
    x, keys = spec.x, list(keys)
    if spec.aggregate in ("count", "share"):
        raise InputError(f"A {spec.kind} plot draws rows, and no {spec.aggregate}.")
    few = [
        n
        for n in columns.text
        if 1 < rows[n].nunique() <= min(MOST_SERIES, len(rows) / 2) and n in columns.keys
    ]
    few.sort(key=lambda name: not words_of(name) & (words.RIVALS | words.CONDITIONS))
    if spec.kind == "histogram" and x:
        keys.insert(0, x)
        x = None
    elif spec.kind == "box" and not x and spec.by and not keys:
        x, spec = spec.by[0], spec.changed(by=spec.by[1:])
    elif spec.kind == "box" and not x:
        keys = [key for key in keys if not rows[key].is_unique] or few[
            : len(spec.y) < 2 and not spec.by
        ]
        keys.sort(key=lambda key: bool(words_of(key) & words.RIVALS))
        x = keys.pop(0) if keys else None
    elif spec.kind == "scatter":
        numeric = [
            *(k for k in keys if k not in columns.text),
            *(n for n in columns.numeric if n not in spec.y + columns.repeats),
        ]
        if not x and not keys and len(numeric) > 1:
            raise UnsettledChart(
                "It is open what lies along the x axis.", [spec.changed(x=n) for n in numeric[:3]]
            )
        x = x or next(iter(numeric), None)
        if x not in columns.numbers + columns.sizes + columns.dates:
            raise InputError("A scatter plot needs a second column of numbers for its x axis.")
        keys = [key for key in keys if key != x]
        is_plain = not keys and not spec.by and len(spec.y) == 1 and len(rows) <= 200
        keys += [
            name for name in few if is_plain and rows[name].value_counts().min() * 10 >= len(rows)
        ][:1]
    by = (spec.by + keys)[:2]
    is_merged = spec.kind == "scatter" and by and rows.duplicated(by).any()
    return spec.changed(x=x, by=by, aggregate=spec.aggregate if is_merged else None)
