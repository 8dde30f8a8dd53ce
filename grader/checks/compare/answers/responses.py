"""Judges a menu or a longer dialogue one response at a time, each where the reference gives it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from grader.checks.compare.answers.commands import UNLISTED, Commands, Step
from grader.checks.compare.answers.key import AnswerKey, Finding, badness, weightiest
from grader.checks.compare.answers.sheets import AnswerSheet, Fault, without_prompt
from grader.checks.compare.answers.words import ERROR, FILLERS, NO, tokens
from grader.core.texts.printed import NUMBER, as_seen, words
from grader.runner.run import Run, keys_of, without_errors

Lines = list[str]
_ROW_NUMBER = re.compile(r"\s*\[?(\d+)(?:[])ºª]|\.(?!\d)|\s*[-–:]\s)")
_OPTION = frozenset({"opcao", "option", "escolha", "choice", "comando", "command"})


class ResponseKey:
    """The reference's responses, with an `AnswerKey` for each kind of step."""

    def __init__(self, references: Sequence[Run], commands: Commands, tolerance: float | None) -> None:
        self._commands = commands
        self._steps = {id(run): commands.steps(run) for run in references}
        self._lines = dict(zip(self._steps, self._responses(references, references, False), strict=True))
        self._has_status = any(map(_has_a_digit, self._status(references, references)))
        sheets: dict[object, list[AnswerSheet]] = defaultdict(list)
        self._case_of: dict[tuple[int, int], int] = {}
        self._lists: set[object] = set()  # the kinds of step that show words typed earlier
        self._refusals: set[str] = set()
        for run in references:
            for step in self._steps[id(run)]:
                lines = self._lines[id(run)][step.screen]
                self._case_of[id(run), step.screen] = len(sheets[step.kind])
                sheets[step.kind].append(self._sheet(lines, step))
                self._lists |= {step.kind} if set(self._items(lines, step)) - _own_words(step) else set()
                self._refusals.update(lines if step.command == UNLISTED else ())
        self._keys = {
            kind: AnswerKey(own, tolerance, in_dialogue=True)
            for kind, own in sheets.items()
            if any(sheet.text for sheet in own)
        }
        # With a response only at its end, it is an ordinary script that asks until it has what it needs.
        self.responds_early = any(any(screens[1:-1]) for screens in self._lines.values())

    def findings(self, runs: Sequence[Run], references: Sequence[Run]) -> list[Finding | None]:
        """The weightiest fault of each run, at the first step that has it."""
        best: list[Finding | None] = []
        for prompts in (False, True):
            found = self._findings(runs, references, prompts)
            if not best or badness([f and f.fault for f in found]) < badness([f and f.fault for f in best]):
                best = found
            if not any(best):
                break
        return best

    def _findings(
        self, runs: Sequence[Run], references: Sequence[Run], prompts: bool
    ) -> list[Finding | None]:
        responses = self._responses(runs, references, prompts)
        status = self._status(runs, references)
        places: dict[object, list[tuple[int, Step]]] = defaultdict(list)
        refusals = set(self._refusals)
        for at, reference in enumerate(references):
            for step in self._steps[id(reference)][: len(responses[at]) - 1]:
                places[step.kind].append((at, step))
                if step.command == UNLISTED:
                    refusals.update(line for line in responses[at][step.screen] if ERROR in tokens(line))
        found: list[list[Finding]] = [[] for _ in runs]
        for own in places.values():
            steps = [step for _, step in own]
            printed = [responses[at][step.screen] for at, step in own]
            wanted = [self._lines[id(references[at])][step.screen] for at, step in own]
            cases = [self._case_of[id(references[at]), step.screen] for at, step in own]
            readings = self._readings(printed, steps, status)
            judged = [list(self._judged(lines, wanted, steps, cases, refusals)) for lines in readings]
            best = min(judged, key=lambda findings: badness([f and f.fault for f in findings]))
            for (at, _), finding in zip(own, best, strict=True):
                found[at] += [finding] if finding else []
        return list(map(_first, found))

    def _readings(self, printed: list[Lines], steps: list[Step], status: set[str]) -> list[list[Lines]]:
        """Without the lines that come with every menu; then with them, where they may be the response."""
        bare = [_without_last(lines, status, step) for lines, step in zip(printed, steps, strict=True)]
        whole = []
        for lines, rest, step in zip(printed, bare, steps, strict=True):
            has_its_own = any(map(_has_a_digit, rest)) or self._items(rest, step)
            whole.append(rest if has_its_own and not self._has_status else lines)
        return [bare] if bare == whole else [bare, whole]

    def _judged(
        self,
        printed: list[Lines],
        wanted: list[Lines],
        steps: list[Step],
        cases: list[int],
        refusals: set[str],
    ) -> Iterator[Finding | None]:
        """The findings for all the steps of one kind."""
        key = self._keys.get(steps[0].kind)
        sheets = list(map(self._sheet, printed, steps))
        findings = key.findings([sheets], cases) if key else [None] * len(steps)
        for lines, expected, step, finding in zip(printed, wanted, steps, findings, strict=True):
            fault = finding and finding.fault
            if key and key.is_fixed and self._is_wording(step, lines):
                fault = None
            if step.kind in self._lists:
                fault = weightiest([fault, self._item_fault(lines, expected, step)])
            if (
                step.command not in ("", UNLISTED)
                and len(step.keys) == 1
                and _refuses(lines, expected, refusals)
            ):
                fault = Fault.WRONG if fault else Fault.REFUSED
            pairs = finding.pairs if finding and finding.fault is fault else ()
            yield Finding(fault, pairs, step, "\n".join(expected), "\n".join(lines)) if fault else None

    def _is_wording(self, step: Step, lines: Lines) -> bool:
        """Whether a response that never changes is a farewell, part of a question, or the one way to refuse."""
        if step.command == UNLISTED:
            return bool(lines) and not any(_has_a_digit(line.replace(step.keys[0], "")) for line in lines)
        return step.then not in (self._commands.main, step.question)

    def _item_fault(self, lines: Lines, expected: Lines, step: Step) -> Fault | None:
        items, wanted = self._items(lines, step), self._items(expected, step)
        own = _own_words(step)
        if items == wanted or [w for w in items if w not in own] == [w for w in wanted if w not in own]:
            return None
        return (
            Fault.EXTRA
            if wanted and not Counter(wanted) - Counter(items) and set(items) > set(wanted)
            else Fault.WRONG
        )

    def _items(self, lines: Lines, step: Step) -> list[str]:
        """The typed words that the lines show, as a list of names does."""
        typed = _typed_words(step)
        return [word for line in lines for word in words(line) if word in typed] if typed else []

    def _sheet(self, lines: Lines, step: Step) -> AnswerSheet:
        """The response, without the typed words in it and the numbers of its rows."""
        typed, kept, row = _typed_words(step), [], 1
        for line in lines:
            if (number := _ROW_NUMBER.match(line)) and number[1] == str(row) and line[number.end() :].strip():
                line, row = line[number.end() :], row + 1
            if typed and self._commands.is_a_menu:
                line = re.sub(
                    r"[^\W\d_]+", lambda word: "…" if typed.issuperset(words(word[0])) else word[0], line
                )
            kept.append(line)
        return AnswerSheet(step.given, tuple(kept), latest=step.keys[1:] if step.command else ())

    def _responses(self, runs: Sequence[Run], references: Sequence[Run], prompts: bool) -> list[list[Lines]]:
        """Each screen's lines, less the questions and what always comes with them, such as the menu."""
        screens = [_screens(run, prompts) for run in runs]
        shown: dict[object, list[Lines]] = defaultdict(list)
        for own, reference in zip(screens, references, strict=True):
            for step, lines in zip(self._steps[id(reference)], own, strict=False):
                shown[step.question].append(lines)
        always = {question: set(each[0]).intersection(*each) for question, each in shown.items()}
        # A menu may be shown only now and then, but it is shown before the first choice.
        first = [self._menus(own, run)[:1] for own, run in zip(screens, references, strict=True)]
        menus = [set(lines) for own in first for lines in own]
        menu = set.intersection(*menus) if menus and self._commands.is_a_menu else set()
        responses = []
        for own, reference in zip(screens, references, strict=True):
            steps = self._steps[id(reference)]
            asked = [always.get(step.question, set()) for step in steps]
            kept = []
            for at, lines in enumerate(own):
                fixed = asked[at] if at < len(asked) and len(shown[steps[at].question]) > 1 else set()
                if at and at < len(asked) and steps[at].question != self._commands.main:
                    fixed = {line for line in fixed if not _has_a_digit(line)}
                rest = [line for line in lines if line not in menu or _is_a_result(line)]
                kept.append(_without_each(rest, fixed))
            responses.append(kept)
        return responses

    def _menus(self, screens: list[Lines], reference: Run) -> list[Lines]:
        """The screens that end in the main question."""
        steps = self._steps[id(reference)]
        return [
            own for step, own in zip(steps, screens, strict=False) if step.question == self._commands.main
        ]

    def _status(self, runs: Sequence[Run], references: Sequence[Run]) -> set[str]:
        """The shapes of the lines that come with every menu and change, as a running total does."""
        shapes, texts = [], []
        for run, reference in zip(runs, references, strict=True):
            screens = _screens(run, False)
            for step in self._steps[id(reference)][: len(screens) - 1]:
                if step.then == self._commands.main and (step.command or not self._commands.is_a_menu):
                    shapes.append({_shape(line, step) for line in screens[step.screen]})
                    texts.append({line for line in screens[step.screen]})
        if not shapes:
            return set()
        step = self._steps[id(references[0])][0]
        return set.intersection(*shapes) - {_shape(line, step) for line in set.intersection(*texts)}


