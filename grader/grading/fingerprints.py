"""Digests of everything that a verdict depends on, so that a stale one is never served."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from grader.checks.assignment.added_cases import ADDED
from grader.checks.assignment.files_read import FilesRead
from grader.core.digests import IS_THERE, checksum, digest, state_of
from grader.core.files import from_here
from grader.core.results import Submission
from grader.grading.problem_set import ProblemSet

_PACKAGE = Path(__file__).resolve().parent.parent
_JUDGING = (
    "checks",
    "core",
    "feedback",
    "grading",
    "intake",
    "languages",
    "runner",
)  # the packages that a verdict comes from
# Their files count as the versions of the grader and of Python.
_INSTALLED = (f"{_PACKAGE}{os.sep}", f"{os.path.dirname(os.__file__)}{os.sep}")


def submission_fingerprint(submission: Submission) -> str:
    data = [(name, checksum(content)) for name, content in submission.data]
    return digest([(source.name, source.sha256) for source in submission.sources], data, submission.refusal)


@cache
def code_fingerprint(*packages: str) -> str:
    """Returns a digest of those of the grader's own packages."""
    files = sorted(
        file for name in packages for file in (_PACKAGE / name).rglob("*.*") if file.suffix != ".pyc"
    )
    return digest([state_of(str(file)) for file in files])


class Fingerprints:
    """What each exercise's verdicts depend on, as it is now."""

    def __init__(self, problem_set: ProblemSet, read_before: Mapping[str, Any]) -> None:
        """`read_before` is the `read` of the last run."""
        run_info = problem_set.run_info()
        # By exercise: the files that its checks read as they ran, and a version that changes when one does.
        self.read: dict[str, dict[str, Any]] = {}
        self._causes: dict[str, dict[str, str]] = {}
        for id, exercise in problem_set.exercises.items():
            settings, loaded = exercise.settings, exercise.loaded
            self.read[id] = _still_read(read_before.get(id), from_here(loaded.folder))
            states = states_of(exercise.read_to_load)
            states.pop(from_here(loaded.cases_file), None)  # a dismissal changes no verdict
            files = sorted((Path(path).name, state) for path, state in states.items())
            files += [(case.check, case.text) for case in loaded.settled if case.section == ADDED]
            files += [(loaded.main.name, loaded.main.sha256)] if loaded.main else []
            versions = sorted(loaded.offer.versions.items()) if loaded.offer else []
            solution = submission_fingerprint(loaded.solution)
            self._causes[id] = {
                "exercise": digest(
                    exercise.assignment.name, files, solution, versions, self.read[id]["version"]
                ),
                "grader": digest(
                    run_info.grader_version,
                    exercise.runner.python_version(),
                    exercise.runner.compiler,
                    code_fingerprint(*_JUDGING),
                ),
                "seed": str(settings.seed),
                "off": digest(sorted(settings.off)),
                "wording": digest(settings.wording, settings.free_messages),
                "limits": digest(exercise.limits, run_info.protections),
            }
        years = {id: exercise.runner.year for id, exercise in problem_set.exercises.items()}
        self.keys = {id: digest(causes, years[id]) for id, causes in self._causes.items()}

    @property
    def causes(self) -> dict[str, str]:
        """A value for each thing that can change a class's marks, of all the exercises together."""
        values: dict[str, set[str]] = {}
        for causes in self._causes.values():
            for cause, value in causes.items():
                values.setdefault(cause, set()).add(value)
        return {cause: " ".join(sorted(found)) for cause, found in values.items()}

    def add_read(self, read: Mapping[str, Mapping[str, str]]) -> None:
        """Takes in, by exercise, the `states_of` what its checks have read."""
        for id, states in read.items():
            known = self.read[id]["files"]
            for path, state in states.items():
                if known.setdefault(path, state) != state:
                    known[path] = "edited during a run"


def _still_read(before: dict[str, Any] | None, folder: str) -> dict[str, Any]:
    if before is None:
        return {"version": "", "folder": folder, "files": {}}
    now = {path: state_of(path) for path in before["files"]}
    if not now or (now == before["files"] and folder == before["folder"]):
        return {**before, "folder": folder, "files": now}
    return {"version": digest(before["version"], now), "folder": folder, "files": {}}


def states_of(files: FilesRead) -> dict[str, str]:
    """Returns the `state_of` each, by a path that still holds when the course's folder is moved."""
    states = {}
    for prefix, paths in (("", files.paths), (IS_THERE, files.asked_about)):
        for path in paths:
            if not str(path).startswith(_INSTALLED):
                name = prefix + from_here(path)
                states[name] = state_of(name)
    return states
