"""The folders in which programs run."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.errors import RunnerError


def make_scratch(parent: str | None = None, files: Mapping[str, bytes] | None = None) -> str:
    folder = ""
    try:
        folder = tempfile.mkdtemp(prefix="grader-", dir=parent)
        for name, content in (files or {}).items():
            path = os.path.join(folder, name)
            if "/" in name:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            with open(path, "wb", buffering=0) as file:
                if file.write(content) != len(content):
                    raise OSError(0, "the disk is full")
    except OSError as error:
        remove_scratch(folder)
        raise RunnerError(f"could not fill a scratch folder: {error.strerror}") from error
    return folder


def remove_scratch(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder) and sys.platform != "win32":
        # A program may have nested folders too deeply for Python, or made them unreadable.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            with suppress(OSError):
                subprocess.run([*command, folder], capture_output=True, check=False)
