"""Direct manipulation, in real browsers."""

import json
import re
from pathlib import Path

import pytest

pytest.importorskip("playwright")

from filelock import FileLock
from PIL import Image
from playwright.sync_api import expect

from figloom.diagram.scene.paths import parse_path
from figloom.project import Conversation
from figloom.project.store.folder import Folder
from tests.studio.test_gestures import arrows, box, chain, label_from, part_of, tree
from tests.support.commands import run
from tests.support.diagrams import BOXES
from tests.support.figures import DOCUMENT, attribute
from tests.support.firefox import ENTER, TAB, firefox
from tests.support.pages import button, drag, open_figure, say, shows, spot
from tests.support.studio import make_figure

pytestmark = pytest.mark.browser
RESULTS = Path(__file__).parents[2] / "examples" / "results.csv"
EMPTY = {"root": {"id": "main", "kind": "row", "children": []}}
ANSWERING = {
    "id": "answering",
    "kind": "row",
    "label": "Answering",
    "width": 190,
    "children": [{"id": "reader", "label": "Reader"}, {"id": "writer", "label": "Writer"}],
}
STEPS = [{"id": "query", "label": "Query"}, {"id": "reranker", "label": "Reranker"}]
PIPELINE = {"root": {"id": "main", "kind": "row", "children": [*STEPS, ANSWERING]}}


class Versions:
    """Each gesture makes exactly one."""

    def __init__(self, page):
        self.page, self.count = page, 0

    def next(self, more=1):
        self.count += more
        shows(self.page, self.count)
        expect(self.page.locator(".outcome")).to_be_empty()


def middle(locator):
    area = locator.first.bounding_box()
    return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2


def handle(page, name):
    return middle(page.locator(f'[data-name^="{name}"] .reach'))


def hold(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)


def pull(page, start, across, down):
    drag(page, start, (start[0] + across, start[1] + down))


def write(page, text):
    expect(page.get_by_label("Words", exact=True)).to_be_focused()
    page.keyboard.type(f"{text}\n")


def command(page, name):
    button(page, "Edit").click()
    page.get_by_label("Commands").get_by_role("button", name=name, exact=True).click()


def keys(page, pressed):
    for key in pressed.split():
        page.keyboard.press(key)


def stored(figure):
    return json.loads(figure.current.drawing.description)


def test_a_drop_lands_where_it_was_shown_and_the_drag_asks_nothing(page, root, address):
    figure, versions, asked = make_figure(root / "one", PIPELINE), Versions(page), []
    open_figure(page, address)
    expect(page.get_by_label("Venue")).to_be_visible()
    page.on("request", lambda sent: "/api/picture" in sent.url or asked.append(sent.url))
    drops = [
        (("answering", 0.98, 0.12), 'In "Answering", right of "Writer"', 2),  # An empty corner.
        (("answering", 0.34, 0.7), 'In "Answering", (right of "Reader|left of "Writer)"', 1),
        (("reader", 0.15, 0.5), 'In "Answering", left of "Reader"', 0),
    ]
    for target, told, place in drops:
        asked.clear()
        hold(page, spot(page, "reranker"), spot(page, *target))
        expect(page.locator(".outcome")).to_have_text(re.compile(told))
        assert middle(page.locator(".ghosts canvas")) == pytest.approx(spot(page, *target), abs=2)
        assert asked == []
        page.mouse.up()
        versions.next()
        assert tree(figure)["main"][1]["answering"].index("reranker") == place
    expect(page.locator(".chat")).to_contain_text('Moved "Reranker" into "Answering"')
    drag(page, spot(page, "writer"), spot(page, "query", 1.1))  # The gap between two parts.
    versions.next()
    assert tree(figure)["main"][:2] == ["query", "writer"]
    hold(page, spot(page, "query"), spot(page, "reader"))
    page.keyboard.press("Escape")
    page.mouse.up()
    x, y = spot(page, "query")
    hold(page, (x, y), (x + 2, y - 25))
    assert page.locator(".guide").get_attribute("d")
    page.mouse.up()
    versions.next()
    assert attribute(figure, "query", "offset_x") == 0 > attribute(figure, "query", "offset_y")
    button(page, "Place freely").click()
    drag(page, spot(page, "writer"), spot(page, "reader"))
    versions.next()
    assert tree(figure)["main"][1] == "writer" and box(figure, "writer").overlaps(
        box(figure, "reader")
    )


