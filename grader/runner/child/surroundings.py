"""Makes a run quick, repeatable and like one on its author's computer.

There are no pauses and no shell commands, and chance is drawn from the run's seed.
"""

import _locale
import atexit
import gc
import io
import os
import random
import site
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

from . import console
from .clock import clock

_SCREEN_COMMANDS = ("clear", "cls", "pause", "color", "title", "mode", "chcp")
_OWN_FRAMES = 50  # the grader's, below the program and above a `print`
_BRAZIL = {
    "decimal_point": ",",
    "thousands_sep": ".",
    "grouping": [3, 3, 0],
    "negative_sign": "-",
    "mon_decimal_point": ",",
    "mon_thousands_sep": ".",
    "mon_grouping": [3, 3, 0],
    "currency_symbol": "R$",
    "int_curr_symbol": "BRL ",
    "frac_digits": 2,
    "int_frac_digits": 2,
    **{f"{sign}_{field}": 1 for sign in "pn" for field in ("cs_precedes", "sep_by_space", "sign_posn")},
}
_seed = random.Random.seed
_chance: random.Random = vars(random)["_inst"]


class _World:
    """Stands in for the system's entropy, and counts how often a program turns to it."""

    def __init__(self) -> None:
        self.seed = self.uses = 0
        self.was_drawn_on = False
        self.numpy: Any = None  # its `random` module, if it is on offer

    def randbytes(self, size: int) -> bytes:
        self.uses += 1
        self.was_drawn_on = True
        return random.Random(self.seed << 32 | self.uses).randbytes(size)


_world = _World()


def prepare() -> None:
    site.setquit()  # -S leaves out exit() and quit()
    clock.install()
    vars(os).update(system=lambda command: 0, urandom=_world.randbytes)
    vars(random).update(_urandom=_world.randbytes, seed=lambda *a, **k: _seed_generator(_chance, *a, **k))
    random.Random.seed = _seed_generator  # type: ignore[method-assign,assignment]
    _leave_room_to_recurse()
    _accept_any_locale()
    _ignore_file_modes()


def reseed(seed: int) -> None:
    _world.seed, _world.uses, _world.was_drawn_on = seed, 0, False
    _seed(_chance, seed)
    clock.rewind()
    if _world.numpy:
        _world.numpy.seed(seed)


def luck() -> object:
    """Changes whenever the program draws a random number or reads a clock."""
    return _world.uses, clock.readings, _chance.getstate(), _numpy_state()


def drew() -> bool:
    """Whether the program drew a random number since `reseed`, which leaves the generator at the end of its table."""
    return _world.was_drawn_on or _chance.getstate()[1][-1] != 624 or _numpy_state()[1] != 624


def seed_too(numpy_random: ModuleType) -> None:
    _world.numpy = numpy_random


def _numpy_state() -> tuple[bytes, int]:
    if not _world.numpy:
        return b"", 624
    _, table, position, *_ = _world.numpy.get_state()
    return table.tobytes(), position


def _leave_room_to_recurse() -> None:
    get, put = sys.getrecursionlimit, sys.setrecursionlimit
    put(get() + _OWN_FRAMES)
    vars(sys).update(
        getrecursionlimit=lambda: get() - _OWN_FRAMES,
        setrecursionlimit=lambda limit: put(min(limit + _OWN_FRAMES, 2**31 - 1)),
    )


def _ignore_file_modes() -> None:
    """Confinement refuses to change any file's mode or times, and `shutil.copy` tries. In its own folder it may."""

    def within_the_folder(change: Any) -> Any:
        def changed(path: Any, *args: Any, **options: Any) -> Any:
            is_own = not isinstance(path, int) and os.path.realpath(path).startswith(
                os.environ["HOME"] + os.sep
            )
            return [] if is_own else change(path, *args, **options)

        return changed

    for name in ("chmod", "utime", "listxattr") if sys.platform == "linux" else ():
        setattr(os, name, within_the_folder(getattr(os, name)))


def _accept_any_locale() -> None:
    """Which ones the grading machine has installed must not decide a mark. Brazil's writes numbers its way."""
    conventions, chosen = _locale.localeconv(), ["C"]

    def setlocale(category: int, name: str | None = None) -> str:
        if name is not None and category in (_locale.LC_ALL, _locale.LC_NUMERIC, _locale.LC_MONETARY):
            chosen[0] = name or "C"
        return "C.UTF-8" if name is None and category == _locale.LC_CTYPE else name or chosen[0]

    def localeconv() -> dict[str, Any]:
        return {**conventions, **(_BRAZIL if chosen[0].lower().startswith(("pt", "portuguese")) else {})}

    vars(_locale).update(setlocale=setlocale, localeconv=localeconv)


def _seed_generator(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Seeding from nothing or from the clock asks for unpredictability, which the grader's seed supplies."""
    now = clock.start
    from_clock = isinstance(a, (int, float)) and any(
        now * unit / 1.01 < a < now * unit * 1.01 for unit in (1, 1e3, 1e9)
    )
    if a is None or from_clock or type(a).__name__ == "datetime":
        a = _world.randbytes(8)
    _seed(generator, a, version)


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


def other_threads() -> list[Any]:
    """The threads that Python would wait for at its exit."""
    threading = sys.modules.get("threading")
    if threading is None or not hasattr(threading, "main_thread"):
        return []
    return [one for one in threading.enumerate() if not one.daemon and one is not threading.main_thread()]


def leave_as_python_does() -> None:
    """Waits for threads, calls what was given to `atexit`, and lets objects see their end."""
    getattr(sys.modules.get("threading"), "_shutdown", lambda: None)()
    atexit._run_exitfuncs()
    console.flush()
    sys.modules.pop("__main__", None)
    gc.collect()


def flush_open_files() -> None:
    """As Python does when it exits, for a program that never closes what it writes."""
    for one in gc.get_objects():
        if issubclass(type(one), (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)):
            with suppress(Exception):
                one.flush()
