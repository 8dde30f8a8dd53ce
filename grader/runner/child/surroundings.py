"""Makes a run quick and repeatable: no pauses, no shell commands, and chance drawn from the grader's seed."""

import os
import random
import site
import sys
import time
from types import ModuleType
from typing import Any

_SCREEN_COMMANDS = ("clear", "cls", "pause", "color", "title", "mode", "chcp")
_seed = random.Random.seed
_now = time.time


class _Entropy:
    """Stands in for the system's. Few programs draw on it, so it is seeded on first use."""

    pending: int | None = 0
    _generator = random.Random(0)

    def randbytes(self, size: int) -> bytes:
        if self.pending is not None:
            _seed(self._generator, self.pending)
            self.pending = None
        return self._generator.randbytes(size)


_entropy = _Entropy()


def prepare() -> None:
    site.setquit()  # -S leaves out exit() and quit()
    sys.path[:] = [folder for folder in sys.path if folder]
    _skip_pauses()
    vars(os).update(system=lambda command: 0, urandom=_entropy.randbytes)
    vars(random).update(
        _urandom=_entropy.randbytes, seed=lambda *a, **k: _seed_generator(vars(random)["_inst"], *a, **k)
    )
    random.Random.seed = _seed_generator  # type: ignore[method-assign,assignment]


def reseed(seed: int) -> None:
    _entropy.pending = seed + 1
    _seed(vars(random)["_inst"], seed)


def _seed_generator(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Seeding from nothing or from the clock asks for unpredictability, which the grader's seed supplies."""
    now = _now()
    from_clock = isinstance(a, (int, float)) and any(
        now * unit / 1.01 < a < now * unit * 1.01 for unit in (1, 1e3, 1e9)
    )
    if a is None or from_clock or type(a).__name__ == "datetime":
        a = _entropy.randbytes(8)
    _seed(generator, a, version)


def _skip_pauses() -> None:
    """The clocks jump ahead instead, and a little at each reading, so a wait in a loop ends at once too."""
    skipped = 0.0

    def sleep(seconds: float) -> None:
        nonlocal skipped
        skipped += seconds

    def hurried(clock: Any) -> Any:
        def read() -> Any:
            sleep(0.001)
            return clock() + skipped

        return read

    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, hurried(getattr(time, name)))
    vars(time)["sleep"] = sleep


def quieten_subprocess(module: ModuleType) -> None:
    """Clearing the screen through `subprocess` does nothing, as it does through `os.system`."""

    def quiet(original: Any, result: object) -> Any:
        def run(args: Any, *more: Any, **options: Any) -> Any:
            words = args.split() if isinstance(args, str) else list(args)
            return (
                result
                if any(word in _SCREEN_COMMANDS for word in words[:3])
                else original(args, *more, **options)
            )

        return run

    for name, result in (("call", 0), ("check_call", 0), ("run", module.CompletedProcess("", 0))):
        setattr(module, name, quiet(getattr(module, name), result))
