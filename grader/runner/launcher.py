"""Picks this system's back end, and starts it when the first child is needed."""

from __future__ import annotations

from grader.errors import RunnerError
from grader.runner.backend import Backend, Channel


class Launcher:
    def __init__(self) -> None:
        self._backend: Backend | None = None

    def start(self) -> Channel:
        try:
            self._backend = self._backend or _open_backend()
            return self._backend.start()
        except OSError as error:
            raise RunnerError(f"a child process could not start: {error}") from error

    def close(self) -> None:
        backend, self._backend = self._backend, None
        if backend:
            backend.close()


def _open_backend() -> Backend:
    from grader.runner.fork_backend import ForkBackend

    return ForkBackend()
