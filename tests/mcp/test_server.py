import asyncio
import base64
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

import figloom
from figloom.mcp.server import build_server
from tests.support.agents import DOCUMENT
from tests.support.folders import color_in, paint
from tests.support.scripted import plain_picture

EXAMPLES = Path(__file__).parents[2] / "examples"
SERVER = ["-m", "figloom", "mcp"]
SCRIPT = """import pandas as pd
SOURCES = [{"by": ["method"], "aggregate": "mean"}]
means = pd.read_csv(HERE / "plot-data.csv").groupby("method")["accuracy (%)"].mean()
fig, ax = plt.subplots(figsize=(WIDTH, 2))
ax.bar(means.index, means, label="Mean")
ax.set_ylabel("Accuracy (%)")
"""


class Reply(NamedTuple):
    failed: bool
    text: str
    picture: bytes | None


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    text, *images = result.content
    return Reply(result.is_error, text.text, base64.b64decode(images[0].data) if images else None)


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "paper").mkdir()
    for name in ("paper.tex", "results.csv"):
        shutil.copy(EXAMPLES / name, root)
    return root


@pytest.fixture
def call(root):
    async def once(tool, **arguments):
        async with Client(build_server(root, trust_code=True)) as client:
            return await ask(client, tool, **arguments)

    return lambda tool, **arguments: asyncio.run(once(tool, **arguments))


@pytest.fixture
def saved(call, root):
    assert not call("draw", description=DOCUMENT, folder="fig").failed
    return root / "fig"


def colouring(message, element, color, *, pinned=True):
    pins = [{"pin": "attribute", "of": element, "name": "color", "value": color}]
    return {
        "folder": "fig",
        "message": message,
        "patch": [{"op": "set", "id": element, "values": {"color": color}}],
        "requests": [{"text": message, "pins": pins if pinned else []}],
    }


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_host_drafts_and_takes_three_turns_over_stdio(root):
    async def host(client):
        paper = await ask(client, "read_paper", paper="paper.tex", figure="fig:overview")
        assert "Marginalia works in three stages" in paper.text
        assert "# The figure document" in (await ask(client, "guide", kind="diagram")).text
        draft = await ask(client, "draw", description=json.dumps(DOCUMENT), folder="fig")
        assert Image.open(io.BytesIO(draft.picture)).format == "PNG"
        assert "{fig/figure.pdf}" in draft.text

        first = await ask(client, "revise", **colouring("Ranker in red", "ranker", "red"))
        assert not first.failed and first.picture != draft.picture
        assert 'pin: ranker: color is "red"' in first.text

        calmer = colouring("Calm it down", "ranker", "grey", pinned=False)
        second = await ask(client, "revise", **calmer)
        assert not second.failed and "Rejected" in second.text and second.picture == first.picture
        assert "Rejected" in second.text and 'break r1 ("Ranker": color is "red")' in second.text
        await ask(client, "undo", folder="fig")

        third = await ask(client, "revise", **colouring("Auditor in blue", "auditor", "blue"))
        assert not third.failed and "r1 met" in third.text and "unmet" not in third.text
        assert (await ask(client, "undo", folder="fig")).picture == first.picture
        assert (await ask(client, "tidy", folder="fig")).picture == first.picture
        assert not (await ask(client, "export", folder="fig", files=["out/a.pdf"])).failed

    async def session():
        server = StdioServerParameters(command=sys.executable, args=SERVER, cwd=root)
        async with Client(server) as client:
            await host(client)

    asyncio.run(session())
    assert [each.text for each in figloom.open(root / "fig").requests()] == ["Ranker in red"]
    assert (root / "out" / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_standard_output_holds_only_the_protocol(root):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    noisy = {"description": f"print('noise')\n{SCRIPT}", "tables": ["results.csv"]}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "draw", "arguments": noisy}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *SERVER, "--trust-code"], cwd=root, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        rest, _ = server.communicate()
    assert "you play its planner" in replies[0]["result"]["instructions"]
    assert replies[1]["result"]["content"][1]["type"] == "image"
    assert (rest, server.returncode) == ("", 0)


def test_the_manual_lists_exactly_the_tools(root):
    tools = asyncio.run(build_server(root).list_tools())
    page = (EXAMPLES.parent / "docs" / "agents.md").read_text()
    cells = [
        line.split("|")[1] for line in page.split("| Tool |")[1].split("\n\n")[0].splitlines()[2:]
    ]
    rows = [name.strip(" `") for cell in cells for name in cell.split(",")]
    assert rows == [tool.name for tool in tools]


def test_a_trial_drawing_is_checked_against_the_paper_and_saves_nothing(call, root):
    before = contents(root)
    invented = json.dumps(DOCUMENT).replace("Auditor", "Verifier with 4096 units")
    trial = call("draw", description=invented, paper="paper.tex")
    assert trial.picture and "[auditor]" in trial.text and "4096" in trial.text
    assert contents(root) == before


