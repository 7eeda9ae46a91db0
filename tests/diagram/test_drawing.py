import base64
import io
import json
import math

import pytest
from PIL import Image as Bitmap

import figloom
from figloom.core.errors import DescriptionError
from figloom.core.geometry import Rect
from figloom.diagram.artwork.marks import Inscription
from figloom.diagram.artwork.reader import read_svg
from figloom.diagram.compile import compile_document
from figloom.diagram.formats.render import to_png
from figloom.diagram.formats.svg import to_svg
from figloom.diagram.scene.paths import bounds
from figloom.diagram.scene.shapes import Image, Path
from figloom.diagram.scene.tracing import path_of
from figloom.diagram.spec.notation import document_from
from figloom.diagram.spec.patch import apply_patch
from figloom.project.store import inert
from figloom.style.theme import load_theme
from tests.support.diagrams import (
    SAMPLES,
    compiled,
    drawn,
    errors_of,
    node_of,
    refusal,
    row,
    shapes_of,
    words_of,
)
from tests.support.exports import drawn_figure, export

THEME = load_theme(None, SAMPLES)
PAIR = (
    "<circle id='a' r='5'/>"
    "<g id='b'><rect x='40' width='20' height='9'/><text x='42' y='7'>B</text></g>"
)
SHADED = (
    "<linearGradient id='g'><stop stop-color='#f00'/><stop offset='1' stop-color='#00f'/>"
    "</linearGradient><rect x='30' width='100' height='20' fill='url(#g)'/>"
)


def art(markup, **fields):
    return {"id": "art", "kind": "drawing", "markup": markup, **fields}


def drawing(markup, **fields):
    return drawn(kind="drawing", markup=markup, **fields)


def placed_file(folder, inner, size="width='40mm' height='20mm' viewBox='0 0 40 20'", **fields):
    (folder / "art.svg").write_text(f"<svg xmlns='http://www.w3.org/2000/svg' {size}>{inner}</svg>")
    return compiled(row({"id": "art", "kind": "drawing", "file": "art.svg", **fields}), folder)


def pixel(result, x, y):
    """At a place in the drawing."""
    box = result.scene.nodes[1].box
    picture = Bitmap.open(io.BytesIO(to_png(to_svg(result.scene), 288))).convert("RGB")
    return picture.getpixel((4 * (box.left + x), 4 * (box.top + y)))


@pytest.mark.parametrize("size", [(360, 6), (4, 300)])
def test_it_has_the_size_that_is_written(size):
    box = drawing("<rect x='-9' width='{}' height='{}' fill='red'/>".format(*size)).box
    assert (box.width, box.height) == pytest.approx(size)


def test_a_given_width_scales_shapes_and_not_type():
    node = drawing("<rect width='50' height='20'/><text y='9' font-size='9'>a</text>", width=150)
    assert bounds(shapes_of(node, Path)[0]).width == pytest.approx(150, abs=1)
    assert node.texts[0].runs[0].size == 9


def test_unpainted_shapes_look_like_boxes_and_arrows():
    node = drawing("<rect width='9' height='9' color='red'/><path d='M0 20H30' head='arrow'/>")
    square, line, head = shapes_of(node, Path)
    assert square.style.fill == THEME.tones("red").fill
    assert (line.style.fill, line.style.stroke, head.style.fill) == (None, THEME.line, THEME.line)
    assert bounds(head).right > bounds(line).right


@pytest.mark.parametrize("look", ["dashed", "muted", "emphasis"])
def test_a_shape_takes_the_looks_of_a_node(look):
    [plain], [own] = (
        shapes_of(drawing(f"<circle r='9' color='red' {more}/>"), Path)
        for more in ("", f"{look}='true'")
    )
    assert own.style != plain.style


def test_a_paint_that_is_left_out_leaves_the_other_to_the_theme():
    markup = "<circle r='9' fill='none'/><circle r='20' stroke='none'/>"
    ring, disc = shapes_of(drawing(markup + "<circle r='1' fill='none' stroke='none'/>"), Path)
    assert (ring.style.fill, ring.style.stroke) == (None, THEME.line)
    assert (disc.style.fill, disc.style.stroke) == (THEME.tones("grey").fill, None)


