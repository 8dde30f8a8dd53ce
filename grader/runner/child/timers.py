"""The timers. Each calls a watchdog's `tick` in the main thread, again and again, as a run uses CPU time."""

import builtins
import faulthandler
import signal
import sys
from _thread import interrupt_main, start_new_thread
from collections.abc import Callable
from io import BytesIO
from time import monotonic, process_time, sleep

from .compiler import POLL, TURN

TICK_SECONDS = 0.02
_ALARM = 14
_MOST_TURNS = 64  # between two looks at the clock
_LEAST_SECONDS = 0.001


class SignalTimer:
    """For Linux and macOS."""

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


class CountingTimer:
    """For the sandbox, which nothing can interrupt. The program is compiled to call `TURN` at each turn of a loop,
    and `POLL` when that gives nothing. A loop inside C code is stopped by the grader, without a line."""

    threads = 0

    def __init__(self, tick: Callable[[], None]) -> None:
        self._tick = tick
        self._turns = BytesIO(b"\n" * _MOST_TURNS)  # reading a line costs far less than a Python function
        self._gap = 1
        self._polled = self._due = self._next_tick = 0.0
        vars(builtins).update({TURN: self._turns.readline, POLL: self._poll})

    def set(self, seconds: float) -> None:
        self._next_tick = seconds and process_time() + TICK_SECONDS

    def _poll(self) -> bool:
        before, self._polled = self._polled, monotonic()
        self._gap = min(2 * self._gap + 1, _MOST_TURNS) if self._polled - before < _LEAST_SECONDS else 0
        self._turns.seek(_MOST_TURNS - self._gap)
        if (
            self._next_tick and self._polled > self._due
        ):  # only the host knows the CPU time, and asking is slow
            self._due = self._polled + TICK_SECONDS / 2
            if (now := process_time()) > self._next_tick:
                self._next_tick = now + TICK_SECONDS
                self._tick()
        return True


Timer = type[SignalTimer] | type[PolledTimer] | type[ThreadTimer] | type[CountingTimer]
