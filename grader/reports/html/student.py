"""The student's page: checks in the order in which to read them, each with as much evidence as fits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from markupsafe import Markup, escape

from grader.core.results import CheckScore, Comment, Evidence, Location, Mark, RunInfo, Section, SourceFile
from grader.core.texts import Text
from grader.core.texts.numbers import number_text
from grader.reports import by_hand
from grader.reports.difference import file_lines, sides_of
from grader.reports.html.environment import SYMBOLS, check_anchor, render, say, template
from grader.reports.html.listing import Citation, SourceListing, dialogue_lines, listings
from grader.reports.replay_command import kit_command, replay_command
from grader.reports.trace_table import row_name
from grader.reports.visible import visible

EVIDENCE_ROOM = 600_000  # bytes; with the listings' room, this keeps a page under 2 MB
MOST_RUNS = 12  # shown for one check
SHORT_DIALOGUE = 12  # lines: one that is no longer starts unfolded


@dataclass
class Card:
    check: CheckScore
    replay: Markup = field(default_factory=Markup)
    blocks: list[CheckScore] = field(default_factory=list)
    runs: list[Markup] = field(default_factory=list)


@dataclass
class PagePart:
    """The whole of a single assignment's page, or one exercise of a list's."""

    section: Section | None
    mark: Mark
    prefix: str  # of its anchors
    first: list[Card]
    failed: list[Card]  # after those
    unjudged: list[Card]
    unchecked: list[Card]  # in a browser
    advice: list[Card]
    passed: list[Card]
    files: list[SourceListing]
    files_left_out: int
    loose: list[tuple[Comment, Markup]]  # the comments whose lines are not in those files


def student_page(
    mark: Mark, sources: Mapping[str, Sequence[SourceFile]], run_info: RunInfo, is_local: bool = False
) -> str:
    """`sources` are by exercise. It says nothing of anyone else, nor the seed, which generates every case.

    A page that `is_local` is read by whoever ran the grader, so it can repeat their own command.
    """
    run_info = run_info.without_seed()
    has_trace_table = any(run.trace_table for check in mark.checks for run in check.verdict.evidence)
    values = page_values(mark, sources, run_info, is_local)
    return render("student", run_info, script="trace_table.js" if has_trace_table else "", **values)


def page_values(
    mark: Mark, sources: Mapping[str, Sequence[SourceFile]], run_info: RunInfo, is_local: bool
) -> dict[str, Any]:
    """What `cards.html` and the page around it are filled with."""
    parts = []
    for index, section in enumerate(mark.sections or [None]):
        own = sources.get(section.id if section else "", ())
        parts.append(_part(mark, section, index, own, run_info, is_local))
    missing = {section.id for section in mark.sections if section.is_missing}
    statuses = {check.verdict.status for check in mark.checks if not check.criterion.by_hand}
    language = run_info.language
    return {
        "mark": mark,
        "before": _before(mark),
        "steps": [(step, _whole(step.text, language)) for step in mark.adjustments],
        "hand_checks": [(check, _whole(check.verdict.message, language)) for check in mark.hand_checks],
        "share_told": by_hand.share_told,
        "hand_symbols": by_hand.SYMBOLS,
        "left_out": by_hand.left_out_told(run_info),
        "provisional": by_hand.provisional_told(mark) if mark.is_provisional else None,
        "tally": Counter(
            check.verdict.status for check in mark.checks if check.criterion.section not in missing
        ),
        "is_perfect": statuses - {"advice"} == {"passed"} and mark.score == mark.max_score,
        "is_local": is_local,
        "parts": parts,
        "symbols": SYMBOLS | {"unchecked": "?"},
        "unchecked": [check.shown[1] for check in mark.checks if check.verdict.status == "unchecked"],
    }


def _before(mark: Mark) -> Text | None:
    """Returns the mark to compare this one with: the one that the student had, or else that of the checks."""
    for key, score in (("student.unrevised", mark.unrevised), ("student.before", mark.score_before)):
        if score is not None and score != mark.score:
            return say(key, score=number_text(score))
    return None


def _whole(text: Text, language: str) -> Markup:
    """Escaped here, since a template would shorten a teacher's long comment."""
    return escape(visible(text.get(language)))


