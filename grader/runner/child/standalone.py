"""A child that was started for one job and speaks over pipes, with no fork server."""

import os
import sys
from typing import Any

from .session import Session
from .timers import SignalTimer, ThreadTimer


def main(scratch: str, limits: dict[str, Any], confined: bool, offer: dict[str, Any] | None) -> None:
    root, confine = os.path.dirname(scratch), None
    if sys.platform == "linux":
        from .sandbox import Confinement

        confine = Confinement(
            root, confined, limits["processes"] > 1, offer["readable"] if offer else []
        ).enter
    # Linux takes this path only in order to test what Windows runs, so it does without signal timers too.
    session = Session(0, limits, SignalTimer if sys.platform == "darwin" else ThreadTimer)
    if offer:
        session.preload(offer, root)
    session.live(scratch, confine)
