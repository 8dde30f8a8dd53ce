"""A child in the WebAssembly sandbox. `prepare` runs in the build, and each run starts from the memory that it left."""

import builtins
import errno
import gc
import io
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from . import wire
from .wasm_errors import watch_errors

SCRATCH, LIBRARY = "/scratch", "/python"  # where the host puts them
# Any other is loaded anew in each run that imports it.
_COMMON = "asyncio calendar csv datetime decimal fractions locale pathlib statistics string unicodedata"
_LARGER_THAN_ANY_GAP = 2 << 20
_limits: dict[str, Any] = {}
_session: Any = None
_filling: tuple[Any, ...] = ()


def prepare(
    receive: Callable[[], str],
    send: Callable[[str], None],
    cpu_seconds: Callable[[], float],
    packages: list[str],
) -> None:
    """The three functions are the host's."""
    global _session

    def write(fd: int, data: bytes) -> int:
        if _limits:  # in the build there is no host
            send(data.decode("latin-1"))
        return len(data)

    vars(time).update(process_time=lambda: cpu_seconds() if _limits else 0.0)
    vars(wire).update(read=_reader(receive), write=write)
    vars(builtins).update(open=_with_null_device(open))
    vars(sys).update(maxsize=2**63 - 1)  # programs take it for a number above any other
    from .session import Session
    from .surroundings import quieten_subprocess
    from .timers import CountingTimer

    _session = Session(0, _limits, CountingTimer)
    if packages:
        _session.preload({"modules": {}, "readable": [], "preloaded": packages}, LIBRARY)
    for name in _COMMON.split():
        import_module(name)
    for kind in ("doctest", "unittest", *(["pytest"] if "pytest" in sys.modules else [])):
        import_module(f".{kind}_suite", __package__)
    quieten_subprocess(import_module("subprocess"))
    vars(os).update(fork=_fork)  # only now, or those modules would expect all that goes with it
    vars(os).update(get_terminal_size=lambda fd=1: os.terminal_size((80, 24)))
    vars(import_module("getpass")).update(getpass=_getpass)
    for name in ("_make_self_pipe", "_close_self_pipe", "_write_to_self"):  # no thread will wake a loop
        setattr(import_module("asyncio.selector_events").BaseSelectorEventLoop, name, lambda loop: None)


def settle() -> None:
    """Leaves the memory so that a run has few pages to write to, each of which must be copied for it."""
    global _filling
    from .rehearsal import rehearse

    sys.path[:] = [LIBRARY, f"{LIBRARY}/site-packages"]
    sys.dont_write_bytecode = True
    watch_errors(f"{LIBRARY}/", _session.lacks, lambda: False)
    rehearse(_session)
    gc.collect()
    gc.disable()
    # New objects would go into the gaps that imports have left on every page, so those are filled.
    end = id(bytes(_LARGER_THAN_ANY_GAP))
    for size in (4096, 1024, 256, 64, 32, 16, 8, 4, 2, 1):
        _filling = (_filling,) * size
        while id(_filling) < end:
            _filling = (_filling,) * size
    gc.freeze()
    gc.enable()


def live() -> None:
    _limits.update(_session._wire.command())
    _session.live(SCRATCH, None)


def _reader(receive: Callable[[], str]) -> Callable[[int, int], bytes]:
    """Bytes come as text, which the host passes whole, where it would convert a list item by item."""
    unread = bytearray()

    def read(fd: int, size: int) -> bytes:
        if not unread:
            unread.extend(receive().encode("latin-1"))
        data = bytes(unread[:size])
        del unread[:size]
        return data

    return read


def _fork() -> int:
    sys.audit("os.fork")  # which the limit on processes hears
    raise OSError(errno.ENOTSUP, os.strerror(errno.ENOTSUP))


def _getpass(prompt: str = "Password: ", stream: object = None) -> str:
    """As on a terminal. Python's own would first print a warning that there is none."""
    sys.stderr.write(prompt)
    key = input()
    sys.stderr.write("\n")
    return key


class _Null(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)


def _with_null_device(original: Any) -> Any:
    def open_file(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if file != os.devnull:
            return original(file, mode, *args, **options)
        return _Null() if "b" in mode else io.TextIOWrapper(_Null(), "utf-8")

    return open_file
