"""Reads a folder of NAME.in and NAME.out files."""

from __future__ import annotations

import os
import re

from grader.checks.assignment.own_tests.case_check import ScriptCase
from grader.checks.assignment.own_tests.files import TestFiles
from grader.checks.compare.given_output import Lines
from grader.core.errors import AssignmentError


def read_pairs(files: TestFiles, folder: str) -> list[ScriptCase]:
    found: dict[str, dict[str, str]] = {}
    for name in sorted(os.listdir(files.folder / folder), key=_as_counted):
        # Windows hides the .txt that its editor adds.
        match = re.fullmatch(r"([^.].*)\.(in|out)(\.txt)?", name, re.IGNORECASE)
        if match:
            found.setdefault(match[1], {})[match[2].lower()] = name if folder == "." else f"{folder}/{name}"
    if not found:
        raise AssignmentError(f"{folder} holds no NAME.in and NAME.out files; for other tests, name the file")
    cases = []
    for stem, pair in found.items():
        for suffix in {"in", "out"} - pair.keys():
            raise AssignmentError(f"{folder} has no {stem}.{suffix} to go with {next(iter(pair.values()))}")
        cases.append(ScriptCase(stem, files.text(pair["in"]), [Lines(files.text(pair["out"]))]))
    if not any(case.outputs[0].shown for case in cases):
        raise AssignmentError(f"every .out file in {folder} is empty, so an empty program would pass")
    return cases


def _as_counted(name: str) -> str:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
