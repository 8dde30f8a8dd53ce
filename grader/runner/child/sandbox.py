"""Confinement on Linux, with whichever of Landlock and seccomp this kernel has. self_test.py finds what really holds.

Landlock (Linux 5.13 and later, with no privileges) says which files a process may touch. seccomp says which system
calls it may make: whatever is not listed here fails with EPERM.

Each comes in two layers, which the kernel intersects. The long one is slow to install, so the server takes it
once and its children inherit it. Each child adds a short one that takes away what only the server needs.
"""

import ctypes
import errno
import os
import struct
import sys
from contextlib import suppress
from typing import Any

# Landlock's system calls and rights.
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

# For seccomp, each call's number on x86-64 and on ARM64, which lacks the older ones.
_TABLE = """
read 0 63  write 1 64  close 3 57  stat 4 -  fstat 5 80  lstat 6 -  poll 7 -  lseek 8 62  mmap 9 222
mprotect 10 226  munmap 11 215  brk 12 214  rt_sigaction 13 134  rt_sigprocmask 14 135  rt_sigreturn 15 139
pread64 17 67  pwrite64 18 68  readv 19 65  writev 20 66  access 21 -  pipe 22 -  select 23 -
sched_yield 24 124  mremap 25 216  madvise 28 233  dup 32 23  dup2 33 -  pause 34 -  nanosleep 35 101
getitimer 36 102  alarm 37 -  setitimer 38 103  getpid 39 172  sendfile 40 71  sendto 44 206  recvfrom 45 207
getsockname 51 204  exit 60 93  wait4 61 260  uname 63 160  fsync 74 82  fdatasync 75 83  ftruncate 77 46
getcwd 79 17  chdir 80 49  fchdir 81 50  rename 82 -  mkdir 83 -  rmdir 84 -  unlink 87 -  readlink 89 -
umask 95 166  gettimeofday 96 169  getrlimit 97 163  getrusage 98 165  sysinfo 99 179  times 100 153
getuid 102 174  getgid 104 176  geteuid 107 175  getegid 108 177  getppid 110 173  sigaltstack 131 132
gettid 186 178  time 201 -  futex 202 98  sched_getaffinity 204 123  getdents64 217 61  set_tid_address 218 96
restart_syscall 219 128  clock_gettime 228 113  clock_getres 229 114  clock_nanosleep 230 115
exit_group 231 94  epoll_wait 232 -  epoll_ctl 233 21  mkdirat 258 34  newfstatat 262 79  unlinkat 263 35
renameat 264 38  readlinkat 267 78  faccessat 269 48  pselect6 270 72  ppoll 271 73  set_robust_list 273 99
epoll_pwait 281 22  epoll_create1 291 20  dup3 292 24  pipe2 293 59  renameat2 316 276  getrandom 318 278
statx 332 291  rseq 334 293  close_range 436 436  faccessat2 439 439
open 2 -  ioctl 16 29  socketpair 53 199  clone 56 220  fcntl 72 25  tgkill 234 131  openat 257 56
prlimit64 302 261  clone3 435 435
"""
_SERVER_TABLE = """
recvmsg 47 212  kill 62 129  setsid 112 157  prctl 157 167
landlock_create_ruleset 444 444  landlock_add_rule 445 445  landlock_restrict_self 446 446
"""
_MACHINES = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x50000, 0x80000000
_REFUSE = _ERRNO | errno.EPERM
_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALL = 0xFFFFFFFF
_CLONE_THREAD, _CLONE_NAMESPACES_OR_PARENT = 0x10000, 0x7E028080
_TERMINAL_REQUESTS = (0x5401, 0x5402, 0x5403, 0x5404, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451, 0x802C542A)
_OWN_PID = 0x7EEDFACE  # stands in the prepared filter until a child knows its own

# For one call: the byte offset into its arguments, a mask, and the values allowed there.
Condition = tuple[int, int, tuple[int, ...]]


# Before Linux 6.2, Landlock lets a file opened for reading be truncated.
_OPENING = (os.O_ACCMODE | os.O_TRUNC, (0, 1, 2, os.O_TRUNC | 1, os.O_TRUNC | 2))
_FILE_CONTROLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # with sqlite3's locks; not F_SETOWN, which sends signals
_FOR_EVERYONE: dict[str, list[Condition]] = {
    "open": [(8, *_OPENING)],
    "openat": [(16, *_OPENING)],
    "ioctl": [(8, _ALL, _TERMINAL_REQUESTS)],
    "fcntl": [(8, _ALL, _FILE_CONTROLS)],
    "socketpair": [(0, _ALL, (1,)), (8, 0xF, (1,))],  # asyncio's; a datagram pair could send anywhere
}

_open = os.open  # Python's own, which a session replaces with a slower one

