"""Judgements as stored JSON, so that a regrade need not run a program again."""

from __future__ import annotations

import json
from typing import Any

from grader.results import Event, Evidence, Judgement, Location, Note, Verdict
from grader.texts import Text

FORMAT = 1
_TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (Judgement, Verdict, Evidence, Event, Location, Note, Text)
}


def dump_judgement(judgement: Judgement, key: str) -> str:
    def fields(value: object) -> dict[str, object]:
        return {
            "type": type(value).__name__,
            **{name: part for name, part in vars(value).items() if part is not None},
        }

    return json.dumps(
        {"format": FORMAT, "key": key, "judgement": judgement}, default=fields, separators=(",", ":")
    )


def load_judgement(stored: bytes, key: str) -> Judgement | None:
    """None if it was reached under another `key`, or is damaged: it is then simply reached again."""

    def build(fields: dict[str, Any]) -> object:
        kind = _TYPES.get(fields.pop("type", ""))
        return kind(**{k: tuple(v) if type(v) is list else v for k, v in fields.items()}) if kind else fields

    try:
        document = json.loads(stored, object_hook=build)
        fresh = (document["format"], document["key"]) == (FORMAT, key)
        return document["judgement"] if fresh and isinstance(document["judgement"], Judgement) else None
    except (ValueError, TypeError, LookupError):
        return None
