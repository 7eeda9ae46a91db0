import asyncio
import io
import json
import threading

import pytest
from PIL import Image

from figloom.agents.draft_settings import DraftSettings
from figloom.agents.drafting.contact_sheet import contact_sheet
from figloom.core.errors import InputError, QuotaError, RefusalError
from figloom.core.events import ignore
from figloom.media import open_medium
from figloom.project.drafts.candidates import draft
from tests.support.agents import BRIEF, DOCUMENT, run_draft, write_pool
from tests.support.providers import Fault
from tests.support.scripted import plain_picture


def three_candidates(folder, medium, planner, **more):
    replies = {"retriever": {"ids": ["ref_0"]}, "planner": planner}
    return run_draft(folder, medium, replies, mode="dev_planner", candidates=3, **more)


def test_candidates_are_planned_at_once_from_one_retrieval(tmp_path):
    write_pool(tmp_path, 2)
    everyone = threading.Barrier(3, timeout=60)
    run = three_candidates(
        tmp_path,
        "raster",
        lambda _: f"Plan {everyone.wait()}",
        references=tmp_path,
        retrieval="auto",
    )
    assert run.agents.count("retriever") == 1
    assert len({result.best.description for result in run.result}) == 3
    assert len({request.text for request in run.to("planner")}) == 3


def test_one_failure_does_not_sink_the_rest(tmp_path):
    run = three_candidates(tmp_path, "raster", ["One", Fault.REFUSAL, "Two"])
    assert len(run.result) == 2 and "One of 3 candidates failed" in run.notices


@pytest.mark.parametrize(
    ("replies", "error"), [(Fault.REFUSAL, RefusalError), (["A", Fault.QUOTA, "B"], QuotaError)]
)
def test_the_draft_fails_if_all_do_or_the_quota_is_gone(tmp_path, replies, error):
    with pytest.raises(error):
        three_candidates(tmp_path, "raster", replies)


def test_the_candidate_with_the_fewest_errors_is_preferred(tmp_path):
    faulty = json.dumps(DOCUMENT).replace("Auditor", r"$\\nosuchmacro$")
    run = three_candidates(
        tmp_path, "vector", lambda request: DOCUMENT if "alternative 2" in request.text else faulty
    )
    assert [bool(result.best.errors) for result in run.result] == [False, True, True]


def test_the_contact_sheet_shows_every_picture_undistorted():
    sizes = {"red": (400, 100), "lime": (200, 200), "blue": (100, 300)}
    sheet = contact_sheet([plain_picture(name, size) for name, size in sizes.items()])
    bands = Image.open(io.BytesIO(sheet.data)).split()
    for index, (width, height) in enumerate(sizes.values()):
        others = [band for number, band in enumerate(bands) if number != index]
        left, top, right, bottom = Image.blend(*others, 0.5).point(lambda v: v == 0).getbbox()
        assert (right - left) / (bottom - top) == pytest.approx(width / height, rel=0.02)


def offline(folder, medium, **settings):
    opened = open_medium(medium, folder, BRIEF)
    return asyncio.run(draft(BRIEF, opened, None, DraftSettings(**settings), ignore))


def test_an_offline_draft_says_what_it_is(tmp_path):
    (result,) = offline(tmp_path, "vector")
    said = " ".join(result.best.notes)
    assert "without a model" in said and "--model" in said
    assert "ranker" in result.best.description.lower()


@pytest.mark.parametrize(
    ("medium", "settings", "flag"),
    [
        ("raster", {}, "--medium raster"),
        ("vector", {"candidates": 2}, "--candidates"),
        ("vector", {"metaphor": True}, "--metaphor"),
        ("vector", {"mode": "vanilla"}, "--mode"),
        ("vector", {"references": "ref.json"}, "--references"),
        ("vector", {"start_image": "a.png"}, "--from"),
        ("plot", {"style_guide": "a.md"}, "--style-guide"),
    ],
)
def test_offline_an_option_that_needs_a_model_is_refused(tmp_path, medium, settings, flag):
    with pytest.raises(InputError, match=f"{flag} needs a model"):
        offline(tmp_path, medium, **settings)