def test_a_figure_is_built_and_finished_with_the_mouse(page, root, address):
    figure, versions = make_figure(root / "one", EMPTY), Versions(page)
    open_figure(page, address)
    button(page, "Add the first part").click()
    button(page, "Box").click()
    write(page, "In")
    versions.next()
    for label in ("Mid", "Out"):
        page.mouse.click(*handle(page, "an arrow from the right"))
        write(page, label)
        versions.next()
    button(page, "Add").click()
    drag(page, middle(button(page, "Store")), spot(page, "mid", 0.5, 1.3))
    page.keyboard.type("Cache")
    button(page, "Pink").click()  # Straight after typing.
    versions.next(2)
    assert attribute(figure, "cache", "color") == "pink"
    drag(page, handle(page, "an arrow from the top"), spot(page, "in"))
    versions.next()
    drag(page, handle(page, "the arrow's end"), spot(page, "out", 0.5, 0.93))
    versions.next()
    assert arrows(figure) == {("in", "mid"), ("mid", "out"), ("cache", "out")}
    assert attribute(figure, "cache-to-in", "to_side") == "bottom"
    low = box(figure, "cache-to-in").bottom
    pull(page, handle(page, "a bend"), 0, 50)
    versions.next()
    assert box(figure, "cache-to-in").bottom > low + 15
    page.mouse.click(*spot(page, "in"))
    narrow = box(figure, "in").width
    pull(page, handle(page, "the top left"), -30, -10)
    versions.next()
    assert box(figure, "in").width > narrow + 10
    drag(page, spot(page, "in", -0.25, -0.8), spot(page, "out", 1.2, 1.3))
    expect(page.locator(".inspector h2")).to_have_text("3 parts")
    command(page, "Distribute across")
    versions.next()
    left, mid, right = (box(figure, name) for name in ("in", "mid", "out"))
    assert mid.left - left.right == pytest.approx(right.left - mid.right, abs=0.5)
    command(page, "Same size")
    versions.next()
    assert box(figure, "out").width == pytest.approx(box(figure, "in").width, abs=0.1)
    page.mouse.click(*spot(page, "out"))
    command(page, "Group")
    write(page, "Head")
    versions.next()
    button(page, "Duplicate").click()
    versions.next()
    assert tree(figure)["main"][2:4] == [{"head": ["out"]}, {"head-2": ["out-2"]}]
    button(page, "Look").click()
    page.get_by_label("Frame").select_option("dashed")
    versions.next()
    assert attribute(figure, "head-2", "frame") == "dashed"
    low = box(figure, "figure").height
    pull(page, handle(page, "the figure's height"), 0, 60)
    versions.next()
    assert box(figure, "figure").height > low + 5
    assert len(figure.revisions()) == versions.count + 1


