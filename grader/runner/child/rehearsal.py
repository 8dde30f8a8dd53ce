"""Runs a small program before any child is made. Python tunes code and fills its caches, and children inherit that."""

import marshal
from binascii import a2b_base64
from typing import Any

from .compiler import compile_files
from .session import Session

_REHEARSALS = 10
_REHEARSED = """
def half(n):
    return n // 2

def play(n):
    n -= int(input("Take: "))
    print("Half of", n, f"is {half(n)}")
    return n

play(5)
"""


def rehearse(session: Session) -> None:
    code = a2b_base64(compile_files([("<rehearsal>", _REHEARSED, ())], False)[0])
    job: dict[str, Any] = {"code": code, "function": "play", "watched": ("half",), "is_alone": True}
    job |= dict.fromkeys(("skipped", "notebooks", "load_keys", "steered", "argv", "writes", "steps"), ())
    job |= dict.fromkeys(("measures_depth", "tracing", "screens"), False)
    for _ in range(_REHEARSALS):
        session.rehearse({**job, "case": (marshal.dumps((5,)), ["1"], 0)})
