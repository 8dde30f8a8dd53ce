"""A child that was started for one job and speaks over pipes, with no fork server."""

import os
import sys
from typing import Any

from .session import Session


def main(scratch: str, limits: dict[str, Any], confined: bool) -> None:
    confine = None
    if sys.platform == "linux":
        from ..sandbox.confinement import Confinement

        confine = Confinement(os.path.dirname(scratch), confined, limits["processes"] > 1).enter
    # Linux takes this path only in order to test what Windows runs, so it does without signal timers too.
    Session(0, limits, has_timers=sys.platform == "darwin").live(scratch, confine)
