"""Short names for contents, by which a change is noticed."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

IS_THERE = "? "  # before a path whose content does not matter


def digest(*parts: object) -> str:
    return checksum(ascii(parts).encode())


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def state_of(path: str) -> str:
    """Returns a digest of a file's content, or of the names in a folder."""
    if path.startswith(IS_THERE):
        path = path.removeprefix(IS_THERE)
        return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else "missing"
    try:
        if os.path.isdir(path):
            return digest(sorted(set(os.listdir(path)) - {"__pycache__"}))
        return checksum(Path(path).read_bytes()) if os.path.isfile(path) else "missing"
    except OSError:
        return "unreadable"
