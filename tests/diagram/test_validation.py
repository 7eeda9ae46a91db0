import json
import runpy
from pathlib import Path

import jsonschema
import pytest

from figloom.core.errors import DescriptionError
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.spec.notation import document_from, dump_document, parse_document
from tests.support.diagrams import SAMPLES, compiled, errors_of, refusal, row

PROJECT = Path(__file__).parents[2]
SAMPLE = (SAMPLES / "document-v1.json").read_text("utf-8")
A, B = {"id": "a", "label": "A"}, {"id": "b", "label": "B"}


def nested(levels):
    node = A
    for level in range(levels - 1):
        node = {"id": f"g{level}", "children": [node]}
    return {"root": node}


def boxes(count):
    return [{"id": f"n{number}"} for number in range(count)]


def test_a_version_1_document_still_draws_every_kind():
    result = compiled(json.loads(SAMPLE))
    assert len({node.kind for node in result.scene.nodes} & set(LEAF_KINDS)) == 15
    assert (len(result.scene.edges), len(result.scene.overlays)) == (8, 3)
    assert not errors_of(result)


def test_the_stored_form_reads_back_the_same():
    document = parse_document(SAMPLE)
    assert parse_document(dump_document(document)) == document


def test_the_published_schema_is_current():
    script = runpy.run_path(str(PROJECT / "scripts/write_schema.py"))
    published = script["TARGET"].read_text("utf-8")
    assert published == script["schema_text"](), "run python scripts/write_schema.py"


def test_the_schema_accepts_short_and_stored_forms_but_no_typo():
    schema = json.loads((PROJECT / "docs/document.schema.json").read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(json.loads(SAMPLE))
    validator.validate(json.loads(dump_document(parse_document(SAMPLE))))
    assert not validator.is_valid(row(A | {"colour": "red"}))


def test_chains_and_fans_are_written_out_and_carry_a_label_once():
    document = document_from(row(*boxes(4), edges=[{"path": "n0 -> n1, n2 -> n3", "label": "x"}]))
    assert [(edge.id, edge.label) for edge in document.edges] == [
        ("n0-to-n1", "x"),
        ("n0-to-n2", ""),
        ("n1-to-n3", ""),
        ("n2-to-n3", ""),
    ]


def test_letter_case_matters_in_words_but_not_in_choices():
    node = document_from(row(A | {"kind": "Box", "shape": " PILL "})).nodes["a"]
    assert (node.kind, node.shape, node.label) == ("box", "pill", "A")


def test_a_link_in_a_chain_may_have_two_heads():
    document = document_from(row(*boxes(3), edges=["n0 -> n1 <-> n2"]))
    assert [edge.heads for edge in document.edges] == ["end", "both"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], 'object with a "root"'),
        ({}, "root: Field required"),
        (row(A, version=2), "version: "),
        (row(A, B | {"colour": "red"}), "root.children[1].colour (in b): there is no such field"),
        (row(A | {"color": "sky"}), 'root.children[0].color (in a): "sky" is no colour'),
        (row(A | {"color": "\ud800"}), "U+D800"),
        (row(A | {"label": "x " * 1001}), "at most 2000"),
        (row(A | {"kind": "cloud"}), "root.children[0] (in a): the kind must be one of row"),
        (row({"label": "A"}), "root.children[0].id (in page): Field required"),
        (row({"id": "1 a"}), "is no id"),
        (row(A, A), '"a" is used 2 times'),
        (row({"id": "figure"}), "stands for the whole figure"),
        (row(A | {"class": "k"}), '"classes" has no "k"'),
        (row(A | {"label": "$\theta$"}), "double each backslash"),
        (row(A | {"label": "$\nabla f$"}), r"double the backslash of \nabla"),
        (row(A, edges=["a -> ab"]), 'edges[0].to (in a-to-ab): no node has the id "ab" (did you'),
        (row(A, B, edges=["a.1 -> b"]), 'a has no part "1"'),
        (row(A, B, edges=["a - b"]), 'edges[0].path (in edge): write an edge as "a -> b"'),
        (row(A, rules=[{"same": "x", "of": ["a", "z"]}]), "rules[0].of"),
        (row(A, overlays=[{"kind": "zoom", "of": ["a"]}]), "a zoom takes two ids"),
        (row({"id": "t", "kind": "tokens", "cells": [{"count": 0}]}), "cells[0].count (in t)"),
        (row({"id": "g", "kind": "graph", "nodes": 2, "links": ["1-3"]}), '"3", which is no node'),
        (row(A, aspect=float("nan")), "aspect: "),
        (row(A, theme="neon"), 'no theme "neon"'),
        (row(A, width="wide"), "wide"),
    ],
)
def test_a_fault_is_named_with_its_path(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize("text", ["", '{"root": {"id": "a"', "[" * 100_000])
def test_what_is_not_json_is_refused(text):
    with pytest.raises(DescriptionError, match=r"not valid JSON|nested"):
        parse_document(text)


def test_2000_elements_are_the_most():
    assert len(document_from(row(*boxes(1999))).nodes) == 2000
    assert "2,000 elements" in refusal(row(*boxes(2000)))


def test_a_fan_counts_each_of_its_edges():
    names = ", ".join(box["id"] for box in boxes(1000))
    assert "2,000 elements" in refusal(row(*boxes(1000), edges=[f"{names} -> {names}"]))


def test_20_levels_are_the_most():
    assert len(compiled(nested(20)).scene.nodes) == 20
    assert "20 levels" in refusal(nested(21))


def test_cells_have_a_limit_too():
    matrices = [box | {"kind": "matrix", "rows": 32, "columns": 32} for box in boxes(30)]
    assert "20,000 cells" in refusal(row(*matrices))


def test_all_the_text_together_has_a_limit():
    wordy = [box | {"label": "word " * 400} for box in boxes(125)]
    assert document_from(row(*wordy[:124]))
    assert "250,000 characters" in refusal(row(*wordy))


def test_a_long_list_of_faults_is_cut_short():
    message = refusal(row(*(box | {"color": "sky"} for box in boxes(100))))
    assert message.endswith("and 88 more")


def test_a_figures_width_may_be_a_number_of_points_like_any_other_length():
    assert document_from({"root": A, "width": 240}).width == "240pt"
