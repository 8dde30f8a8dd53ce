"""`set-aside.json`: the mutants that no check should catch, named by their text so that lines may move."""

from __future__ import annotations

import json
from pathlib import Path

from grader.core.errors import AssignmentError
from grader.verify.json_files import only_keys, read_stored
from grader.verify.mutants import Mutant

FILE_NAME = "set-aside.json"
_KEYS = ("original", "mutated", "reason")

Name = tuple[str, str]


def name_of(mutant: Mutant) -> Name:
    return mutant.original, mutant.mutated


def entry_for(mutant: Mutant) -> str:
    """The reason is left empty, so that the entry is refused until the author gives one."""
    return json.dumps(dict(zip(_KEYS, (*name_of(mutant), ""), strict=True)), ensure_ascii=False)


def read_set_aside(folder: Path) -> dict[Name, str]:
    path = folder / FILE_NAME
    reasons = {}
    for number, given in enumerate(read_stored(path, "mutants", list) if path.exists() else (), 1):
        entry = only_keys(given, _KEYS, f"{path}: entry {number}")
        for key in _KEYS:
            if not isinstance(entry.get(key), str) or not entry[key].strip():
                raise AssignmentError(f'{path}: entry {number} needs some text in "{key}".')
        reasons[entry["original"].strip(), entry["mutated"].strip()] = entry["reason"]
    return reasons
