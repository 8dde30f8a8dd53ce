"""The ready workflows' own commands, run in the repositories that they are written for."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from grader import store
from tests.programs import ROOT, grader

PLATFORMS = pytest.mark.parametrize("platform", ["github", pytest.param("gitlab", marks=pytest.mark.slow)])


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workflows") / "tiny"
    assert grader("new", folder).returncode == 0
    return folder


def run_workflow(name, repository):
    """Gives the last command that ran, and the artifacts that the workflow names."""
    workflow = yaml.safe_load((ROOT / "ci" / f"{name}.yml").read_text())
    if name.startswith("github"):
        (job,) = workflow["jobs"].values()
        variables, commands = workflow["env"], [step["run"] for step in job["steps"] if "run" in step]
        artifacts = [path for path in job["steps"][-1]["with"]["path"].split() if not path.startswith("!")]
    else:
        variables = workflow.pop("variables")
        (job,) = workflow.values()
        commands = job["script"]
        artifacts = [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]]
    environment = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **variables}
    for command in (command for command in commands if "pip install" not in command):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=repository, env=environment, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            break
    return done, [repository / artifact for artifact in artifacts]


@PLATFORMS
@pytest.mark.slow
def test_a_students_job_follows_the_mark(platform, tiny, tmp_path):
    built = grader("kit", "-a", tiny, "-o", tmp_path / "kit.pyz")
    assert built.returncode == 0, built.stderr
    for example, code in (("whole_division", 1), ("right", 0)):
        shutil.copy(tiny / "examples" / example / "temperatures.py", tmp_path)
        done, artifacts = run_workflow(f"{platform}-student", tmp_path)
        assert done.returncode == code, done.stdout + done.stderr
        assert all(artifact.exists() for artifact in artifacts)
        assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//failure")) == code


def test_the_teachers_artifact_leaves_out_the_store():
    github = yaml.safe_load((ROOT / "ci/github-teacher.yml").read_text())["jobs"]["grade"]
    gitlab = yaml.safe_load((ROOT / "ci/gitlab-teacher.yml").read_text())["grade"]
    assert f"!report/**/{store.FILE}*" in github["steps"][-1]["with"]["path"].split()
    assert f"report/**/{store.FILE}*" in gitlab["artifacts"]["exclude"]


@pytest.mark.slow
@PLATFORMS
def test_the_teachers_job_verifies_then_grades(platform, tiny, tmp_path):
    shutil.copytree(tiny, tmp_path / "tiny")
    shutil.copytree(tiny / "examples", tmp_path / "submissions")
    (tmp_path / "grader.toml").write_text('format = 1\nassignment = "tiny"\n')
    done, artifacts = run_workflow(f"{platform}-teacher", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(artifact.exists() for artifact in artifacts)
    assert len(ElementTree.parse(tmp_path / "report/junit.xml").getroot()) == 2

    shutil.rmtree(tmp_path / "report")
    (tmp_path / "tiny/temperatures.py").write_text("def broken(:\n")
    done, _ = run_workflow(f"{platform}-teacher", tmp_path)
    assert done.returncode and "verify" in done.args[-1] and not (tmp_path / "report").exists()