def _screens(run: Run, prompts: bool) -> list[Lines]:
    """Without `prompts`, standard error is left out too."""
    if run.errors and not prompts:
        run = without_errors(run)
    keys = len(keys_of(run))
    screens = []
    for at, screen in enumerate([*run.screens[:keys], "".join(run.screens[keys:])]):
        lines = as_seen(screen).replace("\r\n", "\n").split("\n")
        if (at < keys or run.ending == "waiting") and not prompts:
            lines = without_prompt(lines, set())
        screens.append([line.rstrip() for line in lines if line.strip()])
    return screens


def _has_a_digit(line: str) -> bool:
    return bool(NUMBER.search(line))


def _is_a_result(line: str) -> bool:
    """As `Total: 0` is, though it is the same before every first choice."""
    return bool(re.search(r"[:=$]\s*-?\d[\d.,]*\s*\w*\W*$", line))


@lru_cache(maxsize=1024)
def _typed_words(step: Step) -> frozenset[str]:
    values = step.given[1:] if step.command else ()
    return frozenset(word for word in words(" ".join(values)) if word.isalpha() and word[1:]) - FILLERS - {NO}


def _own_words(step: Step) -> set[str]:
    return set(words(" ".join(step.keys)))


def _shape(line: str, step: Step) -> str:
    typed = _typed_words(step)
    return " ".join(word for word in _words(line) if word not in typed) or "#" * _has_a_digit(line)


