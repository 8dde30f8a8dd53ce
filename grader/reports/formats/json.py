"""`results.json`: every mark and verdict, for other programs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from grader.core.results import (
    Adjustment,
    AttemptMark,
    CheckScore,
    Comment,
    Evidence,
    Group,
    Mark,
    MissingCase,
    Note,
    Results,
    RunInfo,
    Section,
)
from grader.reports.findings import Wording, unsettled_wordings
from grader.reports.replay_command import replay_command
from grader.reports.visible import visible

FILE = "results.json"
FORMAT = 1


def render(results: Results) -> Iterator[str]:
    """In pieces, a submission a line, so that a large class is never in memory as one string."""
    run_info = results.run_info
    language = run_info.language
    head = {
        "format": FORMAT,
        "assignment": run_info.assignment,
        "wording": run_info.wording,
        "language": language,
        "seed": run_info.seed,
        "versions": {"grader": run_info.grader_version, "python": run_info.python_version}
        | ({"compiler": run_info.compiler} if run_info.compiler else {}),
        "limits": dict(run_info.limits),
        "confinement": dict(run_info.protections),
        "left_out": [
            {"id": line.id, "title": visible(line.title.get(language)), "max_score": line.points}
            for line in run_info.rubric.left_out
        ],
        "ignored": [{"path": visible(path), **_note(note, language)} for path, note in results.ignored],
        "changes": [
            {"student": visible(who), "message": visible(why.get(language))} for who, why in results.changes
        ],
        "falls": [
            {"student": visible(one.id), "before": one.before, "now": one.now} for one in results.falls
        ],
        "copies": [_group(group, language) for group in (results.copies.groups if results.copies else ())],
        "missing_cases": list(map(_missing_case, results.missing_cases)),
        "wordings": list(map(_wording, unsettled_wordings(results.marks))),
    }
    yield _dumps(head)[:-1] + ', "submissions": ['
    for index, mark in enumerate(results.marks):
        yield ("," if index else "") + "\n" + _dumps(_submission(mark, results.run_info))
    # Apart from the submissions, which may be passed on to their students: these commands hold the seed.
    yield '\n], "replays": ['
    for index, replay in enumerate(_replays(results)):
        yield ("," if index else "") + "\n" + _dumps(replay)
    yield "\n]}\n"


def _group(group: Group, language: str) -> dict[str, Any]:
    pairs = []
    for pair in group.pairs:
        sides = [list(map(visible, side.ids or [side.name])) for side in (pair.one, pair.other)]
        pairs.append({"sides": sides, "page": f"similar/{pair.key}.html"})
    return {
        "group": group.key,
        "ids": [visible(id) for id in group.ids],
        "sources": [visible(member.name) for member in group.members if not member.ids],
        "exercise": visible(group.exercise) or None,
        "reason": visible(group.reason.get(language)),
        "dismissed": group.dismissal is not None,
        "pairs": pairs,
    }


def _missing_case(case: MissingCase) -> dict[str, Any]:
    texts = {"code": case.code, "check": case.check, "case": case.text, "expected": case.expected}
    students = [visible(id) for id in case.students]
    return {name: visible(text) for name, text in texts.items()} | {"students": students, "of": case.passed}


def _wording(wording: Wording) -> dict[str, Any]:
    return {
        "words": wording.code,
        "check": wording.criterion.id,
        "pairs": [list(map(visible, pair)) for pair in wording.pairs],
        "students": [visible(id) for id in wording.students],
    }


def _replays(results: Results) -> Iterator[dict[str, str]]:
    for mark in results.marks:
        for check in mark.checks:
            id = check.criterion.id
            if check.verdict.status in ("failed", "advice") and (
                command := replay_command(mark, id, results.run_info)
            ):
                yield {"student": visible(mark.id), "check": id, "command": visible(command)}


def _dumps(value: object) -> str:
    return json.dumps(value, default=_number)  # ASCII, so that no locale or pipe can garble it


def _number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


def _note(note: Note, language: str) -> dict[str, str]:
    return {"code": note.code, "message": visible(note.text.get(language))}


def _submission(mark: Mark, run_info: RunInfo) -> dict[str, Any]:
    language = run_info.language
    return {
        "id": visible(mark.id),
        "name": visible(mark.name),
        "state": mark.state,
        "score": mark.score,
        "max_score": mark.max_score,
        "provisional": mark.is_provisional,
        "score_before": mark.score_before,
        "adjustments": [_adjustment(step, language) for step in mark.adjustments],
        "attempts": [_attempt(one, one is mark.counting_attempt) for one in mark.attempts],
        "comments": [_comment(comment, language) for comment in mark.comments],
        "team": visible(mark.team) or None,
        "needs_review": mark.needs_review,
        "review": [_note(note, language) for note in mark.review],
        "notes": [_note(note, language) for note in mark.notes],
        "error": mark.error and visible(mark.error),
        "files": [{"name": visible(name), "sha256": digest} for name, digest in mark.hashes],
        "page": f"students/{mark.page}" if mark.page else None,
        "seconds": round(mark.seconds, 3),
        "first_to_fix": first.criterion.id if (first := mark.first_to_fix) else None,
        "exercises": [_exercise(section, mark.part(section)) for section in mark.sections],
        "checks": [_check(check, language) for check in mark.checks],
    }


def _attempt(attempt: AttemptMark, counts: bool) -> dict[str, Any]:
    return {
        "id": attempt.name,
        "submitted": visible(attempt.submitted) or None,
        "score": attempt.score,
        "late": attempt.is_late,
        "counts": counts,
    }


def _exercise(section: Section, part: Mark) -> dict[str, Any]:
    return {
        "id": visible(section.id),
        "handed_in": not section.is_missing,
        "path": visible(section.path) or None,
        "score": part.score,
        "max_score": part.max_score,
    }


def _adjustment(step: Adjustment, language: str) -> dict[str, Any]:
    message = visible(step.text.get(language))
    return {"kind": step.kind, "message": message, "before": step.before, "after": step.after}


def _comment(comment: Comment, language: str) -> dict[str, Any]:
    return {
        "message": visible(comment.text.get(language)),
        "exercise": visible(comment.exercise) or None,
        "source": visible(comment.file) or None,
        "line": comment.line,
        "bank": visible(comment.bank) or None,
        "stale": comment.is_stale,
    }


def _check(check: CheckScore, language: str) -> dict[str, Any]:
    verdict = check.verdict
    return {
        "id": verdict.id,
        "status": verdict.status,
        "score": None if check.is_unmarked else check.score,
        "max_score": check.criterion.points,
        "diagnosis": verdict.diagnosis,
        "message": visible(verdict.message.get(language)),
        "blocked_by": verdict.blocked_by,
        "evidence": [_evidence(shown, language) for shown in verdict.evidence if verdict.status != "passed"],
    }


def _evidence(evidence: Evidence, language: str) -> dict[str, Any]:
    location = evidence.location
    return {
        "command": visible(evidence.command),
        "typed": [event.text for event in evidence.transcript if event.kind == "typed"],
        "expected": evidence.expected and visible(evidence.expected),
        "actual": evidence.actual and visible(evidence.actual),
        "remark": evidence.remark and evidence.remark.get(language),
        "file": location and visible(location.file),
        "line": location and (location.cell[1] if location.cell else location.line),
        "cell": location and location.cell and location.cell[0],
        "line_remark": visible(location.remark.get(language)) if location and location.remark else None,
    }
