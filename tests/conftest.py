import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import ROOT

os.environ.setdefault(
    "GRADER_CACHE", str(ROOT / "build/cache")
)  # the sandbox is built once for all the tests

# A shell that starts the tests in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The same few examples on every run; `make fuzz` tries many new ones. A busy machine fails neither.
settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=2000, derandomize=False, print_blob=True
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def judge():
    """Gives a judge for an assignment and settings, kept for the whole run so that the reference plays once."""
    judges = {}

    def get(assignment="nim", **settings):
        key = repr(Settings(assignment, **settings))
        if key not in judges:
            judges[key] = Exercise(Settings(assignment, **settings)).judge
        return judges[key]

    yield get
    for made in judges.values():
        made.rest()
