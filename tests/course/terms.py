"""Terms built by hand, so that who is who and the weights can be tested without grading anything."""

from decimal import Decimal
from pathlib import Path

from grader.core.results import Person
from grader.grading.class_summary import Row
from grader.term.assignments import Column
from grader.term.course import Group
from grader.term.marks import term_marks
from grader.term.people import People, Student

ROSTER = {
    "Ana Lima": ("ana.lima@example.edu", "20260001"),
    "Ana Souza": ("asouza@example.edu", "20260002"),
    "João da Conceição": ("joao@example.edu", "20260003"),
}


def row(name, score=10, keys=(), id=None, pending="", lasting_id="", work=None, causes=()):
    """A score of None is for someone who handed in nothing."""
    id = id or name
    work = work or ("" if score is None and pending != "error" else id)
    score = None if score is None else str(score)
    return Row(id, name, keys, lasting_id, work, score, pending, False, causes, "page.html")


def column(name, *rows, **more):
    return Column(name, Path(name, "report"), rows=rows, **more)


def people_of(columns, roster=ROSTER, identities=None):
    listed = roster.items() if isinstance(roster, dict) else ()
    people = [Person(name, keys) for name, keys in listed] or list(roster)
    return People([Student(person) for person in people], columns, identities or {})


def marks_of(columns, groups=(), **known):
    people = people_of(columns, **known)
    groups = groups or [Group("", tuple(one.name for one in columns))]
    return term_marks(people.students, columns, groups, people.doubts)


def table_of(columns, **known):
    """Returns each student's name with their cells: a number, or why there is none."""
    found = []
    for mark in marks_of(columns, **known):
        cells = [cell.why if cell.score is None else cell.score for cell in mark.cells.values()]
        found.append((mark.student.person.name, *cells))
    return found


def group(name, assignments, weight=1, drop_lowest=0):
    return Group(name, tuple(assignments.split()), Decimal(weight), drop_lowest)