def test_a_blocked_change_is_a_branch_that_can_be_taken(call, saved):
    call("revise", **colouring("Ranker in red", "ranker", "red"))
    blocked = call("revise", **colouring("Calm it down", "ranker", "grey", pinned=False))
    assert "calling `undo` with version 3" in blocked.text
    taken = call("undo", folder="fig", version=3)
    assert 'r1 "Ranker in red" is overruled' in taken.text and taken.picture != blocked.picture


def test_a_change_of_mind_supersedes_and_is_told(call, saved):
    call("revise", **colouring("Ranker in red", "ranker", "red"))
    changed = call("revise", **colouring("Blue instead", "ranker", "blue"))
    assert not changed.failed and 'r1 "Ranker in red" is overruled' in changed.text


def test_the_hosts_word_is_not_taken_for_proof(call, saved):
    unproven = call("revise", **colouring("Livelier", "ranker", "red", pinned=False))
    assert not unproven.failed and "r1 unchecked" in unproven.text
    untrue = call("revise", **{**colouring("Auditor in blue", "auditor", "blue"), "patch": []})
    assert not untrue.failed and "r2 unmet" in untrue.text


def test_show_takes_in_a_hand_edit(call, saved):
    document = saved / "figure.json"
    document.write_text(document.read_text().replace("Auditor", "Referee"))
    shown = call("show", folder="fig")
    assert "Version 1 is yours" in shown.text and '"label":"Referee"' in shown.text


