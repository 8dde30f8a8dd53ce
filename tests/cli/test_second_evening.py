"""A class is marked over several evenings, and at each step nobody else's data changes."""

import csv
import html
import re
import shutil
import zipfile

import pytest

from tests.importers import moodle_feedback, moodle_worksheet
from tests.programs import grader, results_in

ASSIGNMENT = """
from grader import Assignment
a = Assignment("a", file="s.py", language="en")
a.compare_function("small", "f", [1], points=5)
a.compare_function("large", "f", [9], points=5)
"""
SETTINGS = '[deadline]\ndue = 2026-03-20 23:59:00\ntime_zone = "UTC"\npenalty = "10%"\nper = "day"'
RIGHT, HALF = "def f(x):\n    return x\n", "def f(x):\n    return min(x, 5)\n"
NAMES = {"1": "Ana", "2": "Bia", "3": "Caio", "4": "Davi", "5": "Eva"}
ON_TIME, LATE = "2026-03-20 20:00", "2026-03-21 20:00"
FLAGS = ("-a", "a", "--config", "ep.toml", "--worksheet", "sheet.csv", "--seed", "77")


class Site:
    """What Moodle holds, and the teacher's folder."""

    def __init__(self, root):
        self.root, self.records, self.pages = root, {}, {}
        self.work = {"1": (RIGHT, ON_TIME), "2": (HALF, ON_TIME), "3": (HALF, LATE), "4": (HALF, ON_TIME)}
        (root / "a").mkdir()
        for name, text in {"a/assignment.py": ASSIGNMENT, "a/s.py": RIGHT, "ep.toml": SETTINGS}.items():
            (root / name).write_text(text)

    def download(self, numbers):
        with zipfile.ZipFile(self.root / "work.zip", "w") as archive:
            for number in numbers:
                archive.writestr(f"{NAMES[number]}_{number}_assignsubmission_file/s.py", self.work[number][0])
        header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)"
        rows = [[*header.split(","), "Last modified (grade)", "Feedback comments"]]
        for number, name in NAMES.items():
            mark, comment = self.records.get(number, (None, ""))
            time = self.work.get(number, ("", "-"))[1]
            status = "No submission" if time == "-" else "Submitted for grading" + " - late" * (time == LATE)
            text = html.unescape(re.sub("<.*?>", "", comment))
            rows.append(
                [f"Participant {number}", name, status + " - Graded" * bool(mark), mark, 10, time, "-", text]
            )
        with (self.root / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    def grade(self, *flags):
        """Grades and uploads. Returns the names of those for whom anything changed, here or there."""
        before = self.everything()
        done = grader("grade", "work.zip", "-j", "1", *flags, cwd=self.root)
        assert done.returncode == 0, done.stderr
        self.printed, report = " ".join(done.stdout.split()), self.root / "report"
        self.records = moodle_worksheet(
            (report / "worksheet.csv").read_bytes(), NAMES, 10, "en", self.records, True
        )
        self.pages |= moodle_feedback((report / "feedback.zip").read_bytes(), NAMES)
        return [name for name, now in self.everything().items() if now != before.get(name)]

    def everything(self):
        found, report = {}, self.root / "report"
        for row in results_in(report).values() if report.exists() else ():
            number = next(number for number, name in NAMES.items() if name == row["name"])
            page = (report / "students" / row["page"].rpartition("/")[2]).read_bytes()
            found[row["name"]] = (row["score"], page, self.records.get(number), self.pages.get(number))
        return found

    @property
    def marks(self):
        return [self.records.get(number, [None])[0] for number in NAMES]

    def decide(self, file, student, decision):
        (self.root / file).write_text(
            f'format = 1\n[[override]]\nstudent = "{student}"\nreason = "Appeal."\n{decision}'
        )


@pytest.mark.slow
def test_an_upload_a_partial_download_an_appeal_a_typed_mark_and_a_forgotten_flag(tmp_path):
    site = Site(tmp_path)
    site.records["1"] = (3, "")
    site.download("1234")
    site.grade(*FLAGS)
    assert site.marks == [3, 5, 4.5, 5, None]
    site.download("1234")
    site.grade("--replace-marks")
    assert site.marks == [10, 5, 4.5, 5, None]
    assert "will replace (1): Ana: 3 on the platform, 10 here" in site.printed

    site.work["5"] = (RIGHT, LATE)
    site.records["1"] = (10, '<a href="x">See</a> ' + site.records["1"][1])
    site.download("5")
    assert (site.grade(*FLAGS), site.marks) == (["Eva"], [10, 5, 4.5, 5, 9])

    site.decide("one.toml", "Bia", 'check = "large"\nstatus = "passed"')
    site.download("5")
    assert (site.grade(*FLAGS, "--overrides", "one.toml"), site.marks) == (["Bia"], [10, 10, 4.5, 5, 9])

    site.records["1"] = (10, site.records["1"][1].partition("</a> ")[2])
    site.records["4"] = (7, site.records["4"][1])
    site.decide("two.toml", "Caio", "mark = 6")
    site.download("12345")
    both = ("--overrides", "one.toml", "--overrides", "two.toml")
    assert (site.grade(*FLAGS, *both), site.marks) == (["Caio"], [10, 10, 6, 7, 9])
    assert "replaces them (1): Davi: 7 on the platform, 5 here" in site.printed

    site.download("12345")
    assert site.grade() == []
    for flag in ("--worksheet sheet.csv", "--config ep.toml", "--seed 77", "--overrides one.toml"):
        assert flag in site.printed
    assert (site.grade("--replace-marks"), site.marks) == (["Davi"], [10, 10, 6, 5, 9])

    assert site.grade("--overrides", "two.toml") == []  # one.toml was only forgotten

    (tmp_path / "two.toml").unlink()
    done = grader("grade", "work.zip", cwd=tmp_path)
    assert (done.returncode, "--forget overrides" in done.stderr) == (2, True)


@pytest.fixture(scope="module")
def uploaded(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    site.download("1234")
    site.grade(*FLAGS)
    return site


@pytest.fixture
def site(uploaded, tmp_path):
    site = Site(tmp_path)
    shutil.copytree(uploaded.root, tmp_path, dirs_exist_ok=True)
    site.records, site.pages = dict(uploaded.records), dict(uploaded.pages)
    return site


def codes(site, id):
    return [note["code"] for note in results_in(site.root / "report")[id]["review"]]


@pytest.mark.slow
def test_old_files_never_get_a_new_time_nor_new_files_an_old_one(site):
    site.work |= {"1": (HALF, LATE), "2": (RIGHT, ON_TIME)}
    site.download("2")
    site.grade()
    assert (site.marks[0], results_in(site.root / "report")["Ana_1"]["score"]) == (10, 10)
    assert (codes(site, "Ana_1"), codes(site, "Bia_2")) == (["resubmitted"], ["sheet-older"])


@pytest.mark.slow
def test_flags_are_remembered_from_another_folder_until_they_are_forgotten(site):
    done = grader("grade", "../work.zip", "-o", "../report", "--forget", "config", cwd=site.root / "a")
    assert done.returncode == 0, done.stderr
    assert results_in(site.root / "report")["Caio_3"]["score"] == 5
    assert "Caio: 4.5 → 5" in done.stdout and (site.root / "report/worksheet.csv").exists()


@pytest.mark.slow
def test_another_assignment_inherits_no_sheet_and_no_work(site):
    shutil.copytree(site.root / "a", site.root / "b")
    site.download("1")
    done = grader("grade", "work.zip", "-a", "b", cwd=site.root)
    assert ("This folder held a" in done.stdout, list(results_in(site.root / "report"))) == (True, ["Ana_1"])


@pytest.mark.slow
def test_another_overrides_file_takes_the_place_of_the_last_and_says_so(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ana.py").write_text("(")
    for name, mark in (("old.toml", 3), ("new.toml", 4)):
        (tmp_path / name).write_text(f'[[override]]\nstudent = "ana"\nmark = {mark}\nreason = "r"')
        done = grader("grade", "class", "--overrides", name, "--lang", "en", cwd=tmp_path)
    assert (done.returncode, "the decisions in old.toml no longer apply" in done.stdout) == (0, True)
    assert '"4"' in (tmp_path / "report/grades.csv").read_text(encoding="utf-8")
