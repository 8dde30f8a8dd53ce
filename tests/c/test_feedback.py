"""Each error has its cause and its line, and undefined behaviour costs nothing by itself."""

import pytest

from tests.programs import changed, not_passed

RIGHT = """#include <stdio.h>
int soma(int v[], int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += v[i];
    return total;
}
int main(void) {
    int n, v[4];
    printf("Quantos? ");
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &v[i]);
    printf("Soma: %d\\n", soma(v, n));
    return 0;
}
"""
PRINT = '    printf("Soma'


@pytest.fixture(scope="module")
def judge(task):
    return task('a.compare_answers("soma", [[0], [2, 5, 6], [4, 1, 2, 3, 9]])', RIGHT)


def before_printing(code):
    return PRINT, f"{code}\n{PRINT}"


COMPILE_ERRORS = [
    ("missing-semicolon", 3, ("total = 0;", "total = 0")),
    ("name-not-defined", 5, ("total +=", "Total +=")),
    ("name-not-defined", 10, ('printf("Q', 'print("Q')),
    ("missing-include", 14, ("<stdio.h>", "<math.h>", *before_printing("fflush(stdin);"))),
    ("missing-header", 1, ("stdio", "studio")),
    ("c-plus-plus", 1, ("stdio.h", "iostream")),
    ("unknown-type", 2, ("int soma", "inteiro soma")),
    ("unbalanced-brackets", 8, ("total;\n}", "total;\n")),
    ("unbalanced-brackets", 14, ("n));", "n);")),
    ("unclosed-text", 10, ('Quantos? "', "Quantos? ")),
    ("foreign-character", 10, ('"Quantos? "', "“Quantos? ”")),
    ("wrong-arguments", 14, ("soma(v, n))", "soma(v))")),
    ("defined-twice", 14, before_printing("int n;")),
    ("else-without-if", 14, ("&v[i]);", "&v[i]); if (n);{}", *before_printing("else n = 0;"))),
    ("syntax-error", 15, before_printing("if (n) n = 1;\nelse (n) n = 0;")),
    ("array-assigned", 14, before_printing('char s[9]; s = "a";')),
    ("remainder-of-a-real", 14, before_printing("n = 2.5 % 2;")),
    (
        "conflicting-types",
        17,
        (*before_printing(""), "return 0;\n}", "return f(1); }\nfloat f(float x) { return x; }"),
    ),
    ("missing-header", 1, ("stdio.h", "graphics.h")),
    ("no-main", 8, ("main", "Main")),
    ("no-main", 16, ("main", "principal")),
    ("syntax-error", 1, ("<stdio.h>", "<setjmp.h>\n#include <stdio.h>")),
]


@pytest.mark.parametrize(("cause", "line", "change"), COMPILE_ERRORS)
def test_a_compilers_error(judge, cause, line, change):
    verdict = not_passed(judge(changed(RIGHT, *change)))["file.compiles"]
    assert verdict.diagnosis == cause
    assert verdict.location.line == line
    assert f"linha {line} " in verdict.message.pt
    assert verdict.is_doubtful


