"""Every input adds to the class."""

import json
import shlex
import shutil
import time
import zipfile
from datetime import datetime, timezone

import pytest

from tests.programs import grader, results_in
from tests.term.course import ASSIGNMENT, DEADLINE, LATE, PROGRAMS, override

pytestmark = pytest.mark.slow

FIRST = {"Ana": 10, "Bia": 6, "Caio": 0, "Davi": None}


def test_two_late_downloads_are_both_added_and_the_run_says_who_was_not_in_them(course):
    for number, mark in (("1", 10), ("2", 6), ("3", 0)):
        course.hand_in(number, mark)
        printed = course.grade(course.download("one.zip", number))
    assert course.marks() == {"Ana": 10, "Bia": 6, "Caio": 0}
    assert "(2): Ana Lima, Bia Souza" in printed


def test_a_late_student_keeps_the_id_that_they_had_while_absent(uploaded):
    before = list(results_in(uploaded.root / "report"))
    uploaded.hand_in("4", 10)
    uploaded.grade(uploaded.download("late.zip", "4"), uploaded.sheet())
    assert list(results_in(uploaded.root / "report")) == before
    assert uploaded.marks() == FIRST | {"Davi": 10}


def test_an_old_download_given_again_does_not_undo_a_resubmission(uploaded):
    uploaded.hand_in("2", 10, LATE)
    uploaded.grade(uploaded.download("again.zip", "2"), uploaded.sheet())
    printed = uploaded.grade("all.zip")
    assert uploaded.marks()["Bia"] == 10
    assert "the later one is kept (1): Bia Souza" in printed


def test_going_back_to_earlier_files_in_the_same_folder_is_a_new_attempt(course):
    for mark in (10, 6, 10):
        course.write({"class/ana/dobro.py": PROGRAMS[mark]})
        course.grade("class")
        assert course.marks() == {"ana": mark}


def test_an_old_download_does_not_take_a_newer_sheets_time(uploaded):
    uploaded.write({"grader.toml": 'assignment = "dobro"\n' + DEADLINE})
    uploaded.hand_in("1", 6, LATE)
    uploaded.grade("all.zip", uploaded.sheet())
    assert uploaded.marks()["Ana"] == 10
    assert uploaded.doubts() == {"Ana": ["resubmitted"]}
    uploaded.grade(uploaded.download("new.zip"))
    assert uploaded.marks()["Ana"] == 5.4
    assert uploaded.doubts() == {}


def test_fresh_starts_a_new_class_and_keeps_the_old_one(uploaded):
    uploaded.grade(uploaded.download("one.zip", "1"), "--fresh", "--forget", "worksheet")
    assert uploaded.marks() == {"Ana": 10}
    uploaded.grade("-o", "report/earlier/dobro")
    assert uploaded.marks("report/earlier/dobro") == FIRST


def test_a_refused_input_adds_nothing(uploaded):
    uploaded.write({"wrong/Ana Lima_77_assignsubmission_file/dobro.py": PROGRAMS[0]})
    assert "from another assignment" in uploaded.run("wrong").stderr
    uploaded.grade()
    assert uploaded.marks() == FIRST


def test_the_folder_needs_no_download_or_sheet_once_it_is_moved(uploaded, tmp_path):
    (uploaded.root / "all.zip").unlink()
    (uploaded.root / "sheet.csv").unlink()
    (uploaded.root / "report").rename(uploaded.root / "week1")
    uploaded.root = uploaded.root.rename(tmp_path / "moved")
    uploaded.write({"overrides.toml": override("Bia Souza", 'check = "large"\nstatus = "passed"')})
    assert "Reused from the run before: 3" in uploaded.grade("-o", "week1")
    assert uploaded.marks("week1") == FIRST | {"Bia": 10}
    command = json.loads((uploaded.root / "week1/results.json").read_text())["replays"][0]["command"]
    replayed = grader(*shlex.split(command)[1:], cwd=uploaded.root)
    assert "dobro(1)" in replayed.stdout, replayed.stderr


def test_a_renamed_assignment_keeps_its_class(uploaded):
    (uploaded.root / "dobro").rename(uploaded.root / "week1")
    uploaded.grade(uploaded.download("one.zip", "1"), "-a", "week1")
    assert uploaded.marks() == FIRST


def test_a_copy_of_the_course_reads_its_own_decisions(uploaded, tmp_path):
    uploaded.write({"overrides.toml": override("Bia Souza", "mark = 7")})
    uploaded.grade("--overrides", uploaded.root / "overrides.toml")
    uploaded.root = shutil.copytree(uploaded.root, tmp_path / "copy")
    uploaded.write({"overrides.toml": override("Bia Souza", "mark = 9")})
    uploaded.grade()
    assert uploaded.marks()["Bia"] == 9


