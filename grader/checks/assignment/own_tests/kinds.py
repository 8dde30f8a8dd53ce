"""Tells which kind of tests a path holds, and reads them."""

from __future__ import annotations

import ast
import doctest
import json
import os
from pathlib import Path

from grader.checks.assignment.own_tests.case_check import CaseCheck
from grader.checks.assignment.own_tests.doctests import doctests_in, only_doctests
from grader.checks.assignment.own_tests.files import TestFiles
from grader.checks.assignment.own_tests.pairs import read_pairs
from grader.checks.assignment.own_tests.suite_check import SuiteCheck
from grader.checks.assignment.own_tests.vpl_cases import read_cases
from grader.core.errors import AssignmentError
from grader.runner.request import Tests


def read_tests(
    files: TestFiles, given: str | os.PathLike[str], programs: tuple[str, ...], partial: bool
) -> CaseCheck | SuiteCheck:
    """`programs` are the names that students may give their file, the one asked for first."""
    name = files.name_of(given)
    if (files.folder / name).is_dir():
        return CaseCheck(read_pairs(files, name), partial)
    if name.lower().endswith((".cases", ".cases.txt")):
        return CaseCheck(read_cases(name, files.text(name)), partial)
    if name.lower().endswith((".in", ".out")):
        raise AssignmentError(f"give the folder that holds {name}, not the file")
    text = files.text(name)
    modules = tuple(Path(program).stem for program in programs)
    if not name.endswith(".py"):
        return _doctests(name, modules, [], [text], partial)
    tree = _parsed(name, text)
    kind = "" if name == programs[0] else _framework(tree)  # the solution never goes beside a program
    if not kind:
        files.kept[name] = only_doctests(tree).encode()
        return _doctests(name, modules, *doctests_in(tree), partial)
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
