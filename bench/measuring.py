"""Times a command together with everything that it starts. Linux only."""

from __future__ import annotations

import ctypes
import os
import resource
import subprocess
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
Job = tuple[Sequence[object], Path]  # a command and its working folder


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def each(self, count: int) -> Cost:
        return Cost(self.wall / count, self.cpu / count, self.megabytes)


def measure(*jobs: Job, at_once: int = 1) -> Cost:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans' CPU time is counted
    done, sizes = threading.Event(), [0.0]

    def watch() -> None:
        while not done.wait(min(0.02 * len(sizes), 0.5)):
            sizes.append(_megabytes_below(os.getpid()))

    watcher = threading.Thread(target=watch)
    cpu, started = _cpu(), time.perf_counter()
    watcher.start()
    try:
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(_run, jobs))
        wall = time.perf_counter() - started
    finally:
        done.set()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(wall, _cpu() - cpu, max(sizes))


def _run(job: Job) -> None:
    command = [str(word) for word in job[0]]
    path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"  # its own python3, and no slow shim
    done = subprocess.run(
        command,
        cwd=job[1],
        capture_output=True,
        env={**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": ""},
        timeout=3600,
    )
    if done.returncode not in (0, 1) or not done.stdout:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _megabytes_below(pid: int) -> float:
    """Proportional set size, which counts a page shared after a fork once."""
    total = 0.0
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError, IndexError):
            for child in listing.read_text().split():
                total += _megabytes_below(int(child))
                total += (
                    int(Path(f"/proc/{child}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
                )
    return total
