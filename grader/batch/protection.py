"""What protects this machine from the programs that it runs."""

from __future__ import annotations

from contextlib import closing

from grader.runner.launcher import Launcher
from grader.runner.trials import try_protections


def protections(confined: bool) -> tuple[tuple[str, bool], ...]:
    with closing(Launcher(confined)) as launcher:
        return tuple(try_protections(launcher).items())
