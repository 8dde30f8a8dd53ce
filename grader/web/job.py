"""A run of `grader grade` in a process of its own, since a server's threads must not fork."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, RunnerError
from grader.core.settings import Settings
from grader.grading.pool import die_with_parent
from grader.grading.whole_class import Outcome, Progress

Times = dict[Path, int | None]


def times_of(files: Iterable[Path]) -> Times:
    return {file: os.stat(file).st_mtime_ns if os.path.isfile(file) else None for file in files}


@dataclass(frozen=True)
class Graded:
    outcome: Outcome
    settings: Settings
    read: Times  # of the inputs, before the run
    written: Times  # of the files that it left


Grader = Callable[[Sequence[str], Progress], Graded]  # given the command's arguments


class Job:
    def __init__(self, grader: Grader, arguments: Sequence[str]) -> None:
        self.done = self.total = 0
        self.result: Graded | str | None = None  # in the end the class, or what went wrong
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(grader, arguments, theirs))
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def wait(self, seconds: float | None = None) -> None:
        self._listener.join(seconds)

    def stop(self) -> None:
        self._process.kill()
        self.wait()

    def _listen(self) -> None:
        try:
            while isinstance(message := self._pipe.recv(), tuple):
                self.done, self.total = message
        except (EOFError, OSError):
            message = "The grading process was stopped."
        self._process.join()
        self.result = message


def _work(grader: Grader, arguments: Sequence[str], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    try:
        pipe.send(grader(arguments, partial(_reported, pipe)))
    except (InputError, RunnerError) as error:
        pipe.send(str(error))
    except Exception:
        pipe.send(traceback.format_exc())


def _reported(pipe: Any, items: Iterator[Any], total: int) -> Iterator[Any]:
    pipe.send((0, total))
    for done, item in enumerate(items, 1):
        pipe.send((done, total))
        yield item
