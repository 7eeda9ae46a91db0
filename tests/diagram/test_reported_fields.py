"""Whatever a field draws is among the facts, and a look or a word that is accepted is drawn."""

import json
import re
from contextlib import suppress
from functools import cache
from itertools import combinations
from random import Random

import pytest
from PIL import Image
from pydantic import BaseModel

from figloom.core.errors import DescriptionError, InputError
from figloom.core.facts import Facts
from figloom.diagram.fields import BaseNode, Styled
from figloom.diagram.formats.svg import to_svg
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.spec.notation import document_from
from figloom.ledger.changes import noticeable
from tests.support.diagrams import compiled, errors_of, row, svg_words

DISC = "<svg viewBox='0 0 10 10'><circle cx='5' cy='5' r='4' fill='currentColor'/></svg>"
BOXES = [{"id": name, "label": name} for name in "abcd"]
NODES = {
    **{kind: {"kind": kind} for kind in LEAF_KINDS if kind != "panel"},
    **{kind: {"kind": kind, "children": BOXES} for kind in ("row", "column", "grid", "flow")},
    "bare row": {"kind": "row", "label": "", "children": BOXES},
    "side title": {"kind": "row", "title_side": "left", "children": BOXES},
    "lanes": {"kind": "lanes", "children": [{"id": "lane", "kind": "row", "children": BOXES}]},
    "svg": {"kind": "svg", "markup": DISC, "ports": {"in": [1, 1]}},
    "drawing": {"kind": "drawing", "markup": DISC},
    "image": {"kind": "image", "file": "ramp.png", "marks": [{"at": [0.5, 0.5]}]},
    "inset": {"kind": "image", "file": "ramp.png", "marks": [{"kind": "zoom", "at": [0, 0, 1, 1]}]},
    "tokens": {"kind": "tokens", "cells": [{"text": "a"}, "b"]},
    "words": {"kind": "matrix", "values": [[{"text": "a"}, "b"]]},
    "shades": {"kind": "matrix", "values": [[{"level": 0.5}, 0.2]]},
    "blocks": {"kind": "matrix", "blocks": [{"from": "1-1", "to": "2-2"}]},
    "links": {"kind": "graph", "nodes": 3, "links": [{"path": "1-2"}]},
    "discs": {"kind": "graph", "nodes": [{"text": "a"}, "b"]},
    "plain nodes": {"kind": "graph", "nodes": [{"text": "a", "plain": True}, "b"]},
    "icon nodes": {"kind": "graph", "nodes": [{"icon": "user"}, "b"]},
    "timeline": {"kind": "timeline", "rows": [[{"from": 0, "to": 4}]]},
    **{
        plot: {"kind": "plot", "plot": plot, "series": [{"trend": "bell"}]}
        for plot in ("line", "area", "bars", "scatter", "waveform")
    },
}
WORD = "Zq"
CLASSES = {"k": {"label": "K", "color": "red"}, "m": {"label": "M"}}
LOOKS = {"color": "green", "dashed": True, "muted": True, "emphasis": True}
VALUES = (
    *(True, False, 0.5, 2, 3, 40, WORD, "k", "sun", "2 mm", "a.1", DISC.replace("4", "2")),
    *([0], [1], [2, 3], [0, 9], [3, 2, 1], [0, 0, 0.5, 0.5], ["k"], ["m"], [WORD] * 2),
    *([*"abcd", WORD], [[WORD]], [[1, WORD]], [[1, WORD], [1, "b"]], {"in": [9, 9]}),
)
NO_WORDS = ("evidence", "icon", "prompt", "id")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    Image.linear_gradient("L").resize((24, 24)).save(folder / "ramp.png")
    return folder


def page(node, classes=CLASSES):
    users = ({"id": f"of-{name}", "class": name} for name in "km" if node["kind"] == "legend")
    return row({"id": "it", "label": "It", **node}, *users, classes=classes)


def holders(written, model):
    """The node and the first part of each of its lists, as written and as read."""
    yield written, model
    for name, value in written.items():
        part, read = value, getattr(model, name, None)
        while isinstance(part, list) and part and name != "children":
            part, read = part[0], read[0]
        if isinstance(part, dict) and isinstance(read, BaseModel):
            yield part, read


@cache
def choices(kind):
    fields = kind.model_json_schema()
    fields = fields.get("properties") or fields["$defs"][kind.__name__]["properties"]
    enums = {name: re.findall(r'"enum": (\[.*?\])', json.dumps(fields[name])) for name in fields}
    return {name: json.loads(found[0]) if found else VALUES for name, found in enums.items()}