@pytest.mark.slow
def test_a_plot_is_verified_revised_and_guarded(call):
    assert '"accuracy (%)"' in call("read_tables", tables=["results.csv"]).text
    false = call(
        "draw", description=SCRIPT.replace("means, l", "means + 5, l"), tables=["results.csv"]
    )
    assert "- error" in false.text
    drawn = call("draw", description=SCRIPT, tables=["results.csv"], folder="fig")
    assert "Verified" in drawn.text and "series-mean" in drawn.text and "- error" not in drawn.text
    assert "r1 met" in call("revise", **colouring("In red", "series-mean", "red")).text
    assert (
        "Rejected"
        in call("revise", **colouring("Calmer", "series-mean", "grey", pinned=False)).text
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("draw", {"description": '{"root": {"id":'}, "cut off"),
        ("draw", {"description": SCRIPT}, "Give `tables`"),
        ("draw", {"description": DOCUMENT, "folder": "fig"}, "in use"),
        ("draw", {"description": DOCUMENT, "folder": "."}, "in use"),
        ("draw", {"description": DOCUMENT, "figure": "1"}, "Give `paper`"),
        ("revise", colouring("Red", "rnaker", "red"), "did you mean ranker"),
        ("revise", {**colouring("Red", "ranker", "red"), "requests": [{"txet": ""}]}, "txet"),
        ("show", {"folder": "elsewhere"}, "holds no figure"),
        ("undo", {"folder": "fig"}, "nothing to undo"),
        ("export", {"folder": "fig", "files": ["a.png", "paper.tex"]}, "paper.tex exists"),
        ("read_paper", {"paper": "-"}, "Cannot read"),
        ("read_paper", {"paper": "a\0b"}, "not a usable path"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(call, saved, root, tool, arguments, cause):
    before = contents(root)
    reply = call(tool, **arguments)
    assert reply.failed and cause in reply.text and contents(root) == before


def test_export_replaces_its_own_file_when_told_to_and_no_other(call, saved, root):
    (root / "mine.svg").write_text("mine")
    call("export", folder="fig", files=["a.png"], dpi=50)
    small = (root / "a.png").read_bytes()
    assert not call("export", folder="fig", files=["a.png"], overwrite=True).failed
    assert (root / "a.png").read_bytes() != small
    assert call("export", folder="fig", files=["mine.svg"], overwrite=True).failed
    assert (root / "mine.svg").read_text() == "mine"


@pytest.fixture
def outside(root, saved):
    outside = root.with_name("paper-private")
    shutil.copytree(root, outside)
    (root / "link").symlink_to(outside)
    return outside


@pytest.mark.parametrize("way", ["../paper-private", "link", "absolute"])
def test_no_path_leads_outside(call, outside, way):
    there = outside if way == "absolute" else way
    before = contents(outside)
    for tool, arguments in [
        ("read_paper", {"paper": f"{there}/paper.tex"}),
        ("read_tables", {"tables": [f"{there}/results.csv"]}),
        ("draw", {"description": DOCUMENT, "folder": f"{there}/new"}),
        ("draw", {"description": DOCUMENT, "paper": f"{there}/paper.tex"}),
        ("draw", {"description": SCRIPT, "tables": [f"{there}/results.csv"]}),
        ("revise", {**colouring("Red", "ranker", "red"), "folder": f"{there}/fig"}),
        ("show", {"folder": f"{there}/fig"}),
        ("undo", {"folder": f"{there}/fig"}),
        ("export", {"folder": "fig", "files": [f"{there}/a.png"]}),
    ]:
        reply = call(tool, **arguments)
        assert reply.failed and "leads outside" in reply.text, tool
    assert contents(outside) == before


@pytest.mark.parametrize("name", ["figure.json", ".figloom", ".figloom/figure.sqlite"])
def test_a_link_inside_a_figure_folder_is_not_followed(call, saved, root, outside, name):
    (saved / name).rename(root / "moved")
    (saved / name).symlink_to(outside / "fig" / name)
    assert "leads outside" in call("show", folder="fig").text


def test_nor_is_a_link_that_a_folder_paper_or_document_leads_to(call, root, outside):
    (root / "runs").mkdir()
    (root / "runs" / "a.csv").symlink_to(outside / "results.csv")
    assert "leads outside" in call("read_tables", tables=["runs"]).text

    (root / "main.tex").write_text("\\section{Method}\n\\input{link/paper}")
    assert "outside" in call("read_paper", paper="main.tex").text

    (outside / "photo.png").write_bytes(plain_picture("red").data)
    shutil.copy(outside / "photo.png", root)
    for file, fails in [("photo.png", False), ("link/photo.png", True)]:
        document = {"root": {"id": "row", "kind": "row", "children": [image(file)]}}
        assert call("draw", description=document).failed == fails


def image(file):
    return {"id": "photo", "kind": "image", "file": file}


def test_update_follows_a_source_but_none_outside_the_servers_folder(call, root):
    document = '{"root": {"id": "p", "kind": "image", "file": "photo.png"}}'
    for place, name in ((root, "inner"), (root.parent, "outer")):
        paint(place / "photo.png", "red")
        (place / "d.json").write_text(document)
        figloom.new(place / "d.json", out=root / "figures" / name)
        paint(place / "photo.png", "blue")
    assert "photo.png changed after" in call("show", folder="figures/inner").text
    reply = call("update", folder="figures")
    assert reply.failed and "outside the project" in reply.text
    colors = [color_in(root / "figures" / name / "figure.png") for name in ("inner", "outer")]
    assert colors == ["blue", "red"]


def test_an_edited_export_is_merged_and_starts_a_new_figure(call, root, saved):
    call("export", folder="fig", files=["shared.drawio"])
    file = root / "shared.drawio"
    file.write_text(file.read_text().replace("Auditor", "Judge"))
    assert '"Auditor" → "Judge"' in call("merge", folder="fig", file="shared.drawio").text
    assert call("merge", folder="copy", file="shared.drawio").picture
    assert "Judge" in (root / "copy" / "figure.json").read_text()
    assert call("merge", folder="fig", file="../shared.drawio").failed


def test_an_agent_gets_the_papers_look_renames_and_checks_the_paper(root, call):
    (root / "figloom.toml").write_text('venue = "IEEE"\n[names.FastNet]\ncolor = "#aa0011"')
    document = {"root": {"id": "net", "kind": "box", "label": "FastNet"}}
    preview = call("draw", description=document)
    assert call("draw", description=document, folder="fig").picture == preview.picture
    assert not call("rename", old="FastNet", new="Swift", folder="fig").failed
    svg = (root / "fig/figure.svg").read_text()
    assert "Swift" in svg and "#aa0011" in svg
    (root / "main.tex").write_text(
        r"\documentclass{IEEEtran}\begin{document}\includegraphics{fig/figure}"
        r"\includegraphics{../other}\end{document}"
    )
    report = call("check", target="main.tex").text
    assert "error (too_wide)" in report and "../other lies outside the project" in report
    assert call("check", target="../main.tex").failed


def test_compose_joins_figures_and_takes_none_from_outside(call, saved, root):
    shutil.copy(saved / "figure.png", root / "photo.png")
    made = call("compose", panels=["fig", "photo.png"], folder="both", titles=["Method", "Sample"])
    assert not made.failed and made.picture and (root / "both/panels/fig/figure.json").is_file()
    shutil.copy(saved / "figure.png", root.parent / "private.png")
    assert "leads outside" in call("compose", panels=["fig", "../private.png"], folder="x").text


def test_a_call_that_fails_still_tells_of_the_hand_edit_that_it_took_in(call, saved):
    document = json.loads((saved / "figure.json").read_text())
    (saved / "figure.json").write_text(json.dumps(document | {"theme": "sketch"}))
    refused = call("undo", folder="fig", version=9)
    assert refused.failed and "Version 1 is yours" in refused.text
    assert "is yours" not in call("show", folder="fig").text
