"""What the teacher filled in becomes entries for the overrides file."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from werkzeug.utils import secure_filename

from grader.core.digests import checksum, digest
from grader.core.files import write_whole
from grader.core.results import Fall, Mark
from grader.core.texts import Text
from grader.core.texts.decoding import with_plain_line_ends
from grader.grading.fallen import entry_keeping
from grader.grading.own_file import NewEntry
from grader.marking.attempts import time_on_sheet
from grader.marking.entries import KINDS, Entry, Table
from grader.marking.overrides import Override
from grader.marking.record import SHORT_HASH
from grader.web.app_state import AppState
from grader.web.forms import Form, number_in
from grader.web.open_class import OpenClass
from grader.web.refusals import Conflict, Refusal, say

REPAIRS = "repairs"
_SUBJECT = (*KINDS, "exercise", "source", "line")  # the keys that say what an entry is about


class Draft:
    """One request's decisions. They are saved together or not at all, and one undo takes them all back."""

    def __init__(self, state: AppState, current: OpenClass) -> None:
        self._state, self._current, self._gradebook = state, current, current.gradebook
        self._entries: list[NewEntry] = []
        self._bank = {(known.text, known.deduction): id for id, known in current.bank.items()}

    def save(self, told: Text | None = None) -> None:
        self._state.save(self._entries, told)

    def changed(self) -> list[str]:
        """Returns those whose marks it would change."""
        return self._state.changed_by(self._entries)

    def require_seen(self, id: str, seen: str) -> None:
        if seen != self._current.seen(id):
            raise Conflict("student-changed", name=self._current.names[id])

    def decide(self, id: str, form: Form) -> None:
        mark, kind = self._current.marks[id], form.get("kind", "")
        if self._gradebook.record(id).earlier_mark is not None and kind not in ("mark", "attempt"):
            raise Refusal("not-at-hand", name=self._current.names[id])
        fields = self._fields(mark, kind, form)
        is_by_hand = any(line.id == fields.get("check") for line in self._current.run_info.rubric.by_hand)
        earlier = self._on_subject_of(id, fields)
        if kind == "reviewed" and [one.kind for one in earlier] == ["mark"]:  # the one to keep is the one set
            self.confirm(id, earlier[0], _text(form, "reason", is_needed=False))
            return
        if reason := _text(form, "reason", is_needed=not is_by_hand and kind != "comment"):
            fields["reason"] = reason
        # Whoever decides with both sides in view ends the dispute.
        self._replace(id, fields, overruled=earlier if len(earlier) > 1 else [])

    def keep_points(self, fall: Fall, form: Form) -> None:
        fields = entry_keeping(fall.id, fall.attempt, fall.points, _text(form, "reason"), self._gradebook)
        self._entries.append(("override", fields | self._signature()))

    def _on_subject_of(self, id: str, fields: Table) -> list[Override]:
        subject = Entry("override", 0, self._state.own_file, fields).subject
        return [one for one in self._current.decisions(id) if one.entry.subject == subject]

    def _replace(self, id: str, fields: Table, overruled: Sequence[Override]) -> None:
        """Adds a decision in place of this desk's earlier one. What that one had overruled stays overruled."""
        settled = [*fields.get("settles", ()), *(one.entry.digest for one in overruled)]
        is_resubmitted = any(note.code == "resubmitted" for note in self._current.marks[id].review)
        if is_resubmitted and fields.keys() & {"mark", "reviewed"}:
            settled.append(
                time_on_sheet([self._gradebook.class_list.by_id[one] for one in self._current.team_of(id)])
            )
        for one in self._on_subject_of(id, fields):
            settled += one.entry.fields.get("settles", ())
            # A later entry takes the place only of one with the same signature.
            if self._state.is_own(one.entry.source) and one.author != self._state.author:
                self.remove(id, one)
        self._add(id, fields | ({"settles": list(dict.fromkeys(settled))} if settled else {}))

    def remove(self, id: str, override: Override) -> None:
        """Withdraws it for those whom a decision about this student reaches. Anyone else that it names keeps it."""
        if not self._state.is_own(override.entry.source):
            raise Refusal("not-yours", file=override.entry.source)
        keys = (*_SUBJECT, "author", "submission")
        kept = {key: value for key, value in override.entry.fields.items() if key in keys}
        self._entries.append(("override", {"student": id, **kept, "withdrawn": True}))

    def confirm(self, id: str, override: Override, reason: str = "") -> None:
        """Makes the same decision, about today's files and today's mark, and overrules other people's."""
        fields = self._as_of_today(id, override.entry)
        if reason:
            fields["reason"] = f"{override.reason} {reason}"
        rivals = [one for one in self._on_subject_of(id, fields) if not self._state.is_own(one.entry.source)]
        self._replace(id, fields, overruled=rivals)

    def make_again(self, id: str, entry: Entry) -> None:
        """Makes for this assignment the decision that was made for another."""
        self._replace(id, self._as_of_today(id, entry) | {"settles": [entry.digest]}, overruled=[])

    def leave_aside(self, id: str, entry: Entry) -> None:
        """Says that another assignment's entry does not hold here. This desk's decision on its subject stays."""
        fields = {key: value for key, value in entry.fields.items() if key in _SUBJECT}
        own = [one for one in self._on_subject_of(id, fields) if self._state.is_own(one.entry.source)]
        fields = dict(own[0].entry.fields) if own else fields | self._signature() | {"withdrawn": True}
        fields["settles"] = [*fields.get("settles", ()), entry.digest]
        self._entries.append(("override", fields | {"student": id}))

    def _as_of_today(self, id: str, entry: Entry) -> Table:
        dropped = ("student", "sha256", "submission", "replaces", "at", "assignment", "author")
        fields = {key: value for key, value in entry.fields.items() if key not in dropped}
        return fields | (_replaced(self._current.marks[id]) if entry.kind == "mark" else {})

    def _add(self, id: str, fields: Table) -> None:
        record = self._gradebook.record(id)
        made_for = record.last_name if "attempt" in fields else record.attempt_name
        fields = {"student": id, **fields, **self._signature(), "submission": made_for}
        answer = record.answers.by_exercise.get(fields.get("exercise", ""))
        if "line" in fields and "source" not in fields and answer and answer.submission.original:
            fields["sha256"] = answer.submission.sources[0].sha256[:SHORT_HASH]  # the line is the repair's
        self._entries.append(("override", fields))

    def _signature(self) -> Table:
        return {"author": self._state.author} if self._state.author else {}

    def _fields(self, mark: Mark, kind: str, form: Form) -> Table:
        exercise = {"exercise": form["exercise"]} if form.get("exercise") else {}
        if kind == "check":
            return self._of_check(form)
        if kind == "mark":
            return {"mark": number_in(form, "score", say("kind.mark"), mark.max_score), **_replaced(mark)}
        if kind in ("reviewed", "waive_lateness"):
            return {kind: True}
        if kind == "entry" and form.get("entry") in self._gradebook.record(mark.id).answers.file_names:
            return {"entry": form["entry"], **exercise}
        if kind == "attempt" and form.get("attempt") in [one.name for one in mark.attempts]:
            return {"attempt": form["attempt"]}
        if kind == "file":
            return {"file": self._repair(form, exercise.get("exercise", "")), **exercise}
        if kind == "comment":
            return self._comment(form) | self._line(mark, form)
        raise Refusal("form")

    def _of_check(self, form: Form) -> Table:
        criteria = {line.id: line for line in self._current.run_info.rubric.criteria}
        if (criterion := criteria.get(form.get("check", ""))) is None:
            raise Refusal("form")
        if form.get("status") in ("passed", "failed") and not form.get("score", "").strip():
            return {"check": criterion.id, "status": form["status"]}
        score = number_in(form, "quick" if form.get("quick") else "score", criterion.title, criterion.points)
        return {"check": criterion.id, "score": score}

    def _comment(self, form: Form) -> Table:
        if form.get("bank"):
            return {"bank": form["bank"]}
        if form.get("keep") or form.get("deduction", "").strip():
            return {"bank": self.add_to_bank(form)}
        return {"comment": _text(form, "text")}

    def _line(self, mark: Mark, form: Form) -> Table:
        typed = form.get("line", "").strip()
        if not typed:
            return {}
        exercise, _, name = form.get("place", "").partition("/")
        sources = self._gradebook.record(mark.id).answers.sources.get(exercise, ())
        lines = next(
            (file.text.removesuffix("\n").count("\n") + 1 for file in sources if file.name == name), 0
        )
        if not (typed.isascii() and typed.isdigit() and len(typed) < 9 and 1 <= int(typed) <= lines):
            raise Refusal("line", "line", most=lines)
        source = {"source": name} if name != sources[0].name else {}
        return {"line": int(typed), **source, **({"exercise": exercise} if exercise else {})}

    def _repair(self, form: Form, exercise: str) -> str:
        """Returns its path from the overrides file, under a name that no other text can take."""
        _text(form, "program")
        content = with_plain_line_ends(form["program"]).encode(errors="replace")
        if exercise not in self._gradebook.problem_set.exercises:
            raise Refusal("form")
        suffix = self._gradebook.problem_set.exercises[exercise].language.suffixes[0]
        name = Path(secure_filename(form.get("name", "")) or "program").with_suffix(suffix)
        relative = Path(REPAIRS, checksum(content)[:SHORT_HASH], name)
        file = self._state.own_file.parent / relative
        if not file.exists():
            write_whole(file, content, is_precious=True)
        return relative.as_posix()

    def add_to_bank(self, form: Form) -> str:
        """Returns the id of the comment, which may have been there."""
        fields = self._bank_fields(form)
        words = (fields["text"], fields.get("deduction", Decimal(0)))
        if words not in self._bank:
            self._bank[words] = secrets.token_hex(4)  # so that two assistants never choose the same
            self._entries.append(("bank", {"id": self._bank[words], **fields}))
        return self._bank[words]

    def edit_bank(self, id: str, form: Form) -> None:
        known = self._current.bank.get(id)
        if known is None or form.get("seen") != digest(known.text, known.deduction):
            raise Conflict("bank-changed")
        if not self._state.is_own(known.source):
            raise Refusal("not-yours", file=known.source)
        fields = {"withdrawn": True} if form.get("delete") else self._bank_fields(form)
        self._entries.append(("bank", {"id": id, **fields}))

    def _bank_fields(self, form: Form) -> Table:
        most, is_given = self._current.run_info.rubric.max_score, form.get("deduction", "").strip()
        deduction = number_in(form, "deduction", say("field.deduction"), most) if is_given else 0
        return {"text": _text(form, "text"), **({"deduction": deduction} if deduction else {})}

    def dismiss(self, group: str, form: Form) -> None:
        earlier = self._gradebook.decisions.dismissals.get(group)
        if not form.get("restore"):
            if earlier:
                raise Conflict("dismissed")
            self._entries.append(
                ("dismissal", {"group": group, "reason": _text(form, "reason"), **self._signature()})
            )
        elif earlier and self._state.is_own(earlier.source):
            self._entries.append(("dismissal", {"group": earlier.fields["group"], "withdrawn": True}))
        else:
            raise Refusal("dismissed")


def _replaced(mark: Mark) -> Table:
    """Returns the mark that the teacher saw, so that a later change of it is reported."""
    score = next((step.before for step in mark.adjustments if step.kind == "mark"), mark.score)
    return {} if score is None else {"replaces": score}


def _text(form: Form, name: str, is_needed: bool = True) -> str:
    text = with_plain_line_ends(form.get(name, "")).strip()
    if is_needed and not text:
        raise Refusal(f"no-{name}", name)
    return text
