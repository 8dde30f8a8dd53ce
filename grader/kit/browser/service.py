"""What the page asks of the grader, which runs in its worker. Questions and answers are JSON."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import is_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, RunnerError
from grader.core.results import Judgement, SourceFile, Submission, prefix_of
from grader.core.texts import LANGUAGES, OwnCatalogue, as_text
from grader.core.texts.decoding import decode
from grader.grading.problem_set import Exercise, ProblemSet
from grader.grading.single import check_handin, try_program
from grader.intake import Handin, open_handin
from grader.intake.sources.files import Part
from grader.intake.sources.places import OnDisk
from grader.kit.browser.opening import WORK, PageFile, file_names, lay_out, place_files, read_files
from grader.kit.contents import opened_kit
from grader.marking.scoring import mark_of
from grader.reports.html.student import student_page
from grader.runner.backends.browser import machine
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.executor import Unavailable
from grader.runner.request import Case, Setting, setting_of

say = OwnCatalogue("browser")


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
        self._names = file_names(problem_set)
        machine()
        # So that the first check does not pay for compiling the templates and the highlighter.
        sample = Submission(SourceFile("a.py", "print(1)\n", ""))
        student_page(
            mark_of("", "", sample, Judgement(), self._run_info.rubric), {"": sample.sources}, self._run_info
        )

    def answer(self, question: str) -> str:
        asked = json.loads(question)
        files = [PageFile(file["name"], file.get("text"), file.get("bytes")) for file in asked.pop("files")]
        try:
            result = getattr(self, asked.pop("verb"))(files, **asked)
        except (InputError, RunnerError) as error:
            result = {"problem": as_text(str(error).replace(f"{WORK}/", ""))}
        finally:
            self._problem_set.rest()
        return json.dumps(result, default=lambda value: vars(value) if is_dataclass(value) else str(value))

    def read(self, files: list[PageFile]) -> dict[str, Any]:
        return {"files": read_files(files, self._problem_set.wanted)}

    def place(self, files: list[PageFile]) -> dict[str, Any]:
        return {"files": place_files(files, self._problem_set)}

    def check(self, files: list[PageFile]) -> dict[str, Any]:
        """Only the exercises' own files are graded. The others are there for those to use."""
        lay_out(files)
        names = [file.name for file in files if file.name in self._names.values()]
        mark, answers = check_handin(self._problem_set, _handin(names, self._problem_set.is_list))
        pages = {}
        for language in LANGUAGES:  # so that a change of language never waits for the worker
            pages[language] = student_page(
                mark, answers.sources, replace(self._run_info, language=language), True
            )
        return {
            "pages": pages,
            "remark": say("hidden", count=self._hidden) if self._hidden else None,
            "verdicts": {check.criterion.id: check.verdict.status for check in mark.checks},
        }

    def run(
        self, files: list[PageFile], name: str, call: str, arguments: str | None, keys: list[str], repeat: int
    ) -> dict[str, Any]:
        """Runs the file of that `name`. Without `arguments`, it gets those of the exercise's first case."""
        lay_out(files)
        exercise = self._problem_set.exercises[max(self._names, key=lambda id: self._names[id] == name)]
        submission = open_handin(_handin([name], False), exercise.wanted)
        if submission.refusal:
            return {"problem": submission.refusal.text}
        setting = _setting(exercise, arguments, files)
        try:
            run, ending = try_program(exercise, submission, call, keys, repeat, setting)
        except Unavailable as missing:
            return {"problem": missing.text}
        takes_arguments = setting.argv or re.search("argv|argparse", submission.sources[0].text)
        return {
            "events": [event for event in run.events if (event.kind, event.text) != ("typed", END_OF_INPUT)],
            "ending": ending,
            "arguments": shlex.join(setting.argv) if takes_arguments else None,
            "given": {name: decode(content)[0] for name, content in setting.files},
            "written": run.files,
        }

    def _announce(self, exercise: str, check: str) -> None:
        rubric = self._run_info.rubric.criteria
        for number, criterion in enumerate(rubric):
            if criterion.id == prefix_of(exercise) + check:
                self._tell(json.dumps({"title": vars(criterion.title), "done": number, "total": len(rubric)}))


def _handin(names: list[str], is_list: bool) -> Handin:
    """Returns those files of WORK, with the others within their reach."""
    parts = [Part(OnDisk(WORK / name, "file"), name) for name in names]
    return Handin(
        "", "", (*parts, Part(OnDisk(WORK, "folder"), use="unlisted")), None if is_list else names[0]
    )


def _setting(exercise: Exercise, arguments: str | None, own: list[PageFile]) -> Setting:
    """Returns the arguments, the files of the exercise's cases and the student's, and the files to read back."""
    cases, writes = [], []
    for check in exercise.loaded.checks.values():
        if check.comparing:
            cases += [case for case in check.cases(exercise.settings.seed) if isinstance(case, Case)]
            writes += check.comparing.options.get("writes", ())
    argv = next((list(map(str, case.argv)) for case in cases if case.argv), [])
    if arguments is not None:
        try:
            argv = shlex.split(arguments)
        except ValueError:  # a quote that is left open
            argv = arguments.split()
    files: dict[str, str | bytes] = {}
    for case in sorted(cases, key=lambda case: list(map(str, case.argv)) != argv):
        files |= {name: content for name, content in case.files.items() if name not in files}
    for file in own:
        if not exercise.wanted.is_program(file.name) and file.name not in exercise.assignment.data:
            files[file.name] = (WORK / file.name).read_bytes()
    return setting_of(Case(argv=argv, files=files), list(dict.fromkeys(writes)))
