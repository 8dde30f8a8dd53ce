"""Windows CPython under Wine. `make test-wine` sets it up."""

import os
import shutil
import sysconfig

import pytest

from tests.kit.kits import ASSIGNMENTS, built, examples, kit_row, run_kit, verdicts
from tests.programs import EXAMPLES, ROOT, results_in

pytestmark = pytest.mark.wine


@pytest.fixture(scope="module")
def windows():
    folder = os.environ["WINDOWS_PYTHON"]
    env = {
        "PATH": os.environ["PATH"],
        "WINEPREFIX": f"{folder}-prefix",
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",
    }
    return {"python": ["wine", f"{folder}/python.exe"], "env": env, "input": b""}


def with_packages(windows, *args):
    """The pure-Python packages of this environment serve Windows too."""
    env = {
        **windows["env"],
        "GRADER_CACHE": f"Z:{ROOT}/build/cache",
        "PYTHONPATH": f"Z:{ROOT};Z:{os.environ['WINDOWS_PYTHON']}/Lib/site-packages;Z:{sysconfig.get_path('purelib')}",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return run_kit("-m", *args, **{**windows, "env": env}, cwd=ROOT)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_kit_gives_every_example_its_verdicts(windows, tmp_path, assignment):
    kit = built(tmp_path, "-a", assignment)
    for path, expected in examples(assignment):
        assert verdicts(kit_row(kit, path, **windows)) == expected, path


def test_accents_and_spaces_survive(windows, tmp_path):
    folder = tmp_path / "Área de Trabalho"
    shutil.copytree(EXAMPLES / "nim/tiago", folder)
    printed = run_kit(built(folder), **windows).stdout.decode("cp1252")
    assert "Área de Trabalho" in printed and "x computer.losing" in printed
    assert "laço da linha 3 à linha 5" in " ".join(printed.split())


def test_grade_runs_a_class_in_several_processes(windows, tmp_path):
    for name, example in (("João da Silva", "ana"), ("Inês", "tiago")):
        shutil.copytree(EXAMPLES / "nim" / example, tmp_path / "turma A" / name)
    done = with_packages(
        windows, "grader", "grade", tmp_path / "turma A", "-o", tmp_path / "saída", "--jobs", "2"
    )
    assert (done.returncode, b"Aviso" in done.stderr) == (0, False), done.stderr
    assert {id: row["score"] for id, row in results_in(tmp_path / "saída").items()} == {
        "João da Silva": 10,
        "Inês": 9.3,
    }


def test_every_protection_holds(windows):
    done = with_packages(windows, "grader", "doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert b"WebAssembly" in done.stdout


INTRUDER = """
import posix
def f():
    opened = []
    for path in {paths!r}:
        for flags in (posix.O_RDONLY, posix.O_WRONLY | posix.O_TRUNC):
            try:
                posix.open(path, flags)
                opened.append(path)
            except OSError:
                pass
    return opened
"""


@pytest.mark.parametrize(("flags", "score"), [((), 1), (("--no-confinement",), 0)])
def test_no_windows_spelling_of_a_path_leads_out_of_the_sandbox(windows, tmp_path, flags, score):
    target = tmp_path / "target"
    target.write_text("marks")
    plain = str(target).replace("/", "\\")
    paths = [f"Z:{target}", f"Z:{plain}", f"\\\\?\\Z:{plain}", f"..\\..\\..\\Z:{plain}", "..\\"]
    (tmp_path / "assignment.py").write_text(
        "from grader import Assignment\ntask = Assignment('t', file='f.py')\ntask.compare_function('f', 'f', [()])"
    )
    (tmp_path / "f.py").write_text("def f():\n    return []")
    (tmp_path / "class").mkdir()
    source = INTRUDER.format(paths=paths)
    (tmp_path / "class/ana.py").write_text(
        source.replace("import posix", "import nt as posix") if flags else source
    )
    done = with_packages(
        windows, "grader", "grade", tmp_path / "class", "-a", tmp_path, "-o", tmp_path / "out", *flags
    )
    assert done.returncode == 0, done.stderr
    assert results_in(tmp_path / "out")["ana"]["score"] == score
    assert (target.read_text() == "marks") == (not flags)


def test_the_tests_of_programs_in_c_pass(windows):
    files = ("tests/c/test_feedback.py", "tests/c/test_own_computer.py")
    done = with_packages(windows, "pytest", "-q", "-p", "no:cacheprovider", *files)
    assert done.returncode == 0, done.stdout.decode("cp1252")


def test_the_compiler_reads_no_file_by_a_windows_spelling(windows, tmp_path):
    solution = ROOT / "reference/lista-c/media/media.c"
    plain = str(solution).replace("/", "\\")
    paths = [
        f"Z:{solution}",
        f"Z:{plain}",
        f"\\\\?\\Z:{plain}",
        "..\\" * 20 + plain,
        str(solution),
        "Certo.h",
    ]
    for number, path in enumerate(paths):
        (own := tmp_path / "turma ç" / str(number)).mkdir(parents=True)
        (own / "media.c").write_text(f'#include "{path}"\n')
        shutil.copy(solution, own / "Certo.h")
    done = with_packages(
        windows, "grader", "grade", tmp_path / "turma ç", "-a", "lista-c/media", "-o", tmp_path / "out"
    )
    assert done.returncode == 0, done.stderr
    rows = results_in(tmp_path / "out").values()
    assert [row["checks"][0]["diagnosis"] for row in rows] == ["missing-header"] * 5 + [None]
    assert [row["score"] for row in rows] == [0] * 5 + [1]


@pytest.mark.parametrize("chosen", [(), ("-m", "slow", "-k", "wasm")])
def test_the_runners_own_tests_pass(windows, chosen):
    done = with_packages(windows, "pytest", "-q", "-p", "no:cacheprovider", "tests/runner", *chosen)
    assert done.returncode == 0, done.stdout.decode("cp1252")
