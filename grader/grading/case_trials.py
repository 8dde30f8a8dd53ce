"""Runs the solution and the programs that passed on variations of a check's cases."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from grader.checks.assignment.added_cases import DISMISSED
from grader.checks.assignment.cases import Comparer
from grader.checks.assignment.student import Student
from grader.checks.assignment.variations import constants_in
from grader.checks.assignment.varied import Varied, fails_if_added, failures_on, in_full, varied_cases
from grader.checks.compare.answers.sheets import sheet_of
from grader.core.errors import AssignmentError, CannotConfine, RunnerError
from grader.core.results import Submission
from grader.grading.problem_set import Exercise, ProblemSet
from grader.runner.executor import NotRun
from grader.runner.request import Case
from grader.runner.run import Run
from grader.runner.values import canonical, show

_VARIATIONS = 60  # of each function or script, shared among its checks
_FEWEST_VARIATIONS = 10
_LONGEST_RESULT = 200


@dataclass(frozen=True)
class Trial:
    exercise: str
    submission: Submission
    cases: Mapping[str, Sequence[str]]  # by check
    is_rough: bool  # the cases are only screened. Otherwise each is judged as if it alone had been added
    on_newest: bool = False  # its mark came from the sandbox's Python


def candidates(exercise: Exercise, check: str) -> list[Varied]:
    """Returns the check's dismissed cases and its variations, the least strange first."""
    reference, comparer = exercise.judge.reference(), _comparer(exercise, check)
    checks = exercise.loaded.checks
    sharing = sum(other.subject == checks[check].subject for other in checks.values())
    count = max(_VARIATIONS // sharing, _FEWEST_VARIATIONS)
    with exercise.read_by_checks:
        found = list(varied_cases(reference, comparer, count, tuple(constants_in(reference.tree))))
    for case in exercise.loaded.settled:
        if (case.section, case.check) == (DISMISSED, check) and case.text not in [one.text for one in found]:
            with suppress(AssignmentError, AttributeError, TypeError):  # the check may be of another kind now
                if comparer.is_answer(_run_of(reference, comparer, case.text)):
                    found.append(Varied(case.text))
    return found


def run_trial(problem_set: ProblemSet, trial: Trial) -> dict[str, dict[str, str]] | None:
    """Returns, by check, what the program gives in each case that it fails. None if the machinery failed."""
    exercise, found = problem_set.exercises[trial.exercise], dict[str, dict[str, str]]()
    try:
        executor = exercise.judge.executor(
            trial.submission, screens=trial.is_rough, on_newest=trial.on_newest
        )
        with closing(executor):
            student = Student(
                executor,
                trial.submission.sources,
                exercise.settings,
                exercise.limits,
                (),
                exercise.judge.reference(),
                bool,
            )
            for check, texts in trial.cases.items():
                found[check] = {}
                with suppress(AssignmentError, NotRun):
                    found[check] = _failures(student, _comparer(exercise, check), texts, trial.is_rough)
    except (RunnerError, CannotConfine):
        exercise.judge.rest()
        return None
    return found


def _failures(student: Student, comparer: Comparer, texts: Sequence[str], is_rough: bool) -> dict[str, str]:
    if is_rough:
        return dict.fromkeys(failures_on(student, comparer, texts), "")
    failed = [text for text in texts if fails_if_added(student, comparer, text)]
    return {text: _result(_run_of(student, comparer, text)) for text in failed}


def as_tried(exercise: Exercise, check: str, text: str) -> tuple[str, str]:
    """Returns the case as a person would try it, and what the solution gives."""
    run, case = _run_of(exercise.judge.reference(), _comparer(exercise, check), text), in_full(text)
    if not isinstance(case, Case):
        return "\n".join(case), _result(run)
    command = shlex.join([*exercise.language.command(exercise.assignment.file), *run.argv])
    # Nothing is cut short, since the teacher has to see whether the statement covers it.
    lines = [command if run.function is None else f"{run.function}({', '.join(map(canonical, run.args))})"]
    lines += [" ".join(f"⟦{key}⟧" for key in case.keys)] if case.keys else []
    lines += [f"{name} = {content!r}" for name, content in case.files.items()]
    return "\n".join(lines), _result(run)


def _comparer(exercise: Exercise, check: str) -> Comparer:
    comparer = exercise.loaded.checks[check].comparer
    assert comparer
    return comparer


def _run_of(program: Student, comparer: Comparer, text: str) -> Run:
    return next(comparer.runs(program, [in_full(text)]))


def _result(run: Run) -> str:
    """Returns on one line what the run gave. It has no words of ours, so it serves in both languages."""
    if run.steps:
        parts = [_result(step) for step in run.steps]
        return "; ".join(part for part in parts if part != "None") or "None"
    parts = [line.strip() for line in sheet_of(run, errors=True).lines if line.strip()]
    parts += [f"{name} = {show(content)}" for name, content in run.files.items()]
    if run.ending == "returned" and run.function is not None:
        parts += [show(run.value)] if run.value is not None or not parts else []
        parts += [show(run.args_after)] if show(run.args_after) != show(run.args) else []
    elif run.ending == "exited" or (run.ending == "returned" and run.exit_code):
        parts.append(f"exit({run.exit_code})")
    elif run.ending != "returned":
        parts.append(run.crash.kind or {"waiting": "input()"}.get(run.ending, "…"))
    text = " ↵ ".join(parts)
    return (
        text
        if len(text) <= _LONGEST_RESULT
        else f"{text[: _LONGEST_RESULT // 2]} … {text[-_LONGEST_RESULT // 2 :]}"
    )
