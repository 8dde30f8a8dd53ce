"""What runs in Code::Blocks or Dev-C++ runs here, and gives what it gives there."""

import re

import pytest

from grader import Case
from grader.runner.c import toolchain

IO = "#include <stdio.h>\n"


def main(body, head=IO):
    return f"{head}int main() {{\n{body}\nreturn 0;\n}}\n"


HABITS = {
    "pause": (main('puts("a"); system("pause"); system("cls"); puts("b");'), [], "a\nb\n"),
    "getch as a pause": (main('puts("a"); getch(); puts("b");', IO + "#include <conio.h>\n"), [], "a\nb\n"),
    "getchar as a pause": (
        main('int n; printf("Tecle Enter"); getchar(); scanf("%d", &n); printf("%d", n);'),
        [25],
        "Tecle Enter25",
    ),
    "a loop as a pause": (
        main(
            'int n; puts("Enter para começar"); while (getchar() != \'\\n\'); scanf("%*c");'
            'scanf("%d", &n); printf("%d", n);'
        ),
        [25],
        "Enter para começar\n25",
    ),
    "a silent pause after fflush": (
        main('int a, b; scanf("%d", &a); fflush(stdin); getchar(); scanf("%d", &b); printf("%d", a + b);'),
        [1, 20],
        "21",
    ),
    "getchar to skip a sign": (main('int n; getchar(); scanf("%d", &n); printf("%d", n);'), ["#25"], "25"),
    "a loop that counts is no pause": (
        main('int n = 0; puts("Digite e tecle Enter"); while (getchar() != \'\\n\') n++; printf("%d", n);'),
        ["abc"],
        "Digite e tecle Enter\n3",
    ),
    "rand's range": (
        main(
            "int most = 0; for (int i = 0; i < 999; i++) { int n = rand() / 3276.8; if (n > most) most = n; }"
            'printf("%d %d", most, RAND_MAX);',
            IO + "#include <stdlib.h>\n",
        ),
        [],
        "9 32767",
    ),
    "getch for a choice": (
        main('int n; scanf("%d", &n); char a = getch(), b = getche(); printf("%d%c%c", n, a, b);'),
        [4, "s", "n"],
        "4sn",
    ),
    "getch for a password": (main("int c; while ((c = getch()) != 13) putchar(c - 32);"), ["abc"], "ABC"),
    "Sleep": (
        main(
            'SetConsoleOutputCP(CP_UTF8); Sleep(60000); sleep(60); puts("a");', IO + "#include <Windows.h>\n"
        ),
        [],
        "a\n",
    ),
    "a wait on the clock": (
        main('time_t t = time(NULL); while (time(NULL) < t + 60); puts("a");', IO + "#include <time.h>\n"),
        [],
        "a\n",
    ),
    "own gotoxy": (
        "#include <windows.h>\n#include <conio.h>\nvoid gotoxy(int x, int y) { COORD c = {x, y};\n"
        "SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), c); }\n"
        + main('gotoxy(1, 2); clrscr(); puts("a");'),
        [],
        "a\n",
    ),
    **{
        clear: (
            main(f'int n; char s[9]; scanf("%d", &n); {clear}; gets(s); printf("%d[%s]", n, s);'),
            ["7 x", "Ana Lu"],
            "7[Ana Lu]",
        )
        for clear in ("fflush(stdin)", "setbuf(stdin, NULL)", "rewind(stdin)", "__fpurge(stdin)")
    },
    "the Enter that scanf leaves": (
        main('int n; char s[9]; scanf("%d", &n); gets(s); printf("[%s]", s);'),
        [7, "Ana"],
        "[]",
    ),
    "void main": (IO + 'void main() { printf("a"); }', [], "a"),
    "main with no type": ('main() { printf("a"); }', [], "a"),
    "main with odd parameters": (IO + 'int main(int argc) { printf("%d", argc); }', [], "1"),
    "no include at all": (
        'int main() { srand(time(0)); printf("%.1f %d %d %c", sqrt(6.25), strlen("abc"), INT_MAX, toupper(97)); }',
        [],
        "2.5 3 2147483647 A",
    ),
    "a procedure defined after its call": (
        IO + "typedef struct { int n; } Par;\nint main() { Par p = {2}; mostra(p, 'a'); }\n"
        'void mostra(Par p, // o par\nchar c) { printf("%d%c", p.n, c); }',
        [],
        "2a",
    ),
    "a function defined after its call": (
        IO + 'int main() { printf("%d", f(2)); }\nint f(int n) { return n + 1; }',
        [],
        "3",
    ),
    "names that POSIX has": (
        IO
        + "#include <string.h>\n#include <math.h>\nint index = 1, y1 = 2;\nint getline(char s[]) { return 3; }\n"
        'int read(void) { return getchar(); }\nint main() { printf("%d%d%d%c", index, y1, getline(0), read()); }',
        ["a"],
        "123a",
    ),
    "POSIX's own getline": (
        main('char *s = NULL; size_t n = 0; getline(&s, &n, stdin); printf("%s", s); free(s);'),
        ["ab"],
        "ab\n",
    ),
    "bool": (main('bool b = true; printf("%d", b);'), [], "1"),
    "Windows's strings": (
        main(
            'char s[9] = "aB", n[9]; printf("%s %s %d", strrev(strupr(s)), itoa(-12, n, 10), stricmp("A", "a"));'
        ),
        [],
        "BA -12 0",
    ),
    "Windows's 64 bits": (
        main('__int64 n; scanf("%I64d", &n); printf("%I64d", n + 1);'),
        [2**40],
        str(2**40 + 1),
    ),
    "long double": (main('long double x; scanf("%Lf", &x); printf("%.2Lf", x / 2);'), [3], "1.50"),
    "setlocale": (
        main(
            'float a, b; setlocale(LC_ALL, "Portuguese"); scanf("%f%f", &a, &b); printf("Média: %.2f", (a + b) / 2);',
            IO + "#include <locale.h>\n",
        ),
        ["7,5", "8.5"],
        "Média: 8.00",
    ),
    "an accent is one char": (
        main("char s[5]; gets(s); printf(\"%d %d %-5s|%c “—”\", strlen(s), s[3] == 'é', s, s[3]);"),
        ["José"],
        "4 1 José |é “—”",
    ),
    "an accent by its number": (main('printf("M%cdia, a%c%co, £ä", 130, 135, 198);'), [], "Média, ação, £ä"),
    "Microsoft's names": (
        main(
            'unsigned __int64 n; char s[9]; scanf_s("%I64u", &n); strcpy_s(s, 9, "a"); _getch();'
            'printf("%s%d", _strupr(s), max((int) n, 3));',
            IO + "#include <windows.h>\n#include <stdio_ext.h>\n",
        ),
        [5],
        "A5",
    ),
    "a lone percent sign": (
        main('char s[9]; sprintf(s, "(%)"); printf("15%: %.1f %s 5%% %-3d|%.2f%\\n", 1.5, s, 7, 2.0);'),
        [],
        "15%: 1.5 (%) 5% 7  |2.00%\n",
    ),
    "loose formats": (
        main('double x; scanf("%llf", &x); printf("%.1llf %Ld %%Ld", x, 5LL);'),
        [2],
        "2.0 5 %Ld",
    ),
    "an address chosen by a condition": (
        main('int a, b; scanf("%d", getchar() ? &a : &b); printf("%d", a);'),
        [12],
        "2",
    ),
    "a loop that only a file's size ends": (
        main('FILE *f = fopen("a", "w"); while (ftell(f) < 2000) fputs("x", f), fflush(f); puts("a");'),
        [],
        "a\n",
    ),
    "an accent in a name": (main('int média = 3; printf("%d", média);'), [], "3"),
    "an array whose length is read later": (
        main(
            'int n; int v[n]; scanf("%d", &n); for (int i = 0; i < n; i++) v[i] = i; printf("%d %d", n, v[99]);'
        ),
        [100],
        "100 99",
    ),
    "a large array": (
        main('static int v[2000000]; int w[1000000]; v[5] = w[9] = 1; printf("%d", v[5]);'),
        [],
        "1",
    ),
    "deep recursion": (
        IO + 'int f(int n) { return n ? 1 + f(n - 1) : 0; }\nint main() { printf("%d", f(100000)); }',
        [],
        "100000",
    ),
    "a growing array": (
        main(
            "int *v = 0; for (int i = 0; i < 5000; i++) v = realloc(v, 4 * i + 4), v[i] = i;"
            'printf("%d", v[77]); free(v);'
        ),
        [],
        "77",
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_works(program, habit):
    source, keys, printed = HABITS[habit]
    compiled = program(source)
    assert compiled._syntax_error is None
    run = compiled.run(keys)
    assert run.output == printed
    assert run.exit_code == 0


def test_each_stand_in_has_the_types_of_the_function_that_it_replaces(tmp_path):
    """WebAssembly traps at a call with other types."""
    headers = "".join(f"#include <{name}.h>\n" for name in ("assert", "stdio_ext", "unistd"))
    ours = set(re.findall(r"\bown_(\w+)\(", toolchain.runtime_source()))
    of_windows = {"Sleep", "getch", "getche", "kbhit", "gets", "fpurge", "clrscr", "gotoxy", "itoa"}
    of_windows |= {"textcolor", "textbackground", "strupr", "strlwr", "strrev"}
    same = "".join(f"__typeof__({name}) own_{name};\n" for name in ours - of_windows)
    (tmp_path / "same.c").write_text(f'#include "{toolchain.HERE}/runtime.c"\n{headers}{same}')
    command = [*toolchain.CLANG, *toolchain.RUNTIME_OPTIONS, "-fsyntax-only", "-w", "same.c"]
    assert toolchain.Tools(tmp_path).run(command) == (True, "")


def test_prompts_and_keys_are_in_their_true_order(program):
    run = program(
        main(
            'int a, b; printf("a: "); scanf("%d", &a); fputs("b: ", stderr); scanf("%d", &b); printf("%d", a + b);'
        )
    ).run([1, 2])
    assert [(event.kind, event.text) for event in run.events] == [
        ("output", "a: "),
        ("typed", "1"),
        ("output", "b: "),
        ("typed", "2"),
        ("output", "3"),
    ]
    assert run.errors == "b: "


@pytest.mark.parametrize(
    ("reading", "ending"),
    [
        ('while (scanf("%d", &n) != EOF);', "returned"),
        ("while (getchar() != EOF);", "returned"),
        ('while (!feof(stdin)) scanf("%d", &n);', "returned"),
        ('scanf("%d\\n", &n);', "returned"),
        ('scanf("%d", &n); scanf("%d", &n);', "waiting"),
        ("while (getchar() != 's');", "waiting"),
        ('while (printf("Valor: "), scanf("%d", &n) == 1);', "waiting"),
        ('while (scanf("%d", &n) == 1) printf("%d\\n", n);', "returned"),
        ("while ((n = getchar()) != EOF) putchar(n == 10 ? '?' : n);", "returned"),
        ("while ((n = getchar()) != 10 && n != EOF); while (getchar() != 10);", "waiting"),
    ],
)
def test_the_input_ends_only_for_a_program_that_looks_for_its_end(program, reading, ending):
    assert program(main(f"int n; {reading}")).run([1]).ending == ending


def test_arguments_files_and_the_exit_code(program):
    source = """#include <stdio.h>
int main(int argc, char **argv) {
    char s[20];
    FILE *in = fopen("DADOS.TXT", "rt"), *out = fopen("Saida.txt", "w");
    fgets(s, 20, in);
    fprintf(out, "%s %d %s", argv[1], strcmp(s, "São\\n"), s);
    return 200;
}"""
    run = program(source).run(Case(argv=["x"], files={"dados.txt": "\ufeffSão\r\n"}), writes=["saida.txt"])
    assert run.files == {"saida.txt": "x 0 São\n"}
    assert run.exit_code == 200


def test_freopen_reads_the_file_and_not_the_keyboard(program):
    source = main('int n; freopen("a.txt", "r", stdin); scanf("%d", &n); printf("%d", n);')
    assert program(source).run(Case(files={"a.txt": "12"})).output == "12"


def test_each_repeat_draws_its_own_numbers_and_draws_them_again(program):
    source = main('srand(time(NULL)); printf("%d", rand());')
    first, second = program(source).run(), program(source).run(repeat=1)
    assert first._drew
    assert first.output != second.output
    assert program(source).run().output == first.output


@pytest.mark.parametrize("seeding", ["", "srand(42);", "srand(42); time(NULL);"])
def test_chance_that_owes_nothing_to_the_clock_is_the_same_every_time(program, seeding):
    drawing = program(main(f'{seeding} printf("%d", rand());'))
    assert drawing.run().output == drawing.run(repeat=1).output


def test_a_program_may_have_several_files(program):
    others = {
        "conta.h": "int dobro(int);",
        "conta.c": "int dobro(int n) { return 2 * n; }",
        "um.c": "int um = 1;",
    }
    source = main('printf("%d", dobro(um));', IO + '#include "Conta.h"\n#include "um.c"\n')
    assert program(source, others).run().output == "2"
