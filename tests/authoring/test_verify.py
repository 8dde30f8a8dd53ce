import json

import pytest

from grader.checks.assignment.loader import bundled_assignments
from tests.programs import ROOT, grader

SOLUTION = "def adult(age):\n    return age >= 18\n"
TOO_STRICT = "def adult(age):\n    return age > 18\n"
THOROUGH = 'a.compare_function("adult", "adult", [17, 18, 19])'
CARELESS = 'a.compare_function("adult", "adult", [17, 19])'


@pytest.fixture
def verify(tmp_path):
    def run(checks, *flags, files=()):
        header = 'from grader import Assignment, Failure\na = Assignment("ages", file="ages.py")\n'
        for name, content in {"assignment.py": header + checks, "ages.py": SOLUTION, **dict(files)}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return grader("verify", "-a", tmp_path, "--seeds", 0, *flags)

    return run


def example(**expected):
    return {"examples/ana.py": TOO_STRICT, "examples/expected.json": {"format": 1, "submissions": expected}}


def aside(*entries):
    return {"set-aside.json": {"format": 1, "mutants": entries}}


@pytest.mark.slow
def test_a_thorough_assignment_passes(verify):
    done = verify(THOROUGH, "--seeds", 1, files=example(ana={"failed": ["adult"]}))
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Examples: 1 of 1" in done.stdout
    assert "5 caught, 0 survived, 0 set aside" in done.stdout


@pytest.mark.slow
def test_survivors_are_shown_with_entries_that_set_them_aside_once_given_a_reason(verify):
    done = verify(CARELESS)
    assert done.returncode == 1
    assert "Examples: there are none" in done.stdout
    assert "ages.py:2 - return age >= 18 + return age > 18" in " ".join(done.stdout.split())
    entries = [json.loads(line) for line in done.stdout.splitlines() if line.strip().startswith("{")]
    refused = verify(CARELESS, files=aside(*entries))
    assert refused.returncode == 2
    assert 'entry 1 needs some text in "reason"' in refused.stderr
    entries.append({"original": "x = 1", "mutated": "x = 2"})
    moved = {"ages.py": "\n\n" + SOLUTION, **aside(*({**entry, "reason": "Left open."} for entry in entries))}
    done = verify(CARELESS, files=moved)
    assert done.returncode == 0
    assert "3 caught, 0 survived, 2 set aside. Caught: 60.0% of all 5, 100.0% of the 3" in done.stdout
    assert "There is no such mutant: - x = 1" in " ".join(done.stdout.split())


@pytest.mark.slow
def test_the_bar_can_be_lowered_and_advice_catches_too(verify):
    assert verify(CARELESS, "--min-caught", 60).returncode == 0
    assert "5 caught" in verify(CARELESS + '\na.compare_function("edge", "adult", [18], points=0)').stdout


def test_a_warning_changes_the_last_line_but_not_the_exit_code(verify):
    done = verify(THOROUGH + '\na.forbid("rule", ["max"])')
    assert done.returncode == 0
    assert "warning Check rule: a stub that does nothing earns full points" in done.stdout
    assert done.stdout.endswith("ages passes, but read the warning above first.\n")


@pytest.mark.slow
def test_what_only_a_check_that_is_off_would_catch_is_set_aside(verify, tmp_path):
    checks = CARELESS + '\na.compare_function("edge", "adult", [18])'
    settings = {"course.toml": 'format = 1\noff = ["edge"]\n'}
    done = verify(checks, "--config", tmp_path / "course.toml", files=settings)
    assert "3 caught, 0 survived, 2 set aside" in done.stdout
    assert done.stdout.endswith("ages passes these tests.\n")


def test_free_wording_is_set_aside_but_a_message_that_no_case_reaches_survives(verify):
    script = 'print("Hello!")\nn = int(input("Age: "))\nif n < 0:\n    print("Unborn")\nprint(n * 12)\n'
    done = verify('a.compare_answers("months", [[0], [3], [7]], partial=True)', files={"ages.py": script})
    assert done.returncode == 1
    assert "3 change only wording that is free" in done.stdout
    assert "XXUnborn" in done.stdout
    assert "Hello" not in done.stdout


def test_unexpected_verdicts_and_missing_examples_are_named(verify):
    done = verify(THOROUGH, files=example(ana={}, bia={}))
    assert done.returncode == 1
    assert "ana: adult was expected to be passed, and is failed" in done.stdout
    assert "bia: in expected.json, but there is no such example" in done.stdout


@pytest.mark.slow
def test_a_mark_that_moves_with_the_seed_is_named(verify):
    checks = 'a.compare_function("adult", "adult", lambda rng: [rng.choice([18, 19])])'
    done = verify(checks, "--seeds", 5, "--min-caught", 0, files=example(ana={}))
    assert done.returncode == 1
    assert "marks move with the seed" in done.stdout
    assert "ana: adult is" in done.stdout


def test_a_check_that_crashes_on_a_mutant_is_the_authors_mistake(verify):
    done = verify(
        '@a.check("adult")\ndef _(student):\n'
        '    if student.call("adult", 18).value + 0 != 1:\n        raise Failure("No.")\n'
    )
    assert done.returncode == 2
    assert "+ return None" in done.stdout
    assert "assignment.py:5: TypeError" in done.stdout


def test_a_reference_that_fails_its_own_check_is_broken(verify):
    done = verify('@a.check("adult")\ndef _(student):\n    raise Failure("No.")\n')
    assert done.returncode == 2
    assert "ages.py itself fails adult" in done.stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"examples/expected.json": "{\n,"}, "expected.json:2: it is not valid JSON"),
        ({"examples/expected.json": {"format": 2, "submissions": {}}}, '{"format": 1, "submissions": {}}'),
        (example(ana={"faild": []}), "did you mean failed?"),
        (example(ana={"failed": ["adul"]}), "did you mean adult?"),
        (example(ana={"failed": "adult"}), "a list of check ids"),
        (aside("x"), "entry 1 must be an object"),
    ],
)
def test_a_malformed_file_is_explained(verify, files, message):
    done = verify(THOROUGH, files=files)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_assignments())
def test_every_bundled_assignment_passes(name):
    done = grader("verify", "-a", name)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "get their expected verdicts" in done.stdout
    assert "Stale" not in done.stdout
    assert done.stdout.endswith("passes these tests.\n")


@pytest.mark.slow
def test_the_settings_for_the_short_statement_passes():
    done = grader("verify", "--config", ROOT / "reference/nim/short-statement.toml", "--seeds", 0)
    assert done.stdout.endswith("nim passes these tests.\n"), done.stdout + done.stderr
