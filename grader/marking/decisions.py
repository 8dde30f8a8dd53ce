"""What stands, of all that the overrides files say.

An author's last entry on a subject counts. Where authors disagree none does, and the student goes to review.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.results import Enrolment, Note, Rubric
from grader.core.texts.names import letters
from grader.marking.directory import ClassList
from grader.marking.doubts import doubt, name_of
from grader.marking.entries import Entry
from grader.marking.overrides import BankComment, Override, read_bank_comment, read_override, read_wording

Subject = tuple[str, ...]
Author = tuple[Path, str]  # the file, and the signature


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
        self.left_aside: list[Entry] = []  # they are for another assignment, or for people not in this class
        self._rubric, self._assignment, self._first_used = rubric, assignment, first_used or {}
        self._deleted: set[str] = set()  # from the bank
        self._rival_texts: dict[str, BankComment] = {}
        self._read: dict[Entry, Override] = {}
        self._standing: dict[str, list[Override]] = defaultdict(list)  # this and the next three by student
        self._disputed: dict[str, list[Override]] = defaultdict(list)
        self._doubts: dict[str, list[Note]] = defaultdict(list)
        self._aside: dict[str, list[Entry]] = defaultdict(list)
        self._extensions = _extensions(class_list, rubric)
        self._read_bank()
        self._read_dismissals()
        self._read_wordings()
        for id, subjects in self._last_entries().items():
            for by_author in subjects.values():
                self._settle(id, [entry for entry in by_author.values() if self._is_in_force(entry)])

    def of(self, id: str) -> list[Override]:
        """Returns the decisions that apply to that student."""
        return self._standing.get(id, [])

    def disputed(self, id: str) -> list[Override]:
        return self._disputed.get(id, [])

    def doubts(self, id: str, attempt_name: str) -> list[Note]:
        """Returns why some decisions about that student were not applied."""
        doubts = list(self._doubts.get(id, []))
        for entry in self._aside.get(id, ()):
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

    def chosen_files(self, id: str) -> dict[str, str]:
        """Returns the student's file to grade, by exercise."""
        return {override.exercise: override.text for override in self.of(id) if override.kind == "entry"}

    def repairs(self, id: str) -> dict[str, Path]:
        """Returns the teacher's file to grade, by exercise."""
        return {override.exercise: override.repair for override in self.of(id) if override.repair}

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

    def _last_entries(self) -> dict[str, dict[Subject, dict[Author, Entry]]]:
        """Returns each author's last entry, by student and by subject."""
        last: dict[str, dict[Subject, dict[Author, Entry]]] = defaultdict(lambda: defaultdict(dict))
        for entry in self.entries:
            if entry.section != "override":
                continue
            with entry.blamed():
                author, subject = (entry.source, entry.optional("author")), entry.subject
                for enrolment in self._reached_by(entry):
                    last[enrolment.id][subject][author] = entry
        return last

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

    def _settle(self, id: str, entries: list[Entry]) -> None:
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
            self._standing[id].append(confirming[-1] if confirming else first)
            return
        self._disputed[id] += overrides
        self._doubts[id].append(note)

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
