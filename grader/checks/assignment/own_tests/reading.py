"""Reads the tests that a path holds, whichever their kind."""

from __future__ import annotations

import ast
import doctest
import json
import os
import re
from pathlib import Path

from grader.checks.assignment.own_tests.case_check import CaseCheck, ScriptCase
from grader.checks.assignment.own_tests.suite_check import SuiteCheck
from grader.checks.assignment.own_tests.vpl_cases import read_cases
from grader.checks.compare.given_output import Lines
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.languages.language import Language
from grader.runner.request import Tests

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
Documented = ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
MOST_BYTES = 5_000_000


class TestFiles:
    """The assignment's folder, and the test files that were read from it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept: dict[str, bytes] = {}  # what a kit must hold of each file

    def name_of(self, given: str | os.PathLike[str]) -> str:
        if not isinstance(given, (str, os.PathLike)):
            raise AssignmentError(f'use_tests takes one path, such as "test_fila.py", not {given!r}')
        path = Path(os.path.normpath(self.folder / os.fspath(given).replace("\\", "/")))
        if not path.is_relative_to(self.folder):
            raise AssignmentError(f"{given} is outside the assignment's folder: move it there")
        if not path.exists():
            near = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
            hint = f": {did_you_mean(path.name, near)}" if near else ""
            raise AssignmentError(f"there is no {given} in the assignment's folder{hint}")
        return path.relative_to(self.folder).as_posix()

    def text(self, name: str, if_missing: str | None = None) -> str:
        """A file that may be missing is opened all the same, so that a regrade notices when it appears."""
        try:
            with open(self.folder / name, "rb") as file:
                raw = file.read(MOST_BYTES + 1)
        except OSError as error:
            if if_missing is not None and isinstance(error, FileNotFoundError):
                return if_missing
            raise AssignmentError(f"{name} cannot be read ({error.strerror})") from None
        if len(raw) > MOST_BYTES:
            raise AssignmentError(f"{name} is larger than {MOST_BYTES} bytes, the most for a test file")
        self.kept[name] = raw
        return with_plain_line_ends(decode(raw)[0])


def read_tests(
    files: TestFiles,
    given: str | os.PathLike[str],
    programs: tuple[str, ...],
    partial: bool,
    language: Language,
) -> CaseCheck | SuiteCheck:
    """`programs` are the names that students may give their file, the one asked for first."""
    name = files.name_of(given)
    if (files.folder / name).is_dir():
        return CaseCheck(_read_pairs(files, name), partial)
    if name.lower().endswith((".cases", ".cases.txt")):
        return CaseCheck(read_cases(name, files.text(name)), partial)
    if name.lower().endswith((".in", ".out")):
        raise AssignmentError(f"give the folder that holds {name}, not the file")
    language.require("a test file in Python")
    text = files.text(name)
    modules = tuple(Path(program).stem for program in programs)
    if not name.endswith(".py"):
        return _doctests(name, modules, [], [text], partial)
    tree = _parsed(name, text)
    kind = "" if name == programs[0] else _framework(tree)  # the solution never goes beside a program
    if not kind:
        files.kept[name] = _only_doctests(tree).encode()
        return _doctests(name, modules, *_doctests_in(tree), partial)
    beside = {name: _as_utf8(text)}
    for folder in Path(name).parents:
        conftest = (folder / "conftest.py").as_posix()
        source = files.text(conftest, if_missing="")
        _parsed(conftest, source)
        beside[conftest] = _as_utf8(source)  # an empty one takes the place of a student's
        kind = "pytest" if source.strip() else kind
    return SuiteCheck(Tests(kind, name, modules), beside, partial)


def _parsed(name: str, text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise AssignmentError(f"{name}:{getattr(error, 'lineno', 0) or 1}: {error.args[0]}") from None


def _as_utf8(source: str) -> bytes:
    """Without its coding line, which may no longer hold."""
    lines = source.split("\n")
    for index, line in enumerate(lines[:2]):
        if line.lstrip().startswith("#") and "coding" in line:
            lines[index] = "#"
    return "\n".join(lines).encode()


def _framework(tree: ast.Module) -> str:
    """unittest's own files need nothing installed. pytest runs those that are both."""
    kind = ""
    for node in ast.walk(tree):
        if (
            isinstance(node, (ast.Import, ast.ImportFrom))
            and "pytest" in ast.unparse(node).replace(",", " ").split()
        ):
            return "pytest"
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            return "pytest"
        if isinstance(node, ast.ClassDef) and "TestCase" in "".join(map(ast.unparse, node.bases)):
            kind = "unittest"
        elif isinstance(node, ast.ClassDef) and node.name.startswith("Test") and not node.bases:
            return "pytest"
    return kind


def _doctests(
    name: str, modules: tuple[str, ...], imports: list[str], texts: list[str], partial: bool
) -> SuiteCheck:
    examples = []
    for text in texts:
        try:
            examples += doctest.DocTestParser().get_examples(text, name)
        except ValueError as error:
            raise AssignmentError(str(error)) from None
    if not examples:
        raise AssignmentError(
            f"{name} holds no tests: it has no function or class named as pytest and unittest expect, "
            "and no >>> example. A VPL file's name ends in .cases"
        )
    return SuiteCheck(Tests("doctest", name, modules, json.dumps([imports, texts])), {}, partial)


def _doctests_in(tree: ast.Module) -> tuple[list[str], list[str]]:
    """The file's imports that the examples use, and the docstrings that hold examples.

    The file may be the solution, so none of its code is run or sent.
    """
    texts = _docstrings(tree)
    words = set(re.findall(r"\w+", "\n".join(texts)))
    imports = []
    for node in tree.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            bound = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
            imports += [ast.unparse(node)] if bound & words else []
    return imports, texts


def _only_doctests(tree: ast.Module) -> str:
    """A file with the same doctests and no code, for a kit."""
    imports, texts = _doctests_in(tree)
    return "\n".join([*imports, *(f"def _():\n    {text!r}" for text in texts), ""])


def _docstrings(node: Documented) -> list[str]:
    own = ast.get_docstring(node, clean=False) or ""
    texts = [own] if ">>>" in own else []
    if isinstance(node, (ast.Module, ast.ClassDef)):
        for inner in node.body:
            if isinstance(inner, _DEFINITIONS):
                texts += _docstrings(inner)
    return texts


def _read_pairs(files: TestFiles, folder: str) -> list[ScriptCase]:
    """The cases in a folder of NAME.in and NAME.out files."""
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
