import io
import json
import math
from dataclasses import replace
from itertools import pairwise

import pytest
from PIL import Image, ImageChops

from figloom.core.brief import Brief
from figloom.diagram.formats.render import to_png
from figloom.diagram.formats.svg import to_svg
from figloom.diagram.scene.paths import bounds
from figloom.diagram.scene.shapes import Path
from figloom.diagram.scene.wobble import hand_drawn
from figloom.media.vector.guides import guide
from figloom.style.theme import THEME_NAMES, load_theme
from tests.support.diagrams import SAMPLES, compiled, node_of, row
from tests.support.geometry import group

A, B = {"id": "a", "label": "Encoder"}, {"id": "b", "label": "Encoder"}


def sample(theme, folder=SAMPLES):
    data = json.loads((SAMPLES / "document-v1.json").read_bytes())
    return compiled(data | {"theme": theme}, folder)


def points_of(shapes):
    paths = [shape for shape in shapes if isinstance(shape, Path)]
    return [segment.points[-1] for path in paths for segment in path.segments if segment.points]


def outline_of(scene, name):
    [node] = [node for node in hand_drawn(scene).nodes if node.id == name]
    points = points_of(node.shapes[:1])
    return [value for x, y in points for value in (x - node.box.left, y - node.box.top)]


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_only_the_sketch_theme_wobbles(theme):
    scene = compiled(row(A, theme=theme)).scene
    assert (hand_drawn(scene) != scene) == (theme == "sketch")


def test_a_sketch_repeats_byte_for_byte():
    assert to_svg(sample("sketch").scene) == to_svg(sample("sketch").scene)


def test_the_wobble_reaches_the_picture():
    scene = sample("sketch").scene
    bent, exact = (
        Image.open(io.BytesIO(to_png(to_svg(each), 72))).convert("L")
        for each in (scene, replace(scene, wobble=0))
    )
    assert ImageChops.difference(bent, exact).getextrema()[1] > 100


def test_layout_and_checks_use_the_exact_shapes(tmp_path):
    (tmp_path / "steady.json").write_text('{"base": "sketch", "wobble": 0}')
    bent, exact = (
        compiled(row(A, B, edges=["a -> b"], theme=theme), tmp_path)
        for theme in ("sketch", "steady.json")
    )
    assert (replace(bent.scene, wobble=0), bent.problems) == (exact.scene, exact.problems)


def test_twins_differ_and_a_box_that_moves_keeps_its_look():
    first, swapped = (compiled(row(*pair, theme="sketch")).scene for pair in ((A, B), (B, A)))
    assert outline_of(first, "a") == pytest.approx(outline_of(swapped, "a"), abs=1e-6)
    assert outline_of(first, "a") != pytest.approx(outline_of(first, "b"), abs=0.1)


@pytest.mark.parametrize("style", ["straight", "curve", "block"])
def test_every_path_bends_and_none_strays_past_the_wobble(style):
    glyphs = [{"id": kind, "kind": kind} for kind in ("graph", "tensor")]
    edge = {"from": "graph", "to": "tensor", "style": style}
    scene = compiled(row(*glyphs, edges=[edge], theme="sketch")).scene
    bent = hand_drawn(scene)
    pairs = [(scene.edges[0].shapes, bent.edges[0].shapes)]
    pairs += [(a.painted(), b.painted()) for a, b in zip(scene.nodes, bent.nodes, strict=True)]
    for before, after in pairs:
        drawn = points_of(after)
        for point in points_of(before):
            assert 0 < min(math.dist(point, other) for other in drawn) <= scene.wobble * 2**0.5


def test_arrows_that_start_together_stay_together():
    column = {"id": "both", "kind": "column", "children": [B, {"id": "c", "label": "Encoder"}]}
    scene = compiled(row(A, column, edges=["a -> b", "a -> c"], theme="sketch")).scene
    upper, lower = (points_of(edge.shapes)[0] for edge in hand_drawn(scene).edges)
    assert upper == pytest.approx(lower)


def test_words_are_handwritten_and_other_scripts_fall_back_to_the_sans():
    box = node_of(compiled(row({"id": "a", "label": "Café Кодер λόγος"}, theme="sketch")), "a")
    families = {word: run.font.family for run in box.label.runs for word in run.text.split()}
    assert families == {"Café": "Comic Neue", "Кодер": "Source Sans 3", "λόγος": "Source Sans 3"}


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_the_guide_says_what_a_theme_looks_like(theme):
    about = load_theme(theme, SAMPLES).about
    assert about and f"{theme} ({about})" in guide(Brief(), paints=False)


@pytest.mark.parametrize("theme", ["sketch", "soft"])
def test_a_block_arrow_has_an_ink_outline_only_when_drawn_by_hand(theme):
    edges = [{"from": "a", "to": "b", "style": "block"}]
    [edge] = compiled(row(A, B, theme=theme, edges=edges)).scene.edges
    assert (edge.shapes[0].style.stroke == load_theme(theme, SAMPLES).ink) == (theme == "sketch")


def test_a_box_has_one_outline():
    [box] = hand_drawn(compiled({"root": A, "theme": "sketch"}).scene).nodes
    assert sum(isinstance(shape, Path) for shape in box.shapes) == 1


def test_block_arrows_in_narrow_gaps_clear_their_boxes():
    names = "abcdefgh"
    edges = [{"from": a, "to": b, "style": "block"} for a, b in pairwise(names)]
    page = group("row", "page", *names, gap=10)
    scene = hand_drawn(compiled({"root": page, "edges": edges, "theme": "sketch"}).scene)
    outlines = [at for node in scene.nodes for at in points_of(node.shapes)]
    for edge in scene.edges:
        assert min(math.dist(a, b) for a in points_of(edge.shapes) for b in outlines) > 1.2


def test_block_arrows_that_merge_get_one_outline():
    edges = [{"from": name, "to": "c", "style": "block", "to_at": 0.5} for name in "ab"]
    page = group("row", "page", group("column", "both", A, B), "c")
    first, last = compiled({"root": page, "edges": edges, "theme": "sketch"}).scene.edges
    whole = last.shapes[-1]
    assert [verb for verb, _ in whole.segments].count("M") == 1
    assert all(bounds(whole).grown(0.01).contains(bounds(e.shapes[0])) for e in (first, last))