def test_words_need_no_escapes():
    markup = "<text>Add&Norm &amp; $a<b$</text><text y='20'>$5</text><text y='40'>$6</text>"
    assert words_of(drawing(markup)) == ["Add&Norm & a<b", "$5", "$6"]


def test_a_faded_fill_keeps_its_outline():
    node = drawing("<circle r='9' fill='red' fill-opacity='.2' stroke='blue'/>")
    assert [path.style.opacity for path in shapes_of(node, Path)] == [0.2, 1]


def test_words_have_math_and_suit_what_they_lie_on():
    node = drawing("<rect width='60' height='20' fill='black'/><text x='5' y='12'>a $x_1$</text>")
    assert [(run.font is None, run.color) for run in node.texts[0].runs] == [
        (False, "#ffffff"),
        (True, "#ffffff"),
    ]


def test_a_symbol_is_drawn_for_each_use():
    symbol = (
        "<symbol id='s' viewBox='0 0 1 1'><rect id='in' width='1' height='1' fill='red'/></symbol>"
    )
    node = drawing(
        symbol + "<use id='a' href='#s' width='5'/><use id='b' href='#s' x='9' width='20'/>"
    )
    assert {name: round(box.width) for name, box in node.parts.items()} == {"a": 5, "b": 20}


def test_what_is_clipped_away_is_gone():
    clip = "<clipPath id='c'><circle r='10'/></clipPath>"
    inner = "<rect width='99' height='99'/><path d='M-50 0H50'/><text x='60'>secret</text>"
    node = drawing(f"{clip}<g clip-path='url(#c)'>{inner}</g>")
    assert (node.box.width, node.box.height) == pytest.approx((20.8, 10.8), abs=0.2)
    assert not node.texts


def test_a_gradient_moves_with_its_shape_and_may_be_shown():
    result = compiled(row(art(SHADED)))
    assert pixel(result, 1, 9) == pytest.approx((253, 0, 2), abs=4)
    assert pixel(result, 75, 9) == pytest.approx((64, 0, 191), abs=4)
    inert._read_svg(to_svg(result.scene).encode())


def test_arrows_zooms_and_legends_reach_its_shapes():
    markup = PAIR.replace("r='5'", "r='5' class='k'")
    others = [{"id": "box", "label": "Box"}, {"id": "key", "kind": "legend"}]
    data = row(art(markup), *others, edges=["art.b -> box"], classes={"k": {"label": "Cell"}})
    result = compiled(data | {"overlays": [{"kind": "zoom", "of": ["art.a", "key"]}]})
    assert result.scene.edges[0].points[0].x == pytest.approx(
        node_of(result, "art").parts["b"].right, abs=1
    )
    assert words_of(node_of(result, "key")) == ["Cell"]
    assert result.facts.by_id["art.b"].attributes["label"] == "B"


def test_a_legend_shows_the_shape_or_the_line_itself():
    markup = "<path d='M0 0H90L45 60Z' class='a'/><path d='M0 70V99' head='bar' class='b'/>"
    classes = {"a": {"label": "Cone"}, "b": {"label": "Blocks"}}
    result = compiled(row(art(markup), {"id": "key", "kind": "legend"}, classes=classes))
    cone, line, bar = shapes_of(node_of(result, "key"), Path)
    assert bounds(cone).width == pytest.approx(1.5 * bounds(cone).height)
    assert bounds(cone).width < 9
    assert (bounds(line).height, bounds(bar).height > bounds(bar).width) == (0, True)


