"""Picks this system's back end, and starts it when the first child is needed."""

from __future__ import annotations

import os
import sys

from grader.errors import RunnerError
from grader.runner.backends.interpreter import Backend, Channel
from grader.runner.scratch import make_scratch, remove_scratch


class Launcher:
    def __init__(self, confined: bool = True) -> None:
        self.scratch_root = ""  # holds each child's own folder
        self._confined = confined
        self._backend: Backend | None = None

    def start(self) -> Channel:
        try:
            if not self._backend:
                self.scratch_root = self.scratch_root or make_scratch()
                self._backend = _open_backend(self.scratch_root, self._confined)
            return self._backend.start()
        except OSError as error:
            raise RunnerError(f"a child process could not start: {error}") from error

    def close(self) -> None:
        backend, self._backend = self._backend, None
        if backend:
            backend.close()
        remove_scratch(self.scratch_root)
        self.scratch_root = ""


def _open_backend(scratch_root: str, confined: bool) -> Backend:
    if sys.platform != "linux" or os.environ.get("GRADER_BACKEND") == "pipes":
        from grader.runner.backends.pipes import PipeBackend

        return PipeBackend(scratch_root, confined)
    from grader.runner.backends.fork import ForkBackend

    return ForkBackend(scratch_root, confined)
