"""Gathers an assignment's statement. Its messages and sample runs come from running the reference."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.checks.assignment.exercise_list import ALONE
from grader.core.errors import AssignmentError
from grader.core.results import Event, RunInfo, Statement, prefix_of
from grader.core.texts import LANGUAGES
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.printed import as_seen
from grader.grading.problem_set import Exercise, ProblemSet
from grader.marking.scoring import sum_of
from grader.reports.statement import without_comments


def has_statement(problem_set: ProblemSet) -> bool:
    return all(
        text_in(exercise.loaded.folder, LANGUAGES[0]) is not None
        for exercise in problem_set.exercises.values()
    )


def gather_statement(problem_set: ProblemSet, language: str | None = None) -> Statement:
    run_info = problem_set.run_info()
    run_info = replace(run_info, language=language or run_info.language)
    if not problem_set.is_list:
        return _of_exercise(problem_set.exercises[ALONE], run_info)
    exercises = []
    for section in run_info.rubric.sections:
        rubric = tuple(
            line.within(section) for line in run_info.rubric.criteria if line.section == section.id
        )
        most = sum_of(line.points for line in rubric)
        own = replace(
            run_info,
            title=section.title,
            rubric=replace(run_info.rubric, criteria=rubric, max_score=most, sections=()),
        )
        exercises.append(_of_exercise(problem_set.exercises[section.id], own))
    opening = text_in(problem_set.listed.folder, run_info.language) or ""
    return Statement(run_info, opening, (), (), tuple(exercises))


def text_in(folder: Path, language: str) -> str | None:
    """The text of the folder's statement as students may read it, or None if it has none."""
    for name in (f".{language}", "", *(f".{other}" for other in LANGUAGES)):
        file = folder / f"statement{name}.md"
        if file.is_file():
            return without_comments(with_plain_line_ends(decode(file.read_bytes())[0]))
    return None


def _of_exercise(exercise: Exercise, run_info: RunInfo) -> Statement:
    assignment, judge = exercise.assignment, exercise.judge
    text = text_in(exercise.loaded.folder, run_info.language)
    if text is None:
        raise AssignmentError(
            f"{exercise.loaded.folder} has no statement.md: write the assignment's text in one."
        )
    judge.try_reference()
    if assignment.sample_runs and not exercise.loaded.has_solution:
        raise AssignmentError(
            f"{exercise.loaded.folder}: sample_runs are typed into the solution, and there is no {assignment.file}."
        )
    runs = []
    for keys in assignment.sample_runs:
        run = judge.reference().run(keys)
        if run.ending not in ("returned", "exited") or len(run.typed) < len(keys):
            raise AssignmentError(
                f"{exercise.loaded.folder}: the sample run {list(keys)} does not take the reference to its end."
            )
        runs.append(tuple(Event(event.kind, as_seen(event.text)) for event in run.events))
    printed = {prefix_of(exercise.id) + id: forms for id, forms in judge.reference_messages().items()}
    shown = [line for line in run_info.rubric.criteria if printed.get(line.id) and not line.hidden]
    messages = tuple((line.title, tuple(printed[line.id].values())) for line in shown)
    return Statement(run_info, text, messages, tuple(runs))
