"""A host's side of `messages.py`: it runs one child after another, and reports on each."""

from __future__ import annotations

import marshal
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

import wasmtime
from wasmtime import _ffi

from .messages import ENDED, HEADER, REPORT_SECONDS, RUNNING, WAITING

MEGABYTE = 1 << 20
_STACK_BYTES = 64 * MEGABYTE  # so much that Python raises RecursionError first
_MOST_HELD_BYTES = 65536
_MOST_OPEN_FILES = 80


def new_config() -> wasmtime.Config:
    config = wasmtime.Config()
    config.max_wasm_stack = _STACK_BYTES
    # No stack of this kind is ever made, but wasmtime demands that it be the larger.
    _ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _STACK_BYTES)
    return config


class Server:
    def __init__(self) -> None:
        self._output = bytearray()
        self._state = ENDED
        self._reporting = threading.RLock()
        self._cpu_at_start = 0.0
        self._scratch_roots: set[str] = set()

    def serve(self) -> NoReturn:
        """It reports while a child runs, so the grader can read with no time limit, and no child outlives it."""
        on_a_large_stack(self._serve)
        while True:
            time.sleep(REPORT_SECONDS)
            with self._reporting:
                if self._state == RUNNING:
                    self._report(RUNNING)
                    self._look_in()

    def _serve(self) -> None:
        try:
            self._report(ENDED)
            while True:
                scratch, limits = marshal.loads(self._next_message())
                self._state, self._cpu_at_start = RUNNING, time.process_time()
                self._scratch_roots = {*filter(os.path.isdir, self._scratch_roots), os.path.dirname(scratch)}
                _limit_files(limits["scratch_mb"] * MEGABYTE)
                with suppress(wasmtime.WasmtimeError):  # even a child's exit is one
                    self._run(scratch, limits)
                self._report(ENDED)
        finally:
            os._exit(1)

    def _run(self, scratch: str, limits: dict[str, Any]) -> None:
        raise NotImplementedError

    def _look_in(self) -> None:
        """It is called now and then while a child runs, on another thread."""

    def _cpu_seconds(self) -> float:
        return time.process_time() - self._cpu_at_start

    def _print(self, data: bytes) -> None:
        with self._reporting:
            self._output += data
            if len(self._output) > _MOST_HELD_BYTES:
                self._report(RUNNING)

    def _receive(self) -> bytes:
        self._report(WAITING)
        data = self._next_message()
        if not data:
            raise wasmtime.WasmtimeError("the grader has no more use for this child")
        self._state = RUNNING
        return data

    def _report(self, state: int) -> None:
        with self._reporting:
            self._state = state
            try:
                sys.stdout.buffer.write(
                    HEADER.pack(state, self._cpu_seconds(), len(self._output)) + self._output
                )
                sys.stdout.buffer.flush()
            except OSError:
                self._leave()
            self._output.clear()

    def _next_message(self) -> bytes:
        size = sys.stdin.buffer.read(4) or self._leave()
        return sys.stdin.buffer.read(int.from_bytes(size, "big"))

    def _leave(self) -> NoReturn:
        """The grader has gone, perhaps killed, so nobody else may clean up."""
        for root in self._scratch_roots:
            shutil.rmtree(root, ignore_errors=True)
        os._exit(0)


def _limit_files(most_bytes: int) -> None:
    """The grader also measures the scratch folder, which is all that Windows allows."""
    if sys.platform == "win32":
        return
    import resource

    for kind, cap in ((resource.RLIMIT_FSIZE, most_bytes), (resource.RLIMIT_NOFILE, _MOST_OPEN_FILES)):
        with suppress(ValueError):  # the system's own limit is lower
            resource.setrlimit(kind, (cap, resource.getrlimit(kind)[1]))


def on_a_large_stack(work: Any) -> threading.Thread:
    threading.stack_size(_STACK_BYTES + 8 * MEGABYTE)
    thread = threading.Thread(target=work)
    thread.start()
    return thread
