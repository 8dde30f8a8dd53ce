"""Gathers an assignment's statement. Its messages and sample runs come from running the reference."""

from __future__ import annotations

from grader.errors import AssignmentError
from grader.grading.course import Course
from grader.results import Event, Statement
from grader.texts.decoding import decode, with_plain_line_ends
from grader.texts.printed import as_seen


def gather_statement(course: Course) -> Statement:
    assignment, judge, conditions = course.assignment, course.judge, course.conditions()
    names = (f"statement.{conditions.language}.md", "statement.md")
    file = next(
        (course.exercise.folder / name for name in names if (course.exercise.folder / name).is_file()), None
    )
    if file is None:
        raise AssignmentError(
            f"{course.exercise.folder} has no statement.md: write the assignment's text in one."
        )
    text = with_plain_line_ends(decode(file.read_bytes())[0])
    judge.try_reference()
    runs = []
    for keys in assignment.sample_runs:
        run = judge.reference().run(keys)
        if run.ending not in ("returned", "exited") or len(run.typed) < len(keys):
            raise AssignmentError(
                f"{course.exercise.folder}: the sample run {list(keys)} does not take the reference to its end."
            )
        runs.append(tuple(Event(event.kind, as_seen(event.text)) for event in run.events))
    printed = judge.reference_messages()
    shown = [
        criterion for criterion in conditions.rubric if printed.get(criterion.id) and not criterion.hidden
    ]
    messages = tuple((criterion.title, tuple(printed[criterion.id].values())) for criterion in shown)
    return Statement(conditions, text, messages, tuple(runs))