def variants(name):
    """Each has one field set: all the looks, and a few valid values of every other field."""
    node, random = json.loads(json.dumps(NODES[name])), Random(name)
    for holder, model in list(holders(node, document_from(page(node)).nodes["it"])):
        for field, values in choices(type(model)).items():
            is_shared = holder is node and field in BaseNode.model_fields and name != "box"
            if field in LOOKS and isinstance(model, Styled):
                values = [LOOKS[field]]
            elif field in ("id", "children") or (is_shared and random.random() > 0.15):
                continue
            kept, found = dict(holder), []
            for value in values:
                holder[field] = value
                with suppress(DescriptionError):
                    document_from(page(node))
                    found.append((field, value, json.loads(json.dumps(node))))
            holder.clear()
            holder.update(kept)
            wordy = [each for each in found if WORD in str(each[1])]
            yield from (*wordy, *random.sample(found, min(len(found), 2)))


def content_changes(before, after):
    return [change for change in noticeable(before.facts, after.facts) if change.alters_content]


@pytest.mark.parametrize("name", NODES)
def test_what_is_drawn_and_what_is_reported_agree(name, folder):
    base = compiled(page(NODES[name]), folder)
    seen, faults = [("nothing", base, to_svg(base.scene))], []
    for field, value, node in variants(name):
        try:
            result = compiled(page(node), folder)
        except (DescriptionError, InputError):
            continue
        told, svg = f"{field} = {value}", to_svg(result.scene)
        seen.append((told, result, svg))
        is_look = field in LOOKS and name != "spacer"
        if is_look and svg == seen[0][2] and content_changes(base, result):
            faults.append(f"{told} is reported and not drawn")
        is_lost = WORD in str(value) and WORD not in "".join(svg_words(svg))
        if is_lost and field not in NO_WORDS and not errors_of(result):
            faults.append(f"{told} is left out without an error")
    faults += [
        f"{one} and {other} differ in no fact"
        for (one, before, old), (other, after, new) in combinations(seen, 2)
        if old != new and not content_changes(before, after)
    ]
    assert len(seen) > 4
    assert not faults, "\n".join(dict.fromkeys(faults))


@pytest.mark.parametrize("name", NODES)
def test_a_change_to_a_class_is_reported_wherever_it_is_drawn(name, folder):
    node = json.loads(json.dumps(NODES[name]))
    *_, (holder, _) = holders(node, document_from(page(node)).nodes["it"])
    holder["class"] = "m"
    base = compiled(page(node), folder)
    for field, value in (LOOKS | {"crossed": True}).items():
        result = compiled(page(node, CLASSES | {"m": {"label": "M", field: value}}), folder)
        is_redrawn = to_svg(result.scene) != to_svg(base.scene)
        assert content_changes(base, result) or not is_redrawn, field


@pytest.mark.parametrize(
    ("name", "change", "attribute"),
    [
        ("grid", {"columns": 4}, "columns"),
        ("table", {"highlight": [0]}, "highlight"),
        ("image", {"levels": [0, 9]}, "levels"),
        ("legend", {"of": ["k"]}, "of"),
        ("svg", {}, "ports"),
        ("box", {}, "border"),
        ("box", {}, "align"),
        ("icon nodes", {}, "icon"),
    ],
)
def test_facts_that_were_stored_without_an_attribute_show_no_change(
    name, change, attribute, folder
):
    facts = compiled(page(NODES[name] | change), folder).facts
    stored = facts.model_dump()
    dropped = [each["attributes"].pop(attribute, None) for each in stored["elements"]]
    assert any(dropped)
    assert not noticeable(Facts.model_validate(stored), facts)


@pytest.mark.parametrize(
    ("node", "lost"),
    [
        ({"kind": "matrix", "rows": 1, "row_labels": ["a", "b"]}, 'the label "b"'),
        ({"kind": "table", "highlight": [2, 3]}, "the highlight 3"),
        ({"kind": "plot", "plot": "bars", "series": [[1, 2]], "highlight": [3]}, "the highlight 3"),
        ({"kind": "plot", "plot": "bars", "series": [[1, 2, 3]], "ticks": ["a", "b"]}, "a tick"),
        ({"kind": "plot", "plot": "scatter", "series": [[1, 2]]}, "its values"),
        ({"kind": "plot", "plot": "waveform", "series": ["wave", "rise"]}, "axes and further"),
    ],
)
def test_what_has_no_place_is_an_error(node, lost):
    (error,) = errors_of(compiled(page(node)))
    assert f"drawn without {lost}" in error.message
