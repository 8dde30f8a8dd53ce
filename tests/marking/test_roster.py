import pytest

from grader.core.errors import InputError
from tests.marking.records import read_roster


def read(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    return [(p.name, *p.keys, p.team) for p in read_roster(tmp_path / "r.csv")]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Turma 1\n\nNOME;Sobrenome;Nº USP\nAna;Lima;123\n", [("Ana Lima", "123", "")]),
        ("Ana Lima\n\nRui Sá\n", [("Ana Lima", ""), ("Rui Sá", "")]),
        ("grupo,aluno\nA,Ana\n,Rui\n-,Bia\n", [("Ana", "A"), ("Rui", "A"), ("Bia", "")]),
        ("team,name\nA,Ana\nA,Rui\n,Bia\n", [("Ana", "A"), ("Rui", "A"), ("Bia", "")]),
        ("equipe,Aluno 1,RA 1,Aluno 2,RA 2\nA,Ana,1,Rui,2\n", [("Ana", "1", "A"), ("Rui", "2", "A")]),
        ("identifier,github_username,github_id,name\n12345,,,\n", [("12345", "12345", "")]),
    ],
)
def test_layouts(tmp_path, text, people):
    assert read(tmp_path, text) == people


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nome,grupo\nA,1\nB,\nC,\nD,\nF,\n", "row 6.*more than 4"),
        ("nome;ra\nAna;1,23E+11\n", "row 2.*lost digits"),
        ("nome,ra\nAna,1\nRui,1\n", "row 3.*row 2"),
        ("nome,grupo\nAna,\nRui,A\n", "row 2.*unclear"),
    ],
)
def test_ambiguity_names_the_row(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
