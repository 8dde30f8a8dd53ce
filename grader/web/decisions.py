"""What the teacher filled in becomes changes to the overrides file."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from werkzeug.utils import secure_filename

from grader.core.results import Mark
from grader.core.texts.decoding import with_plain_line_ends
from grader.core.texts.numbers import number_text, typed_number
from grader.grading.fingerprints import checksum, digest
from grader.marking.adjustments import SHORT_HASH
from grader.marking.overrides import BankComment, Override, read_overrides
from grader.web.app_state import AppState
from grader.web.gradebook import Gradebook
from grader.web.ledger import Change, Entry, replace_file
from grader.web.refusals import Conflict, Refusal

Form = Mapping[str, str]
REPAIRS = "repairs"


class Draft:
    """One request's decisions. They are saved together or not at all, and one undo takes them all back."""

    def __init__(self, place: AppState, gradebook: Gradebook) -> None:
        self._place, self._gradebook = place, gradebook
        self._bank = dict(gradebook.adjuster.bank)
        self._changes: list[Change] = []
        self._added: list[Entry] = []
        self._dropped: dict[int, set[str]] = {}  # the ids to take out of each entry, by its position
        self._made: set[tuple[object, ...]] = set()

    def require_seen(self, id: str, seen: str) -> None:
        if seen != self._gradebook.seen(id):
            raise Conflict("student-changed", name=self._gradebook.names[id])

    def decide(self, id: str, form: Form) -> None:
        mark, kind = self._gradebook.marks[id], form.get("kind", "")
        if not self._gradebook.outcome.kept[id]:
            raise Refusal("not-at-hand", name=self._gradebook.names[id])
        entry = self._fields(mark, kind, form)
        is_by_hand = any(
            line.by_hand and line.id == entry.get("check")
            for line in self._gradebook.run_info.rubric.criteria
        )
        if reason := _text(form, "reason", is_needed=not is_by_hand and kind != "comment"):
            entry["reason"] = reason
        run_info, own = self._gradebook.run_info, self._place.own_file
        table = {"override": [{"student": id, **entry}]}
        (override,) = read_overrides(
            table, run_info.rubric.criteria, run_info.rubric.max_score, own, self._bank
        )
        enrolment = self._gradebook.adjuster.decisions.enrolments[id]
        whose = enrolment.work.id if enrolment.work and override.is_about_the_work else id
        if (whose, override.subject) in self._made:  # a team's, which reaches all its members
            return
        self._made.add((whose, override.subject))
        for earlier in self._gradebook.decisions(id):
            if (earlier.kind, kind) == ("mark", "reviewed"):  # the mark to keep is the one that was set
                self.confirm(id, earlier)
                return
            if earlier.subject == override.subject:
                self.remove(id, earlier)
        # Another entry is another identifier, which only the next run knows.
        self._add(mark, entry, is_tied=kind != "entry")

    def remove(self, id: str, override: Override) -> None:
        """For those whom a decision about this student reaches. Anyone else that it names keeps it."""
        if not self._place.is_own(override.source):
            raise Refusal("not-yours", file=override.source)
        decisions = self._gradebook.adjuster.decisions
        enrolments = [decisions.enrolments[id]]
        for enrolment in decisions.with_partners(enrolments) if override.is_about_the_work else enrolments:
            self._dropped.setdefault(override.position, set()).add(enrolment.id)

    def confirm(self, id: str, override: Override) -> None:
        """The same decision, about today's files and today's mark."""
        self.remove(id, override)
        mark, entry = (
            self._gradebook.marks[id],
            dict(self._place.entries("override")[override.position - 1]),
        )
        for key in ("student", "sha256", "replaces"):
            entry.pop(key, None)
        self._add(mark, entry | (_replaced(mark) if override.kind == "mark" else {}))

    def _add(self, mark: Mark, entry: Entry, is_tied: bool = True) -> None:
        sha256 = self._identifier(mark, entry)[:SHORT_HASH] if is_tied else ""
        tie = {"sha256": sha256} if sha256 else {}
        self._added.append({"student": mark.id, **entry, **self._signature(), **tie})

    def _identifier(self, mark: Mark, entry: Entry) -> str:
        """A line of a module or of a repair belongs to that file, of which the work's says nothing."""
        if "line" in entry:
            files = self._gradebook.work(mark.id)[0].sources.get(str(entry.get("exercise", "")), ())
            for file in files:
                is_apart = not mark.sections or file.sha256 not in mark.handed_in
                if is_apart and file.name == entry.get("source", files[0].name):
                    return file.sha256
        return mark.identifier

    def _signature(self) -> Entry:
        return {"author": self._place.author} if self._place.author else {}

    def _fields(self, mark: Mark, kind: str, form: Form) -> Entry:
        exercise = {"exercise": form["exercise"]} if form.get("exercise") else {}
        if kind == "check":
            return self._of_check(form)
        if kind == "mark":
            return {"mark": number_in(form.get("score", ""), mark.max_score), **_replaced(mark)}
        if kind in ("reviewed", "waive_lateness"):
            return {kind: True}
        if kind == "entry" and form.get("entry") in self._gradebook.work(mark.id)[1]:
            return {"entry": form["entry"], **exercise}
        if kind == "file":
            return {"file": self._repair(form), **exercise}
        if kind == "comment":
            return self._comment(form) | self._line(mark, form)
        raise Refusal("form")

    def _of_check(self, form: Form) -> Entry:
        criterion = next(
            (line for line in self._gradebook.run_info.rubric.criteria if line.id == form.get("check")), None
        )
        if criterion is None:
            raise Refusal("form")
        if form.get("status") in ("passed", "failed") and not form.get("score", "").strip():
            return {"check": criterion.id, "status": form["status"]}
        score = number_in(form.get("quick") or form.get("score", ""), criterion.points)
        return {"check": criterion.id, "score": score}

    def _comment(self, form: Form) -> Entry:
        if form.get("bank"):
            return {"bank": form["bank"]}
        if form.get("keep") or form.get("deduction", "").strip():
            return {"bank": self.add_to_bank(form)}
        return {"comment": _text(form, "text")}

    def _line(self, mark: Mark, form: Form) -> Entry:
        typed = form.get("line", "").strip()
        if not typed:
            return {}
        exercise, _, name = form.get("place", "").partition("/")
        sources = self._gradebook.work(mark.id)[0].sources.get(exercise, ())
        lines = next(
            (file.text.removesuffix("\n").count("\n") + 1 for file in sources if file.name == name), 0
        )
        if not (typed.isascii() and typed.isdigit() and len(typed) < 9 and 1 <= int(typed) <= lines):
            raise Refusal("line", most=lines)
        source = {"source": name} if name != sources[0].name else {}
        return {"line": int(typed), **source, **({"exercise": exercise} if exercise else {})}

    def _repair(self, form: Form) -> str:
        """Kept beside the overrides file, under a name that no other text can take."""
        _text(form, "program")
        content = with_plain_line_ends(form["program"]).encode(errors="replace")
        name = Path(secure_filename(form.get("name", "")) or "program").with_suffix(".py")
        relative = Path(REPAIRS, checksum(content)[:SHORT_HASH], name)
        file = self._place.own_file.parent / relative
        os.makedirs(file.parent, exist_ok=True)
        if not file.exists():
            replace_file(file, b"", content)
        return relative.as_posix()

    def add_to_bank(self, form: Form) -> str:
        entry = self._bank_entry(form)
        deduction = entry.get("deduction", Decimal(0))
        for known in self._bank.values():
            if (known.text, known.deduction) == (entry["text"], deduction):
                return known.id
        id = secrets.token_hex(4)  # so that two assistants never choose the same
        self._bank[id] = BankComment(id, entry["text"], deduction, self._place.own_file)
        self._changes.append(Change("bank", None, {"id": id, **entry}))
        return id

    def edit_bank(self, id: str, form: Form) -> None:
        known = self._gradebook.adjuster.bank.get(id)
        if known is None or form.get("seen") != digest(known.text, known.deduction):
            raise Conflict("bank-changed")
        if not self._place.is_own(known.source):
            raise Refusal("not-yours", file=known.source)
        before = next(entry for entry in self._place.entries("bank") if str(entry["id"]).strip() == id)
        if not form.get("delete"):
            kept = {key: value for key, value in before.items() if key != "deduction"}
            self._changes.append(Change("bank", before, kept | self._bank_entry(form)))
            return
        for student in self._gradebook.marks:
            for override in self._gradebook.decisions(student):
                if (override.kind, override.text) == ("bank", id):
                    self.remove(student, override)
        self._changes.append(Change("bank", before, None))

    def _bank_entry(self, form: Form) -> Entry:
        deduction = number_in(
            form.get("deduction", "").strip() or "0", self._gradebook.run_info.rubric.max_score
        )
        return {"text": _text(form, "text"), **({"deduction": deduction} if deduction else {})}

    def dismiss(self, group: str, form: Form) -> None:
        own = [entry for entry in self._place.entries("dismissal") if entry["group"].strip().lower() == group]
        if not form.get("restore"):
            if group in self._gradebook.adjuster.dismissals:
                raise Conflict("dismissed")
            entry = {"group": group, "reason": _text(form, "reason"), **self._signature()}
            self._changes.append(Change("dismissal", None, entry))
        elif not own:
            raise Refusal("dismissed")
        else:
            self._changes += [Change("dismissal", entry, None) for entry in own]

    def save(self) -> None:
        entries, added = self._place.entries("override"), list(self._added)
        changes = list(self._changes)
        for position, ids in self._dropped.items():
            before = entries[position - 1]
            if others := self._others(before["student"], ids):
                changes.append(Change("override", before, before | {"student": others}))
            else:  # a new decision takes the place of the old
                changes.append(Change("override", before, _taken(added, ids)))
        self._place.save(changes + [Change("override", None, entry) for entry in added])

    def _others(self, named: object, ids: set[str]) -> list[object]:
        """As they were written, except a team that loses a member."""
        others: list[object] = []
        for name in named if isinstance(named, list) else [named]:
            enrolments = self._gradebook.adjuster.decisions.named(str(name).strip(), "")
            staying = [enrolment.id for enrolment in enrolments if enrolment.id not in ids]
            others += [name] if len(staying) == len(enrolments) else staying
        return others


def _taken(added: list[Entry], ids: set[str]) -> Entry | None:
    places = (place for place, entry in enumerate(added) if len(added) == 1 or entry["student"] in ids)
    return None if (place := next(places, None)) is None else added.pop(place)


def _replaced(mark: Mark) -> Entry:
    """The mark that the teacher saw, so that a later change of it is reported."""
    score = next((step.before for step in mark.adjustments if step.kind == "mark"), mark.score)
    return {} if score is None else {"replaces": score}


def _text(form: Form, name: str, is_needed: bool = True) -> str:
    text = with_plain_line_ends(form.get(name, "")).strip()
    if is_needed and not text:
        raise Refusal(f"no-{name}")
    return text


def number_in(typed: str, most: Decimal) -> Decimal:
    number = typed_number(typed) if len(typed) < 20 and "e" not in typed.lower() else None
    if number is None or not 0 <= number <= most:
        raise Refusal("number", typed=typed, most=number_text(most))
    return abs(number)
