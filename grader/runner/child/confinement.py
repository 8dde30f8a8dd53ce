"""Applies whichever of Landlock and seccomp this kernel has. What really holds is found by trying: see trials.py."""

import errno

from .kernel import die_with_parent, install_filter
from .landlock import Landlock
from .seccomp import build_filter, for_this_process


class Confinement:
    def __init__(self, scratch_root: str, wanted: bool) -> None:
        self._filters = {may_fork: build_filter(may_fork) if wanted else None for may_fork in (False, True)}
        self._landlock: Landlock | None = None
        if wanted:
            try:
                landlock = Landlock()
                landlock.confine_server(scratch_root)
                self._landlock = landlock
            except OSError:
                pass

    def enter(self, scratch: str, may_fork: bool) -> None:
        die_with_parent()
        if self._landlock:
            self._landlock.confine_child(scratch)
        program = self._filters[may_fork]
        if program:
            try:
                install_filter(for_this_process(program))
            except OSError as error:
                if error.errno != errno.EINVAL:  # which is how a kernel without seccomp answers
                    raise
