"""The times that a platform states. The downloads' layouts read them too, so they are defined in core."""

from grader.core.dates import is_stated, readings

__all__ = ["is_stated", "readings"]
