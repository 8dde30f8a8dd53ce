"""Names the likely cause of a Python error or of a wrong value, in a beginner's words."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Sequence
from typing import Any, Protocol

from grader.core.results import SourceFile
from grader.core.texts import OwnCatalogue
from grader.core.texts.parsing import parse
from grader.feedback.failure import Diagnosis
from grader.runner.program import Function
from grader.runner.run import Crash, Run

say = OwnCatalogue("crashes")

_SYNTAX = "SyntaxError IndentationError TabError"
_NUMBER = "'(int|float)'"
# Kinds of exception, a pattern of Python's message, and the diagnosis. The first that fits is used.
_CAUSES = (
    (_SYNTAX, r"Missing parentheses in call to '(print|exec)'|multiple exception types must be", "python-2"),
    ("NameError", r"name '(raw_input|xrange)'", "python-2"),
    ("TabError", "", "mixed-indentation"),
    ("IndentationError", "expected an indented block", "empty-block"),
    ("IndentationError", "", "stray-indentation"),
    (_SYNTAX, "expected ':'", "missing-colon"),
    (_SYNTAX, "never closed|unmatched|does not match", "unbalanced-brackets"),
    (_SYNTAX, "unterminated", "unclosed-text"),
    (_SYNTAX, "Maybe you meant '=='", "assignment-in-condition"),
    (_SYNTAX, r"U\+00A0", "non-breaking-space"),
    (_SYNTAX, "invalid character|non-printable", "foreign-character"),
    (_SYNTAX, "outside (function|loop)|not properly in loop", "misplaced-statement"),
    (_SYNTAX, "", "syntax-error"),
    ("UnboundLocalError", "", "variable-without-value"),
    ("NameError", "", "name-not-defined"),
    ("RecursionError", "", "endless-recursion"),
    ("TypeError AttributeError", "NoneType", "none-used-as-value"),
    (
        "TypeError",
        f"not supported between.*('str' and {_NUMBER}|{_NUMBER} and 'str')",
        "text-compared-with-number",
    ),
    (
        "TypeError",
        f"unsupported operand.*('str' and {_NUMBER}|{_NUMBER} and 'str')",
        "text-mixed-with-number",
    ),
    ("TypeError", r'concatenate str \(not "(int|float)"', "text-mixed-with-number"),
    ("TypeError", "'str' object cannot be interpreted|not all arguments converted", "text-mixed-with-number"),
    ("TypeError", "unsupported operand.*'str' and 'str'|can't multiply sequence", "sums-with-text"),
    ("TypeError", "'(builtin_function_or_method|function)'", "function-not-called"),
    ("TypeError", "positional argument|expected at most|keyword argument", "wrong-arguments"),
    ("TypeError", "not callable", "not-a-function"),
    ("TypeError", r"\(\) takes no arguments$", "no-initialiser"),
    ("TypeError", "'float' object cannot be interpreted|indices must be .*float", "position-not-whole"),
    ("ValueError", r"base 10: ' *-?\d*\.\d+ *'", "decimal-given-to-int"),
    ("ValueError", r"(base 10|to float): ' *-?[\d.]+,\d+ *'", "decimal-comma"),
    ("ValueError", "math domain error|expected a (nonnegative|positive) input", "outside-the-domain"),
    ("ValueError", "invalid literal for int|could not convert string", "text-is-not-a-number"),
    ("ZeroDivisionError", "", "division-by-zero"),
    ("IndexError", "", "index-out-of-range"),
    ("KeyError", "", "key-not-found"),
    ("ImportError", "cannot import name", "missing-imported-name"),
    ("ImportError ModuleNotFoundError", "", "missing-module"),
    ("FileNotFoundError", r": '[^']*[^.][/\\]", "file-not-found.folders"),
    ("FileNotFoundError", "", "file-not-found"),
    ("PermissionError", "", "not-allowed"),
)

_MOST_SYNTAX_ERRORS = 30


def cause(name: str) -> Diagnosis:
    """What follows a dot in `name` chooses among the sentences of one diagnosis."""
    return Diagnosis(name.partition(".")[0], say(name))


class Examined(Protocol):
    """What is known of a student's program without running it."""

    functions: tuple[Function, ...]
    global_names: frozenset[str]
    _sources: Sequence[SourceFile]


def diagnose(crash: Crash, program: Examined) -> Diagnosis | None:
    if _is_raised_on_purpose(crash, program._sources):
        return None
    unbound = re.search(r"'(\w+)'", crash.message) if crash.kind == "UnboundLocalError" else None
    if unbound and unbound[1] in program.global_names:
        return cause("variable-without-value.global")
    top_level_functions = {function.name for function in program.functions if not function.inside}
    if crash.kind == "NameError" and crash.name in top_level_functions:
        return cause("called-before-defined")
    if crash.kind == "NameError" and crash.name in program.global_names:
        return cause("global-not-set.script" if crash.function == "<module>" else "global-not-set")
    if crash.message == "unexpected indent" and _follows_a_one_line_block(crash, program._sources):
        return cause("code-after-colon")
    for kinds, pattern, name in _CAUSES:
        if crash.kind in kinds.split() and re.search(pattern, crash.message):
            return cause(name)
    return None


