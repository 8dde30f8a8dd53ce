"""Gathers what the search for similar programs needs: the class's programs, what was given, and other sources."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Answers, Compared, Copies, Group, Mark, SourceFile
from grader.core.texts import LANGUAGES
from grader.core.texts.names import folded
from grader.grading.problem_set import ProblemSet
from grader.grading.statement import text_in
from grader.intake import Reader, find_handins
from grader.similarity.groups import find_copies
from grader.similarity.traits import Given

_NAMES_SHOWN = 4


def programs_of(marks: Sequence[Mark], answers: Answers) -> dict[str, Compared]:
    """By exercise. `grades` are of those who share the work."""
    first, programs = marks[0], {}
    name = ", ".join(mark.name for mark in marks[:_NAMES_SHOWN]) + "…" * (len(marks) > _NAMES_SHOWN)
    for exercise, answer in answers.by_exercise.items():
        bugs = []
        for check in first.checks:
            if check.criterion.section == exercise and check.verdict.status == "failed":
                for shown in check.verdict.evidence[:1]:
                    wrong = ascii((check.criterion.id, shown.command, shown.actual))
                    bugs += [(wrong, check.criterion.title)] if shown.actual else []
        # A repair is the teacher's writing.
        if files := (answer.submission.original or answer.submission).sources:
            ids = tuple(mark.id for mark in marks)
            programs[exercise] = Compared(name, ids, files, folded(first.team), tuple(bugs))
    return programs


class Comparison:
    """It reads its files when it is made, so that a wrong path stops a run before any grading."""

    def __init__(
        self, problem_set: ProblemSet, starters: Sequence[Path], others: Sequence[Path], skip: Path
    ) -> None:
        self._problem_set = problem_set
        self._starters = [program.text for path in starters for program in self._read(path, "starter", skip)]
        self._elsewhere = [program for path in others for program in self._read(path, "compare-with", skip)]

    def _read(self, path: Path, flag: str, skip: Path) -> list[Compared]:
        try:
            found = list(self._programs_in(path, skip))
        except (InputError, OSError) as error:
            raise InputError(f"--{flag} {path}: {error}") from None
        if not found:
            raise InputError(f"--{flag} {path}: there is no Python program in it.")
        return found

    def _programs_in(self, path: Path, skip: Path) -> Iterator[Compared]:
        wanted = replace(self._problem_set.wanted, is_list=True)
        for handin in find_handins(path, wanted, skip).handins:
            for file, text in Reader(handin, wanted).programs.items():
                digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
                steps = dict.fromkeys(
                    [path.name, handin.id, file] if handin.entry is None else [path.name, file]
                )
                yield Compared("/".join(steps), (), (SourceFile(file, text, digest),))

    def copies(self, programs: Sequence[Mapping[str, Compared]]) -> Copies:
        groups, too_short = list[Group](), list[str]()
        for exercise in self._problem_set.exercises:
            students = sorted((own[exercise] for own in programs if exercise in own), key=lambda one: one.ids)
            found = find_copies(exercise, students, self._given(exercise), self._elsewhere)
            groups += found.groups
            too_short += found.too_short
        return Copies(tuple(sorted(groups, key=lambda group: -group.strength)), tuple(too_short))

    def _given(self, id: str) -> Given:
        loaded = self._problem_set.exercises[id].loaded
        folders = (self._problem_set.listed.folder, loaded.folder)
        statements = {text_in(folder, language) or "" for folder in folders for language in LANGUAGES}
        asked = " ".join(loaded.assignment.functions)
        modules = [content.decode(errors="replace") for name, content in loaded.data if name.endswith(".py")]
        solution = "\n".join(source.text for source in loaded.solution.sources)
        return Given("\n".join([*sorted(statements), asked]), [*self._starters, *modules], solution)


def with_dismissals(copies: Copies, reasons: Mapping[str, str]) -> Copies:
    groups = tuple(replace(group, dismissal=reasons.get(group.key)) for group in copies.groups)
    return replace(copies, groups=groups)
