"""Mermaid and Graphviz, read into documents."""

import random

import pytest

import figloom
from figloom.core.errors import FigloomError
from figloom.diagram.spec.notation import parse_document
from figloom.media.vector.flowcharts import flowchart_in
from tests.support.commands import run

MERMAID = """flowchart LR
    A[Query] --> B(Retriever) -->|top-k| C{Relevant?}
    subgraph offline [Indexing]
      direction TB
      D[(Corpus)] --> E["Vector<br/>store"]
    end
    E -.-> B
    C -- yes --> F([Answer])
"""
DOT = """digraph rag {
  rankdir=LR; node [shape=box];
  A [label="Query"]; B [label=Retriever]; C [label="Relevant?", shape=diamond];
  A -> B; B -> C [label="top-k"];
  subgraph cluster_offline { label="Indexing";
    D [label=Corpus shape=cylinder]; E [label="Vector\\nstore"]; D -> E }
  E -> B [style=dashed];
  F [label=Answer]; C -> F [label=yes];
}
"""


def read(text):
    return parse_document(flowchart_in(text).description)


def joins(text):
    return [f"{edge.source}>{edge.target}" for edge in read(text).edges]


@pytest.mark.parametrize("text", [MERMAID, DOT])
def test_labels_shapes_groups_direction_and_edges_carry_over(text):
    document = read(text)
    nodes = document.nodes
    assert document.root.direction == "right"
    assert [nodes[name].label for name in "ABE"] == ["Query", "Retriever", "Vector\nstore"]
    assert [nodes[name].shape for name in "CD"] == ["diamond", "cylinder"]
    assert [document.parents[name].label for name in "BDE"] == ["", "Indexing", "Indexing"]
    assert [(e.source + e.target, e.label, bool(e.dashed)) for e in document.edges] == [
        ("AB", "", False),
        ("BC", "top-k", False),
        ("DE", "", False),
        ("EB", "", True),
        ("CF", "yes", False),
    ]
    assert flowchart_in(text).notes == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("graph TD; a-->b; b-->c", "a>b b>c"),
        ("graph LR\na & b --> c & d", "a>c a>d b>c b>d"),
        ("graph LR\nmy-node---->other_node %% why", "my-node>other_node"),
        ("graph LR\na --- b --> c", "a>b b>c"),
        ("graph LR\na -- one - two --> b == x ==> c -. y .-> d", "a>b b>c c>d"),
        (
            "graph LR\nendpoint --> style_net --> classifier",
            "endpoint>style_net style_net>classifier",
        ),
        ("graph LR\na --> g\nsubgraph g\nb\nend", "a>g"),
        ("graph LR\n1 --> figure", "n1>figure-2"),
        ("digraph { a -> {b c} -> d }", "a>b a>c b>d c>d"),
        ('digraph { "a b":e -> "c:d" }', "a-b>c-d"),
        ("digraph { a -> b [dir=back] }", "b>a"),
        ("# made by a script\ndigraph\u00a0{ a -> b }", "a>b"),
        ("strict digraph { a -> b; a -> b }", "a>b"),
        ("digraph { subgraph cluster_g { b } a -> b [lhead=cluster_g] }", "a>cluster_g"),
        ("digraph { node1 -> edge2 -> graph3 }", "node1>edge2 edge2>graph3"),
    ],
)
def test_links_join_what_they_name(text, expected):
    assert joins(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("graph LR\na <--> b", "both"),
        ("graph LR\na -.- b", "none"),
        ("graph { a -- b }", "none"),
        ("digraph { a -> b [dir=both] }", "both"),
        ("digraph { edge [arrowhead=none]; a -> b }", "none"),
    ],
)
def test_arrowheads(text, heads):
    assert read(text).edges[0].heads == heads


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ('["f[x]; a --> b"]', "f[x]; a --> b"),
        ('["#quot;hi#quot; &amp; <eos>"]', '"hi" & <eos>'),
        ("[a *b* c]", r"a \*b\* c"),
        ('["`**bold** _slanted_`"]', "**bold** *slanted*"),
        (r'["$$\nabla f$$"]', r"$\nabla f$"),
        ('@{ shape: cyl, label: "a, b" }', "a, b"),
    ],
)
def test_a_label_keeps_its_words(written, label):
    assert read(f"flowchart TD\nA{written}").nodes["A"].label == label


def test_defaults_hold_for_what_follows_them_and_within_their_subgraph():
    nodes = read("digraph { a; node [shape=diamond]; b; { node [shape=cylinder]; c; a } d }").nodes
    assert [nodes[name].shape for name in "abcd"] == ["rounded", "diamond", "cylinder", "diamond"]


def test_a_node_belongs_to_the_innermost_group_that_names_it():
    parents = read("graph TD\nsubgraph outer\na --> b\nsubgraph inner\nb\nend\nend").parents
    assert [parents[name].id for name in ("a", "b", "inner")] == ["outer", "inner", "outer"]


