"""What stands, of all that the overrides files say.

An author's last entry on a subject counts. Where authors disagree none does, and the student goes to review.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.results import Enrolment, Note, Rubric
from grader.core.texts.names import folded, letters
from grader.marking.directory import ClassList
from grader.marking.doubts import doubt, name_of
from grader.marking.entries import Entry
from grader.marking.overrides import BankComment, Override, read_bank_comment, read_override, read_wording

Subject = tuple[str, ...]
Author = tuple[Path, str]  # the file, and the signature
UNNAMED = ""  # in place of an attempt's name, for the entries that give none


@dataclass
class _Settled:
    """What comes of the entries about one student."""

    standing: list[Override] = field(default_factory=list)
    disputed: list[Override] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)


class Decisions:
    def __init__(
        self,
        entries: Sequence[Entry],
        class_list: ClassList,
        rubric: Rubric,
        assignment: str = "",
        first_used: Mapping[str, str] | None = None,
        first_seen: Mapping[str, str] | None = None,
    ) -> None:
        """Raises InputError for an entry that stands and cannot be applied.

        For entries that do not say what they were made for, `first_used` has the assignment, by the entry's
        `decision`, and `first_seen` has the student's files, by the student's id and the override's key.
        """
        self.entries, self.class_list, self.first_seen = entries, class_list, first_seen or {}
        self.bank: dict[str, BankComment] = {}
        self.dismissals: dict[str, Entry] = {}  # by the group of similar programs
        self.wordings: dict[str, Override] = {}  # by their code
        self.shares: dict[str, list[str]] = {}  # the students' ids, by the assistant's name
        self.share_entries: list[Entry] = []  # that they come from
        self.left_aside: list[Entry] = []  # they are for another assignment, or for people not in this class
        self._rubric, self._assignment, self._first_used = rubric, assignment, first_used or {}
        self._deleted: set[str] = set()  # from the bank
        self._rival_texts: dict[str, BankComment] = {}
        self._read: dict[Entry, Override] = {}
        # This and the next are by student.
        self._about: dict[str, list[tuple[Subject, Author, Entry]]] = defaultdict(list)
        self._aside: dict[str, list[Entry]] = defaultdict(list)
        self._settled: dict[tuple[str, frozenset[str]], _Settled] = {}
        self._by_hand = {line.id for line in rubric.by_hand}
        self._extensions = _extensions(class_list, rubric)
        self._read_bank()
        self._read_dismissals()
        self._read_wordings()
        self._read_shares()
        self._read_overrides()
        for id in self._about:
            self.of(id)  # any entry that cannot be applied raises here

    def of(self, id: str, without: frozenset[str] = frozenset()) -> list[Override]:
        """Returns the decisions that apply to that student, less those on the code of the attempts in `without`."""
        return self._settled_for(id, without).standing

    def disputed(self, id: str, without: frozenset[str] = frozenset()) -> list[Override]:
        return self._settled_for(id, without).disputed

    def doubts(self, id: str, attempt_name: str, without: frozenset[str] = frozenset()) -> list[Note]:
        """Returns why some decisions about that student were not applied."""
        doubts = list(self._settled_for(id, without).doubts)
        for entry in self._aside.get(id, ()):
            if any(entry.digest in own.fields.get("settles", ()) for *_, own in self._about.get(id, ())):
                continue
            # It may have been meant for this assignment too, if it names none, or names these very files.
            if "assignment" not in entry.fields or entry.fields.get("submission") == attempt_name != "none":
                slots = {
                    "position": entry.place,
                    "other": self.made_for(entry).rstrip("/"),
                    "this": self._assignment,
                }
                doubts.append(doubt("other-assignment", "other-assignment", None, **slots))
        return doubts

    def extension(self, id: str) -> datetime | None:
        return self._extensions.get(id)

    def chosen_files(self, id: str, without: frozenset[str] = frozenset()) -> dict[str, str]:
        """Returns the student's file to grade, by exercise."""
        return {one.exercise: one.text for one in self.of(id, without) if one.kind == "entry"}

    def repairs(self, id: str, without: frozenset[str] = frozenset()) -> dict[str, Path]:
        """Returns the teacher's file to grade, by exercise."""
        return {one.exercise: one.repair for one in self.of(id, without) if one.repair}

    def entries_about(self, id: str, *kinds: str) -> list[Entry]:
        """Returns all of those kinds that reach the student, for any attempt, and whether or not they stand."""
        return [entry for *_, entry in self._about.get(id, ()) if entry.kind in kinds]

    def made_for(self, entry: Entry) -> str:
        """Returns the assignment that an entry is about."""
        return entry.optional("assignment") or self._first_used.get(entry.decision, self._assignment)

    def _last_of(self, section: str, key: str) -> list[Entry]:
        """Returns each file's last entry for each value of the key."""
        last = {}
        for entry in self.entries:
            if entry.section == section:
                with entry.blamed():
                    last[entry.source, entry.name(key)] = entry
        return list(last.values())

    def _read_bank(self) -> None:
        for entry in self._last_of("bank", "id"):
            with entry.blamed():
                if entry.is_withdrawn:
                    self._deleted.add(entry.name("id"))
                    continue
                comment = read_bank_comment(entry, self._rubric.max_score)
            if self.bank.setdefault(comment.id, comment) != comment:
                self._rival_texts[comment.id] = comment
        self._deleted -= self.bank.keys()

    def _read_dismissals(self) -> None:
        for entry in self._last_of("dismissal", "group"):
            with entry.blamed():
                group = entry.text("group").lower()
                if not re.fullmatch("[0-9a-f]{12}", group):
                    raise InputError(explain("entry.group"))
                if not entry.is_withdrawn and entry.text("reason"):
                    self.dismissals[group] = entry

    def _read_wordings(self) -> None:
        """Where authors disagree none counts, so those who used the wording stay in review."""
        last: dict[str, dict[Path, Entry]] = defaultdict(dict)
        for entry in [entry for entry in self.entries if entry.section == "wording"]:
            with entry.blamed():
                if self._is_for_this_assignment(entry):
                    last[entry.name("words").lower()][entry.source] = entry
                else:
                    self.left_aside.append(entry)
        for code, by_file in last.items():
            decided = []
            for entry in [entry for entry in by_file.values() if not entry.is_withdrawn]:
                with entry.blamed():
                    decided.append(read_wording(entry, self._rubric))
            if decided and all(decided[0].agrees_with(other) for other in decided):
                self.wordings[code] = decided[0]

    def _read_shares(self) -> None:
        last = {}
        for entry in [entry for entry in self.entries if entry.section == "share"]:
            with entry.blamed():
                if self._is_for_this_assignment(entry):
                    last[folded(entry.text("assistant"))] = entry
        self.share_entries = [entry for entry in last.values() if not entry.is_withdrawn]
        for entry in self.share_entries:
            with entry.blamed():
                if "student" not in entry.fields:
                    named = []
                elif "at" in entry.fields:
                    named = self._known(entry)
                else:
                    named = [one for student in entry.students for one in self.class_list.named(student)]
                self.shares[entry.text("assistant")] = [enrolment.id for enrolment in named]

    def _read_overrides(self) -> None:
        for entry in self.entries:
            if entry.section == "override":
                with entry.blamed():
                    key = (entry.subject, (entry.source, entry.optional("author")))
                    for enrolment in self._reached_by(entry):
                        self._about[enrolment.id].append((*key, entry))

    def _settled_for(self, id: str, without: frozenset[str]) -> _Settled:
        if (id, without) not in self._settled:
            last: dict[Subject, dict[Author, Entry]] = defaultdict(dict)
            for subject, author, entry in self._about.get(id, ()):
                if not (without and self._is_left_out(entry, without)):
                    last[subject][author] = entry
            settled = self._settled[id, without] = _Settled()
            for by_author in last.values():
                self._settle(settled, [entry for entry in by_author.values() if self._is_in_force(entry)])
        return self._settled[id, without]

    def _is_left_out(self, entry: Entry, without: frozenset[str]) -> bool:
        """Returns whether it is about the code of one of those attempts, or was replaced and cannot be applied."""
        made_for = str(entry.fields.get("submission", UNNAMED))
        is_appeal = entry.kind == "check" and entry.subject[1] not in self._by_hand
        if not is_appeal and entry.kind not in ("entry", "file", "at_least"):
            return False
        if entry.is_withdrawn:
            return made_for != UNNAMED and made_for in without
        try:
            self._override(entry)
        except InputError:
            return True
        return made_for in without

    def _reached_by(self, entry: Entry) -> list[Enrolment]:
        # A typed name that fits nobody is a slip. One that the desk wrote was right, in another class.
        if not self._is_for_this_assignment(entry) or ("at" in entry.fields and not self._known(entry)):
            self._leave_aside(entry)
            return []
        reached = []
        for student in entry.students:
            named = self.class_list.named(student)
            if entry.kind in ("entry", "file") and not entry.is_withdrawn:
                _require_one_work(entry, student, named)
            reached += self.class_list.with_partners(named) if entry.is_about_the_work else named
        return reached

    def _is_for_this_assignment(self, entry: Entry) -> bool:
        """Where an assignment is `folder/name`, either half will do if a person typed it."""
        name, halves = self.made_for(entry), self._assignment.split("/")
        if "assignment" in entry.fields and "at" not in entry.fields:
            return letters(name) in map(letters, (self._assignment, *halves))
        return name in (self._assignment, f"{halves[0]}/")  # an imported folder knew only that much

    def _known(self, entry: Entry) -> list[Enrolment]:
        """Returns those whom the entry names beyond doubt."""
        groups = [found[0] for found in map(self.class_list.find, entry.students) if len(found) == 1]
        return [enrolment for group in groups for enrolment in group]

    def _leave_aside(self, entry: Entry) -> None:
        self.left_aside.append(entry)
        for enrolment in self._known(entry):
            self._aside[enrolment.id].append(entry)

    def _is_in_force(self, entry: Entry) -> bool:
        return not entry.is_withdrawn and str(entry.fields.get("bank")).strip() not in self._deleted

    def _settle(self, settled: _Settled, entries: list[Entry]) -> None:
        """Takes in the entries of different authors on one subject."""
        overruled = [digest for entry in entries for digest in entry.fields.get("settles", ())]
        overrides = [
            self._override(entry) for entry in entries if not overruled or entry.digest not in overruled
        ]
        if not overrides:
            return
        first = overrides[0]
        rival = self._rival_texts.get(first.text) if first.kind == "bank" else None
        if rival:
            one, two = self.bank[rival.id].source.name, rival.source.name
            note = doubt("disagreement", "disagreement.bank", first, id=rival.id, one=one, other=two)
        elif other := next((other for other in overrides[1:] if not other.agrees_with(first)), None):
            note = doubt(
                "disagreement",
                "disagreement",
                first,
                one=first.place,
                other=other.place,
                rival=name_of(other),
            )
        else:
            confirming = [
                one for one in overrides if one.sha256 or one.submission or one.replaces is not None
            ]
            settled.standing.append(confirming[-1] if confirming else first)
            return
        settled.disputed += overrides
        settled.doubts.append(note)

    def _override(self, entry: Entry) -> Override:
        if entry not in self._read:
            with entry.blamed():
                self._read[entry] = read_override(entry, self._rubric, self.bank)
        return self._read[entry]


def _extensions(class_list: ClassList, rubric: Rubric) -> dict[str, datetime]:
    """Returns each student's latest extension. One member's holds for all who share the work."""
    extensions: dict[str, datetime] = {}
    for student, until in rubric.deadline.extensions if rubric.deadline else ():
        try:
            named = class_list.named(student)
        except InputError as error:
            raise error.at("[deadline.extensions]") from None
        for enrolment in class_list.with_partners(named):
            extensions[enrolment.id] = max(until, extensions.get(enrolment.id, until))
    return extensions


def _require_one_work(entry: Entry, student: str, enrolments: Sequence[Enrolment]) -> None:
    works = {enrolment.work.id for enrolment in enrolments if enrolment.work}
    if len(works) > 1:
        raise InputError(explain("override.several-works", student=student))
    if not works and entry.kind == "entry":
        raise InputError(explain("override.no-work", student=student))
