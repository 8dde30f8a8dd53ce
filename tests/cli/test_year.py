"""The year on the programs' clock, from one run of `grade` to the next."""

from datetime import date

import pytest

from grader.store import Store
from tests.programs import grader, results_in

ASSIGNMENT = "from grader import *\na = Assignment('a', file='s.py')\na.compare_function('f', 'f', [2000])"
AGE = "from datetime import date\ndef f(born):\n    return date.today().year - born"


@pytest.mark.slow
def test_a_folder_keeps_its_year_until_a_deadline_gives_another(tmp_path):
    files = {"a/assignment.py": ASSIGNMENT, "a/s.py": AGE, "class/ana.py": "def f(born): return 2019 - born"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def score():
        assert grader("grade", "class", "-a", "a", cwd=tmp_path).returncode == 0
        (result,) = results_in(tmp_path / "report").values()
        return result["score"]

    assert score() == 0
    with Store.open(tmp_path / "report") as store:
        assert store.option("year") == date.today().year
        store.set_option("year", 2019)
        store.commit()
    assert score() == 1
    (tmp_path / "grader.toml").write_text('[deadline]\ndue = 2020-05-01T10:00:00\ntime_zone = "UTC"')
    assert score() == 0
