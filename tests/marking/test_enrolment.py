import random

import pytest

from grader.core.errors import InputError
from grader.core.results.people import Origin, Person, Sheet, Work
from grader.marking.directory import ClassList
from grader.marking.enrolment import enrol

CLASS = [
    Person("Ana Lima", ("alima@example.org", "1234567")),
    Person("Ana Souza", ("ana",)),
    Person("João da Conceição", team="Os Feras"),
    Person("Rui Sá", team="Os Feras"),
    Person("Bia Reis", team="Os Feras"),
]


def plain(*names):
    return [Work(name, name) for name in names]


def moodle(name, number):
    return Work(f"{name}_{number}", name, Origin("moodle", number))


def sheet(*people, platform="moodle"):
    return Sheet(platform, (), tuple(enumerate(people, 1)), 1)


def summary(enrolments):
    return {s.name: (s.work and s.work.id, *(note.code for note in s.review)) for s in enrolments}


@pytest.mark.parametrize("label", ["ana_lima", "LIMA, Ana", "limaana", "ep1-alima", "ep1_01234567"])
def test_keys_and_names(label):
    assert summary(enrol(plain(label), CLASS))["Ana Lima"] == (label,)


def test_doubt_is_never_silent():
    enrolments = summary(enrol(plain("Lima", "Zeca"), CLASS))
    assert enrolments["Ana Lima"] == ("Lima", "partial-name")
    assert enrolments["Zeca"] == ("Zeca", "matches-nobody")
    enrolments = enrol(plain("ana lima"), [Person("Ana Lima", ("1",)), Person("Ana Lima", ("2",))])
    assert sorted(s.review[0].code for s in enrolments) == [
        "matches-nobody",
        "may-be-theirs",
        "may-be-theirs",
    ]


def test_a_login_that_is_a_first_name_decides_nothing():
    assert summary(enrol(plain("Ana"), CLASS))["Ana Souza"] == (None, "may-be-theirs")


def test_teams():
    assert summary(enrol(plain("ep1-os-feras"), CLASS))["Bia Reis"] == ("ep1-os-feras",)
    enrolments = summary(enrol(plain("rui sa", "joao conceicao"), CLASS))
    assert (enrolments["Rui Sá"], enrolments["Bia Reis"]) == (
        ("rui sa", "team-differs"),
        (None, "team-differs"),
    )


def test_a_group_id_is_not_a_participant_number():
    people = sheet(Person("Ana", team="A", number="1"), Person("Rui", team="B", number="7", status="Enviado"))
    enrolments = summary(enrol([moodle("A", "7")], sheet=people))
    assert enrolments == {"Ana": ("A_7",), "Rui": (None, "submitted-without-work")}


def test_the_roster_adds_teams_to_the_sheet():
    people = sheet(Person("Rui Sa", number="1"), Person("Bia Reis", number="2"))
    assert summary(enrol([moodle("Rui Sa", "1")], CLASS[3:], people))["Bia Reis"] == ("Rui Sa_1",)


@pytest.mark.parametrize(
    "other", [sheet(Person("Ana", number="2")), sheet(Person("Rui", number="1")), sheet(platform="canvas")]
)
def test_another_assignments_sheet_is_refused(other):
    with pytest.raises(InputError):
        enrol([moodle("Ana", "1")], sheet=other)


def test_everyone_and_every_work_has_a_row():
    names = ["Ana", "Rui", "Lima", "Sá", "Reis"]
    for seed in range(200):
        rng = random.Random(seed)
        people = [
            Person(" ".join(rng.sample(names, 2)), (str(i),), rng.choice(["", "A", "B"])) for i in range(6)
        ]
        works = plain(*sorted({"-".join(rng.sample(names, rng.randint(1, 3))).lower() for _ in range(5)}))
        enrolments = enrol(works, people)
        assert [s.id for s in enrolments] == sorted({s.id for s in enrolments})
        assert {s.work for s in enrolments if s.work} == set(works)
        assert {s.person for s in enrolments} - {None} == set(people)


def ids(enrolments):
    return {enrolment.name: enrolment.id for enrolment in enrolments}


@pytest.mark.parametrize(
    "naming", [lambda one: one.name, lambda one: one.keys[0], lambda one: one.keys[1][:-5]]
)
def test_an_absentee_has_the_id_that_their_work_would_have_had(naming):
    roster = [Person("Ana Lima", ("1234567", "alima@x.br")), Person("Rui Sá", ("7654321", "rsa@x.br"))]
    works = plain(*map(naming, roster))
    assert ids(enrol(works[1:], roster)) == ids(enrol(works, roster))


def test_nobodys_id_changes_when_work_or_a_roster_arrives():
    first = enrol(plain("ep1-alima"))
    with_roster = enrol(plain("ep1-alima"), CLASS, earlier=first)
    assert ids(with_roster)["Ana Lima"] == "ep1-alima"
    assert ids(enrol(plain("ep1-alima", "SOUZA, Ana", "ep1-os-feras"), CLASS, earlier=with_roster)) == ids(
        with_roster
    )


def test_work_under_another_name_in_a_later_input_is_a_later_attempt():
    (ana, *_) = enrol([Work("alima", "alima", input=1), Work("Ana Lima", "Ana Lima", input=2)], CLASS[:1])
    assert (ana.work.id, ana.earlier_works, ana.review) == ("Ana Lima", ("alima",), ())


def test_another_groups_sheet_leaves_the_first_group_in_the_class():
    ana, rui = (
        Person(name, number=number, id=f"{name}_{number}") for name, number in (("Ana", "1"), ("Rui", "2"))
    )
    first = enrol([moodle("Ana", "1")], sheet=sheet(ana))
    both = enrol([moodle("Ana", "1"), moodle("Rui", "2")], sheet=sheet(rui), earlier=first)
    assert summary(both) == {"Ana": ("Ana_1",), "Rui": ("Rui_2",)}


def test_a_renumbered_roster_moves_no_id_to_another_person():
    def roster(*names):
        return [Person(name, (str(number),)) for number, name in enumerate(names, 1)]

    first = enrol(plain("Bia Luz"), roster("Bia Luz"))
    assert ids(enrol(plain("Bia Luz"), roster("Ana Lima", "Bia Luz"), earlier=first))["Bia Luz"] == "Bia Luz"


def test_a_groups_folder_names_all_its_members_once_they_are_known():
    people = sheet(
        Person("Ana", team="A", number="7", id="Ana_7"), Person("Rui", team="A", number="2", id="Rui_2")
    )
    known = enrol([moodle("A", "7")], sheet=people, earlier=enrol([moodle("A", "7")]))
    assert [member.id for member in ClassList(known).named("A_7")] == ["Ana_7", "Rui_2"]


def test_a_name_from_blind_marking_still_names_its_student():
    blind, named = (Person(name, number="1", id=f"{name}_1") for name in ("Participant 1", "Ana Lima"))
    first = enrol([moodle("Participant", "1")], sheet=sheet(blind))
    revealed = enrol([moodle("Participant", "1")], sheet=sheet(named), earlier=first)
    assert [one.name for one in ClassList(revealed).named("Participant 1")] == ["Ana Lima"]