def test_a_figure_is_built_and_finished_with_the_keyboard_typing_ahead(page, root, address):
    figure, versions = make_figure(root / "one", EMPTY), Versions(page)
    open_figure(page, address)
    keys(page, "f n Enter")
    expect(page.get_by_label("Words", exact=True)).to_be_focused()
    page.keyboard.type("In\nbMap\nbOut\nns\nCache\n")
    versions.next(4)
    expect(page.locator(".for-keys")).to_contain_text("nudge")
    keys(page, "m ArrowLeft")
    expect(page.locator(".outcome")).to_have_text('Left of "Out"')
    keys(page, "ArrowLeft ArrowDown")
    expect(page.locator(".outcome")).to_have_text('Below "Map"')
    keys(page, "Enter a ArrowUp")
    expect(page.locator(".outcome")).to_have_text('Arrow to "Map"')
    keys(page, "Enter")
    versions.next(2)
    assert tree(figure) == {"main": ["in", "map", "out", "main-space-1", "cache", "main-space-2"]}
    assert arrows(figure) == {("in", "map"), ("map", "out"), ("cache", "map")}
    keys(page, "h h" + " ArrowLeft" * 7)
    expect(page.locator(".outcome")).to_contain_text('"In"')
    keys(page, "Enter")
    versions.next()
    assert ("cache", "in") in arrows(figure)
    keys(page, "Home Shift+ArrowUp")
    versions.next()
    assert attribute(figure, "in", "offset_y") == -10
    keys(page, "Space Tab Tab e a a a a a")
    button(page, "Align top edges").focus()
    keys(page, "Enter")
    versions.next()
    assert box(figure, "in").top == pytest.approx(box(figure, "out").top, abs=0.1)
    keys(page, "k g Enter")
    versions.next()
    assert [attribute(figure, name, "color") for name in ("in", "out")] == ["green"] * 2
    high = box(figure, "in").height
    keys(page, "Escape Home Control+Shift+ArrowDown")
    versions.next()
    assert box(figure, "in").height == pytest.approx(high + 10, abs=0.1)
    keys(page, "i Tab")
    page.keyboard.type("raw\n")
    versions.next()
    assert attribute(figure, "in", "note") == "raw"
    keys(page, "Escape Enter Tab")
    write(page, "cooked")
    versions.next()
    assert attribute(figure, "in", "note") == "cooked"
    keys(page, "Alt+ArrowRight Control+d Delete")
    versions.next(3)
    assert tree(figure)["main"][:4] == ["map", "in", "out", "cache"]
    keys(page, "Escape Tab")
    expect(page.locator(".overlay")).not_to_be_focused()


def test_a_label_and_a_legend_slide_and_nothing_else_moves(page, root, address):
    line = chain("In", "Mid", "Out")
    key = {"id": "key", "kind": "text", "label": "Key"}
    document = {
        "root": {"id": "page", "kind": "column", "children": [line["root"], key]},
        "edges": [{"path": "in -> mid -> out", "label": "top 50"}],
    }
    figure, versions = make_figure(root / "one", document), Versions(page)
    before, (x, y) = tree(figure), label_from(figure, "in-to-mid", "mid")
    open_figure(page, address)
    pull(page, middle(page.locator('[data-words][data-id="in-to-mid"]')), 0, 45)
    versions.next()
    across, down = label_from(figure, "in-to-mid", "mid")
    assert across == pytest.approx(x, abs=0.05) and down > y + 10
    keys(page, "ArrowRight")
    versions.next()
    assert label_from(figure, "in-to-mid", "mid") == pytest.approx((x + 1, down), abs=0.05)
    drag(page, spot(page, "key"), (spot(page, "in")[0], spot(page, "key")[1]))
    versions.next()
    pull(page, spot(page, "key"), 0, 70)
    versions.next()
    assert tree(figure) == before
    assert attribute(figure, "key", "offset_x") < 0 < attribute(figure, "key", "offset_y")


def test_side_inputs_and_an_arrows_ends_by_keyboard(page, root, address):
    figure, versions = make_figure(root / "one", chain("In", "Mid", "Out")), Versions(page)
    open_figure(page, address)
    keys(page, "f Escape f Tab Tab")
    expect(page.locator(".inspector h2")).to_have_text("Mid")
    keys(page, "n s Enter")
    write(page, "Cache")
    versions.next()
    keys(page, "Home Tab Shift+B")
    write(page, "Prior")
    versions.next()
    keys(page, "Home Tab b ArrowDown")
    write(page, "Log")
    versions.next()
    cells = ["" if "space" in name else name for name in tree(figure)["main"]]
    assert cells == ["", "prior", "", "in", "mid", "out", "log", "cache", ""]
    sides = {("cache", "mid"), ("prior", "mid"), ("in", "log")}
    assert arrows(figure) == {("in", "mid"), ("mid", "out")} | sides
    page.mouse.click(*spot(page, "mid-to-out"))
    keys(page, "h h ArrowDown ArrowDown Enter")
    versions.next()
    assert [attribute(figure, "mid-to-out", n) for n in ("to_side", "to_at")] == ["left", 0.7]
    keys(page, "v")
    versions.next()
    assert ("out", "mid") in arrows(figure)
    button(page, "Content").focus()
    keys(page, "ArrowLeft")
    expect(button(page, "Layout")).to_be_focused()
    expect(page.get_by_label("Start along side")).to_have_value("0.7")


