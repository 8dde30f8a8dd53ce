import random

import pytest

from grader.core.results import Person
from tests.course.terms import ROSTER, column, marks_of, people_of, row, table_of

NAMESAKES = [Person("Ana Lima", ("a1@example.edu",)), Person("Ana Lima", ("a2@example.edu",))]


def doubts(columns, **known):
    found = people_of(columns, **known).doubts
    return [(doubt.kind, [one.person.name for one in doubt.candidates]) for doubt in found]


@pytest.mark.parametrize(
    "known_as",
    [
        row("JOAO DA CONCEICAO"),
        row("Conceição, João"),
        row("conceicaojoao"),
        row("joao-da-conceicao"),
        row("020260003"),
        row("ep1_20260003"),
        row("joao@example.edu"),
        row("João C.", keys=("JOAO@example.edu",)),
        row("João da Conceição", keys=("jc77",)),
    ],
    ids=lambda one: one.name,
)
def test_one_person_is_recognised_as_each_platform_names_them(known_as):
    columns = [column("l1", known_as)]
    assert table_of(columns) == [("Ana Lima", 0), ("Ana Souza", 0), ("João da Conceição", 10)]
    assert doubts(columns) == []


@pytest.mark.parametrize(
    ("unclear", "candidates"),
    [
        (row("ana"), ["Ana Lima", "Ana Souza"]),
        (row("Lima"), ["Ana Lima"]),
        (row("Ana Lima", keys=("another.ana@example.com",)), ["Ana Lima"]),
        (row("Ana Lima", keys=("20260002",)), ["Ana Lima", "Ana Souza"]),
        (row("Rui Prado", keys=("20260001",)), ["Ana Lima"]),
    ],
)
def test_a_doubt_gives_nobody_the_mark_and_nobody_a_zero(unclear, candidates):
    columns = [column("l1", unclear)]
    assert doubts(columns) == [("unclear", candidates)]
    expected = [(name, "whose" if name in candidates else 0) for name in ROSTER]
    assert table_of(columns) == [*expected, (unclear.name, 10)]


def test_work_with_no_name_makes_the_absentees_zeros_provisional():
    marks = marks_of([column("l1", row("trabalho"), row("Ana Lima", 6))])
    assert [(mark.score, mark.is_provisional) for mark in marks[:3]] == [(6, False), (0, True), (0, True)]


def test_someone_who_is_not_on_the_roster_keeps_their_marks_and_casts_no_doubt_on_others():
    rui = row("Rui Prado", 7, ("rui@example.edu",))
    columns = [column("l1", rui, row("Left Already", None)), column("l2", rui)]
    assert doubts(columns) == [("nobody", [])]
    assert table_of(columns)[3:] == [("Rui Prado", 7, 7)]
    assert not marks_of(columns)[0].is_provisional


def test_two_pieces_of_work_by_one_person_count_only_once_one_is_left_out():
    columns = [column("l1", row("Ana Lima", 4), row("ana.lima", 9))]
    assert table_of(columns)[0] == ("Ana Lima", "whose")
    assert table_of(columns, identities={"l1/Ana Lima": ""})[0] == ("Ana Lima", 9)


@pytest.mark.parametrize("identities", [{"l1/ana": "asouza@example.edu"}, {"ana": "Ana Souza"}])
def test_the_teacher_settles_a_doubt(identities):
    columns = [column("l1", row("ana", 7), row("Ana Souza", None))]
    assert table_of(columns, identities=identities)[:2] == [("Ana Lima", 0), ("Ana Souza", 7)]
    assert doubts(columns, identities=identities) == []


def test_an_identity_that_names_nobody_is_a_doubt():
    columns = [column("l1", row("ana"))]
    assert doubts(columns, identities={"ana": "Ana"}) == [("unknown-person", [])]


def test_namesakes_are_told_apart_by_a_key_or_by_a_platforms_lasting_number():
    with_sheet = [
        row("Ana Lima", n, (f"a{n}@example.edu",), f"x{n}", lasting_id=f"canvas {n}") for n in (1, 2)
    ]
    columns = [
        column("l1", row("limaana", 9, lasting_id="canvas 2")),
        column("l2", *with_sheet),
        column("l3", row("Ana Lima", 5)),
    ]
    assert table_of(columns, roster=NAMESAKES)[:2] == [
        ("Ana Lima", 0, 1, "whose"),
        ("Ana Lima", 9, 2, "whose"),
    ]


