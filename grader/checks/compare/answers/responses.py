"""Judges a menu or a longer dialogue one response at a time, each where the reference gives it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

from grader.checks.compare.answers.commands import UNLISTED, Commands, Step
from grader.checks.compare.answers.key import AnswerKey, Finding, badness, weightiest
from grader.checks.compare.answers.numbers import values_in
from grader.checks.compare.answers.sheets import AnswerSheet, Fault, without_prompt
from grader.checks.compare.answers.wording import own_numbers
from grader.checks.compare.answers.words import ERROR, FILLERS, NO, Words, tokens
from grader.core.texts.printed import NUMBER, WORD, as_seen, fold, words
from grader.runner.run import Run, keys_of, without_errors

Lines = list[str]
_ROW_NUMBER = re.compile(r"\s*\[?(\d+)(?:[])ºª]|\.(?![\d.])|\s*[-–:]\s(?![\d.,]+ ?[-–]))")
_MOST_STATUS_LINES = 4
_OPTION = frozenset({"opcao", "option", "escolha", "choice", "comando", "command"})


class ResponseKey:
    """The reference's responses, with an `AnswerKey` for each kind of step."""

    def __init__(self, references: Sequence[Run], commands: Commands, tolerance: float | None) -> None:
        self._commands = commands
        self._steps = {id(run): commands.steps(run) for run in references}
        screens = [_screens(run, prompts=False) for run in references]
        steps = [self._steps[id(run)] for run in references]
        self._lines = {}
        for run, own in zip(
            references, _without_wording(self._responses(screens, steps), screens), strict=True
        ):
            self._lines[id(run)] = own
        self._has_status = bool(self._status(screens, steps))
        sheets: dict[object, list[AnswerSheet]] = defaultdict(list)
        rows: dict[object, list[int]] = defaultdict(list)
        self._case_of: dict[tuple[int, int], int] = {}
        self._lists: set[object] = set()  # the kinds of step that show words typed earlier
        self._refusals: set[str] = set()
        menus = (run.screens[s.screen - 1] for run in references for s in self._steps[id(run)] if s.command)
        self._menu_numbers = set(NUMBER.findall(next(menus, "")))
        for run in references:
            for step in self._steps[id(run)]:
                lines = self._lines[id(run)][step.screen]
                self._case_of[id(run), step.screen] = len(sheets[step.kind])
                sheets[step.kind].append(self._sheet(lines, step))
                items = set(self._items(lines, step)) - _own_words(step)
                self._lists |= {step.kind} if items else set()
                has_a_result = own_numbers(sheets[step.kind][-1]) or _respelt(lines, step)
                rows[step.kind].append(len(items) or bool(has_a_result))
                self._refusals.update(lines if step.command == UNLISTED else ())
        self._said = {kind: {tokens(x) for s in own for x in s.lines} - {()} for kind, own in sheets.items()}
        self._headings = {kind: _headings(own, rows[kind]) for kind, own in sheets.items()}
        answers = {kind: _without(self._headings[kind], own) for kind, own in sheets.items()}
        self._keys = {
            kind: AnswerKey(own, tolerance, in_dialogue=True)
            for kind, own in answers.items()
            if any(sheet.text for sheet in own)
        }
        self.are_early = any(any(screens[1:-1]) for screens in self._lines.values())

    def findings(self, runs: Sequence[Run], references: Sequence[Run]) -> list[Finding | None]:
        """The weightiest fault of each run, at the first step that has it."""
        found = self._findings(runs, references, prompts=False)
        if not any(found) or not self._may_respond_elsewhere(runs, references):
            return found
        return min(found, self._findings(runs, references, prompts=True), key=_badness)

    def _may_respond_elsewhere(self, runs: Sequence[Run], references: Sequence[Run]) -> bool:
        """Whether anything goes to standard error, or some question is not always put in the same way."""
        prompts = set()
        for run, reference in zip(runs, references, strict=True):
            if run.errors or run.ending == "waiting":
                return True
            for step, screen in zip(self._steps[id(reference)], run.screens, strict=False):
                prompts.add((step.question, screen.rstrip().rpartition("\n")[2]))
        return len(prompts) > len(dict(prompts))

    def _findings(
        self, runs: Sequence[Run], references: Sequence[Run], prompts: bool
    ) -> list[Finding | None]:
        screens = [_screens(run, prompts) for run in runs]
        all_steps = [self._steps[id(reference)] for reference in references]
        responses, status = self._responses(screens, all_steps), self._status(screens, all_steps)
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
            best: list[Finding | None] = []
            for reading in self._readings(printed, steps, status):
                judged = list(self._judged(reading, wanted, steps, cases, refusals))
                best = min(best or judged, judged, key=_badness)
                if not any(best):
                    break
            for (at, _), finding in zip(own, best, strict=True):
                found[at] += [finding] if finding else []
        return list(map(_first, found))

    def _readings(self, printed: list[Lines], steps: list[Step], status: set[str]) -> list[list[Lines]]:
        """With the lines that come with every menu, where they may be the response; then without them."""

        def without(shapes: Collection[str]) -> list[Lines]:
            return [_without_last(lines, shapes, step) for lines, step in zip(printed, steps, strict=True)]

        if self._has_status:  # some of those lines are the reference's too
            shapes = sorted(status)[:_MOST_STATUS_LINES]
            return [without(some) for size in range(len(shapes) + 1) for some in combinations(shapes, size)]
        bare, whole = without(status), []
        for lines, rest, step in zip(printed, bare, steps, strict=True):
            whole.append(rest if any(map(_has_a_digit, rest)) or self._items(rest, step) else lines)
        return [bare] if bare == whole else [whole, bare]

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
        sheets = list(map(self._sheet, map(_respaced, printed, wanted, steps), steps))
        sheets = _without(self._headings[steps[0].kind], sheets)
        findings = key.findings([sheets], cases) if key else [None] * len(steps)
        refused = [
            _refuses(lines, expected, refusals) for lines, expected in zip(printed, wanted, strict=True)
        ]
        for at, (lines, expected, step) in enumerate(zip(printed, wanted, steps, strict=True)):
            finding = findings[at]
            fault = finding.fault if finding else None
            if fault and key and key.is_fixed:
                fault = self._fixed_fault(fault, step, sheets[at])
            if step.kind in self._lists:
                fault = weightiest([fault, self._item_fault(lines, expected, step)])
            if not fault and _respelt(expected, step).difference(WORD.findall(" ".join(lines))):
                fault = Fault.UNCLEAR if self._items(lines, step) else Fault.WRONG
            # After more keys than the option, what is called invalid may be one of those.
            if step.command not in ("", UNLISTED) and refused[at] and (len(step.keys) == 1 or all(refused)):
                fault = Fault.REFUSED
            pairs = finding.pairs if finding and finding.fault is fault else ()
            remark = self._unsaid(at, printed, wanted, step) if fault is Fault.WRONG else ""
            if remark:
                fault, pairs = Fault.UNSAID, ((NUMBER.sub("#", remark), "—"),)
            if fault is Fault.REFUSED:
                lines = [line for line in lines if _refuses([line], expected, refusals)]
            elif fault is Fault.WRONG and words(" ".join(expected)) and not words(" ".join(lines)):
                lines = []  # a rule across the screen is no response
            yield (
                Finding(fault, pairs, step, "\n".join(expected), "\n".join(lines), remark) if fault else None
            )

    def _unsaid(self, at: int, printed: list[Lines], wanted: list[Lines], step: Step) -> str:
        """The remark that is all that a response lacks: a confirmation, or that a list is empty."""
        lines, expected = printed[at], wanted[at]
        if not self._commands.is_a_menu or not step.then or not expected or self._items(expected, step):
            return ""
        is_a_listing = step.kind in self._lists and step.question == self._commands.main
        if is_a_listing or own_numbers(self._sheet(expected, step)):
            headings = set(lines).intersection(*printed) | set(expected).intersection(*wanted)
            said, due = (
                [x for x in own if x not in headings and not _has_a_digit(x)] for own in (lines, expected)
            )
            values = [values_in(" ".join(own), "comma") for own in (lines, expected)]
            return due[0] if due and not said and values[0] == values[1] else ""
        # Silence that stands for two outcomes is wrong for one of them.
        meanings = {_shape(" ".join(due), step) for own, due in zip(printed, wanted, strict=True) if not own}
        confirms = step.question != self._commands.main and not _denies(expected)
        return expected[0] if confirms and not lines and len(meanings) == 1 else ""

    def _fixed_fault(self, fault: Fault, step: Step, sheet: AnswerSheet) -> Fault | None:
        """What is left of a fault in a response that never changes, such as `Added`."""
        if step.then not in (self._commands.main, step.question):
            return None  # it is a farewell, or part of the next question
        said = set(map(tokens, sheet.lines)) - {()}
        if fault is not Fault.UNREAD:
            return fault
        others = set().union(*self._said.values()) - self._said[step.kind]
        refuses, should = (
            any({NO, ERROR} & {*line} for line in own) for own in (said, self._said[step.kind])
        )
        if should and refuses:
            return None
        if said <= others:
            return Fault.WRONG  # it is the response to another command
        if step.command == UNLISTED:
            return None if self._menu_numbers.issuperset(own_numbers(sheet)) else fault
        is_named = _stems(said) & _stems(self._said[step.kind]) - _stems(others)
        return None if is_named and refuses == should else fault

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
            if typed.intersection(words(line)):
                line = re.sub(r"[^\W\d_]+", lambda word: "" if {*words(word[0])} <= typed else word[0], line)
                line = line if words(line) else ""
            kept += [line] if line else []
        return AnswerSheet(step.given, tuple(kept), latest=step.keys[1:] if step.command else ())

    def _responses(self, screens: list[list[Lines]], steps: list[list[Step]]) -> list[list[Lines]]:
        """Each screen's lines, less what always comes with its question, and less the menu wherever it is."""
        shown: dict[object, list[Lines]] = defaultdict(list)
        for own, own_steps in zip(screens, steps, strict=True):
            for step, lines in zip(own_steps, own, strict=False):
                shown[step.question].append(lines)
        always = {asked: set(each[0]).intersection(*each) for asked, each in shown.items() if each[1:]}
        for asked in always.keys() - {self._commands.main}:  # what seldom comes up may be a result by chance
            always[asked] = {line for line in always[asked] if not _has_a_digit(line)}
        first_menu = next(iter(shown[self._commands.main]), [])
        options = {line for line in first_menu if self._commands.offers(line)}
        responses = []
        for own, own_steps in zip(screens, steps, strict=True):
            kept = []
            for at, lines in enumerate(own):
                fixed = {line for line in first_menu if lines.count(line) > 1 and not _has_a_digit(line)}
                fixed |= always.get(own_steps[at].question, set()) if at < len(own_steps) else set()
                is_redrawn = len(options) > 1 and options.issubset(lines)
                kept.append(_without_each(lines, fixed | options if is_redrawn else fixed))
            responses.append(kept)
        return responses

    def _status(self, screens: list[list[Lines]], steps: list[list[Step]]) -> set[str]:
        """The shapes of the lines that come with every menu and change, as a running total does."""
        shown = []
        for own, own_steps in zip(screens, steps, strict=True):
            for step, lines in zip(own_steps, own[1:], strict=False):
                if step.then == self._commands.main and (step.command or not self._commands.is_a_menu):
                    shown.append((step, lines))
        fixed = set(shown[0][1]).intersection(*(lines for _, lines in shown)) if shown else set()
        shapes = [{_shape(line, step) for line in lines if line not in fixed} for step, lines in shown]
        return set.intersection(*shapes) if shapes else set()


