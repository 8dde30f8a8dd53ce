"""Landlock: which files a process may touch. Linux 5.13 and later, with no privileges."""

import os
import struct
import sys

from .kernel import syscall

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_FOLDER, _REMOVE_FOLDER = 2, 4, 8, 16
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_FOR_FILES = _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _READ_FILE | _READ_FOLDER
# Reading, writing, making and removing plain files and folders; never executing.
_SCRATCH = _FOR_FILES | _READ_FOLDER | _REMOVE_FOLDER | 32 | 128 | 256 | _REFER
_SYSTEM_DATA = (
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/zoneinfo",
    "/usr/lib/locale",
    "/dev/urandom",
)
_NULL = (os.devnull, _FOR_FILES)
_THIRD_PARTY = ("site-packages", "dist-packages")

Rules = list[tuple[str, int]]


class Landlock:
    """Making one confines the server: to Python without its installed packages (which hold the grader, and may
    lie inside the standard library's folder), to the files of the `packages` on offer, and to the scratch
    folders. A child is left only its own."""

    def __init__(self, scratch_root: str, packages: list[str]) -> None:
        self._abi = syscall(_CREATE, None, 0, 1)
        self._handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(self._abi, 16)) - 1
        roots = [path for path in (*sys.path, *_library_folders(), *_SYSTEM_DATA) if os.path.exists(path)]
        rules = [(scratch_root, _SCRATCH), (os.path.dirname(scratch_root), _REMOVE_FOLDER), _NULL]
        offered = [(path, _READ) for path in packages]
        rules += offered
        for root in roots:
            rules += _without_packages(root)
        ruleset = self._ruleset(is_child=False)
        for path, rights in rules:
            if os.path.exists(path):  # not a broken link
                self._allow(ruleset, path, rights)
        self._restrict(ruleset)
        self._child_rules = [*((root, _READ) for root in roots), *offered, _NULL]

    def confine_child(self, scratch: str) -> None:
        ruleset = self._ruleset(is_child=True)
        for path, rights in (*self._child_rules, (scratch, _SCRATCH)):
            self._allow(ruleset, path, rights)
        self._restrict(ruleset)

    def _ruleset(self, is_child: bool) -> int:
        tcp = 3 if self._abi >= 4 else 0
        signals_and_sockets = 3 if self._abi >= 6 and is_child else 0
        attributes = struct.pack("QQQ", self._handled, tcp, signals_and_sockets)
        return syscall(_CREATE, attributes, len(attributes), 0)

    def _allow(self, ruleset: int, path: str, rights: int) -> None:
        fd = os.open(path, os.O_PATH)
        rights &= self._handled if os.path.isdir(fd) else self._handled & _FOR_FILES
        syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, fd), 0)
        os.close(fd)

    def _restrict(self, ruleset: int) -> None:
        syscall(_RESTRICT, ruleset, 0)
        os.close(ruleset)


def _library_folders() -> set[str]:
    """Where extension modules find the shared libraries that they load."""
    with open("/proc/self/maps") as maps:
        mapped = {line.split(None, 5)[-1].strip() for line in maps if ".so" in line}
    folders = {os.path.dirname(path) for path in mapped if os.path.basename(path).startswith("lib")}
    return {*folders, os.path.join(sys.base_prefix, "lib")}


def _without_packages(root: str) -> Rules:
    if not os.path.isdir(root):
        return [(root, _READ_FILE)]
    names = os.listdir(root)
    if root in sys.path:
        kept = [name for name in names if name not in _THIRD_PARTY]
    elif root in _SYSTEM_DATA or not any(name.startswith("python") for name in names):
        kept = names
    else:
        return [(os.path.join(root, name), _READ_FILE) for name in names if ".so" in name]
    if kept == names:
        return [(root, _READ)]
    return [(root, _READ_FOLDER), *((os.path.join(root, name), _READ_FILE) for name in kept)]
