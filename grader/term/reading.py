"""From a course's folder to everyone's mark for the term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.core.errors import InputError, suggestion
from grader.core.tables import read_rows
from grader.core.texts import LANGUAGES, Text, join
from grader.core.texts.names import folded
from grader.marking.roster import roster_with_cells
from grader.store import FILE
from grader.term.assignments import (
    USUAL_OUTPUT,
    Column,
    assignment_folders,
    folder_of,
    groups_of,
    in_time_order,
    read_column,
    with_copies_named,
)
from grader.term.course import FILE_NAME, Course, Group, read_course, say
from grader.term.marks import TermMark, term_marks
from grader.term.people import People, Student


@dataclass(frozen=True)
class Term:
    course: Course
    groups: Sequence[Group]
    columns: Sequence[Column]  # in the order of time
    people: People
    marks: Sequence[TermMark]  # by name, with the strays last

    @property
    def language(self) -> str:
        """The course's, or else that of most of its assignments."""
        counts = Counter(column.language for column in self.columns if column.language)
        return self.course.language or max(LANGUAGES, key=counts.__getitem__)

    @property
    def warnings(self) -> list[Text]:
        """All that makes its marks less than they seem, but for the doubts about who is who."""
        found = [join([column.name, column.problem], ": ") for column in self.columns if column.problem]
        graded = {column.name for column in self.columns if column.is_graded}
        for group in self.groups:
            if not group.name and not group.weight:
                found += [say("ungrouped", name=name) for name in group.assignments if name in graded]
        found += [
            say("excused-nobody", name=who) for who in self.course.excused if not self.people.named(who)
        ]
        if (self.course.folder / USUAL_OUTPUT / FILE).exists():
            found.append(say("loose-output", name=USUAL_OUTPUT))
        return [*found, say("no-roster")] if len(graded) > 1 and not self.course.roster else found


def read_term(folder: Path) -> Term:
    """Raises InputError if the course's own files cannot be used. An assignment that cannot be is a warning."""
    course = read_course(folder)
    listed = (
        roster_with_cells(read_rows(course.roster), course.roster, has_sections=True) if course.roster else []
    )
    folders = assignment_folders(course)
    groups = groups_of(course, folders)
    names = [name for group in groups for name in group.assignments]
    columns = in_time_order(
        groups, {name: read_column(course, name, folder_of(name, folders)) for name in names}
    )
    columns = with_copies_named(columns)
    people = People([Student(person, cells) for person, cells in listed], columns, course.identities)
    excused = _excused(course, people, names)
    students = sorted(people.students, key=lambda student: (student.is_stray, folded(student.person.name)))
    return Term(
        course, groups, columns, people, term_marks(students, columns, groups, people.doubts, excused)
    )


def _excused(course: Course, people: People, assignments: Sequence[str]) -> set[tuple[Student, str]]:
    """Returns each student with an assignment that does not count for them."""
    found = set()
    for who, names in course.excused.items():
        for name in names:
            if name not in assignments:
                text = say("wrong.excused-from", name=name, hint=suggestion(name, assignments))
                raise InputError(text).at(course.folder / FILE_NAME)
            found |= {(student, name) for student in people.named(who)}
    return found
