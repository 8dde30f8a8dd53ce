"""`term.csv` for programs and `term.xlsx` for people: a row a student and a column an assignment, out of 10."""

from __future__ import annotations

from decimal import Decimal

from grader.core.texts import join
from grader.core.texts.names import first_free
from grader.reports.sheet_files import Value, csv_of, xlsx_of
from grader.term.course import say
from grader.term.marks import TermMark, rounded
from grader.term.reading import Term

_OWN = ("name", "score", "provisional", "needs_review", "keys")


def term_csv(term: Term) -> str:
    taken = set(_OWN)

    def heading(name: str, kind: str) -> str:
        taken.add(free := first_free(f"{name} ({kind})" if name in taken else name, taken.__contains__))
        return free

    header = ["name", "score", *(heading(column.name, "assignment") for column in term.columns)]
    header += [heading(f"{group.name} (group)", "group") for group in term.groups if group.name]
    header += [*_OWN[2:], *(heading(title, "roster") for title in _roster_headings(term))]
    rows = []
    for mark in term.marks:
        flags = (mark.is_provisional, any(cell.needs_review for cell in mark.cells.values()))
        rest = [*("yes" if flag else "no" for flag in flags), ", ".join(mark.student.person.keys)]
        rows.append([mark.student.person.name, *_scores(term, mark), *rest, *_roster_cells(term, mark)])
    return csv_of(header, rows)


def term_xlsx(term: Term, language: str) -> bytes:
    def said(key: str, **slots: object) -> str:
        return say(key, **slots).get(language)

    columns = [(said("student"), 32), *((title, 18) for title in _roster_headings(term)), (said("score"), 12)]
    columns += [(column.name, 10) for column in term.columns]
    columns += [(said("mean-of", group=group.name), 12) for group in term.groups if group.name]
    columns += [(said("provisional"), 12), (said("remarks"), 60)]
    rows: list[list[Value]] = []
    for mark in term.marks:
        rest = [said("yes") if mark.is_provisional else "", _remarks(mark, language)]
        rows.append([mark.student.person.name, *_roster_cells(term, mark), *_scores(term, mark), *rest])
    return xlsx_of(said("sheet"), columns, rows)


def _scores(term: Term, mark: TermMark) -> list[Decimal | None]:
    scores = [mark.score, *(cell.score for cell in mark.cells.values())]
    scores += [mark.means.get(group.name) for group in term.groups if group.name]
    return [None if score is None else rounded(score) for score in scores]


def _roster_headings(term: Term) -> list[str]:
    return list(term.marks[0].student.columns) if term.marks else []


def _roster_cells(term: Term, mark: TermMark) -> list[str]:
    return [mark.student.columns.get(title, "") for title in _roster_headings(term)]


def _remarks(mark: TermMark, language: str) -> str:
    """Returns what the numbers alone do not say, such as which zero is for missing work."""
    remarks = []
    for name, cell in mark.cells.items():
        if cell.remarks:
            remarks.append(f"{name}: {join(map(say, cell.remarks), ', ').get(language)}")
    return "; ".join(remarks)
