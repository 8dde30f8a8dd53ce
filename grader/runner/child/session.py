"""One child's life: take a job, then compile, hold dialogues or make calls until told to stop."""

import builtins
import marshal
import os
import sys
from binascii import a2b_base64
from collections.abc import Callable
from functools import wraps
from time import process_time
from typing import Any, NoReturn

from . import console, surroundings
from .compiler import STOP, WATCH, compile_files
from .loader import Loader, Stop
from .resources import Resources, restrict
from .watchdog import Watchdog
from .wire import ABANDON, END_OF_INPUT, Wire, encode

MOST_WATCHED_CALLS = 400
MOST_IGNORED_STOPS = 100
BATCH_ALLOWANCE = 10  # a batch of calls may take this many times one call's CPU limit
_exit = os._exit


def main(commands: int, confine: Callable[[str, bool], None] | None, has_timers: bool = True) -> NoReturn:
    wire = Wire(commands)
    try:
        job = wire.command()
        wire.marker = job["marker"]
        restrict(job)
        if confine:
            confine(job["scratch"], job["limits"]["processes"] > 1)
        # No student's code has run yet, so whatever stops a child before this frame is the grader's fault.
        wire.send("ready")
        if "sources" in job:
            wire.send("compiled", compile_files(job["sources"]))
        else:
            Session(wire, job, has_timers).serve()
    except Exception as error:
        os.write(1, repr(error).encode())
    finally:
        _exit(0)


