"""JUnit XML that GitLab and the Jenkins xUnit schema both take: a suite a student, a case a check."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import click

from grader.core.results import CheckScore, Mark, Results, RunInfo
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.names import first_free
from grader.reports.by_hand import hand_score_told, left_out_told
from grader.reports.terminal import Terminal
from grader.reports.visible import visible

say = OwnCatalogue("ci")

FILE = "junit.xml"
_TEXT_BYTES = 8_000_000  # shared by all explanations, since GitLab refuses a file of 30 MB
_MOST_BYTES_EACH = 20_000


@dataclass(frozen=True)
class _Case:
    name: str
    element: str = ""  # none for a pass
    kind: str = ""
    text: str = ""


def render(results: Results) -> Iterator[str]:
    """In pieces, a student at a time. It holds no timing, so equal results give equal files."""
    run_info, marks = results.run_info, results.marks
    explained = sum(check.verdict.status != "passed" for mark in marks for check in mark.checks)
    room = min(_TEXT_BYTES // max(explained, 1), _MOST_BYTES_EACH)
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="{_xml(run_info.assignment)}">\n'
    taken: set[str] = set()
    for mark in marks:
        # Two ids can be spelled alike once escaped, and GitLab drops a repeated test.
        suite = first_free(_xml(f"{run_info.assignment}.{mark.id}"), taken.__contains__)
        taken.add(suite)
        cases = list(_cases(mark, run_info, detailed=len(marks) == 1))
        count = Counter(case.element for case in cases)
        yield (
            f'<testsuite name="{suite}" tests="{len(cases)}" failures="{count["failure"]}"'
            f' errors="{count["error"]}" skipped="{count["skipped"]}">\n'
            + "".join(_testcase(suite, case, room) for case in cases)
            + "</testsuite>\n"
        )
    yield "</testsuites>\n"


def _cases(mark: Mark, run_info: RunInfo, detailed: bool) -> Iterator[_Case]:
    language = run_info.language
    if mark.state != "graded":
        text = say(mark.state, error=mark.error).get(language)
        yield _Case("(submission)", "error" if mark.state == "error" else "failure", mark.state, text)
    cause_is_shown = any(check.verdict.status in ("failed", "error") for check in mark.checks)
    elements = {
        "failed": "failure",
        "error": "error",
        "advice": "system-out",
        "blocked": "skipped",
    }
    for check in mark.checks:
        status = check.verdict.status
        if status == "passed":
            yield _Case(check.criterion.id)
            continue
        if check.criterion.by_hand:  # it neither passes nor fails
            element = "skipped" if check.is_unmarked else "system-out"
            yield _Case(check.criterion.id, element, status, hand_score_told(check).get(language))
            continue
        # Skipped tests leave a report green, which lost points must never do.
        unexplained_loss = status == "blocked" and check.score < check.criterion.points and not cause_is_shown
        element = "failure" if unexplained_loss else elements[status]
        yield _Case(check.criterion.id, element, status, _explanation(check, run_info, detailed))
    for criterion, told in zip(run_info.rubric.left_out, left_out_told(run_info), strict=True):
        yield _Case(criterion.id, "skipped", "unmarked", told.get(language))


def _explanation(check: CheckScore, run_info: RunInfo, detailed: bool) -> str:
    verdict, language = check.verdict, run_info.language
    message = verdict.message.get(language)
    if not message and verdict.blocked_by:
        message = say("blocked", by=verdict.blocked_by).get(language)
    elif detailed:
        message = click.unstyle("\n".join(Terminal(run_info).details(check)))
    elif place := verdict.location:
        where = say("place", file=place.file, line=place.line_name)
        given = () if verdict.is_wording else Terminal(run_info).given(verdict.evidence[0], message)
        message = "\n".join(
            [message, join([where, place.remark or place.source.strip()]).get(language), *given]
        )
    return f"{check.criterion.title.get(language)}\n{message}"


def _testcase(suite: str, case: _Case, room: int) -> str:
    start = f'<testcase classname="{suite}" name="{_xml(case.name)}"'
    if not case.element:
        return f"{start}/>\n"
    text = _xml(case.text)
    if len(text.encode()) > room:
        text = text.encode()[:room].decode(errors="ignore")
        before, ampersand, after = text.rpartition("&")
        text = (before if ampersand and ";" not in after else text) + "…"
    attributes = "" if case.element == "system-out" else f' message="{case.kind}"'
    return f"{start}><{case.element}{attributes}>{text}</{case.element}></testcase>\n"


def _xml(text: str) -> str:
    """Printed in a CI's log, the result cannot be taken for a command either."""
    escaped = html.escape(visible(text))
    return escaped.replace("\n", "&#10;").replace("##[", "##&#91;")
