"""Which of a student's other files belong to a program in C, as they would to its project in Code::Blocks."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping

from grader.runner.c.sources import base_name, definitions, included, name_of, nodes_in, strings, tree_of


def mentioned(file: str, text: str) -> Iterator[str]:
    """Yields the files that it includes, each header's namesake, and the data that it may open."""
    for name in included(text):
        yield (path := posixpath.join(posixpath.dirname(file), name))
        if path.endswith(".h"):
            yield path.removesuffix(".h") + ".c"
    for name in strings(text):
        if not name.lower().endswith((".c", ".h")):
            yield name.replace("\\\\", "\\")


def completing(texts: Mapping[str, str], others: Callable[[], Mapping[str, str]]) -> Iterator[str]:
    """Yields the headers in other folders or capitals, and the files that define what is only declared."""
    headers = {base_name(name) for text in texts.values() for name in included(text)} - set(
        map(base_name, texts)
    )
    defined = {name for text in texts.values() for name in definitions(text)}
    missing = {name for text in texts.values() for name in _declared(text)} - defined
    for name, text in others().items() if headers or missing else ():
        functions = set(definitions(text))
        # One with a main, or with a function that is already there, is another program or an earlier version.
        is_a_part = name.lower().endswith(".c") and functions.isdisjoint({"main", *defined})
        if base_name(name) in headers or (is_a_part and functions & missing):
            headers.discard(base_name(name))
            defined |= functions
            yield name


def _declared(text: str) -> Iterator[str]:
    return (name_of(node) for node in nodes_in(tree_of(text)) if node.type == "function_declarator")