# The Linux calls that Python has no wrapper for.
_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl = _libc.syscall, _libc.prctl
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38


class Confinement:
    def __init__(self, scratch_root: str, wanted: bool, may_fork: bool, packages: list[str]) -> None:
        self._landlock: Landlock | None = None
        self._filter = b""
        if not wanted:
            return
        no_new_privileges()
        with suppress(OSError):
            self._landlock = Landlock(scratch_root, packages)
        if not is_known_machine():
            return
        try:
            install_filter(server_filter())
            self._filter = child_filter(may_fork)
        except OSError as error:
            if error.errno != errno.EINVAL:  # which is how a kernel without seccomp answers
                raise

    def enter(self, scratch: str) -> None:
        die_with_parent()
        if self._landlock:
            self._landlock.confine_child(scratch)
        if self._filter:
            install_filter(for_this_process(self._filter))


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
        self._child_rules = self._applicable([*((root, _READ) for root in roots), *offered, _NULL])
        self._restrict(self._applicable(rules), is_child=False)

    def confine_child(self, scratch: str) -> None:
        self._restrict([*self._child_rules, (scratch, _SCRATCH & self._handled)], is_child=True)

    def _applicable(self, rules: Rules) -> Rules:
        """Returns them without broken links, and with only the rights that this kernel takes for each path."""
        return [
            (path, rights & self._handled & (_ALL if os.path.isdir(path) else _FOR_FILES))
            for path, rights in rules
            if os.path.exists(path)
        ]

    def _restrict(self, rules: Rules, is_child: bool) -> None:
        tcp = 3 if self._abi >= 4 else 0
        signals_and_sockets = 3 if self._abi >= 6 and is_child else 0
        attributes = struct.pack("QQQ", self._handled, tcp, signals_and_sockets)
        ruleset = syscall(_CREATE, attributes, len(attributes), 0)
        for path, rights in rules:
            fd = _open(path, os.O_PATH)
            syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, fd), 0)
            os.close(fd)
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


def is_known_machine() -> bool:
    return os.uname().machine in _MACHINES and struct.calcsize("P") == 8


def server_filter() -> bytes:
    special = {name: _test(conditions) for name, conditions in _FOR_EVERYONE.items()}
    special["clone3"] = _instruction(_RETURN, _ERRNO | errno.ENOSYS)  # the C library falls back on clone
    return _filter(special, _TABLE + _SERVER_TABLE, _ALLOW, _REFUSE)


def child_filter(may_fork: bool) -> bytes:
    kinds_of_clone = (_CLONE_THREAD, 0) if may_fork else (_CLONE_THREAD,)
    special = {
        "clone": _test([(0, _CLONE_THREAD | _CLONE_NAMESPACES_OR_PARENT, kinds_of_clone)]),
        # The signals of abort, faults and the watchdog.
        "tgkill": _test([(0, _ALL, (_OWN_PID,)), (16, _ALL, (6, 7, 8, 11, 26))]),
        "prlimit64": _test([(16, _ALL, (0,)), (20, _ALL, (0,))]),  # reading a limit
    }
    return _filter(special, _SERVER_TABLE, _REFUSE, _ALLOW)


def for_this_process(program: bytes) -> bytes:
    return program.replace(struct.pack("=I", _OWN_PID), struct.pack("=I", os.getpid()))


def _filter(special: dict[str, bytes], table: str, if_listed: int, otherwise: int) -> bytes:
    architecture = _MACHINES[os.uname().machine][1]
    program = _instruction(_LOAD, 4) + _instruction(_IF_EQUAL, architecture, 1) + _instruction(_RETURN, _KILL)
    program += _instruction(_LOAD, 0)
    for name, number in _numbers(_TABLE).items():
        if name in special:
            program += _instruction(_IF_EQUAL, number, 0, len(special[name]) // 8) + special[name]
    listed = _numbers(table).values()
    for index, number in enumerate(listed):
        program += _instruction(_IF_EQUAL, number, len(listed) - index)
    return program + _instruction(_RETURN, otherwise) + _instruction(_RETURN, if_listed)


def _numbers(table: str) -> dict[str, int]:
    column, words = _MACHINES[os.uname().machine][0], table.split()
    return {words[i]: int(words[i + column]) for i in range(0, len(words), 3) if words[i + column] != "-"}


def _instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_true, if_false, value)


def _test(conditions: list[Condition]) -> bytes:
    body = b""
    for offset, mask, values in conditions:
        body += _instruction(_LOAD, 16 + offset) + _instruction(_AND, mask)
        body += b"".join(_instruction(_IF_EQUAL, value, len(values) - i) for i, value in enumerate(values))
        body += _instruction(_RETURN, _REFUSE)
    return body + _instruction(_RETURN, _ALLOW)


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
