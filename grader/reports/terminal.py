"""Feedback for a terminal. Symbols carry the meaning; colour only repeats it."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath

import click

from grader.core.results import CheckScore, Evidence, Location, Mark, Results, RunInfo, Section
from grader.core.texts import OwnCatalogue, Text
from grader.core.texts.numbers import format_points, sentence
from grader.reports.by_hand import left_out_told
from grader.reports.difference import Pieces, file_lines, sides_of
from grader.reports.replay_command import replay_command
from grader.reports.trace_table import trace_table_lines
from grader.reports.visible import key_text, visible

say_of_lists = OwnCatalogue("lists")
say = OwnCatalogue("terminal")

SYMBOLS = {"passed": "✓", "failed": "✗", "blocked": "–", "advice": "!", "error": "?"}
_COLOURS = {"passed": "green", "failed": "red", "blocked": "yellow", "advice": "cyan", "error": "magenta"}
_PLAIN = str.maketrans("✓✗–│␣↵→“”⟦⟧", '+x-|_$>""[]') | {ord("≤"): "<=", ord("…"): "..."}
_SCALED_WIDTH = len("33.33/33.33")
_SHOWN_LINES = 30
_SHOWN_CHANGES = 20
_SHOWN_NAMES = 8


def without_symbols(text: str) -> str:
    """For a console whose encoding or font lacks them."""
    return text.translate(_PLAIN)


@dataclass(frozen=True)
class Terminal:
    run_info: RunInfo
    width: int = 80

    def feedback(self, mark: Mark) -> str:
        """A line for each check, the mark, then the first thing to fix."""
        title = self.run_info.title.get(self.run_info.language)
        lines = [click.style(f"{title}: {_one_line(mark.path or mark.name)}", bold=True), ""]
        for section in mark.sections:
            lines += [*self._section(section, mark.part(section)), ""]
        lines += [] if mark.sections else [*map(self.check_line, mark.checks), ""]
        for note in mark.notes_for_student:
            lines += [*self._wrap(note.text.get(self.run_info.language), "! "), ""]
        if mark.score is None:
            return "\n".join([*lines, *self._wrap(self._say(mark.state, error=mark.error))])
        if rounding := mark.rounding_told:
            lines += self._wrap(rounding.get(self.run_info.language))
        key = "mark.checks" if self.run_info.rubric.left_out else "mark"
        lines.append(click.style(self._say(key, score=mark.score, most=mark.max_score), bold=True))
        for told in left_out_told(self.run_info):
            lines += self._wrap(told.get(self.run_info.language))
        checks = mark.to_fix_now or [check for check in mark.checks if check.verdict.status == "advice"][:1]
        return "\n".join([*lines, *self._next_round(mark, checks)] if checks else lines)

    def _next_round(self, mark: Mark, checks: Sequence[CheckScore]) -> Iterator[str]:
        status = checks[0].verdict.status
        heading = "fix-wording" if checks[1:] else "fix-first" if status == "failed" else "advice"
        yield from ("", click.style(f"{self._say(heading)}:", bold=True))
        for check in checks:
            yield from [] if check is checks[0] else [""]
            # A title says what should hold, so it keeps the symbol that says it did not.
            for line in self._wrap(self._title(check), f"{SYMBOLS[status]} "):
                yield click.style(line, bold=True)
            yield from self.details(check, is_brief=check is not checks[0])
        yield from (others := list(self._other_faults(mark, checks)))
        if command := replay_command(mark, checks[0].criterion.id, self.run_info):
            yield from ("", self._say("replay.first" if others else "replay"), f"  {_one_line(command)}")

    def _other_faults(self, mark: Mark, shown: Sequence[CheckScore]) -> Iterator[str]:
        """In brief, so that a round mends more than one. What was just said is not repeated."""
        language = self.run_info.language
        said = {
            (check.verdict.diagnosis, check.verdict.location) for check in shown if check.verdict.diagnosis
        }
        lines: list[str] = []
        for check in mark.failures:
            verdict = check.verdict
            is_repeated = verdict.location and (verdict.diagnosis, verdict.location) in said
            if check in shown or (is_repeated and not verdict.is_wording):
                continue
            said |= {(verdict.diagnosis, verdict.location)} if verdict.diagnosis else set()
            lines += ["", *self._wrap(self._title(check), f"{SYMBOLS['failed']} ")]
            is_compared = verdict.is_wording and any(one.expected and one.actual for one in verdict.evidence)
            lines += [] if is_compared else self._wrap(verdict.message.get(language), "  ")
            for evidence in verdict.evidence if verdict.is_wording else verdict.evidence[:1]:
                is_told = evidence.expected and evidence.expected in verdict.message.get(language)
                if not verdict.is_wording:
                    lines += self.given(evidence, verdict.message.get(language))
                lines += self._comparison(evidence) if verdict.is_wording or not is_told else ()
                lines += self._place(evidence.location) if evidence.location else ()
        yield from ("", click.style(f"{self._say('fix-next')}:", bold=True), *lines) if lines else ()

    def _section(self, section: Section, part: Mark) -> list[str]:
        language = self.run_info.language
        found = say_of_lists("missing").get(language) if section.is_missing else PurePath(section.path).name
        points = "" if part.score is None else "/".join(map(self._points, part.shown))
        heading = click.style(_one_line(f"{section.title.get(language)}: {found}  {points}"), bold=True)
        return [heading, *map(self.check_line, () if section.is_missing else part.checks)]

    def replay(self, check: CheckScore) -> str:
        return "\n".join([self.check_line(check), *self.details(check, whole=True)])

    def check_line(self, check: CheckScore) -> str:
        status = check.verdict.status
        points = "/".join(map(self._points, check.shown)) if check.criterion.points else ""
        points = self._say(f"status.{status}") if status in ("advice", "error") else points
        id_width = max(len(criterion.id) for criterion in self.run_info.rubric.criteria)
        points_width = max(
            7, *(2 * len(self._points(line.points)) + 1 for line in self.run_info.rubric.criteria)
        )
        points_width = max(points_width, _SCALED_WIDTH) if check.scaled else points_width
        room = max(self.width - id_width - points_width - 5, 20)
        title = self._title(check)
        title = title if len(title) <= room else title[: room - 1] + "…"
        symbol = click.style(SYMBOLS[status], fg=_COLOURS[status], bold=True)
        return f"{symbol} {click.style(check.criterion.id.ljust(id_width), dim=True)} {points:>{points_width}} {title}"

    def details(self, check: CheckScore, whole: bool = False, is_brief: bool = False) -> Iterator[str]:
        """`is_brief` leaves out the dialogue of a message whose line and words are shown."""
        language = self.run_info.language
        for text in (check.verdict.finding, check.verdict.explanation):
            yield from self._wrap(text.get(language)) if text else ()
        for index, evidence in enumerate(check.verdict.evidence):
            is_told = index > 0 or (is_brief and evidence.location and evidence.actual)
            parts = [
                [*self._dialogue(evidence, whole)] if whole or not is_told else [],
                [*self._comparison(evidence)],
                [*self._place(evidence.location)] if evidence.location else [],
                [*trace_table_lines(evidence.trace_table, language, self.width, whole)]
                if evidence.trace_table
                else [],
            ]
            for part in filter(None, parts):
                yield from ("", *part)

    def _place(self, place: Location) -> Iterator[str]:
        language = self.run_info.language
        yield f"  {_one_line(place.file)}:{place.line_name.get(language)}: {_one_line(place.source.strip())}"
        yield from self._wrap(place.remark.get(language), "  ^ ") if place.remark else ()

    def given(self, evidence: Evidence, told: str = "") -> Iterator[str]:
        """All that the case gave the program. The command is left out if it is in what was `told` already."""
        if evidence.command not in told:
            yield f"  {self._say('ran')} {_one_line(evidence.command)}"
        # A comma between two keys would read as a decimal number.
        keys = [
            f"⟦{key}⟧" if evidence.typed[1:] else key or "(Enter)" for key in map(key_text, evidence.typed)
        ]
        yield from self._wrap(" ".join(keys), f"  {self._say('typed')} ") if keys else ()
        for name, text in evidence.files:
            key = "file" if text else "file.binary" if text is None else "file.empty"
            yield f"  {_one_line(self._say(key, name=name))}"
            yield from (f"  │ {line}" for line in file_lines(text)) if text else ()

    def _dialogue(self, evidence: Evidence, whole: bool) -> Iterator[str]:
        if evidence.transcript or evidence.files or evidence.arguments is not None:
            yield from self.given(evidence)
        elif whole and evidence.command:
            yield f"  {_one_line(evidence.command)}"
        if not evidence.transcript:
            return
        yield f"  {self._say('appeared')}"
        lines = self._transcript(evidence).rstrip("\n").split("\n")
        if not whole:
            lines = [line for line in lines if line.strip()]
            if len(lines) > _SHOWN_LINES:
                lines = [*lines[:6], self._say("gap"), *lines[6 - _SHOWN_LINES :]]
        # The bar also keeps a student's line from being taken for a command by a CI's log reader.
        yield from (f"  │ {line}" for line in lines)

    def _transcript(self, evidence: Evidence) -> str:
        text = ""
        for event in evidence.transcript:
            shown = visible((key_text(event.text) if event.kind == "typed" else event.text).expandtabs())
            if event.kind == "output":
                text += shown
            elif event.kind == "typed":
                text += click.style(f"⟦{shown}⟧", fg="cyan", bold=True) + "\n"
            else:
                aside = self._say("gap") if event.kind == "gap" else self._say("grader", change=shown)
                if text and not text.endswith("\n"):
                    text += "\n"
                text += click.style(aside, dim=True) + "\n"
        return text

    def _comparison(self, evidence: Evidence) -> Iterator[str]:
        indent = max(len(self._say("expected")), len(self._say("actual"))) + 3
        sides = sides_of(evidence) if evidence.expected is not None else {}
        for side, pieces in sides.items():
            lines = _marked_lines(pieces, has_carets=side == "actual") or [self._say("nothing")]
            yield f"  {self._say(side)}".ljust(indent) + ("\n" + " " * indent).join(lines)
        yield from self._wrap(evidence.remark.get(self.run_info.language), "  ") if evidence.remark else ()

    def summary(
        self,
        results: Results,
        reused: int = 0,
        uploading: bool = False,
        lists: Mapping[str, Sequence[str]] | None = None,
    ) -> str:
        """Returns the class in a few lines. `lists` has more students to name, by the key of their heading."""
        scores, provisional = results.scores, [mark for mark in results.marks if mark.is_provisional]
        lines = [self._say("graded", count=len(scores), total=len(results.marks))]
        if scores:
            figures = {**results.averages, "low": min(scores), "high": max(scores)}
            lines.append(self._say("figures.provisional" if provisional else "figures", **figures))
        lines += [self._say("summary.reused", count=reused)] if reused else []
        called = _unmistakable_names(results.marks)
        groups = {
            **{key: [called[id] for id in ids] for key, ids in (lists or {}).items()},
            "summary.absent": [called[mark.id] for mark in results.marks if _handed_nothing_in(mark)],
            "summary.review": [
                called[mark.id] for mark in results.marks if mark.needs_review and not mark.error
            ],
            "summary.provisional": [called[mark.id] for mark in provisional],
            "summary.error": [called[mark.id] for mark in results.marks if mark.error],
            "summary.held": [called[mark.id] for mark in results.marks if uploading and mark.is_held_back],
            "summary.higher": [called[mark.id] for mark in results.marks if mark.higher_attempt],
            "summary.fallen": [called[fall.id] for fall in results.falls],
            "summary.ignored": [path for path, _ in results.ignored],
        }
        for key, names in groups.items():
            lines += self._names(key, names) if names else ()
        changes = results.changes
        lines += [self._say("summary.changes", count=len(changes))] if changes else []
        for id, change in changes[:_SHOWN_CHANGES]:
            lines += self._wrap(f"{called.get(id, id)}: {change.get(self.run_info.language)}", "  ")
        if len(changes) > _SHOWN_CHANGES:
            lines.append(self._say("summary.more", count=len(changes) - _SHOWN_CHANGES))
        return "\n".join(lines)

    def upload(self, results: Results, listed: Mapping[str, Sequence[tuple[str, Text]]]) -> str:
        """Whom the upload files leave alone or overrule, by reason. Marks are listed in full."""
        called, lines = _unmistakable_names(results.marks), []
        for reason, people in sorted(listed.items()):
            if people[0][1] == Text():
                lines += self._names(f"upload.{reason}", [called[id] for id, _ in people])
                continue
            lines += self._wrap(self._say(f"upload.{reason}", count=len(people)))
            for id, told in people:
                lines += self._wrap(f"{called[id]}: {told.get(self.run_info.language)}", "  ")
        return "\n".join(lines)

    def _names(self, key: str, names: Sequence[str]) -> list[str]:
        """A counted list whose lines break between names, never inside one."""
        listed = [*map(_one_line, names[:_SHOWN_NAMES]), *(["…"] if names[_SHOWN_NAMES:] else [])]
        lines = self._wrap(self._say(key, count=len(names), names=""))
        for name in [*(f"{name}," for name in listed[:-1]), listed[-1]]:
            if len(lines[-1]) + 1 + len(name) > self.width:
                lines.append(" ")
            lines[-1] += f" {name}"
        return lines

    def _title(self, check: CheckScore) -> str:
        return _one_line(check.criterion.title.get(self.run_info.language))

    def _say(self, key: str, **slots: object) -> str:
        return sentence(say, key, self.run_info.language, **slots)

    def _points(self, value: Decimal) -> str:
        return format_points(value, self.run_info.language)

    def _wrap(self, text: str, lead: str = "") -> list[str]:
        return textwrap.wrap(
            _one_line(text),
            self.width,
            initial_indent=lead,
            subsequent_indent=" " * len(lead),
            break_on_hyphens=False,
            break_long_words=False,
        )


def _marked_lines(pieces: Pieces, has_carets: bool) -> list[str]:
    """With `has_carets`, a line of them follows what is marked, except in a short value or a drawing."""
    plain = "".join(text for text, _ in pieces)
    styled = "".join(click.style(text, reverse=True) if differs else text for text, differs in pieces)
    under = "".join(re.sub(".", "^" if differs else " ", text) for text, differs in pieces)
    has_carets &= (
        len(plain) > 5 and "↵" not in plain and ("\n" not in plain or plain.lower() != plain.upper())
    )
    lines = []
    for line, carets in zip(styled.rstrip("\n").split("\n"), under.split("\n"), strict=False):
        lines += [line, carets.rstrip()] if has_carets and carets.strip() else [line]
    return lines if plain else []


def _handed_nothing_in(mark: Mark) -> bool:
    return mark.state == "absent" and not mark.is_elsewhere


def _unmistakable_names(marks: Sequence[Mark]) -> dict[str, str]:
    """By id, which is also what tells namesakes apart."""
    bearers = Counter(mark.name for mark in marks)
    return {mark.id: mark.name if bearers[mark.name] == 1 else mark.id for mark in marks}


def _one_line(text: str) -> str:
    return visible(text.expandtabs()).replace("\n", "↵")
