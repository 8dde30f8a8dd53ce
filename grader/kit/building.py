"""Writes a kit: the exercises, and the grader with its libraries, so that nothing need be installed."""

from __future__ import annotations

import io
import json
import os
import posixpath
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Container, Iterator
from contextlib import closing, suppress
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from grader.checks.assignment import added_cases
from grader.checks.assignment.files_read import FilesRead
from grader.checks.assignment.loader import HIDDEN_FILE, LoadedAssignment, load_assignment
from grader.checks.assignment.varied import failures_on, related_cases, usual_variations
from grader.checks.engine.judge import Judge
from grader.core.errors import AssignmentError
from grader.core.results import SourceFile, Submission, prefix_of
from grader.grading.problem_set import Exercise, ProblemSet
from grader.kit import source
from grader.kit.contents import ASSIGNMENTS, MANIFEST, manifest_of
from grader.runner.executor import NotRun
from grader.runner.recording import Recorder, Recording

# Any Python that a student may have, version 2 included, must be able to read this much.
_MAIN = """# -*- coding: utf-8 -*-
import sys

if sys.version_info < (3, 10):
    aviso = u"Este verificador precisa do Python 3.10 ou mais novo, e o seu é o %d.%d: " % sys.version_info[:2]
    aviso += u"instale a versão atual, em python.org."
    sys.stderr.write((aviso.encode("utf-8") if sys.version_info[0] == 2 else aviso) + "\\n")
    if len(sys.argv) == 1:
        sys.stdin.readline()
    sys.exit(2)

from grader.cli.in_kit import main

main()
"""
# All pure Python, or with a pure fallback. colorama is how click prints in colour on Windows.
_PACKAGES = (
    "grader",
    "charset_normalizer",
    "click",
    "colorama",
    "jinja2",
    "markupsafe",
    "pexpect",
    "ptyprocess",
    "pygments",
)
_LEFT_OUT = re.compile(
    r"__pycache__|\.(pyc|pyi|so|pyd|c)$|/tests/"
    r"|^grader/(bundled|cli/(review|term|new_course|login|upload|watch)|(term|moodle)/|core/texts/(term|moodle)\.|runner/backends/wasm/|runner/child/in_wasm|runner/c/|languages/(c/(project|tokens|variants)|python/(tokens|mutants|lazy))|similarity/|web/|core/texts/desk|verify/|checks/assignment/scaffold/|kit/browser/(?!__init__|service|opening)|kit/(building|source))"
    r"|^charset_normalizer/(cli/|__main__)|^pygments/(lexers|styles|formatters)/(?!__init__|_mapping|python\.py|special\.py)"
)


@dataclass(frozen=True)
class _Copy:
    """An exercise as a kit holds it."""

    files: dict[Path, bytes]  # by the original's path
    recording: Recording
    checks: list[str]