def test_a_patch_changes_one_shape():
    values = {"label": "it's <new>", "color": "red", "offset": [10, 0]}
    before = document_from(row(art(PAIR)))
    after = apply_patch(before, [{"op": "set", "id": "art.b", "values": values}])
    old, new = (compile_document(each, SAMPLES).facts.by_id for each in (before, after))
    assert new["art.a"].attributes == old["art.a"].attributes
    assert (new["art.b"].attributes["label"], new["art.b"].attributes["color"]) == (
        "it's <new>",
        "red",
    )
    gaps = [facts["art.b"].box.left - facts["art.a"].box.left for facts in (old, new)]
    assert gaps[1] - gaps[0] == pytest.approx(10, abs=0.02)


def test_removing_a_shape_takes_its_arrows():
    data = row(art(PAIR), {"id": "box"}, edges=["art.a -> box", "art.b -> box"])
    after = apply_patch(document_from(data), [{"op": "remove", "id": "art.a"}])
    assert list(after.nodes["art"].parts()) == ["b"]
    assert [edge.source for edge in after.edges] == ["art.b"]
    with pytest.raises(DescriptionError, match='no id "a"'):
        apply_patch(after, [{"op": "remove", "id": "art.a"}])


def test_a_patch_adds_and_redraws_a_shape_and_an_offset_does_not_add_up():
    def boxes(*changes):
        patch = [{"op": "set", "id": f"art.{name}", "values": values} for name, values in changes]
        after = apply_patch(document_from(row(art(PAIR))), patch)
        return node_of(compile_document(after, SAMPLES), "art").parts

    bar = {"markup": "<rect x='20' width='7' height='3' fill='red'/>"}
    assert {name: round(box.width) for name, box in boxes(("a", bar), ("new", bar)).items()} == {
        "a": 7,
        "b": 21,
        "new": 7,
    }
    moved = boxes(("a", {"offset": [9, 9]}), ("a", {"offset": [0, 4]}))
    assert moved["a"] == pytest.approx(boxes(("a", {"cy": 4}))["a"])
    with pytest.raises(DescriptionError, match='"colour" changes nothing in a <circle>'):
        boxes(("a", {"colour": "red"}))


def test_requests_pins_and_direct_edits_name_a_shape(tmp_path):
    (tmp_path / "art.json").write_text(json.dumps(row(art(PAIR), {"id": "box", "label": "Box"})))
    figure = figloom.new(tmp_path / "art.json", out=tmp_path / "figure")

    def radius(r, *pins):
        request = {"text": f"radius {r}", "elements": ["art.a"], "pins": list(pins)}
        patch = [{"op": "set", "id": "art.a", "values": {"r": r}}]
        figure.apply({"patch": patch, "requests": [request]}, f"radius {r}")

    radius(
        3, {"pin": "attribute", "of": "art.a", "name": "width", "value": 7, "relation": "at_most"}
    )
    radius(8)
    assert "r='3'" in (tmp_path / "figure/figure.json").read_text()
    figure.refine("make #art.a red and dashed")
    figure.refine("remove #art.b")
    assert [request.status for request in figure.requests()] == ["met", "unmet", "met", "met"]
    assert "<rect" not in (tmp_path / "figure/figure.json").read_text()


def beads(*edges):
    markup = "".join(f"<circle id='n{n}' cx='{30.1 * n}' cy='.3' r='6'/>" for n in range(4))
    result = compiled(row(art(markup), edges=list(edges)))
    assert not result.problems
    return node_of(result, "art"), result.scene.edges


def test_arrows_between_its_shapes_run_inside_it():
    node, [edge] = beads({"path": "art.n0 -> art.n1", "label": "a"})
    first, second = node.parts["n0"], node.parts["n1"]
    ends = [first.right, first.center_y, second.left, second.center_y]
    assert [n for point in edge.points for n in point] == pytest.approx(ends, abs=0.1)
    assert all(path.style.fill for path in shapes_of(node, Path))


@pytest.mark.parametrize(("side", "sign"), [("top", -1), ("bottom", 1)])
def test_a_curve_hops_over_the_shapes_between_and_meets_a_circles_rim(side, sign):
    node, [edge] = beads({"path": "art.n0 -> art.n3", "style": "curve", "from_side": side})
    points = path_of(edge)
    assert min(math.dist(at, node.parts[n].center) for at in points for n in ("n1", "n2")) > 7
    assert math.dist(points[-1], node.parts["n3"].center) == pytest.approx(6.3, abs=0.2)
    assert sign * (points[5][1] - node.box.center_y) > 0


