"""Writes the term's page and spreadsheets. A file that a person wrote or edited is set aside, never replaced."""

from __future__ import annotations

import json
import os
from pathlib import Path

from grader.core.digests import checksum, state_of
from grader.core.files import as_bytes, set_aside, write_whole
from grader.term.course import OUTPUT
from grader.term.page import term_page
from grader.term.reading import Term
from grader.term.spreadsheets import term_csv, term_xlsx

_WRITTEN = ".written.json"


def write_term(term: Term, language: str) -> list[tuple[str, Path]]:
    """Returns the name of each file that was set aside, and where it is now."""
    folder = term.course.folder / OUTPUT
    files = {
        "term.csv": as_bytes(term_csv(term)),
        "term.xlsx": term_xlsx(term, language),
        "index.html": as_bytes(term_page(term, language)),
    }
    known, moved = _checksums(folder / _WRITTEN), []
    ours = [checksum(content) for content in files.values()]
    for name in files:
        if os.path.lexists(folder / name) and state_of(str(folder / name)) not in (*known, *ours):
            moved.append((name, set_aside(folder / name)))
    # The earlier ones stay known, or after a crash they would pass for the teacher's edits.
    on_disk = [state_of(str(folder / name)) for name in files]
    write_whole(folder / _WRITTEN, json.dumps({"format": 1, "checksums": [*on_disk, *ours]}))
    for name, content in files.items():
        write_whole(folder / name, content)
    return moved


def _checksums(file: Path) -> list[str]:
    try:
        return list(json.loads(file.read_bytes())["checksums"])
    except (OSError, ValueError, LookupError, TypeError):
        return []
