import os
from contextlib import nullcontext

import pytest

from tests.moodle.front import serving
from tests.moodle.real import real_moodle
from tests.moodle.school import School
from tests.moodle.stand_in import StandIn


def _served(moodle_at):
    with serving() as front, moodle_at(front.url) as front.moodle:
        yield front


@pytest.fixture(scope="session")
def real():
    yield from _served(lambda url: real_moodle(os.environ["MOODLE"], url))


@pytest.fixture
def stand_in():
    yield from _served(lambda url: nullcontext(StandIn(url)))


@pytest.fixture(
    params=[pytest.param("stand_in", marks=pytest.mark.slow), pytest.param("real", marks=pytest.mark.moodle)]
)
def front(request):
    front = request.getfixturevalue(request.param)
    front.reset()
    return front


@pytest.fixture
def school(front, tmp_path):
    """Makes a course with one assignment of those settings, and the teacher's folder for it."""
    return lambda **settings: School(front, tmp_path, **settings)
