"""A program as checks see it: functions to call and dialogues to hold, each in a child process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from grader.core.limits import Limits
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.dialogue import Dialogue, Wrapper
from grader.runner.executor import Executor
from grader.runner.request import Case, Request, Setting, as_case, setting_of
from grader.runner.run import Crash, Run, Trail, run_from_trail

T = TypeVar("T")
_CALLS_AT_ONCE = 100
_shared_request = lru_cache(maxsize=8192)(Request)  # every student is asked the same things


@dataclass(frozen=True)
class Function:
    """A `def` found in the source."""

    name: str
    parameters: tuple[str, ...]
    inside: str  # the enclosing function or class, if any
    file: str
    line: int


class Program:
    def __init__(self, executor: Executor, limits: Limits) -> None:
        self._executor = executor
        self._limits = limits
        self._runs: dict[str, Run] = {}
        self._remembered: dict[object, Any] = {}
        compiled = executor.compile()
        self._syntax_error = Crash(**compiled.crash) if compiled.crash else None
        self.functions = tuple(
            Function(name, tuple(names), *place) for name, names, *place in compiled.functions
        )
        self.global_names = frozenset(compiled.global_names)  # assigned at the top level or declared `global`

    def call(self, function: str, *args: object, keys: Sequence[object] = ()) -> Run:
        return next(self.calls(function, [Case(args, keys)]))

    def calls(self, function: str, cases: Iterable[object]) -> Iterator[Run]:
        """One run a case, each of a fresh program. After a call that hangs, the rest run only if asked for."""
        return self._answers(list(_requests(function, cases)))

    def _calls(self, function: str, cases: Iterable[Case], writes: Sequence[str]) -> Iterator[Run]:
        """Each run also has those files."""
        return self._answers(list(_requests(function, cases, writes)))

    def _ask(self, request: Request) -> Run:
        return next(self._answers([request]))

    def _answers(self, requests: list[Request]) -> Iterator[Run]:
        for index, request in enumerate(requests):
            if request.identity not in self._runs:
                following = requests[index : index + _CALLS_AT_ONCE]
                batch = [later for later in following if later.identity not in self._runs]
                for asked, frames in zip(batch, self._executor.calls(batch), strict=False):
                    self._runs[asked.identity] = run_from_trail(Trail(self._executor, asked, frames))
            yield self._runs[request.identity]

    def talk(
        self,
        function: str | None = None,
        *args: object,
        watch: Iterable[str] = (),
        wrap: Mapping[str, Wrapper] | None = None,
        load_keys: Sequence[object] = (),
        repeat: int = 0,
    ) -> Dialogue:
        """A live dialogue with a function or, by default, the whole script.

        Calls of the functions in `watch` and `wrap` are listed in `Dialogue.calls`, and each wrapper may
        change its function's call. `load_keys` answer what the file asks while it is imported. Dialogues
        that differ in `repeat` draw different random numbers.
        """
        wrap = wrap or {}
        request = Request(
            function, args, None, repeat, _texts(load_keys), _texts(sorted(watch)), _texts(sorted(wrap))
        )
        return Dialogue(self._executor, request, wrap, self._limits.prompts)

    def run(self, keys: Sequence[object] | Case = (), *, writes: Sequence[str] = (), repeat: int = 0) -> Run:
        """Runs the whole script, typing the keys for as long as it asks. `writes` are read into `Run.files`."""
        case = keys if isinstance(keys, Case) else Case(keys=keys)
        return self.once(_run_script, _texts(case.keys), setting_of(case, writes), repeat)

    def steps(self, statements: Sequence[str]) -> Run:
        """Loads the program and runs the statements in it, in order. Each gives one of `Run.steps`."""
        return self._ask(Request("", keys=(), steps=tuple(statements)))

    def once(self, work: Callable[..., T], *args: Any) -> T:
        """`work(self, *args)`, done the first time only, so that several checks can share its dialogues."""
        if (work, args) not in self._remembered:
            self._remembered[work, args] = work(self, *args)
        result: T = self._remembered[work, args]
        return result


def _run_script(program: Program, keys: tuple[str, ...], setting: Setting, repeat: int) -> Run:
    request = Request(None, repeat=repeat, setting=setting)
    with Dialogue(program._executor, request, {}, program._limits.prompts) as dialogue:
        for key in keys:
            dialogue.type(key)
        while dialogue.waiting and dialogue.reads_to_the_end:
            dialogue.type(END_OF_INPUT)
        return dialogue.run


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values))


def _requests(function: str, cases: Iterable[object], writes: Sequence[str] = ()) -> Iterator[Request]:
    seen: dict[str, int] = {}
    for given in cases:
        case = as_case(given)
        args, keys = tuple(case.args), _texts(case.keys)
        # Only whole numbers and text can be cache keys: a list has no hash, and True and 1.0 equal 1.
        make = _shared_request if {int, str}.issuperset(map(type, args)) else Request
        request = make(function, args, keys, 0)
        if writes or case.files or case.argv:
            request = replace(request, setting=setting_of(case, writes))
        repeat = seen.get(request.identity, 0)
        seen[request.identity] = repeat + 1
        yield replace(request, repeat=repeat) if repeat else request
