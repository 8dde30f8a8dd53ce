"""Compares what a run printed with what the reference's did, line by line."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from grader.checks.compare.answers.commands import Commands, Step
from grader.core.results import Evidence
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.printed import NUMBER, as_seen, fold, numbers, words
from grader.feedback.differences import Misworded, difference_in
from grader.feedback.failure import Doubtful, Failure, Observation
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.run import Run, keys_of, without_errors

say = OwnCatalogue("judging")

_MOST_MISWORDED = 12


class Printout:
    """Tells the reference's answers from its fixed wording, by what changes between its runs."""

    def __init__(self, references: Sequence[Run], mode: str, commands: Commands | None = None) -> None:
        """`commands` are a script's, whose responses are told apart by the command that they follow."""
        self.commands = commands or Commands([])
        self._mode = mode
        self._prompts = {line for run in references for line in _prompts(run)}
        printed = [Counter(_lines("\n".join(run.screens))) for run in references]
        answers = _answers(printed, self._prompts)
        self._answer_shapes = set(map(_shape, answers))
        # Where capitals or symbols are all that tells two answers apart, they are not wording.
        spellings: dict[str, set[str]] = {}
        for line in answers:
            spellings.setdefault(_shape(line), set()).add("".join(NUMBER.sub("0", line).split()))
        self._literal = {line for line in answers if not words(line) or len(spellings[_shape(line)]) > 1}
        for run, counts in zip(references, printed, strict=True):
            given = [text for text in (*run.typed, *run.args) if isinstance(text, str)]
            self._literal |= {line for line in answers & counts.keys() if _respells(line, given)}
        self._shapes_after: dict[object, set[str]] = defaultdict(set)
        for run in references if self.commands.loops else ():
            for step in self.commands.steps(run):
                self._shapes_after[step.kind].update(map(_shape, _lines(run.screens[step.screen])))

    def failure(self, run: Run, reference: Run) -> Failure | None:
        read, wanted = len(keys_of(run)), len(keys_of(reference))
        if read < wanted:
            return Doubtful(say("reads-fewer", count=read, expected=wanted), run)
        # Whoever reads to the end may answer line by line, or all at once.
        last = 0 if END_OF_INPUT in (*run.typed, *reference.typed) else len(reference.screens) - 1
        screens = [self._screens(shown, last) for shown in (reference, without_errors(run), run)]
        faults: list[Failure] = []
        steps = self.commands.steps(reference) if self.commands.loops and last else []
        for at, (expected, output, with_errors) in enumerate(zip(*screens, strict=True)):
            free = self._shown_besides(screens[2], expected, steps, at)
            # Standard error is no extra answer. It counts only where it supplies what is missing.
            own = list(self._faults(run, expected, output, free))
            faults += own if own and any(self._faults(run, expected, with_errors, free)) else []
            if faults and not isinstance(faults[-1], Misworded) and 0 < at <= len(steps):
                _place(faults[-1], steps[at - 1])
            if faults and not isinstance(faults[-1], Misworded):
                break
        return _weightiest(faults)

    def _shown_besides(self, screens: list[str], expected: str, steps: list[Step], at: int) -> set[str]:
        """The lines of a screen that are no second answer: a running total, or the menu drawn again."""
        if not steps or screens[at] == expected:
            return set()
        lines, wanted = _lines(screens[at]), _lines(expected)
        menus = [screens[step.screen - 1] for step in steps if step.question == self.commands.main]
        later = menus[1:] if self.commands.is_a_menu and menus[1:] else menus
        always = [set(map(_shape, _lines(screen))) for screen in later]
        rivals = self._shapes_after[steps[at - 1].kind] if at else set()
        free = set()
        for line in filter(numbers, lines):
            shape = _shape(line)
            is_a_copy = line in wanted or shape not in map(_shape, wanted)
            if shape not in rivals or (is_a_copy and always and all(shape in shapes for shapes in always)):
                free.add(line)
        return free.union(line for menu in menus[:1] for line in _lines(menu) if not numbers(line))

    def _screens(self, run: Run, last: int) -> list[str]:
        glue = "" if self._mode == "strict" else "\n"
        return [as_seen(screen) for screen in (*run.screens[:last], glue.join(run.screens[last:]))]

    def _faults(self, run: Run, expected: str, actual: str, free: set[str]) -> Iterator[Failure]:
        wanted_lines, lines = _lines(expected), _lines(actual)
        loose = self._mode == "loose"
        if loose and _essence(expected) == _essence(actual) and self._literal.isdisjoint(wanted_lines):
            return
        extra, start, misworded = [], 0, 0
        for wanted in wanted_lines:
            tolerant = loose and wanted not in self._literal
            if tolerant and not words(wanted):
                continue
            found = _find(wanted, lines, start, tolerant)
            if found is None:
                yield (fault := self._other_line(run, wanted, lines[start:]))
                misworded += 1
                if not isinstance(fault, Misworded) or misworded == _MOST_MISWORDED:
                    return
                start = lines.index(fault._evidence[0].actual or "", start) + 1
                continue
            extra += lines[start:found]
            start = found + 1
        for line in (*extra, *lines[start:]):
            # `Total: None` comes of printing what a function returned, after it printed the total itself.
            with_a_number = re.sub(r"\bNone\b", "0", line) if line.strip() != "None" else line
            if line not in free and not self._answer_shapes.isdisjoint((_shape(line), _shape(with_a_number))):
                yield Failure(say("extra-answer", line=line[:200]), run, printed=line)
                return
        if self._mode == "strict" and expected != actual and not misworded:
            yield Misworded([difference_in(run, expected, actual)])

    def _other_line(self, run: Run, wanted: str, lines: list[str]) -> Failure:
        actual = max(
            lines[:50], key=lambda line: SequenceMatcher(None, wanted, line[:300]).ratio(), default=""
        )
        if not actual:
            kind = Doubtful if wanted in self._prompts else Failure
            return kind(say("missing-output"), run, expected=wanted, actual=actual)
        same_numbers = numbers(wanted) == numbers(actual)
        respelt = _essence(wanted) == _essence(actual) and wanted not in self._literal
        if respelt or (wanted in self._prompts and same_numbers):
            return Misworded([difference_in(run, wanted, actual)])
        # Other words may be another answer or other wording. Unless the reference prints them, claim neither.
        is_answer = not same_numbers or _shape(actual) in self._answer_shapes
        message = say("wrong-output" if is_answer else "other-output")
        is_plain = is_answer and (same_numbers or not _same_values(wanted, actual))
        return (Failure if is_plain else Doubtful)(message, run, expected=wanted, actual=actual)


