from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from grader.core.limits import Limits
from grader.core.results import Note, SourceFile
from grader.core.settings import Settings
from grader.core.texts import OwnCatalogue, join
from grader.feedback.diagnoses import Examined, diagnose, later_errors
from grader.feedback.endings import Line, explain
from grader.feedback.failure import Failure
from grader.languages.language import Language, Mutant, Reading, Script
from grader.languages.python import syntax, text
from grader.runner.frames import Noted
from grader.runner.live import LiveRunner
from grader.runner.program import Program
from grader.runner.run import Crash, Run
from grader.runner.self_test import kernel_confines, try_protections

if TYPE_CHECKING:
    from grader.runner.packages import Offer

say = OwnCatalogue("judging")
elsewhere = OwnCatalogue("elsewhere")

_NOTED = ("windows-file-name", "written-file-name", "notebook-module", "cell-crashed")
# Ctrl-C and the end of input are ways to leave a game, not errors to trace.
_PLAY = """
import runpy, sys
try:
    runpy.run_path(sys.argv.pop(), run_name="__main__")
except (KeyboardInterrupt, EOFError):
    print()
"""


class Python(Language):
    """What only `verify` and the search for similar programs need is imported when it is used."""

    key, name, editor = "python", "Python", "IDLE"
    suffixes = (".py", ".pyw", ".ipynb", "")
    program_name = module_name = re.compile(r"(\.(py[w3]?|ipynb|txt))*\.(py[w3]?|ipynb)(\.txt)*\s*$", re.I)
    sign_of_code = re.compile(r"(print|input)\(|^\s*def \w+ ?\(", re.MULTILINE)
    compiles = say("compiles")
    # It has every name that a test may import.
    stand_in = """def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return type(name, (Exception,), {})
"""
    lacks = MappingProxyType({"main=": "test their functions with compare_function"})

    def as_written(self, raw: bytes, file: str) -> tuple[str, list[Note], list[Note]]:
        return text.as_written(raw, file)

    def parses(self, text: str) -> bool:
        return syntax.parses(text)

    def mentioned(self, file: str, text: str) -> Iterator[str]:
        return syntax.mentioned(file, text)

    def tokens(self, text: str) -> Reading:
        from grader.languages.python.tokens import read

        return read(text)

    def runner(
        self, limits: Limits, settings: Settings, offer: Offer | None, main: SourceFile | None
    ) -> LiveRunner:
        in_sandbox = settings.confined and settings.must_confine and not kernel_confines()
        return LiveRunner(limits, settings.seed, settings.confined, offer, in_sandbox)

    def protections(self, runner: LiveRunner) -> dict[str, bool]:
        return try_protections(runner)

    def command(self, file: str) -> list[str]:
        return ["python", file]

    def play(self, solution: Path, program: Callable[[], Program]) -> int:
        return subprocess.call([sys.executable, "-c", _PLAY, solution.name], cwd=solution.parent)

    def compile_failure(self, crash: Crash, program: Examined, line: Line, kind: type[Failure]) -> Failure:
        entry, error = program._sources[0], f"{crash.kind}: {crash.message}"
        error = syntax.within_a_cell(error) if entry.cells else error
        message = say("does-not-compile", line=line(crash.file, crash.line), error=error)
        if later := [line(crash.file, number) for number in later_errors(entry.text)]:
            message = join([message, say("also-stops-at", lines=join(later, ", "))])
        return kind(message, Run(None, (), "crashed", crash=crash), diagnosis=diagnose(crash, program))

    def run_failure(
        self, run: Run, program: Examined, limits: Limits, asked_for: Sequence[str], line: Line
    ) -> Failure:
        return explain(run, program, limits, asked_for, line)

    def add_cause(self, failure: Failure, run: Run, line: Line) -> None:
        """Python raises an error for whatever C leaves undefined."""

    def advice(self, noted: Noted, line: Line) -> Note | None:
        if noted.code not in _NOTED:
            return None
        return Note(
            noted.code,
            elsewhere(noted.code, name=noted.subject, detail=noted.detail, line=line(*noted.place)),
        )

    def mutants(self, source: str, blank_lines_count: bool) -> list[Mutant]:
        from grader.languages.python.mutants import mutants_of

        return mutants_of(source, blank_lines_count)

    def script(self, script: Script, solution: str) -> str:
        from grader.languages.python.lazy import with_script

        return with_script(solution, script)

    def hollow(self, solution: str) -> str:
        from grader.languages.python.lazy import hollow

        return hollow(solution)

    def without_writes(self, solution: str, stops: bool) -> str:
        from grader.languages.python.lazy import without_writes

        return without_writes(solution, stops)