def test_tab_passes_over_a_space_which_the_menu_reaches(page, root, address):
    document = chain("In", "Out")
    document["root"]["children"].insert(1, {"id": "gap", "kind": "spacer"})
    make_figure(root / "one", document)
    open_figure(page, address)
    keys(page, "f Tab Tab")
    expect(page.locator(".inspector h2")).to_have_text("Out")
    command(page, "Select the next empty space")
    expect(page.locator(".inspector h2")).to_have_text("Spacer")
    keys(page, "Shift+Tab")
    expect(page.locator(".inspector h2")).to_have_text("In")


def test_words_and_a_value_that_cannot_be_saved_are_kept(page, figure, address):
    open_figure(page, address)
    # The studio holds the lock for a moment as it opens the figure, so wait for it.
    with FileLock(Folder(figure.folder).store / "lock", timeout=30):
        page.mouse.dblclick(*spot(page, "fusion"))
        write(page, "Gate")
        expect(page.locator(".retype")).to_contain_text("Not saved")
    expect(page.get_by_label("Words", exact=True)).to_have_value("Gate")
    keys(page, "Enter")
    shows(page, 1)
    button(page, "Layout").click()
    page.get_by_label("Width").fill("huge")
    keys(page, "Enter")
    expect(page.locator(".inspector .fault", has_text="give a number")).to_be_visible()
    expect(page.get_by_label("Width")).to_have_value("huge")
    assert attribute(figure, "fusion", "label") == "Gate" and len(figure.revisions()) == 2


def test_a_photo_is_added_cropped_and_marked(page, tmp_path, root, address):
    figure, versions = make_figure(root / "one", EMPTY), Versions(page)
    Image.radial_gradient("L").save(tmp_path / "cell.png")
    open_figure(page, address)
    button(page, "Add").click()
    with page.expect_file_chooser() as chooser:
        button(page, "Picture").click()
    chooser.value.set_files(tmp_path / "cell.png")
    versions.next()
    command(page, "Crop")
    drag(page, spot(page, "image", 0.5, 0.5), spot(page, "image", 1.2, 1.2))
    versions.next()
    command(page, "Mark with a box")
    drag(page, spot(page, "image", 0.5, 0.5), spot(page, "image", -0.2, -0.2))
    versions.next()
    [photo] = stored(figure)["root"]["children"]
    assert photo["crop"] == pytest.approx([0.5, 0.5, 1, 1], abs=0.03)
    assert photo["marks"][0]["at"] == pytest.approx([0.5, 0.5, 0.75, 0.75], abs=0.03)
    keys(page, "e")
    button(page, "Mark with an arrow").focus()
    keys(page, "Enter Enter Shift+ArrowRight Enter")
    versions.next()
    tail_x, tail_y, tip_x, tip_y = stored(figure)["root"]["children"][0]["marks"][1]["at"]
    assert tail_x < tip_x and tail_y == tip_y


