"""An assignment in C, from its author's side."""

import json
import shutil
import zipfile

import pytest

from grader import Assignment
from grader.core.errors import AssignmentError
from grader.languages import LANGUAGES
from grader.reports.html.listing import dialogue_lines
from tests.c.test_feedback import FACTORIAL, NARROW
from tests.programs import EXAMPLES, changed, grader, not_passed, results_in
from tests.web.running import Desk

MEAN = """#include <stdio.h>
int main(void) {
    float a, b;
    printf("Notas: ");
    scanf("%f %f", &a, &b);
    printf("Média: %.2f\\n", (a + b) / 2);
    return 0;
}
"""
ONE_AT_A_TIME = changed(
    MEAN,
    'printf("Notas: ");\n    scanf("%f %f", &a, &b);',
    'printf("Nota 1: "); scanf("%f", &a); printf("Nota 2:\\n"); scanf("%f", &b);',
)


@pytest.fixture(scope="module")
def mean(task):
    return task('a.compare_answers("x", [[7, 8], [1, 2.5]])\na.compare_dialogue("y", [[7, 8], [0, 0]])', MEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_file_earns_the_same_however_it_was_saved(mean, encoding):
    judgement = mean(MEAN.replace("\n", "\r\n").encode(encoding))
    assert not_passed(judgement) == {}


@pytest.mark.parametrize("name", ["p.cpp", "P.C", "p.c.txt", "main.c", "p (1).c", "-o média.c"])
def test_the_program_is_found_under_another_name(mean, name):
    assert not_passed(mean({name: MEAN, "p.exe": b"MZ\0\0", "p.cbp": "<?xml"})) == {}


@pytest.mark.parametrize(
    ("name", "content", "sentence"),
    [
        ("p.py", "print(1)", "Hand in a C program called p.c"),
        (
            "p.pdf",
            "%PDF-1",
            "not a C program. Hand in the program saved as p.c, in plain text, from a code editor such as Code",
        ),
    ],
)
def test_what_is_not_in_c_is_named(mean, name, content, sentence):
    assert sentence in not_passed(mean({name: content}))["file.compiles"].explanation.en


@pytest.mark.parametrize(("solution", "source"), [(MEAN, ONE_AT_A_TIME), (ONE_AT_A_TIME, MEAN)])
def test_a_question_between_the_values_of_one_key_is_no_answer(task, solution, source):
    files = {"t/1.in": "7 8\n", "t/1.out": "Média: 7.50\n"}
    judge = task('a.compare_answers("x", [["7 8"], ["1 2.5"]])\na.use_tests("t", "t")', solution, files=files)
    assert not_passed(judge(source)) == {}
    assert set(not_passed(judge(changed(source, "/ 2", "/ 3")))) == {"x", "t"}


def test_an_answer_between_the_values_of_one_key_counts(task):
    source = '#include <stdio.h>\nint main() { int n; while (scanf("%d", &n), n) printf("%d ", 2 * n); puts("fim"); }'
    judge = task('a.compare_answers("x", [["1 2 0"], ["5 7 9 0"]])', source)
    assert "x" in not_passed(judge(changed(source, "2 * n", "n == 5 ? 1 : 2 * n")))


DOUBLING = '#include <stdio.h>\nint main() { int n; ASK; scanf("%d", &n); printf("%d\\n", 2 * n); END; }'


@pytest.fixture(scope="module")
def pairs(task):
    return task('a.use_tests("t", "t")', None, files={"t/1.in": "4\n", "t/1.out": "8\n"})


@pytest.mark.parametrize(
    ("asking", "ending"),
    [
        ('printf("\\n\\nValor: ")', ""),
        ("", "while (getchar() != 10); while (getchar() != 10)"),
        ('puts("Tecle Enter"); getchar()', 'printf("Pressione Enter..."); getchar(); getchar()'),
    ],
)
def test_prompts_and_pauses_are_no_part_of_a_pairs_output(pairs, asking, ending):
    assert not_passed(pairs(changed(DOUBLING, "ASK", asking, "END", ending))) == {}


def test_a_question_on_its_own_line_goes_to_review_if_all_else_is_right(pairs):
    source = changed(DOUBLING, "ASK", 'puts("Valor:")', "END", "")
    judgement = pairs(source)
    assert not_passed(judgement)["t"].diagnosis == "question-in-output"
    assert [note.code for note in judgement.review] == ["question-in-output"]
    assert pairs(changed(source, "2 * n", "n")).review == ()


def test_a_menu_that_cannot_be_left_is_not_ended_by_the_end_of_the_input(task):
    menu = '#include <stdio.h>\nint main() { int n; while (printf("Opção: "), scanf("%d", &n) == 1 && n != 0)'
    menu += 'if (n) printf("%d\\n", 2 * n); }'
    judge = task('a.compare_answers("m", [[1, 2, 0], [3, 3, 4, 0], [0]])', menu)
    assert "m" in not_passed(judge(changed(menu, "n != 0", "n != 9")))


def test_an_input_with_no_last_enter_may_be_read_either_way(task):
    counting = '#include <stdio.h>\nint main() {{ int n = 0; while (getchar() != {}) n++; printf("%d", n); }}'
    judge = task('a.use_tests("t", "t")', None, files={"t/1.in": "abc", "t/1.out": "3"})
    assert not_passed(judge(counting.format("EOF"))) == {}
    assert not_passed(judge(counting.format("'\\n'"))) == {}
    assert "t" in not_passed(judge(counting.format("'c'")))


def test_where_the_solution_reads_to_the_end_the_input_counts_as_it_is(task):
    lines = "int main() {{ int c, n = 0, last; while ((c = getchar()) != -1) n += (last = c) == 10;"
    lines += 'printf("%d", n{}); }}'
    judge = task(
        'a.use_tests("t", "t")', lines.format(" + (last != 10)"), files={"t/1.in": "a\nb", "t/1.out": "2"}
    )
    assert not_passed(judge(lines.format(" + 1"))) == {}
    judgement = judge(lines.format(""))
    assert not_passed(judgement)["t"].diagnosis == "no-last-line-break"
    assert [note.code for note in judgement.review] == ["no-last-line-break"]
    assert "<kbd>b&lt;EOF&gt;</kbd>" in dialogue_lines(
        not_passed(judgement)["t"].evidence[0].transcript, "pt"
    )


def test_the_exit_code_counts_only_where_it_is_asked_for(task):
    checks = 'a.compare_dialogue("x", [[7, 8]])\na.compare_answers("y", [[7, 8], [1, 1]], exit_code=True)'
    failed = not_passed(task(checks, MEAN)(changed(MEAN, "return 0", "exit(1)")))
    assert list(failed) == ["y"]
    assert "sys.exit" not in failed["y"].explanation.pt


TEACHERS_MAIN = """#include <stdio.h>
#include "contas.h"
int main(int argc, char **argv) {
    int n;
    scanf("%d", &n);
    if (*argv[1] == 'd') printf("%d\\n", dobro(n)); else printf("%.1f\\n", metade(n));
}
"""
DOUBLE = "int dobro(int n) {\n    return 2 * n;\n}\n"
HALF = "double metade(int n) { return n / 2.0; }\n"


@pytest.fixture(scope="module")
def functions(task):
    checks = 'for f in "dm": a.compare_answers(f, [Case(argv=[f], keys=[n]) for n in (0, 3, 8)])'
    files = {"m.c": TEACHERS_MAIN, "contas.h": "int dobro(int);\ndouble metade(int);\n"}
    return task(checks, DOUBLE + HALF, 'main="m.c", data=["contas.h"]', files)


@pytest.mark.parametrize("rest", ["", '#include "contas.h"\n', 'int main() { puts("teste"); return 1; }'])
def test_the_teachers_main_calls_the_functions(functions, rest):
    assert not_passed(functions(DOUBLE + HALF + rest)) == {}


@pytest.mark.parametrize(
    ("half", "cause"),
    [
        ("", "missing-function"),
        (f"static {HALF}", "missing-function"),
        (HALF.replace("double", "int"), "other-parameters"),
    ],
)
def test_a_function_that_cannot_be_called_costs_only_its_own_check(functions, half, cause):
    failed = not_passed(functions(DOUBLE + half))
    assert list(failed) == ["m"]
    assert failed["m"].diagnosis == cause
    assert "metade" in failed["m"].message.pt


def test_a_result_that_the_teachers_main_does_not_take_is_no_fault(task):
    main = 'void mostra(int);\nint main() { int n; scanf("%d", &n); mostra(n); }'
    solution = 'void mostra(int n) { printf("%d", n + 1); }'
    judge = task('a.compare_answers("x", [[1], [5]])', solution, 'main="m.c"', {"m.c": main})
    assert not_passed(judge(solution.replace("void", "int"))) == {}
    assert not_passed(judge(solution.replace("void ", ""))) == {}


@pytest.mark.slow
def test_a_change_in_the_teachers_main_is_graded_again(task, tmp_path):
    main = 'int f(int);\nint main() { int n; scanf("%d", &n); printf("%d", f(n)); }'
    folder = task(
        'a.compare_answers("x", [[1], [5]])', "int f(int n) { return 2 * n; }", 'main="m.c"', {"m.c": main}
    ).folder
    (tmp_path / "bia.c").write_text("int f(int n) { return 2 * abs(n); }")
    for text, score in ((main, 1), (main.replace("f(n)", "f(-n)"), 0)):
        (folder / "m.c").write_text(text)
        assert grader("grade", "bia.c", "-a", folder, cwd=tmp_path).returncode == 0
        assert results_in(tmp_path / "report")["bia"]["score"] == score


CALLING = changed(MEAN, "(a + b) / 2", "media(a, b)")
HEAD, BODY = "float media(float, float);\n", "float media(float a, float b) { return (a + b) / 2; }\n"
PROJECTS = {
    "other capitals": {"p.c": '#include "util.h"\n' + CALLING, "Util.h": HEAD, "Util.c": BODY},
    "no header": {"p.c": HEAD + CALLING, "contas.c": BODY, "outro.c": BODY + "int main() {}"},
    "folders": {
        "p.c": '#include "u.h"\n' + CALLING,
        "include/u.h": HEAD,
        "src/f.c": '#include "u.h"\n' + BODY,
    },
    "a variable in a header": {
        "p.c": '#include "u.h"\n' + CALLING,
        "u.h": HEAD + "int total;",
        "u.c": '#include "u.h"\n' + BODY,
    },
    "an earlier version beside it": {"p.c": HEAD + CALLING + BODY, "velho.c": BODY.replace("2", "3")},
}


@pytest.mark.parametrize("project", PROJECTS)
def test_a_project_of_several_files(mean, project):
    assert not_passed(mean(PROJECTS[project])) == {}


def test_no_line_of_the_teachers_is_shown_as_the_students(functions):
    assert not_passed(functions(changed(DOUBLE, "2 * n", "n") + HALF))["d"].location is None
    assert not_passed(functions(changed(DOUBLE, "2 * n", "2 / n") + HALF))["d"].location.line == 2


def test_a_students_own_header_and_module_are_compiled_with_the_entry(mean):
    files = {
        "p.c": changed(MEAN, "(a + b) / 2", "media(a, b)", "<stdio.h>", '<stdio.h>\n#include "util.h"'),
        "util.h": "float media(float, float);\n",
        "util.c": '#include "util.h"\nfloat media(float a, float b) {\n    return (a + b) / 2;\n}\n',
    }
    assert not_passed(mean(files)) == {}
    place = not_passed(
        mean(files | {"util.c": changed(files["util.c"], "(a + b) / 2", "1 / (int) (a - a)")})
    )["y"].location
    assert (place.file, place.line) == ("util.c", 3)


@pytest.mark.parametrize(
    ("declare", "feature"),
    [
        (lambda a: a.compare_function("x", "f", [1]), "compare_function"),
        (lambda a: a.compare_steps("x", [["f()"]]), "compare_steps"),
        (lambda a: a.forbid("x", ["while"]), "forbid"),
        (lambda a: a.require_recursion("x", "f"), "require_recursion"),
        (lambda a: Assignment("t", file="p.c", packages=["numpy"]), "packages="),
        (lambda a: Assignment("t", file="p.py", main="m.c"), "main="),
    ],
)
def test_what_does_not_apply_is_refused_as_it_is_declared(declare, feature):
    with pytest.raises(AssignmentError, match=f"{feature} does not apply"):
        declare(Assignment("t", file="p.c"))


@pytest.mark.parametrize(
    ("checks", "told"),
    [
        ('a.use_tests("x", "test_p.py")', "a test file in Python does not apply"),
        ('a.check("x")(lambda student: student.call("f"))', "cannot be called"),
        ('a.compare_answers("x", [[3], [20]])', "Use long long"),
    ],
)
def test_a_mistake_of_the_authors_stops_the_assignment(task, checks, told):
    with pytest.raises(AssignmentError, match=told):
        task(checks, NARROW, files={"test_p.py": "def test(): pass"})


def test_a_long_that_is_wide_enough_is_no_mistake(task):
    assert not_passed(task('a.compare_answers("x", [[3], [12]])', NARROW)(FACTORIAL)) == {}


def test_without_the_extra_the_author_is_told_how_to_install_it(monkeypatch):
    monkeypatch.setattr(LANGUAGES["c"], "needs", ("no_such_compiler",))
    with pytest.raises(AssignmentError, match=r'pipx install "\.\[c\]"'):
        Assignment("t", file="p.c")


@pytest.mark.parametrize("command", [["kit", "-o", "k.pyz"], ["kit", "-o", "k.html"], ["bundle", "vpl"]])
def test_no_kit_is_made(tmp_path, command):
    done = grader(*command, "-a", "lista-c", cwd=tmp_path)
    assert done.returncode == 2
    assert "does not apply to programs in C" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_play_runs_the_solution():
    done = grader("play", "fatorial", "-a", "lista-c", input="4\n")
    assert done.stdout == "Número: 4! = 24\n"


def test_play_names_the_line_at_which_the_solution_does_not_compile(task):
    folder = task('a.compare_answers("x", [[7, 8], [1, 1]])', MEAN).folder
    (folder / "p.c").write_text(changed(MEAN, "float a, b;", "float a, b"), encoding="utf-8")
    assert "p.c:3: expected ';'" in grader("play", "-a", folder).stderr


@pytest.mark.slow
def test_a_new_assignment_passes_verify(tmp_path):
    assert grader("new", tmp_path / "week", "--c").returncode == 0
    done = grader("verify", "-a", tmp_path / "week")
    assert "10 caught, 0 survived" in done.stdout
    assert done.returncode == 0


@pytest.mark.slow
def test_verify_finds_the_lazy_programs_that_a_weak_check_lets_through(task):
    source = (
        '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", abs(n)); fopen("a", "w"); }'
    )
    done = grader("verify", "-a", task('a.compare_answers("x", [[1], [2]])', source).folder)
    assert "a script that echoes its input earns full points" in done.stdout
    assert "a program that writes no file earns full points" in done.stdout


@pytest.mark.slow
def test_a_download_is_graded_and_the_class_shows_the_case_that_is_missing(task, tmp_path):
    source = (
        '#include <stdio.h>\nint main() { int n; scanf("%d", &n); puts(n >= 7 ? "aprovado" : "reprovado"); }'
    )
    folder = task('a.compare_answers("x", [[9], [8], [3], [5]])', source).folder
    with zipfile.ZipFile(tmp_path / "envios.zip", "w") as download:
        download.writestr("Ana Lima_1_assignsubmission_file/p.c", source)
        download.writestr("Rui Dias_2_assignsubmission_file/p.cpp", changed(source, ">=", ">"))
        pasted = "<p>" + source.replace("&", "&amp;").replace("<", "&lt;").replace("\n", "<br>") + "</p>"
        download.writestr("Eva Reis_3_assignsubmission_onlinetext/onlinetext.html", pasted)
    done = grader("grade", "envios.zip", "-a", folder, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in results_in(tmp_path / "report").values()] == [1, 1, 1]
    (missing,) = json.loads((tmp_path / "report/results.json").read_text())["missing_cases"]
    assert missing["students"] == ["Rui Dias_2"]


@pytest.mark.slow
def test_a_list_may_mix_the_languages(tmp_path):
    for id, file, solution in (("a", "a.c", MEAN), ("b", "b.py", "print(float(input()) + float(input()))")):
        (folder := tmp_path / "lista" / id).mkdir(parents=True)
        (folder / file).write_text(solution, encoding="utf-8")
        (folder / "assignment.py").write_text(
            f'from grader import *\na = Assignment("{id}", file="{file}")\na.compare_answers("x", [[7, 8], [1, 4]])'
        )
        for student, name in (("ana", file), ("rui", f"questao{len(file)}{file[1:]}")):
            (tmp_path / "turma" / student).mkdir(parents=True, exist_ok=True)
            (tmp_path / "turma" / student / name).write_text(solution, encoding="utf-8")
    done = grader("grade", "turma", "-a", "lista", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert {id: row["score"] for id, row in results_in(tmp_path / "report").items()} == {"ana": 2, "rui": 2}


@pytest.mark.slow
def test_at_the_desk_a_program_is_tried_and_repaired_and_the_term_has_its_mark(tmp_path):
    assert grader("new", tmp_path, "--course").returncode == 0
    shutil.copytree(EXAMPLES / "lista-c", tmp_path / "lista1/class")
    assert grader("grade", "class", "-a", "lista-c", cwd=tmp_path / "lista1").returncode == 0
    mended = changed((EXAMPLES / "lista-c/bruno/vogais.c").read_text(), "total = 0", "total = 0;")
    with Desk(tmp_path / "lista1", "--lang", "en") as desk:
        tried = desk.request("/student/bruno/try", {"exercise": "fatorial", "keys": ["3"]})[1]
        assert "never finishes" in tried
        assert 'name="call" value="" spellcheck' not in tried
        desk.decide("bruno", kind="file", exercise="vogais", name="vogais.c", program=mended, reason="One ;")
        desk.close()
    assert "kit.pyz" not in (tmp_path / "lista1/report/students/bruno.html").read_text(encoding="utf-8")
    assert grader("term", cwd=tmp_path).returncode == 0
    assert '"bruno","4.4"' in (tmp_path / "term/term.csv").read_text(encoding="utf-8-sig")
