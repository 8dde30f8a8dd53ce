"""An assignment together with the choices that it is graded under."""

from __future__ import annotations

import platform
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from grader.intake import Wanted
from grader.judging.assignment import Assignment
from grader.judging.judge import Judge
from grader.judging.loading import DEFAULT_ASSIGNMENT, load_assignment
from grader.judging.student import Terms
from grader.results import Conditions
from grader.version import __version__


@dataclass(frozen=True)
class Choices:
    """Plain data, so that a worker process can rebuild the course from it."""

    assignment: str = DEFAULT_ASSIGNMENT
    language: str | None = None
    terms: Terms = Terms()  # noqa: RUF009 (frozen)


class Course:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.assignment: Assignment = load_assignment(choices.assignment)
        self.judge = Judge(self.assignment, choices.terms)

    def __reduce__(self) -> tuple[Any, ...]:
        """An assignment holds functions, so a worker that is not forked loads it again."""
        return Course, (self.choices,)

    @cached_property
    def wanted(self) -> Wanted:
        assignment = self.assignment
        files = (assignment.file, *assignment.other_file_names)
        return Wanted(files, assignment.functions, self.choices.terms.limits.source_bytes)

    @cached_property
    def conditions(self) -> Conditions:
        assignment, terms = self.assignment, self.choices.terms
        rubric = tuple(check.criterion for check in assignment._checks.values())
        return Conditions(
            assignment.name,
            assignment.title,
            rubric,
            sum((criterion.points for criterion in rubric), Decimal(0)),
            self.choices.language or assignment.language,
            terms.wording,
            terms.seed,
            __version__,
            platform.python_version(),
            tuple(vars(terms.limits).items()),
            self._replay_options(),
            self.judge.protections(),
        )

    def _replay_options(self) -> tuple[str, ...]:
        chosen, usual = self.choices, Choices()
        flags = [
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
