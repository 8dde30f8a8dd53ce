"""Pyodide, the Python that the page runs on: where its files come from, and how they are checked."""

from __future__ import annotations

import base64
import gzip
import hashlib
from pathlib import Path

from grader.core.errors import InputError

VERSION = "314.0.8"
ORIGIN = "https://cdn.jsdelivr.net"
ADDRESS = f"{ORIGIN}/npm/pyodide@{VERSION}/"  # its makers' package, byte for byte
# To move to another version, run the browser tests on it: `assets/child.js` reaches into Pyodide's memory.
HASHES = {
    "pyodide.mjs": "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=",
    "pyodide.asm.mjs": "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=",
    "pyodide.asm.wasm": "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=",
    "python_stdlib.zip": "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=",
    "pyodide-lock.json": "sha256-XcL8EZEIvBSMdFfchudnW1yH4cr9QgucNMHq73s2wBA=",
}


def integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def read_runtime(folder: Path) -> dict[str, bytes]:
    files = {}
    for name in HASHES:
        try:
            files[name] = (folder / name).read_bytes()
        except OSError as error:
            raise InputError(
                f"--runtime: {folder / name} cannot be read ({error.strerror}). Name a folder with Pyodide "
                f"{VERSION}, such as node_modules/pyodide after `npm install pyodide@{VERSION}`."
            ) from None
    return files


def is_pinned(files: dict[str, bytes]) -> bool:
    return {name: integrity(content) for name, content in files.items()} == HASHES


def packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
