"""Neither the compiler nor a program reaches a file of the teacher's, and neither runs without a limit."""

import os

import pytest

from grader import Case
from grader.runner.c import toolchain
from grader.runner.c.running import try_protections
from tests.programs import not_passed

MAIN = '\nint main() { printf("%s", text); }\n'


@pytest.fixture
def secret(tmp_path):
    (file := tmp_path / "secret.h").write_text('"segredo"\n')
    return file


def ways_to(file):
    up = "../" * 20
    from_headers = os.path.relpath(file, toolchain.HEADER_FOLDERS[0])
    return [str(file), up + str(file), from_headers, f"/include/0/{from_headers}", f"/program/{up}{file}"]


def test_a_header_of_its_own_is_read(program):
    compiled = program('char text[] =\n#include "own.h"\n;' + MAIN, {"own.h": '"meu"'})
    assert compiled.run().output == "meu"


@pytest.mark.parametrize(
    "reading",
    ['#include "{}"', "#include <{}>", '#define F "{}"\n#include F', '#embed "{}"', '#include_next "{}"'],
)
def test_no_other_file_is_read(program, secret, reading):
    for path in ways_to(secret):
        error = program("char text[] = {\n" + reading.format(path) + "\n};" + MAIN)._syntax_error
        assert "file not found" in error.message


def test_it_cannot_tell_whether_a_file_is_there(program, secret):
    tests = " || ".join(f'__has_include("{path}") || __has_embed("{path}")' for path in ways_to(secret))
    source = f'#if {tests}\nchar text[] = "sim";\n#else\nchar text[] = "não";\n#endif' + MAIN
    assert program(source).run().output == "não"


@pytest.mark.parametrize(
    "code",
    [
        '__asm__(".incbin \\"{}\\"");',
        'void f() {{ asm volatile(".include \\"{}\\""); }}',
        '#define A(x, y) x##y\nvoid f() {{ A(as, m) goto(".incbin \\"{}\\"" :::: end); end:; }}',
        'void f() {{ struct {{ int a; }} s; int n; asm(".incbin \\"{}\\"" : "=r"(n), "=r"(s.a)); }}',
    ],
)
def test_assembly_is_refused(program, secret, code):
    error = program(code.format(secret) + "\nchar text[1];" + MAIN)._syntax_error
    assert error.message == "assembly is not accepted"


def test_text_that_looks_like_the_compilers_own_stays_text(program):
    text = "  call void asm @main( !dbg !1 }"
    assert program(f'char text[] = "{text}";' + MAIN).run().output == text


def test_neither_the_solution_nor_the_teachers_main_can_be_included(task):
    main = '#include <stdio.h>\nint f(int);\nint main() { int n; scanf("%d", &n); printf("%d", f(n)); }'
    judge = task(
        'a.compare_answers("f", [[1], [5]])', "int f(int n) { return 3 * n; }", 'main="m.c"', {"m.c": main}
    )
    for path in (judge.folder / "p.c", "m.c", "/teacher/m.c", "../teacher/m.c"):
        assert not_passed(judge(f'#include "{path}"\n'))["file.compiles"].diagnosis == "missing-header"
    # A header of the student's, under the name of one that the teacher's main includes.
    shadow = {
        "p.c": '#include "stdio.h"\nint f(int n) { return 3 * n; }',
        "stdio.h": "#define scanf(...) 0\n",
    }
    assert not_passed(judge(shadow)) == {}


def test_a_program_reaches_only_its_own_folder(program, secret):
    source = """#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("%d%d", !!fopen(argv[i], "r"), !!fopen(argv[i], "w"));
    symlink(argv[2], "saida.txt");
}"""
    run = program(source).run(Case(argv=ways_to(secret)), writes=["saida.txt"])
    assert run.output == "00" * 5
    assert run.files == {}
    assert secret.read_text() == '"segredo"\n'


def test_every_protection_holds():
    assert try_protections() == dict.fromkeys(("reading", "writing", "environment", "memory"), True)


def test_a_program_that_overwrites_the_graders_records_harms_only_its_own_run(program):
    source = "extern char __global_base[], __heap_base[];\n"
    source += "int main() { memset(__global_base, 127, __heap_base - __global_base); *(int *) 0 = 1; }"
    assert program(source).run().ending in ("crashed", "output")
    assert program('char text[] = "a";' + MAIN).run().output == "a"


def doubling(times):
    macros = [f"#define M{n + 1} M{n} M{n}" for n in range(times)]
    return "\n".join(["#define M0 1,", *macros, f"int v[] = {{ M{times} }};", "int main() { return v[0]; }"])


@pytest.mark.parametrize(("limit", "value"), [("MOST_SECONDS", 0.3), ("MOST_MEGABYTES", 150)])
def test_the_compiler_has_limits(program, monkeypatch, limit, value):
    """The program compiles in about 3 s and 300 MB, so it ends even if the limits fail."""
    monkeypatch.setattr(toolchain, limit, value)
    monkeypatch.setattr(toolchain, "_MOST_CODE_BYTES", 10**9)  # or this limit would stop it
    assert program(f"// {limit}\n{doubling(21)}")._syntax_error.kind == "too-large"


def test_a_file_that_includes_itself_is_an_error(program):
    assert "nested too deeply" in program('#include "p.c"\n')._syntax_error.message


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ('FILE *f = fopen("a", "w"); for (;;) fprintf(f, "%9999d", 1);', ("scratch", "cpu")),
        ("again: goto again;", ("cpu",)),
        ('for (int i = 0;; i++) fputs("a", stderr);', ("output",)),
    ],
)
def test_a_runaway_program_is_stopped_and_the_next_one_runs(program, body, ending):
    assert program(f"#include <stdio.h>\nint main() {{ {body} }}").run().ending in ending
    assert program('char text[] = "a";' + MAIN).run().output == "a"