def test_a_teams_work_reaches_each_member_on_the_roster():
    roster = [Person("Ana Lima", team="Grupo 1"), Person("Bia Luz", team="Grupo 1"), Person("Rui Prado")]
    assert table_of([column("ep", row("Grupo 1", 8))], roster=roster) == [
        ("Ana Lima", 8),
        ("Bia Luz", 8),
        ("Rui Prado", 0),
    ]


def test_one_members_work_may_be_the_teams_unless_some_team_handed_in_twice():
    roster = [
        Person(name, team=f"Grupo {n // 2}")
        for n, name in enumerate(["Ana Sá", "Bia Luz", "Rui Gil", "Eva Paz"])
    ]
    columns = [column("ep", row("Ana Sá", 8)), column("l1", row("Ana Sá"), row("Rui Gil"), row("Eva Paz"))]
    assert table_of(columns, roster=roster)[:2] == [("Ana Sá", 8, 10), ("Bia Luz", "whose", 0)]
    assert table_of(columns, roster=roster, identities={"ep/Ana Sá": "Grupo 0"})[1] == ("Bia Luz", 8, 0)
    assert table_of(columns, roster=roster, identities={"ep/Ana Sá": "Ana Sá"})[1] == ("Bia Luz", 0, 0)


def test_work_under_blind_marking_is_nobodys_yet():
    columns = [
        column("l1", row("Ana Lima")),
        column("l2", row("Participant", id="p1"), row("Participant", id="p2")),
    ]
    assert doubts(columns, roster=()) == [("nobody", [])] * 2
    assert marks_of(columns, roster=())[0].is_provisional


def test_with_no_roster_people_are_whoever_appears():
    columns = [
        column("l1", row("ana", 1), row("ana-lima", 2), row("bia", 3)),
        column("l2", row("ana", 4), row("Ana Lima", 5, ("al@example.edu",)), row("caio", 6)),
    ]
    assert sorted(table_of(columns, roster=())) == [
        ("Ana Lima", 2, 5),
        ("ana", 1, 4),
        ("bia", 3, 0),
        ("caio", 0, 6),
    ]


def test_with_no_roster_a_first_name_is_a_doubt_whichever_week_it_comes_in():
    columns = [column("l1", row("ana")), column("l2", row("Ana Lima"))]
    assert doubts(columns, roster=()) == [("unclear", ["Ana Lima"])]
    assert doubts(columns[::-1], roster=()) == [("unclear", ["Ana Lima"])]


def test_everyone_can_be_named_in_the_file():
    people = people_of(
        [column("l1", row("Ana Lima", id="a"), row("Ana Lima", id="b"), row("Rui"))], roster=()
    )
    assert [people.reference(one) for one in people.students] == ["l1/a", "l1/b", "Rui"]


@pytest.mark.parametrize("seed", range(30))
def test_no_mark_is_lost_or_given_to_another_person(seed):
    chance = random.Random(seed)
    names = [f"{first} {last}" for first in ("Ana", "Bia", "Rui") for last in ("Lima", "Luz", "Prado")]
    roster = [Person(chance.choice(names), (f"u{n}@example.edu", f"2026{n:04}")) for n in range(1, 9)]
    columns = []
    for week in range(4):
        rows = []
        for number, one in enumerate(roster, 1):
            name = chance.choice([one.name, one.name.split()[0], one.name.upper(), *one.keys])
            rows += [row(name, number, chance.choice([(), one.keys[:1]]), f"w{number}")] * (
                chance.random() < 0.8
            )
        columns.append(column(f"l{week}", *rows))
    people = people_of(columns, roster=roster)
    in_doubt = {(name, one.id) for doubt in people.doubts for name, one in doubt.places}
    for number, mark in enumerate(marks_of(columns, roster=roster)[: len(roster)], 1):
        for name, cell in mark.cells.items():
            has_work = any(one.id == f"w{number}" for one in cell.column.rows)
            assert cell.score in (None, 0, number)
            assert cell.score == number or not has_work or (name, f"w{number}") in in_doubt
            assert cell.score == number or not has_work or cell.is_provisional
