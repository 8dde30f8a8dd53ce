"""What the fuzzers share. FUZZ multiplies their rounds, and FUZZ_SEED chooses other inputs."""

import os
import random
import traceback
import tracemalloc
from contextlib import contextmanager

import pytest

from grader.errors import InputError

TIMES = int(os.environ.get("FUZZ", "1"))
SEED = os.environ.get("FUZZ_SEED", "0")
ODD = (
    *"\0\t\r\n\x1b\x1e\x7f\x85\xa0\xad\u0301\u200b\u202e\u2028\ufeff\uffff²½①٣９İßﷺ😀\"'\\/{}%<>|,;.-#@=",
    *(
        "",
        " ",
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
    ),
)


def fuzz(rounds, attempt):
    """Calls `attempt(chance)` with a generator of its own each round. Names the first round of each fault."""
    faults = {}
    for number in range(rounds * TIMES):
        try:
            attempt(random.Random(f"{SEED}/{number}"))
        except Exception as error:
            place = tuple(
                (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
            )
            trace = traceback.format_exc(limit=-3)[:2000]
            faults.setdefault((place, str(error)[:100]), f"FUZZ_SEED={SEED}, round {number}: {trace}")
    if faults:
        pytest.fail("\n".join(list(faults.values())[:20]), pytrace=False)


def mutated(chance, data, pieces=ODD):
    """Text or bytes after a few cuts, repeats and insertions."""
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randint(0, len(data))
        stop = start + chance.choice((0, 1, 1, 2, 4, 12, 60))
        piece = chance.choice(pieces)
        if isinstance(data, bytes):
            piece = chance.choice((piece.encode(), chance.randbytes(stop - start), b"\xff" * (stop - start)))
        part = data[start:stop]
        data = data[:start] + chance.choice((piece, piece, part[:0], part * 2, part * 40)) + data[stop:]
    return data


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
