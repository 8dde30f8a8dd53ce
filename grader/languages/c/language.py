from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import TYPE_CHECKING

from grader.core.errors import AssignmentError
from grader.core.limits import Limits
from grader.core.results import Note, SourceFile
from grader.core.settings import Settings
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.feedback.diagnoses import Examined
from grader.feedback.endings import Line
from grader.feedback.failure import Failure
from grader.languages.c import explaining
from grader.languages.language import Language, Mutant, Reading, Script
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.frames import Noted
from grader.runner.live import LiveRunner
from grader.runner.program import Program
from grader.runner.run import Crash, Run

if TYPE_CHECKING:
    from grader.runner.packages import Offer

_THROUGH_MAIN = 'write a main that calls the functions, name it in main="...", and use compare_answers'
_BY_HAND = "make it a criterion that you mark by hand, or read student.source in a check of your own"
_NO_COMPILER = "it has no compiler. Students and CI can install grader[c] and run grader check"


class C(Language):
    """What needs the extra `grader[c]` is imported when it is used."""

    key, name, editor = "c", "C", "Code::Blocks"
    suffixes = (".c",)
    program_name = re.compile(r"(\.(c|cpp|txt))*\.(c|cpp)(\.txt)*\s*$", re.I)  # Dev-C++ saves as .cpp
    module_name = re.compile(r"\.[ch]$", re.I)
    sign_of_code = re.compile(r"#\s*include\s*[<\"]|(?<!\.)\b(printf|scanf)\s*\(")
    compiles = explaining.say("compiles")
    stand_in = "int main(void) { return 0; } /* in place of a solution */\n"
    needs = ("ziglang", "psutil", "tree_sitter", "tree_sitter_c")
    lacks = MappingProxyType(
        {
            **dict.fromkeys(("compare_function", "compare_steps", "calling a function"), _THROUGH_MAIN),
            **dict.fromkeys(("forbid", "require_recursion"), _BY_HAND),
            **dict.fromkeys(("grader kit", "grader bundle"), _NO_COMPILER),
            "a test file in Python": "give use_tests a folder of .in and .out files, or VPL's .cases",
            "packages=": "give headers and .c files in data=",
        }
    )

    def as_written(self, raw: bytes, file: str) -> tuple[str, list[Note], list[Note]]:
        return with_plain_line_ends(decode(raw)[0]), [], []

    def parses(self, text: str) -> bool:
        return bool(self.sign_of_code.search(text))

    def mentioned(self, file: str, text: str) -> Iterator[str]:
        from grader.languages.c.project import mentioned

        return mentioned(file, text)

    def completing(self, texts: Mapping[str, str], others: Callable[[], Mapping[str, str]]) -> Iterator[str]:
        from grader.languages.c.project import completing

        return completing(texts, others)

    def tokens(self, text: str) -> Reading:
        from grader.languages.c.tokens import read

        return read(text)

    def runner(
        self, limits: Limits, settings: Settings, offer: Offer | None, main: SourceFile | None
    ) -> LiveRunner:
        from grader.runner.c.running import CRunner

        return CRunner(limits, settings.seed, main)

    def protections(self, runner: LiveRunner) -> dict[str, bool]:
        from grader.runner.c.running import try_protections

        return try_protections()

    def command(self, file: str) -> list[str]:
        return [f"./{PurePosixPath(file).stem}"]

    def play(self, solution: Path, program: Callable[[], Program]) -> int:
        compiled = program()
        if error := compiled._syntax_error:
            raise AssignmentError(
                f"{solution.with_name(error.file or solution.name)}:{error.line}: {error.message or error.kind}"
            )
        with compiled.talk() as dialogue:
            print(dialogue.screen, end="", flush=True)
            while dialogue.waiting:
                typed = sys.stdin.readline() or END_OF_INPUT
                print(dialogue.type(typed.rstrip("\r\n")), end="", flush=True)
            return 1 if dialogue.run.exit_code is None else dialogue.run.exit_code

    def compile_failure(self, crash: Crash, program: Examined, line: Line, kind: type[Failure]) -> Failure:
        return explaining.compile_failure(crash, program._sources, line, kind)

    def run_failure(
        self, run: Run, program: Examined, limits: Limits, asked_for: Sequence[str], line: Line
    ) -> Failure:
        return explaining.run_failure(run, program, limits, line)

    def add_cause(self, failure: Failure, run: Run, line: Line) -> None:
        explaining.add_cause(failure, run, line)

    def advice(self, noted: Noted, line: Line) -> Note | None:
        return explaining.advice_on(noted, line)

    def mutants(self, source: str, blank_lines_count: bool) -> list[Mutant]:
        from grader.languages.c.variants import mutants_of

        return mutants_of(source)

    def script(self, script: Script, solution: str) -> str:
        from grader.languages.c.variants import source_of

        return source_of(script)

    def hollow(self, solution: str) -> str:
        from grader.languages.c.variants import hollow

        return hollow(solution)

    def without_writes(self, solution: str, stops: bool) -> str:
        other = '(abort(), "")' if stops else '".lost"'
        diverted = f"#define fopen(name, mode) fopen(*(mode) == 'r' ? (name) : {other}, mode)"
        return f"#include <stdio.h>\n#include <stdlib.h>\n{diverted}\n{solution}"
