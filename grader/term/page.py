"""The term's page. The desk shows the same one, with links to its own pages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from statistics import mean
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from grader.core.texts.names import folded
from grader.core.texts.numbers import format_points
from grader.reports.html.environment import environment, hash_source, resource
from grader.term import patterns
from grader.term.assignments import Column
from grader.term.course import say
from grader.term.marks import Cell, rounded
from grader.term.people import Student
from grader.term.reading import Term

BANDS = (0, 3, 5, 7, 9)  # where each colour of the heat map starts
_MOST_VALUES = 20  # in a column of the roster that the page can filter by


@dataclass(frozen=True)
class Links:
    """The addresses of an assignment's pages."""

    whole_class: str
    similar: str
    student: Callable[[str], str]  # by the name of their page


def term_page(term: Term, language: str) -> str:
    """To be saved in a sub-folder of the course's."""
    style, script = resource("assets/base.css") + style_sheet(), '"use strict";\n' + page_script()
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {hash_source(style)}"
    return (
        _environment(language)
        .get_template("term_page.html")
        .render(
            page_values(term, language, _links_to_files),
            policy=Markup(f"{policy}; script-src {hash_source(script)}"),
            style=Markup(style),
            script=Markup(script),
        )
    )


def style_sheet() -> str:
    return resource("assets/term.css", __name__)


def page_script() -> str:
    return resource("assets/term.js", __name__)


def page_values(term: Term, language: str, links_of: Callable[[Column], Links]) -> dict[str, Any]:
    """Returns what `term.html` is filled with."""
    links = {column.name: links_of(column) for column in term.columns}
    enrolled = [mark for mark in term.marks if not mark.student.is_stray]
    scores = [mark.score for mark in enrolled if mark.score is not None]
    below = [mark for mark in enrolled if mark.score is not None and mark.score < term.course.pass_mark]
    recent = patterns.latest(term.columns)

    @cache
    def words(key: str, **slots: object) -> Markup:
        finalize: Any = environment(language).finalize
        return escape(say(key, **{name: finalize(value) for name, value in slots.items()}).get(language))

    return {
        "term": term,
        "language": language,
        "words": words,
        "links": links,
        "cell_of": _Cells(language, links, words),
        "names": _names(term.people.students),
        "numbers": {mark.student: number for number, mark in enumerate(term.marks, 1)},
        "enrolled": enrolled,
        "mean": rounded(mean(scores)) if scores else None,
        "means": {
            column.name: _mean_of([mark.cells[column.name] for mark in enrolled]) for column in term.columns
        },
        "recent": recent,
        "missed": patterns.missed(enrolled, recent),
        "fell": patterns.fell(enrolled, recent),
        "fall": patterns.FALL,
        "below": sorted(below, key=lambda mark: mark.score or 0),
        "mistakes": {mark.student: patterns.repeated_mistakes(mark) for mark in term.marks},
        "together": patterns.similar_again(term.marks, term.columns),
        "groupings": _groupings([mark.student for mark in enrolled]),
        "bands": BANDS,
        "band_of": band_of,
        "rounded": rounded,
    }


def band_of(score: Decimal) -> int:
    return sum(score >= start for start in BANDS) - 1


class _Cells:
    """The HTML of a student's assignments. A template would take a second over a large term's."""

    def __init__(self, language: str, links: Mapping[str, Links], words: Callable[..., Markup]) -> None:
        self._language, self._links, self._words = language, links, words
        self._shown = cache(self._as_shown)
        self._names = {name: escape(name) for name in links}

    def in_map(self, cells: Mapping[str, Cell]) -> Markup:
        pieces = []
        for name, cell in cells.items():
            classes, text, remarks = self._shown(cell.score, cell.remarks)
            title = f' title="{remarks}"' if remarks else ""
            pieces.append(f'<td class="{classes}"{title}>{self._linked(name, cell, text)}</td>')
        return Markup("".join(pieces))

    def in_history(self, cells: Mapping[str, Cell]) -> Markup:
        pieces = []
        for name, cell in cells.items():
            if not cell.column.is_graded:
                continue
            classes, text, remarks = self._shown(cell.score, cell.remarks)
            causes = [
                cell.column.labels[cause].get(self._language)
                for cause in (cell.row.causes if cell.row else ())
            ]
            said = " · ".join(filter(None, [remarks, *map(escape, causes)]))
            label = self._linked(name, cell, self._names[name])
            pieces.append(
                f'<tr><th scope="row">{label}</th><td class="{classes}">{text}</td><td>{said}</td></tr>'
            )
        return Markup("".join(pieces))

    def _linked(self, assignment: str, cell: Cell, text: str) -> str:
        return f'<a href="{self._links[assignment].student(cell.row.page)}">{text}</a>' if cell.row else text

    def _as_shown(self, score: Decimal | None, remarks: Sequence[str]) -> tuple[str, str, str]:
        """Returns a cell's classes, its text and its remarks."""
        classes = [remark.partition(".")[0] for remark in remarks]
        if score is None:
            text = "" if not remarks else "–" if "why.excused" in remarks else "?"
        elif "missing" in remarks:
            text = "∅"
        else:
            text, classes = format_points(rounded(score), self._language), [f"b{band_of(score)}", *classes]
        text = f"({text})" if "dropped" in remarks else text
        return " ".join(classes), text, ", ".join(map(self._words, remarks))


def _links_to_files(column: Column) -> Links:
    folder = quote(f"../{column.output.as_posix()}", errors="surrogateescape")
    return Links(f"{folder}/index.html", f"{folder}/index.html#similar", f"{folder}/students/{{}}".format)


def _mean_of(cells: Sequence[Cell]) -> Decimal | None:
    """Returns that of the work that was handed in."""
    scores = [cell.score for cell in cells if cell.score is not None and not cell.is_missing]
    return rounded(sum(scores) / Decimal(len(scores))) if scores else None


def _names(students: Sequence[Student]) -> dict[Student, str]:
    """Returns each one's name, and after a namesake's whatever tells them apart."""
    bearers, names = Counter(folded(student.person.name) for student in students), {}
    for student in students:
        name, ids = student.person.name, [rows[0].id for rows in student.rows.values()]
        detail = next(iter((*student.person.keys, *ids)), "")
        names[student] = (
            f"{name} ({detail})" if bearers[folded(name)] > 1 and detail not in ("", name) else name
        )
    return names


def _groupings(students: Sequence[Student]) -> dict[str, list[str]]:
    """Returns the values of each column of the roster that splits the class, such as Turma."""
    found = {}
    for title in students[0].columns if students else ():
        values = sorted({student.columns[title] for student in students} - {""})
        if 1 < len(values) <= min(_MOST_VALUES, len(students) // 2):
            found[title] = values
    return found


@cache
def _environment(language: str) -> jinja2.Environment:
    return environment(language).overlay(
        loader=jinja2.FunctionLoader(lambda name: resource(f"templates/{name}", __name__))
    )
