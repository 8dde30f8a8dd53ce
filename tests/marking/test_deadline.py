import pickle
import random
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from grader.core.dates import readings
from grader.core.deadline import read_deadline
from grader.core.errors import InputError
from grader.core.results import Enrolment, Origin, Person, Work
from tests.marking.records import decided, mark_with
from tests.sample_results import RUN_INFO

DUE = datetime(2026, 3, 2, 23, 59)
RULE = {"due": DUE, "time_zone": "America/Sao_Paulo", "penalty": "10%", "per": "day"}
MOODLE, CANVAS_LATE = Origin("moodle", "1"), Origin("canvas", "1", late=True)


def adjusted(submitted, origin=MOODLE, run_info=RUN_INFO, **rule):
    person = Person("Ana Lima", submitted=submitted)
    enrolments = [Enrolment("ana", person.name, person, Work("w", "w", origin))]
    rubric = replace(run_info.rubric, deadline=read_deadline(RULE | rule))
    return mark_with(pickle.loads(pickle.dumps(decided({}, rubric, enrolments))), "ana", rubric)


@pytest.mark.parametrize(
    "text",
    [
        "sexta-feira, 13 mar. 2026, 21:05",
        "sexta, 13 de março de 2026, 21:05",
        "Friday, 13 March 2026, 9:05\u202fPM",
        "Friday, March 13, 2026, 9:05 pm",
        "13/03/2026 21:05",
        "3/13/26 9:05:00 PM",
        "13-Mar-26 21:05",
        "2026-03-13T21:05",
        "46094,87847",
    ],
)
def test_the_forms_of_one_time(text):
    assert readings(text) == [datetime(2026, 3, 13, 21, 5)]


def test_any_time_is_read_back_and_never_misread():
    chance = random.Random(1)
    months = ["jan.", "fev.", "mar.", "abr.", "mai.", "jun.", "jul.", "ago.", "set.", "out.", "nov.", "dez."]
    for _ in range(500):
        time = DUE + timedelta(minutes=chance.randrange(10**6))
        assert readings(f"{time:%A, %d %B %Y, %I:%M %p}") == [time]
        assert readings(f"sábado, {time.day} {months[time.month - 1]} {time:%Y, %H:%M}") == [time]
        found = readings(f"{time:%d/%m/%Y %H:%M}")
        assert time in found and len(found) == (2 if time.month != time.day <= 12 else 1)


@pytest.mark.parametrize(
    ("submitted", "rule", "score"),
    [
        ("2026-03-02 23:59", {}, "10"),
        ("2026-03-03 00:00", {}, "9"),
        ("2026-03-03 23:59", {}, "9"),
        ("2026-03-04 00:00", {}, "8"),
        ("2026-03-03 00:14", {"grace_minutes": 15}, "10"),
        ("2026-03-03 00:15", {"grace_minutes": 15}, "9"),
        ("2026-03-03 02:00", {"per": "hour", "penalty": Decimal("0.5")}, "8.5"),
        ("2026-04-20 00:00", {}, "0"),
        ("2026-04-20 00:00", {"max_penalty": "30%"}, "7"),
        ("2026-04-20 00:00", {"per": "once", "penalty": 2}, "8"),
        ("2026-03-05 10:00", {"extensions": {"ana lima": DUE + timedelta(days=3)}}, "10"),
        ("2026-03-06 10:00", {"extensions": {"ana lima": DUE + timedelta(days=3)}}, "9"),
        ("2026-03-02 21:00", {"due": datetime.fromisoformat("2026-03-02T23:59+00:00")}, "9"),
    ],
)
def test_penalties(submitted, rule, score):
    grade = adjusted(submitted, **rule)
    assert grade.score == Decimal(score) and not grade.review
    if score != "10":
        assert [(step.before, step.after) for step in grade.adjustments] == [(10, Decimal(score))]


def test_a_penalised_mark_keeps_the_course_s_step():
    run_info = replace(RUN_INFO, rubric=replace(RUN_INFO.rubric, round_to=Decimal("0.5")))
    assert adjusted("2026-03-03 01:00", run_info=run_info, penalty="7%").score == Decimal("9.5")


@pytest.mark.parametrize(
    ("submitted", "origin", "rule", "review"),
    [
        ("-", MOODLE, {}, False),
        ("03/04/2026 10:00", MOODLE, {}, True),
        ("31 February 2026, 10:00", MOODLE, {}, True),
        ("13/03/2026", MOODLE, {}, True),
        ("", CANVAS_LATE, {}, True),
        ("", CANVAS_LATE, {"per": "once", "grace_minutes": 5}, True),
        ("", CANVAS_LATE, {"per": "once", "extensions": {"ana": DUE}}, True),
        ("", Origin("canvas", "1"), {"per": "once"}, False),
    ],
)
def test_no_penalty_without_a_sure_time(submitted, origin, rule, review):
    grade = adjusted(submitted, origin, **rule)
    assert (grade.score, grade.needs_review) == (10, review)
    assert [(step.kind, step.after) for step in grade.adjustments] == [("late", None)]


def test_canvas_s_flag_is_enough_for_a_single_penalty():
    assert adjusted("", CANVAS_LATE, per="once").score == 9


def test_a_team_shares_its_time_and_its_extension():
    work = Work("w", "w", MOODLE)
    people = Person("Ana", number="1", submitted="2026-03-05 10:00"), Person("Bia", number="2", submitted="-")
    enrolments = [Enrolment(person.name.lower(), person.name, person, work) for person in people]
    deadline = read_deadline(RULE | {"extensions": {"Bia": DUE + timedelta(days=2)}})
    rubric = replace(RUN_INFO.rubric, deadline=deadline)
    decisions = decided({}, rubric, enrolments)
    assert [mark_with(decisions, id, rubric).score for id in ("ana", "bia")] == [9, 9]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"penalti": 1}, "did you mean penalty"),
        ({"time_zone": None}, "give the zone"),
        ({"time_zone": "America/Sao Paulo"}, "did you mean America/Sao_Paulo"),
        ({"time_zone": "America"}, "no time_zone"),
        ({"due": DUE.date()}, "a date and a time"),
        ({"penalty": "110%"}, "penalty cannot be"),
        ({"penalty": Decimal("nan")}, "penalty cannot be"),
        ({"per": "days"}, "did you mean day"),
        ({"grace_minutes": -1}, "whole number"),
        ({"extensions": {"Ana": "tomorrow"}}, "extension of 'Ana'"),
        ({"extensions": {"Ana": DUE - timedelta(days=1)}}, "before the due time"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(InputError, match=message):
        read_deadline(RULE | change)
