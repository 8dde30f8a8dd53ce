"""What each student is to get on the platform: a mark with its page, or early feedback on the open checks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, TypedDict

from grader.core.digests import checksum, digest
from grader.core.files import as_bytes
from grader.core.results import Mark, Person, Sheet
from grader.core.texts import Text, join
from grader.core.texts.names import folded
from grader.core.texts.numbers import number_text
from grader.grading.output import PAGES
from grader.grading.pulled import MOODLE, REMOVED, STATUSES
from grader.grading.stored_class import StoredClass, with_dialogues
from grader.lms import LIVE, Upload, by_number, comment_for, early_comment, signed, uploaded_score
from grader.marking.sections import whole_mark
from grader.moodle.address import say
from grader.reports.html.student import student_page


class Receipt(TypedDict, total=False):
    """What was last seen to arrive for one student."""

    digest: str  # this and the next two are the delivery's
    version: str
    mark: Decimal | None
    all_ours_at: int  # when it was saved, if it has nothing of the teacher's
    pending: dict[str, Any]  # a write whose end is not known
    dropped: str  # the digest of a delivery whose mark the platform did not keep


@dataclass(frozen=True)
class Delivery:
    id: str
    name: str
    number: str
    version: str  # of the work that was judged
    before: Decimal | None  # the mark that the platform had
    mark: Decimal | None  # None for feedback alone
    comment: str
    page: bytes = field(repr=False)
    is_early: bool = False  # no teacher has agreed to this very one

    @property
    def digest(self) -> str:
        return digest(self.version, self.mark, self.comment, checksum(self.page))


@dataclass
class Plan:
    deliveries: list[Delivery] = field(default_factory=list)
    # The ids, by reason.
    left_out: dict[str, list[tuple[str, Text]]] = field(default_factory=lambda: defaultdict(list))

    @property
    def digest(self) -> str:
        """What a teacher agrees to."""
        return digest([(one.number, one.before, one.digest) for one in self.deliveries])


def receipt_name(sheet: Sheet, number: str) -> str:
    """Returns the name of the option that says what was last sent to that student."""
    return f"sent {sheet.address} {number}"


def change_told(delivery: Delivery) -> Text:
    if delivery.mark is None or delivery.mark == delivery.before:
        return say("same-mark")
    return join(
        [None if delivery.before is None else number_text(delivery.before), number_text(delivery.mark)], " → "
    )


def marks_to_send(graded: StoredClass, replace_marks: bool = False) -> Plan:
    """Returns the marks that the worksheet would have, and the comments and pages that differ from those sent."""
    upload, plan, sent = graded.plan_upload(replace_marks), Plan(), graded.store.uploads()
    for reason in ("typed", "penalised", "penalised-twice", "not-at-hand", "withdrawn"):
        plan.left_out[reason] += upload.listed.get(reason, ())
    for sheet, person, mark, delivery, receipt in _students(graded, upload):
        score = uploaded_score(mark, sheet.maximum or mark.max_score)
        if score is None:
            plan.left_out["no-mark"] += [(mark.id, Text())] if mark.state != "absent" else []
        elif _is_ours_to_send(mark, upload):
            comment = comment_for(mark, score, sheet.maximum or mark.max_score, graded.run_info.language)
            page = (graded.store.folder / PAGES / mark.page).read_bytes()
            delivery = replace(delivery, mark=score, comment=signed(comment), page=page)
            is_cleared = delivery.before is None and any(
                one.is_confirmed and one.sheet == LIVE for one in sent.get(sheet.key_of(person), ())
            )
            if person.status.startswith(REMOVED):
                plan.left_out["removed"].append((mark.id, Text()))
            elif person.status.startswith(STATUSES["reopened"]):
                # Its mark is on the attempt before, where it no longer counts.
                is_current = receipt.get("mark") == score and receipt.get("version") == delivery.version
                plan.left_out["current" if is_current else "reopened"].append((mark.id, Text()))
            elif is_cleared and not replace_marks:
                plan.left_out["cleared"].append((mark.id, Text()))
            elif mark.id not in upload.rows and receipt.get("digest") == delivery.digest:
                plan.left_out["current"].append((mark.id, Text()))
            else:
                plan.deliveries.append(delivery)
    return plan


def feedback_to_send(graded: StoredClass, with_marks: bool) -> Plan:
    """Returns feedback on the latest work of those who have had none on it. It says nothing of hidden checks."""
    upload, plan = graded.plan_upload(), Plan()
    behind = {id for id, _ in upload.listed.get("not-at-hand", ())}
    for sheet, person, mark, delivery, receipt in _students(graded, upload):
        is_new = delivery.version and receipt.get("version") != delivery.version
        if not is_new or not person.status.startswith(STATUSES["submitted"]) or mark.id in behind:
            continue
        score = uploaded_score(mark, sheet.maximum or mark.max_score) if with_marks else None
        if delivery.before is not None and not (score is not None and _is_ours_to_send(mark, upload)):
            plan.left_out["has-a-mark"].append((mark.id, Text()))
            continue
        record, _ = graded.each_attempt(mark.id)[-1]
        answers = with_dialogues(record, graded.verdicts.dialogues(graded.subject_of(record))).answers
        whole = whole_mark(mark.id, mark.name, answers, graded.run_info.rubric)
        if whole.state != "graded":
            plan.left_out["no-mark"].append((mark.id, Text()))
            continue
        checks = [
            one
            for one in whole.checks
            if not (one.criterion.hidden or one.hidden_cause or one.criterion.by_hand)
        ]
        shown = replace(whole, score=None, checks=tuple(checks), review=(), notes=whole.notes_for_student)
        comment = early_comment(shown, score, sheet.maximum or mark.max_score, graded.run_info.language)
        page = as_bytes(student_page(shown, answers.sources, graded.run_info))
        plan.deliveries.append(
            replace(delivery, mark=score, comment=signed(comment), page=page, is_early=True)
        )
    return plan


def _is_ours_to_send(mark: Mark, upload: Upload) -> bool:
    return mark.id in upload.rows or mark.id in upload.current


def _students(graded: StoredClass, upload: Upload) -> Iterator[tuple[Sheet, Person, Mark, Delivery, Receipt]]:
    """Yields for each row a delivery that is still empty, and what was last sent."""
    sheet, marks, state = graded.sheet, by_number(graded.marks().values()), graded.store.option(MOODLE)
    for _, person in sorted(sheet.people, key=lambda row: folded(row[1].name)) if sheet else ():
        if sheet and (mark := marks.get(person.number)):
            version = next(reversed(state["fetched"].get(state["owners"][person.number], {})), "")
            empty = Delivery(
                mark.id, mark.name, person.number, version, upload.on_platform[mark.id], None, "", b""
            )
            yield sheet, person, mark, empty, graded.store.option(receipt_name(sheet, person.number), {})
