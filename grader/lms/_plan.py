"""What to send for each row of a sheet, so that an upload undoes nobody's decision and repeats nothing."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum

from grader.core.results import Mark, Note, Person, SentMark, Sheet
from grader.core.texts import Text
from grader.core.texts.names import letters
from grader.core.texts.numbers import number_text
from grader.lms._uploads import announced_mark, by_number, say, teachers_lines, teachers_part, uploaded_score

LIVE = "live"  # in place of a sheet's digest, for a mark that was sent directly


class Action(Enum):
    """Each value is also the name under which the teacher is told of it."""

    SEND = "send"
    UP_TO_DATE = "current"
    NO_MARK = "no-mark"
    NOT_DOWNLOADED = "not-at-hand"
    KEEP_TEACHERS_MARK = "typed"
    PLATFORMS_PENALTY = "penalised"
    LOCKED = "locked"


@dataclass(frozen=True)
class RemoteMark:
    """What the platform holds for one student."""

    mark: Decimal | None = None
    sheet: str = ""  # a digest of the sheet that says so
    decimals: int = 2  # to which it is rounded there
    comment: str | None = None  # None if the platform takes no comments
    announced: Decimal | None = None  # the mark that our own part of that comment states
    is_locked: bool = False
    is_excused: bool = False
    is_late: bool = False

    def shows(self, mark: Decimal) -> bool:
        return self.mark in (mark, mark.quantize(Decimal(10) ** -self.decimals, ROUND_HALF_UP))


def action_for(ours: Decimal | None, remote: RemoteMark, sent: Sequence[SentMark]) -> Action:
    """Returns what to do with one student's mark. `sent` has those that we put in uploads, oldest first."""
    if ours is None:
        return Action.NO_MARK
    if _is_up_to_date(ours, remote, sent):
        return Action.UP_TO_DATE
    if _is_penalised(ours, remote, sent):
        return Action.PLATFORMS_PENALTY
    if _is_typed(remote, sent) and not remote.shows(ours):
        return Action.KEEP_TEACHERS_MARK
    return Action.LOCKED if remote.is_locked else Action.SEND


def _is_typed(remote: RemoteMark, sent: Sequence[SentMark]) -> bool:
    """Returns whether the platform holds something that did not come from us."""
    if remote.mark is None:
        return remote.is_excused
    if any(one.is_confirmed and one.sheet == remote.sheet for one in sent):  # the teacher said to replace it
        return False
    # A mark goes up with its comment, so a mark that differs from it was changed there. A zero may be skipped.
    if remote.announced and abs(remote.announced - remote.mark) >= Decimal(10) ** -min(remote.decimals, 2):
        return True
    return not any(remote.shows(one.mark) for one in sent)


def _is_up_to_date(ours: Decimal, remote: RemoteMark, sent: Sequence[SentMark]) -> bool:
    """Another mark that went up after this sheet was downloaded, or that rounds the same, may be there instead."""
    others = [one for one in sent if one.mark != ours]
    return remote.shows(ours) and not any(
        one.sheet == remote.sheet or remote.shows(one.mark) for one in others
    )


def _is_penalised(ours: Decimal, remote: RemoteMark, sent: Sequence[SentMark]) -> bool:
    """Returns whether a late student has less than the mark that we sent, as after the platform's own penalty."""
    if not (remote.is_late and sent and remote.mark is not None):
        return False
    return _is_typed(remote, sent) and remote.mark < ours == sent[-1].mark


@dataclass
class Upload:
    sent: dict[str, list[SentMark]] = field(default_factory=dict)  # by row, once this upload is made
    rows: set[str] = field(default_factory=set)  # the ids of those who get one
    pages: set[str] = field(default_factory=set)
    listed: dict[str, list[tuple[str, Text]]] = field(default_factory=lambda: defaultdict(list))  # by reason
    on_platform: dict[str, Decimal | None] = field(default_factory=dict)  # by id, on the sheet's scale
    typed: set[str] = field(default_factory=set)  # those for whom the platform has someone else's mark
    current: set[str] = field(default_factory=set)  # those whose mark is already there
    excused: set[str] = field(default_factory=set)

    def with_doubts(self, marks: Sequence[Mark]) -> tuple[Mark, ...]:
        """Returns the marks, with a reason to review each that the platform contradicts."""
        doubts = {}
        for reason in ("typed", "locked", "penalised-twice", "withdrawn"):
            for id, both in self.listed.get(reason, ()):
                doubts[id] = Note(f"mark-{reason}", say(f"review.{reason}", marks=both))
        return tuple(replace(m, review=(*m.review, doubts[m.id])) if m.id in doubts else m for m in marks)


