"""Bundles for hosted graders: a graded kit, and the scripts with which a platform starts it.

Each module here is a platform, under its own name, unless that starts with an underscore. It has
`files(conditions, kit)`, the contents of the zip, and `NEXT_STEP`, in which `{most}` is the highest mark.
"""

from __future__ import annotations

import io
import pkgutil
import stat
import zipfile
from importlib import import_module

from grader.batch.course import Course
from grader.reports.numbers import format_points

PLATFORMS = sorted(found.name for found in pkgutil.iter_modules(__path__) if not found.name.startswith("_"))


def next_step(course: Course, platform: str) -> str:
    step: str = import_module(f"{__name__}.{platform}").NEXT_STEP
    return step.format(most=format_points(course.conditions.max_score, "en"))


def build_bundle(course: Course, platform: str) -> bytes:
    from grader.batch.kit import build_kit  # every command imports this module, for the names

    files = import_module(f"{__name__}.{platform}").files(course.conditions, build_kit(course, graded=True))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode of a bundle made on Windows would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
