import pytest

from figloom.core.errors import DescriptionError
from figloom.diagram.spec.document import Group
from figloom.diagram.spec.notation import document_from
from figloom.diagram.spec.patch import MOST_OPERATIONS, apply_patch
from tests.support.diagrams import row

START = document_from(
    row(
        {"id": "a", "label": "A", "badge": "frozen"},
        {"id": "g", "kind": "column", "children": [{"id": "b"}, {"id": "c"}]},
        {"id": "t", "kind": "tokens", "cells": 3},
        classes={"k": {"color": "red", "label": "K"}},
        edges=["a -> b, c", "c -> t.3"],
        rules=[{"id": "level", "same": "y", "of": ["a", "b"]}],
        overlays=[{"id": "ring", "kind": "region", "of": ["b", "c"]}],
    )
)
NEW = {"id": "n"}


def patched(*operations):
    return apply_patch(START, list(operations))


def tree(node):
    if not isinstance(node, Group):
        return node.id
    return f"{node.kind}({' '.join(map(tree, node.children))})"


def ends(document):
    return [f"{edge.source}>{edge.target}" for edge in document.edges]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ({"op": "insert", "node": NEW, "after": "a"}, "row(a n column(b c) t)"),
        ({"op": "insert", "node": NEW, "into": "g"}, "row(a column(b c n) t)"),
        ({"op": "insert", "node": NEW, "above": "c"}, "row(a column(b n c) t)"),
        ({"op": "insert", "node": NEW, "left_of": "c"}, "row(a grid(g-space-1 b n c) t)"),
        ({"op": "insert", "node": NEW, "below": "page"}, "column(row(a column(b c) t) n)"),
        ({"op": "move", "id": "t", "before": "b"}, "row(a column(t b c))"),
        ({"op": "swap", "ids": ["a", "c"]}, "row(c column(b a) t)"),
        ({"op": "wrap", "ids": ["a", "t"], "group": {"id": "w"}}, "row(row(a t) column(b c))"),
        ({"op": "unwrap", "id": "g"}, "row(a b c t)"),
        ({"op": "replace", "id": "a", "node": {"kind": "icon"}}, "row(a column(b c) t)"),
    ],
)
def test_rearranging_keeps_every_edge(operation, expected):
    document = patched(operation)
    assert tree(document.root) == expected
    assert document.edges == START.edges


def test_set_changes_only_what_it_names_and_null_unsets():
    values = {"color": "blue", "badge": None}
    document = patched({"op": "set", "id": "a", "values": values})
    assert document.nodes["a"] == START.nodes["a"].model_copy(update=values | {"badge": ""})
    assert (document.nodes["g"], document.edges) == (START.nodes["g"], START.edges)


def test_setting_a_class_merges_with_what_it_had():
    values = {"classes": {"k": {"color": "green"}}, "theme": "mono"}
    document = patched({"op": "set", "id": "figure", "values": values})
    assert (document.classes["k"].color, document.classes["k"].label) == ("green", "K")
    assert document.theme == "mono"


def test_a_removed_node_takes_what_needs_it():
    document = patched({"op": "remove", "id": "b"})
    assert ends(document) == ["a>c", "c>t.3"]
    assert not document.rules
    assert document.overlays[0].of == ("c",)


def test_later_operations_see_earlier_ones():
    document = patched(
        {"op": "insert", "node": NEW, "after": "t"},
        {"op": "add", "edges": ["t.* -> n"]},
        {"op": "set", "id": "t_2-to-n", "values": {"dashed": True}},
    )
    assert [edge.source for edge in document.edges if edge.dashed] == ["t.2"]


def test_an_added_edge_does_not_take_the_id_of_an_old_one():
    document = patched({"op": "add", "edges": ["a -> b"]})
    assert document.edges[:-1] == START.edges
    assert document.edges[-1].id == "a-to-b-2"


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        ({"op": "paint"}, "'set', 'insert'"),
        ({"op": "set", "id": "rign", "values": {}}, "did you mean ring"),
        ({"op": "set", "id": "a", "values": {"id": "z"}}, "id cannot be set"),
        ({"op": "set", "id": "a", "values": {"color": "sky"}}, "(in a)"),
        ({"op": "set", "id": "t", "values": {"cells": 2}}, 'no part "3"'),
        ({"op": "insert", "node": NEW}, "exactly one of"),
        ({"op": "insert", "node": NEW, "into": "a"}, "no group"),
        ({"op": "insert", "node": {"id": "b"}, "after": "a"}, "used 2 times"),
        ({"op": "move", "id": "g", "after": "b"}, "by what it holds"),
        ({"op": "swap", "ids": ["g", "b"]}, "what it holds"),
        ({"op": "wrap", "ids": ["b", "g"], "group": {"id": "w"}}, "what it holds"),
        ({"op": "remove", "id": "page"}, "root cannot be removed"),
        ({"op": "add", "edges": ["a -> z"]}, 'no node has the id "z"'),
    ],
)
def test_a_bad_operation_is_refused_with_its_cause(operation, cause):
    with pytest.raises(DescriptionError) as caught:
        patched({"op": "set", "id": "a", "values": {"label": "Changed"}}, operation)
    assert cause in str(caught.value)
    assert START.nodes["a"].label == "A"


def test_a_patch_has_a_limit():
    with pytest.raises(DescriptionError, match="at most 500"):
        patched(*[{"op": "add"}] * (MOST_OPERATIONS + 1))
