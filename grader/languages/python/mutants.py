"""Copies of a program with one small fault each, made by editing its text so that one line differs."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate, pairwise

from grader.core.texts.parsing import parse
from grader.languages.language import Mutant

Edit = tuple[int, int, str]  # the bytes from one offset to another, and the text that replaces them

_MARK = "XX"
_OPERATORS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Lt: ("<=", ">="),
    ast.LtE: ("<", ">"),
    ast.Gt: (">=", "<="),
    ast.GtE: (">", "<"),
    ast.Eq: ("!=",),
    ast.NotEq: ("==",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
    ast.Is: ("is not",),
    ast.IsNot: ("is",),
    ast.Add: ("-",),
    ast.Sub: ("+",),
    ast.Mult: ("+",),
    ast.Div: ("//", "*"),
    ast.FloorDiv: ("/", "%"),
    ast.Mod: ("//",),
    ast.Pow: ("*",),
    ast.And: ("or",),
    ast.Or: ("and",),
}
_OPPOSITES = {"min": "max", "max": "min"}
_DELETABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Raise, ast.Break, ast.Continue, ast.Delete)
_UNMUTATED_FIELDS = ("annotation", "returns", "type_params", "format_spec")
_COMMENT_OR_OPERATOR = re.compile(rb"#[^\n]*|([^\s()\\#]+(?:[ \t]+(?:in|not)\b)?)")


def mutants_of(source: str, blank_lines_count: bool = True) -> list[Mutant]:
    """The mutants, in the order of their lines. Each compiles, and differs from the program and from every other."""
    tree = ast.parse(source)
    text = _Text(source)
    keep_blank_lines = not blank_lines_count and _always_ends_its_lines(tree)
    seen, mutants = {ast.dump(tree)}, []
    shown, raised = _presentation(tree), _error_messages(tree)
    for node in _code(tree):
        if keep_blank_lines and _prints_a_blank_line(node):
            continue
        for start, end, new in _edits(node, text):
            if b"\n" in text.raw[start:end]:
                continue
            changed = (text.raw[:start] + new.encode() + text.raw[end:]).decode()
            meaning = _meaning(changed)
            if meaning and meaning not in seen:
                seen.add(meaning)
                row = text.raw.count(b"\n", 0, start)
                original, mutated = (version.split("\n")[row].strip() for version in (source, changed))
                is_wording = node in shown or _MARK in new
                mutants.append(Mutant(row + 1, original, mutated, changed, is_wording, node in raised))
    return sorted(mutants, key=lambda mutant: mutant.line)


def _presentation(tree: ast.AST) -> set[ast.AST]:
    """The statements that print, the prompts, and the decimals given to `round`."""
    nodes: set[ast.AST] = set()
    for node in ast.walk(tree):
        if _calls(node, "input") or (isinstance(node, ast.Expr) and _calls(node.value, "print")):
            nodes.update(ast.walk(node))
        elif isinstance(node, ast.Call) and _calls(node, "round"):
            nodes.update(node.args[1:])
    return nodes


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def _error_messages(tree: ast.AST) -> set[ast.AST]:
    nodes: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            for argument in node.exc.args:
                is_text = isinstance(argument, ast.Constant) and isinstance(argument.value, str)
                nodes.update([argument] if is_text or isinstance(argument, ast.JoinedStr) else [])
    return nodes


class _Text:
    """`ast` counts columns in UTF-8 bytes."""

    def __init__(self, source: str) -> None:
        self.raw = source.encode()
        self._starts = [0, *accumulate(len(line) + 1 for line in self.raw.split(b"\n"))]

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def of(self, node: ast.expr) -> str:
        return self.raw[slice(*self.span(node))].decode(errors="replace")

    def holds(self, node: ast.expr) -> bool:
        """Before Python 3.12, the place given for an expression in an f-string may be wrong."""
        return _meaning(f"({self.of(node)})") == _meaning(f"({ast.unparse(node)})")


def _meaning(source: str) -> str | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(source)
            compile(tree, "<mutant>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return None
    return ast.dump(tree)


def _code(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but docstrings, annotations and the literal pieces of f-strings."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            piece = isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)
            if isinstance(child, ast.AST) and field not in _UNMUTATED_FIELDS and not piece:
                yield from _code(child)


def _edits(node: ast.AST, text: _Text) -> Iterator[Edit]:
    if isinstance(node, ast.FormattedValue) or (isinstance(node, ast.expr) and not text.holds(node)):
        return
    yield from _operators(node, text)
    if isinstance(node, ast.If | ast.While | ast.IfExp | ast.comprehension):
        for test in node.ifs if isinstance(node, ast.comprehension) else [node.test]:
            if not isinstance(test, ast.Constant | ast.UnaryOp) and not _is_one_comparison(test):
                yield from [(*text.span(test), f"not ({text.of(test)})")] if text.holds(test) else []
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
        yield *text.span(node), re.sub(r"^(not|-)\s*", "", text.of(node))
    elif isinstance(node, ast.Name) and node.id in _OPPOSITES and isinstance(node.ctx, ast.Load):
        yield *text.span(node), _OPPOSITES[node.id]
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield *text.span(node), str(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        for step in (1, -1):
            yield *text.span(node), repr(round(node.value + step, 12))
    elif isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        yield from _messages(node, text)
    elif isinstance(node, ast.Return):
        yield (*text.span(node.value), "None") if node.value else (*text.span(node), "pass")
    elif isinstance(node, _DELETABLE) or (isinstance(node, ast.AnnAssign) and node.value):
        yield *text.span(node), "pass"


def _is_one_comparison(test: ast.expr) -> bool:
    """Swapping its operator already negates it."""
    return isinstance(test, ast.Compare) and len(test.ops) == 1


def _operators(node: ast.AST, text: _Text) -> Iterator[Edit]:
    operators: list[ast.AST]
    if isinstance(node, ast.Compare):
        operands, operators = [node.left, *node.comparators], [*node.ops]
    elif isinstance(node, ast.BoolOp):
        operands, operators = node.values, [node.op] * (len(node.values) - 1)
    elif isinstance(node, ast.BinOp):
        operands, operators = [node.left, node.right], [node.op]
    elif isinstance(node, ast.AugAssign):
        operands, operators = [node.target, node.value], [node.op]
    else:
        return
    suffix = "=" if isinstance(node, ast.AugAssign) else ""
    for (left, right), operator in zip(pairwise(operands), operators, strict=True):
        between = _COMMENT_OR_OPERATOR.finditer(text.raw, text.span(left)[1], text.span(right)[0])
        for found in [match for match in between if match[1]][:1]:
            for other in _OPERATORS.get(type(operator), ()):
                yield *found.span(), other + suffix


def _messages(node: ast.Constant | ast.JoinedStr, text: _Text) -> Iterator[Edit]:
    """Puts a mark at the start of each line of the string's own text, so that each line of a menu is tried."""
    start, end = text.span(node)
    written, pieces = text.of(node), _pieces(node)
    if isinstance(node, ast.Constant) and not pieces[0].strip():
        yield start, end, f'"{_MARK}"'
    cursor = 0
    for index, piece in enumerate(pieces):
        for line in re.finditer(r"(\S)[^\n]*", piece):
            marked = piece[: line.start()] + _MARK + piece[line.start() :]
            wanted = [*pieces[:index], marked, *pieces[index + 1 :]]
            # Quotes, escapes and braces hide where a character was written, so each place is tried.
            for at in (at for at in range(cursor, len(written)) if written[at] in (line[1], "\\")):
                if _pieces_in(written[:at] + _MARK + written[at:]) == wanted:
                    cursor, offset = at, start + len(written[:at].encode())
                    yield offset, offset, _MARK
                    break


def _pieces(node: ast.expr) -> list[str]:
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _pieces_in(literal: str) -> list[str]:
    match parse(f"({literal})"):
        case ast.Module([ast.Expr(value)]):
            return _pieces(value)
    return []


def _prints_a_blank_line(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and ast.unparse(node) == "print()"


def _always_ends_its_lines(tree: ast.AST) -> bool:
    """Otherwise a bare `print()` may be what ends a line."""
    return not any(
        (isinstance(node, ast.keyword) and node.arg in ("end", None))
        or (isinstance(node, ast.Attribute) and node.attr == "stdout")
        or (isinstance(node, ast.alias) and node.name == "stdout")
        for node in ast.walk(tree)
    )
