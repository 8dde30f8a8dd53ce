"""Says what a Python error means to a beginner."""

from __future__ import annotations

import re

from grader.core.texts import OwnCatalogue
from grader.feedback.failure import Diagnosis
from grader.runner.program import Program
from grader.runner.run import Crash

say = OwnCatalogue("crashes")

_SYNTAX = "SyntaxError IndentationError TabError"
_NUMBER = "'(int|float)'"
# Kinds of exception, a pattern of Python's message, and the diagnosis. The first that fits is used.
_CAUSES = (
    (_SYNTAX, r"Missing parentheses in call to '(print|exec)'|multiple exception types must be", "python-2"),
    ("NameError", r"'(raw_input|xrange|unicode|long)'", "python-2"),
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
        "unsupported operand.*'str'|only concatenate str|not all arguments converted",
        "text-mixed-with-number",
    ),
    ("TypeError", "'str' object cannot be interpreted|can't multiply sequence", "text-mixed-with-number"),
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
    ("ImportError ModuleNotFoundError", "", "missing-module"),
    ("FileNotFoundError", "", "file-not-found"),
    ("PermissionError", "", "not-allowed"),
)


def cause(name: str) -> Diagnosis:
    return Diagnosis(name, say(name))


def diagnose(crash: Crash, program: Program) -> Diagnosis | None:
    top_level_functions = {function.name for function in program.functions if not function.inside}
    if crash.kind == "NameError" and crash.name in top_level_functions:
        return cause("called-before-defined")
    if crash.kind == "NameError" and crash.name in program.global_names:
        return cause("global-not-set")
    for kinds, pattern, name in _CAUSES:
        if crash.kind in kinds.split() and re.search(pattern, crash.message):
            return cause(name)
    return None
