"""Runs one student's program: as their own check does, for one check again, or as someone types into it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.checks.assignment.loader import bundled_assignments
from grader.checks.assignment.student import Student
from grader.core.errors import InputError, explain, os_reason
from grader.core.results import Answer, Answers, Criterion, Judgement, Mark, Submission, prefix_of
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import line_name
from grader.feedback import endings
from grader.grading.matching import Matching, answers_of
from grader.grading.problem_set import Exercise, ProblemSet
from grader.intake import Handin, open_handin
from grader.marking.sections import whole_mark
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.program import Program
from grader.runner.run import Run
from grader.runner.values import show

say = OwnCatalogue("judging")


def check_handin(problem_set: ProblemSet, handin: Handin) -> tuple[Mark, Answers]:
    settings = problem_set.settings
    # Trying the solution costs a sixth of the time, and a bundled one passes unless the settings spoil it.
    if (
        problem_set.listed.folder not in bundled_assignments().values()
        or settings.limits
        or settings.free_messages
    ):
        problem_set.try_references()
    with _explained(handin):
        answers = answers_of(problem_set, handin)
    return whole_mark(handin.id, handin.name, answers, problem_set.run_info().rubric), answers


def replay_check(problem_set: ProblemSet, handin: Handin, criterion: Criterion) -> Mark:
    """Only that check runs, and all its dialogues are kept whole. A single file is taken to be its exercise."""
    id = criterion.section
    exercise = problem_set.exercises[id]
    exercise.try_reference()
    with _explained(handin):
        if handin.entry:
            submission = open_handin(handin, exercise.wanted)
        else:
            submission = Matching(problem_set, handin).chosen.get(id, Submission())
    check = criterion.id.removeprefix(prefix_of(id))
    judgement = Judgement() if submission.absent else exercise.judge.replay(submission, check)
    run_info = problem_set.run_info()
    sections = tuple(section for section in run_info.rubric.sections if section.id == id)
    answers = Answers({id: Answer(submission, judgement)})
    return whole_mark(handin.id, handin.name, answers, replace(run_info.rubric, sections=sections))


@contextmanager
def _explained(handin: Handin) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path = Path(handin.parts[0].place.path)
        raise InputError(explain("program.forbidden", path=path, reason=os_reason(error))) from error


def try_program(
    exercise: Exercise, submission: Submission, call: str, keys: Sequence[str], repeat: int = 0
) -> tuple[Run, Text | None]:
    """The whole script or, with a `call`, one function or some statements. With how it ended, unless it waits."""
    on_newest = exercise.judge.needs_newest(submission)
    with closing(exercise.judge.executor(submission, on_newest=on_newest)) as executor:
        program = Student(executor, submission.sources, exercise.settings, exercise.limits, (), None, bool)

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
    failure = endings.explain(run, program, exercise.limits, exercise.assignment.functions, line)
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