def plan_upload(
    marks: Sequence[Mark],
    sheet: Sheet,
    uploads: Mapping[str, Sequence[SentMark]],
    in_last_input: Collection[str] = (),
    replace_marks: bool = False,
    now: str = "",
) -> Upload:
    """Returns who gets a row and a page, and whom the teacher must hear about."""
    upload, numbered = Upload({row: list(sent) for row, sent in uploads.items()}), by_number(marks)
    digest, contradicted_teams = sheet.digest, set()
    for index, person in sheet.people:
        if (mark := numbered.get(person.number)) is None:
            continue
        remote = _remote_mark(sheet, digest, index, person, mark)
        upload.on_platform[mark.id] = remote.mark
        ours = uploaded_score(mark, sheet.maximum or mark.max_score)
        sent = _confirmed(uploads.get(sheet.key_of(person), ()), remote)
        if replace_marks and remote.mark is not None and _would_keep(mark, ours, remote, sent):
            sent = [
                SentMark(remote.mark, digest, now, is_confirmed=True)
            ]  # from now on it is ours to replace
            upload.listed["replaced"].append((mark.id, _both(remote.mark, ours)))
        action = _action_for_student(mark, ours, remote, sent)
        for reason, detail in _remarks(action, mark, ours, remote, sent):
            upload.listed[reason].append((mark.id, detail))
        if remote.is_excused:
            upload.excused.add(mark.id)
        elif _is_contradicted(action, mark, remote, sent):
            upload.typed.add(mark.id)
        if action is Action.SEND and ours is not None:
            upload.rows.add(mark.id)
        if action is Action.UP_TO_DATE:
            upload.current.add(mark.id)
        # A file may be uploaded at any time. A mark that is sent directly is noted when it is.
        if action is Action.SEND and ours is not None and not sheet.address:
            sent = sent if _is_typed(remote, sent) else _with_sent(sent, SentMark(ours, digest, now))
        if sent:
            upload.sent[sheet.key_of(person)] = sent
        if _gets_a_page(action, mark, remote, mark.id in in_last_input):
            upload.pages.add(mark.id)
        if person.team and action in (Action.KEEP_TEACHERS_MARK, Action.LOCKED):
            contradicted_teams.add(person.team)
    upload.pages -= {mark.id for mark in marks if mark.team in contradicted_teams}  # a group reads one page
    return upload


def _action_for_student(
    mark: Mark, ours: Decimal | None, remote: RemoteMark, sent: Sequence[SentMark]
) -> Action:
    """Returns `action_for` their mark, unless their work or their comment calls for another."""
    if _is_not_downloaded(mark):
        return Action.NOT_DOWNLOADED
    action = action_for(ours, remote, sent)
    if action is Action.UP_TO_DATE and not remote.is_locked and _lacks_teachers_words(remote, mark):
        return Action.SEND
    return action


def _is_contradicted(action: Action, mark: Mark, remote: RemoteMark, sent: Sequence[SentMark]) -> bool:
    """Returns whether the platform has another mark than ours, as for work that was handed in on paper."""
    if mark.state == "absent":
        return bool(remote.mark) and _is_typed(remote, sent)
    return action in (Action.KEEP_TEACHERS_MARK, Action.PLATFORMS_PENALTY)


def _would_keep(mark: Mark, ours: Decimal | None, remote: RemoteMark, sent: Sequence[SentMark]) -> bool:
    """Returns whether the platform's mark contradicts ours, and stays unless the teacher asks."""
    action = _action_for_student(mark, ours, remote, sent)
    return action in (Action.KEEP_TEACHERS_MARK, Action.PLATFORMS_PENALTY) and not _is_penalised_once(
        action, mark
    )


