"""Gathers an assignment's statement. Its messages and sample runs come from running the reference."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.checks.assignment.exercise_list import ALONE
from grader.core.errors import AssignmentError
from grader.core.results import Conditions, Event, Statement, prefix_of
from grader.core.texts import LANGUAGES
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.printed import as_seen
from grader.grading.exercise import Course
from grader.grading.problem_set import Homework
from grader.marking.marks import sum_of


def has_statement(homework: Homework) -> bool:
    return all(
        text_in(course.exercise.folder, LANGUAGES[0]) is not None for course in homework.courses.values()
    )


def gather_statement(homework: Homework, language: str | None = None) -> Statement:
    conditions = homework.conditions()
    conditions = replace(conditions, language=language or conditions.language)
    if not homework.is_list:
        return _of_exercise(homework.courses[ALONE], conditions)
    exercises = []
    for section in conditions.sections:
        rubric = tuple(line.within(section) for line in conditions.rubric if line.section == section.id)
        most = sum_of(line.points for line in rubric)
        own = replace(conditions, title=section.title, rubric=rubric, max_score=most, sections=())
        exercises.append(_of_exercise(homework.courses[section.id], own))
    opening = text_in(homework.listed.folder, conditions.language) or ""
    return Statement(conditions, opening, (), (), tuple(exercises))


def text_in(folder: Path, language: str) -> str | None:
    for name in (f".{language}", "", *(f".{other}" for other in LANGUAGES)):
        file = folder / f"statement{name}.md"
        if file.is_file():
            return with_plain_line_ends(decode(file.read_bytes())[0])
    return None


def _of_exercise(course: Course, conditions: Conditions) -> Statement:
    assignment, judge = course.assignment, course.judge
    text = text_in(course.exercise.folder, conditions.language)
    if text is None:
        raise AssignmentError(
            f"{course.exercise.folder} has no statement.md: write the assignment's text in one."
        )
    judge.try_reference()
    if assignment.sample_runs and not course.exercise.has_solution:
        raise AssignmentError(
            f"{course.exercise.folder}: sample_runs are typed into the solution, and there is no {assignment.file}."
        )
    runs = []
    for keys in assignment.sample_runs:
        run = judge.reference().run(keys)
        if run.ending not in ("returned", "exited") or len(run.typed) < len(keys):
            raise AssignmentError(
                f"{course.exercise.folder}: the sample run {list(keys)} does not take the reference to its end."
            )
        runs.append(tuple(Event(event.kind, as_seen(event.text)) for event in run.events))
    printed = {prefix_of(course.id) + id: forms for id, forms in judge.reference_messages().items()}
    shown = [line for line in conditions.rubric if printed.get(line.id) and not line.hidden]
    messages = tuple((line.title, tuple(printed[line.id].values())) for line in shown)
    return Statement(conditions, text, messages, tuple(runs))
