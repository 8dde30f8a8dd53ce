"""The gradebook as the desk shows it: in the order of the names, with an address for each student."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from grader.core.digests import digest
from grader.core.results import Answers, Mark
from grader.core.settings import Settings
from grader.core.texts.names import folded
from grader.marking.decisions import Decisions
from grader.marking.doubts import as_at_desk
from grader.marking.entries import Entry, Table
from grader.marking.mark import mark
from grader.marking.overrides import Override
from grader.marking.scoring import sum_of
from grader.marking.shares import Shares, shares_in_roster, with_latecomers
from grader.reports.html import class_list
from grader.web.refusals import Refusal

if TYPE_CHECKING:  # slow to import, and a course's own pages need none
    from grader.grading.gradebook import Gradebook


class OpenClass:
    def __init__(self, gradebook: Gradebook) -> None:
        self.gradebook, self.run_info = gradebook, gradebook.run_info
        self.adopt(gradebook.decisions)
        ordered = list(self.marks.values())
        self.ids = {key_of(own): own.id for own in ordered}
        self.names = class_list.names(ordered)
        self.groupings = class_list.groupings(ordered)

    def adopt(self, decisions: Decisions) -> None:
        """Takes these in place of the decisions that it had."""
        self.gradebook.decisions, self.bank = decisions, decisions.bank
        self.upload = self.gradebook.plan_upload()
        ordered = sorted(self.upload.with_doubts(list(self.gradebook.marks().values())), key=_by_name)
        self.marks = {own.id: as_at_desk(own) for own in ordered}  # without their dialogues
        self.shares = self._shares()

    def _shares(self) -> Shares:
        class_list, attempts = self.gradebook.class_list, self.gradebook.attempts
        given = self.gradebook.decisions.shares or shares_in_roster(class_list)
        arrivals = {id: min(attempt.id for attempt in own) for id, own in attempts.items() if own}
        return with_latecomers(given, class_list, arrivals) if given else {}

    def share_of(self, author: str) -> str:
        """Returns the assistant's name as the shares spell it, or nothing if they have none."""
        return next((name for name in self.shares if folded(name) == folded(author)), "")

    def done(self, ids: Iterable[str]) -> int:
        return sum(not is_pending(self.marks[id]) for id in ids)

    def left_aside(self, place: str) -> Entry | None:
        """Returns the override at that place, if it was made for another assignment."""
        entries = self.gradebook.decisions.left_aside
        return next((entry for entry in entries if (entry.section, entry.place) == ("override", place)), None)

    def scores(self) -> dict[str, Decimal | None]:
        return {id: own.score for id, own in self.marks.items()}

    def changed_under(self, decisions: Decisions) -> list[str]:
        """Returns those whose marks would be others under these decisions."""
        standing, self.gradebook.decisions = self.gradebook.decisions, decisions
        try:
            return [id for id, own in self.gradebook.marks().items() if own.score != self.marks[id].score]
        finally:
            self.gradebook.decisions = standing

    def contradicted(self) -> list[str]:
        """Returns those whose mark on the platform stays, unless the teacher asks to replace it."""
        return [id for reason in ("typed", "penalised-twice") for id, _ in self.upload.listed.get(reason, ())]

    def team_of(self, id: str) -> list[str]:
        """Returns all who share the student's work, the student included."""
        class_list = self.gradebook.class_list
        return [one.id for one in class_list.with_partners([class_list.by_id[id]])]

    def reached_by(self, fields: Table) -> list[str]:
        """Returns the students to whom an override with these fields applies."""
        entry, class_list = Entry("override", 0, Path(), fields), self.gradebook.class_list
        named = [one for name in entry.students for group in class_list.find(name) for one in group]
        return [one.id for one in (class_list.with_partners(named) if entry.is_about_the_work else named)]

    def attempt_number(self, fields: Table) -> str:
        """Returns the number of the attempt that an override with these fields chooses."""
        names = [one.name for id in self.reached_by(fields)[:1] for one in self.marks[id].attempts]
        chosen = str(fields["attempt"])
        return str(names.index(chosen) + 1) if chosen in names else chosen

    def decisions(self, id: str) -> list[Override]:
        """Returns those that apply to the student, and then those that are disputed."""
        decisions, record = self.gradebook.decisions, self.gradebook.record(id)
        return [*record.overrides(decisions), *decisions.disputed(id, record.without)]

    def seen(self, id: str) -> str:
        """Returns what a form carries, so that it cannot overrule what its page did not show."""
        decisions = [one.entry.digest for one in self.decisions(id)]
        return digest(self.marks[id].identifier, len(self.marks[id].attempts), decisions)[:12]

    def whole(self, id: str) -> tuple[Mark, Answers]:
        """Returns the student's mark and work, with their dialogues."""
        record = self.gradebook.whole_record(id)
        own = mark(record, self.run_info.rubric, self.gradebook.decisions)
        return as_at_desk(self.upload.with_doubts([own])[0]), record.answers

    def require_room(self, settings: Settings) -> None:
        """Refuses settings with no room for a decision: the class could not be opened to change it."""
        points = {line.id: line.points for line in self.run_info.rubric.criteria if not line.by_hand}
        points |= {line.id: line.points for line in settings.by_hand}
        full = settings.scale or sum_of(points.values())
        for id in self.marks:
            for one in [one for one in self.decisions(id) if one.kind != "at_least"]:  # it is in points
                most = points.get(one.text) if one.kind == "check" else full
                if most is None or max(one.score, one.replaces or 0, one.deduction) > most:
                    raise Refusal("no-room", name=self.names[id])


def _by_name(own: Mark) -> tuple[str, str]:
    return folded(own.name), own.id


def key_of(own: Mark) -> str:
    """Returns the name of a student in an address."""
    return own.page.removesuffix(".html")


def is_pending(own: Mark) -> bool:
    return own.needs_review or own.is_provisional
