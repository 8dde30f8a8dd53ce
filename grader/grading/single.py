"""Runs one student's program: as their own check does, for one check again, or as someone types into it."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from grader.checks.assignment.loader import bundled_assignments
from grader.checks.assignment.student import Student
from grader.core.errors import InputError, explain, os_reason
from grader.core.results import Answer, Answers, Criterion, Judgement, Mark, Submission, prefix_of
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.parsing import error_in
from grader.feedback.failure import Failure
from grader.grading.matching import Matching, answers_of
from grader.grading.problem_set import Exercise, ProblemSet
from grader.intake import Handin, open_handin
from grader.marking.sections import whole_mark
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.dialogue import Dialogue
from grader.runner.program import Program
from grader.runner.request import Request, Setting
from grader.runner.run import Run, run_from_trail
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
    exercise: Exercise,
    submission: Submission,
    call: str,
    keys: Sequence[str],
    repeat: int = 0,
    setting: Setting | None = None,
) -> tuple[Run, Text | None]:
    """The whole script or, with a `call`, one function or some statements. With how it ended, unless it waits."""
    if call:
        exercise.language.require("calling a function")
    if error_in(call):
        return Run(None, (), "crashed"), say("tried.bad-call", call=call)
    on_newest = exercise.judge.needs_newest(submission)
    with closing(exercise.judge.executor(submission, on_newest=on_newest)) as executor:
        program = Student(executor, submission.sources, exercise.settings, exercise.limits, (), None, bool)
        if error := program._syntax_error:
            return Run(None, (), "crashed"), _told(program._syntax_failure(error, Failure))
        run = _run(program, replace(_request(call), repeat=repeat, setting=setting or Setting()), keys)
    if run.ending == "waiting":
        return run, None
    if run.ending in ("returned", "exited"):
        is_value = call and run.ending == "returned" and (run.function or run.value is not None)
        return run, say("tried.returned", value=show(run.value)) if is_value else say("tried.ended")
    if run.crash.kind == "FileNotFoundError":  # from its trail, the file would seem to be absent on purpose
        run = replace(run, _trail=None)
    failure = exercise.language.run_failure(
        run, program, exercise.limits, exercise.assignment.functions, program._line
    )
    exercise.language.add_cause(failure, run, program._line)
    return run, _told(failure)


def _told(failure: Failure) -> Text:
    return join([failure.message, failure.diagnosis.text if failure.diagnosis else None])


def _run(program: Program, request: Request, keys: Sequence[str]) -> Run:
    with Dialogue(program._executor, request, {}, program._limits.prompts) as dialogue:
        for key in keys:
            dialogue.type(key)
        while keys[-1:] == [""] and dialogue.waiting and dialogue.reads_to_the_end:
            dialogue.type(END_OF_INPUT)  # there is no Ctrl-D in a page, so an empty line stands for it
        run = dialogue.run
    if not request.steps or not run._trail:
        return run
    ended = run_from_trail(run._trail).steps or (run,)
    return replace(ended[0], events=run.events, files=run.files, _command=str(request.steps[0]))


def _request(call: str) -> Request:
    """Returns that for the script, for a plain call of one of its functions, or else for any statement."""
    if not call:
        return Request(None)
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        node = ast.parse(call.strip(), mode="eval").body
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            arguments = tuple(map(ast.literal_eval, node.args))
            if node.func.id not in vars(builtins):
                return Request(node.func.id, arguments)
    return Request("", steps=(call,))
