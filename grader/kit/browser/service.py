"""What the page asks of the grader, which runs in its worker. Questions and answers are JSON."""

from __future__ import annotations

import json
import shutil
from base64 import b64decode
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, RunnerError
from grader.core.results import Answers, Judgement, Mark, SourceFile, Submission, prefix_of
from grader.core.texts import OwnCatalogue, Text, as_text
from grader.grading.problem_set import ProblemSet
from grader.grading.single import check_handin, try_program
from grader.intake import open_handin, single_handin
from grader.intake.names import Likeness, likeness
from grader.kit.contents import opened_kit
from grader.marking.scoring import mark_of
from grader.reports.html.listing import dialogue_lines
from grader.reports.html.student import student_page
from grader.runner.backends.browser import machine
from grader.runner.executor import Unavailable

say = OwnCatalogue("browser")

WORK = Path("/work")
Files = list[dict[str, str]]  # each one's name, and its bytes in base64


class Service:
    def __init__(self, kit: str, tell: Callable[[str], None]) -> None:
        """`tell` sends the page news of a check under way."""
        self._opened = ExitStack()  # for as long as the worker lives
        contents = self._opened.enter_context(opened_kit(Path(kit)))
        self._problem_set = problem_set = ProblemSet(contents.settings, contents.listed, contents.recordings)
        problem_set.left_out = contents.by_hand
        self._run_info, self._hidden, self._tell = problem_set.run_info(), contents.hidden, tell
        for id, exercise in problem_set.exercises.items():
            exercise.judge.on_check = partial(self._announce, id)
        machine()
        # So that the first check does not pay for compiling the templates and the highlighter.
        sample = Submission(SourceFile("a.py", "print(1)\n", ""))
        student_page(
            mark_of("", "", sample, Judgement(), self._run_info.rubric), {"": sample.sources}, self._run_info
        )
        self._last: tuple[Mark, Answers] | None = None

    def answer(self, question: str) -> str:
        asked = json.loads(question)
        try:
            result = getattr(self, asked.pop("verb"))(**asked)
        except (InputError, RunnerError) as error:
            result = {"problem": as_text(str(error).replace(f"{WORK}/", ""))}
        finally:
            self._problem_set.rest()
        return json.dumps(
            result, default=lambda value: vars(value) if isinstance(value, Text) else str(value)
        )

    def read(self, files: Files) -> dict[str, Any]:
        """The text of one file, as the grader will read it, if it is a program."""
        handin = single_handin(_lay_out(files)[0], self._problem_set.wanted)
        if handin.entry is None:  # an archive, which an edit would turn into one of its files
            return {"text": None}
        submission = open_handin(handin, self._problem_set.wanted)
        return {"text": submission.entry.text if submission.entry else None}

    def check(self, files: Files, language: str) -> dict[str, Any]:
        paths = _lay_out(files)
        is_alone = len(paths) == 1 and not self._problem_set.is_list
        handin = single_handin(paths[0] if is_alone else WORK, self._problem_set.wanted)
        self._last = check_handin(self._problem_set, handin)
        return self.feedback(language)

    def feedback(self, language: str) -> dict[str, Any]:
        if self._last is None:
            return {}
        mark, answers = self._last
        return {
            "page": student_page(mark, answers.sources, replace(self._run_info, language=language), True),
            "remark": say("hidden", count=self._hidden) if self._hidden else None,
            "verdicts": {check.criterion.id: check.verdict.status for check in mark.checks},
        }

    def run(self, files: Files, call: str, keys: list[str], repeat: int, language: str) -> dict[str, Any]:
        """The first file is the program."""
        path, exercises = _lay_out(files)[0], list(self._problem_set.exercises.values())
        exercise = min(exercises, key=lambda one: likeness(path.name, one.wanted.files) >= Likeness.OTHER)
        submission = open_handin(single_handin(path, exercise.wanted), exercise.wanted)
        if submission.refusal:
            return {"problem": submission.refusal.text}
        try:
            run, told = try_program(exercise, submission, call, keys, repeat)
        except Unavailable as missing:
            return {"problem": missing.text}
        return {"screen": "\n".join(dialogue_lines(run.events, language)), "ending": told}

    def _announce(self, exercise: str, check: str) -> None:
        rubric = self._run_info.rubric.criteria
        for number, criterion in enumerate(rubric):
            if criterion.id == prefix_of(exercise) + check:
                self._tell(json.dumps({"title": vars(criterion.title), "done": number, "total": len(rubric)}))


def _lay_out(files: Files) -> list[Path]:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    paths = [WORK / Path(file["name"]).name for file in files]
    for path, file in zip(paths, files, strict=True):
        path.write_bytes(b64decode(file["bytes"]))
    return paths
