"""Settings, deadlines and overrides are read to usable values, or refused with a reason."""

from datetime import timedelta
from decimal import Decimal

from grader.assignment.loader import load_exercise
from grader.course.settings import read_settings, read_toml
from grader.gradebook.overrides import read_overrides
from tests.fuzz.fuzzing import fuzz, mutated, result_or_none
from tests.programs import ROOT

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


def any_toml(chance, sample):
    lines = sample.splitlines()
    for _ in range(chance.choice((1, 1, 2))):
        at = chance.randrange(len(lines))
        key = lines[at].partition(" = ")[0]
        replaced = f"{key} = {chance.choice(VALUES)}"
        lines[at] = chance.choice((*[replaced] * 4, "", chance.choice(lines), mutated(chance, lines[at])))
    data = "\n".join(lines).encode(chance.choice(("utf-8", "utf-8-sig", "utf-16", "cp1252")), "replace")
    return mutated(chance, data) if chance.random() < 0.1 else data


def test_settings_and_deadlines(tmp_path):
    path, sample = tmp_path / "grader.toml", (STORED / "grader.toml").read_text(encoding="utf-8")

    def attempt(chance):
        path.write_bytes(any_toml(chance, sample))
        if not (choices := result_or_none(read_settings, path)):
            return
        assert len(repr(choices)) < 100_000
        assert all(0 <= points <= 10**6 for points in choices.weights.values())
        if deadline := choices.deadline:
            periods = deadline.periods(deadline.due + timedelta(hours=chance.randrange(99)), deadline.due)
            assert 0 <= deadline.cost(Decimal(7), periods) <= 7
            assert deadline.moment(deadline.local(deadline.due)) == deadline.due

    fuzz(250, attempt)


def test_overrides(tmp_path):
    path = tmp_path / "overrides.toml"
    rubric = [check.criterion for check in load_exercise("nim").checks.values()]
    scored = max(rubric, key=lambda criterion: criterion.points)
    sample = (STORED / "overrides.toml").read_text(encoding="utf-8").replace("small", scored.id)

    def attempt(chance):
        path.write_bytes(any_toml(chance, sample))
        overrides = result_or_none(lambda: read_overrides(read_toml(path), rubric, Decimal(10)))
        for entry in overrides.entries if overrides else ():
            assert entry.student and entry.reason and len(entry.key) < 30
            assert 0 <= entry.score <= max(10, scored.points)
            assert len(f"{entry.score:f}") < 10_000

    fuzz(250, attempt)
