"""`feedback.zip`: each student's own page, named so that Moodle hands it to them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from grader.reports.zipping import repeatable_zip
from grader.results import Grade, Results
from grader.results.people import Platform
from grader.texts.names import first_free

_MAX_NAME = 50  # characters, so that a name in any script fits a file system's 255 bytes


def feedback_zip(results: Results, page_of: Callable[[Grade], bytes], platform: Platform = "") -> bytes:
    """`platform` is the sheet's. Without it, where the work came from decides."""
    from_moodle = any(grade.origin.platform == "moodle" for grade in results.grades)
    for_moodle = platform == "moodle" if platform else from_moodle
    named = _moodle_names(results.grades) if for_moodle else _plain_names(results.grades)
    return repeatable_zip((name, page_of(named[name])) for name in sorted(named))


def _moodle_names(grades: tuple[Grade, ...]) -> dict[str, Grade]:
    """The flat form, which the importers before and after Moodle 4.1 both take."""
    groups = _group_numbers(grades)
    chosen: dict[str, tuple[str, Grade]] = {}
    # A whole group reads one page, so it is that of the member with the least that is personal.
    for grade in sorted(grades, key=lambda grade: (len(grade.adjustments), grade.id)):
        if groups:
            # The importer would take a participant's number for a group's, and tell the wrong people.
            number = grade.origin.number if grade.origin.number in groups else ""
            name = grade.team
        else:
            number, name = (grade.person.number if grade.person else "") or grade.origin.number, ""
        if number:
            chosen.setdefault(number, (_safe(name or grade.name), grade))
    return {f"{name}_{n}_assignsubmission_file_feedback.html": grade for n, (name, grade) in chosen.items()}


def _group_numbers(grades: tuple[Grade, ...]) -> set[str]:
    """Handins whose number is no member's own: not those that one student sent for a roster's team."""
    seated = [
        (grade.origin.number, grade.person.number)
        for grade in grades
        if grade.person and grade.person.number and grade.origin.platform == "moodle" and grade.origin.number
    ]
    groups = {handin for handin, _ in seated} - {handin for handin, own in seated if handin == own}
    # An assignment is by groups or it is not, so a group that has a member's number is still a group.
    return {handin for handin, _ in seated} if groups else set()


def _plain_names(grades: tuple[Grade, ...]) -> dict[str, Grade]:
    named: dict[str, Grade] = {}
    taken: set[str] = set()
    for grade in grades:
        number = grade.person.number if grade.person else grade.origin.number
        name = first_free(f"{_safe(grade.name)} {number}".strip(), lambda tried: tried.casefold() in taken)
        taken.add(name.casefold())
        named[f"{name}.html"] = grade
    return named


def _safe(name: str) -> str:
    """Moodle splits names at underscores, and skips those that start with a dot or a tilde."""
    words = re.sub(r"[^\w',-]|_", " ", unicodedata.normalize("NFC", name)).split()
    return " ".join(words)[:_MAX_NAME].strip() or "feedback"
