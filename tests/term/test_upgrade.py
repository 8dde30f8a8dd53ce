"""Folders that earlier versions wrote open whole. Those with a `state.json` are imported once."""

import csv
import json
import shutil

import pytest

from tests.importers import moodle_worksheet
from tests.programs import ROOT, grader, results_in


def stored(tmp_path, name):
    return shutil.copytree(ROOT / "tests/stored" / name, tmp_path / "course")


def grade(course, *arguments):
    done = grader("grade", *arguments, "-j", "1", cwd=course)
    assert done.returncode == 0, done.stderr
    return json.loads((course / "report/results.json").read_text())


def summary(course):
    rows = results_in(course / "report")
    return {id: (row["score"], [note["code"] for note in row["review"]]) for id, row in rows.items()}


def sent(course):
    rows = moodle_worksheet((course / "report/worksheet.csv").read_bytes(), "12345", 10, "en")
    return {number: mark for number, (mark, _) in rows.items() if mark is not None}


def test_format_2_keeps_its_marks_ids_options_and_upload_without_the_first_download(tmp_path):
    course = stored(tmp_path, "format-2")
    before, upload = summary(course), sent(course)
    for arguments in ([], ["atrasado.zip"]):
        results = grade(course, *arguments)
        assert summary(course) == before
        assert sent(course) == upload
        assert (results["seed"], results["limits"]["cpu_seconds"], results["changes"]) == (4242, 3, [])


def test_format_2_keeps_the_work_itself_and_knows_what_it_uploaded(tmp_path):
    course = stored(tmp_path, "format-2")
    sheet = (course / "Notas.csv").read_text(encoding="utf-8")
    (course / "Notas.csv").write_text(sheet.replace(",9.50,", ",9.00,"), encoding="utf-8")
    for file in course.glob("overrides*.toml"):
        file.write_text("")
    grade(course, "atrasado.zip")
    assert summary(course)["Bia Souza_2"] == (8, [])
    assert sent(course)["2"] == 8
    assert "1" not in sent(course)  # the 9 that the sheet has for Ana was never ours


@pytest.mark.parametrize("arguments", [["envios.zip"], ["envios.zip", "-a", "dobro"], []])
def test_format_1_keeps_its_seed_overrides_and_upload_files(tmp_path, arguments):
    course = stored(tmp_path, "format-1-uploaded")
    before, upload = summary(course), sent(course)
    assert grade(course, *arguments)["seed"] == 4242
    assert {id: score for id, (score, _) in summary(course).items()} == {
        id: one[0] for id, one in before.items()
    }
    assert sent(course) == (upload if arguments else {})  # with no files, nothing can vouch for a mark
    assert (course / "report/earlier/before-upgrade/worksheet.csv").exists()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "is damaged"),
        ("[1]", "is damaged"),
        ('{"format": 2}', "is damaged"),
        ('{"format": 3}', "later version"),
    ],
)
def test_a_state_that_cannot_be_read_stops_the_run_and_changes_nothing(tmp_path, content, told):
    course = stored(tmp_path, "format-2")
    (course / "report/.grader/state.json").write_text(content)
    before = sorted(course.rglob("*"))
    done = grader("grade", "atrasado.zip", cwd=course)
    assert done.returncode == 2
    assert told in done.stderr
    assert sorted(course.rglob("*")) == before


def test_format_1_gives_a_newer_sheets_time_to_no_old_files(tmp_path):
    course = stored(tmp_path, "format-1-uploaded")
    sheet = (course / "Notas.csv").read_text(encoding="utf-8")
    (course / "Notas.csv").write_text(sheet.replace("March", "April"), encoding="utf-8")
    grade(course, "envios.zip", "--worksheet", "Notas.csv")
    assert summary(course)["Bia Souza_2"] == (3, ["resubmitted"])


def test_the_old_decisions_do_not_mark_the_next_assignment(tmp_path):
    course = stored(tmp_path, "format-1-uploaded")
    shutil.copytree(course / "dobro", course / "week2")
    assignment = course / "week2/assignment.py"
    assignment.write_text(assignment.read_text().replace('"dobro"', '"week2"', 1))
    grade(course, "envios.zip", "-a", "week2")
    assert summary(course)["Ana Lima_1"] == (5, ["other-assignment"])


def test_store_1_gives_its_marks_again_with_no_download_and_no_sheet(tmp_path):
    course = stored(tmp_path, "store-1")
    before = summary(course)
    assert grade(course)["changes"] == []
    assert summary(course) == before
    assert sent(course) == {"1": 8, "2": 9}  # over the marks that it had sent


def test_course_1_keeps_its_groups_identities_and_excuses(tmp_path):
    course = stored(tmp_path, "course-1")
    grade(shutil.copytree(ROOT / "tests/stored/store-1", course / "lista1"))
    assert grader("term", cwd=course).returncode == 0
    rows = csv.DictReader((course / "term/term.csv").read_text("utf-8-sig").splitlines())
    marks = {row["name"]: row["listas (group)"] for row in rows}
    assert marks == {"Ana Lima": "8", "Bia Souza": "", "Carlos Reis": "7", "Davi Melo": "0"}
