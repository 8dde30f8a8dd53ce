"""`.grader/state.json`. Unlike a record, it cannot be worked out again, so a damaged one stops the run."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.core.errors import InputError

FORMAT = 2
_KEPT = "Nothing was changed. Restore it, or grade into another folder with -o and give every option again."


@dataclass(frozen=True)
class State:
    """What a folder remembers of the last run that finished."""

    written: list[str] = field(default_factory=list)  # the files at its top that are the grader's
    causes: dict[str, str] = field(default_factory=dict)
    marks: dict[str, dict[str, Any]] = field(default_factory=dict)
    first_seen: dict[str, str] = field(default_factory=dict)  # the files that each override was made for
    stamps: dict[str, str] = field(default_factory=dict)  # what each of those files was made from
    read: dict[str, str] = field(default_factory=dict)  # the hash of each file that the checks read
    assignment: str = ""
    flags: dict[str, list[str]] = field(default_factory=dict)  # as they were typed
    working_folder: str = ""  # where they were typed, as a path from the output folder
    works: dict[str, dict[str, Any]] = field(default_factory=dict)  # whose each platform's handin was
    uploads: dict[str, list[str]] = field(default_factory=dict)  # the marks written in each row of the sheet


def read_state(file: Path) -> State:
    try:
        fields = json.loads(file.read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(
                f"'{file}' was written by a later version: upgrade the grader, or use another -o."
            )
        if fields["format"] == 1:
            fields = _from_format_1(fields)
        state = State(**{name: value for name, value in fields.items() if name != "format"})
        if fields["format"] == FORMAT and vars(state).keys() <= fields.keys() and _is_sound(state):
            return state
    except (FileNotFoundError, NotADirectoryError):
        return State()
    except OSError as error:
        raise InputError(f"'{file}' cannot be read ({error.strerror}). {_KEPT}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        pass
    raise InputError(f"'{file}' is damaged. {_KEPT}")


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Of the flags, it knew only one overrides file."""
    overrides = fields.pop("overrides")
    flags = {} if overrides is None else {"overrides": [overrides]}
    added = {"assignment": "", "flags": flags, "working_folder": "", "works": {}, "uploads": {}}
    return {"read": {}, **fields, **added, "format": FORMAT}


def dump_state(state: State) -> str:
    return json.dumps({"format": FORMAT, **vars(state)})


def _is_sound(state: State) -> bool:
    """A value of the wrong type may also raise."""
    lists = [state.written, [state.assignment, state.working_folder], *state.flags.values()]
    numbers = [summary["score"] for summary in state.marks.values() if summary["score"] is not None]
    numbers += state.flags.get("seed", [])
    for marks in state.uploads.values():
        lists.append(marks)
        numbers += marks
    if not all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", number) for number in numbers):
        return False
    for work in state.works.values():
        lists.append(
            [work["name"], work["platform"], work["number"], work["sheet"], *work["submitted"].values()]
        )
        if type(work["late"]) is not bool:
            return False
    for table in (state.causes, state.first_seen, state.stamps, state.read):
        lists.append([*table, *table.values()])
    for summary in state.marks.values():
        if type(summary["adjustments"]) is not list or any(len(step) != 2 for step in summary["adjustments"]):
            return False
        lists += [
            [summary["page"]],
            summary["files"],
            summary["lost"],
            summary.get("by_hand", []),
            *summary["adjustments"],
        ]
    return all(type(texts) is list and all(type(text) is str for text in texts) for texts in lists)
