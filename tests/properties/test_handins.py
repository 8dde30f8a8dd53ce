"""Whatever is handed in, nobody is lost and no program changes its meaning."""

import ast
import os

from hypothesis import given
from hypothesis import strategies as st

from grader.intake import find_handins
from tests.intake.handing import PROGRAM, WANTED, open_bytes, write
from tests.properties.inputs import scratch

CLASHING = ["é", "e\u0301", "é.py", "e\u0301.py", "é.PY", "é.py.py", "é (2)", "é.py (2)", "é (2).py"]
PIECES = [
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"# coding: ",
    b"utf-7",
    b"idna",
    b"unicode_escape",
    b"\0",
    b"\r",
    b"\n",
]
PIECES += [b"\t", b"if a:", b"    ", b"'''", b"import ", b"from .. ", b"\xe7", b"'\\ud800'", b"+2AA-", b"x"]
NESTED = [
    "def f(a):",
    "    for b in a:",
    "        if b:",
    "            c = 1",
    "        d = 2",
    "    return c",
]


@given(st.lists(st.sampled_from(CLASHING), min_size=2, unique=True))
def test_clashing_names_never_merge_two_students(names):
    with scratch() as root:
        write(root, {name if name.lower().endswith(".py") else f"{name}/x.py": PROGRAM for name in names})
        ids = [handin.id for handin in find_handins(root, WANTED).handins]
        assert ids == sorted(set(ids))
        assert len(ids) == len(os.listdir(root))


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=2), max_size=12))
def test_any_bytes_give_usable_text_or_a_refusal(pieces):
    with scratch() as root:
        submission = open_bytes(root, b"".join(pieces))
    assert (submission.entry is None) != (submission.refusal is None)
    if submission.entry:
        assert not {0, 13}.intersection(submission.entry.text.encode())


@given(st.sampled_from([4, 8]), st.sets(st.sampled_from(NESTED)))
def test_any_mixture_of_tabs_that_is_not_doubted_keeps_the_program(width, tabbed):
    lines = [line.replace(" " * width, "\t") if line in tabbed else line for line in NESTED]
    with scratch() as root:
        submission = open_bytes(root, "\n".join(lines))
    if not submission.review:
        assert ast.dump(ast.parse(submission.entry.text)) == ast.dump(ast.parse("\n".join(NESTED)))
