"""Hashes of everything that a verdict depends on, so that a stale one is never served."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from grader.checks.assignment.files_read import FilesRead
from grader.core.results import Submission
from grader.grading.problem_set import ProblemSet

_PACKAGE = Path(__file__).resolve().parent.parent
# Their files count as the versions of the grader and of Python.
_INSTALLED = (f"{_PACKAGE}{os.sep}", f"{os.path.dirname(os.__file__)}{os.sep}")


def digest(*parts: object) -> str:
    return checksum(ascii(parts).encode())


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def exercise_fingerprints(problem_set: ProblemSet) -> dict[str, dict[str, str]]:
    """By exercise, then by cause. What the checks read only as they run is kept with each record instead."""
    run_info = problem_set.run_info()
    own = [file_hash(str(file)) for file in sorted(_PACKAGE.rglob("*.*")) if file.suffix != ".pyc"]
    found = {}
    for id, exercise in problem_set.exercises.items():
        settings, solution = exercise.settings, submission_fingerprint(exercise.loaded.solution)
        loaded = sorted(
            (Path(path).name, content) for path, content in hashes_of(exercise.read_to_load).items()
        )
        versions = sorted(exercise.loaded.offer.versions.items()) if exercise.loaded.offer else []
        found[id] = {
            "exercise": digest(exercise.assignment.name, loaded, solution, *versions),
            "grader": digest(run_info.grader_version, run_info.python_version, own),
            "seed": str(settings.seed),
            "off": digest(sorted(settings.off)),
            "wording": digest(settings.wording, settings.free_messages),
            "limits": digest(exercise.limits, run_info.protections),
        }
    return found


def by_cause(fingerprints: dict[str, dict[str, str]]) -> dict[str, str]:
    """Of all the exercises together."""
    values: dict[str, set[str]] = {}
    for causes in fingerprints.values():
        for cause, value in causes.items():
            values.setdefault(cause, set()).add(value)
    return {cause: " ".join(sorted(found)) for cause, found in values.items()}


def submission_fingerprint(submission: Submission) -> str:
    data = [(name, checksum(content)) for name, content in submission.data]
    return digest([(source.name, source.sha256) for source in submission.sources], data, submission.refusal)


def hashes_of(files: FilesRead) -> dict[str, str]:
    return {path: file_hash(path) for path in map(str, files.paths) if not path.startswith(_INSTALLED)}


def are_unchanged(hashes: Mapping[str, str]) -> bool:
    return all(file_hash(path) == then for path, then in hashes.items())


@cache
def file_hash(path: str) -> str:
    """Of a folder, the names in it. The first look is kept, so a file edited during a run differs in the next."""
    try:
        if os.path.isdir(path):
            return digest(sorted(set(os.listdir(path)) - {"__pycache__"}))
        return checksum(Path(path).read_bytes()) if os.path.isfile(path) else "missing"
    except OSError:
        return "unreadable"
