import json
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from grader.core.errors import InputError
from grader.core.settings import read_settings
from grader.grading.problem_set import Exercise
from tests.nim.beginner import program
from tests.programs import ROOT, grader


def checked(folder, settings, source, *flags):
    (folder / "grader.toml").write_text(settings, encoding="utf-8")
    (folder / "jogo_nim.py").write_text(source, encoding="utf-8")
    done = grader("check", "jogo_nim.py", "--format", "json", *flags, cwd=folder)
    document = json.loads(done.stdout)
    return document, document["submissions"][0]


@pytest.mark.slow
def test_settings_apply_and_flags_win(tmp_path):
    settings = """
        language = "en"
        wording = "strict"
        seed = 5
        off = ["text.menu"]
        [weights]
        computer.losing = 2.5
        "user.zero" = 0
        [limits]
        prompts = 99
    """
    source = program(" or m\n", "\n", " or k == 0", "")
    document, row = checked(tmp_path, settings, source, "--wording", "loose", "--limit", "processes=2")
    assert (document["language"], document["wording"], document["seed"]) == ("en", "loose", 5)
    assert (document["limits"]["prompts"], document["limits"]["processes"]) == (99, 2)
    checks = {check["id"]: check["status"] for check in row["checks"]}
    assert (row["score"], row["max_score"], checks["user.zero"], "text.menu" in checks) == (
        9.3,
        11.8,
        "advice",
        False,
    )


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ("scale = 100", 97),
        ("scale = 3", 2.91),
        ("round_to = 0.5", 9.5),
        ('round_to = 0.5\nrounding = "up"', 10),
        ('round_to = 1\nrounding = "down"', 9),
    ],
)
def test_marks_are_scaled_and_rounded(tmp_path, settings, score):
    assert checked(tmp_path, settings, program(" or m\n", "\n"))[1]["score"] == score


@pytest.mark.slow
def test_a_cause_that_is_switched_off_is_still_explained(tmp_path):
    _, row = checked(
        tmp_path, 'off = ["file.functions"]', program("computador_escolhe_jogada", "computador_joga")
    )
    winning = next(check for check in row["checks"] if check["id"] == "computer.winning")
    assert (winning["status"], "computador_joga" in winning["message"]) == ("failed", True)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ('wordign = "loose"', "did you mean wording?"),
        ('wording = "lose"', "did you mean loose?"),
        ('off = ["text.menus"]', "did you mean text.menu?"),
        ("[weights]\nmatch.paly = 1", "did you mean match.play?"),
        ("[weights]\nmatch.play = -1", "match.play must be a number"),
        ("[weights]\nmatch.play = 0,5", "write decimals with a point"),
        ("[limits]\ncpu_second = 1", "did you mean cpu_seconds?"),
        ('off = "text.menu"', "must be a list"),
        ('off = ["file.compiles"]', "every check depends on"),
        ("scale = nan", "must be a number"),
        ("seed = true", "must be a whole number"),
        ("format = 2", "upgrade"),
    ],
)
def test_a_mistake_names_the_file_and_the_remedy(tmp_path, settings, says):
    (tmp_path / "grader.toml").write_text(settings)
    with pytest.raises(InputError, match=r"grader\.toml") as caught:
        Exercise(read_settings(tmp_path / "grader.toml"))
    assert says in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    (tmp_path / "grader.toml").write_bytes("# configuração\r\nscale = 2.5\r\n".encode(encoding))
    assert read_settings(tmp_path / "grader.toml").scale == Decimal("2.5")


@pytest.mark.slow
def test_following_the_short_statement_to_the_letter_earns_ten(tmp_path):
    source = program(
        *(
            "Você começa!",
            "Você começa",
            "Computador começa!",
            "Eu inicio",
            "Fim do jogo! ",
            "",
            "Quantas peças",
            "Informe",
        ),
        *(
            "**** Rodada",
            "Partida",
            "**** Final do campeonato! ****",
            "Fim do campeonato",
            "Oops! ",
            "",
            "Agora ",
            "",
            '"tirou"',
            '"removeu"',
        ),
        menu="",
    )
    settings = (ROOT / "reference/nim/short-statement.toml").read_text()
    assert checked(tmp_path, settings, source)[1]["score"] == 10
    assert checked(tmp_path, settings, source.replace("Placar:", "Resultado:"))[1]["score"] < 10


@pytest.mark.parametrize("name", ["nim", "nim-amigavel", "nim-palitos"])
def test_the_statement_holds_the_rubric_and_a_run_of_the_reference(tmp_path, name):
    assert grader("statement", "-a", name, "-o", tmp_path).returncode == 0
    markdown, page = (
        Path(tmp_path, f"{name}.{suffix}").read_text(encoding="utf-8") for suffix in ("md", "html")
    )
    exercise = Exercise(replace(read_settings(None), assignment=name)).loaded
    assignment = exercise.assignment
    keys = "".join(f"{key}\n" for key in assignment.sample_runs[0])
    played = subprocess.run(
        [sys.executable, exercise.folder / assignment.file],
        input=keys,
        capture_output=True,
        encoding="utf-8",
    )
    assert played.stdout.splitlines()[-1] in markdown
    assert "| **Total** | **10** |" in markdown
    assert ("<table>" in page, "http" in page) == (True, False)


def test_the_statement_follows_the_settings():
    printed = grader("statement", "--config", ROOT / "reference/nim/short-statement.toml").stdout
    messages = printed.split("## As mensagens")[1].split("## ")[0]
    assert ("Você começa!" in messages, "Computador começa!" in messages, "Oops" in messages) == (
        True,
        False,
        False,
    )