def test_a_crossed_class_strikes_a_shape_and_words_keep_their_lines():
    markup = "<circle r='9' class='k'/><text x='20'>\n one\n two\n</text>"
    node = node_of(compiled(row(art(markup), classes={"k": {"crossed": True}})), "art")
    assert shapes_of(node, Path)[1].style.stroke == THEME.tones("red").solid
    assert [line.runs[0].text for line in node.texts[0].lines] == ["one", "two"]


@pytest.mark.parametrize(("width", "is_struck"), [(20, True), (50, False)])
def test_words_that_outgrow_their_shape_are_reported(width, is_struck):
    markup = (
        f"<path d='M-9 6H70'/><rect width='{width}' height='12'/><text x='3' y='9'>Encoder</text>"
    )
    messages = [problem.message for problem in compiled(row(art(markup))).problems]
    assert any('line runs through "Encoder"' in each for each in messages) == is_struck


def test_words_that_collide_are_an_error():
    [problem] = errors_of(compiled(row(art("<text>first</text><text x='4'>second</text>"))))
    assert '"first" and "second" overlap' in problem.message


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("", "with a shape"),
        ("<rect>", "not well-formed"),
        ("<circle/>", "lacks its r"),
        ("<script>run()</script>", "cannot show <script>"),
        ("<image href='photo.png'/>", "not embedded"),
        ("<use href='other.svg#a'/>", "not in it"),
        ("<g id='a'><use href='#a'/></g>", "hold themselves"),
        ("<circle r='1' filter='url(#f)'/>", "a filter"),
        ("<circle r='1' class='none'/>", '"classes" has no "none"'),
        ("<path d='M0 0H9' head='spike'/>", "is no head"),
        ("<circle id='a.b' r='1'/>", "only letters"),
        ("<circle r='1' fill='themed'/>", "is no colour"),
        ("<circle r='9000'/>", "points long"),
    ],
)
def test_bad_markup_is_refused_with_its_cause(markup, cause):
    assert cause in refusal(row(art(markup)))


def test_an_editors_file_keeps_its_size_colours_markers_and_lines_of_words(tmp_path):
    inner = """<style>.a{fill:red}</style><x:view xmlns:x='urn:editor'/>
    <marker id='m' orient='auto'><path d='M0 -1L2 0L0 1Z' style='fill:context-stroke'/></marker>
    <g style='display:none'><rect width='40' height='20'/></g>
    <rect class='a' width='10' height='20'/>
    <path d='M12 2H20' style='stroke:#00f;stroke-width:.5;marker-end:url(#m)'/>
    <text style='font-size:3px'>
    <tspan x='12' y='9'>*one* <tspan font-weight='bold'>two</tspan></tspan>
    <tspan x='12' y='14'>$3</tspan></text>"""
    node = node_of(placed_file(tmp_path, inner), "art")
    assert node.box.height == pytest.approx(20 * 72 / 25.4)
    assert [path.style.fill for path in shapes_of(node, Path)] == ["#ff0000", "#000000", "#0000ff"]
    assert words_of(node) == ["*one* two", "$3"]
    assert node.texts[0].runs[1].font.bold


def test_a_hole_stays_open_and_a_pattern_fills_only_its_shape(tmp_path):
    inner = """<pattern id='p' patternUnits='userSpaceOnUse' width='4' height='4'>
    <rect width='2' height='4' fill='red'/></pattern>
    <rect x='20' width='13' height='9' fill='url(#p)'/>
    <path fill-rule='evenodd' d='M0 0H18V18H0Z M5 5H13V13H5Z'/>"""
    result = placed_file(tmp_path, inner, "width='40pt' height='20pt' viewBox='0 0 40 20'")
    colors = [pixel(result, x, 7) for x in (2, 9, 21, 23)]
    assert colors == [(0, 0, 0), (255, 255, 255), (255, 0, 0), (255, 255, 255)]
    assert node_of(result, "art").box.width == pytest.approx(33)


