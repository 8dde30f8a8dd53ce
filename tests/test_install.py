"""The package, installed outside the checkout, as a teacher has it. Needs a package index."""

import os
import subprocess
import sys
import zipfile

import pytest

from grader.cli import main
from tests.cli.test_hosted import on_gradescope, on_vpl
from tests.kit.kits import kit_row
from tests.moodle.front import serving
from tests.moodle.school import School
from tests.moodle.stand_in import StandIn
from tests.programs import EXAMPLES, REFERENCE, ROOT, results_in
from tests.web.running import Desk

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("PYTHONPATH", "PYTEST_", "GITHUB_"))
}
# Each command's arguments, and a word that it must print.
COMMANDS = {
    "grade": ("jogo_nim.py -a nim -o report", "report"),
    "check": ("jogo_nim.py -a nim", "10 de 10"),
    "replay": ("jogo_nim.py computer.winning -a nim", "computador_escolhe_jogada"),
    "play": ("-a nim", "NIM"),
    "new": ("week3", "week3"),
    "statement": ("-a nim -o handout", "handout"),
    "verify": ("-a week1", "week1"),
    "kit": ("-a week1", "kit.pyz"),
    "bundle": ("vpl -a week1", "vpl.zip"),
    "doctor": ("", "memory"),
}


def run(*command, env=ENVIRONMENT, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(folder, *packages):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *packages)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, ROOT)
    return {
        "wheel": next(dist.glob("*.whl")),
        "sdist": next(dist.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.fixture(scope="module")
def programs(tmp_path_factory, sources):
    folder = tmp_path_factory.mktemp("venv")
    pip_install(folder, sources["wheel"], "pytest")
    return folder / "bin"


@pytest.fixture
def installed(programs, tmp_path):
    """Runs one of the environment's programs, in a folder that holds a right `jogo_nim.py`."""
    (tmp_path / "jogo_nim.py").write_text(REFERENCE, encoding="utf-8")
    return lambda program, *args, **options: run(programs / program, *args, cwd=tmp_path, **options)


@pytest.mark.install
@pytest.mark.parametrize("command", [name for name in main.commands if name in COMMANDS])
def test_every_command_runs(installed, command):
    arguments, word = COMMANDS[command]
    installed("grader", "new", "week1")
    assert word in installed("grader", command, *arguments.split(), input="1\n2\n1\n1\n")


@pytest.mark.install
def test_the_desk_opens_with_its_sample_class_and_takes_a_decision(installed, programs, tmp_path):
    installed("grader", "grade", "jogo_nim.py")
    with Desk(tmp_path, "--lang", "en", command=[programs / "grader"]) as desk:
        desk.decide("jogo_nim", kind="mark", score="7", reason="Oral exam.")
        assert desk.mark("jogo_nim") == "7 of 10"
        assert desk.request("/sample/envios.zip")[0] == 200


@pytest.mark.install
def test_the_sample_course_has_its_term_as_a_page_and_at_the_desk(installed, programs, tmp_path):
    installed("grader", "new", "curso", "--sample-course")
    assert "5 de 6" in installed("grader", "term", "curso")
    with Desk(tmp_path, "curso", command=[programs / "grader"]) as desk:
        assert "Diego Farias" in desk.get("/")
        assert "Tentativa 2" in desk.get("/assignment/lista3/student/20261183/attempts")


@pytest.mark.install
def test_it_watches_a_moodle_and_uploads_to_it(programs, tmp_path):
    with serving() as front:
        front.moodle = StandIn(front.url)
        course = School(front, tmp_path)
        course.hand_in("ana", 6)
        options = {"cwd": tmp_path, "env": ENVIRONMENT | {"GRADER_MOODLE_TOKEN": course.token}}
        assert "keyring" in run(programs / "grader", "login", "--help")
        assert "Ana Lima: Sent" in run(programs / "grader", "watch", course.address, "--once", **options)
        run(programs / "grader", "upload", "--yes", **options)
        assert course.gradebook("ana") == [6]


@pytest.mark.install
def test_the_kits_page_is_written(installed, tmp_path):
    installed("grader", "kit", "-o", "autoteste.html")
    assert "class Engine" in (tmp_path / "autoteste.html").read_text(encoding="utf-8")


@pytest.mark.install
def test_the_plugin_passes_a_right_program(installed):
    summary = installed("pytest", "--grader", "nim").splitlines()[-1]
    assert " passed" in summary and "error" not in summary


@pytest.mark.install
def test_its_kit_runs_on_a_bare_python(installed, tmp_path):
    installed("grader", "kit", "-a", "nim")
    with zipfile.ZipFile(tmp_path / "kit.pyz") as kit:  # an installed package also holds the examples
        assert not [name for name in kit.namelist() if b"def computador_escolhe_jogada" in kit.read(name)]
    assert kit_row(tmp_path / "kit.pyz", tmp_path / "jogo_nim.py")["score"] == 10


@pytest.mark.install
def test_its_bundles_run_as_their_platforms_start_them(installed, tmp_path):
    for platform in ("gradescope", "vpl"):
        installed("grader", "bundle", platform, "-a", "nim")
    files = {"jogo_nim.py": REFERENCE}
    assert on_gradescope(tmp_path / "gradescope.zip", tmp_path / "autograder", files)["score"] == 10
    assert on_vpl(tmp_path / "vpl.zip", tmp_path / "home", files)[0] == 100


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("installer", ["pip", "pipx"])
def test_each_kind_of_package_grades_all_three_assignments(tmp_path, sources, source, installer):
    if installer == "pip":
        pip_install(tmp_path, sources[source])
    else:
        homes = {"PIPX_HOME": tmp_path, "PIPX_BIN_DIR": tmp_path / "bin", "PIPX_MAN_DIR": tmp_path / "man"}
        run(sys.executable, "-m", "pipx", "install", sources[source], env=ENVIRONMENT | homes)
    assert not [path for name in ("reference", "tests") for path in tmp_path.glob(f"**/site-packages/{name}")]
    for folder in EXAMPLES.glob("nim*"):
        solution = next(path for path in (ROOT / "reference" / folder.name).glob("*nim*.py"))
        run(tmp_path / "bin/grader", "grade", solution, "-a", folder.name, "-o", folder.name, cwd=tmp_path)
        assert [row["score"] for row in results_in(tmp_path / folder.name).values()] == [10]


@pytest.mark.slow
def test_the_wheel_with_its_extra_grades_c(tmp_path, sources):
    pip_install(tmp_path, f"{sources['wheel']}[c]")
    run(tmp_path / "bin/grader", "grade", EXAMPLES / "lista-c", "-a", "lista-c", cwd=tmp_path)
    assert results_in(tmp_path / "report")["ana"]["score"] == 5
