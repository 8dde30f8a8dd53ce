"""The teacher types into a student's program. Runs are seeded, so each key runs it again from the start."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

from grader.grading.course import Course
from grader.results import Submission
from grader.runner.program import Program
from grader.runner.run import Run


def try_program(course: Course, submission: Submission, call: str, keys: Sequence[str]) -> Run:
    """The whole script or, with a `call`, one function or some statements."""
    with closing(course.judge.executor(submission)) as executor:
        program = Program(executor, course.limits)
        if program._syntax_error:
            return Run(None, (), "crashed", crash=program._syntax_error)
        asked = _plain_call(call) if call else (None, [])
        if asked is None:
            run = program.steps([call])
            return run.steps[0] if run.steps else run
        with program.talk(asked[0], *asked[1]) as dialogue:
            for key in keys:
                dialogue.type(key)
            return dialogue.run


def _plain_call(text: str) -> tuple[str | None, list[Any]] | None:
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        call = ast.parse(text.strip(), mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.keywords:
            return call.func.id, [ast.literal_eval(argument) for argument in call.args]
    return None
