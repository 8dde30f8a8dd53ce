"""A host that runs programs in C, and tells of each run in the frames that a child in Python sends."""

from __future__ import annotations

import ctypes
import json
import marshal
import os
import re
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any

import wasmtime

from .c_text import as_windows_bytes, new_decoder
from .messages import GIVEN_CODE, LINES_A_FILE, STACK_BYTES
from .serving import Server, new_config

_END_OF_INPUT, _ASKED, _ENDED = "\x04", -1, -2  # as in `child/wire.py`
_LOOPS, _PRINTED = 256, struct.Struct("<3I")  # as in `runtime.c`
_MOST_PLACES = 5_000
_STACK_SPARE = 128 << 10
_READS_IN_VAIN = 20  # after the end of the input, in a run that then passes a limit
_PAUSE = re.compile(r"(?i)\b(press|pressione|aperte|tecle|tecla)\b|\benter\W+(para|to)\b")
_LONGEST_PAUSE = 200
_LIMITS = {"endless": "cpu", "cpu": "cpu", "output": "output", "memory": "memory"}  # each with its ending
_TRAPS = {
    wasmtime.TrapCode.STACK_OVERFLOW: "endless-recursion",
    wasmtime.TrapCode.MEMORY_OUT_OF_BOUNDS: "bad-address",
    wasmtime.TrapCode.INDIRECT_CALL_TO_NULL: "null-pointer",  # the library's calls through a null FILE
    wasmtime.TrapCode.INTEGER_DIVISION_BY_ZERO: "division-by-zero",
    wasmtime.TrapCode.INTERRUPT: "cpu",
}


class _Loop(ctypes.LittleEndianStructure):
    _fields_ = [(name, ctypes.c_uint32) for name in ("first", "last", "frame")]


class _Records(ctypes.LittleEndianStructure):
    """The first fields of `run`, in `runtime.c`."""

    _fields_ = [
        *((name, ctypes.c_uint32) for name in ("place", "exit_code")),
        ("steps", ctypes.c_uint64),
        *((name, ctypes.c_uint64 * _LOOPS) for name in ("turns", "seen")),
        ("loops", _Loop * _LOOPS),
        *(
            (name, ctypes.c_uint32)
            for name in ("drew", "reads_past_the_end", "endless", "ending", "printed_size")
        ),
        ("printed", ctypes.c_uint8 * 16384),
    ]


class Host(Server):
    def __init__(self) -> None:
        super().__init__()
        config = new_config()
        config.epoch_interruption = True
        config.parallel_compilation = False
        self._engine = wasmtime.Engine(config)
        self._module = lru_cache(maxsize=4)(lambda code: wasmtime.Module(self._engine, code))
        self._linker = wasmtime.Linker(self._engine)
        self._linker.define_wasi()  # with no network, and no folder but the scratch one
        number = wasmtime.ValType.i32()
        for name, takes, gives in (("flush", 0, 0), ("ask", 3, 1), ("is_pausing", 0, 1), ("note", 2, 0)):
            kind = wasmtime.FuncType([number] * takes, [number] * gives)
            self._linker.define_func(
                "grader", name, kind, lambda *given, name=name: getattr(self._current, name)(*given)
            )
        self._current: _Run | None = None

    def _run(self, scratch: str, limits: dict[str, Any]) -> None:
        self._receive()  # the limits again, which a child in Python reads for itself
        job = marshal.loads(self._receive()[4:])
        module = self._module(job["code"])
        wasi = wasmtime.WasiConfig()
        wasi.argv = [job["command"], *job["argv"]]
        wasi.preopen_dir(scratch, ".")
        with wasmtime.Store(self._engine) as store:
            store.set_wasi(wasi)
            self._cpu_at_start = time.process_time()
            run = _Run(self, store, job, limits["output_bytes"])
            run.send("ready")
            store.set_epoch_deadline(1)
            self._current = run
            try:
                ending = run.finish(self._linker, module)
            finally:
                with self._reporting:
                    self._current = None
        # The store is closed first, and with it the program's files.
        for name in job["writes"]:
            if (content := _content_of(scratch, name, limits["output_bytes"] * 16)) is not None:
                text = content if b"\0" in content else new_decoder().decode(content, final=True).encode()
                run.send("written", name, text.decode("latin-1"))
        run.send("end", *ending)

    def _look_in(self) -> None:
        if self._current and self._cpu_seconds() > self._current.job["cpu_seconds"]:
            self._engine.increment_epoch()


