import pytest

from grader.core.errors import InputError
from grader.term.course import read_course

LISTAS = '[groups.listas]\nassignments = ["l1", "l2"]\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "upgrade the grader"),
        ('format = "1"', "write format = 1"),
        ('rooster = "t.csv"', "did you mean roster?"),
        (LISTAS + 'roster = "t.csv"', "move it above the first table"),
        (LISTAS + 'weight = "40%"', "[groups.listas]: weight must be a number"),
        (LISTAS + "drop_lowest = -1", "drop_lowest must be a whole number"),
        (LISTAS + "weight = 0", "every group has weight 0"),
        (
            LISTAS + 'weight = 1\n[groups.provas]\nassignments = ["p1"]',
            "[groups.provas]: say what the group is worth",
        ),
        (LISTAS + 'weight = 1\n[groups.provas]\nassignments = ["L1"]\nweight = 1', "L1 is listed twice"),
        ('[groups]\nassignments = ["l1"]', "give each group a name"),
        ('[groups.a]\nassignments = "l1"', "must be a list of names"),
        ('[groups.a]\nassignments = ["../other"]', "give the name of a sub-folder"),
        ("[identities]\nana.lima = 'Ana'", "with both sides in quotes"),
        ("pass_mark = 60", "out of 10"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, cause):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(InputError) as raised:
        read_course(tmp_path)
    assert str(raised.value).startswith(str(tmp_path / "course.toml"))
    assert cause in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_as_windows_saves_it(tmp_path, encoding):
    text = "title = \"Introdução à Programação\"\r\nroster = 'dados\\turma.csv'\r\n"
    text += '[groups.a]\r\nassignments = ["l1/"]\r\n'
    (tmp_path / "course.toml").write_bytes(text.encode(encoding))
    course = read_course(tmp_path)
    assert course.title == "Introdução à Programação"
    assert course.roster == tmp_path / "dados/turma.csv"
    assert course.groups[0].assignments == ("l1",)