def test_each_new_folder_draws_a_seed_and_keeps_it(uploaded):
    def seed(folder, *flags):
        uploaded.grade("all.zip", "-o", folder, *flags)
        return json.loads((uploaded.root / folder / "results.json").read_text())["seed"]

    first = json.loads((uploaded.root / "report/results.json").read_text())["seed"]
    assert seed("report") == first
    assert seed("other") not in (first, 1)


BLACKBOARD = "EP_{0}_attempt_2026-03-{1}-10-00-00_dobro.py"
GRADESCOPE = (
    """submission_7:
  :submitters:
  - {:name: Ana Lima, :email: ana@example.org}
  - {:name: Bia Souza, :email: bia@example.org}
  :created_at: 2026-03-21 10:00:00.000000000 Z
""".replace("{:name: ", ":name: ")
    .replace(", :email", "\n    :email")
    .replace("}", "")
)


def test_the_last_attempt_by_time_counts_whichever_download_has_it(course):
    course.write(
        {
            f"new/{BLACKBOARD.format('ana', 19)}": PROGRAMS[10],
            f"new/{BLACKBOARD.format('ana', 17)}": PROGRAMS[0],
        }
    )
    course.write({f"old/{BLACKBOARD.format('ana', 18)}": PROGRAMS[6]})
    course.grade("new")
    course.grade("old")
    assert course.marks() == {"ana": 10}


@pytest.mark.parametrize("flags", [[], ["--roster", "roster.csv"]])
def test_gradescopes_export_gives_its_teams_and_their_time(course, flags):
    course.write(
        {
            "grader.toml": 'assignment = "dobro"\n' + DEADLINE,
            "roster.csv": "name,email\nAna Lima,ana@example.org\nBia Souza,bia@example.org\n",
            "export/submission_metadata.yml": GRADESCOPE,
            "export/submission_7/dobro.py": PROGRAMS[10],
        }
    )
    course.grade("export", *flags)
    assert course.marks() == {"Ana": 9, "Bia": 9}
    assert {row["team"] for row in results_in(course.root / "report").values()} == {"Ana Lima + Bia Souza"}


def zipped(course, name, files):
    with zipfile.ZipFile(course.root / name, "w") as archive:
        for member, mark in files.items():
            archive.writestr(member, PROGRAMS[mark])
    return name


@pytest.mark.parametrize("member", ["dobro.py", "ep1/dobro.py"])
def test_a_lone_students_zip_is_named_after_itself(course, member):
    course.grade(zipped(course, "caio.zip", {member: 10}))
    course.grade(zipped(course, "davi.zip", {member: 6}))
    assert course.marks() == {"caio": 10, "davi": 6}


def test_two_late_zips_that_name_nobody_are_two_rows(course):
    for mark in (10, 6):
        course.grade(zipped(course, "late.zip", {"dobro.py": mark}))
    assert [row["score"] for row in results_in(course.root / "report").values()] == [10, 6]


def test_canvas_attempts_go_by_their_files_numbers(course):
    for attachment, mark, counting in ((950, 6, 6), (901, 10, 6), (990, 10, 10)):
        course.grade(zipped(course, f"{attachment}.zip", {f"limaana_41_{attachment}_dobro.py": mark}))
        assert course.marks() == {"limaana": counting}


def test_a_wrong_input_is_taken_back(uploaded):
    uploaded.grade(zipped(uploaded, "wrong.zip", {"Ana Lima_1_assignsubmission_file/dobro.py": 0}))
    assert "what wrong.zip had added" in uploaded.grade("--take-back")
    assert uploaded.marks() == FIRST


def test_work_that_matched_nobody_has_no_row_once_its_folder_is_renamed(course):
    course.write(
        {"class/xx/dobro.py": PROGRAMS[6], "class/bia/dobro.py": PROGRAMS[10], "roster.csv": "name\nana\nbia"}
    )
    course.grade("class", "--roster", "roster.csv")
    (course.root / "class/xx").rename(course.root / "class/ana")
    course.grade("class")
    assert course.marks() == {"ana": 6, "bia": 10}


def test_files_that_were_collected_before_the_sheets_time_do_not_take_it(course):
    course.write({"grader.toml": 'assignment = "dobro"\n' + DEADLINE})
    course.hand_in("1", 10)
    course.grade(course.download("all.zip"))
    time.sleep(1.1)  # times are kept to the second
    course.hand_in("1", 6, f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M:%S}")
    course.grade("all.zip", course.sheet())
    assert course.marks()["Ana"] == 10
    assert course.doubts() == {"Ana": ["resubmitted"]}


def test_another_assignment_in_the_same_place_gets_no_work_of_the_last(uploaded):
    uploaded.write({"dobro/assignment.py": ASSIGNMENT.replace('Assignment("dobro"', 'Assignment("week2"')})
    assert "give its submissions" in uploaded.run().stderr
    uploaded.grade(uploaded.download("one.zip", "1"))
    assert uploaded.marks() == {"Ana": 10}