def _remote_mark(sheet: Sheet, digest: str, index: int, person: Person, mark: Mark) -> RemoteMark:
    row = sheet.rows[index]
    cell = row[sheet.grade_column].replace(",", ".")  # the sheet's reader has spelled its numbers plainly
    is_number = cell.isascii() and cell.replace(".", "", 1).isdigit()
    return RemoteMark(
        mark=Decimal(cell) if is_number else None,
        sheet=digest,
        decimals=sheet.decimals,
        comment=None if sheet.comment_column is None else row[sheet.comment_column],
        announced=None if sheet.comment_column is None else announced_mark(row[sheet.comment_column]),
        is_locked=person.is_locked,
        is_excused=not is_number and cell not in ("", "-"),
        is_late=bool(mark.origin.late) or person.is_late,
    )


def _confirmed(sent: Sequence[SentMark], remote: RemoteMark) -> list[SentMark]:
    """Returns those that the platform may still come to show. Once it shows one, those before it are past."""
    shown = [n for n, one in enumerate(sent) if remote.shows(one.mark) and one.sheet != remote.sheet]
    if not shown:
        return list(sent)
    return [replace(sent[shown[-1]], is_confirmed=True), *sent[shown[-1] + 1 :]]


def _with_sent(sent: list[SentMark], new: SentMark) -> list[SentMark]:
    is_repeated = sent and (sent[-1].mark, sent[-1].sheet) == (new.mark, new.sheet)
    return sent if is_repeated else [*sent, new]


def _is_not_downloaded(mark: Mark) -> bool:
    return mark.is_elsewhere or any(note.code in ("resubmitted", "earlier-mark") for note in mark.review)


def _is_penalised_once(action: Action, mark: Mark) -> bool:
    """Returns whether only the platform has taken something off for lateness."""
    ours = [
        step for step in mark.adjustments if step.kind in ("late", "waiver") and step.before != step.after
    ]
    return action is Action.PLATFORMS_PENALTY and (not ours or ours[-1].kind == "waiver")


def _lacks_teachers_words(remote: RemoteMark, mark: Mark) -> bool:
    """Returns whether a decision that left the mark as it was has yet to reach the student's comment."""
    if remote.comment is None:
        return False
    told = letters(html.unescape(remote.comment.replace("<br>", "")))
    texts = teachers_lines(mark) + [step.text for step in mark.adjustments if step.kind != "late"]
    return not all(letters(text.pt) in told or letters(text.en) in told for text in texts)


def _gets_a_page(action: Action, mark: Mark, remote: RemoteMark, is_in_last_input: bool) -> bool:
    if action in (Action.UP_TO_DATE, Action.PLATFORMS_PENALTY):
        # Nothing on a sheet shows which pages went up, and comments on lines are on the page alone.
        return not remote.is_locked and (is_in_last_input or bool(mark.comments))
    if action is Action.NO_MARK:
        return mark.state != "absent" and remote.mark is None and not remote.is_locked
    return action is Action.SEND


def _remarks(
    action: Action, mark: Mark, ours: Decimal | None, remote: RemoteMark, sent: Sequence[SentMark]
) -> list[tuple[str, Text]]:
    """Returns each list that the student belongs on, with what to say beside their name."""
    if action is Action.NO_MARK:
        is_still_there = mark.state == "absent" and remote.mark is not None and not _is_typed(remote, sent)
        return [("withdrawn", _both(remote.mark, None))] if is_still_there else []
    if remote.is_excused:
        return [("excused", Text())]
    if action in (Action.UP_TO_DATE, Action.NOT_DOWNLOADED):
        return [(action.value, Text())]
    if action is Action.PLATFORMS_PENALTY and not _is_penalised_once(action, mark):
        return [("penalised-twice", _both(remote.mark, ours))]
    if action is not Action.SEND:
        return [(action.value, _both(remote.mark, ours))]
    reasons = ["commented"] if teachers_part(remote.comment or "").strip() else []
    if ours == 0 and any(one.mark == 0 and one.sheet != remote.sheet for one in sent) and remote.mark != 0:
        reasons.append("zero-missing")
    elif any(one.sheet == remote.sheet for one in sent) or (sent and remote.mark is None):
        reasons.append("unseen")
    return [(reason, Text()) for reason in reasons if all(one.sheet != LIVE for one in sent)]


def _both(theirs: Decimal | None, ours: Decimal | None) -> Text:
    shown = [say("no-mark") if mark is None else number_text(mark) for mark in (theirs, ours)]
    return say("marks", theirs=shown[0], ours=shown[1])
