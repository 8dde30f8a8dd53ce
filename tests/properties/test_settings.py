"""Settings, deadlines and overrides are read to usable values, or refused with a reason."""

from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checks.assignment.loader import load_assignment
from grader.core.results import Enrolment, Rubric, Work
from grader.core.settings import read_settings, read_toml
from tests.marking.records import decided
from tests.programs import ROOT
from tests.properties.inputs import damaged, file_of, result_or_none, saved

STORED = ROOT / "tests/stored/format-1"
VALUES = (
    *("0", "-1", "-0.0", "true", "nan", "inf", "1e999999999", "1e-999999", "0e999999999", "9" * 400),
    *("0x" + "f" * 5000, "[0x" + "f" * 5000 + "]", "[]", "[[]]", "[{}]", "{}", "{a.b = 1}", "[" * 2000),
    *(
        '""',
        '" "',
        '"."',
        '"/"',
        '"../a"',
        '"\\u0000"',
        '"America"',
        '"200%"',
        '"٣%"',
        '"' + "a" * 5000 + '"',
    ),
    *("23:59:00", "2026-03-02", "0001-01-01T00:00:00+23:59", "9998-12-31T23:59:59-23:59", '"hour"'),
    "{" + "a." * 1200 + "a = 1}",
)


@st.composite
def edited(draw, sample):
    lines = sample.splitlines()
    for at in draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=2)):
        key = lines[at].partition(" = ")[0]
        if draw(st.booleans()):
            lines[at] = draw(st.sampled_from(["", *lines]) | damaged(lines[at]))
        else:
            lines[at] = f"{key} = {draw(st.sampled_from(VALUES))}"
    return draw(saved("\n".join(lines)))


@given(edited((STORED / "grader.toml").read_text(encoding="utf-8")), st.integers(0, 99))
def test_settings_and_deadlines(data, hours_late):
    with file_of(data, "grader.toml") as path:
        settings = result_or_none(read_settings, path)
    if settings is None:
        return
    assert len(repr(settings)) < 100_000
    assert all(0 <= points <= 10**6 for points in settings.weights.values())
    if deadline := settings.deadline:
        periods = deadline.periods(deadline.due + timedelta(hours=hours_late), deadline.due)
        assert 0 <= deadline.cost(Decimal(7), periods) <= 7
        assert deadline.moment(deadline.local(deadline.due)) == deadline.due


@pytest.fixture(scope="module")
def rubric():
    return [check.criterion for check in load_assignment("nim").checks.values()]


@given(st.data())
def test_overrides(rubric, data):
    scored = max(rubric, key=lambda criterion: criterion.points)
    sample = (STORED / "overrides.toml").read_text(encoding="utf-8").replace("small", scored.id)
    with file_of(data.draw(edited(sample)), "overrides.toml") as path:
        people = [Enrolment(id, id, work=Work(id, id)) for id in ("ana", "bia", "caio")]
        made = result_or_none(
            lambda: decided({path: read_toml(path)}, Rubric(tuple(rubric), Decimal(10)), people)
        )
    for entry in [one for person in people for one in made.of(person.id)] if made else ():
        assert entry.reason and len(entry.key) < 30
        assert 0 <= entry.score <= max(10, scored.points)
        assert len(f"{entry.score:f}") < 10_000
