"""An assignment together with the settings that it is graded under."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from grader.checks.assignment.files_read import FilesRead
from grader.checks.assignment.loader import load_assignment
from grader.checks.engine.judge import Judge
from grader.core.errors import InputError, did_you_mean
from grader.core.results import COMPILES, Criterion
from grader.core.settings import Settings
from grader.intake import Wanted
from grader.runner.live import LiveRunner
from grader.runner.recording import Recorder, Recording
from grader.runner.self_test import try_protections


class Exercise:
    def __init__(self, settings: Settings, recording: Recording | None = None, id: str = "") -> None:
        """`id` is its sub-folder, if it is an exercise of a list."""
        self.settings = settings
        self.id = id
        with FilesRead() as self.read_to_load:
            self.loaded = load_assignment(settings.assignment)
        self.read_by_checks = FilesRead()
        self.assignment = self.loaded.assignment
        self.limits = self.loaded.limits(settings.limits)
        self.rubric = self._rubric()
        self.runner = LiveRunner(self.limits, settings.seed, settings.confined, self.loaded.offer)
        self._is_recorded = recording is not None
        reference = None if recording is None else Recorder(recording)
        self.judge = Judge(self.loaded, settings, self.runner, reference)

    def try_reference(self) -> None:
        if not self._is_recorded:  # a recording was tried when it was made
            self.judge.try_reference()

    def __reduce__(self) -> tuple[Any, ...]:
        """An assignment holds functions, so a worker that is not forked loads it again."""
        return Exercise, (self.settings, None, self.id)

    def _rubric(self) -> tuple[Criterion, ...]:
        settings, checks = self.settings, self.assignment._checks
        for id in (*settings.weights, *settings.off):
            if id not in checks:
                raise InputError(
                    f"{settings.file}: {self.assignment.name} has no check '{id}': {did_you_mean(id, checks)}"
                )
        if COMPILES in settings.off:
            raise InputError(f"{settings.file}: every check depends on {COMPILES}, so take it out of 'off'.")
        criteria = (check.criterion for id, check in checks.items() if id not in settings.off)
        rubric = tuple(replace(c, points=settings.weights.get(c.id, c.points)) for c in criteria)
        if not self.id and not any(criterion.points for criterion in rubric):
            raise InputError(
                f"{settings.file}: no check is left that is worth points; switch one on, or give it a weight."
            )
        return rubric

    @cached_property
    def wanted(self) -> Wanted:
        assignment = self.assignment
        files = (assignment.file, *assignment.other_file_names)
        if self.id and f"{self.id}.py" not in files:
            files += (f"{self.id}.py",)
        return Wanted(files, assignment.functions, self.limits.source_bytes)

    @cached_property
    def protections(self) -> dict[str, bool]:
        """Each protection, and whether it held against a program that tried it."""
        return try_protections(self.runner)
