"""Bundles for hosted graders: a graded kit, and the scripts with which a platform starts it."""

from __future__ import annotations

import io
import stat
import zipfile

from grader.batch.course import Course
from grader.batch.hosted import gradescope, vpl
from grader.batch.kit import build_kit

_FILES = {"gradescope": gradescope.files, "vpl": vpl.files}


def build_bundle(course: Course, platform: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in _FILES[platform](course.conditions, build_kit(course, graded=True)).items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode of a bundle made on Windows would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
