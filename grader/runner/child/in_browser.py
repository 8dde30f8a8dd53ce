"""A child in a browser's Pyodide. `prepare` runs once, and each run starts from a copy of the memory that it left."""

import errno
import os
import sys
from importlib import import_module
from types import CodeType
from typing import Any, NoReturn

SCRATCH = "/scratch"
_TOOL = 4  # among those that sys.monitoring leaves free
_write = os.write
_stop_file = os.open("/dev/stop", os.O_WRONLY)
_ONLY_ON_WINDOWS = {"msvcrt", "nt", "winreg", "winsound", "_winapi"}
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
    from .watchdog import PolledTimer

    vars(session).update(_exit=lambda status: _stop("exited"))
    for name in ("run", "get_event_loop", "new_event_loop"):  # a loop would have to wait
        setattr(import_module("asyncio"), name, lambda *args, **options: _stop("module asyncio"))
    monitoring = vars(sys)["monitoring"]
    monitoring.use_tool_id(_TOOL, "grader")
    monitoring.register_callback(_TOOL, monitoring.events.RAISE, _raised)
    monitoring.set_events(_TOOL, monitoring.events.RAISE)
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


def _raised(code: CodeType, offset: int, error: BaseException) -> None:
    """The standard library may try something and do without it. What gets beyond it ends the run, caught or not."""
    if not code.co_filename.startswith(("/lib/", "<frozen")) and (lack := _lack_behind(error)):
        _stop(lack)


def _lack_behind(error: BaseException) -> str:
    """What the teacher's Python has and this one has not, if that is the cause."""
    kind = type(error)
    if kind is ModuleNotFoundError:
        name = (getattr(error, "name", None) or "").partition(".")[0]
        is_expected = name in sys.stdlib_module_names or _has_packages
        return f"module {name}" if is_expected and name not in {"", *sys.modules, *_ONLY_ON_WINDOWS} else ""
    if kind is RuntimeError and "start new thread" in str(error):
        return "threads"
    if kind is OverflowError and any(word in str(error) for word in ("C ssize_t", "C long", "index-sized")):
        return "size"  # of 32 bits here
    if kind is ValueError and "<= sys.maxsize" in str(error):  # from islice
        return "size"
    if kind is OSError and getattr(error, "errno", None) in (errno.ENOSYS, errno.ENOTSUP):
        return "system"
    return "module tzdata" if kind.__name__ == "ZoneInfoNotFoundError" else ""