def _badness(findings: list[Finding | None]) -> tuple[int, int, int]:
    return badness([finding.fault if finding else None for finding in findings])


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


def _without_wording(responses: list[list[Lines]], whole: list[list[Lines]]) -> list[list[Lines]]:
    """The reference's responses, less its farewell and the headings that count its questions, as `Person 2` does."""
    earlier = {line for screens in responses for lines in screens[1:-1] for line in lines}
    last = set.intersection(*(set(screens[-1]) for screens in responses))
    farewell = {line for line in last - earlier if not _has_a_digit(line)} if responses[1:] else set()
    headings = {NUMBER.sub("#", line) for screens in whole for line in screens[0]}
    at_each: dict[int, list[set[str]]] = defaultdict(list)
    for screens in responses:
        for at, lines in enumerate(screens[:-1]):
            at_each[at].append({line for line in lines if NUMBER.sub("#", line) in headings})
    for each in at_each.values():  # a line that depends on the case is a result
        headings -= {NUMBER.sub("#", line) for line in set.union(*each) - set.intersection(*each)}
    headings = {shape for shape in headings if "#" in shape and responses[1:]}
    kept = []
    for *screens, end in responses:
        own = [[line for line in lines if NUMBER.sub("#", line) not in headings] for lines in screens]
        kept.append([*own, [line for line in end if line not in farewell]])
    return kept