def test_colours_become_the_themes_hues():
    nodes = read("graph TD\na:::hot --> b\nclassDef hot fill:#fcc\nstyle b fill:lightgreen").nodes
    assert (nodes["a"].color, nodes["b"].color) == ("red", "green")


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("graph LR\na[/In/]", "the parallelogram shape: a"),
        ("graph LR\na ~~~ b", "invisible links: a to b"),
        ("graph LR\na --x b", "circle and cross ends"),
        ("graph LR\na[fa:fa-car Car]", "icons: fa:fa-car"),
        ('graph LR\na\nclick a "page.html"', "links and tooltips: a"),
        ("graph LR\na\nstyle a stroke-width:4px", "stroke-width"),
        ("digraph { a [shape=star] }", "the star shape: a"),
        ('digraph { label="Ours"; a }', "Ours"),
        ('digraph { a -> b [headlabel="n"] }', "headlabel: n"),
        ("digraph { a } digraph { b }", "the graphs after the first"),
    ],
)
def test_what_cannot_be_carried_over_is_listed(text, lost):
    [note] = flowchart_in(text).notes
    assert lost in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("graph LR\na --> b\na -> c", "Line 3"),
        ("graph LR\na[Open --> b\nb --> c[Shut]", "Line 2"),
        ("graph LR\na -->", "Line 2"),
        ("graph LR\nsubgraph g\na", 'has no "end"'),
        ("graph LR\n", "no nodes"),
        ("sequenceDiagram\nA->>B: hi", "only flowcharts"),
        ("digraph {\na -> b\nb -> \n}", "line 3"),
        ("digraph " + "{" * 30 + "a" + "}" * 30, "over the limit"),
        ("graph LR\n" + "a --> b\n" * 20_000, "over the limit"),
        (f"```mermaid\n{MERMAID}```\n\n```dot\n{DOT}```", "2 flowcharts"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(FigloomError, match=cause):
        flowchart_in(text)


@pytest.mark.parametrize(
    ("verb", "name", "text"),
    [
        ("draft", "a.mmd", MERMAID),
        ("draft", "a.txt", "\ufeff" + DOT.replace("\n", "\r\n")),
        ("draft", "a.md", f"# Design\n\nA pump feeds a tank.\n\n```mermaid\n{MERMAID}```\n"),
        ("new", "a.MMD", MERMAID),
        ("new", "a.gv", DOT),
        ("new", "a.md", f"Some notes.\n\n~~~ dot\n{DOT}~~~\n"),
    ],
    ids=range(6),
)
def test_draft_and_new_draw_it_and_say_what_was_lost(tmp_path, verb, name, text):
    text = text.replace("F([Answer])", "F[[Answer]]").replace("=Answer", "=Answer shape=star")
    (tmp_path / name).write_bytes(text.encode())
    assert "shape: F" in run(verb, tmp_path / name, "-o", tmp_path / "figure").out
    assert len(parse_document((tmp_path / "figure" / "figure.json").read_text()).edges) == 5
    assert figloom.open(tmp_path / "figure").refine("make the retriever red").ok


@pytest.mark.parametrize(
    "text",
    ["Graph networks\n\nA pump feeds a tank.", "Text.\n\n```mermaid\ngantt\ntitle A\n```\n"],
)
def test_prose_is_no_flowchart(text):
    assert flowchart_in(text) is None


@pytest.mark.parametrize("text", [MERMAID, DOT], ids=["mermaid", "dot"])
def test_a_damaged_file_is_read_or_refused(text):
    chance, refused = random.Random(2), 0
    for _ in range(60):
        at = chance.randrange(15, len(text))
        damaged = text[:at] + chance.choice(['"', "[", "}", "", "\n", "|", "<"]) + text[at + 2 :]
        try:
            assert read(damaged).nodes
        except FigloomError:
            refused += 1
    assert 0 < refused < 60


def test_mermaid_styles_hold_wherever_they_stand_and_add_up():
    document = read("""flowchart LR
        linkStyle 1 stroke:green
        linkStyle default stroke:red
        classDef key fill:#ff0000
        A:::key --> B --> C
        classDef key stroke-dasharray:3
    """)
    assert [edge.color for edge in document.edges] == ["red", "green"]
    assert (document.nodes["A"].color, document.nodes["A"].dashed) == ("red", True)


@pytest.mark.parametrize(
    "text",
    ["strict digraph { a -> b; a -> b [label=x] }", "strict graph { a -- b; b -- a [label=x] }"],
)
def test_a_strict_graphs_repeated_edge_is_one_edge_with_all_that_was_said_of_it(text):
    assert [(edge.source, edge.label) for edge in read(text).edges] == [("a", "x")]
