"""Calls back in the main thread, again and again, as a run uses CPU time."""

import faulthandler
import signal
import sys
from _thread import interrupt_main, start_new_thread
from collections.abc import Callable
from time import process_time, sleep

TICK_SECONDS = 0.02
_ALARM = 14


class SignalTimer:
    threads = 0

    def __init__(self, tick: Callable[[], None]) -> None:
        assert sys.platform != "win32"
        signal.signal(signal.SIGPROF, lambda *_: tick())
        faulthandler.register(signal.SIGVTALRM, file=1, all_threads=False, chain=True)

    def set(self, seconds: float) -> None:
        """After `seconds` the process is killed, since no tick reaches a loop inside C code. 0 turns it off."""
        signal.setitimer(signal.ITIMER_PROF, seconds and TICK_SECONDS, TICK_SECONDS)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


class PolledTimer:
    """For a browser, whose page answers with an alarm each tick when Python asks whether a signal has come."""

    threads = 0

    def __init__(self, tick: Callable[[], None]) -> None:
        self._is_on = False
        signal.signal(_ALARM, lambda *_: tick() if self._is_on else None)

    def set(self, seconds: float) -> None:
        self._is_on = bool(seconds)


class ThreadTimer:
    """For Windows. A loop inside C code starves this thread; the grader then stops it, without a line."""

    threads = 1

    def __init__(self, tick: Callable[[], None]) -> None:
        self._next_tick = 0.0
        signal.signal(signal.SIGINT, lambda *_: tick() if self._next_tick else None)
        start_new_thread(self._watch, ())

    def set(self, seconds: float) -> None:
        self._next_tick = seconds and process_time() + TICK_SECONDS

    def _watch(self) -> None:
        while True:
            sleep(TICK_SECONDS / 2)
            if self._next_tick and process_time() > self._next_tick:
                self._next_tick += TICK_SECONDS
                interrupt_main()


Timer = type[SignalTimer] | type[PolledTimer] | type[ThreadTimer]
