import copy
import shutil

import pytest

from tests.term.course import Course


@pytest.fixture
def course(tmp_path):
    """Nothing has been graded yet."""
    (tmp_path / "course").mkdir()
    return Course(tmp_path / "course")


@pytest.fixture(scope="package")
def graded_once(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("graded"))
    for number, mark in (("1", 10), ("2", 6), ("3", 0)):
        course.hand_in(number, mark)
    course.grade(course.download("all.zip"), course.sheet())
    course.upload()
    return course


@pytest.fixture
def uploaded(graded_once, tmp_path):
    """Ana has 10, Bia 6 and Caio 0, here and on Moodle. Davi has handed in nothing."""
    course = copy.deepcopy(graded_once)
    course.root = shutil.copytree(graded_once.root, tmp_path / "course")
    return course
