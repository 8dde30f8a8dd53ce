"""The programs in C with which `verify` tries an assignment's checks: mutants, and lazy ones."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from grader.languages.c.tokens import PRINTERS
from grader.languages.language import Mutant, Script
from grader.runner.backends.wasm.c_text import as_windows_bytes
from grader.runner.c.sources import called_by, nodes_in, text_of, tree_of

_OPERATORS = {
    "<": "<= >=",
    "<=": "< >",
    ">": ">= <=",
    ">=": "> <",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
}
_OPERATORS |= {
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "%": "/",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
    "/=": "*=",
}
_LAZY = """#include <stdio.h>
#include <string.h>
char given[1000][1000];
int count;
int ask(const char *question) {{ return fputs(question, stdout), fgets(given[count], 1000, stdin) && ++count < 999; }}
int main(int argc, char **argv) {{
    while (count < argc - 1) sprintf(given[count], "%s\\n", argv[count + 1]), count++;
    {}
}}
"""


def mutants_of(source: str) -> list[Mutant]:
    """Returns one for each operator and whole number that can be changed, and each assignment that can go."""
    raw, mutants = source.encode(), []
    for node in nodes_in(tree_of(source)):
        for part, new in _edits(node):
            changed = (raw[: part.start_byte] + new.encode() + raw[part.end_byte :]).decode()
            row = part.start_point.row
            original, mutated = (version.split("\n")[row].strip() for version in (source, changed))
            is_wording = any(called_by(outer) in PRINTERS for outer in _around(node))
            mutants.append(Mutant(row + 1, original, mutated, changed, is_wording))
    return mutants


def _edits(node: Node) -> Iterator[tuple[Node, str]]:
    # A change in an array's size or in the exit code of main is seldom one that a check should see.
    if any(outer.type in ("array_declarator", "preproc_def") for outer in _around(node)):
        return
    operator = node.child_by_field_name("operator")
    if operator and node.type in ("binary_expression", "assignment_expression"):
        yield from ((operator, new) for new in _OPERATORS.get(operator.type, "").split())
    elif node.type == "number_literal" and text_of(node).isdigit() and text_of(node.parent) != "return 0;":
        yield node, str(int(text_of(node)) + 1)
    elif node.type == "expression_statement" and node.start_point.row == node.end_point.row:
        yield from (
            [(node, ";")] if node.children[0].type in ("assignment_expression", "update_expression") else []
        )


def _around(node: Node) -> Iterator[Node]:
    while outer := node.parent:
        yield (node := outer)


def hollow(solution: str) -> str:
    raw = solution.encode()
    for node in reversed(tree_of(solution).children):
        if node.type == "function_definition" and (body := node.child_by_field_name("body")):
            raw = raw[: body.start_byte] + b"{}" + raw[body.end_byte :]
    return raw.decode()


def source_of(script: Script) -> str:
    lines = ['while (ask(""));'] if script.questions is None else []
    lines += [f"ask({_literal(question)});" for question in script.questions or ()]
    if script.echoes:
        lines.append(f"for (int at = {script.echoes.start}; at < {script.echoes.stop} && at < count; at++)")
        lines.append("    fputs(given[at], stdout);")
    lines.append(f"fputs({_literal(script.prints)}, stdout);")
    lines += [
        f'fputs({_literal(text)}, fopen({_literal(name)}, "w"));' for name, text in script.files.items()
    ]
    return _LAZY.format("\n    ".join([*lines, f"return {script.exit_code};"]))


def _literal(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in as_windows_bytes(text)) + '"'
