"""A child in the WebAssembly sandbox. `prepare` runs in the build, and each run starts from the memory that it left."""

import errno
import gc
import os
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from . import wasm_files, wire
from .wasm_errors import watch_errors

SCRATCH, LIBRARY = "/scratch", "/python"  # where the host puts them
# Any other is loaded anew in each run that imports it.
_COMMON = "asyncio calendar csv datetime decimal fractions locale pathlib statistics string unicodedata"
_DIRECTIVES = {"%k": "%_H", "%l": "%_I", "%P": "%p"}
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
    vars(time).update(strftime=_forgiving(time.strftime))
    wasm_files.install()
    vars(sys).update(maxsize=2**63 - 1)  # programs take it for a number above any other
    from .session import Session
    from .stand_ins import Idle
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
    vars(import_module("platform")).update(system=lambda: "Linux")
    import_module("sysconfig").get_config_vars()  # which it finds by the true name of the system
    sys.modules["readline"] = Idle("readline")  # it changes nothing that a check can see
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
    vars(sys).update(platform="linux")  # programs choose among the three systems that they know
    sys.modules["asyncio"]._set_running_loop(None)  # componentize-py has set one of its own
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


def _forgiving(strftime: Callable[..., str]) -> Callable[..., str]:
    """WebAssembly's gives nothing at all for a pattern with one directive that it does not know."""

    def expanded(pattern: str, *moment: Any) -> str:
        def one(found: re.Match[str]) -> str:
            text = strftime(_DIRECTIVES.get(found[0], found[0].replace("#", "")), *moment) or found[0]
            return text.lower() if found[0] == "%P" else text

        return strftime(pattern, *moment) or re.sub(r"%[-_0#]?.?", one, pattern)

    return expanded
