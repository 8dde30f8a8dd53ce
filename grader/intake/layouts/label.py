"""What a platform says of each entry in its download, and the handins that the entries make."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType

from grader.core.plugins import plugins
from grader.core.results import Origin, Person
from grader.intake.handin import Handin, Wanted
from grader.intake.names import readable
from grader.intake.sources.archives import unused_name
from grader.intake.sources.files import Part
from grader.intake.sources.places import Place


@dataclass(frozen=True)
class Label:
    id: str  # the same for all of a student's entries, in every download
    name: str
    origin: Origin  # entries with one id and one time are one attempt
    file: str = ""  # the student's name for a file, or a prefix for the names in a folder
    other_name: str = ""  # what else the file may have been called
    instead: str = ""  # the code of a refusal, if the entry is not an upload, such as "online-text" or "link"
    members: tuple[Person, ...] = ()
    is_receipt: bool = False  # it tells of an attempt, and is none of its files


def platform_handins(entries: list[Place], wanted: Wanted) -> tuple[list[Handin], list[Place]]:
    """A handin for each attempt that a platform named, and the other entries."""
    spelled = [readable(entry.name) + "/" * (entry.kind == "folder") for entry in entries]
    by_name = dict(zip(spelled, entries, strict=True))
    labels: dict[str, Label | None] = max(
        (platform.labels(by_name, wanted) for platform in _platforms()), key=len
    )
    attempts: defaultdict[tuple[str, str], list[tuple[Label, Place]]] = defaultdict(list)
    others = []
    for name, entry in zip(spelled, entries, strict=True):
        if name not in labels:
            others.append(entry)
        elif label := labels[name]:
            attempts[label.id, label.origin.submitted].append((label, entry))
    return [_handin(attempt) for attempt in attempts.values()], others


@cache
def _platforms() -> list[ModuleType]:
    found = [module for module in plugins("grader.intake.layouts") if hasattr(module, "labels")]
    return sorted(found, key=lambda module: getattr(module, "TRIED_LAST", False))


def _handin(attempt: list[tuple[Label, Place]]) -> Handin:
    parts: list[Part] = []
    taken: set[str] = set()
    for label, entry in attempt:
        if label.is_receipt:
            continue
        if entry.kind == "folder":
            # Two downloads unpacked into one place must not hide each other's files.
            shown = label.file if label.file not in taken else readable(entry.name) + "/"
        else:
            shown = unused_name(label.file or readable(entry.name), taken)
        parts.append(Part(entry, shown, label.other_name))
        taken.add(shown)
    labels = [label for label, _ in attempt]
    first = labels[0]
    origin = replace(first.origin, late=any(label.origin.late for label in labels) or first.origin.late)
    instead = next((label.instead for label in labels if label.instead), "")
    return Handin(first.id, first.name, tuple(parts), origin=origin, instead=instead, members=first.members)
