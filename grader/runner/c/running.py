"""Runs requests of a program in C, each in a new instance in the sandbox."""

from __future__ import annotations

import platform
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path

from grader.core.errors import AssignmentError, CannotConfine, os_reason
from grader.core.limits import Limits
from grader.core.results import SourceFile, Submission
from grader.core.texts import OwnCatalogue
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.runner.backends import Backend
from grader.runner.backends.wasm.backend import HostKind, WasmBackend
from grader.runner.backends.wasm.c_text import as_windows_bytes
from grader.runner.backends.wasm.cache import cache_home
from grader.runner.c.compiler import Build, build
from grader.runner.c.sources import with_wide_long
from grader.runner.c.toolchain import VERSION, library_files
from grader.runner.executor import NOTHING_COMPILED, Executor, NotRun
from grader.runner.frames import Compiled, Frame, Noted
from grader.runner.live import LiveExecutor, LiveRunner
from grader.runner.process import Process
from grader.runner.program import Program
from grader.runner.request import Case, Request

say = OwnCatalogue("c")

Files = tuple[tuple[str, str], ...]  # each with its name

_INTRUDER = """
#include <stdio.h>
#include <stdlib.h>
extern char **environ;
int main(int argc, char **argv) {
    if (!fopen(argv[1], "r")) puts("reading held");
    if (!fopen(argv[1], "a")) puts("writing held");
    if (!environ || !*environ) puts("environment held");
    return !malloc(512 << 20);
}
"""


class CRunner(LiveRunner):
    """There is no other way to run C, so its programs are always confined."""

    compiler = f"Zig {VERSION}"

    def __init__(
        self, limits: Limits, seed: int, main: SourceFile | None, has_wide_long: bool = False
    ) -> None:
        super().__init__(limits, seed, in_sandbox=True)
        self._main, self._has_wide_long = main, has_wide_long
        # Open checks, hidden ones and the search for missing cases all ask for the same program.
        self._built = lru_cache(maxsize=16)(self._build)

    def executor(self, submission: Submission, screens: bool = False) -> Executor:
        executor = _CExecutor(self, submission)
        if screens:
            executor.hurry()
        return executor

    def python_version(self) -> str:
        return platform.python_version()

    def elsewhere(self) -> LiveRunner:
        return CRunner(self.limits, self.seed, self._main, has_wide_long=True)

    def doubt_about(self, submission: Submission) -> str | None:
        texts = [text for _, text in (*_own(submission), *_given(submission))]
        texts += [self._main.text] if self._main else []
        return "narrow-long" if any(with_wide_long(text) != text for text in texts) else None

    def build(self, submission: Submission) -> Build:
        return self._built(_own(submission), _given(submission))

    def _build(self, own: Files, given: Files) -> Build:
        try:
            library = library_files()
        except OSError as error:
            raise CannotConfine(say("no-cache", folder=cache_home(), reason=os_reason(error))) from None
        change = with_wide_long if self._has_wide_long else str
        main = (self._main.name, change(self._main.text)) if self._main else None
        texts = [{name: change(text) for name, text in files} for files in (own, given)]
        return build(texts[0], texts[1], main, library, self.limits.memory_mb)

    def _open_backend(self) -> Backend:
        return WasmBackend(self._scratch_root, self.limits, HostKind("c_host", cache_home() / "c"))


class _CExecutor(LiveExecutor):
    _runner: CRunner

    def compile(self) -> Compiled:
        if not self._submission.sources:
            return NOTHING_COMPILED
        built = self._runner.build(self._submission)
        self._code = built.module
        return Compiled("", [], [], asdict(built.crash) if built.crash else {})

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        raise _cannot_call()

    def begin(self, request: Request) -> tuple[Process, list[Frame]]:
        if request.function is not None or request.watched or request.steered:
            raise _cannot_call()
        if request.tracing or not self._code:
            raise NotRun
        return super().begin(request)

    def _start(self, job: dict[str, object], files: dict[str, bytes]) -> Process:
        names = [source.name for source in self._submission.sources]
        job |= {"files": names, "command": f"./{Path(names[0]).stem}"}
        return self._runner.start(job, _as_on_windows(files))

    def _keep_note(self, frame: Frame) -> bool:
        """A note stays among its run's frames too, since it may be why that run fails."""
        # Once is enough for a variable that many lines use.
        if isinstance(frame, Noted) and all(frame[::2] != earlier[::2] for earlier in self.noted):
            super()._keep_note(frame)
        return False


@cache
def try_protections() -> dict[str, bool]:
    """Returns each, and whether it held. WASI has no network, signals or processes to try."""
    with (
        tempfile.TemporaryDirectory(prefix="grader-trial-") as folder,
        closing(CRunner(Limits(), 0, None)) as runner,
    ):
        Path(folder, "target").touch()
        executor = runner.executor(Submission(SourceFile("trial.c", _INTRUDER, "")))
        run = Program(executor, runner.limits).run(Case(argv=[Path(folder, "target").as_posix()]))
    held = {name: f"{name} held" in run.output for name in ("reading", "writing", "environment")}
    return held | {"memory": run.ending == "memory"}


def _own(submission: Submission) -> Files:
    return tuple((source.name, source.text) for source in submission.sources)


def _given(submission: Submission) -> Files:
    """Returns the teacher's headers and sources, which are among the data."""
    given = [(name, content) for name, content in submission.data if name.endswith((".c", ".h"))]
    return tuple((name, with_plain_line_ends(decode(content)[0])) for name, content in given)


def _as_on_windows(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns them with the text of each as a program's own literals are, and as Windows reads its line ends."""
    converted = {}
    for name, content in files.items():
        is_text = b"\0" not in content and content.decode(errors="replace").encode() == content
        converted[name] = as_windows_bytes(content.decode("utf-8-sig")) if is_text else content
        if b"\0" not in content:
            converted[name] = converted[name].replace(b"\r\n", b"\n")
    return converted


def _cannot_call() -> AssignmentError:
    return AssignmentError(
        "a function in C cannot be called or watched from a check: give the Assignment a main="
    )