FAULTS = [
    ("missing-ampersand", 11, ('"%d", &n', '"%d", n')),
    ("missing-ampersand", 13, ("&v[i]", "v[i]")),
    ("format-mismatch", 14, ("Soma: %d", "Soma: %f")),
    ("format-mismatch", 13, ('"%d", &v', '"%f", &v')),
    ("format-mismatch", 14, ("Soma: %d", "Soma: %s")),
    (
        "variable-without-value",
        15,
        ("soma(v, n));", "x);", *before_printing("int x; if (n < 4) x = soma(v, n);")),
    ),
    ("path-without-return", 7, ("return total;", "if (n < 4) return total;")),
    ("index-out-of-range", 5, ("total += v[i]", "total += v[i + n / 4]")),
    ("index-out-of-range", 14, before_printing("if (n == 4) v[0] = v[7];")),
    ("null-pointer", 14, before_printing("int *p = NULL; *p = 1;")),
    ("null-pointer", 14, before_printing('fscanf(fopen("nada", "r"), "%d", &n);')),
    ("division-by-zero", 14, before_printing("v[0] += 0 * (8 / n);")),
    ("bad-address", 14, before_printing("((char *)v)[2000000000] = 1;")),
    ("bad-free", 14, before_printing("free(v);")),
    ("endless-loop", 14, before_printing("while (n < 9)\n for (int i = 0; i < 3; i++) v[i] = i;")),
    ("too-slow", 14, before_printing("for (long long t = 0; t >= 0; t++)\n soma(v, n);")),
    ("endless-output", 14, before_printing('for (int i = 0; 1; i++)\n printf("%d\\n", i);')),
    ("endless-recursion", 3, ("int total = 0;", "int total = soma(v, n - 1);")),
    ("reads-past-the-end", 14, before_printing('while (scanf("%d", &n) != 1);')),
    ("memory-limit", 14, before_printing("while (1) malloc(1000000);")),
    ("overflow", 5, ("total += v[i]", "total += v[i] * 2000000000")),
    ("assignment-in-condition", 14, before_printing("if (n = 1) v[1] = 0;")),
    ("chained-comparison", 14, before_printing("if (7 < n < 9) n = 0;")),
    ("variable-without-value", 14, before_printing("int *p; *p = 1;")),
    ("variable-without-value", 14, before_printing("int counts[3]; v[0] = ++counts[1];")),
    ("index-out-of-range", 14, before_printing("char s[2] = {49, 50}; n = strlen(s) / 2;")),
    ("format-mismatch", 13, ('"%d", &v', '"%.2d", &v')),
    ("format-mismatch", 11, ('"%d", &n', '"&d", &n')),
    ("format-mismatch", 14, before_printing('printf("%s", n + 1);')),
    ("not-a-text", 11, ('"%d", &n', "&n")),
    ("not-a-text", 14, before_printing("fopen(\"a\", 'w');")),
    ("assertion", 15, ("<stdio.h>", "<stdio.h>\n#include <assert.h>", *before_printing("assert(n);"))),
    ("null-pointer", 14, before_printing('char *s = NULL; strcpy(s, "a");')),
]


@pytest.mark.parametrize(("cause", "line", "change"), FAULTS)
def test_a_fault_in_a_run(judge, cause, line, change):
    judgement = judge(changed(RIGHT, *change))
    verdict = not_passed(judgement)["soma"]
    assert verdict.diagnosis == cause
    assert verdict.location.line == line
    assert verdict.explanation.pt != verdict.explanation.en
    assert verdict.explanation not in [note.text for note in judgement.notes]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cause", "code"),
    [
        ("index-out-of-range", "if (n == 4) n = v[n];"),
        ("division-by-zero", "v[0] += 8 / n;"),
        ("endless-loop", "while (n < 9);"),
        ("variable-without-value", "int x; n = x;"),
    ],
)
def test_a_function_of_a_thousand_lines_compiles_and_has_its_causes(judge, cause, code):
    padding = "int a = 1, w[2] = {0};\n" + "w[a] += a * n;\n" * 1000
    verdict = not_passed(judge(changed(RIGHT, *before_printing(padding + code))))["soma"]
    assert verdict.diagnosis == cause
    assert verdict.location.line == 1015


def test_an_index_is_named_with_the_arrays_last(judge):
    verdict = not_passed(judge(changed(RIGHT, *before_printing("if (n == 4) v[0] = v[n + 3];"))))["soma"]
    assert "posição 7 de um vetor cujas posições vão de 0 a 3" in verdict.explanation.pt


def test_a_wrong_answer_is_at_the_line_that_printed_it(judge):
    verdict = not_passed(judge(changed(RIGHT, "total = 0", "total = 1")))["soma"]
    assert verdict.location.line == 14
    assert verdict.evidence[0].command == "./p"


@pytest.mark.parametrize(
    ("cause", "line", "change"),
    [
        ("variable-without-value", 6, ("total = 0;", "total;")),
        ("index-out-of-range", 13, ("v[4]", "v[3]")),
        ("index-out-of-range", 14, before_printing("v[n] = 7;")),
        ("index-out-of-range", 14, before_printing("int *p = malloc(8); p[2] = 1; free(p);")),
        ("variable-without-value", 14, before_printing("int counts[3]; counts[1]++;")),
        ("variable-without-value", 14, before_printing("int m[n + 1][2]; n += *(m[0] + 1);")),
        ("variable-without-value", 14, before_printing("struct { int x, y; } point; n += point.y;")),
        ("variable-without-value", 14, before_printing('char s[9]; strcat(s, "a");')),
        ("index-out-of-range", 14, before_printing('char s[2] = "ab", t[99]; snprintf(t, 99, "%s", s);')),
        ("index-out-of-range", 14, before_printing('char *s = malloc(2); strcpy(s, "ab"); strlen(s);')),
    ],
)
def test_undefined_behaviour_with_right_answers_is_advice(judge, cause, line, change):
    judgement = judge(changed(RIGHT, *change))
    assert not_passed(judgement) == {}
    assert judgement.review == ()
    assert any(note.code == cause and f"linha {line} " in note.text.pt for note in judgement.notes)


