import signal

import pytest

from grader.course.settings import Settings
from grader.grading.course import Course

# A shell that starts the tests in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def judge():
    """Gives a judge for an assignment and settings, kept for the whole run so that the reference plays once."""
    judges = {}

    def get(assignment="nim", **settings):
        key = repr(Settings(assignment, **settings))
        if key not in judges:
            judges[key] = Course(Settings(assignment, **settings)).judge
        return judges[key]

    yield get
    for made in judges.values():
        made.rest()
