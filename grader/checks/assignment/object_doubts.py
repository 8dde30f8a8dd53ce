"""Sends to review a program that may have failed only because its objects keep their state otherwise."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from grader.checks.assignment.student import Student
from grader.checks.compare.values import doubt_about, objects_in, same_value
from grader.core.texts import OwnCatalogue
from grader.runner.child.objects import bare
from grader.runner.run import Run

say = OwnCatalogue("objects")


def mind_the_objects(student: Student, failed: Iterable[tuple[Run, Run]], tolerance: float) -> None:
    """`failed` has each failed call or step with the reference's."""
    for run, reference in failed:
        name = _lost_on_the_way_in(student, run)
        if not name and run.ending == reference.ending == "returned":
            name = doubt_about(run.value, reference.value, tolerance)
            if same_value(run.value, reference.value, tolerance):
                name = doubt_about(run.args_after, reference.args_after, tolerance)
        if name:
            student.review("other-attributes", say("review.other-attributes", name=name))
            return


def _lost_on_the_way_in(student: Student, run: Run) -> str:
    """Returns an argument's attribute that no constructor takes, and that the program's class does not name."""
    for item in objects_in(run.args):
        classes = [node for node in ast.walk(student.tree) if isinstance(node, ast.ClassDef)]
        if item._kind not in [node.name for node in classes]:
            continue
        named = set()
        for node in (node for own in classes for node in ast.walk(own)):
            named.add(bare(getattr(node, "attr", None) or getattr(node, "id", "")))
        for name in item._state:
            if name not in item._recipe[2] and bare(name) not in named:
                return f"{item._kind}.{name}"
    return ""