@pytest.mark.parametrize(
    "change",
    [
        before_printing('char s[9] = "a"; sprintf(s, "%d %ld", strlen(s), n); sscanf("a", "%s", &s);'),
        before_printing("int x; if (n >= 0) x = 1; n *= x;"),
        before_printing("int x, *p = &x; *p = 1; n *= x;"),
        before_printing("for (int i = 0; i < 3000; i++) { int k = 2; do k = 0; while (k); soma(v, 0); }"),
        before_printing("int a[3] = {n}, b[50] = {n}, c[2] = {0}; n += a[2] + b[9] + c[1];"),
        before_printing("int a[2], *p = a + 1; *p = 1; n *= a[1];"),
        before_printing("int a[2], b[2], *p = n ? a + 1 : b + 1; *p = 1; n *= n ? a[1] : b[1];"),
        before_printing('char s[4]; sprintf(s, "a"); n *= s[0] == 97;'),
        before_printing("struct { int bit : 2, x; } flags; flags.bit = 1; n *= flags.bit;"),
        before_printing('char s[2] = "ab", t[3]; sprintf(t, "%.2s", s); n *= strlen(t) - 1;'),
        before_printing(
            'char text[] = "a line that is longer than its block"; size_t size = 2; char *s = malloc(size);'
            'getline(&s, &size, fmemopen(text, sizeof text, "r")); s[9] = 0; free(s); ((int *)malloc(32))[1] = 0;'
        ),
        ("int main(void) {", "int nada() { }\nint main(void) { nada();", "return 0;", ""),
    ],
)
def test_a_sound_program_is_told_nothing(judge, change):
    judgement = judge(changed(RIGHT, *change))
    assert not_passed(judgement) == {}
    assert judgement.notes == ()


FORM = """#include <stdio.h>
int main(void) {
    int age; char name[30], sex;
    printf("Idade: "); scanf("%d", &age);
    printf("Nome: "); scanf(" %[^\\n]", name);
    printf("Sexo: "); scanf(" %c", &sex);
    printf("%d\\n", age + (int) strlen(name) * (sex == 'F' ? 100 : 200));
}
"""
NAME = 'scanf(" %[^\\n]", name);'


@pytest.fixture(scope="module")
def form(task):
    return task('a.compare_answers("f", [[20, "Ana Maria", "F"], [31, "Rui", "M"]])', FORM)


@pytest.mark.parametrize(
    ("cause", "line", "change"),
    [
        ("input-left-over", 6, ('" %c"', '"%c"')),
        ("input-left-over", 5, (NAME, "fgets(name, 30, stdin);")),
        ("input-left-over", 5, (NAME, "gets(name);")),
        ("input-left-over", 5, ('" %[', '"%[')),
        ("key-dropped", 4, ('scanf("%d"', 'getchar(); scanf("%d"')),
    ],
)
def test_a_read_that_takes_the_wrong_part_of_the_input(form, cause, line, change):
    verdict = not_passed(form(changed(FORM, *change)))["f"]
    assert verdict.diagnosis == cause
    assert verdict.location.line == line


@pytest.mark.parametrize("dropping", ["getchar();", 'scanf("%c", &sex);', "gets(name);"])
def test_an_enter_that_is_dropped_on_purpose_is_no_cause(form, dropping):
    source = changed(FORM, NAME, f"{dropping} gets(name);")
    assert not_passed(form(source)) == {}
    assert not_passed(form(changed(source, "100", "101")))["f"].diagnosis is None


FACTORIAL = """#include <stdio.h>
int main(void) {
    long long n, f = 1;
    scanf("%lld", &n);
    while (n) f *= n--;
    printf("%lld\\n", f);
}
"""
NARROW = changed(FACTORIAL, "long long", "long", "%lld", "%ld")


@pytest.fixture(scope="module")
def factorial(task):
    return task('a.compare_answers("f", [[3], [5], [20]])', FACTORIAL)


def test_a_result_that_is_wrong_only_with_a_narrow_long_goes_to_review(factorial):
    judgement = factorial(NARROW)
    assert not_passed(judgement)["f"].diagnosis == "narrow-long"
    assert [note.code for note in judgement.review] == ["narrow-long"]


@pytest.mark.parametrize(
    "source", [changed(NARROW, "f = 1", "f = 2"), changed(NARROW, "long", "int", "%ld", "%d")]
)
def test_one_that_is_wrong_anywhere_does_not(factorial, source):
    judgement = factorial(source)
    assert "f" in not_passed(judgement)
    assert judgement.review == ()
