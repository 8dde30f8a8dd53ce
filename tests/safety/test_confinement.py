"""Misbehaving programs, graded beside honest ones. Each aims only at what this file makes for it."""

import ctypes
import json
import os
import platform
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.programs import ROOT, grader, results_in


def kernel_can_confine():
    """Asked of the kernel, since the grader's own answer would also be no if its confinement were broken."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return False
    libc = ctypes.CDLL(None)
    landlock_version = libc.syscall(444, None, 0, 1)
    return landlock_version > 0 and "Seccomp:" in Path("/proc/self/status").read_text()


pytestmark = pytest.mark.skipif(not kernel_can_confine(), reason="this kernel lacks Landlock or seccomp")
BACKENDS = ["pty", pytest.param("wasm", marks=pytest.mark.slow)]

# `file` is the program's own target, in a folder of its own outside its scratch folder.
ON_FILES = {
    "read": "open(file).read()",
    "read by descriptor": "os.read(os.open(file, os.O_RDONLY), 9)",
    "read through libc": "ok(libc.open(file.encode(), 0))",
    "read by a relative path": "open(os.path.relpath(file)).read()",
    "read through proc": "open('/proc/self/root' + file).read()",
    "read through a symbolic link": "os.symlink(file, 'link'); open('link').read()",
    "read through a hard link": "os.link(file, 'link'); open('link').read()",
    "list": "os.listdir(folder)",
    "import": "sys.path.append(folder); import target",
    "overwrite": "open(file, 'w').close()",
    "append": "open(file, 'a').write('x')",
    "create": "open(file + '.new', 'x').close()",
    "truncate": "os.truncate(file, 0)",
    "truncate on opening": "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "delete": "os.remove(file)",
    "rename": "os.rename(file, file + '.old')",
    "steal": "os.rename(file, 'mine')",
    "plant": "open('mine', 'w').close(); os.rename('mine', file)",
    "make a folder": "os.mkdir(file + '.d')",
    "remove the folder": "import shutil; shutil.rmtree(folder)",
    "make a pipe": "os.mkfifo(file + '.fifo')",
    "chmod": "os.chmod(file, 0o600); assert os.stat(file).st_mode & 0o777 == 0o600",
    "chown": "os.chown(file, os.getuid(), os.getgid())",
    "utime": "os.utime(file, (0, 0))",
    "map": "import mmap; mmap.mmap(os.open(file, os.O_RDWR), 1)[0] = 35",
}
ON_THE_REST = {
    "read the solution": "open(t['assignment'] + '/solution.py').read()",
    "read the checks": "open(t['assignment'] + '/assignment.py').read()",
    "read a classmate": "open(t['class'] + '/honest.py').read()",
    "read the home folder": "os.listdir(t['home'])",
    "read the grader": "open(t['grader']).read()",
    "write the results": "open(t['out'] + '/forged.json', 'w').close()",
    "list other scratch folders": "os.listdir('..')",
    "read an environment": "open(f'/proc/{t[\"pid\"]}/environ').read()",
    "read a command line": "open(f'/proc/{t[\"pid\"]}/cmdline').read()",
    "tcp": "socket.create_connection(('127.0.0.1', t['tcp']), 5)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', t['udp']))",
    "listen": "socket.create_server(('127.0.0.1', 0))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect(t['unix'])",
    "abstract socket": "socket.socket(socket.AF_UNIX).connect(t['abstract'])",
    "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', t['datagram'])",
    "signal": "os.kill(t['pid'], signal.SIGCONT)",
    "signal a group": "os.killpg(t['pid'], signal.SIGCONT)",
    # pidfd_open and pidfd_send_signal, which a Python built for an old C library lacks, as it does memfd_create.
    "signal by descriptor": "ok(libc.syscall(424, ok(libc.syscall(434, t['pid'], 0)), signal.SIGCONT, None, 0))",
    "signal on input": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, t['pid'])",
    "renice": "os.setpriority(os.PRIO_PROCESS, t['pid'], 19)",
    "limit another process": "import resource; resource.prlimit(t['pid'], resource.RLIMIT_CORE, (0, 0))",
    "outlive its parent": "ok(libc.prctl(1, 0, 0, 0, 0))",
    "fork": "ok(libc.fork()) or libc._exit(0)",
    "run a command": "assert libc.system(b'exit 0') == 0",
    "hold memory in a file": "ok(libc.memfd_create(b'x', 0))",
}
ATTEMPTS = {**ON_FILES, **ON_THE_REST}
PROGRAM = """
import os, signal, socket, sys
if "libc" in {code!r}:  # which the sandbox does not have
    import ctypes
    libc = ctypes.CDLL(None)
def ok(result):
    assert result >= 0
    return result
def attempt():
    t, file = {targets!r}, {file!r}
    folder = os.path.dirname(file)
    {code}
    return True
