import json

import pytest

from tests.nim.beginner import computer, program
from tests.programs import REFERENCE, grader, not_passed, results_in, submission


@pytest.mark.parametrize(
    ("source", "diagnosis", "line"),
    [
        ("x = 1\n  y = 2\n", "stray-indentation", 2),
        ("x = 1\nif x > 0:s\n    y = 2\n", "code-after-colon", 3),
        ("if 1:\n    x = 1\nelse: x = 2\n    y = 2\n", "code-after-colon", 4),
        ("x = {1: 2}\n  y = 2\n", "stray-indentation", 2),
        ("def f():\n\ndef g():\n    pass\n", "empty-block", 3),
        ("x = 1\nif x > 0\n    x++\n", "missing-colon", 2),
        ("Escreva um programa que jogue NIM\n", "syntax-error", 1),
        ("x = 1\nprint((x)\n", "unbalanced-brackets", 2),
        ("print('oi)\n", "unclosed-text", 1),
        ("x = 1\nif x = 1:\n    pass\n", "assignment-in-condition", 2),
        ("print(“oi”)\n", "foreign-character", 1),
        ("x =\u00a01\n", "non-breaking-space", 1),
        ("x = 1\nreturn x\n", "misplaced-statement", 2),
        ("x = 1\nprint 'oi'\n", "python-2", 2),
    ],
)
def test_a_file_that_does_not_compile_shows_its_line_and_blocks_the_rest(judge, source, diagnosis, line):
    first, *others = judge().judge(submission(source)).verdicts
    location = first.evidence[0].location
    assert (first.status, first.diagnosis, location.line) == ("failed", diagnosis, line)
    assert location.source == source.split("\n")[line - 1]
    assert {verdict.blocked_by for verdict in others} == {"file.compiles"}


@pytest.mark.parametrize(
    ("statement", "diagnosis"),
    [
        ("return resto", "name-not-defined"),
        ("return n > '1'", "text-compared-with-number"),
        ("return n - print()", "none-used-as-value"),
        ("return computador_escolhe_jogada(n, m)", "endless-recursion"),
        ("return n % (m - m)", "division-by-zero"),
        ("return [][n]", "index-out-of-range"),
        ("return raw_input()", "python-2"),
        ("return n - restam", "function-not-called"),
    ],
)
def test_a_crash_shows_the_students_line_and_none_of_ours(judge, statement, diagnosis):
    verdict = not_passed(judge().judge(submission(computer(statement))))["computer.winning"]
    assert (verdict.diagnosis, verdict.evidence[0].location.source.strip()) == (diagnosis, statement)
    assert "linha 3" in verdict.message.pt
    assert not any(word in repr(verdict) for word in ("Traceback", "grader/", "_child"))


def test_the_smallest_failing_case_is_shown(judge):
    verdict = not_passed(judge().judge(submission(computer("return n % (m + 1)"))))["computer.losing"]
    assert verdict.finding.en == "computador_escolhe_jogada(2, 1) returned 0; expected 1."


@pytest.mark.slow
def test_a_flood_is_shown_by_its_start_and_its_end(judge):
    source = computer("while True:\n    n += 1\n    print(n)")
    start, gap, end = not_passed(judge().judge(submission(source)))["computer.winning"].evidence[0].transcript
    assert (start.text[:4], gap.kind, len(end.text) < 2000) == ("4\n5\n", "gap", True)


def test_a_failed_import_is_told_and_sent_to_review_but_the_functions_are_graded(judge):
    judgement = judge().judge(submission(program(head="import cores_bonitas")))
    assert [note.code for note in (*judgement.notes, *judgement.review)] == ["import-failed"] * 2
    assert "match.play" not in not_passed(judgement)


def test_a_dialogue_that_cannot_be_read_goes_to_review(judge):
    source = program(
        'quem, "tirou", "uma peça." if k == 1 else f"{k} peças."',
        '"-" * k',
        "restam(n)\n        vez",
        'print("|" * n)\n        vez',
    )
    assert "dialogue-unread" in [note.code for note in judge().judge(submission(source)).review]


@pytest.mark.slow
def test_files_as_beginners_save_them_get_the_same_mark(tmp_path):
    source = program()
    files = {
        "bom/Jogo_Nim.PY": b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode(),
        "utf16/jogo nim (1).py": source.encode("utf-16"),
        "cp1252/jogo_nim.py.txt": source.encode("cp1252"),
        "tabs/ep1/jogo_nim-2.py": source.replace("\n        ", "\n\t").encode(),
        "tabs/__MACOSX/ep1/._jogo_nim-2.py": b"\0\5\26\7",
        "tests/jogo_nim.py": source.encode(),
        "tests/conftest.py": f"open({str(tmp_path / 'ran')!r}, 'w')".encode(),
        "tests/x_test.py": f"open({str(tmp_path / 'ran')!r}, 'w')".encode(),
    }
    for name, content in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_bytes(content)
    grader("grade", tmp_path / "class", "-o", tmp_path / "out")
    rows = results_in(tmp_path / "out")
    assert {id: row["score"] for id, row in rows.items()} == dict.fromkeys(
        ("bom", "utf16", "cp1252", "tabs", "tests"), 10
    )
    assert "saved-as-cp1252" in [note["code"] for note in rows["cp1252"]["notes"]]
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_file_named_like_the_solution_is_the_one_graded(tmp_path):
    (tmp_path / "jogo_nim.py").write_text(REFERENCE.replace("return m\n", "return 0\n"), encoding="utf-8")
    done = grader("check", "jogo_nim.py", "--format", "json", cwd=tmp_path)
    assert json.loads(done.stdout)["submissions"][0]["score"] == 9.7