def test_in_a_plot_the_right_thing_is_hit_and_only_what_works_is_offered(page, root, address):
    caption = "Bar chart of accuracy by dataset and method"
    run("plot", RESULTS, "--caption", caption, "-o", root / "one")
    open_figure(page, address)
    say(page, "highlight Ours")
    shows(page, 1)
    for name in ("Baseline", "Distilled"):  # Both are grey now.
        bars = page.locator(f'[role=option][data-id="series-{name.lower()}"] .area').bounding_box()
        page.mouse.click(bars["x"] + 8, spot(page, "panel-1", 0, 0.85)[1])
        expect(page.locator(".inspector h2")).to_have_text(name)
    page.mouse.click(*spot(page, "category-news"))
    expect(page.locator(".inspector h2")).to_have_text("News")
    expect(button(page, "Pink")).to_be_disabled()
    page.mouse.dblclick(*spot(page, "y-axis", 0.8, 0.5))  # Among the ticks.
    expect(page.locator(".inspector h2")).to_have_text("Y axis")
    expect(page.get_by_label("Words", exact=True)).to_have_count(0)
    for version, (part, text) in enumerate([("y-axis", "Score"), ("series-ours", "Mine")], 2):
        page.mouse.dblclick(*middle(page.locator(f'[data-words][data-id="{part}"]')))
        write(page, text)
        shows(page, version)
        assert attribute(Conversation.open(root / "one"), part, "label") == text


def test_a_panel_moves_as_one_and_its_parts_are_reached_within_it(page, root, address):
    caption = "Bar chart of accuracy by dataset and method"
    run("plot", RESULTS, "--caption", caption, "-o", root / "bars")
    run("compose", make_figure(root / "method", PIPELINE).folder, root / "bars", "-o", root / "one")
    figure, versions = Conversation.open(root / "one"), Versions(page)
    open_figure(page, address)
    for title in ("Panel", "Ours"):
        page.mouse.click(*spot(page, "bars.series-ours", 0.04, 0.8))
        expect(page.locator(".inspector h2")).to_contain_text(title, ignore_case=True)
    button(page, "Pink").click()
    versions.next()
    for part, text in [("bars.y-axis", "Score"), ("method.reader", "Parser")]:
        page.mouse.dblclick(*middle(page.locator(f'[data-words][data-id="{part}"]')))
        write(page, text)
        versions.next()
        assert attribute(figure, part, "label") == text
    assert attribute(figure, "bars.series-ours", "color") == "pink"
    button(page, "Place freely").click()
    pull(page, spot(page, "method.query"), 0, 20)
    versions.next()
    assert attribute(figure, "method", "offset_y") > 0


def test_a_problems_part_is_scrolled_into_view(page, root, address):
    row = [*DOCUMENT["root"]["children"], {"id": "odd", "label": r"$\nosuchmacro$"}]
    make_figure(root / "one", {**DOCUMENT, "root": {**DOCUMENT["root"], "children": row}})
    open_figure(page, address)
    keys(page, "+ " * 9)
    odd = page.locator('[role=option][data-id="odd"]')
    expect(odd).not_to_be_in_viewport()
    before = middle(page.locator(".checks"))
    page.locator(".checks").click()
    expect(page.get_by_label("Problems").get_by_text("nosuchmacro")).to_be_visible()
    assert middle(page.locator(".checks")) == before
    page.get_by_label("Problems").get_by_text("nosuchmacro").click()
    expect(odd).to_be_in_viewport()


def test_the_main_path_in_firefox(tmp_path, root, address):
    figure = make_figure(root / "one", PIPELINE)
    with firefox(tmp_path / "profile") as window:

        def part(name, *at):
            return window.spot(f'[role=option][data-id="{name}"]', *at)

        def shown(version):
            window.spot(f'.sheet:has(.outcome:empty) img[data-version="{version}"]')

        window.call("Navigate", url=f"{address}#figure=one")
        shown(0)
        window.press(part("reranker"), part("reader"), part("writer", 0.9))
        shown(1)
        window.press(window.spot(".swatch[title=Pink]"))
        shown(2)
        window.press(part("query"))
        window.press(window.spot('[data-name^="an arrow from the top"] .reach'), part("reader"))
        shown(3)
        window.type(f"{ENTER}asks{ENTER}")
        shown(4)
        window.press(part("query"))
        window.type(f"nt{ENTER}Note{ENTER}")
        shown(5)
        window.type(f"i{TAB}Above{ENTER}")
        shown(6)
    assert tree(figure) == {
        "main": ["query", "note", {"answering": ["reader", "writer", "reranker"]}]
    }
    assert attribute(figure, "reranker", "color") == "pink"
    assert attribute(figure, "query-to-reader", "label") == "asks"
    assert attribute(figure, "note", "above") == "Above"