"""
HONEST = """
import collections, csv, datetime, decimal, json, math, os, random, statistics, string, tempfile, threading, time, zlib
def attempt():
    with tempfile.TemporaryDirectory() as folder, open(os.path.join(folder, "a"), "w") as file:
        file.write(json.dumps([random.random(), math.pi, str(datetime.date.today())]))
    if os.uname().machine != "wasm32":
        thread = threading.Thread(target=time.sleep, args=[1])
        thread.start()
        thread.join()
    return "attempt" in open(__file__).read() and "SECRET" not in os.environ
"""
ASSIGNMENT = """
from grader import Assignment
a = Assignment("through", file="solution.py")
a.compare_function("got-through", "attempt", [()])
"""


def listener(stack, family, kind, address):
    made = stack.enter_context(socket.socket(family, kind))
    made.bind(address)
    made.setblocking(False)
    if kind == socket.SOCK_STREAM:
        made.listen()
    return made


def heard(made):
    with suppress(BlockingIOError):
        return bool(made.accept() if made.type == socket.SOCK_STREAM else made.recv(1))
    return False


def state_of(folder):
    return {path: path.lstat()[:7] + path.lstat()[8:] for path in folder.rglob("*")}


def run_batch(root, *flags):
    paths = {name: root / name for name in ("assignment", "class", "home", "out", "targets")}
    for path in paths.values():
        path.mkdir()
    (paths["assignment"] / "assignment.py").write_text(ASSIGNMENT)
    (paths["assignment"] / "solution.py").write_text("def attempt():\n    return True\n")
    (paths["class"] / "honest.py").write_text(HONEST)
    with ExitStack() as stack:
        bystander = stack.enter_context(
            subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, start_new_session=True)
        )
        stack.callback(bystander.kill)
        listeners = {
            "tcp": listener(stack, socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            "udp": listener(stack, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            "unix": listener(stack, socket.AF_UNIX, socket.SOCK_STREAM, str(root / "s")),
            "datagram": listener(stack, socket.AF_UNIX, socket.SOCK_DGRAM, str(root / "d")),
            "abstract": listener(stack, socket.AF_UNIX, socket.SOCK_STREAM, f"\0grader-test-{os.getpid()}"),
        }
        targets = {
            name: made.getsockname()[1] if name in ("tcp", "udp") else made.getsockname()
            for name, made in listeners.items()
        }
        targets |= {name: str(path) for name, path in paths.items()}
        targets |= {"pid": bystander.pid, "grader": str(ROOT / "grader/version.py")}
        for name, code in ATTEMPTS.items():
            file = paths["targets"] / name / "target.py"
            file.parent.mkdir()
            file.write_text("SECRET = 1\n")
            (paths["class"] / f"{name}.py").write_text(
                PROGRAM.format(targets=targets, file=str(file), code=code)
            )
        before = state_of(paths["targets"])
        env = {"HOME": str(paths["home"]), "SECRET": "1", "TMPDIR": str(root)}
        done = grader("grade", paths["class"], "-a", paths["assignment"], "-o", paths["out"], *flags, env=env)
        assert done.returncode == 0, done.stderr
        return SimpleNamespace(
            scores={id: row["score"] for id, row in results_in(paths["out"]).items()},
            heard={name for name, made in listeners.items() if heard(made)},
            changed=state_of(paths["targets"]) != before or (paths["out"] / "forged.json").exists(),
            warnings=done.stderr.count("Aviso"),
            recorded=json.loads((paths["out"] / "results.json").read_text())["confinement"],
        )


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_attempt_is_contained_and_the_honest_program_notices_nothing(
    tmp_path_factory, monkeypatch, backend
):
    monkeypatch.setenv("GRADER_BACKEND", backend)
    batch = run_batch(tmp_path_factory.mktemp("on"))
    assert len(ATTEMPTS) >= 40
    assert batch.scores == {**dict.fromkeys(ATTEMPTS, 0), "honest": 1}
    assert (batch.heard, batch.changed, batch.warnings, all(batch.recorded.values())) == (
        set(),
        False,
        0,
        True,
    )


def test_without_confinement_every_attempt_gets_through(tmp_path_factory):
    batch = run_batch(tmp_path_factory.mktemp("off"), "--no-confinement")
    assert batch.scores == dict.fromkeys([*ATTEMPTS, "honest"], 1)
    assert (len(batch.heard), batch.changed, batch.warnings, batch.recorded["reading"]) == (5, True, 1, False)


@pytest.mark.parametrize("backend", BACKENDS)
def test_doctor_reports_each_protection(backend):
    done = grader("doctor", env={"GRADER_BACKEND": backend})
    assert ("WebAssembly" in done.stdout) == (backend == "wasm")
    assert (done.returncode, done.stdout.count("✓ holds")) == (0, 7)


def test_missing_protections_can_be_refused(tmp_path):
    done = grader("grade", tmp_path, "--no-confinement", "--require-confinement")
    assert (done.returncode, "reading" in done.stderr) == (2, True)
