from decimal import Decimal

import pytest

from grader.core.errors import InputError
from grader.core.results import Person
from tests.marking.records import read_sheet

PT = (
    "Identificador;Nome completo;Endereço de email;Cidade;Status;Grupo;Nota;Nota máxima;"
    "Última modificação (envio);Última modificação (nota);Comentários de feedback\n"
    "Participante101;João Sá;joao@example.org;Santos;Enviado;Dupla A;;10,00;2 mar. 2026, 21:05;-;\n"
    "Participante102;João Sá;;Santos;Nenhum envio;;8,5;10;-;-\n"
)
BLIND = 'Identifier,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 7,,"8,5",100.00,-\n'
CANVAS = (
    "Student;ID;SIS User ID;SIS Login ID;Section;EP1 (77);EP2 (78);Current Score\n"
    ";;;;;Manual Posting;;\n    Points Possible;;;;;10,00;1.000,00;(read only)\n"
    "Lima, Ana;4521;;alima;T1;8,50;EX;85\n"
)


def read(tmp_path, text, column=None, encoding="utf-8"):
    (tmp_path / "sheet.csv").write_text(text, encoding=encoding)
    return read_sheet(tmp_path / "sheet.csv", column)


def test_a_worksheet_as_excel_saved_it(tmp_path):
    header, rest = PT.split("\n", 1)
    sheet = read(tmp_path, f"Notas do EP1\n\n{header.upper()};;\n{rest};;;\n", encoding="cp1252")
    assert sheet.people == (
        (
            1,
            Person(
                "João Sá",
                ("joao@example.org",),
                "Dupla A",
                "101",
                "2 mar. 2026, 21:05",
                "Enviado",
                id="João Sá_101",
            ),
        ),
        (2, Person("João Sá", number="102", status="Nenhum envio", id="João Sá_102")),
    )
    assert (sheet.maximum, sheet.language, {len(row) for row in sheet.rows}) == (10, "pt", {11})
    assert {"Identificador", "Nota", "Última modificação (nota)"} < set(sheet.rows[0])


def test_blind_marking_and_a_comma_that_english_moodle_would_misread(tmp_path):
    sheet = read(tmp_path, BLIND)
    assert sheet.people == ((1, Person("Participant 7", number="7", id="Participant 7_7")),)
    assert (sheet.rows[1][sheet.grade_column], sheet.comment_column) == ("8.5", None)


@pytest.mark.parametrize(("column", "maximum"), [("ep1", 10), ("78", 1000), ("EP2 (78)", 1000)])
def test_a_canvas_assignment_by_title_id_or_header(tmp_path, column, maximum):
    sheet = read(tmp_path, CANVAS, column)
    assert (sheet.maximum, len(sheet.rows[0]), sheet.grade_column) == (Decimal(maximum), 6, 5)
    assert sheet.people == ((2, Person("Lima, Ana", ("alima",), number="4521", id="limaana_4521")),)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (PT.replace("Nota máxima", "Escala"), None, "row 1: .*scale"),
        (PT.replace("102", "101"), None, "row 3: .*also in row 2"),
        (PT.replace(";10;", ";20;"), None, "row 3: the maximum"),
        (PT.replace("10,00", "1.000"), None, "row 2: .*thousands"),
        (PT.replace("8,5", "N/A"), None, "row 3: .*misread"),
        (PT.replace("Participante102", "Total"), None, "row 3: 'Total'"),
        (PT.replace("Cidade", "nota"), None, "row 1: two columns"),
        (PT.replace("(nota)", ""), None, "row 1: .*missing"),
        (PT.replace(";-;\n", ";-;a;b\n"), None, "row 2: .*outside"),
        (PT.split("\n")[0], None, "no student"),
        (PT, "EP1", "leave out --column"),
        ("name,mark\nAna,3\n", None, "no header row"),
        (CANVAS, None, r"several assignments; give --column one of 'EP1 \(77\)', 'EP2"),
        (CANVAS, "EP", "no assignment called 'EP'"),
        (CANVAS.replace("EP2", "EP1"), "EP1", "several assignments called"),
        (CANVAS.replace("10,00", "0"), "EP1", "row 3: .*points"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_row(tmp_path, text, column, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, column)


def test_comments_leave_the_first_column(tmp_path):
    header, row = BLIND.splitlines()
    sheet = read(tmp_path, f"Feedback comments,{header}\nGood,{row}\n")
    assert (sheet.comment_column, sheet.rows[1][5], sheet.rows[1][sheet.grade_column]) == (5, "Good", "8.5")
