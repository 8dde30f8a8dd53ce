"""An assignment together with the choices that it is graded under."""

from __future__ import annotations

import platform
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from grader.batch.settings import FILE_NAME, Choices, read_choices
from grader.errors import InputError, did_you_mean
from grader.intake import Wanted
from grader.judging.judge import Judge
from grader.judging.loading import load_assignment
from grader.results import COMPILES, Conditions, Criterion
from grader.runner.recording import Recording
from grader.version import __version__


class Course:
    def __init__(self, choices: Choices, recording: Recording | None = None) -> None:
        self.choices = choices
        self.assignment = load_assignment(choices.assignment)
        self.rubric = self._rubric()
        self.judge = Judge(self.assignment, choices.terms, recording)

    def __reduce__(self) -> tuple[Any, ...]:
        """An assignment holds functions, so a worker that is not forked loads it again."""
        return Course, (self.choices,)

    def _rubric(self) -> tuple[Criterion, ...]:
        choices, checks = self.choices, self.assignment._checks
        for id in (*choices.weights, *choices.off):
            if id not in checks:
                raise InputError(
                    f"{choices.file}: {self.assignment.name} has no check '{id}': {did_you_mean(id, checks)}"
                )
        if COMPILES in choices.off:
            raise InputError(f"{choices.file}: every check depends on {COMPILES}, so take it out of 'off'.")
        criteria = (check.criterion for id, check in checks.items() if id not in choices.off)
        rubric = tuple(replace(c, points=choices.weights.get(c.id, c.points)) for c in criteria)
        if not any(criterion.points for criterion in rubric):
            raise InputError(
                f"{choices.file}: no check is left that is worth points; switch one on, or give it a weight."
            )
        return rubric

    @cached_property
    def wanted(self) -> Wanted:
        assignment = self.assignment
        files = (assignment.file, *assignment.other_file_names)
        return Wanted(files, assignment.functions, self.choices.terms.limits.source_bytes)

    @cached_property
    def conditions(self) -> Conditions:
        assignment, choices, terms = self.assignment, self.choices, self.choices.terms
        return Conditions(
            assignment.name,
            assignment.title,
            self.rubric,
            choices.scale or sum((criterion.points for criterion in self.rubric), Decimal(0)),
            choices.language or assignment.language,
            terms.wording,
            terms.seed,
            __version__,
            platform.python_version(),
            tuple(vars(terms.limits).items()),
            self._replay_options(),
            self.judge.protections(),
            choices.round_to,
            choices.rounding,
        )

    def _replay_options(self) -> tuple[str, ...]:
        """Whatever differs from what the command would pick by itself in the same folder."""
        chosen = self.choices
        usual = read_choices(chosen.file) if chosen.file else Choices()
        flags = [
            ("--config", str(chosen.file or FILE_NAME), FILE_NAME),
            ("-a", chosen.assignment, usual.assignment),
            ("--lang", chosen.language, usual.language),
            ("--wording", chosen.terms.wording, usual.terms.wording),
            ("--seed", chosen.terms.seed, usual.terms.seed),
        ]
        defaults = vars(usual.terms.limits)
        flags += [("--limit", f"{k}={v}", f"{k}={defaults[k]}") for k, v in vars(chosen.terms.limits).items()]
        return tuple(
            part for flag, value, default in flags if value != default for part in (flag, str(value))
        )
