"""A child in a browser's Pyodide. `prepare` runs once, and each run starts from a copy of the memory that it left."""

import os
import sys
from importlib import import_module
from typing import Any, NoReturn

SCRATCH = "/scratch"
_write = os.write
_stop_file = os.open("/dev/stop", os.O_WRONLY)
# Any other is compiled anew for each key of each dialogue.
_COMMON = ("locale", "datetime", "decimal", "fractions", "statistics", "csv", "calendar", "unicodedata")
_limits: dict[str, Any] = {}
_session: Any = None
_has_packages = False  # the assignment offers some


def _stop(ending: str) -> NoReturn:
    """The page drops the run in the middle of this call, so no `except` can get in the way."""
    while True:
        _write(_stop_file, ending.encode(errors="replace"))


def prepare() -> None:
    global _session
    sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != "JsFinder"]
    from . import session
    from .surroundings import quieten_subprocess
    from .timers import PolledTimer
    from .wasm_errors import watch_errors

    vars(session).update(_exit=lambda status: _stop("exited"))
    for name in ("run", "get_event_loop", "new_event_loop"):  # a loop would have to wait
        setattr(import_module("asyncio"), name, lambda *args, **options: _stop("module asyncio"))
    watch_errors("/lib/", _stop, lambda: _has_packages)
    _session = session.Session(0, _limits, PolledTimer)
    # Pyodide imported these two before the session could change what they use.
    quieten_subprocess(import_module("subprocess"))
    sys.modules.pop("locale", None)
    for name in _COMMON:
        import_module(name)
    vars(sys).update(maxsize=2**63 - 1)  # programs take it for a number above any other
    _lock_folders()


def _lock_folders() -> None:
    """Only the scratch folder is new in each run, so nothing may be left in another."""
    for folder, inner, _ in os.walk("/"):
        inner[:] = set(inner) - {"proc", "scratch"}
        os.chmod(folder, 0o555)


def live() -> None:
    global _has_packages
    limits, _has_packages = _session._wire.command()
    _limits.update(limits)
    _session.live(SCRATCH, None)
