import shutil

import pytest

from tests.course.graded import write_graded


@pytest.fixture(scope="package")
def graded_once(tmp_path_factory):
    return write_graded(tmp_path_factory.mktemp("course"))


@pytest.fixture
def course(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "moved")
