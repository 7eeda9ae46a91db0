"""The screens around the canvas: nothing typed is lost, and nothing shown is out of date."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect

import figloom
from figloom.project import Conversation
from tests.support import figures
from tests.support.folders import paint
from tests.support.pages import button, drop_file, open_figure, say, shows, spot
from tests.support.providers import Fault
from tests.support.studio import WARM, Client, answer_as_agent, make_figure, serving

pytestmark = pytest.mark.browser
PAPER = Path(__file__).parents[2] / "examples" / "paper.tex"
RESULTS = PAPER.with_name("results.csv")


def field(page, label):
    return page.get_by_label(label, exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def choose_model(page, name):
    button(page, "Model").click()
    page.get_by_role("button", name=name).click()


def test_figures_are_managed_by_keyboard(page, root, tmp_path, figure, address):
    paint(tmp_path / "photo.png", "red")
    (tmp_path / "d.json").write_text('{"root": {"id": "p", "kind": "image", "file": "photo.png"}}')
    figloom.new(tmp_path / "d.json", out=root / "photo")
    paint(tmp_path / "photo.png", "blue")
    page.goto(address)
    names = page.locator("a.card b")
    button(page, "Update all (1 stale)").press("Enter")
    expect(page.locator(".badge:not(:empty)")).to_have_count(0)
    assert Conversation.open(root / "photo").current.id == 1
    field(page, "Search").fill("MODEL the")
    expect(names).to_have_text(["one"])
    button(page, "Actions for one").focus()
    press(page, "Enter", "Tab", "Enter", "u", "n", "o", "Enter")
    expect(page.locator("a.card:focus b")).to_have_text("uno")
    press(page, "Tab", "Enter", "Tab", "Tab", "Enter")
    expect(page.locator("a.card:focus b")).to_have_text("uno-copy")
    press(page, "Tab", "Enter", "Tab", "Tab", "Tab", "Enter")
    expect(button(page, "Undo")).to_be_focused()
    expect(names).to_have_text(["uno"])
    press(page, "Enter")
    expect(page.locator("a.card:focus b")).to_have_text("uno-copy")
    button(page, "Compose").press("Enter")
    for name in ("uno-copy", "uno"):
        page.locator(f'[data-key="figure {name}"]').press("Enter")
    expect(page.locator(".figure-card", has_text="uno-copy")).to_contain_text("Panel a")
    button(page, "Compose").press("Enter")
    shows(page, 0)
    assert (root / "composed/panels/uno-copy/figure.json").is_file()
    page.go_back()
    button(page, "Empty diagram").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("diagram")


def test_the_form_keeps_what_was_typed_and_offers_each_file(page, root, address, tmp_path):
    page.goto(address)
    paper = tmp_path / "paper.tex"
    paper.write_text(PAPER.read_text().replace("{article}", "{gazette}"))
    page.locator("input[type=file]").set_input_files([paper, RESULTS])
    expect(page.get_by_text("is not known, so a page")).to_contain_text("Give “Venue” or “Width”")
    field(page, "Caption").fill("Mine.")
    page.get_by_label("Answering").uncheck()
    field(page, "Subject").select_option("1")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("link", name="Go on with paper.tex").click()
    page.get_by_role("link", name="Plot from results.csv").click()
    expect(field(page, "Values")).to_be_visible()
    page.go_back()
    page.reload()
    expect(field(page, "Caption")).to_have_value("Mine.")
    expect(page.get_by_label("Answering")).not_to_be_checked()
    button(page, "Model").click()
    field(page, "Another model").fill("anthropic")
    press(page, "Enter")
    expect(page.locator(".notice.error")).to_contain_text("needs a key")
    press(page, "Escape")
    page.get_by_role("link", name="Back").click()
    field(page, "Text to draw from").fill("1.\tEncode it\n2.\tDecode it")
    button(page, "Continue").click()
    expect(page.locator(".excerpt")).to_contain_text("Decode it")
    page.go_back()
    field(page, "What it is").select_option("table")
    button(page, "Continue").click()
    expect(page.locator('.uses [aria-current="true"]')).to_have_text("Plot from what you pasted")


def test_a_refused_plot_is_corrected_in_place_under_a_preview(page, root, address):
    page.goto(address)
    drop_file(page, "results.csv", RESULTS.read_text())
    field(page, "Caption").fill("Quality of each method")
    expect(button(page, "Values: latency (ms)")).to_be_visible()
    button(page, "Draft the figure").click()
    expect(page.locator(".chat .reading")).to_have_count(2)
    expect(page.locator(".chat")).not_to_contain_text("--")
    page.get_by_role("link", name="Correct it").click()
    expect(field(page, "Caption")).to_have_value("Quality of each method")
    button(page, "Values: latency (ms)").click()
    expect(field(page, "Values")).to_have_value("latency (ms)")
    field(page, "Only rows").press_sequentially("dataset!=News")
    page.get_by_text("Merging, errors").click()
    field(page, "Error bars").select_option("sem")
    field(page, "Horizontal").select_option("yes")
    expect(page.locator(".plot-preview")).to_contain_text("standard error")
    expect(page.get_by_alt_text("The plot")).to_be_visible()
    button(page, "Draft the figure").click()
    shows(page, 0)
    chart = Conversation.open(root / "results").brief.chart
    assert (chart.where, chart.error, chart.horizontal) == (["dataset!=News"], "sem", True)
    assert [path.name for path in root.iterdir()] == ["results"]


def test_no_message_is_lost_and_a_double_click_acts_once(page, figure, address):
    open_figure(page, address)
    say(page, "make it sing")
    expect(button(page, "Reword")).to_be_visible()
    field(page, "Message").fill("half a thought")
    button(page, "Reword").click()
    expect(field(page, "Message")).to_have_value("make it sing")
    page.route("**/api/orders*", lambda route: route.abort())
    say(page, "make Fusion pink")
    expect(field(page, "Message")).to_have_value("half a thought")
    page.unroute("**/api/orders*")
    page.reload()
    expect(page.locator(".notice.error")).to_contain_text("This was not saved")
    button(page, "Try again").click()
    shows(page, 1)
    button(page, "Drop “make Fusion pink”").dblclick()
    shows(page, 2)
    say(page, "make Output teal")
    shows(page, 3)
    assert [entry.origin for entry in figure.revisions()][2:] == ["drop", "direct_edit"]
    button(page, "Compare").click()
    expect(field(page, "Compare with")).to_contain_text("make Fusion pink")


def test_a_typed_label_outlives_a_failed_save_and_a_click_straight_after(page, figure, address):
    open_figure(page, address)
    page.mouse.dblclick(*spot(page, "fusion"))
    page.keyboard.type("Mixer")
    button(page, "Pink").hover()
    page.mouse.down()
    while figure.current.id < 1:
        page.wait_for_timeout(50)
    page.wait_for_timeout(500)  # The label's news arrives while the swatch is held.
    page.mouse.up()
    shows(page, 2)
    page.route("**/api/orders*", lambda route: route.abort())
    page.mouse.dblclick(*spot(page, "output"))
    page.keyboard.type("Answer\n")
    expect(page.locator(".notice.error")).to_contain_text("This was not saved")
    page.unroute("**/api/orders*")
    button(page, "Try again").click()
    shows(page, 3)
    assert figures.attribute(figure, "fusion", "color") == "pink"
    labels = [figures.attribute(figure, name, "label") for name in ("fusion", "output")]
    assert labels == ["Mixer", "Answer"]


def test_stop_answers_while_many_turns_hang(page, root, provider):
    provider.reply = Fault.HANG
    names = [f"f{number}" for number in range(7)]
    for name in names:
        make_figure(root / name)
    with serving(root, provider.settings()) as address:
        for name in names:
            open_figure(page, address, name)
            expect(page.get_by_role("heading", level=1)).to_have_text(name)
            say(page, WARM)
            expect(page.locator(".progress .now")).to_contain_text("Editing")
        box = button(page, "Stop").bounding_box()
        page.mouse.move(box["x"] + 9, box["y"] + 9)
        page.mouse.down(click_count=2)  # The second half of a double click on Send.
        page.mouse.up(click_count=2)
        page.reload()
        button(page, "Stop").click()
        expect(page.locator(".chat .notice")).to_contain_text("The turn was stopped")


def test_an_open_page_follows_a_figure_that_is_made_anew(page, root, tmp_path, figure, address):
    open_figure(page, address)
    pictures = page.locator(".picture img, .version img")
    before = pictures.first.get_attribute("src")
    (tmp_path / "d.json").write_text('{"root": {"id": "a", "label": "New"}}')
    figloom.new(tmp_path / "d.json", "Another caption.", out=tmp_path / "next")
    shutil.move(figure.folder, tmp_path / "old")
    shutil.move(tmp_path / "next", root / "one")
    expect(page.locator("figcaption")).to_contain_text("Another caption.")
    expect(page.locator(".chat")).not_to_contain_text("The model.")
    expect(pictures.first).not_to_have_attribute("src", before)
    expect(pictures.last).not_to_have_attribute("src", before)


def test_an_edited_export_is_merged_on_its_figure_and_imported_on_the_start_page(
    page, root, tmp_path, figure, address
):
    figloom.open(figure.folder).export(tmp_path / "one.drawio")
    edited = (
        (tmp_path / "one.drawio")
        .read_text()
        .replace(">Output<", ">Answer<")
        .replace('"Output"', '"Answer"')
    )
    open_figure(page, address)
    drop_file(page, "one.drawio", edited, ".side")
    shows(page, 1)
    assert figures.attribute(figure, "output", "label") == "Answer"
    page.get_by_role("link", name="figloom").click()
    boxes = (
        f'<diagram name="{name}"><mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>'
        f'<mxCell id="2" value="{name} box" vertex="1" parent="1">'
        '<mxGeometry width="120" height="40" as="geometry"/></mxCell>'
        "</root></mxGraphModel></diagram>"
        for name in ("First", "Second")
    )
    drop_file(page, "talk.drawio", f"<mxfile>{''.join(boxes)}</mxfile>")
    field(page, "Page").select_option("Second")
    button(page, "Import it").click()
    shows(page, 0)
    assert "Second box" in Conversation.open(root / "talk").current.drawing.description


def test_the_agents_answer_appears_live(page, root, figure, address):
    open_figure(page, address)
    choose_model(page, "Your coding agent")
    expect(page.locator(".composer")).to_contain_text("No agent is listening")
    say(page, WARM)
    expect(page.locator(".for-agent")).to_contain_text(f"figloom task {root}")
    figloom.task(root)
    expect(page.locator(".chat")).to_contain_text("Your agent is working")
    edit = figures.edit(WARM, [figures.setting("decoder", color="red")], elements=["decoder"])

    def reply(task):
        asked = SimpleNamespace(text=task.prompt.read_text())
        return edit if task.role == "editor" else figures.critic()(asked)

    answer_as_agent(root, reply)
    shows(page, 1)
    expect(page.locator(".chat .progress")).to_have_count(0)


def test_every_control_is_on_screen_in_narrow_windows(page, root, address):
    row = [{"id": "odd", "label": r"$\nosuchmacro$"}, {"id": "b", "label": "B"}]
    make_figure(root / "one", {"root": {"id": "r", "kind": "row", "children": row}})
    with Client(address) as client:
        client.say("make B pink")
    open_figure(page, address, version=1)
    choose_model(page, "Your coding agent")
    covered = """(controls) => controls.filter((each) => {
        const { left, right, top, height } = each.getBoundingClientRect();
        const at = (x) => document.elementFromPoint(x, top + height / 2);
        return !each.contains(at(left + 3)) || !each.contains(at(right - 3));
    }).map((each) => each.ariaLabel ?? each.textContent)"""
    for width in (1440, 1024, 800, 600):
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator(".versions")).to_be_visible(visible=width > 1100)
        controls = page.locator(":is(.topbar, .composer, .views) button:visible")
        assert controls.evaluate_all(covered) == [], width
    button(page, "Version 1").press("Enter")
    expect(button(page, "Version 1: make B pink")).to_be_focused()
    press(page, "/")
    expect(page.locator(".versions")).to_be_hidden()
