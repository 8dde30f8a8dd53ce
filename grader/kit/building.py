"""Writes a kit."""

from __future__ import annotations

import ast
import io
import json
import os
import posixpath
import re
import shutil
import tempfile
import zipfile
from collections.abc import Collection
from contextlib import closing
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checks.assignment.files_read import FilesRead
from grader.checks.assignment.loader import ASSIGNMENT_FILE, HIDDEN_FILE, LoadedAssignment, load_assignment
from grader.checks.engine.judge import Judge
from grader.core.errors import AssignmentError
from grader.core.results import Criterion, SourceFile, Submission, prefix_of
from grader.grading.exercise import Exercise
from grader.grading.problem_set import ProblemSet
from grader.kit.contents import ASSIGNMENTS, MANIFEST, manifest_of
from grader.kit.hiding import Source
from grader.kit.leaks import Asked, Listener, Secrets
from grader.kit.vendoring import library_files
from grader.runner.recording import Recorder, Recording
from grader.runner.values import canonical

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
_ADVICE = (
    f"Move the hidden checks, with their data, to {HIDDEN_FILE} beside {ASSIGNMENT_FILE}, "
    "and start it with `from assignment import` your Assignment's variable. No kit holds that file."
)


@dataclass(frozen=True)
class _Copy:
    """An assignment as a kit holds it."""

    files: dict[Path, bytes]  # by the original's path
    recording: Recording
    checks: list[tuple[Criterion, tuple[str, ...]]]
    asked: Asked
    tests: dict[Path, bytes]  # those of the files that use_tests reads
    secrets: Secrets | None = None  # what was left out


def build_kit(problem_set: ProblemSet, graded: bool) -> bytes:
    """A `graded` kit, for a hosted grader, keeps the hidden checks."""
    problem_set = problem_set.automatic()
    copies = _copies(problem_set, graded)
    contents, folders, weights, off, free, hidden = {}, {}, {}, [], [], 0
    points = {criterion.id: criterion.points for criterion in problem_set.rubric}
    for id, copy in copies.items():
        loaded = problem_set.exercises[id].loaded
        # Each exercise has a folder above it to itself, as a shared module is cut to what that one needs.
        home = posixpath.join(ASSIGNMENTS, id)
        folders[id] = posixpath.join(home, loaded.folder.name)
        # The loader expects that name. It is empty, or holds the solution's doctests alone.
        solution = loaded.folder / loaded.assignment.file
        files = {**copy.files, solution: copy.tests.get(solution, b"")}
        for file, content in files.items():
            contents[posixpath.join(home, file.relative_to(loaded.folder.parent).as_posix())] = content
        for criterion, _ in copy.checks:
            if (check := prefix_of(id) + criterion.id) in points:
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


def _copies(problem_set: ProblemSet, graded: bool) -> dict[str, _Copy]:
    problem_set.try_references()
    sources = {id: Source(exercise.loaded) for id, exercise in problem_set.exercises.items()}
    hiding = [] if graded else [problem_set.exercises[id] for id in sources if sources[id].has_hidden()]
    secret_code = {file for exercise in hiding for file in exercise.loaded.code_files}
    copies = {}
    for id, exercise in problem_set.exercises.items():
        loaded = exercise.loaded
        is_open = secret_code.isdisjoint(loaded.code_files)
        copy = copies[id] = _copy(exercise, sources[id]) if is_open else _open_copy(exercise)
        exercise.judge.rest()
        for module in loaded.solution.modules:
            if loaded.folder / module.name in copy.files and module.name not in loaded.assignment.data:
                raise AssignmentError(
                    f"{loaded.folder / module.name}:1: both the solution and the checks import this, so the kit "
                    "would hold a part of the solution. Ask student.reference instead, "
                    "or list it in data= to hand it out."
                )
    for exercise in hiding:
        _refuse_shared_leaks(exercise, copies)
    return copies


def _refuse_shared_leaks(exercise: Exercise, copies: dict[str, _Copy]) -> None:
    """Another exercise of the list may need a file in which this one keeps its hidden cases."""
    secrets = copies[exercise.id].secrets
    used = {*exercise.loaded.code_files, *exercise.read_to_load.paths, *exercise.read_by_checks.paths}
    for id, copy in copies.items():
        for file in used.intersection(copy.files) if id != exercise.id else ():
            for _, value in secrets.in_text(copy.files[file]) if secrets else ():
                raise AssignmentError(
                    f"{file}:1: {id} needs this, so the kit would give away {value}, "
                    f"which only hidden checks of {exercise.id} use. {_ADVICE}"
                )


