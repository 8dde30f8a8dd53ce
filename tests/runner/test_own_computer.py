"""A program finds its files, its clock and its notebook's modules as it did where it was written."""

import sys
from datetime import date

import pytest

from grader.runner.request import Case

needs_two_cases = pytest.mark.skipif(sys.platform != "linux", reason="the file system ignores capitals")
RAIN = Case(files={"data/rain.txt": "3\n"})
WAYS_TO_A_FILE = r"""
    import glob, io, os, pathlib, shutil
    print(open("data\\rain.txt").read() == "3\n")
    print(io.open(file="./DATA/Rain.TXT").read() == "3\n")
    print((pathlib.Path("Data") / "Rain.txt").read_text() == "3\n")
    print(open(os.getcwd() + "\\data\\rain.txt").read() == "3\n")
    print(open("/content/drive/MyDrive/aula 1/data/rain.txt").read() == "3\n")
    print(os.path.isfile(".\\data\\RAIN.txt"))
    print(os.listdir("Data\\") == ["rain.txt"])
    print(glob.glob("data\\*.txt") == [os.path.join("data", "rain.txt")])
    print(not os.path.exists("data\rain.txt"))
    print(not os.path.exists("rain.txt"))
    os.chdir("/content/drive/MyDrive/aula 1")
    os.makedirs("out\\2")
    shutil.copy("Data/Rain.txt", "out\\2\\Copy.txt")
    open("OUT/2/copy.TXT", "a").write("4\n")
"""


def test_a_file_is_found_by_any_name_that_worked_on_windows_or_in_colab(program):
    run = program(WAYS_TO_A_FILE).run(RAIN, writes=["out/2/copy.txt"])
    assert run.output.split() == ["True"] * 10
    assert run.files == {"out/2/copy.txt": "3\n4\n"}


@needs_two_cases
def test_of_two_files_that_differ_in_capitals_the_exact_name_wins(program):
    source = "print(open('a.txt').read(), open('A.txt').read())"
    assert program(source).run(Case(files={"a.txt": "1", "A.txt": "2"})).output == "1 2\n"


def test_every_way_to_read_the_clock_gives_one_moment(program):
    source = """
        import time
        from datetime import date, datetime, timezone
        def f():
            moments = [datetime.now(), datetime.today(), datetime.utcnow(), datetime.now(timezone.utc)]
            moments += [datetime.fromtimestamp(time.time_ns() / 1e9), datetime(*time.localtime()[:6])]
            moments += [datetime.strptime(text, "%c") for text in (time.ctime(), time.asctime(), time.strftime("%c"))]
            return {f"{moment:%Y-%m-%d %H:%M:%S}" for moment in moments}, repr(date.today())
    """
    year = date.today().year
    assert program(source).call("f").value == ({f"{year}-09-23 14:37:08"}, f"datetime.date({year}, 9, 23)")


def test_the_clock_advances_over_sleeps_and_busy_waits_and_starts_again_for_each_call(program):
    source = """
        import time
        from datetime import datetime, timedelta
        time.sleep(100)
        def f():
            time.sleep(3600)
            end = datetime.now() + timedelta(seconds=2)
            while datetime.now() < end: pass
            return end.strftime("%H:%M:%S")
    """
    assert [run.value for run in program(source).calls("f", [(), ()])] == ["15:37:10"] * 2


def test_an_unused_import_of_a_window_costs_nothing(program):
    source = "from turtle import st\nfrom tkinter import *\nimport tkinter.ttk, pygame\nprint(1)"
    assert program(source).run().output == "1\n"


@pytest.mark.parametrize("use", ["tkinter.Tk()", "class A(tkinter.Frame): pass"])
def test_using_a_window_stops_the_program(program, use):
    assert program(f"import tkinter\n{use}").run().crash.kind == "NoWindowError"


def test_a_printed_moment_does_not_show_how_often_the_clock_was_read(program):
    source = "from datetime import datetime\nfirst = datetime.now()\nimport logging\nprint(first, datetime.today())"
    assert program(source).run().output.split()[1::2] == ["14:37:08.000625"] * 2


@needs_two_cases
def test_a_file_can_be_renamed_to_other_capitals(program):
    source = "import os\nos.rename('Data/rain.txt', 'Data\\\\RAIN.txt')\nprint(os.listdir('data'))"
    assert program(source).run(RAIN).output == "['RAIN.txt']\n"