def build_kit(problem_set: ProblemSet, graded: bool, warn: Callable[[str], None]) -> bytes:
    """The .pyz. A `graded` kit, for a hosted grader, keeps the hidden checks."""
    for exercise in problem_set.exercises.values():
        exercise.language.require("grader bundle" if graded else "grader kit")
    problem_set = problem_set.automatic()
    problem_set.try_references()
    copies = {}
    for id, exercise in problem_set.exercises.items():
        if graded:
            code = source.authors_code(exercise.loaded, exercise.loaded.code_files)
            copies[id] = _copy(exercise, code | _added_cases(exercise.loaded, exercise.loaded.checks))
        else:
            copies[id] = _students_copy(exercise, problem_set, warn)
        exercise.judge.rest()
    contents, folders, weights, off, free, hidden = {}, {}, {}, [], [], 0
    points = {criterion.id: criterion.points for criterion in problem_set.rubric}
    for id, copy in copies.items():
        loaded = problem_set.exercises[id].loaded
        # Each exercise has a folder above it to itself, as the docstrings kept in a shared module may differ.
        home = posixpath.join(ASSIGNMENTS, id)
        folders[id] = posixpath.join(home, loaded.folder.name)
        for file, content in copy.files.items():
            contents[posixpath.join(home, file.relative_to(loaded.folder.parent).as_posix())] = content
        for name in copy.checks:
            if (check := prefix_of(id) + name) in points:
                weights[check] = points[check]
            else:
                off.append(check)
        free += [prefix_of(id) + form for form in problem_set.exercises[id].settings.free_messages]
        hidden += len(loaded.checks) - len(copy.checks)
    settings = replace(
        problem_set.settings,
        assignment=problem_set.listed.folder.name,
        language=problem_set.run_info().language,
        weights=weights,
        off=tuple(off),
        free_messages=tuple(free),
    )
    recordings = {id: copy.recording for id, copy in copies.items()}
    manifest = manifest_of(
        settings, problem_set.listed.title, folders, recordings, hidden, problem_set.left_out
    )
    contents |= {"__main__.py": _MAIN.encode(), MANIFEST: json.dumps(manifest, default=str).encode()}
    buffer = io.BytesIO()
    buffer.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in sorted([*contents.items(), *library_files()]):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _students_copy(exercise: Exercise, problem_set: ProblemSet, warn: Callable[[str], None]) -> _Copy:
    """The exercise with no hidden check, and none of the `data` that only those use."""
    loaded, hidden_data = exercise.loaded, _hidden_data(exercise)
    if _goes_as_data(loaded, problem_set):
        code = source.code_from_data(loaded, exercise.settings.seed, hidden_data)
        for check in filter(source.has_diagnoses, source.open_checks(loaded)):
            warn(
                f"Warning: the kit leaves out the diagnoses of {prefix_of(exercise.id)}{check.criterion.id}, "
                f"which are code beside hidden checks. {source.MOVE_HIDDEN_CHECKS}"
            )
        return _copy(exercise, code, with_catalogues=False)
    added = _added_cases(loaded, [check.criterion.id for check in source.open_checks(loaded)])
    copy = _copy(exercise, source.authors_code(loaded, loaded.open_files) | added)
    emptied = {loaded.folder / name: b"" for name in hidden_data}  # the author's `data=` still names them
    return replace(copy, files=copy.files | emptied)


def _added_cases(loaded: LoadedAssignment, checks: Container[str]) -> dict[Path, str]:
    """Returns an added-cases.toml with only the cases of those checks, or nothing if they have none."""
    added = [case for case in loaded.settled if case.section == added_cases.ADDED and case.check in checks]
    return {loaded.folder / added_cases.FILE: added_cases.with_entries("", added)} if added else {}


def _goes_as_data(loaded: LoadedAssignment, problem_set: ProblemSet) -> bool:
    """Whether the kit holds the open checks as data, and none of the author's code."""
    # In a list, a module that this exercise imports may hold another's hidden cases.
    everyone = [exercise.loaded for exercise in problem_set.exercises.values()]
    sharing = [other for other in everyone if set(other.code_files) & set(loaded.open_files)]
    if any(source.mixes_hidden_and_open(other) for other in sharing):
        return True
    needs_code = any(not check.is_ours or source.has_diagnoses(check) for check in source.open_checks(loaded))
    return not needs_code and any(_has_hidden_checks(other) for other in sharing)


def _has_hidden_checks(loaded: LoadedAssignment) -> bool:
    return any(check.criterion.hidden for check in loaded.checks.values())


def _hidden_data(exercise: Exercise) -> set[str]:
    """The `data` files whose names come up only when hidden checks run the reference."""
    loaded = exercise.loaded
    if not loaded.data or not _has_hidden_checks(loaded):
        return set()
    solution = "\n".join(file.text for file in loaded.solution.sources)
    shown = solution + repr(_record(exercise, _without_hidden(loaded)))
    everything = repr(_record(exercise, loaded))
    hidden = set()
    for name in loaded.assignment.data:
        whole_name = re.compile(rf"(?<![\w.-]){re.escape(posixpath.normpath(name))}(?![\w-])")
        if whole_name.search(everything) and not whole_name.search(shown):
            hidden.add(name)
    return hidden


def _without_hidden(loaded: LoadedAssignment) -> LoadedAssignment:
    assignment = shallow_copy(loaded.assignment)
    assignment._checks = {}
    for id, check in loaded.checks.items():
        if not check.criterion.hidden:
            needs = tuple(needed for needed in check.needs if needed in assignment._checks)
            assignment._checks[id] = replace(check, needs=needs)
    return replace(loaded, assignment=assignment)


