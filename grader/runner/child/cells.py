"""Runs a notebook as a script, a cell at a time, so that a cell which is no part of the program fails alone."""

from collections.abc import Callable
from types import CodeType
from typing import Any

from .stand_ins import NOTEBOOK_NAMES

RESULT = "<result>"  # the value of a cell's last expression

# Of each statement: whether it is an import, the names that it gives a value, and its code.
Cell = list[tuple[bool, list[str], CodeType]]


def run_cells(
    cells: list[Cell],
    names: dict[str, Any],
    activity: Callable[[], tuple[int, int]],
    passed_over: Callable[[Exception], None],
) -> None:
    """`activity` gives the number of keys read so far, and of bytes printed since the last.

    An error ends the run if its cell read a key, or if the last key is left with no answer from a sound cell.
    """
    errors: list[Exception] = []
    causes: dict[str, Exception] = {}  # for each name that an error may have left without a value
    has_answered, result, unanswered = False, None, None
    for cell in cells:
        keys, printed = activity()
        error = _run_cell(cell, names, causes, errors)
        keys_after, printed_after = activity()
        if keys_after > keys:
            if error:
                raise error
            has_answered, result, unanswered, printed = False, None, None, 0
        if printed_after > printed:
            has_answered = error is None
        if error:
            result, unanswered = None, unanswered or error
        elif (value := names.pop(RESULT, None)) is not None and not has_answered:
            result = value
    if not has_answered and result is not None:  # beside a printed answer, such values are only trials
        NOTEBOOK_NAMES["display"](result)
    elif not has_answered and unanswered:
        raise unanswered
    for error in errors:
        passed_over(error)


def _run_cell(
    cell: Cell, names: dict[str, Any], causes: dict[str, Exception], errors: list[Exception]
) -> Exception | None:
    """Returns the error that ended it. Colab has many packages, so a missing one ends only its own statement."""
    for index, (is_import, stored, code) in enumerate(cell):
        try:
            exec(code, names)
        except MemoryError:
            raise
        except Exception as raised:
            error = causes.get(raised.name or "", raised) if isinstance(raised, NameError) else raised
            errors.append(error)
            causes.update(dict.fromkeys(stored, error))
            if not is_import or not isinstance(error, ModuleNotFoundError):
                causes.update((name, error) for _, skipped, _ in cell[index:] for name in skipped)
                return error
    return None
