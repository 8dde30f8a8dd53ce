"""A submission's record as stored JSON, so that a regrade need not run its program again."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from grader.checks.engine.fit import Fit
from grader.core.results import (
    Answers,
    Event,
    Evidence,
    Judgement,
    Location,
    Note,
    SourceFile,
    Submission,
    TraceStep,
    Verdict,
)
from grader.core.texts import Text
from grader.grading.fingerprints import checksum


@dataclass(frozen=True)
class Record:
    outcome: Judgement | Fit
    stamp: str  # a hash of its verdicts, which tells whether a page is still theirs
    files: dict[str, str]  # the hash of each file that the checks had read by then
    place: str  # where they ran: from elsewhere, the same code may name other files


_TYPES: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        Record,
        Answers,
        Submission,
        SourceFile,
        Fit,
        Judgement,
        Verdict,
        Evidence,
        Event,
        Location,
        TraceStep,
        Note,
        Text,
    )
}


def dump_record(record: object, key: str) -> bytes:
    return _sealed(as_json(record), key)


def load_record(stored: bytes, key: str) -> Record | None:
    """None if it was stored under another `key`, or is damaged."""
    content = stored.partition(b'"record":')[2][:-1]
    return json.loads(content, object_hook=_built) if stored == _sealed(content, key) else None


def as_json(value: object) -> bytes:
    return json.dumps(value, default=_fields, separators=(",", ":")).encode()


def _sealed(content: bytes, key: str) -> bytes:
    return b'{"checksum":"%s","record":%s}' % (checksum(key.encode() + content).encode(), content)


def _fields(value: object) -> dict[str, object]:
    fields = {name: part for name, part in vars(value).items() if part is not None}
    return {"type": type(value).__name__, **fields}


def _built(fields: dict[str, Any]) -> object:
    kind = _TYPES.get(fields.pop("type", ""))
    return kind(**{k: tuple(v) if type(v) is list else v for k, v in fields.items()}) if kind else fields
