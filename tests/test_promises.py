"""What a release stored must open in every later one. The files in `stored/` are never edited."""

import json
import shutil

import pytest

import grader as api
from tests.programs import ROOT, grader, results_in

RELEASED_NAMES = "Assignment Blocked Call Case Catalogue Comparison Diagnosis Dialogue Failure Message Run"
RELEASED_NAMES += " Student Text fold"
FREE_TO_CHANGE = {"message", "remark", "seconds", "grader", "python", "confinement", "text"}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "course")


def assert_still_holds(old, new, place="results"):
    """Fields may be added and sentences reworded; nothing else may differ."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), place
        for key in old.keys() - FREE_TO_CHANGE:
            assert_still_holds(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            assert_still_holds(before, after, f"{place}[{index}]")
    elif old is not None or not place.endswith((".file", ".line")):  # more failures have a line now
        assert old == new, place


def test_the_assignment_settings_and_overrides_give_the_stored_results(stored):
    old = json.loads((stored / "report/results.json").read_text())
    done = grader("grade", "class", cwd=stored)
    assert done.returncode == 0, done.stderr
    assert_still_holds(old, json.loads((stored / "report/results.json").read_text()))


def test_the_stored_folder_remembers_its_marks_and_what_each_override_was_for(stored):
    shutil.copy(stored / "class/ana.py", stored / "class/caio.py")
    assert grader("grade", "class", cwd=stored).returncode == 0
    assert [
        change["student"] for change in json.loads((stored / "report/results.json").read_text())["changes"]
    ] == ["caio"]
    assert [note["code"] for note in results_in(stored / "report")["caio"]["review"]] == ["stale-override"]


def test_the_stored_examples_and_set_aside_mutants_are_read(stored):
    done = grader("verify", "-a", "assignment", "--seeds", "1", "--min-caught", "50", cwd=stored)
    assert (done.returncode, "1 of 1" in done.stdout, "1 set aside" in done.stdout) == (0, True, True), (
        done.stdout
    )


def test_the_released_names_are_still_public():
    assert set(RELEASED_NAMES.split()) <= set(api.__all__)
