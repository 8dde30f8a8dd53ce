"""Reads the versioned JSON files that an author keeps beside an assignment."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from grader.core.errors import AssignmentError, did_you_mean

FORMAT = 1


def read_stored(path: Path, key: str, kind: type[list[Any] | dict[str, Any]]) -> Any:
    """What the file holds under `key`."""
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise AssignmentError(f"{path}: it cannot be read ({error.strerror}); check the file.") from None
    except json.JSONDecodeError as error:
        raise AssignmentError(f"{path}:{error.lineno}: it is not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise AssignmentError(f"{path}: it is not valid JSON; save it as UTF-8.") from None
    if (
        not isinstance(stored, dict)
        or stored.get("format") != FORMAT
        or not isinstance(stored.get(key), kind)
    ):
        shape = json.dumps({"format": FORMAT, key: kind()})
        raise AssignmentError(f"{path}: this version of grader reads files of the form {shape}.")
    return stored[key]


def only_keys(entry: object, known: tuple[str, ...], place: str) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise AssignmentError(f"{place} must be an object with {', '.join(known)}.")
    for key in entry:
        if key not in known:
            raise AssignmentError(f"{place} has the unknown key '{key}': {did_you_mean(key, known)}")
    return entry
