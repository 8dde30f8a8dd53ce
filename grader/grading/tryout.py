"""Someone types into a student's program, in a page. Runs are seeded, so each key runs it again from the start."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from grader.core.results import Submission
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import line_name
from grader.feedback.endings import explain
from grader.grading.exercise import Exercise
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.program import Program
from grader.runner.run import Run
from grader.runner.values import show

say = OwnCatalogue("judging")


def try_program(
    exercise: Exercise, submission: Submission, call: str, keys: Sequence[str], repeat: int = 0
) -> tuple[Run, Text | None]:
    """The whole script or, with a `call`, one function or some statements. With how it ended, unless it waits."""
    with closing(exercise.judge.executor(submission)) as executor:
        program = Program(executor, exercise.limits)

        def line(file: str, number: int) -> Text:
            cells = [source.cell_of(number) for source in submission.sources if source.name == file]
            return line_name(number, cells[0] if cells else None)

        if error := program._syntax_error:
            told = say(
                "tried.syntax", line=line(error.file, error.line), error=f"{error.kind}: {error.message}"
            )
            return Run(None, (), "crashed"), told
        run = _run(program, call, keys, repeat)
    if run.ending == "waiting" and (not call or run.function):
        return run, None
    if run.ending in ("returned", "exited"):
        is_value = call and run.ending == "returned"
        return run, say("tried.returned", value=show(run.value)) if is_value else say("tried.ended")
    failure = explain(run, program, exercise.limits, exercise.assignment.functions, line)
    return run, join([failure.message, failure.diagnosis.text if failure.diagnosis else None])


def _run(program: Program, call: str, keys: Sequence[str], repeat: int) -> Run:
    asked = _plain_call(call) if call else (None, [])
    if asked is None:
        run = program.steps([call])
        return replace(run.steps[0] if run.steps else run, _command=call)
    with program.talk(asked[0], *asked[1], repeat=repeat) as dialogue:
        for key in keys:
            dialogue.type(key)
        while keys[-1:] == [""] and dialogue.waiting and dialogue.reads_to_the_end:
            dialogue.type(END_OF_INPUT)  # there is no Ctrl-D in a page, so an empty line stands for it
        return dialogue.run


def _plain_call(text: str) -> tuple[str | None, list[Any]] | None:
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        call = ast.parse(text.strip(), mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.keywords:
            return call.func.id, [ast.literal_eval(argument) for argument in call.args]
    return None