def _is_raised_on_purpose(crash: Crash, sources: Sequence[SourceFile]) -> bool:
    """After `raise ZeroDivisionError`, nothing was divided by zero."""
    lines = _lines_of(crash.file, sources)
    line = lines[crash.line - 1] if 0 < crash.line <= len(lines) else ""
    return bool(crash.kind and re.search(rf"\braise\s+{re.escape(crash.kind)}\b", line))


def _follows_a_one_line_block(crash: Crash, sources: Sequence[SourceFile]) -> bool:
    earlier = [line.strip() for line in _lines_of(crash.file, sources)[: crash.line - 1]]
    last = next((line for line in reversed(earlier) if line and not line.startswith("#")), "")
    tree = parse(re.sub(r"^el(if|se)\b", lambda found: "if" if found[1] == "if" else "if 1", last))
    return isinstance(tree, ast.Module) and any(hasattr(node, "body") for node in tree.body)


def _lines_of(file: str, sources: Sequence[SourceFile]) -> list[str]:
    return next((source.text.split("\n") for source in sources if source.name == file), [])


def later_errors(source: str) -> list[int]:
    """The lines at which Python stops next, when each line at which it stopped is passed over.

    Python reports only the first syntax error. A beginner should hear of the next ones in the same round.
    """
    lines = source.split("\n")
    found: list[int] = []
    while len(found) <= _MOST_SYNTAX_ERRORS:
        line = _first_error("\n".join(lines))
        if not max(found, default=0) < line <= len(lines):
            break
        found.append(line)
        text = lines[line - 1]
        is_unbalanced = sum(map(text.count, "([{")) != sum(map(text.count, ")]}"))
        if is_unbalanced and text.rstrip().endswith(("(", "[", ",")):
            break  # the statement goes on, and its other lines would look wrong without this one
        following = next((other for other in lines[line:] if other.strip()), "")
        opens_a_block = len(_indentation(following)) > len(_indentation(text))
        lines[line - 1] = _indentation(text) + ("if True:" if opens_a_block else "pass")
    return found[1:]


def _first_error(source: str) -> int:
    """Its line; 0 for none, or for one of indentation, which passing over a line may itself cause."""
    error = parse(source)
    if not isinstance(error, SyntaxError) or isinstance(error, IndentationError):
        return 0
    return error.lineno or 0


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def usual_cause(
    run: Run, expected: Any, every: Sequence[tuple[Run, Any]], tree: ast.Module
) -> Diagnosis | None:
    """The cause that a wrong value shows by itself. `every` has each call made, with the value expected of it."""
    if run.value is None and any(other.value is not None for other, _ in every):
        return cause("path-without-return.none" if _returns_a_value(run, tree) else "path-without-return")
    if run.value is None:
        return cause(f"returns-nothing{_why_nothing(run, every, tree)}")
    if isinstance(run.value, str) and type(expected) in (int, float):
        return cause("returns-text")
    is_reordered = isinstance(expected, dict) and run.value == expected and list(run.value) != list(expected)
    return cause("other-order") if is_reordered else None


def _returns_a_value(run: Run, tree: ast.Module) -> bool:
    """Whether the call ended at a `return` with something after it."""
    end = run._trail.acts[-1].line if run._trail and run._trail.acts else 0
    returns = (node for node in ast.walk(tree) if isinstance(node, ast.Return) and node.value)
    return any(node.lineno <= end <= (node.end_lineno or 0) for node in returns)


def _prints(run: Run, expected: Any) -> bool:
    return bool(str(expected) and re.search(rf"(?<!\w){re.escape(str(expected))}(?!\w)", run.output))


def _why_nothing(run: Run, every: Sequence[tuple[Run, Any]], tree: ast.Module) -> str:
    if all(_prints(*call) for call in every if call[1] is not None):  # in one call it could be chance
        return ".printed"
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == run.function:
            has_one = any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
            return ".none" if has_one else ""
    return ".none"


def pattern_in(wrong: Sequence[tuple[Any, Any]], cases: int) -> Diagnosis | None:
    """The error that all the (value, expected) pairs share. One case, or a few among many, may fit by chance."""
    are_numbers = all(
        type(n) is int or (type(n) is float and math.isfinite(n)) for pair in wrong for n in pair
    )
    if not are_numbers or 2 * len(wrong) < cases or any(value == expected for value, expected in wrong):
        return None
    if len({value for value, _ in wrong}) < 2:  # one answer to everything follows no pattern
        return None
    if all(value in (math.floor(expected), int(expected)) for value, expected in wrong):
        return cause("loses-decimals")
    for step, name in ((1, "one-too-many"), (-1, "one-too-few")):
        if all(value == expected + step for value, expected in wrong):
            return cause(name)
    return None
