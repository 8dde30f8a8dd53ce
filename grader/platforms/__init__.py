"""Bundles for hosted graders: a graded kit, and the scripts with which a platform starts it.

Each module here is a platform, under its own name, unless that starts with an underscore. It has
`files(conditions, kit)`, the contents of the zip, and `NEXT_STEP`, in which `{most}` is the highest mark.
"""

from __future__ import annotations

import pkgutil
from importlib import import_module

from grader.grading.course import Course
from grader.reports.zipping import repeatable_zip
from grader.texts.numbers import format_points

PLATFORMS = sorted(found.name for found in pkgutil.iter_modules(__path__) if not found.name.startswith("_"))


def next_step(course: Course, platform: str) -> str:
    step: str = import_module(f"{__name__}.{platform}").NEXT_STEP
    return step.format(most=format_points(course.conditions.max_score, "en"))


def build_bundle(course: Course, platform: str) -> bytes:
    from grader.kit.building import build_kit  # every command imports this module, for the names

    files = import_module(f"{__name__}.{platform}").files(course.conditions, build_kit(course, graded=True))
    return repeatable_zip(files.items())
