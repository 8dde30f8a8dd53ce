"""A teacher's folder with a one-function assignment, and a model of Moodle to download from and upload to."""

import csv
import html
import re
import zipfile
from decimal import Decimal

from tests.importers import moodle_worksheet
from tests.intake.handing import write
from tests.programs import grader, results_in

ASSIGNMENT = """
from grader import Assignment
a = Assignment("dobro", file="dobro.py", language="en")
a.compare_function("small", "dobro", [1, 2], points=6)
a.compare_function("large", "dobro", [9], points=4)
"""
PROGRAMS = {
    10: "def dobro(n):\n    return 2 * n\n",
    6: "def dobro(n):\n    return min(2 * n, 5)\n",
    0: "def dobro(n):\n    return -1\n",
}
NAMES = {"1": "Ana Lima", "2": "Bia Souza", "3": "Caio Reis", "4": "Davi Melo"}
DEADLINE = '[deadline]\ndue = 2026-03-20 23:59:00\ntime_zone = "UTC"\npenalty = "10%"\nper = "day"\n'
ON_TIME, LATE = "2026-03-20 20:00", "2026-03-21 20:00"
_HEADER = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)"


class Course:
    def __init__(self, root, settings=""):
        self.root = root
        self.work = {}  # on Moodle, by number: the mark that the program deserves, and when it came in
        self.records = {}  # on Moodle, by number: the mark and the comment
        files = {"dobro/assignment.py": ASSIGNMENT, "dobro/dobro.py": PROGRAMS[10]}
        self.write(files | {"grader.toml": f'assignment = "dobro"\n{settings}'})

    def write(self, files):
        write(self.root, files)

    def hand_in(self, number, mark, time=ON_TIME):
        self.work[number] = (mark, time)

    def download(self, name, numbers=None):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for number in numbers or self.work:
                mark, time = self.work[number]
                archive.writestr(
                    f"{NAMES[number]}_{number}_assignsubmission_file/dobro.py", f"{PROGRAMS[mark]}# {time}"
                )
        return name

    def sheet(self, name="sheet.csv", decimals=2):
        rows = [[*_HEADER.split(","), "Feedback comments"]]
        for number, person in NAMES.items():
            mark, comment = self.records.get(number, (None, ""))
            time = self.work.get(number, (0, "-"))[1]
            status = "No submission" if time == "-" else "Submitted for grading" + " - late" * (time >= LATE)
            shown = "" if mark is None else f"{mark + Decimal('0.0001'):.{decimals}f}"
            text = html.unescape(re.sub("<.*?>", "", comment))
            rows.append(
                [f"Participant {number}", person, status, shown, f"{10:.{decimals}f}", time, "-", text]
            )
        with (self.root / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return f"--worksheet={name}"

    def upload(self, folder="report"):
        """Returns the numbers of those who had a row."""
        content = (self.root / folder / "worksheet.csv").read_bytes()
        self.records = moodle_worksheet(content, NAMES, 10, "en", self.records, ignore_modified=True)
        return sorted(moodle_worksheet(content, NAMES, 10, "en"))

    def run(self, *arguments):
        return grader("grade", *arguments, "-j", "1", cwd=self.root)

    def grade(self, *arguments):
        """Returns what it printed, on one line."""
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return " ".join(done.stdout.split())

    def marks(self, folder="report"):
        return {row["name"].split()[0]: row["score"] for row in results_in(self.root / folder).values()}

    def doubts(self, folder="report"):
        rows = results_in(self.root / folder).values()
        return {
            row["name"].split()[0]: [note["code"] for note in row["review"]] for row in rows if row["review"]
        }


def override(student, decision):
    return f'\n[[override]]\nstudent = "{student}"\nreason = "Appeal."\n{decision}\n'
