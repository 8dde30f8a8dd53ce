"""Whom an upload must leave alone, so that it undoes nobody's decision and tells no student anything false."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from grader.core.results import Mark, Note, Results, Sheet
from grader.core.texts import Text
from grader.core.texts.names import letters
from grader.core.texts.numbers import number_text
from grader.lms._uploads import (
    by_number,
    say,
    scaled,
    teachers_lines,
    teachers_part,
    uploaded_score,
    why_no_mark,
)

_CONTRADICTED = ("typed", "locked")


@dataclass
class Upload:
    # By row, and oldest first: the marks that the platform may hold without anybody having typed them.
    history: dict[str, list[str]] = field(default_factory=dict)
    without_row: set[str] = field(default_factory=set)  # the grades' ids
    without_page: set[str] = field(default_factory=set)
    listed: dict[str, list[tuple[str, Text]]] = field(default_factory=lambda: defaultdict(list))  # by reason

    def with_doubts(self, grades: tuple[Mark, ...]) -> tuple[Mark, ...]:
        """For the class's reports, whose mark is not the platform's."""
        doubts: dict[str, tuple[Note, ...]] = {}
        for reason in _CONTRADICTED:
            for id, marks in self.listed.get(reason, ()):
                doubts[id] = (Note(f"mark-{reason}", say(f"review.{reason}", marks=marks)),)
        return tuple(replace(grade, review=grade.review + doubts.get(grade.id, ())) for grade in grades)


def plan_upload(
    sheet: Sheet,
    results: Results,
    history: Mapping[str, list[str]],
    marked: Mapping[str, Decimal],
    carried: Collection[str],
    replace_marks: bool,
) -> Upload:
    """`marked` has the marks of the run before, and `carried` those whose work is from an earlier download."""
    upload, grades = Upload(dict(history)), by_number(results)
    contradicted_groups = set()
    for index, person in sheet.people:
        if (grade := grades.get(person.number)) is None:
            continue
        row, maximum = sheet.rows[index], sheet.maximum or grade.max_score
        key = f"{sheet.key}:{person.number}"
        theirs, ours = _number(row[sheet.grade_column]), uploaded_score(grade, maximum)
        known = [Decimal(mark) for mark in history.get(key, ())]
        if key not in history and grade.id in marked:  # graded without this sheet
            known = [scaled(marked[grade.id], grade.max_score, maximum)]
        is_typed = bool(known) and theirs is not None and theirs not in known and theirs != ours
        if theirs is not None and theirs in known:  # the platform has moved on from the marks before it
            known = known[known.index(theirs) :]
        comment = "" if sheet.comment_column is None else row[sheet.comment_column]
        is_current = ours in (None, theirs) and (ours is None or set(known) <= {ours})
        if sheet.comment_column is not None:
            is_current = is_current and _tells(comment, grade, ours)

        marks = say("marks", theirs=_shown(theirs), ours=_shown(ours))
        reason = ""
        if _is_not_at_hand(grade):
            reason, marks = "not-at-hand", Text()
        elif is_typed and not replace_marks:
            reason = "typed"
        elif person.is_locked:
            reason = "locked" if ours != theirs else "current"
        elif is_current and (grade.id in carried or (grade.state == "absent" and comment)):
            reason = "current"
        if reason:
            upload.without_row.add(grade.id)
            upload.without_page.add(grade.id)
            upload.listed[reason].append((grade.id, marks if reason in _CONTRADICTED else Text()))
            if reason in _CONTRADICTED and person.team:
                contradicted_groups.add(person.team)
        else:
            if ours is not None and theirs is not None and theirs != ours and theirs not in known:
                upload.listed["replaced"].append((grade.id, marks))
                known = [theirs]
            if ours is not None and theirs is None and key in history:
                upload.listed["unseen"].append((grade.id, Text()))
            if ours is not None and known[-1:] != [ours]:
                known.append(ours)
            if teachers_part(comment).strip():
                upload.listed["commented"].append((grade.id, Text()))
        if known:
            upload.history[key] = [format(mark, "f") for mark in known]
    for _, person in sheet.people:  # a group reads one page
        if person.team in contradicted_groups and person.number in grades:
            upload.without_page.add(grades[person.number].id)
    return upload


def _number(cell: str) -> Decimal | None:
    """The sheet's reader has already spelled its numbers plainly."""
    text = cell.replace(",", ".")
    return Decimal(text) if text.isascii() and text.replace(".", "", 1).isdigit() else None


def _shown(mark: Decimal | None) -> Text:
    return say("no-mark") if mark is None else number_text(mark)


def _is_not_at_hand(grade: Mark) -> bool:
    return grade.is_elsewhere or any(note.code in ("resubmitted", "earlier-mark") for note in grade.review)


def _tells(comment: str, grade: Mark, mark: Decimal | None) -> bool:
    """Whether the platform's comment already has each adjustment and, with no mark, the reason."""
    if grade.comments:  # their words are on the page alone, so nothing shows that they went up
        return False
    told = letters(html.unescape(comment.replace("<br>", "")))
    texts = teachers_lines(grade)
    if not grade.is_provisional:
        texts += [step.text for step in grade.adjustments]
    if mark is None:
        texts.append(why_no_mark(grade))
    return all(letters(text.pt) in told or letters(text.en) in told for text in texts)
