"""A class's overrides files: the teacher's, the assistants' beside them, and what each entry was first used for."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.files import write_whole
from grader.core.settings import OVERRIDES_FILE
from grader.marking.entries import Entry

_FORMAT = 1


def decision_files(named: Sequence[Path]) -> list[Path]:
    """Returns the named files, less a missing `overrides.toml`, and each `NAME.someone.toml` beside a `NAME.toml`."""
    files = {}
    for file in named or [Path(OVERRIDES_FILE)]:
        if file.name != OVERRIDES_FILE or os.path.lexists(file):
            files[os.path.realpath(file)] = file
        for other in sorted(file.parent.glob(f"{glob.escape(file.stem)}.*.toml")):
            files.setdefault(os.path.realpath(other), other)
    return list(files.values())


def first_uses(files: Sequence[Path]) -> dict[str, str]:
    """Returns the assignment that each entry was first applied to, by its `decision`."""
    uses: dict[str, str] = {}
    for file in files:
        try:
            stored = json.loads(_record_of(file).read_bytes())
            uses |= {str(digest): str(name) for digest, name in stored["assignments"].items()}
        except FileNotFoundError:
            continue
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(explain("record.unreadable", record=_record_of(file), file=file)) from None
    return uses


def record_uses(files: Sequence[Path], entries: Sequence[Entry], assignment: str) -> None:
    """Notes the assignment beside each file, for the entries that name none. Another output folder can see it there."""
    for file in files:
        before, uses = first_uses([file]), {}
        for entry in entries:
            if (
                entry.source == file
                and entry.section in ("override", "wording")
                and "assignment" not in entry.fields
            ):
                uses[entry.decision] = before.get(entry.decision, assignment)
        if uses != before:
            with suppress(InputError):  # a folder that takes no file is not one where decisions are made
                write_whole(_record_of(file), json.dumps({"format": _FORMAT, "assignments": uses}, indent=1))


def _record_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.json")