def _stems(lines: set[Words]) -> set[str]:
    return {word[:5] for line in lines for word in line if word not in FILLERS and word[1:]}


def _has_a_digit(line: str) -> bool:
    return bool(NUMBER.search(line))


@lru_cache(maxsize=1024)
def _typed_words(step: Step) -> frozenset[str]:
    values = step.given[1:] if step.command else ()
    return frozenset(word for word in words(" ".join(values)) if word.isalpha() and word[1:]) - FILLERS - {NO}


def _respaced(lines: Lines, expected: Lines, step: Step) -> Lines:
    """In a game of letters, the lines with `c_r__` spaced as the reference's `c _ r _ _` is."""
    for due in expected if not step.command and re.fullmatch(r"[^\W\d]", step.keys[-1]) else ():
        if letters := re.fullmatch(r"(?:.*: *)?((?:[^\W\d] *)+)", due[:200]):
            spaced = re.compile(rf"(?<!\w)(?<!_ ){' *'.join(letters[1].replace(' ', ''))}(?!\w| +_)")
            lines = [spaced.sub(letters[1], line) for line in lines]
    return lines


def _respelt(lines: Lines, step: Step) -> set[str]:
    """The typed words that the lines show with other capitals or accents, which may be the answer."""
    typed = _typed_words(step)
    shown = {word for word in WORD.findall(" ".join(lines)) if fold(word) in typed} if typed else set()
    return shown.difference(WORD.findall(" ".join(step.given))) if shown else shown


