"""Answers apart from wording. Each program is one line, run after the keys are read into a, b and c."""

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import submission

READ = """
import sys
a, b, c = [input(f"Dê o {n}º valor (ex.: 7): ") for n in range(1, {keys} + 1)] + [""] * (3 - {keys})
a, b, c = [int(x) if x.lstrip("-").isdigit() else x for x in (a, b, c)]
"""
ROOTS = "r = sorted({(-b + s * abs(b*b - 4*a*c) ** .5) / 2 / a for s in (1, -1)}) if b*b >= 4*a*c else []; "

# For each exercise: the cases, the solution, then programs that are right, wrong, and for a person to read.
EXERCISES = {
    "parity": (
        [[4], [7], [0], [-3]],
        "print('ímpar' if a % 2 else 'par')",
        [
            "print(f'O número {a} é', 'IMPAR!' if a % 2 else 'PAR!')",
            "print('Par ou ímpar? Vejamos...'); print('ímpar' if a % 2 else 'par'); print('Fim')",
            "print('ímpar' if a % 2 else 'par'); input('Enter para sair')",
            "sys.exit('ímpar' if a % 2 else 'par')",
        ],
        [
            "print('par'); print('ímpar')",
            "print('par ou ímpar')",
            "print('par'); a % 2 and print('ímpar')",
            "print('par' if a % 2 else 'ímpar')",
            "print('não é', 'ímpar' if a % 2 else 'par')",
            "print('ímpar' if a % 2 else 'par'); 1 / 0",
            "print('talvez')",
            "exit()",
        ],
        ["print('odd' if a % 2 else 'even')"],
    ),
    "prime": (
        [[2], [9], [7], [1]],
        "print(a, 'é primo' if a in (2, 7) else 'não é primo')",
        [
            "print('Primo' if a in (2, 7) else 'Nao primo')",
            "print(a in (2, 7))",
            "print('primo, pois não tem divisores' if a in (2, 7) else 'não é')",
        ],
        [
            "print('não primo' if a in (2, 7) else 'primo')",
            "a in (2, 7) or print('não primo'); print('primo')",
        ],
        ["print('primo' if a in (2, 7) else 'composto')"],
    ),
    "factorial": (
        [[0], [1], [3], [5]],
        "print(f'O fatorial de {a} é {[1, 1, 2, 6, 24, 120][a]}')",
        [
            "print([1, 1, 2, 6, 24, 120][a])",
            "print(f'{a}! = {[1, 1, 2, 6, 24, 120][a]:.1f}'.replace('.', ','))",
            "print(a); print([1, 1, 2, 6, 24, 120][a])",
            "print([1, 1, 2, 6, 24, 120][a], 'é o fatorial de', a)",
        ],
        [
            "print(*range(200))",
            "print(*[1, 1, 2, 6, 24, 120][: a + 1], sep='\\n')",
            "[print('Talvez', n) for n in (1, 6, 120)]",
            "print('Pode ser 1, talvez 6, quem sabe 120')",
            "print([1, 1, 2, 6, 24, 120][a], 'ou', 7)",
            "print(-[1, 1, 2, 6, 24, 120][a])",
        ],
        ["print('Valor:', [1, 1, 2, 6, 24, 120][a]); print('Resposta:', a * 9 + 17)"],
    ),
    "roots": (
        [[1, -5, 6], [1, 2, 1], [1, 1, 5], [1, -1, -1]],
        ROOTS + "print(['não há raízes reais', 'a raiz é {}', 'as raízes são {} e {}'][len(r)].format(*r))",
        [
            ROOTS
            + "print(['Sem raízes reais.', 'x = {:.2f}', 'x1 = {:.2f}\\nx2 = {:.2f}'][len(r)].format(*r))",
            ROOTS + "print('delta =', b*b - 4*a*c); print(*(['raiz:', *r] if r else ['não tem raízes']))",
            ROOTS + "print('Equação do 2º grau:', r or 'não possui raízes')",
        ],
        [
            ROOTS + "print(r[::-1] or 'não há raízes reais')",
            ROOTS + "print((r * 2)[:2] or 'não há raízes reais')",
            ROOTS + "print([round(x) for x in r] or 'não há raízes reais')",
            ROOTS + "print(r or ''); print('não há raízes reais')",
            ROOTS + "print(r or '')",
        ],
        [],
    ),
    "square": (
        [[3], [4], [10]],
        "print('perímetro:', 4 * a, '- área:', a * a)",
        ["print('Área =', a * a, 'cm2\\nPerímetro =', 4.0 * a)", "print(4 * a, a * a)"],
        [
            "print('área:', 4 * a, '- perímetro:', a * a)",
            "print('área:', a * a)",
            "print(4 * a, 'de área e', a * a, 'de perímetro')",
        ],
        ["print(a * a, 4 * a)"],
    ),
    "classes": (
        [[10], [20], [22], [30], [-1]],
        "print('Valor inválido' if a < 0 else ['Abaixo do peso', 'Peso normal', 'Classe A'][a // 10 - 1])",
        [
            "print('ERRO!' if a < 0 else ['abaixo do peso', 'A faixa é: peso normal', 'É a classe A'][a // 10 - 1]);"
            "a > 25 and print('Cuide do peso')"
        ],
        ["print('ERRO!' if a < 0 else ['Abaixo do peso', 'Peso normal', 'Peso normal'][a // 10 - 1])"],
        [],
    ),
    "date": (
        [["05/03/2020"], ["25/12/1999"]],
        "print(int(a[:2]), 'de', 'março' if a[4] == '3' else 'dezembro', 'de', a[6:])",
        ["print('Março' if a[4] == '3' else 'Dezembro', a[:2] + ',', a[6:])"],
        ["print(a[:2], 'de', 'março' if a[4] == '3' else 'dezembro', 'de', a[8:])"],
        [],
    ),
    "sequence": (
        [[2], [4], [5]],
        "print(*range(a))",
        ["print(*range(a), 'FIM', sep=' → ')"],
        ["print(*range(a + 1), 'FIM', sep=' → ')", "print(*range(a)[::-1])"],
        [],
    ),
    "largest": (
        [[3, 7], [9, 2], [5, 5], [-1, -4]],
        "print('O maior é', max(a, b))",
        [
            "print(f'Entre {a} e {b}, o maior é {max(a, b)}')",
            "print(f'a = {a}\\nb = {b}\\nmaior = {max(a, b)}')",
        ],
        ["print(f'a = {a}\\nb = {b}\\nmaior = {a}')", "print(a, b)", "print('O maior é', min(a, b))"],
        [],
    ),
    "fizz": (
        [[3], [4], [9], [10]],
        "print(a if a % 3 else 'Fizz')",
        ["print(f'{a} não é divisível por 3' if a % 3 else 'fizz!')"],
        ["a % 3 or print('Fizz'); print(a)", "print(a)", "a % 3 or print('Fizz')"],
        [],
    ),
    "series": (
        [[1], [5], [15]],
        "[print('Fizz' * (n % 3 < 1) + 'Buzz' * (n % 5 < 1) or n) for n in range(1, a + 1)]",
        ["print(*['Fizz ' * (n % 3 < 1) + 'Buzz' * (n % 5 < 1) or n for n in range(1, a + 1)], sep=', ')"],
        [
            "[print('Fizz' * (n % 3 < 1) + 'Buzz' * (n % 5 < 1) or n) for n in range(1, a + 2)]",
            "[print('Fizz' * (n % 3 < 1) or 'Buzz' * (n % 5 < 1) or n) for n in range(1, a + 1)]",
        ],
        [],
    ),
    "table": (
        [[2], [7]],
        "[print(a, 'x', n, '=', a * n) for n in range(1, 11)]",
        [
            "[print(a * n) for n in range(1, 11)]",
            "print('Tabuada do', a); [print(f'{n}*{a}: {a * n}') for n in range(1, 11)]",
        ],
        [
            "[print(a, 'x', n, '=', a * n) for n in range(11)]",
            "[print(a, 'x', n, '=', a * n) for n in range(1, 10)]",
        ],
        [],
    ),
    "money": (
        [[3], [1000]],
        "print(f'Total: R$ {a * 10 / 3:.2f}')",
        [
            "print(a * 10 / 3)",
            "print(f'R${a * 10 / 3:,.2f}')",
            "print(f'{a * 10 / 3:_.2f}'.replace('.', ',').replace('_', '.'))",
        ],
        ["print(a * 10 // 3)", "print(a * 3.33)"],
        ["print(f'{a * 10 / 3:.1f}')"],
    ),
    "reversed": (
        [["Roma"], ["ana"], ["o lobo"]],
        "print('Invertida:', a[::-1])",
        ["print(a[::-1])", 'print(f\'A frase "{a}" ao contrário é "{a[::-1]}".\')'],
        ["print(a)", "print(a[::-1].lower())", "print(a[:0:-1])", "print(*a.split()[::-1])"],
        [],
    ),
    "form": (
        [["Ana de Sá", 9, "350,00"], ["Rui", 31, "0,99"]],
        "print(f'Olá, {a}\\nA conta de {b} de maio é de R$ {c}.')",
        ["print('Oi', a + '! Dia', b, 'valor', c)"],
        ["print('Olá, a. Dia', b, 'valor', c)", "print('Oi', a, 'dia', b)"],
        [],
    ),
    "hollow": (
        [[4, 3], [1, 1], [2, 2]],
        "[print('#' + ' #'[n in (0, b - 1)] * (a - 2) + '#' * (a > 1)) for n in range(b)]",
        [
            "print('Veja:\\n-----\\n'); [print('#' + ' #'[n in (0, b - 1)] * (a - 2) "
            "+ '#' * (a > 1), '') for n in range(b)]"
        ],
        [
            "[print('#' * a) for n in range(b)]",
            "[print(' #' + ' #'[n in (0, b - 1)] * (a - 2) + '#' * (a > 1)) for n in range(b)]",
        ],
        [],
    ),
    "greeting": ([[]], "print('Olá, mundo!')", ["print('ola mundo')"], ["pass"], ["print('Hello')"]),
}


@pytest.mark.parametrize("name", EXERCISES)
def test_right_programs_pass_wrong_ones_fail_and_unread_ones_go_to_review(tmp_path, name):
    cases, solution, *programs = EXERCISES[name]
    read = READ.replace("{keys}", str(len(cases[0])))
    checks = f"from grader import *\nt = Assignment('t', file='s.py')\nt.compare_answers('c', {cases})"
    (tmp_path / "assignment.py").write_text(checks, encoding="utf-8")
    (tmp_path / "s.py").write_text(read + solution, encoding="utf-8")
    wanted, found = {}, {}
    with Exercise(Settings(str(tmp_path))).judge as judge:
        judge.try_reference()
        for label, sources in zip(("passed", "failed", "review"), programs, strict=True):
            for source in sources:
                judgement = judge.judge(submission(read + source, "s.py"))
                wanted[source] = label
                found[source] = judgement.error or (
                    "review" if judgement.review else judgement.verdicts[1].status
                )
    assert found == wanted
