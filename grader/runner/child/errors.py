"""Where in the student's code something happened."""

import sys
from collections.abc import Container
from typing import Any


def describe(error: BaseException, files: Container[str]) -> dict[str, Any]:
    try:
        message = str(error)[:300]
    except Exception:
        message = ""
    crash: dict[str, Any] = {
        "kind": type(error).__name__,
        "bases": " ".join(base.__name__ for base in type(error).__mro__)[:1000],
        "message": message,
        "name": str(getattr(error, "name", "") or ""),
    }
    places = []
    step = error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if code.co_filename in files:
            places.append((code.co_filename, step.tb_lineno, code.co_name))
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.filename in files:
        places.append((error.filename, error.lineno or 1, ""))
    if isinstance(error, RecursionError):  # where the stack happened to overflow is not the cause
        places = sorted(set(places[-50:]), key=lambda place: (places.count(place) > 5, place))
    if places:
        crash["file"], crash["line"], crash["function"] = places[-1]
    return crash


def here(files: Container[str]) -> dict[str, Any]:
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename not in files:
        frame = frame.f_back
    return {"file": frame.f_code.co_filename, "line": frame.f_lineno} if frame else {}
