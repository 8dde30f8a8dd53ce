"""A term's accidents in any order, against a model of what must hold after each."""

import html
import os
import random
import re
import subprocess
import sys
import time
from decimal import Decimal

import pytest

from tests.programs import ROOT, results_in
from tests.term.course import NAMES, PROGRAMS, Course, override
from tests.web.running import Desk


class Term:
    def __init__(self, root, seed):
        self.chance, self.course, self.folder = random.Random(seed), Course(root), "report"
        self.minute = 0
        self.collected = {}  # by number: the latest work that any download has brought
        self.downloads = []  # each one's name, and the work in it
        self.decided = [
            {}
        ]  # the marks set at the desk, by number, after each action that can still be undone
        self.typed = {}  # on Moodle, by number
        self.desk, self.log = None, []
        self.course.write({"overrides.toml": "# Typed by the teacher.\n"})
        self.hand_in()
        self.download()

    def hand_in(self):
        self.minute += 1
        number, mark = self.chance.choice(list(NAMES)), self.chance.choice(list(PROGRAMS))
        self.course.hand_in(number, mark, f"2026-03-20 {10 + self.minute // 60}:{self.minute % 60:02}")

    def new_download(self):
        everyone = list(self.course.work)
        numbers = self.chance.sample(everyone, self.chance.randint(1, len(everyone)))
        name = self.course.download(f"download-{len(self.downloads)}.zip", numbers)
        self.downloads.append(name)
        self.collected |= {number: self.course.work[number][0] for number in numbers}
        return name

    def download(self):
        self.grade(self.new_download(), self.course.sheet())

    def drop_on_the_desk(self):
        self.course.sheet()
        self.open_desk().drop(submissions=self.new_download(), worksheet="sheet.csv")

    def give_an_old_download(self):
        self.grade(self.chance.choice(self.downloads))

    def kill_a_run(self):
        """Whatever it got done, the same command then completes it."""
        self.close_desk()
        arguments = [self.new_download(), self.course.sheet()]
        command = [sys.executable, "-m", "grader", "grade", *arguments, "-o", self.folder, "-j", "1"]
        with subprocess.Popen(
            command, cwd=self.course.root, env=os.environ | {"PYTHONPATH": str(ROOT)}
        ) as run:
            while run.poll() is None and not (self.course.root / self.folder / "INCOMPLETE.txt").exists():
                time.sleep(0.002)
            time.sleep(self.chance.random() * 0.3)
            run.kill()
        self.grade(*arguments)

    def decide(self):
        number, mark = self.chance.choice(list(NAMES)), self.chance.randint(1, 9)
        status, _ = self.open_desk().decide(self.key(number), kind="mark", score=mark, reason="Oral exam.")
        assert status == 200
        self.decided.append(self.decided[-1] | {number: mark})

    def undo(self):
        if self.decided[1:]:
            assert self.open_desk().undo()[0] == 200
            self.decided.pop()

    def type_a_decision(self):
        with (self.course.root / "overrides.toml").open("a") as file:
            file.write(
                override(
                    NAMES[self.chance.choice(list(NAMES))], f'comment = "Seen."  # at step {len(self.log)}'
                )
            )

    def type_on_moodle(self):
        number = self.chance.choice(list(NAMES))
        self.typed[number] = Decimal(self.chance.randint(0, 9)) + Decimal("0.25")
        self.course.records[number] = (self.typed[number], "")

    def upload(self):
        self.grade(self.course.sheet())
        self.course.upload(self.folder)
        for number, mark in self.expected().items():
            is_waiting = self.course.doubts(self.folder).get(NAMES[number].split()[0], [])
            if number not in self.typed and mark is not None and not is_waiting:
                assert self.course.records[number][0] == mark

    def move(self):
        self.close_desk()
        if self.chance.random() < 0.5:
            self.course.root = self.course.root.rename(self.course.root.with_name(f"course-{len(self.log)}"))
        else:
            self.folder = (
                (self.course.root / self.folder).rename(self.course.root / f"week-{len(self.log)}").name
            )

    def close_desk(self):
        if self.desk:
            self.desk.kill()
        self.desk = None

    def open_desk(self):
        self.desk = self.desk or Desk(self.course.root, self.folder, "--lang", "en")
        return self.desk

    def key(self, number):
        return re.search(rf'href="/student/([^"?]+)[^>]*>{NAMES[number]}', self.desk.get("/"))[1]

    def grade(self, *arguments):
        if self.desk:
            self.desk.get("/")  # any run of its own has ended by then
        self.course.grade(*arguments, "-o", self.folder)

    def expected(self):
        return {number: self.decided[-1].get(number, self.collected.get(number)) for number in NAMES}

    def check(self):
        self.open_desk()
        on_the_desk = {
            number: html.unescape(self.desk.get(f"/student/{self.key(number)}")) for number in NAMES
        }
        self.grade()
        rows = {row["name"]: row for row in results_in(self.course.root / self.folder).values()}
        for number, mark in self.expected().items():
            row = rows[NAMES[number]]
            assert row["score"] == mark
            assert mark is None or f"<strong>{mark} of 10" in re.sub(r">\s+", ">", on_the_desk[number])
            assert row["needs_review"] == ('id="doubts"' in on_the_desk[number])

    def play(self, steps):
        accidents = [
            self.hand_in,
            self.hand_in,
            self.download,
            self.drop_on_the_desk,
            self.give_an_old_download,
        ]
        accidents += [self.kill_a_run, self.decide, self.decide, self.undo, self.type_a_decision]
        accidents += [self.type_on_moodle, self.upload, self.upload, self.move, self.close_desk, self.check]
        for accident in [*self.chance.choices(accidents, k=steps), self.upload, self.check]:
            self.log.append(accident.__name__)
            before = (self.course.root / "overrides.toml").read_bytes()
            accident()
            assert (self.course.root / "overrides.toml").read_bytes().startswith(before)
            for number, mark in self.typed.items():
                assert self.course.records[number][0] == mark


TERMS = int(os.environ.get("TERMS", "6"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(TERMS))
def test_nothing_is_lost_no_typed_mark_is_replaced_and_the_desk_agrees_with_grade(tmp_path, seed):
    (tmp_path / "course").mkdir()
    term = Term(tmp_path / "course", seed)
    try:
        term.play(30)
    finally:
        print(*term.log)
        term.close_desk()
