"""What the checks see within a drawing. Each remedy, if followed, leaves no warning."""

import re

import pytest

from figloom.diagram.checks.craft import measure_craft
from tests.support.diagrams import compiled, row


def box(name, x, y=0, width=50, height=24, shift=0):
    place = f"x='{x + width / 2 + shift}' y='{y + height / 2 + 2.5}'"
    shape = f"<rect id='{name}' x='{x}' y='{y}' width='{width}' height='{height}'/>"
    return f"{shape}<text {place} font-size='8' text-anchor='middle'>{name}</text>"


def arrow(course):
    return f"<path id='to' d='{course}' head='arrow'/>"


def drawn(*markup, **fields):
    node = {"id": "art", "kind": "drawing", "markup": "".join(markup), **fields}
    return compiled(row(node, width="2.8in"))


def told(*markup, **fields):
    return [each.message for each in drawn(*markup, **fields).problems if "art" in each.ids]


A, FRAME = box("a", 0), "<rect x='-10' y='-10' width='150' height='44'/>"
CASES = {
    '"Encoder": 1.\\d pt from the (left|right) edge of its box, so add 5 pt to the box.s width': (
        [box("Encoder", 0, width=30.5)],
        [box("Encoder", 0, width=35.5)],
    ),
    "b: 1.0 pt from the right edge of its box, so move 4 pt left": (
        [FRAME, A, box("b", 89)],
        [FRAME, A, box("b", 85)],
    ),
    "b: 1.0 pt from a, so move 4 pt down": (
        [A, box("b", 10, 25, 30)],
        [A, box("b", 10, 29, 30)],
    ),
    "b: 6.0 pt into a, so move 11 pt right": ([A, box("b", 44, 8)], [A, box("b", 55, 8)]),
    "to: 6 pt long, so make room for 10 pt": (
        [A, box("b", 56), arrow("M50 12H56")],
        [A, box("b", 60), arrow("M50 12H60")],
    ),
    "to: aslant by 2.0 pt": ([A, arrow("M50 12L90 14")], [A, arrow("M50 12L90 12")]),
    "a: 2.0 pt out of line with b, so move 2 pt up and make the height 24": (
        [box("a", 0, 2, height=21), box("b", 60), box("c", 120)],
        [A, box("b", 60), box("c", 120)],
    ),
    "b: between gaps of 8.0 and 12.0 pt, so move 2 pt right": (
        [A, box("b", 58), box("c", 120)],
        [A, box("b", 60), box("c", 120)],
    ),
    '"a": off the middle of its box, so move 3 pt left': ([box("a", 0, shift=3)], [A]),
}


@pytest.mark.parametrize("remedy", CASES)
def test_a_flaw_is_told_with_the_number_that_mends_it(remedy):
    flawed, mended = CASES[remedy]
    assert [each for each in told(*flawed) if re.search(remedy, each)]
    assert told(*mended) == []
    assert measure_craft(drawn(*flawed).scene).flaws > measure_craft(drawn(*mended).scene).flaws


@pytest.mark.parametrize(
    "markup",
    [
        [A, box("b", 50), box("c", 100)],
        [box(name, 11 * at, width=10, height=11) for at, name in enumerate("abc")],
        [FRAME, box("head", -10, -10, 150, 14)],
        [FRAME, box("tag", 0, -16, 30, 12), box("b", 60, 4)],
        [A, box("b", 60, 8)],
        ["<rect y='4' width='20' height='8' fill='white'/><text x='1' y='10'>label</text>"],
    ],
    ids=["strip", "tokens", "header", "tag", "stagger", "patch"],
)
def test_what_is_plainly_meant_is_no_flaw(markup):
    assert told(*markup) == []


def test_flaws_of_a_kind_are_one_warning_which_says_how_the_markup_is_scaled():
    arrows = [f"<path d='M{9 * n} 0v3' head='arrow'/>" for n in range(10)]
    [message] = told(f"<svg viewBox='0 0 90 9'>{''.join(arrows)}</svg>", width=180)
    assert "6 more: 6 pt long" in message
    assert "2.00 pt a unit" in message


def test_a_hole_and_crossing_arrows_count_within_a_drawing():
    frame = "<rect x='-5' y='-5' width='190' height='130'/>"
    corners = [A, box("b", 65), box("c", 130), box("d", 0, 48), box("e", 0, 96)]
    hollow = drawn(frame, *corners)
    assert [each.kind for each in hollow.problems] == ["dead_space"]
    crossed = measure_craft(
        drawn(frame, *corners, arrow("M60 70H180"), "<path d='M120 30V120' head='arrow'/>").scene
    )
    assert crossed.crossings == 1
    assert crossed.emptiness < measure_craft(hollow.scene).emptiness / 2


@pytest.mark.slow
def test_many_nested_boxes_and_crossing_arrows_are_measured():
    nest = [f"<rect x='{n / 9}' width='{250 - n / 4.5}' height='60'/>" for n in range(990)]
    assert measure_craft(drawn(*nest, "<text x='120' y='30'>x</text>").scene).flaws <= 2
    star = [f"<path d='M{n / 4} 0L{100 - n / 4} 90' head='arrow'/>" for n in range(400)]
    assert 0 < measure_craft(drawn(*star).scene).crossings < 150**2
