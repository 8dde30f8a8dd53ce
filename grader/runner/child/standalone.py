"""A child that was started for one job and speaks over pipes, with no fork server."""

import sys

from . import session, surroundings


def main(scratch_root: str, confined: bool) -> None:
    confine = None
    if sys.platform == "linux":
        from .confinement import Confinement

        confine = Confinement(scratch_root, confined).enter
    surroundings.prepare()
    # Linux takes this path only in order to test what Windows runs, so it does without signal timers too.
    session.main(0, confine, has_timers=sys.platform == "darwin")
