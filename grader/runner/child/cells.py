"""Runs a notebook as a script, a cell at a time, so that a cell which is no part of the program fails alone."""

from collections.abc import Callable
from types import CodeType
from typing import Any

from .stand_ins import NOTEBOOK_NAMES

RESULT = "<result>"  # the value of a cell's last expression

Cell = list[tuple[bool, CodeType]]  # its statements, each after whether it is an import


def run_cells(
    cells: list[Cell],
    names: dict[str, Any],
    activity: Callable[[], tuple[int, int]],
    passed_over: Callable[[Exception], None],
) -> None:
    """`activity` gives the number of keys read so far, and of bytes printed since the last.

    An error ends the run if its cell read a key, or if no sound cell answers the last key.
    """
    errors: list[Exception] = []
    has_answered, result = False, None
    for statements in cells:
        keys, printed = activity()
        error = _run_cell(statements, names, errors)
        keys_after, printed_after = activity()
        value = names.pop(RESULT, None)
        if keys_after > keys:
            has_answered, result = False, None
        if error and keys_after > keys:
            raise _cause(errors)
        if not error:
            has_answered |= printed_after > (0 if keys_after > keys else printed)
            result = result if value is None else value
    if (
        not has_answered
        and result is None
        and any(not isinstance(error, ModuleNotFoundError) for error in errors)
    ):
        raise _cause(errors)
    if not has_answered and result is not None:  # otherwise such values are only the student's trials
        NOTEBOOK_NAMES["display"](result)
    for error in errors:
        passed_over(error)


def _run_cell(statements: Cell, names: dict[str, Any], errors: list[Exception]) -> Exception | None:
    """Returns the error that ended it. Colab has many packages, so a missing one ends only its own statement."""
    for is_import, code in statements:
        try:
            exec(code, names)
        except MemoryError:
            raise
        except Exception as error:
            errors.append(error)
            if not isinstance(error, ModuleNotFoundError) or not is_import:
                return error
    return None


def _cause(errors: list[Exception]) -> Exception:
    """Returns the last error, unless it is for a name that an earlier one may have left without a value."""
    return next((error for error in reversed(errors) if not isinstance(error, NameError)), errors[0])
