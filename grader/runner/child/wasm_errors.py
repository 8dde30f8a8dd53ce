"""The errors of a Python on WebAssembly: which are not the program's own, and how the others are numbered."""

import errno
import sys
from collections.abc import Callable
from types import CodeType, ModuleType

_TOOL = 4  # among those that sys.monitoring leaves free
_ONLY_ON_WINDOWS = {"msvcrt", "nt", "winreg", "winsound", "_winapi"}
_USUAL_NUMBERS = {errno.ENOENT: 2, errno.EEXIST: 17}
_SYSTEM_MODULES = {"os", "signal", "time"}
_SYSTEM_FUNCTIONS = {
    "getlogin",
    "getuid",
    "getppid",
    "kill",
    "pipe",
    "umask",
    "wait",
    "alarm",
    "setitimer",
    "tzset",
}


class _ErrorNumber(int):
    """WebAssembly's own. Programs print it, and compare it, as the number that it is everywhere else."""

    def __repr__(self) -> str:
        return str(_USUAL_NUMBERS[self + 0])

    def __eq__(self, other: object) -> bool:
        return other in (self + 0, _USUAL_NUMBERS[self + 0])

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


def watch_errors(library: str, tell: Callable[[str], None], has_packages: Callable[[], bool]) -> None:
    """The standard library may try something and do without it. What gets beyond it is told, caught or not."""

    def raised(code: CodeType, offset: int, error: BaseException) -> None:
        if isinstance(error, OSError) and type(error.errno) is int and _is_renumbered(error):
            error.errno = _ErrorNumber(error.errno)
            error.args = (error.errno, error.args[1])
        is_inside = code.co_filename.startswith((library, "<frozen"))
        if not is_inside and (lack := _lack_behind(error, has_packages())):
            tell(lack)

    monitoring = vars(sys)["monitoring"]
    monitoring.use_tool_id(_TOOL, "grader")
    monitoring.register_callback(_TOOL, monitoring.events.RAISE, raised)
    monitoring.set_events(_TOOL, monitoring.events.RAISE)


def _is_renumbered(error: OSError) -> bool:
    return (
        type(error) in (FileNotFoundError, FileExistsError)
        and error.errno in _USUAL_NUMBERS
        and len(error.args) == 2
    )


def _lack_behind(error: BaseException, has_packages: bool) -> str:
    """Returns what an installed Python has and this one has not, if that is the cause."""
    kind = type(error)
    if kind is ModuleNotFoundError:
        name = (getattr(error, "name", None) or "").partition(".")[0]
        is_expected = name in sys.stdlib_module_names or has_packages
        return (
            f"module {name.lstrip('_')}"
            if is_expected and name not in {"", *sys.modules, *_ONLY_ON_WINDOWS}
            else ""
        )
    if kind is RuntimeError and "start new thread" in str(error):
        return "threads"
    if kind is OverflowError and any(word in str(error) for word in ("C ssize_t", "C long", "index-sized")):
        return "size"  # of 32 bits here
    if kind is ValueError and "<= sys.maxsize" in str(error):  # from islice
        return "size"
    if kind is RecursionError and str(error).startswith("Stack overflow"):  # not Python's own limit
        return "depth"
    if (
        isinstance(error, AttributeError)
        and error.name in _SYSTEM_FUNCTIONS
        and type(error.obj) is ModuleType
    ):
        return "system" if error.obj.__name__ in _SYSTEM_MODULES else ""
    if kind is OSError and getattr(error, "errno", None) in (errno.ENOSYS, errno.ENOTSUP):
        return "system"
    return "module tzdata" if kind.__name__ == "ZoneInfoNotFoundError" else ""