def _headings(sheets: list[AnswerSheet], rows: list[int]) -> set[str]:
    """The lines that come once with every list or result, or with each of its rows. `rows` counts those."""
    shown = [(Counter(sheet.lines), count) for sheet, count in zip(sheets, rows, strict=True) if count]
    headings = set()
    for line in shown[0][0] if shown[1:] else ():
        is_regular = all(lines[line] == 1 for lines, _ in shown) or all(
            lines[line] == n for lines, n in shown
        )
        if is_regular and words(line) and not _has_a_digit(line) and NO not in tokens(line):
            headings.add(line)
    return headings


def _without(headings: set[str], sheets: list[AnswerSheet]) -> list[AnswerSheet]:
    return [replace(sheet, lines=tuple(x for x in sheet.lines if x not in headings)) for sheet in sheets]


def _own_words(step: Step) -> set[str]:
    return set(words(" ".join(step.keys)))


def _shape(line: str, step: Step) -> str:
    typed = _typed_words(step)
    return " ".join(word for word in _words(line) if word not in typed) or "#" * _has_a_digit(line)


@lru_cache(maxsize=4096)
def _words(line: str) -> list[str]:
    return [word for word in words(line) if word[1:] and not word.isdigit()]


def _without_last(lines: Lines, shapes: Collection[str], step: Step) -> Lines:
    """Less the last line of each of the shapes."""
    last = {_shape(line, step): at for at, line in enumerate(lines)} if shapes else {}
    dropped = {at for shape, at in last.items() if shape in shapes}
    return [line for at, line in enumerate(lines) if at not in dropped]


def _without_each(lines: Lines, fixed: set[str]) -> Lines:
    """Less the last copy of each fixed line, and every copy of one that is only a rule."""
    last = {line: at for at, line in enumerate(lines)}
    return [line for at, line in enumerate(lines) if line not in fixed or (last[line] != at and words(line))]


def _denies(lines: Lines) -> bool:
    return any({NO, ERROR}.intersection(tokens(line)) for line in lines)


def _refuses(lines: Lines, expected: Lines, refusals: set[str]) -> bool:
    """Whether it says that an option of the menu is none, as an `else` after separate `if`s does."""
    if _denies(expected):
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
