import os
import shutil
import sys

import pexpect
import pytest

from tests.programs import ROOT, grader


@pytest.mark.slow
def test_every_kind_of_save_is_checked_and_ctrl_c_is_quiet(tmp_path):
    grader("new", tmp_path / "tiny")
    right = (tmp_path / "tiny/temperatures.py").read_text()
    program = tmp_path / "temperatures.py"
    shutil.copy(tmp_path / "tiny/examples/whole_division/temperatures.py", program)
    child = pexpect.spawn(
        sys.executable,
        ["-m", "grader", "check", program.name, "-a", "tiny", "--watch"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT), "TERM": "xterm"},
        encoding="utf-8",
        timeout=60,
    )

    def shows(text):
        for part in ("\x1b[2J", text, "Ctrl-C stops."):
            child.expect_exact(part)

    try:
        shows("Mark: 0 out of 10")
        (tmp_path / "draft").write_text(right)
        (tmp_path / "draft").replace(program)
        shows("Mark: 10 out of 10")
        program.write_text("def to_celsius(:\n")
        shows("Mark: 0 out of 10")
        program.unlink()
        shows("was not found")
        (tmp_path / "helper.py").write_text("")
        program.write_text("import helper\n" + right)
        shows("Mark: 10 out of 10")
        (tmp_path / "helper.py").write_text("1 / 0\n")
        shows("ZeroDivisionError")
        child.sendintr()
        assert child.read().strip() in ("", "^C")
        assert child.wait() == 0
    finally:
        child.close(force=True)


def test_a_mistyped_name_is_not_waited_for(tmp_path):
    done = grader("check", tmp_path / "typo.py", "--watch", "--lang", "en", timeout=60)
    assert done.returncode == 2 and "was not found" in done.stderr
