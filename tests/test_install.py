"""Each kind of package installs outside the checkout and does the main job. Needs a package index."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.programs import EXAMPLES, ROOT, results_in

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, ROOT)
    return {
        "wheel": next(dist.glob("*.whl")),
        "sdist": next(dist.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("installer", ["pip", "pipx"])
def test_an_installed_grader_grades_all_three_assignments(tmp_path, sources, source, installer):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if installer == "pip":
        run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
        run(
            sys.executable,
            "-m",
            "pip",
            "--python",
            tmp_path / "bin/python",
            "install",
            sources[source],
            env=env,
        )
    else:
        env |= {
            "PIPX_HOME": str(tmp_path),
            "PIPX_BIN_DIR": str(tmp_path / "bin"),
            "PIPX_MAN_DIR": str(tmp_path / "man"),
        }
        run(sys.executable, "-m", "pipx", "install", sources[source], env=env)
    assert not [path for name in ("reference", "tests") for path in tmp_path.glob(f"**/site-packages/{name}")]
    for folder in EXAMPLES.iterdir():
        solution = next(path for path in (ROOT / "reference" / folder.name).glob("*nim*.py"))
        run(
            tmp_path / "bin/grader",
            "grade",
            solution,
            "-a",
            folder.name,
            "-o",
            folder.name,
            cwd=tmp_path,
            env=env,
        )
        assert [row["score"] for row in results_in(tmp_path / folder.name).values()] == [10]
    run(tmp_path / "bin/grader", "kit", cwd=tmp_path, env=env)
    with zipfile.ZipFile(tmp_path / "kit.pyz") as kit:  # an installed package also holds the examples
        assert not [name for name in kit.namelist() if b"def computador_escolhe_jogada" in kit.read(name)]
    run(sys.executable, "-S", tmp_path / "kit.pyz", EXAMPLES / "nim/ana", cwd=tmp_path, env=env)
