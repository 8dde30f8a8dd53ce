"""Applies whichever of Landlock and seccomp this kernel has. What really holds is found by trying: see trials.py.

Each comes in two layers, which the kernel intersects. The long one is slow to install, so the server takes it
once and its children inherit it. Each child adds a short one that takes away what only the server needs.
"""

import errno
from contextlib import suppress

from .kernel import die_with_parent, install_filter, no_new_privileges
from .landlock import Landlock
from .seccomp import child_filter, for_this_process, is_known_machine, server_filter


class Confinement:
    def __init__(self, scratch_root: str, wanted: bool, may_fork: bool, packages: list[str]) -> None:
        self._landlock: Landlock | None = None
        self._filter = b""
        if not wanted:
            return
        no_new_privileges()
        with suppress(OSError):
            self._landlock = Landlock(scratch_root, packages)
        if not is_known_machine():
            return
        try:
            install_filter(server_filter())
            self._filter = child_filter(may_fork)
        except OSError as error:
            if error.errno != errno.EINVAL:  # which is how a kernel without seccomp answers
                raise

    def enter(self, scratch: str) -> None:
        die_with_parent()
        if self._landlock:
            self._landlock.confine_child(scratch)
        if self._filter:
            install_filter(for_this_process(self._filter))
