"""The date and time that programs see: the same in every run, so that an answer may hold them."""

import gc
import sys
import time
from importlib import import_module
from typing import Any

_STEP = 0.001  # seconds, at each reading, so that a wait in a loop ends at once
_STEADY_READINGS = 50  # a program that reads more is waiting for the clock, so the real one's pace counts too
_FRACTION = 0.000625  # of a second; without one, a datetime is printed in another form
_stopwatch, _sleep = time.monotonic, time.sleep
_real = dict(vars(time))


class Clock:
    """Its methods stand in for those of `time`. Unlike functions, they stay unbound in a class, as in logging's."""

    def __init__(self) -> None:
        self.start = 0.0
        self.readings = 0  # of any clock, ever
        self._elapsed = self._skipped = self._last_read = 0.0
        self._steps = 0

    def install(self) -> None:
        for name in ("time", "time_ns", "sleep", "localtime", "gmtime", "ctime", "asctime", "strftime"):
            setattr(time, name, getattr(self, name))
        for name in ("monotonic", "perf_counter"):
            setattr(time, name, self._hurried(_real[name]))
        self._install_in_datetime()

    def rewind(self) -> None:
        self._elapsed, self._steps = 0.0, 0

    def time(self) -> float:
        self.readings += 1
        self._steps += 1
        before, self._last_read = self._last_read, _stopwatch()
        waited = self._last_read - before if self._steps > _STEADY_READINGS else 0
        self._elapsed += max(_STEP, waited)
        return self.start + self._elapsed

    def _moment(self) -> float:
        """Moves in tenths of a second, so a printed date does not show how often the clock was read."""
        self.time()
        return self.start + int(self._elapsed * 10) / 10 + _FRACTION

    def time_ns(self) -> int:
        return round(self.time() * 1e6) * 1000

    def sleep(self, seconds: float) -> None:
        end = self._elapsed + seconds
        if getattr(sys.modules.get("threading"), "active_count", int)() > 1:
            _sleep(seconds)  # pauses decide the order in which threads act
            self._last_read = _stopwatch()
        else:
            self._skipped += seconds
        self._elapsed = max(self._elapsed, end)

    def localtime(self, seconds: float | None = None, /) -> Any:
        return _real["localtime"](self.time() if seconds is None else seconds)

    def gmtime(self, seconds: float | None = None, /) -> Any:
        return _real["gmtime"](self.time() if seconds is None else seconds)

    def ctime(self, seconds: float | None = None, /) -> Any:
        return _real["ctime"](self.time() if seconds is None else seconds)

    def asctime(self, *moment: Any) -> Any:
        return _real["asctime"](*moment or [self.localtime()])

    def strftime(self, pattern: str, /, *moment: Any) -> Any:
        return _real["strftime"](pattern, *moment or [self.localtime()])

    def _hurried(self, stopwatch: Any) -> Any:
        """Returns one that jumps over pauses. It keeps its real pace, on which the timeouts of threads rely."""

        def read() -> Any:
            self.readings += 1
            self._skipped += _STEP
            return stopwatch() + self._skipped

        return read

    def _install_in_datetime(self) -> None:
        """Its classes refuse new attributes, and subclasses would show in `type`, in `repr` and to pandas."""
        module = import_module("_datetime")

        def today(cls: Any) -> Any:
            return cls.fromtimestamp(self._moment())

        def now(cls: Any, tz: Any = None) -> Any:
            return cls.fromtimestamp(self._moment(), tz)

        def utcnow(cls: Any) -> Any:
            return now(cls, module.timezone.utc).replace(tzinfo=None)

        for kind, method in ((module.date, today), (module.datetime, now), (module.datetime, utcnow)):
            (attributes,) = gc.get_referents(vars(kind))
            attributes[method.__name__] = classmethod(method)
        getattr(sys, "_clear_internal_caches", getattr(sys, "_clear_type_cache", int))()


clock = Clock()
