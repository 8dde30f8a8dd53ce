"""Reads the .cases file of Moodle's VPL, as its default evaluator does."""

from __future__ import annotations

import re
from dataclasses import dataclass

from grader.checks.assignment.own_tests.case_check import Reduction, ScriptCase
from grader.checks.compare.given_output import vpl_output
from grader.core.errors import AssignmentError

_ONE_LINE = ("case", "gradereduction", "failmessage", "programarguments", "expectedexitcode", "programtorun")
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ ]+)""")


@dataclass
class _Statement:
    line: int
    tag: str
    value: str


def read_cases(name: str, text: str) -> list[ScriptCase]:
    cases: list[ScriptCase] = []
    for statement in _statements(text):
        if statement.tag == "case" or not cases:
            cases.append(ScriptCase(str(len(cases) + 1), "", []))
        try:
            _apply(statement, cases[-1])
        except ValueError as error:
            raise AssignmentError(f"{name}:{statement.line}: {error}") from None
    if not cases:
        raise AssignmentError(f"{name} holds no cases: each starts with a line such as `case = name`")
    for case in cases:
        if not case.outputs and case.exit_code is None:
            raise AssignmentError(f"{name}: the case {case.name} has no `output =`, so nothing could pass it")
    return cases


def _statements(text: str) -> list[_Statement]:
    """An input or output goes on until the next statement, or until the end mark that was declared for it."""
    statements = []
    marks = {"input": "", "output": ""}
    lines = text.removesuffix("\n").split("\n")
    index = 0
    while index < len(lines):
        tag, number = _tag(lines[index]), index + 1
        parts = [lines[index].partition("=")[2]]
        index += 1
        if tag in ("inputend", "outputend"):
            marks[tag.removesuffix("end")] = parts[0].strip()
            continue
        mark = marks.get(tag or "", "")
        while tag in marks and index < len(lines) and not _is_over(tag, mark, parts[-1], lines[index]):
            parts.append(lines[index])
            index += 1
        value = "\n".join(parts) + ("\n" if tag == "input" else "")
        if tag is not None:
            statements.append(_Statement(number, tag, value.partition(mark)[0] if mark else value))
    return statements


def _tag(line: str) -> str | None:
    """Only its letters count, so `Grade reduction =` is `gradereduction`."""
    before, equals, _ = line.partition("=")
    return re.sub("[^a-z]", "", before.lower()) if equals else None


def _is_over(tag: str, mark: str, last: str, following: str) -> bool:
    if mark:
        return mark in last
    return _tag(following) in (*_ONE_LINE, "output") or (tag, _tag(following)) == ("output", "input")


def _apply(statement: _Statement, case: ScriptCase) -> None:
    tag, value = statement.tag, statement.value.strip()
    if tag == "case":
        case.name = value or case.name
    elif tag == "input":
        case.input += statement.value
    elif tag == "output":
        case.outputs.append(vpl_output(statement.value))
    elif tag == "failmessage":
        case.message = value
    elif tag == "programarguments":
        case.argv = ["".join(groups) for groups in _ARGUMENT.findall(value)]
    elif tag == "expectedexitcode":
        if not re.fullmatch(r"\d{1,3}", value):
            raise ValueError(f"an exit code is a number from 0 to 255, not '{value}'")
        case.exit_code = int(value)
    elif tag == "gradereduction":
        match = re.fullmatch(r"(\d{1,9}(?:[.,]\d+)?|\.\d+) *(%?)", value)
        if not match:
            raise ValueError(
                f"a grade reduction is points or a percentage, such as 1.5 or 25%, not '{value}'"
            )
        case.reduction = Reduction(float(match[1].replace(",", ".")), bool(match[2]))
    elif tag in ("programtorun", "variation"):
        raise ValueError("`program to run` and `variation` are not supported: take this line out")
    else:
        raise ValueError(
            "this line has an = but is no statement of VPL's, such as `case =`, `input =` or `output =`"
        )
