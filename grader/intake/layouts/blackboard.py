"""Blackboard's download: `Lab 2_alima_attempt_2026-03-02-21-05-00_ep1.py`, and a `.txt` receipt an attempt."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader.core.results import Origin, Person
from grader.core.texts.decoding import decode
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.names import readable
from grader.intake.sources.archives import BadArchiveError
from grader.intake.sources.places import Place

_MOST_RECEIPT_BYTES = 1_000_000
_ENTRY = re.compile(r"(?P<prefix>.+?)_(?i:attempt|tentativa)_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>[_./].*)")
_NAME_LINE = re.compile(r"[^:]{1,40}:(?P<name>.{1,200})\((?P<user>[^()]+)\)")


@dataclass
class _Attempt:
    prefix: str  # the assignment's title and the user name, either of which may hold underscores
    time: str
    receipt: str = ""
    files: dict[str, str] = field(default_factory=dict)  # the student's name for each entry


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label]:
    attempts = _attempts(entries)
    receipts = {attempt.receipt: _lines(entries[attempt.receipt]) for attempt in attempts if attempt.receipt}
    people = _people(attempts, receipts)
    unclaimed = set(entries).difference(receipts, *(attempt.files for attempt in attempts))
    found = {}
    for attempt in attempts:
        listed = _listed_files(receipts.get(attempt.receipt, []))
        for entry, original in listed.items():
            # A file with odd characters may be stored under a name that only its receipt explains.
            if entry in attempt.files or entry in unclaimed:
                attempt.files[entry] = original
                unclaimed.discard(entry)
        person = people[attempt.prefix]
        label = Label(
            person.keys[0], person.name, Origin("blackboard", submitted=attempt.time), members=(person,)
        )
        for entry, file in attempt.files.items():
            found[entry] = replace(label, file=file)
        if attempt.receipt:
            why_no_file = "files-missing" if listed else "online-text"
            found[attempt.receipt] = replace(
                label, is_receipt=True, instead="" if attempt.files else why_no_file
            )
    return found


def _attempts(entries: dict[str, Place]) -> list[_Attempt]:
    """The attempts that the entries' names tell of."""
    attempts: dict[tuple[str, str], _Attempt] = {}
    for entry in entries:
        match = _ENTRY.fullmatch(entry)
        if match is None:
            continue
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
        except ValueError:
            continue
        attempt = attempts.setdefault((match["prefix"], time), _Attempt(match["prefix"], time))
        if match["rest"] == ".txt":
            attempt.receipt = entry
        else:
            attempt.files[entry] = "" if match["rest"].startswith(".") else match["rest"][1:]
    return list(attempts.values())


def _lines(receipt: Place) -> list[str]:
    """Its lines that are not blank. There are none if it cannot be read: the entries' names say enough."""
    if receipt.kind != "file":
        return []
    try:
        text, _ = decode(receipt.read(_MOST_RECEIPT_BYTES))
    except (OSError, BadArchiveError):
        return []
    return [line.rstrip() for line in readable(text).splitlines() if line.strip()]


def _people(attempts: list[_Attempt], receipts: dict[str, list[str]]) -> dict[str, Person]:
    """Whose each prefix is. A receipt starts with `Name: Ana Lima (alima)`, in the site's language."""
    people = {}
    for attempt in attempts:
        lines = receipts.get(attempt.receipt)
        match = _NAME_LINE.fullmatch(lines[0]) if lines else None
        if match and attempt.prefix.endswith("_" + match["user"]):
            people[attempt.prefix] = Person(
                " ".join(match["name"].split()) or match["user"], (match["user"],)
            )
    # Without a receipt, the title is what all the names start with.
    titles = [prefix.removesuffix(person.keys[0]) for prefix, person in people.items()]
    common = os.path.commonprefix(titles + [attempt.prefix for attempt in attempts])  # noqa: RUF071 (not paths)
    title = common[: common.rfind("_") + 1]
    for attempt in attempts:
        user = attempt.prefix.removeprefix(title) or attempt.prefix
        people.setdefault(attempt.prefix, Person(user, (user,)))
    return people


def _listed_files(receipt: list[str]) -> dict[str, str]:
    """The original name of each stored file. They end the receipt, as pairs of indented lines."""
    names = []
    for line in reversed(receipt):  # what a student typed comes earlier, and may look the same
        if not line[0].isspace():
            break
        names.append(line.partition(":")[2].strip())
    # Some old browsers sent a file's whole path as its name.
    originals = [re.split(r"[/\\]", name)[-1] for name in names[1::2]]
    return dict(zip(names[::2], originals, strict=False))