def test_a_pattern_is_repeated_only_where_it_shows():
    inner = """<pattern id='p' patternUnits='userSpaceOnUse' width='4' height='4'>
    <rect width='2' height='2'/></pattern><rect width='8' height='900000' fill='url(#p)'/>"""
    assert len(read_svg(f"<svg viewBox='0 0 7 7'>{inner}</svg>").marks) <= 9


def test_a_flipped_bitmap_is_cut_to_the_page(tmp_path):
    file = io.BytesIO()
    Bitmap.linear_gradient("L").save(file, "PNG")
    link = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    inner = f"<image href='{link}' width='40' height='40' transform='matrix(1 0 0 -1 0 40)'/>"
    [image] = shapes_of(node_of(placed_file(tmp_path, inner), "art"), Image)
    assert image.picture.open().convert("L").getextrema() == pytest.approx((128, 255), abs=2)


def test_an_arrow_stops_at_the_edge_of_a_dense_picture():
    dots = "".join(f"<circle cx='{30 + n % 30}' cy='{n // 30}' r='.3'/>" for n in range(600))
    markup = f"<path d='M0 -20H90'/><path d='M0 40H90'/>{dots}"
    result = compiled(row({"id": "box"}, art(markup), edges=["box -> art"]))
    assert result.scene.edges[0].points[-1].x == pytest.approx(node_of(result, "art").box.left)


@pytest.mark.parametrize(("color", "faults"), [("#fff", 0), ("#f4f4f4", 2)])
def test_words_that_a_file_hides_in_white_are_no_fault(color, faults, tmp_path):
    inner = f"<g font-size='4'><text y='9' fill='{color}'>0.8</text><text y='9'>0.4</text></g>"
    assert len(errors_of(placed_file(tmp_path, inner))) == faults


def test_what_a_file_loses_is_named(tmp_path):
    inner = "<circle r='9' filter='url(#f)'/><image href='photo.png'/>"
    [problem] = [p for p in placed_file(tmp_path, inner).problems if p.kind == "lost_artwork"]
    assert "a filter" in problem.message
    assert "not embedded" in problem.message


@pytest.mark.parametrize(
    ("inner", "severity"),
    [
        ("<text><textPath href='#p'>Flow</textPath></text>", "error"),
        ("<mask id='f'><rect width='4' height='4'/></mask><g mask='url(#f)'/>", "error"),
        ("<filter id='f'><feGaussianBlur/></filter><g filter='url(#f)'/>", "error"),
        ("<filter id='f'><feDropShadow/></filter><g filter='url(#f)'/>", "warning"),
        (
            "<filter id='f'><feOffset/><feBlend in='SourceGraphic'/></filter><g filter='url(#f)'/>",
            "warning",
        ),
        ("<g style='filter: drop-shadow(2px 3px 2px rgba(0, 0, 0, 0.25))'/>", "warning"),
    ],
)
def test_any_loss_but_a_shadow_is_an_error(inner, severity, tmp_path):
    problems = placed_file(tmp_path, f"<circle r='9'/>{inner}").problems
    assert [each.severity for each in problems if each.kind == "lost_artwork"] == [severity]


def test_a_mask_of_one_white_shape_crops_as_a_clip_does(tmp_path):
    shape = "<rect width='6' height='6' fill='white'/>"
    masked, clipped = (
        placed_file(tmp_path, f"<{tag} id='m'>{shape}</{tag}><circle r='9' {use}='url(#m)'/>")
        for tag, use in (("mask", "mask"), ("clipPath", "clip-path"))
    )
    assert masked.scene == clipped.scene
    assert not errors_of(masked)


