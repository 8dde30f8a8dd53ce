"""Reads a class list as a teacher keeps it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.results.people import Person
from grader.core.texts import join
from grader.core.texts.names import first_free
from grader.marking.directory import team_key, words

MAX_TEAM = 4
_HEADER_WITHIN = 30  # filled rows
_PERSON = "aluno|aluna|estudante|discente|student|integrante|membro|member|participante"
_HEADERS = {
    "team": r"(nome |numero |no |n )?(equipe|grupo|dupla|time|team|group)s?( name| number)?",
    "members": r"(nomes? )?(integrantes|membros|componentes|(team )?members)( equipe| grupo)?",
    "surname": r"sobrenome|ultimo nome|surname|(last|family) ?name",
    "name": rf"(({_PERSON})s? )?(nomes?( completo)?|(full ?)?names?|primeiro nome|(first|given) ?name)"
    rf"( ({_PERSON})s?)?|({_PERSON})s?",
    "key": rf"(({_PERSON}) )?((endereco )?e ?mail( address| institucional)?|((numero|no|n) )?(matricula|ra|usp)"
    r"|nusp|dre|login|usuario|user ?name|github( username| login)?|usuario github|identifier|identificador"
    r"|id( number)?|numero identificacao|identificacao usuario|sis (user|login) id|codigo|cartao)"
    rf"( ({_PERSON}))?|student number",
}
_NO_TEAM = {"individual", "sozinho", "sozinha", "solo", "none", "n a", "sem grupo", "sem equipe"}
_NO_KEY = re.compile(r"n/a|nan|null|none|n[aã]o tem|#\S+[!?]|#n/[ad]", re.IGNORECASE)
_NOT_A_PERSON = re.compile(r"(total|media|average|points possible)( (de|of|geral|alunos|students|\d+))*")

_Row = tuple[int, list[str]]  # with its number


@dataclass(frozen=True)
class _Column:
    index: int
    role: str
    title: str
    member: int  # in a table with one row a team


def roster_in(table: list[list[str]], path: Path) -> tuple[Person, ...]:
    """Returns the people in the rows of that file."""
    return tuple(person for person, _ in roster_with_cells(table, path))


def roster_with_cells(
    table: list[list[str]], path: Path, has_sections: bool = False
) -> list[tuple[Person, dict[str, str]]]:
    """Returns each person, with all of their row but the names, by heading.

    If it `has_sections`, a group too large to be a team is taken for one, where it would be refused.
    """
    headings: dict[str, int] = {}
    numbered = enumerate(table, 1)
    rows = [(number, [cell.strip() for cell in row]) for number, row in numbered if "".join(row).strip()]
    start = max(range(min(len(rows), _HEADER_WITHIN)), key=lambda i: _header_score(rows[i][1]))
    if _header_score(rows[start][1]):
        header = rows[start][1]
        body = [row for row in rows[start + 1 :] if row[1] != header and not _is_summary(row[1])]
        people = _from_table(path, rows[start], body)
        for index, title in enumerate(header):
            if title and _role(title)[0] not in ("name", "surname", "members"):
                headings[first_free(" ".join(title.split()), headings.__contains__)] = index
    else:
        people = _from_bare_list(path, [row for row in rows if not _is_summary(row[1])])
    if not people:
        raise InputError(explain("roster.nobody", path=path))
    sizes = Counter(team_key(person.team) for _, person in people if _is_team(person.team))
    if has_sections and max(sizes.values(), default=0) > MAX_TEAM:
        people = [(number, replace(person, team="")) for number, person in people]
    cells, found = dict(rows), []
    for (number, _), person in zip(people, _checked(path, people), strict=True):
        found.append((person, {title: "".join(cells[number][at : at + 1]) for title, at in headings.items()}))
    return found


def _role(cell: str) -> tuple[str, str]:
    parts = words(re.sub(r"\d+[ºª°]?|\([as]\)", " ", cell))
    title = " ".join(word for word in parts if word not in ("de", "do", "da", "dos", "of"))
    if len(re.findall(r"\d", cell)) > 1 or "@" in cell:
        return "", title
    return next((role for role, form in _HEADERS.items() if re.fullmatch(form, title)), ""), title


def _header_score(cells: list[str]) -> int:
    roles = [role for role, _ in map(_role, cells) if role]
    return len(roles) if {"name", "members", "key"} & set(roles) else 0


def _is_summary(cells: list[str]) -> bool:
    first = next(cell for cell in cells if cell)
    is_comment = first.startswith("#") and sum(map(bool, cells)) == 1
    return is_comment or bool(_NOT_A_PERSON.fullmatch(" ".join(words(first))))


def _columns(path: Path, header: _Row) -> list[_Column]:
    columns = []
    seen: Counter[str] = Counter()
    for index, cell in enumerate(header[1]):
        role, title = _role(cell)
        if role:
            seen[title] += 1
            digit = re.search(r"\d", cell)
            columns.append(_Column(index, role, title, int(digit[0]) if digit else seen[title]))
    for role in ("team", "name"):
        same = [c for c in columns if c.role == role and (role == "team" or c.member == 1)]
        if len(same) > 1:
            titles = join((f'"{header[1][c.index]}"' for c in same), explain("and"))
            raise InputError(
                explain(
                    "roster.columns",
                    path=path,
                    row=header[0],
                    titles=titles,
                    role=explain(f"roster.role.{role}"),
                )
            )
    return columns


def _from_table(path: Path, header: _Row, body: list[_Row]) -> list[tuple[int, Person]]:
    columns = _columns(path, header)
    members = sorted({column.member for column in columns if column.role == "name"})
    row_is_team = len(members) > 1 or any(column.role == "members" for column in columns)
    people = []
    for number, cells in body:
        if any(cells[len(header[1]) :]):
            raise InputError(explain("roster.cells", path=path, number=number))
        filled = [(c, cells[c.index]) for c in columns if c.index < len(cells) and cells[c.index]]
        team = next((" ".join(text.split()) for column, text in filled if column.role == "team"), "")
        if len(members) > 1:
            found = [_person([pair for pair in filled if pair[0].member == member]) for member in members]
        elif row_is_team:
            listed = ";".join(text for column, text in filled if column.role == "members")
            found = [Person(" ".join(name.split())) for name in re.split(r"[,;/&\r\n]| e | and ", listed)]
        else:
            found = [_person(filled)]
        found = [person for person in found if person.name]
        if row_is_team and len(found) > 1 and not team:
            team = " + ".join(person.name for person in found)
        if team and not found:
            raise InputError(explain("roster.empty-team", path=path, number=number, team=team))
        others = _other_cells(header[1], cells, columns)
        people += [(number, replace(person, team=team, columns=others)) for person in found]
    return people if row_is_team else _fill_teams_down(path, people)


def _other_cells(header: list[str], cells: list[str], columns: list[_Column]) -> tuple[tuple[str, str], ...]:
    known = {column.index for column in columns}
    others = []
    for index, (title, cell) in enumerate(zip(header, cells, strict=False)):
        if title and cell and index not in known:
            others.append((" ".join(title.split()), " ".join(cell.split())))
    return tuple(others)


def _person(filled: list[tuple[_Column, str]]) -> Person:
    def texts(role: str) -> list[str]:
        return [" ".join(text.split()) for column, text in filled if column.role == role and words(text)]

    given = [key for key in texts("key") if not _NO_KEY.fullmatch(key)]
    keys = tuple(dict.fromkeys(re.sub(r"^'|(?<=\d)[.,]0$", "", key) for key in given))
    return Person(" ".join(texts("name") + texts("surname")) or next(iter(keys), ""), keys)


def _fill_teams_down(path: Path, people: list[tuple[int, Person]]) -> list[tuple[int, Person]]:
    """Where no team is written twice, a blank cell is a merged one: it continues the team above."""
    counts = Counter(team_key(person.team) for _, person in people if _is_team(person.team))
    if not counts or max(counts.values()) > 1:
        return people
    filled: list[tuple[int, Person]] = []
    for number, person in people:
        if not person.team and (not filled or filled[-1][0] != number - 1):
            raise InputError(explain("roster.team-unclear", path=path, number=number, name=person.name))
        filled.append((number, person if person.team else replace(person, team=filled[-1][1].team)))
    return filled


def _is_team(text: str) -> bool:
    return bool(text.strip("-–— ")) and " ".join(words(text)) not in _NO_TEAM


def _from_bare_list(path: Path, rows: list[_Row]) -> list[tuple[int, Person]]:
    people: list[tuple[int, Person]] = []
    for number, cells in rows:
        filled = [" ".join(re.sub(r"^(\d{1,4}[.)]|[-*•])\s+", "", cell).split()) for cell in cells if cell]
        keys = tuple(cell for cell in filled if re.fullmatch(r"\S[^\s@]*@\S+|[a-zA-Z]*[\d.-]{5,}", cell))
        names = [cell for cell in filled if cell not in keys]
        is_title = len(filled) == 1 and re.search(
            r"(?i)^(lista|turma|class|roster)\b|:|^(?=.* ).*\d", filled[0]
        )
        if is_title and not people:
            continue
        if len(names) > 1:
            raise InputError(
                explain("roster.no-header", path=path, number=number, one=names[0], other=names[1])
            )
        people.append((number, Person((*names, *keys)[0], keys)))
    return people


def _checked(path: Path, people: list[tuple[int, Person]]) -> tuple[Person, ...]:
    first_row: dict[object, tuple[int, int]] = {}
    sizes: Counter[str] = Counter()
    for position, (number, person) in enumerate(people):
        if rounded := next((key for key in person.keys if re.fullmatch(r"\d[.,]\d+E\+\d+", key)), None):
            raise InputError(explain("roster.lost-digits", path=path, number=number, rounded=rounded))
        # Namesakes are two people only when something tells them apart.
        for key in person.keys or (person.name,):
            earlier, row = first_row.setdefault(key.casefold(), (position, number))
            if earlier != position:
                raise InputError(explain("roster.repeated", path=path, number=number, key=key, row=row))
        if _is_team(person.team):
            sizes[team_key(person.team)] += 1
            if sizes[team_key(person.team)] > MAX_TEAM:
                raise InputError(
                    explain(
                        "roster.large-team", path=path, number=number, team=person.team, max_team=MAX_TEAM
                    )
                )
    return tuple(person if _is_team(person.team) else replace(person, team="") for _, person in people)
