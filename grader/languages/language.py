"""What the grader needs of a programming language."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from grader.core.errors import AssignmentError
from grader.core.limits import Limits
from grader.core.results import Note, SourceFile
from grader.core.settings import Settings
from grader.core.texts import Text
from grader.feedback.diagnoses import Examined
from grader.feedback.endings import Line
from grader.feedback.failure import Failure
from grader.runner.frames import Noted
from grader.runner.live import LiveRunner
from grader.runner.program import Program
from grader.runner.run import Crash, Run

if TYPE_CHECKING:
    from grader.runner.packages import Offer

TEXT = '""'  # stands for any string among a program's tokens


@dataclass
class Reading:
    """A program as the tokens that a disguise leaves alone."""

    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each word
    is_own: list[bool] = field(default_factory=list)  # whether it is a name that its author chose
    starts: list[int] = field(default_factory=lambda: [0])  # the first word of each function
    comments: list[tuple[str, int]] = field(default_factory=list)  # docstrings too, each with its line
    strings: list[tuple[str, int]] = field(default_factory=list)

    def add(self, word: str, line: int, is_own: bool = False) -> None:
        """A function starts with `def` and its name."""
        if word == "def":
            self.starts.append(len(self.words))
        self.words.append(word)
        self.lines.append(line)
        self.is_own.append(is_own)


@dataclass(frozen=True)
class Mutant:
    """A copy of a program with one small fault."""

    line: int
    original: str  # that line, without its indentation
    mutated: str
    source: str
    is_wording: bool = False  # it changes a text, or what is printed, asked or rounded
    is_error_message: bool = False


class Script(NamedTuple):
    """All that a lazy program does, in this order."""

    questions: Sequence[str] | None = ()  # with None, it reads to the end of its input
    echoes: range | None = None  # these of its arguments and keys, a line each
    prints: str = ""
    files: Mapping[str, str] = MappingProxyType({})
    exit_code: int = 0


class Language(ABC):
    key: str  # as `SourceFile.language` and Pygments call it
    name: str
    editor: str  # one that beginners use
    suffixes: tuple[str, ...]  # of an assignment's file; the usual one is first
    program_name: re.Pattern[str]  # finds the ending of a name under which students hand in a program
    module_name: re.Pattern[str]  # and of one that a program may import or include
    sign_of_code: re.Pattern[str]  # finds something in almost any program, and nothing in prose
    compiles: Text  # the title of the check that every other needs
    stand_in: str  # a program that does nothing right, for an assignment that has no solution
    needs: tuple[str, ...] = ()  # the modules of the extra that is called by its `key`
    lacks: Mapping[str, str]  # each feature that does not apply, and what to do instead

    def require(self, feature: str) -> None:
        if feature in self.lacks:
            raise AssignmentError(
                f"{feature} does not apply to programs in {self.name}: {self.lacks[feature]}"
            )

    def is_installed(self) -> bool:
        return all(map(find_spec, self.needs))

    # Reading

    @abstractmethod
    def as_written(self, raw: bytes, file: str) -> tuple[str, list[Note], list[Note]]:
        """Returns a file's text as its author saw it, with notes on it for them and for the teacher."""

    @abstractmethod
    def parses(self, text: str) -> bool:
        """Returns False if it is plain, without compiling it, that the text is no program."""

    @abstractmethod
    def mentioned(self, file: str, text: str) -> Iterator[str]:
        """Yields every name, relative to the entry's folder, of a module or of data that this source may need."""

    def completing(self, texts: Mapping[str, str], others: Callable[[], Mapping[str, str]]) -> Iterator[str]:
        """Yields the names of those `others` that have what these files lack, though no file mentions them."""
        yield from ()

    @abstractmethod
    def tokens(self, text: str) -> Reading: ...

    # Building and running

    @abstractmethod
    def runner(
        self, limits: Limits, settings: Settings, offer: Offer | None, main: SourceFile | None
    ) -> LiveRunner: ...

    @abstractmethod
    def protections(self, runner: LiveRunner) -> dict[str, bool]:
        """Returns each protection, and whether it held against a program that tried it."""

    @abstractmethod
    def command(self, file: str) -> list[str]:
        """Returns the words with which a student would run it."""

    @abstractmethod
    def play(self, solution: Path, program: Callable[[], Program]) -> int:
        """Runs the solution at the terminal, and returns its exit code."""

    # Explaining

    @abstractmethod
    def compile_failure(
        self, crash: Crash, program: Examined, line: Line, kind: type[Failure]
    ) -> Failure: ...

    @abstractmethod
    def run_failure(
        self, run: Run, program: Examined, limits: Limits, asked_for: Sequence[str], line: Line
    ) -> Failure:
        """Returns that of a run which crashed, hung, exited or could not start."""

    @abstractmethod
    def add_cause(self, failure: Failure, run: Run, line: Line) -> None:
        """Gives any failure of the student's run the cause that only this language can see, if there is one."""

    @abstractmethod
    def advice(self, noted: Noted, line: Line) -> Note | None:
        """Returns what to tell the student of something that was noted in a run."""

    # Changing a solution, for `verify`

    @abstractmethod
    def mutants(self, source: str, blank_lines_count: bool) -> list[Mutant]: ...

    @abstractmethod
    def script(self, script: Script, solution: str) -> str: ...

    @abstractmethod
    def hollow(self, solution: str) -> str:
        """Returns it with functions that do nothing."""

    @abstractmethod
    def without_writes(self, solution: str, stops: bool) -> str:
        """Returns it changed so that opening a file to write `stops` it, or else so that what it writes is lost."""
