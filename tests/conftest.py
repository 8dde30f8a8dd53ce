import signal

import pytest

from grader.judging.judge import Judge
from grader.judging.loading import load_assignment
from grader.judging.student import Terms

# A shell that starts the tests in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def judge():
    """Gives a judge for an assignment and terms, kept for the whole run so that the reference plays once."""
    judges = {}

    def get(assignment="nim", **terms):
        key = (assignment, Terms(**terms))
        if key not in judges:
            judges[key] = Judge(load_assignment(assignment), key[1])
        return judges[key]

    yield get
    for made in judges.values():
        made.rest()
