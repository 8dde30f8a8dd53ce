"""Strategies and assertions that the property tests share."""

import tempfile
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from grader.core.errors import InputError

ODD_CHARACTERS = (
    "\0\t\r\n\x1b\x1e\x7f\x85\xa0\xad\u0301\u200b\u202e\u2028\ufeff\uffff²½①٣９İßﷺ😀\"'\\/{}%<>|,;.-#@= "
)
ODD_WORDS = (
    "",
    "..",
    "{0}",
    "%s",
    "\x1b[31m",
    "\r\n",
    "-1",
    "0",
    "1e999",
    "nan",
    "1,000",
    "9" * 30,
    "9" * 5000,
)
odd_text = st.sampled_from(ODD_CHARACTERS) | st.sampled_from(ODD_WORDS) | st.text(max_size=3)
odd_bytes = odd_text.map(str.encode) | st.binary(max_size=12)


@st.composite
def damaged(draw, data):
    """Text or bytes after a few cuts, repeats and insertions."""
    pieces = odd_bytes if isinstance(data, bytes) else odd_text
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        stop = start + draw(st.integers(0, 60))
        part = data[start:stop]
        data = data[:start] + draw(pieces | st.sampled_from([part[:0], part * 2, part * 40])) + data[stop:]
    return data


def perhaps_damaged(data):
    return st.just(data) | damaged(data)


@st.composite
def saved(draw, text):
    """The bytes of a text file, from any editor."""
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    data = text.encode(encoding, "replace")
    return draw(damaged(data)) if draw(st.integers(0, 7)) == 7 else data


@contextmanager
def scratch():
    """A folder for one example. All of a test's examples would share `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def file_of(data, name):
    with scratch() as folder:
        (folder / name).write_bytes(data)
        yield folder / name


def result_or_none(read, *args):
    """None stands for a refusal, which must say something."""
    try:
        return read(*args)
    except InputError as error:
        assert 10 < len(str(error)) < 1_000_000
        return None


@contextmanager
def memory_under(megabytes):
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < megabytes * 2**20