@lru_cache(maxsize=4096)
def _words(line: str) -> list[str]:
    return [word for word in words(line) if not word.isdigit()]


def _without_last(lines: Lines, shapes: set[str], step: Step) -> Lines:
    """Less the last line of each of the shapes."""
    last = {_shape(line, step): at for at, line in enumerate(lines)} if shapes else {}
    dropped = {at for shape, at in last.items() if shape in shapes}
    return [line for at, line in enumerate(lines) if at not in dropped]


def _without_each(lines: Lines, fixed: set[str]) -> Lines:
    """Less the last copy of each fixed line, and every copy of one that is only a rule."""
    last = {line: at for at, line in enumerate(lines)}
    return [line for at, line in enumerate(lines) if line not in fixed or (last[line] != at and words(line))]


def _refuses(lines: Lines, expected: Lines, refusals: set[str]) -> bool:
    """Whether it says that an option of the menu is none, as an `else` after separate `if`s does."""
    if any({NO, ERROR}.intersection(tokens(line)) for line in expected):
        return False
    for line in set(lines).difference(expected):
        said = tokens(line)
        if (line in refusals and said) or (ERROR in said and _OPTION.intersection(said)):
            return True
    return False


def _first(findings: list[Finding]) -> Finding | None:
    """The earliest of those that are certain, or else the weightiest doubt, with the wordings of them all."""
    findings = sorted(findings, key=lambda finding: finding.step.screen if finding.step else 0)
    certain = [finding for finding in findings if not finding.fault.is_a_doubt]
    if certain or not findings:
        return certain[0] if certain else None
    fault = weightiest([finding.fault for finding in findings])
    first = next(finding for finding in findings if finding.fault is fault)
    pairs = {pair for finding in findings for pair in finding.pairs}
    return replace(first, pairs=tuple(pairs) if all(finding.pairs for finding in findings) else ())
