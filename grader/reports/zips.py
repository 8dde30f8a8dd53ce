"""Zips that are equal whenever their files are."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Iterable


def repeatable_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Nothing of the clock or the operating system gets in. Scripts are executable."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes in a zip made on Windows would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
