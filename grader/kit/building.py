"""Writes a kit."""

from __future__ import annotations

import io
import json
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.assignment.loader import load_exercise
from grader.course.settings import Settings
from grader.engine.judge import Judge
from grader.errors import AssignmentError
from grader.grading.course import Course
from grader.kit.contents import ASSIGNMENTS, MANIFEST, manifest_of
from grader.kit.hiding import without_hidden
from grader.kit.vendoring import library_files
from grader.results import SourceFile, Submission
from grader.runner.executor import LiveRunner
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


def build_kit(course: Course, graded: bool) -> bytes:
    """A `graded` kit, for a hosted grader, keeps the hidden checks."""
    course.judge.try_reference()
    assignment = course.assignment
    wanted = [id for id, check in assignment._checks.items() if graded or not check.criterion.hidden]
    with tempfile.TemporaryDirectory(prefix="grader-kit-") as temporary:
        copy = _copy_assignment(course, Path(temporary).resolve(), hide=not graded)
        settings = replace(
            course.settings,
            assignment=str(copy),
            language=course.conditions.language,
            weights={id: points for id, points in course.settings.weights.items() if id in wanted},
            off=tuple(id for id in course.settings.off if id in wanted),
        )
        recording, files = _record(settings, wanted)
        contents = {
            f"{ASSIGNMENTS}/{file.relative_to(copy.parent).as_posix()}": file.read_bytes() for file in files
        }
    contents[f"{ASSIGNMENTS}/{copy.name}/{assignment.file}"] = b""  # the loader expects a file of that name
    manifest = manifest_of(
        replace(settings, assignment=copy.name), recording, len(assignment._checks) - len(wanted)
    )
    contents |= {"__main__.py": _MAIN.encode(), MANIFEST: json.dumps(manifest, default=str).encode()}
    buffer = io.BytesIO()
    buffer.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in sorted([*contents.items(), *library_files()]):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _copy_assignment(course: Course, root: Path, hide: bool) -> Path:
    """Other files are only linked: the kit takes those that the copy is seen to read."""
    exercise = course.exercise
    above = exercise.folder.parent
    code = {file.relative_to(above).as_posix(): file.read_bytes() for file in exercise.code_files}
    for name, text in without_hidden(code, hide).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    for folder in {file.parent for file in exercise.code_files} - {above}:
        for source in folder.iterdir():
            target = root / source.relative_to(above)
            if not target.exists() and source.name != "__pycache__":
                try:
                    target.symlink_to(source, source.is_dir())
                except OSError:  # Windows
                    shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target)
    return root / exercise.folder.name


def _record(settings: Settings, wanted: list[str]) -> tuple[Recording, set[Path]]:
    recording: Recording = {}
    folder = Path(settings.assignment)
    with _files_read(folder.parent) as files:
        exercise = load_exercise(settings.assignment)
        assignment = exercise.assignment
        if list(assignment._checks) != wanted:
            odd = ", ".join(sorted(set(assignment._checks) ^ set(wanted)))
            raise AssignmentError(
                f"The kit cannot tell which checks are hidden ({odd}): write hidden=True in each one's own declaration."
            )
        runner = LiveRunner(exercise.limits(settings.limits), settings.seed, settings.confined)
        recorder = Recorder(recording, runner.executor(replace(exercise.solution, data=exercise.data)))
        with Judge(exercise, settings, runner, recorder) as judge:
            judge.try_reference()
            # Checks may ask more of the reference when a program fails than when it passes.
            for text in ((folder / assignment.file).read_text(encoding="utf-8-sig", errors="replace"), ""):
                judgement = judge.judge(Submission(SourceFile(assignment.file, text, "")))
                if judgement.error:
                    raise AssignmentError(judgement.error)
    code = set(exercise.code_files)
    catalogues = {
        file
        for module in code
        for language in ("pt", "en")
        for file in module.parent.glob(f"*.{language}.json")
    }
    others = {file for file in files if file.is_file() and file.suffix not in (".py", ".pyc")}
    return recording, (code | catalogues | others | {folder / name for name in assignment.data}) - {
        folder / assignment.file
    }


@contextmanager
def _files_read(root: Path) -> Iterator[set[Path]]:
    files: set[Path] = set()
    watching = [True]

    def notice(event: str, args: tuple[Any, ...]) -> None:
        if watching and event == "open" and isinstance(args[0], (str, os.PathLike)):
            with suppress(TypeError):
                files.update([Path(args[0])] if root in Path(args[0]).parents else [])

    sys.addaudithook(notice)
    try:
        yield files
    finally:
        watching.clear()  # an audit hook cannot be removed
