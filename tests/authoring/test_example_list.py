import pytest

from tests.programs import ROOT, grader, results_in


@pytest.mark.slow
def test_the_bundled_list_gives_its_examples_their_marks(tmp_path):
    done = grader("grade", ROOT / "submissions_example/lista-exemplo", "-a", "lista-exemplo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    scores = {id: float(row["score"]) for id, row in results_in(tmp_path / "report").items()}
    assert scores == {"ana": 10, "bruno": 6.5, "carla": 7.43, "davi": 10}
