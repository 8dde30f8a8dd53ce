"""The commands, on assignments that have packages, or tests and no solution."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.programs import ROOT, grader, install, results_in

HEAD = 'from grader import Assignment\ntask = Assignment("fila", file="fila.py"{})\n'
RIGHT = "def dobro(x):\n    return 2 * x\nprint(dobro(int(input())))\n"
FILES = {
    "task/assignment.py": HEAD.format("")
    + 'task.use_tests("py", "test_fila.py")\ntask.use_tests("io", "casos", needs=["py"])\n'
    + 'task.use_tests("h", "test_secreto.py", hidden=True)\ntask.use_tests("hio", "secretos", hidden=True)\n',
    "task/statement.md": "Dobre.",
    "task/conftest.py": "import pytest\n@pytest.fixture\ndef um(): return 1\n",
    "task/test_fila.py": "from fila import dobro\ndef test_a(um): assert dobro(um) == 2\n",
    "task/test_secreto.py": "from fila import dobro\ndef test_a(): assert dobro(73519) == 147038\n",
    "task/casos/1.in": "617\n",
    "task/casos/1.out": "1234\n",
    "task/secretos/1.in": "1234\n",
    "task/secretos/1.out": "2468\n",
    "task/secretos/2.in": "91537\n",
    "task/secretos/2.out": "183074\n",
    "turma/ana/fila.py": RIGHT,
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def run_kit(folder, *args, path=""):
    command = [sys.executable, "kit.pyz", *args]
    environment = {**os.environ, "PYTHONPATH": str(path)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def carried(kit):
    with zipfile.ZipFile(kit) as archive:
        names = [name for name in archive.namelist() if name.startswith(("assignments/", "kit.json"))]
        return b"".join(name.encode() + archive.read(name) for name in names).decode()


@pytest.mark.slow
def test_an_edited_test_file_is_regraded(tmp_path):
    write(tmp_path, FILES)

    def score():
        done = grader("grade", "turma", "-a", "task", "-o", "out", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return float(results_in(tmp_path / "out")["ana"]["score"])

    assert score() == 4
    write(tmp_path, {"task/test_secreto.py": "def test_a(): assert False", "task/secretos/3.in": "1"})
    write(tmp_path, {"task/secretos/3.out": "3"})
    assert score() == 2


@pytest.mark.slow
def test_a_kit_holds_the_open_tests_alone(tmp_path):
    write(tmp_path, FILES)
    done = grader("kit", "-a", "task", "-o", "kit.pyz", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = carried(tmp_path / "kit.pyz")
    assert "dobro(um)" in text
    assert not [secret for secret in ("secret", "73519", "91537", "2468") if secret in text]
    assert run_kit(tmp_path, "turma/ana/fila.py").returncode == 0
    write(tmp_path, {"fila.py": RIGHT.replace("2 * x", "3 * x")})
    wrong = run_kit(tmp_path, "fila.py")
    assert wrong.returncode == 1 and "assert 3 == 2" in wrong.stdout


@pytest.mark.slow
def test_the_other_commands_need_no_solution(tmp_path):
    write(tmp_path, FILES)
    for command, code, told in (
        (["statement"], 0, ""),
        (["verify"], 0, "there is no fila.py"),
        (["play"], 2, "There is no solution to run"),
        (["bundle", "vpl"], 0, "pip install pytest"),
    ):
        done = grader(*command, "-a", "task", cwd=tmp_path)
        assert done.returncode == code and told in done.stdout + done.stderr, (command, done.stderr)


@pytest.mark.slow
def test_packages_and_a_solutions_doctests_in_a_kit_and_a_bundle(tmp_path):
    site = tmp_path / "site"
    solution = (
        'import contas\ndef dobro(x):\n    """\n    >>> dobro(2)\n    4\n    """\n    return contas.DOIS * x'
    )
    checks = HEAD.format(', packages=["contas"]') + 'task.use_tests("d", "fila.py")\n'
    write(tmp_path, {"task/assignment.py": checks, "task/fila.py": solution, "fila.py": solution})
    missing = grader("check", "fila.py", "-a", "task", cwd=tmp_path)
    assert missing.returncode == 2
    assert "assignment.py:2: it needs contas" in missing.stderr and "pip install contas" in missing.stderr

    install(site, "py-contas", "contas", "DOIS = 2")
    installed = {"PYTHONPATH": f"{ROOT}{os.pathsep}{site}"}
    assert grader("bundle", "gradescope", "-a", "task", cwd=tmp_path, env=installed).returncode == 0
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as bundle:
        assert b"packages=py-contas\n" in bundle.read("setup.sh")
        bundle.extract("kit.pyz", tmp_path)
    assert "DOIS" not in carried(tmp_path / "kit.pyz")
    assert run_kit(tmp_path, "fila.py", path=site).returncode == 0
    without = run_kit(tmp_path, "fila.py")
    assert without.returncode == 2 and "não estão instalados neste computador: contas" in without.stderr

    write(tmp_path, {"fila.py": "def dobro(x):\n    import click"})
    assert "você pode usar: contas" in " ".join(run_kit(tmp_path, "fila.py", path=site).stdout.split())


def test_a_lists_files_are_matched_by_the_tests_that_they_pass(tmp_path):
    files = {
        "lista/a/assignment.py": HEAD.format("").replace("fila", "a") + 'task.use_tests("t", "a.txt")',
        "lista/a/a.txt": ">>> f(1)\n2\n",
        "lista/b/assignment.py": HEAD.format("").replace("fila", "b") + 'task.use_tests("t", "b.cases")',
        "lista/b/b.cases": "case=x\ninput=1\noutput=3\n",
        "ana/um.py": "print(3 * int(input()))",
        "ana/outro.py": "def f(x): return x + 1",
    }
    write(tmp_path, files)
    done = grader("check", "ana", "-a", "lista", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