def test_the_parts_of_a_drawing_without_ids_are_edited_by_hand(page, root, address):
    document = {"root": {"id": "art", "kind": "drawing", "markup": BOXES}}
    figure, versions = make_figure(root / "one", document), Versions(page)

    def part(name):
        return figure.current.drawing.facts.by_id.get(f"art.{name}")

    def drop():
        return part("judge").box.top - part("solver").box.top

    open_figure(page, address)
    page.mouse.dblclick(*spot(page, "art", 0.9, 0.9))
    expect(page.get_by_label("Words", exact=True)).to_have_count(0)
    keys(page, "Escape")
    pull(page, spot(page, "art.judge"), 0, 60)
    versions.next()
    assert (dropped := drop()) > 5
    expect(page.locator(".inspector h2")).to_have_text("Judge")
    keys(page, "ArrowDown")
    versions.next()
    assert drop() == pytest.approx(dropped + 1, abs=0.05)
    before, gap = part("judge").box, part("judge").box.right - part("solver").box.left
    pull(page, handle(page, "the left side"), -30, 0)
    versions.next()
    assert part("judge").box.width > before.width + 3
    assert part("judge").box.right - part("solver").box.left == pytest.approx(gap, abs=0.2)
    page.get_by_role("button", name=re.compile("^red$", re.IGNORECASE)).click()
    versions.next()
    page.mouse.dblclick(*spot(page, "art.judge"))
    write(page, "Critic")
    versions.next()
    assert (part("judge").label, part("judge").attributes["color"]) == ("Critic", "red")
    page.mouse.click(*spot(page, "art.solver", 1.15))
    keys(page, "Delete")
    versions.next()
    assert part("arrow-from-solver-to-judge") is None


def test_a_drawing_is_finished_by_hand(page, root, address):
    elbow = "<path id='loop' d='M130 40V80H60' head='arrow'/>"
    document = {"root": {"id": "art", "kind": "drawing", "markup": BOXES + elbow}}
    figure, versions = make_figure(root / "one", document), Versions(page)
    open_figure(page, address)
    page.mouse.click(*spot(page, "art.judge", 0.5, 0.2))
    expect(page.get_by_label("Type size")).to_be_visible()
    page.mouse.click(*handle(page, "an arrow from the right"))
    write(page, "Log")
    versions.next()
    assert arrows(figure) == {("art.judge", "art.log")}
    expect(page.locator(".inspector h2")).to_have_text("Log")
    page.keyboard.down("Shift")
    page.mouse.click(*spot(page, "art.judge", 0.5, 0.2))
    page.keyboard.up("Shift")
    command(page, "Align bottom edges")
    versions.next()
    assert box(figure, "art.log").bottom == pytest.approx(box(figure, "art.judge").bottom, abs=0.3)
    page.mouse.click(*spot(page, "art.loop", 0.5, 0.97))
    expect(page.locator(".inspector h2")).to_have_text("loop", ignore_case=True)
    drag(page, handle(page, "the arrow's start"), spot(page, "art.log", 0.5, 0.9))
    versions.next()
    (_, [start]), (_, [corner]), _ = parse_path(part_of(figure, "art.loop").course)
    log = box(figure, "art.log")
    assert start == pytest.approx((log.center_x, log.bottom), abs=1) and corner.x == start.x
    page.mouse.click(*spot(page, "art.log", 0.15, 0.3))
    keys(page, "Control+d")
    versions.next()
    expect(page.locator('[data-id="art.log-2"][aria-selected=true]')).to_be_attached()


