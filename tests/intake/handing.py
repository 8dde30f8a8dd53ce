"""Class folders for the intake tests."""

import io
import json
import zipfile

from grader.intake import Wanted, find_handins, open_handin

WANTED = Wanted(("jogo_nim.py", "nim.py"), ("partida", "campeonato"), 10_000)
PROGRAM = 'def partida():\n    print("Você tirou uma peça — ótimo")\n\n\ndef campeonato():\n    partida()\n'
HALF = "def partida():\n    pass\n"


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def open_folder(root, files, entry=None):
    """The submission of a class's only student, whose folder holds `files`."""
    write(root / "ana", files)
    (handin,) = find_handins(root, WANTED).handins
    return open_handin(handin, WANTED, entry)


def open_bytes(root, content):
    return open_folder(root, {"jogo_nim.py": content})


def codes(notes):
    return [note.code for note in notes]


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.rstrip("\n")} for cell in cells]
    return json.dumps({"cells": code, "nbformat": 4})
