import json
import shlex
import shutil
import zipfile

import pytest

from tests.kit.kits import ASSIGNMENTS, BARE_PYTHON, built, examples, kit_row, run_kit, verdicts
from tests.programs import EXAMPLES, ROOT, grader, results_in

OWN = """
from pathlib import Path
from grader import Assignment, Failure
from secret_cases import MORE

SECRET = [777001]  # and 777002
def secret_helper():
    return 777003

a = Assignment("own", file="s.py", data=["data.txt"], language="en")
CASE = int(Path(__file__).with_name("cases.txt").read_text())
a.compare_function("open", "f", lambda chance: [chance.randint(1, 10**5), CASE])
a.compare_function("closed", "f", SECRET + MORE, hidden=True)

@a.check("closed-too", hidden=True)
def closed(student):
    if student.call("f", secret_helper()).value is None:
        raise Failure(Path(__file__).with_name("secret.txt").read_text())
"""
SOLUTION = "def f(x):\n    segredo = int(open('data.txt').read())\n    return x + segredo\n"


def contents(kit):
    with zipfile.ZipFile(kit) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def nim_kit(tmp_path_factory):
    return built(tmp_path_factory.mktemp("pasta com espaço"))


@pytest.fixture
def own(tmp_path):
    files = {
        "assignment.py": OWN,
        "s.py": SOLUTION,
        "data.txt": "5",
        "cases.txt": "3",
        "secret.txt": "777005",
    }
    (tmp_path / "own").mkdir()
    for name, text in {**files, "secret_cases.py": "MORE = [777004]"}.items():
        (tmp_path / "own" / name).write_text(text)
    return tmp_path / "own"


@pytest.mark.slow
def test_the_kit_gives_the_graders_own_verdicts_for_its_seed(nim_kit):
    path = EXAMPLES / "nim/otavio"
    full = json.loads(grader("check", path, "--seed", "0", "--format", "json").stdout)["submissions"][0]
    assert kit_row(nim_kit, path)["checks"] == full["checks"]


def test_the_kit_holds_neither_the_solution_nor_compiled_code(nim_kit):
    files = contents(nim_kit)
    assert not [name for name in files if name.endswith((".pyc", ".so", ".pyd"))]
    assert files["assignments/nim/jogo_nim.py"] == b""
    assert not [
        name for name, content in files.items() if b"leia_inteiro" in content or b"sobra = n" in content
    ]
    assert json.loads(files["kit.json"])["seed"] != 1


@pytest.mark.slow
def test_a_teachers_kit_works_and_holds_nothing_hidden(own, tmp_path):
    kit = built(tmp_path, "-a", own)
    shutil.rmtree(own)
    everything = b"".join(contents(kit).values())
    assert not [
        word for word in (b"77700", b"segredo", b"closed-too", b"secret_helper") if word in everything
    ]
    for body, status in (("x + int(open('data.txt').read())", "passed"), ("x", "failed")):
        (tmp_path / "s.py").write_text(f"def f(x):\n    return {body}\n")
        assert [(check["id"], check["status"]) for check in kit_row(kit, tmp_path / "s.py")["checks"]][
            1:
        ] == [("open", status)]
    assert b"does not show (2)" in run_kit(kit, tmp_path / "s.py").stdout


@pytest.mark.slow
def test_a_double_click_finds_the_file_waits_and_gives_a_replay_that_works(nim_kit, tmp_path):
    assert (
        "Não encontrei jogo_nim.py".encode() in (done := run_kit(nim_kit, input=b"\n", cwd=tmp_path)).stderr
    )
    assert b"Aperte Enter" in done.stdout
    shutil.copy(EXAMPLES / "nim/felipe/jogo_nim.py", nim_kit.with_name("Jogo_Nim (1).py"))
    printed = run_kit(nim_kit, input=b"\n", cwd=tmp_path).stdout.decode()
    assert "Nota: 9,3 de 10" in printed
    assert "Aperte Enter" in printed.splitlines()[-1]
    _, kit, *args = shlex.split(next(line for line in printed.splitlines() if " replay " in line))
    assert b"computador_escolhe_jogada(3, 2)" in run_kit(kit, *args).stdout


@pytest.mark.slow
def test_help_and_usage_errors_are_in_the_kits_language(nim_kit):
    printed = run_kit(nim_kit, "--help").stdout.decode()
    assert "Exemplo:" in printed
    assert "--min-score NOTA" in printed
    assert "Show" not in printed
    assert max(map(len, printed.splitlines())) <= 80
    for args, start in [
        (["--nada"], "A opção --nada não existe"),
        (["--lang", "fr"], "O valor da opção --lang"),
        (["--page"], "O valor da opção --page"),
    ]:
        done = run_kit(nim_kit, *args)
        assert done.returncode == 2
        assert done.stderr.decode().startswith(start)


@pytest.mark.slow
def test_a_double_click_says_when_it_checked_a_program_of_another_name(own, tmp_path):
    kit = built(tmp_path, "-a", own)
    (tmp_path / "draft.py").write_text(SOLUTION)
    assert b"There is no s.py, so draft.py" in run_kit(kit, input=b"\n").stdout
    assert b"There is no" not in run_kit(kit, tmp_path / "draft.py").stdout


def test_an_older_python_gets_a_sentence_in_portuguese(nim_kit):
    pretend = "import sys, runpy; sys.version_info = (3, 8, 0); runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    done = run_kit(nim_kit, "jogo_nim.py", python=[*BARE_PYTHON, "-c", pretend])
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert b"precisa do Python 3.10" in line


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.slow
def test_the_kit_gives_the_examples_their_verdicts(tmp_path, assignment):
    kit = built(tmp_path, "-a", assignment)
    for path, expected in examples(assignment):
        assert verdicts(kit_row(kit, path)) == expected, path


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.slow
def test_the_back_ends_agree_on_the_examples(tmp_path, assignment):
    rows = []
    for backend in ("pty", "pipes", "wasm"):
        flags = ["-a", assignment, "--seed", 1, "-o", tmp_path / backend]
        grader("grade", EXAMPLES / assignment, *flags, env={"GRADER_BACKEND": backend})
        rows.append({id: row["checks"] for id, row in results_in(tmp_path / backend).items()})
    assert rows[0] == rows[1]
    assert without_pythons_own_words(rows[2]) == without_pythons_own_words(rows[0])


def without_pythons_own_words(rows):
    """The sandbox's Python is a newer one, whose errors are worded differently."""
    kept = ("id", "status", "score", "diagnosis", "location")
    return {id: [[check.get(key) for key in kept] for check in checks] for id, checks in rows.items()}


@pytest.mark.slow
def test_a_check_over_pipes_stops_a_loop_and_names_its_line():
    done = grader("check", EXAMPLES / "nim/tiago", env={"GRADER_BACKEND": "pipes"}, cwd=ROOT)
    assert "Nota: 9,3 de 10" in done.stdout
    assert "da linha 3 à linha 5" in " ".join(done.stdout.split())
