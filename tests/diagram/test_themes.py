import json
import re
from itertools import combinations

import numpy as np
import pytest

from figloom.core.colors import COLOR_NAMES, channels, contrast
from figloom.diagram.formats.svg import to_svg
from figloom.style.theme import THEME_NAMES, load_theme
from tests.support.diagrams import SAMPLES, compiled, node_of, refusal, row

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
BOX = {"id": "a", "label": "A", "color": "blue"}


def lab_as_seen(color, vision):
    levels = np.array(channels(color)) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def least_difference(colors, vision):
    seen = [lab_as_seen(color, vision) for color in colors]
    return min(np.linalg.norm(a - b) for a, b in combinations(seen, 2))


@pytest.mark.parametrize("vision", VISIONS)
def test_the_default_hues_stay_apart_for_colour_blind_readers(vision):
    assert least_difference(load_theme(None, SAMPLES).palette.values(), vision) > 14


def test_the_simulation_confuses_a_plain_red_and_green():
    assert least_difference(["#d62728", "#2ca02c"], "deuteranopia") < 14


def test_the_greyscale_theme_paints_only_greys():
    data = json.loads((SAMPLES / "document-v1.json").read_bytes()) | {"theme": "mono"}
    data["classes"]["kept"]["color"] = "#00ff00"
    colors = set(re.findall(r'"(#[0-9a-f]{6})"', to_svg(compiled(data).scene)))
    assert len(colors) > 5
    assert [color for color in colors if len(set(channels(color))) > 1] == []


def test_the_first_hues_have_different_fills_in_greyscale():
    theme = load_theme("mono", SAMPLES)
    fills = [theme.tones(hue).fill for hue in ("blue", "orange", "green", "grey")]
    assert least_difference(fills, "usual") > 4


def test_themes_differ_in_more_than_hue():
    themes = [load_theme(name, SAMPLES) for name in THEME_NAMES]
    assert len({(theme.font, theme.boxes, theme.arrowhead) for theme in themes}) == len(themes) > 3


@pytest.mark.parametrize("theme", THEME_NAMES)
@pytest.mark.parametrize("look", [{}, {"emphasis": True}, {"muted": True}], ids=str)
def test_a_label_is_legible_in_every_colour(theme, look):
    boxes = [{"id": color, "label": "A", "color": color, **look} for color in COLOR_NAMES]
    grid = {"id": "page", "kind": "grid", "columns": 7, "children": boxes}
    for node in compiled({"root": grid, "theme": theme}).scene.nodes[1:]:
        assert contrast(node.label.runs[0].color, node.body.style.fill) >= 4.5, node.id


def test_a_version_1_theme_file_changes_only_what_it_names():
    box = node_of(compiled(row(BOX, theme="theme-v1.json")), "a")
    [run] = box.label.runs
    assert (box.body.style.stroke, run.font.family, run.size) == ("#003f5c", "Source Serif 4", 9)
    own, base = (load_theme(name, SAMPLES) for name in ("theme-v1.json", "journal"))
    assert (own.palette["green"], own.stroke) == (base.palette["green"], base.stroke)


def test_a_theme_file_may_be_saved_on_windows(tmp_path):
    text = (SAMPLES / "theme-v1.json").read_text("utf-8")
    (tmp_path / "theme-v1.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert load_theme("theme-v1.json", tmp_path) == load_theme("theme-v1.json", SAMPLES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ('{"version": 2}', "version"),
        ('{"base": "neon"}', "must be one of"),
        ('{"raduis": 2}', "raduis"),
        ('{"palette": {"blue": "navy"}}', "palette.blue"),
        ('{"palette": {"navy": "#000080"}}', "navy: the hues are"),
    ],
)
def test_a_bad_theme_file_is_refused(tmp_path, text, cause):
    (tmp_path / "own.json").write_text(text)
    assert cause in refusal(row(BOX, theme="own.json"), tmp_path)


def test_a_theme_file_outside_the_folder_is_refused(tmp_path):
    assert "within the figure's folder" in refusal(
        row(BOX, theme=str(SAMPLES / "theme-v1.json")), tmp_path
    )