class _Stop(Exception):
    """The run has passed a limit, which is named."""


class _Run:
    def __init__(self, host: Host, store: wasmtime.Store, job: dict[str, Any], most_output: int) -> None:
        self.job = job
        self._host, self._store, self._room = host, store, most_output
        self._decoder = new_decoder()
        self._places: list[int] = []
        self._typed = b""
        self._screen = ""  # the end of what was printed since the last key
        self._has_paused = False  # since anything was printed

    def finish(self, linker: wasmtime.Linker, module: wasmtime.Module) -> tuple[object, ...]:
        """Runs the program, and returns the fields of the last frame."""
        try:
            exports: Any = linker.instantiate(self._store, module).exports(self._store)
        except (wasmtime.WasmtimeError, wasmtime.Trap):  # it imports something that there is not
            return "died", None, None, {}, True, False
        self._memory = exports["memory"]
        self._address = exports["prepare"](self._store, int(self.job["now"]), self.job["case"][2])
        kind, name, code = "", "", 0
        try:
            try:
                exports["_start"](self._store)
            except wasmtime.ExitTrap as exited:
                code = exited.code
            except wasmtime.Trap as trap:
                kind, name = self._cause(trap, exports["__stack_pointer"].value(self._store))
            self.flush()
        except _Stop as stop:
            kind = kind or stop.args[0]
        self._show(self._decoder.decode(b"", final=True), 0, 1)
        records = self._records()
        if kind:
            ending = _LIMITS.get(kind, "crashed")
            return ending, None, None, self._crash(kind, name, records), True, bool(records.drew)
        self._places += [*_file_and_line(records.place), _ENDED]
        return "returned", (code or records.exit_code) % 256, None, {}, True, bool(records.drew)

    def _cause(self, trap: wasmtime.Trap, stack_pointer: int) -> tuple[str, str]:
        """Returns the kind of crash, and the function that it is about."""
        if not _STACK_SPARE < stack_pointer <= STACK_BYTES:
            return "endless-recursion", ""
        # The compiler or the linker puts a function that traps in the place of one with other types than its call.
        top = next((frame.func_name or "" for frame in trap.frames), "")
        if stub := re.fullmatch(r"signature_mismatch:(.*)|(.*)_bitcast_invalid.*", top):
            return "other-parameters", (stub[1] or stub[2]).rpartition(".")[2].removeprefix("own_")[:100]
        if ending := self._records().ending:
            kind, _, name = self._text_at(ending).partition("\t")
            return kind, name
        return _TRAPS.get(trap.trap_code, "bad-address"), ""  # type: ignore[arg-type]

    def _crash(self, kind: str, name: str, records: _Records) -> dict[str, object]:
        is_a_hang = kind in ("endless", "cpu", "output")
        loop = records.loops[records.endless % _LOOPS] if kind == "endless" else _outermost_loop(records)
        loop = loop if is_a_hang else None
        file, line = divmod(loop.first if loop else records.place & ~GIVEN_CODE, LINES_A_FILE)
        if is_a_hang:
            name = "end-of-input" if records.reads_past_the_end > _READS_IN_VAIN else ""
        crash: dict[str, object] = {"kind": "" if kind in _LIMITS else kind, "name": name}
        crash["endless"] = kind == "endless"
        if line and file < len(self.job["files"]):
            crash |= {"file": self.job["files"][file], "line": line}
            crash["last_line"] = loop.last % LINES_A_FILE if loop else 0
        return crash

    def flush(self) -> None:
        for (place, stream), parts in groupby(self._printed(), key=lambda part: part[:2]):
            data = b"".join(part[2] for part in parts)
            self._show(self._decoder.decode(data[: self._room]), place, stream)
            self._room -= len(data)
            if self._room < 0:
                raise _Stop("output")

    def _printed(self) -> Iterator[tuple[int, int, bytes]]:
        """Yields the place, the stream and the bytes of each write since the last flush."""
        records = self._records()
        printed, at = bytes(records.printed)[: records.printed_size], 0
        while at + _PRINTED.size <= len(printed):
            place, stream, size = _PRINTED.unpack_from(printed, at)
            at += _PRINTED.size + size
            yield place, stream, printed[at - size : at]

    def _show(self, text: str, place: int, stream: int) -> None:
        data, where = text.encode(), _file_and_line(place if len(self._places) < 3 * _MOST_PLACES else 0)
        if self._places[-3:-1] == where and self._places[-1] > 0:
            self._places[-1] += len(data)
        elif data:
            self._places += [*where, len(data)]
        self._screen, self._has_paused = (self._screen + text)[-_LONGEST_PAUSE:], False
        if stream == 1:
            self._host._print(data)
        elif stream == 2:
            self.send("output", text, True)
        else:
            self.send("key")

    def ask(self, address: int, size: int, expects_the_end: int) -> int:
        if not self._typed:
            self._places += [*_file_and_line(self._records().place), _ASKED]
            self.send("prompt", bool(expects_the_end))
            line = self._host._receive().decode("utf-8", "replace")
            self._typed, self._screen = as_windows_bytes(line.removesuffix(_END_OF_INPUT + "\n")), ""
        given, self._typed = self._typed[:size], self._typed[size:]
        if given:
            self._memory.write(self._store, given, address)
        return len(given)

    def is_pausing(self) -> int:
        """Returns whether the last line since a key was typed asks for nothing but Enter."""
        is_a_pause = bool(_PAUSE.search(self._screen.rstrip().rpartition("\n")[2]))
        if is_a_pause and not self._has_paused:  # once, or a loop of reads would flood the grader
            self._has_paused = True
            self.send("pause")
        return int(is_a_pause)

    def note(self, place: int, address: int) -> None:
        file, line = _file_and_line(place)
        if line and file < len(self.job["files"]):
            cause, _, details = self._text_at(address).partition("\t")
            self.send("noted", cause, f"{self.job['files'][file]}:{line}", details)

    def send(self, *frame: object) -> None:
        places = ""
        if frame[0] in ("prompt", "end"):
            places, self._places = str(self._places), []
        self._host._print(self.job["marker"] + f"{json.dumps(frame)}{places}\n".encode())

    def _records(self) -> _Records:
        return _Records.from_buffer_copy(self._read(self._address, ctypes.sizeof(_Records)))

    def _text_at(self, address: int) -> str:
        return self._read(address, 200).partition(b"\0")[0].decode(errors="replace")

    def _read(self, address: int, size: int) -> bytes:
        return bytes(self._memory.read(self._store, address, address + size))


def _file_and_line(place: int) -> list[int]:
    return [0, 0] if place & GIVEN_CODE else list(divmod(place, LINES_A_FILE))


def _outermost_loop(records: _Records) -> _Loop | None:
    """Returns it among those that were still turning in the last eighth of the run."""
    lately = records.steps - records.steps // 8
    turning = [
        loop for loop, seen in zip(records.loops, records.seen, strict=True) if loop.first and seen >= lately
    ]
    return max(turning, key=lambda loop: (loop.frame, -loop.first, loop.last), default=None)


def _content_of(scratch: str, name: str, most: int) -> bytes | None:
    """Returns that of the file, in any capitals. A link that the program made is not followed out of its folder."""
    folder, base = os.path.split(os.path.join(scratch, name))
    with suppress(OSError):
        for found in sorted(os.listdir(folder), key=lambda found: found != base):
            path = os.path.realpath(os.path.join(folder, found))
            if found.lower() == base.lower() and path.startswith(os.path.realpath(scratch) + os.sep):
                with open(path, "rb") as file:
                    return file.read(most)
    return None


def main(folder: str) -> None:
    Host().serve()
