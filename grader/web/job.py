"""A run of `grade_class` in a process of its own, since a server's threads must not fork."""

from __future__ import annotations

import multiprocessing
import shutil
import signal
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.core.errors import explain
from grader.core.results import RunInfo
from grader.core.texts import Text, join
from grader.grading.options import Options, say
from grader.grading.pipeline import grade_class
from grader.grading.pool import die_with_parent
from grader.web.refusals import Conflict, text_of

T = TypeVar("T")


@dataclass(frozen=True)
class _End:
    """The last message of a run."""

    failure: Text | None = None


class Job:
    def __init__(self, options: Options, agreed: str = "") -> None:
        """`agreed` is the digest of an upload to make first."""
        self.done = self.total = 0
        self.has_ended = False
        self.failure: Text | None = None
        self.remarks: list[Text] = []  # for the teacher
        self.has_new_files = bool(options.address or (options.dropped and any(options.dropped.iterdir())))
        self.has_input = options.has_input or not options.address
        self._options = options
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(options, agreed, theirs))
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def wait(self) -> None:
        self._listener.join()

    def stop(self) -> None:
        self._process.kill()
        self.wait()

    def _listen(self) -> None:
        try:
            while not isinstance(message := self._pipe.recv(), _End):
                if isinstance(message, Text):
                    self.remarks.append(message)
                else:
                    self.done, self.total = message
            self.failure = message.failure
        except (EOFError, OSError):
            self.failure = explain("desk.stopped")
        self._process.join()
        if self._options.dropped:
            shutil.rmtree(self._options.dropped, ignore_errors=True)
        self.has_ended = True


class _Sender:
    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe

    def started(self, run_info: RunInfo, remarks: list[Text], recalled: str) -> None:
        for remark in remarks:
            self._pipe.send(remark)

    def progress(self, items: Iterator[T], count: int) -> Iterable[T]:
        self._pipe.send((0, count))
        for done, item in enumerate(items, 1):
            self._pipe.send((done, count))
            yield item


def _work(options: Options, agreed: str, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    try:
        if agreed:
            _upload(options, agreed, pipe)
        for name, other in grade_class(options, _Sender(pipe)).set_aside:
            pipe.send(say("set-aside", name=name, other=options.output / other))
        pipe.send(_End())
    except Exception as error:
        pipe.send(_End(text_of(error)))


def _upload(options: Options, agreed: str, pipe: Any) -> None:
    """Tells what came of it, even if it is stopped half way."""
    from grader.grading import sending, to_send, uploading  # slow to import
    from grader.moodle.address import say as say_of_moodle
    from grader.moodle.assignment import MoodleAssignment

    results = defaultdict(list)
    with uploading.graded_class(options) as graded:
        plan = to_send.marks_to_send(graded)
        if plan.digest != agreed:
            raise Conflict("upload-changed")
        sent = uploading.deliver(graded, plan, MoodleAssignment(options.address or ""))
        try:
            for delivery, result, detail in _Sender(pipe).progress(sent, len(plan.deliveries)):
                results[result].append(join([delivery.name, detail if detail.en else None], ": "))
        finally:
            for result, names in results.items():
                heading = join([say_of_moodle(f"result.{result}"), f"({len(names)})"])
                pipe.send(heading if result == sending.SENT else join([heading, join(names, "; ")], ": "))