def _open_copy(exercise: Exercise) -> _Copy:
    """A copy with no hidden check or value, whose open checks are shown to do what the original's do."""
    loaded, shown = exercise.loaded, _without_hidden(exercise.loaded)
    by_all = _hear(exercise, loaded)
    by_open = _hear(
        exercise, shown, recording={}
    )  # tried as the copy will be, so its own mistakes show first
    withheld = loaded.data_named(by_all) - loaded.data_named(by_open)
    data = [name for name in loaded.assignment.data if name not in withheld]
    for cautious in (False, True):
        source = Source(loaded)
        source.hide(exercise.settings.seed, data, cautious)
        try:
            copy = _copy(exercise, source, withheld)
        except AssignmentError as error:
            problem = re.sub(r"^.*?:\d+: ", "", str(error))  # that line is the copy's
            continue
        if copy.checks != _criteria(shown):
            problem = "one statement declares open and hidden checks alike"
        elif set(map(canonical, copy.asked)) != set(map(canonical, by_open)):
            problem = "the open checks' cases would change"
        else:
            secrets = Secrets(by_all, by_open)
            _refuse_leaks(loaded, source, copy, secrets)
            return replace(copy, secrets=secrets)
    hidden = [check.declared_at for check in loaded.checks.values() if check.criterion.hidden]
    file, line = hidden[0] if hidden else loaded.assignment._declared_at
    raise AssignmentError(f"{file}:{line}: the kit cannot leave the hidden checks out ({problem}). {_ADVICE}")


def _refuse_leaks(loaded: LoadedAssignment, source: Source, copy: _Copy, secrets: Secrets) -> None:
    shared = "".join(map(ast.unparse, source.shared))
    code = "".join(map(ast.unparse, source.trees.values()))
    handed_out = {*copy.tests, *(loaded.folder / name for name in loaded.assignment.data)}
    for file in copy.files:
        found: list[tuple[int, str]] = []
        if file in source.trees:
            for statement in source.trees[file].body:
                if statement in source.shared:
                    found += secrets.in_statement(statement)
        elif file.name in shared or not (file.name in code or file in handed_out or _is_catalogue(file)):
            found += secrets.in_text(file.read_bytes())
        for line, value in found:
            raise AssignmentError(
                f"{file}:{line}: open checks need this, so the kit would give away {value}, "
                f"which only hidden checks use. {_ADVICE}"
            )


def _without_hidden(loaded: LoadedAssignment) -> LoadedAssignment:
    assignment = shallow_copy(loaded.assignment)
    assignment._checks = {}
    for id, check in loaded.checks.items():
        if not check.criterion.hidden:
            needs = tuple(needed for needed in check.needs if needed in assignment._checks)
            assignment._checks[id] = replace(check, needs=needs)
    return replace(loaded, assignment=assignment)


def _criteria(loaded: LoadedAssignment) -> list[tuple[Criterion, tuple[str, ...]]]:
    return [(check.criterion, check.needs) for check in loaded.checks.values()]


def _hear(exercise: Exercise, loaded: LoadedAssignment, recording: Recording | None = None) -> Asked:
    """What the checks ask of the reference when it is judged. A `recording` is filled with its answers."""
    live = exercise.runner.executor(replace(loaded.solution, data=loaded.data))
    with closing(Listener(live if recording is None else Recorder(recording, live))) as listener:
        judge = Judge(loaded, replace(exercise.settings, free_messages=()), exercise.runner, listener)
        judge.try_reference()
        asked = list(listener.asked)
        if recording is not None:
            # Checks may ask more of the reference when a program fails than when it passes.
            for program in (loaded.solution, Submission(SourceFile(loaded.assignment.file, "", ""))):
                judgement = judge.judge(program)
                if judgement.error:
                    raise AssignmentError(judgement.error)
    return asked


def _copy(exercise: Exercise, source: Source, withheld: Collection[str] = ()) -> _Copy:
    """Tries the source in a temporary folder, and takes the files that it is seen to read there."""
    folder, above = exercise.loaded.folder, exercise.loaded.folder.parent
    texts = source.texts()
    left_out = {folder / name for name in withheld}
    if folder / HIDDEN_FILE not in texts:
        left_out.add(folder / HIDDEN_FILE)
    recording: Recording = {}
    with tempfile.TemporaryDirectory(prefix="grader-kit-") as temporary:
        root = Path(temporary).resolve()
        _lay_out(texts, left_out, above, root)
        with FilesRead() as read:
            loaded = replace(load_assignment(str(root / folder.name)), solution=exercise.loaded.solution)
            asked = _hear(exercise, loaded, recording)
        opened = {Path(os.path.normpath(file)) for file in read.paths if file.suffix not in (".py", ".pyc")}
        wanted = {file for file in opened if root in file.parents and file.is_file()}
        wanted.update(loaded.code_files, (loaded.folder / name for name in loaded.assignment.data))
        for module in loaded.code_files:
            wanted.update(filter(_is_catalogue, module.parent.iterdir()))
        files = {above / file.relative_to(root): file.read_bytes() for file in sorted(wanted)}
    tests = {}
    for check in loaded.checks.values():
        for name, content in (check.test_files or {}).items():
            tests[folder / name] = content
    return _Copy(files | tests, recording, _criteria(loaded), asked, tests)


def _lay_out(texts: dict[Path, str], left_out: set[Path], above: Path, root: Path) -> None:
    """Writes the code, and links the files beside it."""
    for file in texts:
        target = root / file.relative_to(above)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(texts[file], encoding="utf-8")
    for folder in {file.parent for file in texts} - {above}:
        for source in set(folder.iterdir()) - left_out:
            target = root / source.relative_to(above)
            if not target.exists() and source.name != "__pycache__":
                try:
                    target.symlink_to(source, source.is_dir())
                except OSError:  # Windows
                    shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target)


def _is_catalogue(file: Path) -> bool:
    return file.name.endswith((".pt.json", ".en.json"))