def _record(exercise: Exercise, loaded: LoadedAssignment) -> Recording:
    """The reference's answers to all that these checks ask of it."""
    recording: Recording = {}
    live = exercise.runner.executor(replace(loaded.solution, data=loaded.data))
    with closing(Recorder(recording, live)) as recorder:
        judge = Judge(loaded, replace(exercise.settings, free_messages=()), exercise.runner, recorder)
        judge.try_reference()
        # Checks may ask more of the reference when a program fails than when it passes.
        for program in (loaded.solution, Submission(SourceFile(loaded.assignment.file, "", ""))):
            judgement = judge.judge(program)
            if judgement.error:
                raise AssignmentError(judgement.error)
        # And more again before they name a slip as the cause.
        reference = judge.reference()
        for comparer in [check.comparer for check in loaded.checks.values() if check.comparer]:
            for cases_of in (usual_variations, related_cases):
                with suppress(AssignmentError, NotRun):
                    failures_on(reference, comparer, cases_of(reference, comparer))
    return recording


def _copy(exercise: Exercise, code: dict[Path, str], with_catalogues: bool = True) -> _Copy:
    """The code, with the files that it is seen to read when it is tried in a temporary folder."""
    original = exercise.loaded
    folder, above = original.folder, original.folder.parent
    with tempfile.TemporaryDirectory(prefix="grader-kit-") as temporary:
        root = Path(temporary).resolve()
        _lay_out(code, folder, root)
        try:
            with FilesRead() as read:
                loaded = replace(load_assignment(str(root / folder.name)), solution=original.solution)
                recording = _record(exercise, loaded)
        except AssignmentError as error:
            _record(exercise, _without_hidden(original))  # the author's own mistake is told at its own line
            problem = re.sub(r"^.*?:\d+: ", "", str(error))  # that line is the copy's
            raise AssignmentError(f"{folder}: it would not work in a kit: {problem}") from None
        opened = {Path(os.path.normpath(file)) for file in read.paths if file.suffix not in (".py", ".pyc")}
        wanted = {file for file in opened if root in file.parents and file.is_file()}
        wanted.update(loaded.code_files, (loaded.folder / name for name in loaded.assignment.data))
        for module in loaded.code_files if with_catalogues else ():
            wanted.update(filter(_is_catalogue, module.parent.iterdir()))
        files = {above / file.relative_to(root): file.read_bytes() for file in sorted(wanted)}
    _refuse_solutions_modules(original, files)
    for name in loaded.assignment.starter:  # the loader expects these names
        files.setdefault(folder / name, b"")
    is_notebook = loaded.assignment.file.lower().endswith(".ipynb")  # as which an empty file is refused
    files[folder / loaded.assignment.file] = b'{"cells": []}' if is_notebook else b""
    for check in loaded.checks.values():
        for name, content in (check.test_files or {}).items():  # of the solution, its doctests alone
            files[folder / name] = content
    return _Copy(files, recording, list(loaded.checks))


def _refuse_solutions_modules(loaded: LoadedAssignment, files: dict[Path, bytes]) -> None:
    for module in loaded.solution.modules:
        if loaded.folder / module.name in files and module.name not in loaded.assignment.data:
            raise AssignmentError(
                f"{loaded.folder / module.name}:1: both the solution and the checks import this, so the kit "
                "would hold a part of the solution. Ask student.reference instead, "
                "or list it in data= to hand it out."
            )


def _lay_out(code: dict[Path, str], folder: Path, root: Path) -> None:
    """Writes the code of the assignment in `folder` under `root`, and links the files beside it."""
    above = folder.parent
    for file, text in code.items():
        target = root / file.relative_to(above)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
    for parent in {file.parent for file in code} - {above}:
        for beside in set(parent.iterdir()) - {folder / HIDDEN_FILE, folder / added_cases.FILE}:
            target = root / beside.relative_to(above)
            if not target.exists() and beside.name != "__pycache__":
                try:
                    target.symlink_to(beside, beside.is_dir())
                except OSError:  # Windows
                    shutil.copytree(beside, target) if beside.is_dir() else shutil.copy(beside, target)


def _is_catalogue(file: Path) -> bool:
    return file.name.endswith((".pt.json", ".en.json"))


def library_files() -> Iterator[tuple[str, bytes]]:
    """The name and content of each file of the grader and its libraries that a kit needs."""
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin, package
        folder = Path(spec.origin).parent
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder.parent).as_posix()
            if file.is_file() and not _LEFT_OUT.search(name):
                yield name, file.read_bytes()
    yield from licence_files()


def licence_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES[1:]:
        for listed in distribution(package).files or ():
            if listed.name.upper().startswith("LICENSE"):
                yield f"licenses/{package}/{listed.name}", listed.read_binary()
