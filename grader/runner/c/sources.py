"""What is read from a program's text, and what is changed in it so that it compiles as on its author's computer."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from grader.runner.backends.wasm.c_text import as_windows_bytes

# A parser leaves a macro's body unread, so these are found by pattern.
_NOT_CODE = re.compile(
    r"""(//[^\n]*|/\*.*?(?:\*/|\Z)|\#[ \t]*include[^\n]*)|("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)""",
    re.DOTALL,
)
_LOOSE_FORMAT = re.compile(r"%%|(%[-+#.\d]*)(?:((?:I64|L)(?=[diux]))|ll(?=f))")
_UNDECLARED = re.compile(r"(?:undeclared function|undeclared identifier|unknown type name) '(\w+)'")
_TYPE = r"'([^']*)'(?: \(aka '([^']*)'\))?"
_MISMATCH = re.compile(rf"format specifies type {_TYPE} but the argument has (?:underlying )?type {_TYPE}")
_NOT_A_TEXT = re.compile(
    r"passing '(?:char|(?:int|long|float|double)(?: \*)?)'.* to parameter of type 'const char \*'"
)
# The compiler's warnings that are worth a beginner's time, and the cause that each shows.
_WARNINGS = {
    "more '%' conversions than data arguments": "format-mismatch.count",
    "data argument not used by format string": "format-mismatch.unused",
    "invalid conversion specifier '.'": "format-mismatch.point",
    "using the result of an assignment as a condition": "assignment-in-condition",
    "chained comparison": "chained-comparison",
    "statement has empty body": "empty-block",
    "loop has empty body": "empty-block",
    "result of comparison against a string literal": "text-compared-with-equals",
}
_WIDER = {"LONG_MAX": "LLONG_MAX", "LONG_MIN": "LLONG_MIN", "ULONG_MAX": "ULLONG_MAX", "atol": "atoll"}
_WIDER |= {"labs": "llabs", "strtol": "strtoll", "strtoul": "strtoull", "lround": "llround"}


@lru_cache(maxsize=8)
def tree_of(text: str) -> Node:
    return Parser(Language(tree_sitter_c.language())).parse(text.encode(errors="replace")).root_node


def nodes_in(root: Node) -> Iterator[Node]:
    """Yields every node, in the order of the text."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def included(text: str) -> list[str]:
    """Returns the names of the files that it includes in quotes."""
    return [
        name.replace("\\", "/").removeprefix("./")
        for name in re.findall(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', text)
    ]


def base_name(path: str) -> str:
    """Returns the name by which a file is found, whatever its folder and its capitals."""
    return posixpath.basename(path).lower()


def strings(text: str) -> list[str]:
    return [literal.strip('"') for _, literal in _NOT_CODE.findall(text) if literal.startswith('"')]


def line_with(word: str, text: str) -> int:
    """Returns the first line whose code has a word that matches, or 0."""
    code = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), text)
    found = re.search(rf"\b{word}\b", code)
    return code.count("\n", 0, found.start()) + 1 if found else 0


def _changed(text: str, code: Callable[[str], str], literal: Callable[[str], str]) -> str:
    parts = _NOT_CODE.split(text)  # code, a comment or None, a literal or None, and so on
    parts[::3] = map(code, parts[::3])
    parts[2::3] = [literal(part) if part else "" for part in parts[2::3]]
    return "".join(filter(None, parts))


def as_compiled(text: str) -> bytes:
    """Returns it with one char for each accented letter of a literal, and the standard form of %I64d, %Ld and %llf."""

    def narrowed(literal: str) -> str:
        return as_windows_bytes(_LOOSE_FORMAT.sub(_standard_format, literal)).decode(
            "ascii", "surrogateescape"
        )

    return _changed(text, str, narrowed).encode(errors="surrogateescape")


def _standard_format(found: re.Match[str]) -> str:
    return found[0] if found[0] == "%%" else found[1] + ("ll" if found[2] else "l")


def with_wide_long(text: str) -> str:
    """Returns the program as it would be where a `long` has 64 bits."""

    def code(part: str) -> str:
        part = re.sub(
            r"\blong\b(?:\s+long\b|\s+double\b)?", lambda m: m[0] if m[0] != "long" else "long long", part
        )
        part = re.sub(r"(?<![\w.])(\d+[uU]?|0[xX][\da-fA-F]+[uU]?)[lL](?=[uU]?\b)", r"\1LL", part)
        return re.sub(r"\w+", lambda word: _WIDER.get(word[0], word[0]), part)

    return _changed(text, code, lambda literal: re.sub(r"(%[-+ #*.\d]*)l(?=[diuxXo])", r"\1ll", literal))


def with_declarations(text: str, messages: Sequence[str]) -> str:
    """Returns it with those that gcc does without, given clang's messages about it. No line changes its number."""
    missing = {name for message in messages for name in _UNDECLARED.findall(message)}
    if not missing:
        return text
    functions, heads = definitions(text), dict[str, int]()
    for caller in functions.values():
        for name in filter(missing.__contains__, map(called_by, nodes_in(caller))):
            # gcc lets a function that returns nothing be called before it is defined.
            if name in functions and text_of(functions[name].child_by_field_name("type")) == "void":
                heads.setdefault(name, caller.start_byte)
    raw, start, parts = text.encode(errors="replace"), 0, []
    for name, at in heads.items():
        declarator = _NOT_CODE.sub("", text_of(functions[name].child_by_field_name("declarator")))
        parts += [raw[start:at].decode(), f"void {' '.join(declarator.split())}; "]
        start = at
    lines = (
        line.partition(" // ") for line in Path(__file__).with_name("undeclared.h").read_text().splitlines()
    )
    needed = [line for line, _, names in lines if missing.difference(functions).intersection(names.split())]
    return "\n".join([*needed, *(["#line 1"] if needed else []), "".join([*parts, raw[start:].decode()])])


def definitions(text: str) -> dict[str, Node]:
    """Returns the functions by name, in the order of the text."""
    functions = (node for node in nodes_in(tree_of(text)) if node.type == "function_definition")
    return {name_of(function): function for function in functions}


def name_of(function: Node) -> str:
    while declarator := function.child_by_field_name("declarator"):
        function = declarator
    return text_of(function)


def called_by(node: Node) -> str:
    """Returns the function's name, if the node is a call."""
    return text_of(node.child_by_field_name("function")) if node.type == "call_expression" else ""


def remark_on(warning: str) -> str | None:
    """Returns the cause that a warning shows, and the details for its sentence, with tabs between them."""
    if mismatch := _MISMATCH.search(warning.replace("__size_t", "size_t")):
        wanted, given = mismatch[2] or mismatch[1], mismatch[4] or mismatch[3]
        if _as_stored(wanted) == _as_stored(given):
            return None
        if wanted == "char *" and "*" not in given:  # %c for scanf, or %s for either
            return "format-mismatch.text"
        if wanted.endswith("*") and "*" not in given and wanted != "void *":
            return "missing-ampersand"
        return f"format-mismatch\t{mismatch[1].rstrip(' *') if '*' in given else mismatch[1]}\t{mismatch[3]}"
    if _NOT_A_TEXT.search(warning):
        return "not-a-text"
    return next((cause for words, cause in _WARNINGS.items() if words in warning), None)


def _as_stored(kind: str) -> str:
    """Returns the type without the differences that do no harm."""
    kind = re.sub(r"\b(const|unsigned|signed) ", "", re.sub(r"\(\*\)\[.*", "*", kind))
    return re.sub(r"^long\b(?! (long|double))", "int", kind)
