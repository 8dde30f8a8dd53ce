"""The Linux calls that Python has no wrapper for."""

import ctypes
import os
from typing import Any

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl = _libc.syscall, _libc.prctl
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _checked(function: Any, *args: Any) -> int:
    result: int = function(*[ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args])
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(number: int, *args: int | bytes | None) -> int:
    return _checked(_syscall, number, *args)


def no_new_privileges() -> None:
    _checked(_prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def die_with_parent() -> None:
    _checked(_prctl, _PR_SET_PDEATHSIG, 9, 0, 0, 0)


def install_filter(instructions: bytes) -> None:
    _checked(_prctl, _PR_SET_SECCOMP, 2, ctypes.byref(_Filter(len(instructions) // 8, instructions)), 0, 0)
