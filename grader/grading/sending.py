"""Writes to the platform, one student at a time. It looks before each write, and reads each one back.

The platform has no "save only if unchanged". So the store notes each write before it is made, and a run that was
stopped is finished by looking at what arrived.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.core.results import SentMark, Sheet
from grader.core.texts import LANGUAGES, Text
from grader.grading.inputs import now
from grader.grading.to_send import Delivery, Receipt, receipt_name
from grader.lms import LIVE, Lms, Standing, without_ours
from grader.moodle.address import say
from grader.moodle.site import Refused, SiteError
from grader.store import Store

SENT = "sent"
_PAGE_NAMES = say("page-name")
_MOST_DROPPED = 2  # marks, with none kept, before it is taken for a fault of the assignment's
File = tuple[str, str, bytes]  # its folder, name and content


def send(
    deliveries: Sequence[Delivery], lms: Lms, store: Store, sheet: Sheet, language: str
) -> Iterator[tuple[Delivery, str, Text]]:
    """Yields each with what came of it, which is SENT or the key of a reason, and any detail."""
    outcomes = []
    for delivery in deliveries:
        detail = Text()
        try:
            outcomes.append(_Write(delivery, lms, store, sheet, language).send())
        except Refused as refused:
            if refused.code == "accessexception":
                raise
            outcomes, detail = [*outcomes, "refused"], refused.text
        yield delivery, outcomes[-1], detail
        if outcomes.count("dropped") >= _MOST_DROPPED and SENT not in outcomes:
            raise SiteError(say("drops-marks"))


class _Write:
    def __init__(self, delivery: Delivery, lms: Lms, store: Store, sheet: Sheet, language: str) -> None:
        self._delivery, self._lms, self._store, self._number = delivery, lms, store, delivery.number
        self._row, self._name = sheet.key_of_number(delivery.number), receipt_name(sheet, delivery.number)
        self._receipt: Receipt = store.option(self._name, {})
        self._page = ("/", _PAGE_NAMES.get(language), delivery.page)

    def send(self) -> str:
        delivery, lms = self._delivery, self._lms
        seen = lms.look(self._number)
        if self._arrived_unseen(seen):
            return "current"
        if reason := self._obstacle(seen):
            return reason
        shown = self._shown(seen)
        if shown is None:
            return "unreleased"
        old_comment, old_files = shown
        comment, files = self._comment_beside(old_comment), self._files_beside(old_files)
        if seen.mark == delivery.mark and (comment, files) == shown and seen.comment is not None:
            self._confirm(seen, is_all_ours=False)
            return "current"
        state = lms.in_gradebook(self._number)
        if state == "locked" or (state == "unknown" and self._receipt.get("dropped") == delivery.digest):
            return "locked"
        if state == "hidden" and delivery.is_early:
            return "hidden"
        if (
            lms.may_empty_marks
            and seen.mark is not None
            and seen.mark == delivery.mark
            and not self._is_ours(seen.mark)
        ):
            return "has-a-mark"
        area = None if files is None else lms.prepare(files)
        if (again := lms.look(self._number)) != seen:
            return self._obstacle(again) or "changed"
        self._announce(seen)
        lms.save(self._number, seen, delivery.mark, comment, area)
        after = lms.look(self._number, seen.attempt)
        if (after.version, after.mark) != (seen.version, delivery.mark):
            return self._take_back(seen, after, old_comment, old_files)
        self._confirm(after, comment == self._comment_beside("") and files == self._files_beside([]))
        return SENT

    def _arrived_unseen(self, seen: Standing) -> bool:
        """Returns whether an earlier run's write came through, where that cannot be told from what is shown."""
        pending = self._receipt.get("pending", {})
        if pending.get("digest") != self._delivery.digest or seen.saved_at == pending["saved_at"]:
            return False
        if seen.attempt > pending["attempt"]:  # the write itself opened a new attempt
            seen = self._lms.look(self._number, pending["attempt"])
        elif seen.comment is not None:
            return False
        if (seen.version, seen.mark) != (self._delivery.version, self._delivery.mark):
            return False
        self._confirm(seen, is_all_ours=False)
        return True

    def _obstacle(self, seen: Standing) -> str:
        delivery = self._delivery
        if seen.status == "reopened":
            return "reopened"
        if seen.version != delivery.version:
            return "newer"
        # Any save puts this attempt's mark in the gradebook, even if it has none.
        earlier_is_ours = delivery.mark is not None and seen.earlier_mark == self._receipt.get("mark")
        if delivery.is_early and seen.mark is None and seen.earlier_mark is not None and not earlier_is_ours:
            return "has-a-mark"
        if delivery.mark is None and seen.mark is not None:
            return "has-a-mark"
        if seen.mark not in (delivery.before, delivery.mark) or (
            seen.mark is None and delivery.before is not None
        ):
            return "changed"
        return "would-reopen" if self._lms.would_harm_an_attempt(seen) else ""

    def _shown(self, seen: Standing) -> tuple[str, list[File] | None] | None:
        """Returns the comment and the files that are there, or None if a teacher's words may be hidden there."""
        if (seen.comment is None or seen.files is None) and self._receipt.get("all_ours_at") == seen.saved_at:
            return "", [] if self._lms.takes_files else None
        if seen.comment is None:
            return None
        if seen.files is None or not self._lms.takes_files:
            return seen.comment, None
        return seen.comment, sorted((one.folder, one.name, self._lms.content_of(one)) for one in seen.files)

    def _comment_beside(self, comment: str) -> str:
        """Returns the teacher's own words, and ours after them."""
        return without_ours(comment) + self._delivery.comment if self._lms.takes_comments else comment

    def _files_beside(self, files: list[File] | None) -> list[File] | None:
        ours = [("/", _PAGE_NAMES.get(language)) for language in LANGUAGES]
        return (
            None if files is None else sorted([*(file for file in files if file[:2] not in ours), self._page])
        )

    def _announce(self, seen: Standing) -> None:
        delivery = self._delivery
        if delivery.mark is not None and delivery.mark != seen.mark:
            self._store.add_upload(self._row, SentMark(delivery.mark, LIVE, now()))
        pending = {"digest": delivery.digest, "attempt": seen.attempt, "saved_at": seen.saved_at}
        self._keep({**self._receipt, "pending": pending})

    def _confirm(self, after: Standing, is_all_ours: bool) -> None:
        delivery = self._delivery
        if delivery.mark is not None and self._is_ours(delivery.mark):  # a teacher's equal mark stays theirs
            self._store.add_upload(
                self._row, SentMark(delivery.mark, LIVE, now(), is_confirmed=True), is_only=True
            )
        receipt = Receipt(digest=delivery.digest, version=delivery.version, mark=delivery.mark)
        self._keep({**receipt, "all_ours_at": after.saved_at} if is_all_ours else receipt)

    def _is_ours(self, mark: Decimal) -> bool:
        return any(one.mark == mark for one in self._store.uploads(self._row).get(self._row, ()))

    def _take_back(self, seen: Standing, after: Standing, comment: str, files: list[File] | None) -> str:
        """Puts back what was there, since our comment would speak of other work, or of a mark that was dropped."""
        is_dropped = after.version == seen.version
        if is_dropped and after.mark not in (seen.mark, None):  # someone has saved since we did
            return "changed"
        area = None if files is None else self._lms.prepare(files)
        self._lms.save(self._number, seen, seen.mark, comment, area)
        receipt = self._receipt.copy()
        del receipt["pending"]
        if seen.comment is None or not (comment or files):
            receipt["all_ours_at"] = self._lms.look(self._number, seen.attempt).saved_at
        self._keep({**receipt, "dropped": self._delivery.digest} if is_dropped else receipt)
        return "dropped" if is_dropped else "newer"

    def _keep(self, receipt: Receipt) -> None:
        self._receipt = receipt
        self._store.set_option(self._name, receipt)
        self._store.commit()
