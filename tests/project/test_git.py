"""Figure folders in real repositories."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import figloom
from figloom.project.revisions.three_way import merged
from tests.support.figures import DOCUMENT
from tests.support.folders import color_in, kinds, paint, rewrite, text_in

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
SAMPLES = Path(__file__).parents[1] / "samples"


def git(*arguments, check=True):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    command = ["git", *settings, *map(str, arguments)]
    return subprocess.run(command, check=check, capture_output=True, text=True).stdout


def commit(repository="."):
    git("-C", repository, "add", "-A")
    git("-C", repository, "commit", "-m", "work")


@pytest.fixture
def clone(diagram):
    diagram.refine('rename Encoder to "An encoder with a long name"')
    git("init")
    commit()
    git("clone", ".", "../clone")
    return Path("../clone")


def test_the_store_ignores_itself_in_old_folders_too(diagram):
    figloom.open(shutil.copytree(SAMPLES / "diagram-1", "old"))
    git("init")
    commit()
    assert ".figloom" not in git("ls-files") and "old/figure.json" in git("ls-files")


def test_a_clone_has_a_fresh_history_and_the_same_picture(diagram, clone):
    theirs = figloom.open(clone / diagram.folder)
    assert (kinds(theirs.check()), [each.origin for each in theirs.log()]) == ([], ["clone"])
    assert git("-C", clone, "status", "--porcelain") == ""
    theirs.export("theirs.png", "how.txt")
    assert Path("theirs.png").read_bytes() == (diagram.folder / "figure.png").read_bytes()
    assert "nothing is known here" in Path("how.txt").read_text()
    paint(clone / "photo.png", "blue")
    assert kinds(figloom.check(clone)) == ["stale"]
    assert theirs.update().ok and color_in(theirs.folder / "figure.png") == "blue"


@pytest.mark.parametrize("name", ["plot-1", "raster-1"])
def test_a_clone_of_any_medium_opens(paper, unconfined, name):
    shutil.copytree(SAMPLES / name, "copy", ignore=shutil.ignore_patterns(".figloom"))
    figure = figloom.open("copy", trust_code=True)
    figure.export("out.pdf")
    assert (len(figure.log()), Path("out.pdf").read_bytes()[:4]) == (1, b"%PDF")


def test_two_clones_edit_neighbouring_boxes_and_merge(diagram, clone):
    figloom.open(clone / diagram.folder).refine("rename Decoder to Head")
    commit(clone)
    diagram.refine('rename "An encoder with a long name" to Backbone')
    commit()
    git("pull", "--no-rebase", clone, check=False)
    conflicted = git("diff", "--name-only", "--diff-filter=U")
    assert "figure.svg" in conflicted and "figure.json" not in conflicted
    assert kinds(diagram.check()) == []
    for name in ("figure.svg", "figure.pdf"):
        assert {"Backbone", "Head"} <= set(
            text_in(diagram.folder / name).replace(">", " ").replace("<", " ").split()
        )
    assert not list(diagram.folder.glob("*.edited*"))
    assert not any(b"<<<<<<<" in each.read_bytes() for each in diagram.folder.glob("[!.]*"))
    commit()
    git("-C", clone, "pull", "--no-rebase")
    assert kinds(figloom.check(clone / diagram.folder)) == []
    assert git("-C", clone, "status", "--porcelain") == ""


@pytest.mark.parametrize("has_store", [True, False])
def test_a_whole_file_conflict_is_refused_by_name(diagram, has_store):
    path = diagram.folder / "figure.json"
    ours = path.read_text()
    both = f"<<<<<<< HEAD\n{ours}=======\n{ours.replace('Decoder', 'Head')}>>>>>>> theirs\n"
    path.write_text(both)
    if not has_store:
        shutil.rmtree(diagram.folder / ".figloom")
    with pytest.raises(figloom.InputError, match=r"figure\.json has conflict markers"):
        figloom.open(diagram.folder).refine("make the encoder red")
    with pytest.raises(figloom.InputError, match="conflict markers"):
        figloom.render(path, "out.svg")
    with pytest.raises(figloom.InputError, match="already holds"):
        figloom.new("diagram.json", out=diagram.folder)
    assert path.read_text() == both


def test_conflicted_data_is_refused(chart):
    rewrite("results.csv", "Beta,80.5\n", "<<<<<<< HEAD\nBeta,1\n=======\nBeta,2\n>>>>>>> theirs\n")
    with pytest.raises(figloom.InputError, match="markers from a merge, at line 3"):
        chart.update()


@pytest.mark.parametrize("keep", [slice(5000), slice(3, None)])
def test_a_damaged_store_says_how_to_go_on(diagram, keep):
    diagram.refine("rename Decoder to Head")
    store = diagram.folder / ".figloom/figure.sqlite"
    store.write_bytes(store.read_bytes()[keep])
    with pytest.raises(figloom.FigloomError, match=r"damaged\.\n.*move it away"):
        figloom.open(diagram.folder).check()
    store.rename("damaged.sqlite")
    assert figloom.open(diagram.folder).refine("make the head red").ok


def changed(change):
    document = json.loads(json.dumps(DOCUMENT))
    change(document["root"]["children"])
    return json.dumps(document)


@pytest.mark.parametrize(
    ("ours", "users"),
    [
        (lambda c: c[1].update(color="red"), lambda c: c[1].update(label="Mixer")),
        (lambda c: c.insert(1, {"id": "x"}), lambda c: c.append({"id": "y"})),
        (lambda c: c[0]["children"].append(c.pop(3)), lambda c: c[1].pop("label")),
        (lambda c: c.pop(3), lambda c: c[0]["children"].reverse()),
    ],
)
def test_changes_that_do_not_clash_are_both_kept(ours, users):
    both = changed(lambda children: (users(children), ours(children)))
    for sides in ((ours, users), (users, ours)):
        assert json.loads(merged(json.dumps(DOCUMENT), *map(changed, sides))) == json.loads(both)


def test_where_lines_clash_the_users_win():
    assert merged("a\nb\nc\nd\n", "A\nb\nC\nd\n", "a\nb\nmine\nd\ne\n") == "A\nb\nmine\nd\ne\n"
