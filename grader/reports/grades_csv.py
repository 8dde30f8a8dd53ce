"""`grades.csv`: a row a student and a column a check."""

from __future__ import annotations

import csv
import io
from decimal import Decimal

from grader.core.results import Person, Results
from grader.core.texts.numbers import format_points
from grader.reports.visible import visible

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def grades_csv(results: Results) -> str:
    """Commas and decimal points in every language. The BOM makes Excel read the names as UTF-8."""
    rubric, sections = results.run_info.rubric.criteria, results.run_info.rubric.sections
    out = io.StringIO()
    first = ["id", "name", "state", "score", "max_score", "needs_review"]
    last = ["score_before", "team", *(f"{section.id} (total)" for section in sections)]
    has_hand = bool(results.run_info.rubric.by_hand)
    headings = roster_headings(results)
    last += ["keys", *(f"{heading} (roster)" for heading in headings)]
    last += ["provisional"] if has_hand else []
    csv.writer(out).writerow(map(as_text_cell, [*first, *(criterion.id for criterion in rubric), *last]))
    # Quoting all keeps a semicolon in a name from opening a new cell where that is the list separator.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    for mark in results.marks:
        who = [as_text_cell(mark.id), as_text_cell(mark.name), mark.state]
        cells = [_number(mark.score), _number(mark.max_score), "yes" if mark.needs_review else "no"]
        checks = map(_number, mark.check_scores(rubric))
        rest = [
            _number(mark.score_before),
            as_text_cell(mark.team),
            *map(_number, mark.subtotals(sections)),
        ]
        person = mark.person or Person("")
        rest.append(as_text_cell(", ".join(person.keys)))
        rest += [as_text_cell(dict(person.columns).get(heading, "")) for heading in headings]
        if has_hand:
            rest.append("yes" if mark.is_provisional else "no")
        writer.writerow([*who, *cells, *checks, *rest])
    return "\ufeff" + out.getvalue()


def roster_headings(results: Results) -> list[str]:
    """Returns those of the roster's own columns, such as a section."""
    people = [mark.person for mark in results.marks if mark.person]
    return list(dict.fromkeys(heading for person in people for heading, _ in person.columns))


def as_text_cell(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, whatever follows, and whichever separator it uses."""
    parts = visible(text).replace("\n", " ").split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _number(value: Decimal | None) -> str:
    return "" if value is None else format_points(value, "en")
