"""A process that runs one child in Python after another, each in a new WebAssembly instance.

It is a process of its own so that a child which is stuck, or holds too much, can be killed. Only the hosts and the
build import wasmtime.
"""

from __future__ import annotations

import os
import sys
from typing import Any

import wasmtime
from wasmtime.component import Component, Linker

from .messages import COMPILED, DAMAGED, EMPTY_FOLDER, LIBRARY, LIBRARY_FOLDER, SCRATCH, SLOWNESS
from .serving import MEGABYTE, Server, new_config

_ENVIRONMENT = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}


def _load(engine: wasmtime.Engine, compiled: str) -> Component:
    if sys.platform != "win32":
        return Component.deserialize_file(engine, compiled)  # instances share the file's pages
    with open(compiled, "rb") as file:  # Windows shares none, and could not delete a file that is mapped
        return Component.deserialize(engine, file.read())


class Host(Server):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = folder
        self._engine = wasmtime.Engine(new_config())
        self._component = _load(self._engine, os.path.join(folder, COMPILED))
        self._linker = Linker(self._engine)
        self._linker.add_wasip2()  # with no network, and no folder but those that are named below
        with self._linker.root() as root:
            root.add_func("receive", lambda store: self._receive().decode("latin-1"))
            root.add_func("send", lambda store, output: self._print(output.encode("latin-1", "replace")))
            root.add_func("cpu-seconds", lambda store: self._cpu_seconds())

    def compile_library(self) -> None:
        wasi = wasmtime.WasiConfig()
        wasi.preopen_dir(os.path.join(self._folder, LIBRARY_FOLDER), LIBRARY)
        self._call("compile-library", wasi, -1)

    def _run(self, scratch: str, limits: dict[str, Any]) -> None:
        wasi = wasmtime.WasiConfig()
        wasi.env = _ENVIRONMENT.items()
        wasi.stdout_custom = wasi.stderr_custom = (
            self._print
        )  # slower than `send`, but a program may write there
        wasi.preopen_dir(scratch, SCRATCH)
        for folder, name in ((LIBRARY_FOLDER, LIBRARY), (EMPTY_FOLDER, "/")):  # `makedirs` looks for a root
            wasi.preopen_dir(os.path.join(self._folder, folder), name, fs_mutable=False)
        self._call("live", wasi, limits["memory_mb"] * MEGABYTE)

    def _call(self, function: str, wasi: wasmtime.WasiConfig, memory_bytes: int) -> None:
        with wasmtime.Store(self._engine) as store:
            store.set_wasi(wasi)
            store.set_limits(memory_size=memory_bytes)
            exported: Any = self._linker.instantiate(store, self._component).get_func(store, function)
            exported(store)

    def _cpu_seconds(self) -> float:
        """Returns what the child's work so far would have taken an installed Python."""
        return super()._cpu_seconds() / SLOWNESS


def main(folder: str) -> None:
    try:
        host = Host(folder)
    except (wasmtime.WasmtimeError, FileNotFoundError):
        os._exit(DAMAGED)
    host.serve()
