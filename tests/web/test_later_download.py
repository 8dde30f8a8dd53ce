import zipfile

import pytest

from tests.programs import EXAMPLES, REFERENCE, grader, results_in

SAMPLE = EXAMPLES / "sample-class"


@pytest.mark.slow
def test_a_repair_stays_settled_when_its_student_is_missing_from_a_later_download(tmp_path):
    with zipfile.ZipFile(SAMPLE / "envios.zip") as whole:
        for name, students in (("first.zip", ("Ana", "Paula")), ("later.zip", ("Ana",))):
            with zipfile.ZipFile(tmp_path / name, "w") as part:
                for member in filter(lambda member: member.startswith(students), whole.namelist()):
                    part.writestr(member, whole.read(member))
    (tmp_path / "mended.py").write_text(REFERENCE, encoding="utf-8")
    (tmp_path / "overrides.toml").write_text(
        '[[override]]\nstudent = "Paula Siqueira"\nfile = "mended.py"\nreason = "One colon."\n'
    )
    for download in ("first.zip", "later.zip"):
        assert grader("grade", download, "--worksheet", SAMPLE / "Notas.csv", cwd=tmp_path).returncode == 0
        paula = results_in(tmp_path / "report")["Paula Siqueira_114"]
        assert (paula["score"], paula["review"]) == (10, [])