class Session:
    def __init__(self, wire: Wire, job: dict[str, Any], has_timers: bool) -> None:
        self._wire = wire
        self._job = job
        self._request: dict[str, Any] = {}
        self._loader = Loader(a2b_base64(job["code"]), job["skipped"], self._announce)
        self._watchdog = Watchdog(self._loader.files, self._die, has_timers)
        self._resources = Resources(job["limits"], lambda limit: self._die(limit, self._here()))
        self._keys: list[str] | None = None  # None in a live dialogue
        self._printed = self._stops = self._watched_calls = 0
        self._console = console.Console(self._show, self._ask)
        vars(builtins).update({STOP: Stop, WATCH: self._watch})
        vars(os).update(_exit=self._exit_at_once)

    def serve(self) -> None:
        while True:
            request = self._request = self._wire.command()
            deadline = process_time() + request["cpu"] * BATCH_ALLOWANCE
            for args, keys, seed in request["cases"]:
                seconds = min(request["cpu"], max(deadline - process_time(), 0.001))
                ending = self._run(request["function"], marshal.loads(args), keys, seed, seconds)
                last = (
                    (keys is None and not self._job["self_contained"])
                    or self._resources.used
                    or ending["ending"] == "memory"
                )
                self._wire.send("end", {**ending, "last": last})
                if last:
                    return

    def _run(
        self, function: str | None, args: Any, keys: list[str] | None, seed: int, seconds: float
    ) -> dict[str, Any]:
        self._watchdog.arm(seconds)
        self._watched_calls = 0
        if keys is None:
            self._loader.restore = None  # which functions are watched is settled as they are defined
        target = self._loader.run_as_script if function is None else self._load(seed).get(function)
        self._begin(keys, seed)
        ending = self._outcome(target, args) if callable(target) else {"ending": "missing"}
        console.flush()
        if self._watchdog.disarm() == "output":
            return {"ending": "output"}
        return {"ending": "scratch"} if self._resources.scratch_is_full() else ending

    def _begin(self, keys: list[str] | None, seed: int) -> None:
        self._keys = keys
        self._printed = self._stops = 0
        self._console.renew()
        surroundings.reseed(seed)

    def _load(self, seed: int) -> dict[str, Any]:
        if self._loader.restore:
            return self._loader.restore()
        self._begin(list(self._request["load_keys"]), seed)
        names = self._loader.load()
        self._wire.send("loaded", [self._describe(error) for error in self._loader.failed_imports[:10]])
        return names

    def _outcome(self, target: Callable[..., object], args: Any) -> dict[str, Any]:
        try:
            value = target(*args)
        except Stop:
            return {"ending": "waiting"}
        except SystemExit as error:
            return {"ending": "exited", "value": encode(error.code), "crash": self._describe(error)}
        except MemoryError as error:
            self._resources.release_reserve()
            return {"ending": "memory", "crash": self._describe(error)}
        except BaseException as error:
            crash = self._describe(error)
            never_entered = isinstance(error, TypeError) and "line" not in crash
            ending = "signature" if never_entered else self._resources.limit_behind(error) or "crashed"
            return {"ending": ending, "crash": crash}
        return {"ending": "returned", "value": encode(value), "args": encode(args)}

    def _describe(self, error: BaseException) -> dict[str, Any]:
        try:
            message = str(error)[:300]
        except Exception:
            message = ""
        crash = {
            "kind": type(error).__name__,
            "message": message,
            "name": str(getattr(error, "name", "") or ""),
        }
        crash["bases"] = " ".join(base.__name__ for base in type(error).__mro__)[:1000]
        places = []
        step = error.__traceback__
        while step:
            code = step.tb_frame.f_code
            if code.co_filename in self._loader.files:
                places.append((code.co_filename, step.tb_lineno, code.co_name))
            step = step.tb_next
        if isinstance(error, SyntaxError) and error.filename in self._loader.files:
            places.append((error.filename, error.lineno or 1, ""))
        if isinstance(error, RecursionError):  # where the stack happened to overflow is not the cause
            places = sorted(set(places[-50:]), key=lambda place: (places.count(place) > 5, place))
        return {
            **crash,
            **dict(zip(("file", "line", "function"), places[-1] if places else (), strict=False)),
        }

    def _here(self) -> dict[str, Any]:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename not in self._loader.files:
            frame = frame.f_back
        return {"file": frame.f_code.co_filename, "line": frame.f_lineno} if frame else {}

    def _announce(self, file: str, line: int) -> None:
        """If this statement takes the child down, the grader knows which one to skip next time."""
        self._printed = self._stops = 0
        self._wire.send("loading", file, line)

    def _show(self, data: bytes) -> None:
        self._printed += len(data)
        if self._printed <= self._job["limits"]["output_bytes"]:
            if not self._loader.loading:
                self._wire.unsent += data
        elif self._loader.loading:
            self._stop()
        else:
            self._watchdog.bite("output")

    def _ask(self, reads_to_the_end: bool) -> str:
        console.flush()
        if self._keys is None:
            self._wire.send("prompt", reads_to_the_end)
            key = self._wire.key()
            if key != ABANDON:
                return key
            self._keys = []
        if not self._keys:
            return END_OF_INPUT if reads_to_the_end and not self._loader.loading else self._stop()
        if not self._loader.loading:
            self._wire.queue("key")
        return self._keys.pop(0)

    def _stop(self) -> NoReturn:
        self._stops += 1
        if self._stops > MOST_IGNORED_STOPS:
            self._die("waiting", {})
        raise Stop

    def _exit_at_once(self, status: int) -> NoReturn:
        self._die("exited", self._here(), status)

    def _die(self, ending: str, where: dict[str, Any], value: object = None) -> NoReturn:
        self._wire.send("end", {"ending": ending, "crash": where, "value": encode(value), "last": True})
        _exit(0)

    def _watch(self, function: Any) -> Any:
        name = function.__name__
        steered = name in self._request["steered"]
        if not steered and name not in self._request["watched"]:
            return function
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]

        @wraps(function)
        def watched(*args: Any, **named: Any) -> Any:
            if self._loader.loading or self._watched_calls >= MOST_WATCHED_CALLS:
                return function(*args, **named)
            self._watched_calls += 1
            values = list(args)
            while len(values) < len(parameters) and parameters[len(values)] in named:
                values.append(named.pop(parameters[len(values)]))
            console.flush()
            (self._wire.send if steered else self._wire.queue)("enter", name, [encode(v) for v in values])
            steering: Any = self._wire.command() if steered else ({}, None)
            changes, result = steering
            if changes is not None:
                result = function(*(changes.get(index, value) for index, value in enumerate(values)), **named)
            self._wire.queue("leave", name, encode(result))
            return result

        return watched
