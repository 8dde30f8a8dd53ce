"""Worker processes that are given one task at a time, so that a death is charged to the right task.

The standard pools either hang or give up on every pending task when one worker dies.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from grader.core.collector import collect_seldom
from grader.core.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TRIES = 2


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[Any], Result],
    tasks: Sequence[Task],
    jobs: int,
    filled: Callable[[Task], Any] | None = None,
) -> Iterator[tuple[Task, Result | None]]:
    """Yields each task with its result as it finishes, or with None if two workers died on it.

    `filled` turns a task into what the worker is sent, when all of those would not fit in memory.
    """
    waiting = deque((task, 1) for task in tasks)
    idle: list[_Worker] = []
    busy: dict[Any, tuple[_Worker, Task, int]] = {}
    finished: list[tuple[Task, Result | None]] = []
    try:
        while waiting or busy or finished:
            while waiting and len(busy) < jobs:
                worker = (
                    idle.pop() if idle else _Worker(work, _free_core(busy.values(), min(jobs, len(tasks))))
                )
                task, attempt = waiting.popleft()
                busy[worker.pipe] = worker, task, attempt
                message = filled(task) if filled else task
                with suppress(OSError):  # a dead worker shows when its answer is read
                    worker.pipe.send(message)
            yield from finished  # only now, so that no worker is idle while the caller saves them
            finished = []
            for pipe in wait(list(busy)) if busy else ():
                worker, task, attempt = busy.pop(pipe)
                try:
                    result = worker.pipe.recv()
                except (EOFError, OSError):
                    worker.stop()
                    if attempt < _TRIES:
                        waiting.appendleft((task, attempt + 1))
                    else:
                        finished.append((task, None))
                    continue
                idle.append(worker)
                if isinstance(result, Exception):
                    raise result
                finished.append((task, result))
    finally:
        for worker in [*idle, *(worker for worker, _, _ in busy.values())]:
            worker.stop()


def _free_core(busy: Iterable[tuple[_Worker, Any, int]], jobs: int) -> int | None:
    """A worker and its child take turns, which is quickest on one core. It pays only when every core has a worker."""
    if sys.platform != "linux" or jobs != usable_cores():
        return None
    return min(os.sched_getaffinity(0) - {worker.core for worker, _, _ in busy}, default=None)


class _Worker:
    def __init__(self, work: Callable[[Any], Any], core: int | None) -> None:
        self.core = core
        # A fork inherits the reference's runs and the compiled templates. It is safe only on Linux.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, theirs, core), daemon=True)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self._process.kill()  # its fork server sees the socket close, and ends the children
        self._process.join()
        self.pipe.close()


def _serve(work: Callable[[Any], Any], pipe: Any, core: int | None) -> None:
    if sys.platform == "linux" and core is not None:
        os.sched_setaffinity(0, {core})
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            task = pipe.recv()
            try:
                result = work(task)
            except InputError as error:
                result = error
            pipe.send(result)


def die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
