"""A process that runs one WebAssembly child after another, each in a new instance.

It is a process of its own so that a child which is stuck, or holds too much, can be killed. Only this and the
build import wasmtime.
"""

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
from wasmtime.component import Component, Linker

from .messages import (
    COMPILED,
    DAMAGED,
    EMPTY_FOLDER,
    ENDED,
    HEADER,
    LIBRARY,
    LIBRARY_FOLDER,
    REPORT_SECONDS,
    RUNNING,
    SCRATCH,
    SLOWNESS,
    WAITING,
)

_MEGABYTE = 1 << 20
_STACK_BYTES = 64 * _MEGABYTE  # so much that Python raises RecursionError first
_MOST_HELD_BYTES = 65536
_MOST_OPEN_FILES = 80
_ENVIRONMENT = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.max_wasm_stack = _STACK_BYTES
    # No stack of this kind is ever made, but wasmtime demands that it be the larger.
    _ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _STACK_BYTES)
    return wasmtime.Engine(config)


def _load(engine: wasmtime.Engine, compiled: str) -> Component:
    if sys.platform != "win32":
        return Component.deserialize_file(engine, compiled)  # instances share the file's pages
    with open(compiled, "rb") as file:  # Windows shares none, and could not delete a file that is mapped
        return Component.deserialize(engine, file.read())


class Host:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._engine = new_engine()
        self._component = _load(self._engine, os.path.join(folder, COMPILED))
        self._linker = Linker(self._engine)
        self._linker.add_wasip2()  # with no network, and no folder but those that are named below
        with self._linker.root() as root:
            root.add_func("receive", self._receive)
            root.add_func("send", lambda store, output: self._print(output.encode("latin-1", "replace")))
            root.add_func("cpu-seconds", lambda store: self._cpu_seconds())
        self._output = bytearray()
        self._state = ENDED
        self._reporting = threading.RLock()
        self._cpu_at_start = 0.0
        self._scratch_roots: set[str] = set()

    def serve(self) -> None:
        try:
            self._report(ENDED)
            while True:
                self._run(*marshal.loads(self._next_message()))
                self._report(ENDED)
        finally:
            os._exit(1)

    def report_while_running(self) -> None:
        """The grader can then read with no time limit, and a child cannot outlive it."""
        while True:
            time.sleep(REPORT_SECONDS)
            with self._reporting:
                if self._state == RUNNING:
                    self._report(RUNNING)

    def compile_library(self) -> None:
        wasi = wasmtime.WasiConfig()
        wasi.preopen_dir(os.path.join(self._folder, LIBRARY_FOLDER), LIBRARY)
        self._call("compile-library", wasi, -1)

    def _run(self, scratch: str, limits: dict[str, Any]) -> None:
        self._state, self._cpu_at_start = RUNNING, time.process_time()
        self._scratch_roots = {*filter(os.path.isdir, self._scratch_roots), os.path.dirname(scratch)}
        _limit_files(limits["scratch_mb"] * _MEGABYTE)
        wasi = wasmtime.WasiConfig()
        wasi.env = _ENVIRONMENT.items()
        wasi.stdout_custom = wasi.stderr_custom = (
            self._print
        )  # slower than `send`, but a program may write there
        wasi.preopen_dir(scratch, SCRATCH)
        for folder, name in ((LIBRARY_FOLDER, LIBRARY), (EMPTY_FOLDER, "/")):  # `makedirs` looks for a root
            wasi.preopen_dir(os.path.join(self._folder, folder), name, fs_mutable=False)
        with suppress(wasmtime.WasmtimeError):  # even a child's exit is one
            self._call("live", wasi, limits["memory_mb"] * _MEGABYTE)

    def _call(self, function: str, wasi: wasmtime.WasiConfig, memory_bytes: int) -> None:
        with wasmtime.Store(self._engine) as store:
            store.set_wasi(wasi)
            store.set_limits(memory_size=memory_bytes)
            exported: Any = self._linker.instantiate(store, self._component).get_func(store, function)
            exported(store)

    def _cpu_seconds(self) -> float:
        """Returns what the child's work so far would have taken an installed Python."""
        return (time.process_time() - self._cpu_at_start) / SLOWNESS

    def _print(self, data: bytes) -> None:
        with self._reporting:
            self._output += data
            if len(self._output) > _MOST_HELD_BYTES:
                self._report(RUNNING)

    def _receive(self, store: object) -> str:
        self._report(WAITING)
        data = self._next_message()
        if not data:
            raise wasmtime.WasmtimeError("the grader has no more use for this child")
        self._state = RUNNING
        return data.decode("latin-1")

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
    threading.stack_size(_STACK_BYTES + 8 * _MEGABYTE)
    thread = threading.Thread(target=work)
    thread.start()
    return thread


def main(folder: str) -> None:
    try:
        host = Host(folder)
    except (wasmtime.WasmtimeError, FileNotFoundError):
        os._exit(DAMAGED)
    on_a_large_stack(host.serve)
    host.report_while_running()