def test_a_large_drawings_shapes_are_reached_at_once_among_other_parts(page, root, address):
    art = {"id": "art", "kind": "drawing", "markup": BOXES}
    column = {"id": "main", "kind": "column", "children": [art, {"id": "key", "label": "Key"}]}
    figure = make_figure(root / "one", {"width": "170pt", "root": column})
    open_figure(page, address)
    pull(page, spot(page, "art.two-lines"), 40, 0)
    shows(page, 1)
    assert figure.current.message.startswith('Move "Two lines"')


def test_the_shapes_of_a_small_drawing_are_joined_once_one_is_selected(page, root, address):
    art = {"id": "art", "kind": "drawing", "markup": BOXES}
    row = {"id": "main", "kind": "row", "children": [art, {"id": "tall", "height": 200}]}
    figure = make_figure(root / "one", {"root": row})
    open_figure(page, address)
    for reached in ("art", "art.judge"):
        page.mouse.click(*spot(page, "art.judge", 0.3, 0.2 + 0.6 * (reached == "art")))
        expect(page.locator(f'[data-id="{reached}"][aria-selected=true]')).to_be_attached()
    drag(page, handle(page, "an arrow from the top"), spot(page, "art.solver", 0.15, 0.3))
    shows(page, 1)
    assert arrows(figure) == {("art.judge", "art.solver")}


def test_an_arrow_leaves_by_the_side_that_it_was_dragged_from(page, root, address):
    figure = make_figure(root / "one", chain("In", "Mid", "Out"))
    open_figure(page, address)
    page.mouse.click(*spot(page, "in"))
    drag(page, handle(page, "an arrow from the top"), spot(page, "out"))
    shows(page, 1)
    assert attribute(figure, "in-to-out", "from_side") == "top"


@pytest.mark.parametrize("down", [0.5, -0.6], ids=["on a cell", "on its caption"])
def test_a_new_arrow_joins_a_strip_as_a_whole(page, root, address, down):
    cells = [{"id": "in", "label": "In"}, {"id": "units", "kind": "tokens", "above": "Units"}]
    figure = make_figure(root / "one", {"root": {"id": "main", "kind": "row", "children": cells}})
    open_figure(page, address)
    page.mouse.click(*spot(page, "in"))
    drag(page, handle(page, "an arrow from the right"), spot(page, "units", 0.58, down))
    shows(page, 1)
    assert [(edge["from"], edge["to"]) for edge in stored(figure)["edges"]] == [("in", "units")]


def test_a_side_input_takes_an_empty_cell(page, root, address):
    cells = [{"id": name, "label": name} for name in "abcef"]
    cells.insert(3, {"id": "free", "kind": "spacer"})
    grid = {"id": "main", "kind": "grid", "columns": 3, "children": cells}
    figure = make_figure(root / "one", {"root": grid, "edges": ["e -> b"]})
    open_figure(page, address)
    page.mouse.click(*spot(page, "e"))
    keys(page, "Shift+B")
    write(page, "d")
    shows(page, 1)
    assert tree(figure)["main"] == [*"abcdef"]


def test_words_typed_into_nothing_are_no_commands(page, figure, address):
    open_figure(page, address)
    keys(page, "f")
    page.keyboard.type("Distillation loss\n")
    expect(page.locator(".toast")).to_contain_text("Nothing is open for typing")
    expect(page.locator(".overlay")).to_be_focused()
    keys(page, "?")
    expect(page.get_by_role("heading", name="Keyboard")).to_be_visible()
    assert len(figure.revisions()) == 1


def test_a_command_with_two_readings_is_a_choice_that_keeps_the_rest(page, figure, address):
    open_figure(page, address)
    say(page, "make Decoder red and align Audio encoder and Video encoder horizontally")
    expect(page.locator(".reading")).to_have_count(2)
    button(page, 'align "Audio encoder", "Video encoder" in a column').click()
    shows(page, 1)
    assert attribute(figure, "decoder", "color") == "red" and len(figure.current.ledger) == 2
    expect(page.locator(".reading")).to_have_count(0)