@pytest.mark.parametrize(("above", "faults"), [("", 0), ("<path d='M0 44H120'/>", 1)])
def test_a_regions_label_may_stand_where_its_drawing_is_blank(above, faults):
    markup = f"<path d='M0 0H120'/><rect id='a' x='40' y='55' width='40' height='20'/>{above}"
    region = {"id": "ring", "kind": "region", "of": ["art.a"], "label": "Ask"}
    assert len(errors_of(compiled(row(art(markup), overlays=[region])))) == faults


def test_a_file_that_is_too_wide_is_fitted_and_may_be_marked(tmp_path):
    size, mark = (
        "width='900pt' height='90pt' viewBox='0 0 900 90'",
        "<circle id='p' cx='450' cy='45' r='9'/>",
    )
    result = placed_file(tmp_path, "<rect width='900' height='90' fill='#eee'/>", size, markup=mark)
    node = node_of(result, "art")
    assert not errors_of(result)
    assert node.parts["p"].center == pytest.approx(node.box.center)


@pytest.mark.parametrize("fonttype", ["path", "none"])
def test_matplotlibs_words_are_words(fonttype):
    import matplotlib
    from matplotlib.figure import Figure

    figure, file = Figure((3, 2)), io.BytesIO()
    figure.subplots().set(xlabel=r"Rate $\eta$", ylabel="a < b", xticks=[], yticks=[])
    with matplotlib.rc_context({"svg.fonttype": fonttype}):
        figure.savefig(file, format="svg")
    view, marks, losses = read_svg(file.getvalue())
    words = [mark.form for mark in marks if isinstance(mark.form, Inscription)]
    assert (view, losses) == (Rect(0, 0, 216, 144), ())
    assert [(w.phrases[0].words, round(w.phrases[0].size), w.tilt) for w in words] == [
        (r"Rate $\eta$", 10, 0),
        ("a < b", 10, -90),
    ]


@pytest.mark.parametrize(
    "paint",
    [
        "fill='rgb(100%,40.000001%,0%)'",
        "style='fill:light-dark(rgb(255, 102, 0), rgb(1, 2, 3))'",
        "fill='#f60' style='fill:var(--unknown)'",
        "style='&orange;'",
    ],
)
def test_colours_are_read_as_cairo_drawio_and_illustrator_write_them(paint):
    head = "<!DOCTYPE svg [<!ENTITY orange 'fill:#f60 !important'>]><svg viewBox='0 0 9 9'>"
    inner = f"<switch><foreignObject/><circle r='4' {paint}/><circle r='2'/></switch>"
    _, [mark], losses = read_svg(f"{head}{inner}</svg>")
    assert (mark.form.style.fill, losses) == ("#ff6600", ())


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("<!DOCTYPE svg [<!ENTITY a SYSTEM 'notes.txt'>]><svg>&a;</svg>", "entities"),
        ("<!DOCTYPE svg [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><svg>&b;</svg>", "entities"),
        ("<svg>" + "<g>" * 70 + "</g>" * 70 + "</svg>", "60 levels"),
        (f"<svg><path id='a' d='M0 0{'h1' * 800}'/>" + "<use href='#a'/>" * 20 + "</svg>", "much"),
        (f"<svg><text id='a'>{'a' * 800}</text>" + "<use href='#a'/>" * 20 + "</svg>", "much"),
    ],
    ids=["outside", "growing", "deep", "paths", "words"],
)
def test_a_file_past_a_limit_is_refused(file, cause, monkeypatch):
    monkeypatch.setattr("figloom.diagram.artwork.reader.MOST_IN_FILE", 1000)
    with pytest.raises(ValueError, match=cause):
        read_svg(file)


@pytest.mark.parametrize(
    ("suffix", "loss"),
    [("pptx", "round gradient"), ("drawio", "first and last colour"), ("tex", "fades to white")],
)
def test_an_export_names_what_it_simplifies(suffix, loss, tmp_path):
    assert loss in " ".join(export(drawn_figure(tmp_path), tmp_path, suffix).notes)
    assert loss not in " ".join(export(json.dumps(row(art(SHADED))), tmp_path, suffix).notes)
