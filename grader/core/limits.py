"""What one run of a program may use. Honest first-year work needs a small fraction of each."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.core.errors import InputError, explain, suggestion

_LEAST = {"memory_mb": 64, "cpu_seconds": 0.01, "wall_seconds": 0.1}  # below these, Python itself fails
_MOST = 10**9


@dataclass(frozen=True)
class Limits:
    source_bytes: int = 256_000
    cpu_seconds: float = 5
    wall_seconds: float = 20  # only a backstop, for a program that waits without using the CPU
    memory_mb: int = 256
    output_bytes: int = 64_000
    prompts: int = 500
    processes: int = 1
    scratch_mb: int = 16


def read_limits(values: Mapping[str, object]) -> dict[str, Any]:
    """Some limits by name, as a file, a flag or an assignment gives them."""
    known, numbers = vars(Limits()), {}
    for name, value in values.items():
        if name not in known:
            raise InputError(explain("limit.unknown", name=name, hint=suggestion(name, known)))
        whole, least = not name.endswith("_seconds"), _LEAST.get(name, 1)
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not least <= number <= _MOST or (whole and not number.is_integer()):
            kind = explain("type.whole" if whole else "type.number")
            raise InputError(
                explain("limit.value", name=name, kind=kind, least=least, most=_MOST, value=value)
            )
        numbers[name] = int(number) if number.is_integer() else number
    return numbers
