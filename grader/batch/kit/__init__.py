"""The student's kit: one file that checks a program with recordings in place of the solution."""

from grader.batch.kit.building import build_kit

__all__ = ["build_kit"]
