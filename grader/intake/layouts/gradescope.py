"""Gradescope's export: folders such as `submission_910001`, and a file that says whose each is."""

from __future__ import annotations

import re
from datetime import timezone
from typing import Any

from grader.core.dates import readings
from grader.core.errors import InputError, explain
from grader.core.results import Origin, Person
from grader.core.texts import Text
from grader.core.texts.decoding import decode
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.names import readable
from grader.intake.sources.places import Place

MOST_METADATA_BYTES = 100_000_000  # it also holds the autograder's output for every earlier attempt
_LEVELS = 4  # the file, a submission, its submitters, one submitter
_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+/")
_DOCUMENT_MARK = re.compile(r"^(---|\.\.\.)[ \t\r]*$", re.MULTILINE)


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label | None]:
    folders = [entry for entry in entries if _FOLDER.fullmatch(entry)]
    if not folders or _METADATA not in entries or entries[_METADATA].kind != "file":
        return {}
    submissions = _read_metadata(entries[_METADATA])
    found: dict[str, Label | None] = {_METADATA: None}
    for folder in folders:
        submission = submissions.get(folder.removesuffix("/"))
        if members := _submitters(submission):  # or else it is graded under its folder's name
            found[folder] = _label(members, _text(submission, ":created_at"))
    return found


def _label(members: list[Person], created_at: str) -> Label:
    # Not the folder's number, which is new for each resubmission, nor the order, which may be.
    members = sorted(members, key=_id)
    id, name = " + ".join(map(_id, members)), " + ".join(member.name for member in members)
    times = [time.astimezone(timezone.utc) if time.tzinfo else time for time in readings(created_at)]
    origin = Origin("gradescope", submitted=times[0].isoformat() if len(times) == 1 else "")
    return Label(id, name, origin, members=tuple(members))


def _id(person: Person) -> str:
    return person.keys[0].lower() if person.keys else person.name


def _submitters(submission: Any) -> list[Person]:
    listed = submission.get(":submitters") if isinstance(submission, dict) else None
    people = []
    for submitter in listed if isinstance(listed, list) else ():
        keys = tuple(filter(None, (_text(submitter, ":email"), _text(submitter, ":sid"))))
        if name := _text(submitter, ":name") or "".join(keys[:1]):
            people.append(Person(name, keys))
    return people


def _text(record: Any, key: str) -> str:
    """That field of the record, or empty if it has none."""
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, str) or value in ("~", "null"):
        return ""
    return " ".join(readable(value).split())


def _read_metadata(file: Place) -> dict[str, Any]:
    """Each submission by its folder's name."""
    import yaml  # type: ignore[import-untyped]  # here, because a kit has no such package

    raw = file.read(MOST_METADATA_BYTES + 1)
    if len(raw) > MOST_METADATA_BYTES:
        raise _unusable(file, explain("gradescope.large", most=MOST_METADATA_BYTES))
    text = _DOCUMENT_MARK.sub("", decode(raw)[0])  # exports may have a stray one between submissions
    try:
        submissions = _top_levels(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = explain("gradescope.line", line=mark.line + 1) if mark else explain("gradescope.damaged")
        raise _unusable(file, problem) from None
    if not isinstance(submissions, dict) or not any(map(_submitters, submissions.values())):
        raise _unusable(file, explain("gradescope.nobody"))
    return submissions


def _top_levels(text: str) -> Any:
    """The document down to `_LEVELS`. Tags are ignored, and a value stays text, so a number keeps its zeros.

    Loading all of it would take fifty times the file's size in memory, for output that is never used.
    """
    import yaml

    anchors: dict[str | None, Any] = {}
    opened: list[tuple[str | None, list[Any]]] = [
        (None, [])
    ]  # each collection's anchor, and its items so far
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, []))
            continue
        if isinstance(event, yaml.ScalarEvent):
            value = anchors[event.anchor] = event.value
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, value = opened.pop()
            if isinstance(event, yaml.MappingEndEvent):
                pairs = zip(value[::2], value[1::2], strict=True)
                value = {key: item for key, item in pairs if isinstance(key, str)}
            anchors[anchor] = value
        else:
            continue
        if len(opened) <= _LEVELS + 1:
            opened[-1][1].append(value)
    return next(iter(opened[0][1]), None)


def _unusable(file: Place, problem: Text) -> InputError:
    return InputError(explain("gradescope.unusable", path=readable(file.path), problem=problem))
