"""A program in C as the tokens that a disguise leaves alone. It need not compile."""

from __future__ import annotations

from tree_sitter import Node

from grader.languages.language import TEXT, Reading
from grader.runner.c.sources import called_by, name_of, nodes_in, text_of, tree_of

PRINTERS = ("printf", "puts", "putchar")
_NAMES = ("identifier", "field_identifier", "type_identifier", "statement_identifier")
_LAYOUT = frozenset("(),;{}")  # a formatter adds and removes these
_OF_THE_LIBRARY = {"main", "EOF", "stdin", "stdout", "stderr", "FILE", "LC_ALL", "RAND_MAX", "INT_MAX"}


def read(text: str) -> Reading:
    """Includes and what is printed are left out of the words, since the statement dictates them."""
    nodes = list(nodes_in(tree_of(text)))
    defined = {name_of(node) for node in nodes if node.type == "function_definition"}
    fixed = _OF_THE_LIBRARY | ({called_by(node) for node in nodes} - defined)
    reading, left_out_until = Reading(), 0
    for node in nodes:
        line, is_left_out = node.start_point.row + 1, node.start_byte < left_out_until
        if node.type == "comment":
            parts = text_of(node).split("\n")
            reading.comments += [(part.strip("/* \t"), line + offset) for offset, part in enumerate(parts)]
        elif node.type == "string_literal":
            reading.strings.append((text_of(node).strip('"'), line))
        if is_left_out or node.type == "comment":
            continue
        if node.type == "function_definition":
            reading.add("def", line)
            reading.add(name_of(node), line, name_of(node) not in fixed)
        elif node.type in ("preproc_include", "string_literal") or called_by(node) in PRINTERS:
            left_out_until = node.end_byte
            if node.type == "string_literal":
                reading.add(TEXT, line)
        elif _is_a_word(node):
            reading.add(text_of(node).strip(), line, node.type in _NAMES and text_of(node) not in fixed)
    return reading


def _is_a_word(node: Node) -> bool:
    return not node.child_count and node.type not in _LAYOUT and text_of(node).strip() not in ("", "def")
