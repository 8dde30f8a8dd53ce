"""One child's life: one job, which is to compile, to run one script, or to call one function.

Only a child that screens a program, which no mark depends on, takes one job after another.
"""

import builtins
import marshal
import os
import sys
from _thread import _count
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from . import console, surroundings
from .clock import clock
from .compiler import STOP, WATCH, compile_files
from .file_names import FileNames
from .loader import Loader, Stop
from .places import PlaceRecorder, describe, here
from .resources import Resources, content_of, enter_folder, limit_behind, refill_folder, restrict
from .state import ReachableState, learn_harmless
from .timers import CountingTimer, Timer
from .tracer import Tracer
from .watchdog import Watchdog
from .watcher import Depths, Watcher
from .wire import ASKED, END_OF_INPUT, Wire, encode, unpacked

MOST_IGNORED_STOPS = 100
_MOST_UNSENT_PLACES = 30_000
_MOST_NOTES = 10
_ORDERLY = ("returned", "crashed", "missing", "signature")
_THREAD_SECONDS = 1  # that a call waits for a thread, which may be one that idles for ever
_exit, _write = os._exit, os.write


class Session:
    """The fork server makes it once, before any job, so that a child has little left to set up."""

    _job: dict[str, Any]
    _loader: Loader
    _places: PlaceRecorder
    _scratch: str

    def __init__(self, commands: int, limits: dict[str, Any], timer: Timer) -> None:
        self._wire = Wire(commands)
        self._limits = limits
        self._counts_turns = timer is CountingTimer
        self._watchdog = Watchdog(self._die, self._outside, timer)
        self._resources = Resources(limits, lambda limit: self._die(limit, here(self._loader.files)))
        self._depths: Depths | None = None
        self._tracer: Tracer | None = None
        self._was_stopped = False  # by its tracer
        self._keys: list[str] | None = None  # None in a live dialogue
        self._printed = self._printed_at_key = self._asked = self._stops = 0
        self._noted: set[tuple[str, ...]] = set()
        self._file_names = FileNames(self._note)
        self._watcher = Watcher(self._wire, lambda: self._loader.loading, self._pause)
        self._packages_bytes, self._packages_error = 0, ""
        self._is_preloading = self._has_lacked = False
        surroundings.prepare()
        self._keyboard = console.install(self._show, self._ask)
        self._file_names.install()
        vars(builtins).update({STOP: Stop, WATCH: self._watcher.watch})
        vars(os).update(_exit=lambda status: self._die("exited", here(self._loader.files), status))
        learn_harmless()

    def preload(self, offer: dict[str, Any], scratch_root: str) -> None:
        """Imports the packages on offer, outside every limit."""
        from .packages import preload

        self._is_preloading = True
        try:
            self._packages_bytes = preload(offer, scratch_root)
        except ImportError as error:
            self._packages_error = str(error)
        self._is_preloading = False

    def rehearse(self, job: dict[str, Any]) -> None:
        """Serves a job of the grader's own, and is then as it was before."""
        before = dict(vars(self))
        self._job, self._limits = job, {"cpu_seconds": 60, "output_bytes": 1000}
        self._serve()
        self._loader.unload()
        del sys.modules["submission"]
        vars(self).update(before)

    def live(self, scratch: str, confine: Callable[[str], None] | None) -> NoReturn:
        try:
            enter_folder(scratch)
            restrict(self._limits, self._packages_bytes)
            if confine:
                confine(scratch)
            job = self._job = self._wire.command()
            self._wire.marker = job["marker"]
            if self._packages_error:
                raise ImportError(self._packages_error)
            for name, code in job.get("modules", ()):
                module = sys.modules[name] = ModuleType(name)
                module.__package__ = __package__
                exec(code, vars(module))
            # No student's code has run yet, so whatever stops a child before this frame is the grader's fault.
            self._wire.send("ready")
            if "sources" in job:
                self._wire.send("compiled", *compile_files(job["sources"], self._counts_turns))
            else:
                self._scratch = self._file_names.folder = scratch
                clock.start = job["now"]
                self._resources.watch(scratch)
                self._limits = {**self._limits, "cpu_seconds": job["cpu_seconds"]}
                while self._serve():
                    self._loader.unload()
                    refill_folder(scratch, self._job["files"])
        except Exception as error:
            _write(1, repr(error).encode())
        finally:
            _exit(0)

    def lacks(self, lack: str) -> None:
        """Tells the grader, once, that the program needed something that WebAssembly does not have."""
        if not self._has_lacked:
            self._has_lacked = True
            self._wire.send("noted", "lacks", *lack.partition(" ")[::2])

    def _serve(self) -> bool:
        """Returns whether another job has come."""
        files, self._watchdog.loops, declared_global = marshal.loads(self._job["code"])
        self._loader = Loader(
            files, declared_global, self._job["skipped"], self._announce, self._note, self._job["notebooks"]
        )
        self._places = PlaceRecorder(self._wire, files)
        self._watcher.watched, self._watcher.steered = self._job["watched"], self._job["steered"]
        if self._job["tracing"]:
            self._tracer = Tracer(self._job["tracing"], files, self._stop_tracing)
            self._watchdog.looks_early = False
        name, (_, keys, seed) = self._job["function"], self._job["case"]
        sys.argv += self._job["argv"]
        if "tests" in self._job:
            self._end(self._run(self._test, (), keys, seed), last=True)
            return False
        if name is not None:
            return self._serve_calls(name)
        self._depths = None
        for _, keys, seed in self._cases():
            ending = self._run(partial(self._loader.run_as_script, self._activity), (), keys, seed)
            if not self._end_and_go_on(ending, is_fresh=False):
                return False
        return True

    def _serve_calls(self, name: str) -> bool:
        """Returns whether another job has come."""
        files, screens = self._loader.files, self._job["screens"]
        self._depths = Depths(files) if self._job["measures_depth"] else None
        is_fresh = False
        for args, keys, seed in self._cases():
            if not is_fresh:
                self._begin(list(self._job["load_keys"]), seed)
                may_go_on = not self._job["is_alone"]
                luck = may_go_on and not screens and surroundings.luck()
                names = self._load()
                if luck and luck != surroundings.luck():  # the names may depend on the seed
                    may_go_on = False
                if keys is None and self._loader.failed_imports:  # which only the first run would report
                    may_go_on = False
                state = ReachableState([name], [names], files) if may_go_on else None
                fresh = state and self._is_alone() and state.digest()
                target = partial(self._take_steps, names) if self._job["steps"] else names.get(name)
            ending = self._run(target, unpacked(args, names), keys, seed)
            # Where there is no telling, a screening takes the program to be unchanged.
            is_known = screens or fresh
            is_fresh = bool(state and is_known and ending[0] in _ORDERLY and state.digest() == fresh)
            if not self._end_and_go_on(ending, is_fresh):
                return False
        return True

    def _end_and_go_on(self, ending: tuple[Any, ...], is_fresh: bool) -> bool:
        """Reports the run, and returns whether this child takes another."""
        screens_on = self._job["screens"] and ending[0] in (*_ORDERLY, "exited") and self._is_alone()
        goes_on = bool(is_fresh or screens_on)
        self._end(ending, last=not goes_on)
        return goes_on

    def _cases(self) -> Iterator[Any]:
        """Yields the job's own, and those that are sent after it, until another job comes."""
        command = [self._job["case"]]
        while isinstance(command, list):
            yield from command
            command = self._wire.command()
        self._job = command

    def _take_steps(self, names: dict[str, Any]) -> None:
        """Each has the whole time limit, and an error ends only its own step."""
        for step in self._job["steps"]:
            self._watchdog.arm(self._limits["cpu_seconds"])
            self._trace()
            value, crash = None, {}
            try:
                value = (
                    _evaluate(step, names)
                    if isinstance(step, str)
                    else names[self._job["function"]](*unpacked(step, names))
                )
            except MemoryError:
                raise
            except Exception as error:
                crash = describe(error, self._loader.files)
            console.flush()
            self._wire.queue("step", encode(value), crash)

    def _test(self) -> None:
        from .suite import Suite

        suite = Suite(
            self._job["tests"], self._loader, self._wire, self._renew_limits, self._limits["cpu_seconds"]
        )
        sys.modules[f"{__package__}.{self._job['tests']['kind']}_suite"].run(suite)

    def _renew_limits(self, cpu_seconds: float) -> None:
        if self._watchdog.disarm() == "output":
            self._die("output", {})
        self._printed = self._stops = 0
        self._watchdog.arm(cpu_seconds)
        self._trace()

    def _trace(self) -> None:
        """Of a test file only the test that failed is followed, and of a sequence all up to its failed step."""
        if not self._tracer:
            return
        steps_left = self._tracer.plan["steps"] - self._wire.steps
        if steps_left <= 0:
            self._stop_tracing("returned")
        if steps_left == 1 or "tests" not in self._job:
            self._tracer.start()

    def _stop_tracing(self, ending: str) -> NoReturn:
        self._was_stopped = True
        self._die(ending, {})

    def _is_alone(self) -> bool:
        """Whether the program left nothing of its own running, or standing in for the keyboard or the screen."""
        own_streams = sys.stdin is not sys.__stdin__ or sys.stdout is not sys.__stdout__
        return not own_streams and not surroundings.other_threads()

    def _load(self) -> dict[str, Any]:
        """Returns the module's names."""
        names = self._loader.load()
        if not self._job["load_keys"]:
            self._loader.tell_of_a_crash()
        for thread in surroundings.other_threads():  # one may be about to ask for the first key
            thread.join(_THREAD_SECONDS)
        self._watchdog.disarm()
        self._loader.loading = False
        self._wire.send("loaded", self._loader.describe_failed_imports())
        return names

    def _begin(self, keys: list[str] | None, seed: int) -> None:
        self._keys, self._keyboard.reads_to_the_end = keys, False
        self._printed = self._stops = self._watcher.calls = 0
        surroundings.reseed(seed)
        self._watchdog.arm(self._limits["cpu_seconds"])

    def _run(self, target: Any, args: Any, keys: list[str] | None, seed: int) -> tuple[Any, ...]:
        """Returns the ending, the value, the arguments afterwards and the crash."""
        if not callable(target):
            return "missing", None, None, {}
        self._begin(keys, seed)
        if "tests" not in self._job:
            self._trace()
        ending = self._outcome(target, args)
        if self._job["writes"]:
            surroundings.flush_open_files()
        if self._job["function"] is None and ending[0] in ("returned", "exited"):
            surroundings.leave_as_python_does()
        elif _count() and ending[0] == "returned":
            for thread in surroundings.other_threads():
                thread.join(_THREAD_SECONDS)
        console.flush()
        if self._watchdog.disarm() == "output":
            return "output", None, None, {}
        return ("scratch", None, None, {}) if self._resources.scratch_is_full() else ending

    def _outcome(self, target: Callable[..., object], args: Any) -> tuple[Any, ...]:
        files = self._loader.files
        try:
            is_one_call = not self._job["steps"] and "tests" not in self._job
            value = self._places.call(target, args) if is_one_call else target(*args)
        except SystemExit as error:
            crash = describe(error, files)
            if error.code is not None and not isinstance(error.code, int):
                self._show(2, f"{crash['message']}\n".encode(errors="backslashreplace"))
            return "exited", encode(error.code), None, crash
        except MemoryError as error:
            self._resources.reserve = None
            return "memory", None, None, describe(error, files)
        except BaseException as error:
            crash = describe(error, files)
            never_entered = isinstance(error, TypeError) and "line" not in crash
            return "signature" if never_entered else limit_behind(error) or "crashed", None, None, crash
        return "returned", encode(value), encode(args), {}

    def _end(self, ending: tuple[Any, ...], last: bool) -> None:
        if self._tracer:
            self._wire.queue("traced", self._tracer.report(), self._was_stopped)
        for name in self._job["writes"]:
            path = self._file_names.find(os.path.join(self._scratch, name), "written-file-name")
            content = content_of(path, self._limits["output_bytes"] * 16)
            if content is not None:
                self._wire.queue("written", name, content)
        for name, most in list(self._depths.most.items()) if self._depths else ():
            self._wire.queue("depth", name, most)
        self._wire.send("end", *ending, last, surroundings.drew())

    def _die(self, ending: str, where: dict[str, Any], value: object = None) -> NoReturn:
        self._end((ending, encode(value), None, where), last=True)
        _exit(0)

    def _outside(self, with_output: bool) -> object:
        return surroundings.luck(), self._asked, self._watcher.calls, with_output and self._printed

    def _activity(self) -> tuple[int, int]:
        return self._asked, self._printed - self._printed_at_key

    def _note(self, *note: str) -> None:
        if note not in self._noted and len(self._noted) < _MOST_NOTES:
            self._noted.add(note)
            self._wire.queue("noted", *note)

    def _announce(self, file: str, line: int) -> None:
        """If this statement takes the child down, the grader knows which one to skip next time."""
        self._printed = self._stops = 0
        self._wire.send("loading", file, line)

    def _show(self, fd: int, data: bytes) -> None:
        if self._is_preloading:
            return
        self._printed += len(data)
        if self._printed > self._limits["output_bytes"]:
            self._stop() if self._loader.loading else self._watchdog.bite("output")
            return
        if self._loader.loading:
            return
        notes = self._wire.places
        if data == b"\n" and notes and notes[-1] > 0:  # the end of a `print` that is already noted
            notes[-1] += 1
        elif data and self._places.room > 0:
            self._places.note(3, len(data))
        if self._tracer:
            self._tracer.printed(data)
        if fd == 1:
            self._wire.unsent += data
        else:
            self._wire.queue("output", bytes(data).decode("utf-8", "surrogateescape"), True)

    def _ask(self, reads_to_the_end: bool) -> str:
        console.flush()
        self._asked += 1
        self._printed_at_key = self._printed
        if self._loader.loading:
            return self._next_key(reads_to_the_end)
        if len(self._wire.places) < _MOST_UNSENT_PLACES:  # a program may ask for ever at the end of its input
            self._places.note(2, ASKED)
        self._pause()
        key = self._next_key(reads_to_the_end)
        if self._tracer and key != END_OF_INPUT:
            self._tracer.typed(key)
        return key

    def _pause(self) -> None:
        if self._tracer:
            self._tracer.pause()

    def _next_key(self, reads_to_the_end: bool) -> str:
        if self._keys is None:
            self._wire.send("prompt", reads_to_the_end)
            return self._wire.key()
        if self._keys:
            if not self._loader.loading:
                self._wire.queue("key")
            return self._keys.pop(0)
        return END_OF_INPUT if reads_to_the_end and not self._loader.loading else self._stop()

    def _stop(self) -> NoReturn:
        self._stops += 1
        if not self._loader.loading or self._stops > MOST_IGNORED_STOPS:
            self._die("waiting", {})
        raise Stop


def _evaluate(statement: str, names: dict[str, Any]) -> object:
    try:
        code = compile(statement, "<step>", "eval", dont_inherit=True)
    except SyntaxError:
        code = compile(statement, "<step>", "exec", dont_inherit=True)
    return eval(code, names)
