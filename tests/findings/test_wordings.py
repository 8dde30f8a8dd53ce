"""The teacher settles an answer in other words once, for everyone who gave it."""

import json
import re
import textwrap

import pytest

from tests.findings.test_missing_cases import course, grade, scores
from tests.programs import results_in
from tests.web.running import Desk

CHECK = 'task.compare_answers("answer", [[4], [7], [10], [3]], points=10)\n'
pytestmark = pytest.mark.slow


def says(even, odd, prompt="n: "):
    return f"print({odd!r} if int(input({prompt!r})) % 2 else {even!r})\n"


@pytest.fixture
def folder(tmp_path):
    programs = {
        "ana": says("heads", "tails"),
        "bia": says("heads", "tails", "N? "),
        "rui": says("tails", "heads"),
    }
    return course(tmp_path, CHECK, says("even", "odd"), **programs)


def in_review(folder):
    return [id for id, row in results_in(folder / "report").items() if row["needs_review"]]


def test_the_entry_that_is_printed_accepts_a_wording_for_all_who_use_it_even_later(folder):
    printed = grade(folder)
    assert in_review(folder) == ["ana", "bia", "rui"]
    wordings = json.loads((folder / "report/results.json").read_text())["wordings"]
    assert [wording["students"] for wording in wordings] == [["ana", "bia"], ["rui"]]
    entry = re.search(r"(?s) *\[\[wording\]\].*?reason.*?\n", printed)[0]
    (folder / "overrides.toml").write_text(textwrap.dedent(entry))
    course(folder, CHECK, says("even", "odd"), eva=says("heads", "tails", "Number: "))
    grade(folder)
    assert scores(folder) == {"ana": 10, "bia": 10, "eva": 10, "rui": 0}
    assert in_review(folder) == ["rui"]
    assert "Right answer, in other words." in (folder / "report/students/eva.html").read_text(
        encoding="utf-8"
    )


def test_at_the_desk_a_wording_is_accepted_refused_or_undone_and_ones_own_decision_comes_first(folder):
    grade(folder)
    with Desk(folder, "--lang", "en") as desk:
        desk.decide("bia", kind="check", check="answer", score="4", reason="Agreed in class.")
        shared, flipped = re.findall(r'action="(/checks/wording/\w+)', desk.get("/checks"))
        desk.request(shared, {"status": "passed"})
        assert desk.mark("ana") == "10 of 10"
        assert desk.mark("bia") == "4 of 10"
        desk.undo()
        assert desk.mark("ana") == "0 of 10"
        desk.request(flipped, {"status": "failed"})
        assert flipped not in desk.get("/checks")
    grade(folder)
    assert scores(folder) == {"ana": 0, "bia": 4, "rui": 0}
    assert in_review(folder) == ["ana"]
