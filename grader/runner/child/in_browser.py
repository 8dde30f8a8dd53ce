"""A child in a browser's Pyodide. `prepare` runs once, and each run starts from a copy of the memory that it left."""

import _thread
import builtins
import os
import sys
from typing import Any, NoReturn

SCRATCH = "/scratch"
_write = os.write
_stop_file = os.open("/dev/stop", os.O_WRONLY)
_ONLY_ON_WINDOWS = {"msvcrt", "nt", "winreg", "winsound", "_winapi"}
_limits: dict[str, Any] = {}
_session: Any = None


def _stop(ending: str) -> NoReturn:
    """The page drops the run in the middle of this call, so no `except` can get in the way."""
    while True:
        _write(_stop_file, ending.encode(errors="replace"))


def prepare() -> None:
    global _session
    sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != "JsFinder"]
    from . import session
    from .timers import PolledTimer

    vars(session).update(_exit=lambda status: _stop("exited"))
    threading = sys.modules.get("threading")
    for module, name in (
        (_thread, "start_new_thread"),
        (_thread, "start_joinable_thread"),
        (threading, "_start_joinable_thread"),
    ):
        setattr(module or _thread, name, lambda *args, **options: _stop("threads"))
    _session = session.Session(0, _limits, PolledTimer)


def live() -> None:
    limits, has_packages = _session._wire.command()
    _limits.update(limits)
    _notice_missing_modules(has_packages)
    _session.live(SCRATCH, None)


def _notice_missing_modules(has_packages: bool) -> None:
    """One that the teacher's Python has is no fault of the program."""
    real = builtins.__import__

    def importing(name: str, *args: Any, **options: Any) -> Any:
        top = name.partition(".")[0]
        if sys._getframe(1).f_code.co_filename.startswith(("/lib/", "<frozen")):  # it tries, and does without
            return real(name, *args, **options)
        if top == "asyncio":  # it cannot run without waiting
            _stop(f"module {top}")
        try:
            return real(name, *args, **options)
        except ModuleNotFoundError as error:
            missing = (error.name or name).partition(".")[0]
            is_standard = missing in sys.stdlib_module_names
            if missing not in {*sys.modules, *_ONLY_ON_WINDOWS} and (is_standard or has_packages):
                _stop(f"module {top}")
            raise

    builtins.__import__ = importing
