"""Calls back in the main thread once a run has used its CPU time, and again and again after that."""

import faulthandler
import signal
import sys
from _thread import interrupt_main, start_new_thread
from collections.abc import Callable
from time import process_time, sleep


def _grace(seconds: float) -> float:
    """Time to trace a loop, after which one inside C code, which no Python handler can reach, is killed."""
    return max(seconds / 5, 0.04)


class SignalTimer:
    def __init__(self, tick: Callable[[], None]) -> None:
        assert sys.platform != "win32"
        signal.signal(signal.SIGPROF, lambda *_: tick())
        faulthandler.register(signal.SIGVTALRM, file=1, all_threads=False, chain=True)

    def set(self, seconds: float) -> None:
        """0 turns it off."""
        signal.setitimer(signal.ITIMER_PROF, seconds, _grace(seconds) / 2)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds and seconds + _grace(seconds))


class ThreadTimer:
    """For Windows. A loop inside C code starves this thread; the grader then stops it, without a line."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self._deadline = self._interval = 0.0
        signal.signal(signal.SIGINT, lambda *_: tick() if self._deadline else None)
        start_new_thread(self._watch, ())

    def set(self, seconds: float) -> None:
        self._interval = _grace(seconds) / 2
        self._deadline = seconds and process_time() + seconds

    def _watch(self) -> None:
        while True:
            sleep(0.01)
            if self._deadline and process_time() > self._deadline:
                self._deadline += self._interval
                interrupt_main()
