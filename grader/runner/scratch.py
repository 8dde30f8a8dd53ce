"""The folders in which programs run."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from grader.core.errors import RunnerError


def fill_scratch(folder: str, files: Mapping[str, bytes]) -> None:
    try:
        for name, content in files.items():
            path = os.path.join(folder, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
    except OSError as error:
        raise RunnerError(f"could not fill a scratch folder: {error.strerror}") from error


def remove_scratch(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder) and sys.platform != "win32":
        # A program may have nested folders too deeply for Python, or made them unreadable.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            with suppress(OSError):
                subprocess.run([*command, folder], capture_output=True, check=False)