def _part(
    whole: Mark,
    section: Section | None,
    index: int,
    sources: Sequence[SourceFile],
    run_info: RunInfo,
    is_local: bool,
) -> PagePart:
    mark, parts = whole.part(section) if section else whole, max(len(whole.sections), 1)
    cards = _cards(mark)
    for card in cards:
        if is_local:
            command = replay_command(mark, card.check.criterion.id, run_info)
        else:  # their own file is not the one that the teacher repaired
            command = kit_command(card.check, sources, run_info) if mark.originals is None else ""
        # Escaped here, since a template would shorten it, and half a command is another command.
        card.replay = escape(visible(command))

    def having(*statuses: str) -> list[Card]:
        return [card for card in cards if card.check.verdict.status in statuses]

    by_id = {card.check.criterion.id: card for card in cards}
    failed, unjudged = [by_id[check.criterion.id] for check in mark.failures], having("error", "blocked")
    advice, passed = having("advice"), having("passed")
    comments = _comments(mark, run_info.language)
    remarks: dict[tuple[str, int], Markup] = defaultdict(Markup)
    for comment, remark in comments:
        if not comment.is_stale and sources:
            remarks[comment.file or sources[0].name, comment.line] += remark
    files = listings(sources, _citations(failed + advice, run_info.language), index, parts, remarks)
    loose = [(comment, remark) for comment, remark in comments if not _is_beside_its_line(comment, files)]
    _add_runs(failed + unjudged + advice + passed, files, run_info.language, EVIDENCE_ROOM // parts)
    prefix = f"exercise-{index + 1}-" if section else ""
    now, left_out = len(mark.to_fix_now), len(sources) - len(files)
    first, later = failed[:now], failed[now:]
    return PagePart(
        section,
        mark,
        prefix,
        first,
        later,
        unjudged,
        having("unchecked"),
        advice,
        passed,
        files,
        left_out,
        loose,
    )


def _comments(mark: Mark, language: str) -> list[tuple[Comment, Markup]]:
    uses = Counter(comment.bank for comment in mark.comments)
    shown = []
    for comment in sorted(mark.comments, key=lambda comment: (comment.file, comment.line)):
        label = say("comment.label").get(language)
        if comment.deduction:
            key = "comment.deduction.once" if uses[comment.bank] > 1 else "comment.deduction"
            label += " · " + say(key, amount=number_text(comment.deduction)).get(language)
        remark = Markup('<small class="comment" role="note"><b>{}</b>{}</small>')
        shown.append((comment, remark.format(label, _whole(comment.text, language))))
    return shown


def _is_beside_its_line(comment: Comment, files: Sequence[SourceListing]) -> bool:
    named = [file for file in files if file.name == (comment.file or files[0].name)]
    return not comment.is_stale and any(comment.line <= file.shown for file in named)


def _citations(cards: Sequence[Card], language: str) -> dict[tuple[str, int], Citation]:
    """A line that several cards point at leads to the first of them."""
    cited: dict[tuple[str, int], Citation] = {}
    for card in cards:
        criterion, status = card.check.criterion, card.check.verdict.status
        link = Markup('<a href="#{}" title="{}">{}</a>').format(
            check_anchor(criterion.id),
            visible(criterion.title.get(language)),
            say(f"listing.{status}").get(language),
        )
        for run in card.check.verdict.evidence:
            if run.location:
                cited.setdefault((run.location.file, run.location.line), Citation(status, link))
    return cited


def _cards(mark: Mark) -> list[Card]:
    """A card for each check, except those that are listed on the card of the check that blocks them."""
    checks = {check.criterion.id: check for check in mark.checks if not check.criterion.by_hand}
    blockers = {check_id: _blocker(check, checks) for check_id, check in checks.items()}
    cards = {check_id: Card(check) for check_id, check in checks.items() if blockers[check_id] is None}
    for check_id, blocker in blockers.items():
        if blocker is not None:
            cards[blocker].blocks.append(checks[check_id])
    return list(cards.values())


def _blocker(check: CheckScore, checks: Mapping[str, CheckScore]) -> str | None:
    """The check at the far end of a chain of blocked ones."""
    seen: list[str] = []
    while check.verdict.status == "blocked":
        cause = checks.get(check.verdict.blocked_by or "")
        if cause is None or cause.verdict.status == "passed":
            break
        if cause.criterion.id in seen:
            return None
        seen.append(cause.criterion.id)
        check = cause
    return seen[-1] if seen else None


def _add_runs(cards: Sequence[Card], files: Sequence[SourceListing], language: str, room: int) -> None:
    """Every card gets its first run before any gets a second, until the room is used up. One has a trace table."""
    traced = next((c for c in cards if any(run.trace_table for run in c.check.verdict.evidence)), None)
    for index in range(MOST_RUNS):
        for card in cards:
            evidence = card.check.verdict.evidence
            if index >= len(evidence) or room <= 0:
                continue
            leading = card is cards[0] and index == 0
            shown = evidence[index] if card is traced else replace(evidence[index], trace_table=())
            if shown.location or shown.trace_table:
                run = _run(shown, files, language, unfolded=leading)
            else:
                run = _run_without_lines(shown, language, leading)
            room -= len(run.encode())
            if room > 0:
                card.runs.append(run)


@lru_cache(maxsize=256)  # right programs hold the same dialogues
def _run_without_lines(evidence: Evidence, language: str, unfolded: bool) -> Markup:
    return _run(evidence, (), language, unfolded=unfolded)


def _run(evidence: Evidence, files: Sequence[SourceListing], language: str, *, unfolded: bool) -> Markup:
    lines = dialogue_lines(evidence.transcript, language)
    sides = sides_of(evidence)
    differing = "".join(text for pieces in sides.values() for text, differs in pieces if differs)
    return Markup(
        template("evidence", language).render(
            evidence=evidence,
            sides=sides,
            file_lines=file_lines,
            draws_blanks=any(sign in differing for sign in "␣→↵"),
            line_anchor=_line_anchor(evidence.location, files),
            trace_table=_trace_table(evidence, files, language),
            dialogue=Markup("\n".join(lines)),
            has_keys=bool(evidence.typed),
            unfolded=unfolded or len(lines) <= SHORT_DIALOGUE,
        )
    )


def _trace_table(evidence: Evidence, files: Sequence[SourceListing], language: str) -> Markup:
    if not evidence.trace_table:
        return Markup()
    steps = [(step, _line_anchor(step.place, files)) for step in evidence.trace_table]
    entry = evidence.trace_table[0].place.file
    return Markup(template("trace_table", language).render(steps=steps, row_name=row_name, entry=entry))


def _line_anchor(place: Location | None, files: Sequence[SourceListing]) -> str:
    for file in files:
        if place and file.name == place.file and 1 <= place.line <= file.shown:
            return f"{file.prefix}{place.line}"
    return ""