def _place(failure: Failure, step: Step) -> None:
    failure.message = join([step.place, failure.message])
    seen = failure._evidence[0]
    failure._evidence = (replace(seen, screen=step.screen) if isinstance(seen, Observation) else seen,)


def _weightiest(faults: list[Failure]) -> Failure | None:
    """A wrong result, or else all the wording at once, so that one round mends it."""
    if not faults or not isinstance(faults[0], Misworded):
        return faults[0] if faults else None
    if not isinstance(faults[-1], Doubtful):
        return faults[-1]
    kinds: dict[str, Evidence] = {}
    for fault in faults:
        if isinstance(fault, Misworded):
            kinds.setdefault(_shape(fault._evidence[0].expected or ""), fault._evidence[0])
    return Misworded(list(kinds.values())[:_MOST_MISWORDED])


def _same_values(one: str, other: str) -> bool:
    """As `12` and `12.00` are."""
    bare = [[re.sub(r"[.,]0+$", "", number) for number in numbers(line)] for line in (one, other)]
    return bare[0] == bare[1]


def _answers(printed: list[Counter[str]], prompts: set[str]) -> set[str]:
    """The lines that have numbers, repeat or change between runs; in a drawing, all of them."""
    times = defaultdict(list)
    for counts in printed:
        for line in counts.keys() - prompts:
            times[line].append(counts[line])
    if not any(map(words, times)):
        return set(times)
    answers = set()
    for line, each in times.items():
        varies = len(each) < len(printed) or len(set(each)) > 1
        if numbers(line) or varies or (words(line) and each[0] > 1):
            answers.add(line)
    return answers


def _find(wanted: str, lines: list[str], start: int, tolerant: bool) -> int | None:
    for index in range(start, len(lines)):
        if lines[index] == wanted or (tolerant and _essence(lines[index]) == _essence(wanted)):
            return index
    return None


def _lines(screen: str) -> list[str]:
    return [line.rstrip() for line in as_seen(screen).split("\n") if line.strip()]


def _prompts(run: Run) -> Iterable[str]:
    return (line for screen in run.screens[:-1] for line in _lines(screen.rpartition("\n")[2]))


def _essence(text: str) -> tuple[str, list[str]]:
    return "".join(words(text)), numbers(text)


def _shape(line: str) -> str:
    """What lines have in common that differ only in their numbers, spelling or, for a drawing, length."""
    return " ".join(words(NUMBER.sub("0", line))) or "".join(sorted(set(line) - {" "}))


def _respells(line: str, given: Sequence[str]) -> bool:
    """Whether it is one of the inputs with other capitals or accents, as in an exercise on strings."""
    return any(
        len(text) > 1 and text not in line and re.search(rf"(?<!\w){re.escape(fold(text))}(?!\w)", fold(line))
        for text in given
    )
