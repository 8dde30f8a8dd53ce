"""Menus and longer dialogues. Each program is the solution with some of its text replaced."""

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import changed, submission

PASSES, REVIEW, UNCLEAR = "passes", "review", "review, with no wording to settle"
WRONG, AGAIN = "The response is not the expected one", "should have ended after “q”, but it asked again"

TILL = """
total = 0
while True:
    option = input("[a] Add [s] Show [q] Quit: ")
    if option == "a":
        total += int(input("Amount: "))
    elif option == "s":
        print("Total:", total)
    elif option == "q":
        break
"""
TILL_CASES = ["a 5 s q", "a 2 a 9 s a 4 s q", "s q"]
ASK, ADD, SHOW = "    option =", 'input("Amount: "))', 'print("Total:", total)'

BANK = """
balance = 0
while True:
    print("1 - Depositar\\n2 - Sacar\\n3 - Saldo\\n0 - Sair")
    option = input("Opção: ")
    if option == "1":
        value = float(input("Valor: "))
        balance += value
        print(f"Depósito de R$ {value:.2f} realizado")
    elif option == "2":
        value = float(input("Valor: "))
        if value > balance:
            print("Saldo insuficiente")
        else:
            balance -= value
    elif option == "3":
        print(f"Saldo: R$ {balance:.2f}")
    elif option == "0":
        break
    else:
        print("Opção inválida")
print("Até logo")
"""
DEPOSITED, WITHDRAW = 'print(f"Depósito de R$ {value:.2f} realizado")', "balance -= value"

SHOPPING = """
items = []
while True:
    option = input("(a)dd, (r)emove, (l)ist or (q)uit? ")
    if option == "a":
        items.append(input("Item: "))
        print("Item added")
    elif option == "r":
        item = input("Item: ")
        if item in items:
            items.remove(item)
            print("Removed")
        else:
            print("Not found")
    elif option == "l":
        for n, item in enumerate(items, 1):
            print(f"{n}. {item}")
        if not items:
            print("The list is empty")
    else:
        break
"""
ROW = 'print(f"{n}. {item}")'

GUESS = """
tries = 0
while True:
    guess = int(input("Guess from 1 to 100: "))
    tries += 1
    if guess == 42:
        break
    print("Higher" if guess < 42 else "Lower")
print("Right in", tries, "tries")
"""

CALCULATOR = """
a, b = int(input("A: ")), int(input("B: "))
while (option := input("1 soma, 2 maior, 3 par, 4 troca, 5 sai: ")) != "5":
    if option == "1":
        print("A soma é", a + b)
    if option == "2":
        print("O maior é", max(a, b))
    if option == "3":
        print("ímpar" if a % 2 else "par")
    if option == "4":
        a, b = int(input("A: ")), int(input("B: "))
"""
LARGER = 'print("O maior é", max(a, b))'

STACK = """
stack = []
while (line := input()) != "end":
    if line.startswith("push"):
        stack.append(int(line[5:]))
    else:
        print(stack.pop() if stack else "empty")
"""

AGES = """
ages = []
for n in range(1, 4):
    print("--- Person", n, "---")
    ages.append(int(input("Age: ")))
print("Results")
print("Oldest:", max(ages), "Sum:", sum(ages))
"""

GRADE = """
while not 0 <= (grade := int(input("Grade: "))) <= 10:
    print("Invalid grade")
print("Passed" if grade >= 5 else "Failed")
print("Goodbye")
"""

PARITIES = """
for _ in range(int(input())):
    print("odd" if int(input()) % 2 else "even")
"""

DOOR = """
while (option := input("1 open, 2 close, 0 quit: ")) != "0":
    print("Door opened" if option == "1" else "Door closed")
"""

HANGMAN = """
word, lives, tried = "cargo", 3, []
while lives and not set(word) <= set(tried):
    print("Lives:", lives)
    letter = input("Letter: ")
    if letter in tried:
        print("Already tried")
    elif letter in word:
        print("Good guess")
    else:
        print("Not in the word")
        lives -= 1
    tried.append(letter)
    print(" ".join(c if c in tried else "_" for c in word))
print("You won" if lives else "You lost")
"""
GAMES = ["c a r g o", "x y z", "o x x g r y a c", "a a q w c e"]

REGISTER = """
marks = {}
while (option := input("1 add, 2 list, 3 shout, 0 quit: ")) != "0":
    if option == "1":
        name = input("Name: ")
        marks[name] = int(input("Mark: "))
        print("Saved")
    elif option == "3":
        print("Loud:", input("Text: ").upper())
    elif not marks:
        print("No pupils")
    else:
        print("Our pupils")
        for name in marks:
            print("Name:", name, "\\nMark:", marks[name])
"""
PUPIL = 'print("Name:", name, "\\nMark:", marks[name])'

LEDGER = """
entries = []
while (option := input("[i]n, [o]ut, [s]tatement, [q]uit: ")) != "q":
    if option == "s":
        print(*entries or ["No entries yet"], sep="\\n")
        print("Balance:", sum(entries))
        continue
    amount = int(input("Amount: ")) * (1 if option == "i" else -1)
    if amount < -500:
        print("Refused: the amount is over the limit")
    elif sum(entries) + amount < 0:
        print("Refused: the balance is not sufficient")
    else:
        entries.append(amount)
"""

TABLES = """
while (n := int(input("Which table? "))) >= 0:
    for times in range(1, 5):
        print(n, "x", times, "=", n * times)
"""

SERIES = """
term, gap = int(input("First: ")), int(input("Gap: "))
more = 4
while more:
    print(*range(term, term + more * gap, gap), "pause", sep=" -> ")
    term += more * gap
    more = int(input("How many more? "))
"""

SORTING = """
values = []
while not values or input("Go on? [y/n] ") == "y":
    values.append(int(input("Value: ")))
print("Sorted:", sorted(values))
print("Even:", [value for value in values if value % 2 == 0])
print("7 is there" if 7 in values else "7 is not there")
"""

CENSUS = """
people = []
while not people or input("Go on? [y/n] ") == "y":
    people.append((input("Name: "), int(input("Age: ")), int(input("Pay: "))))
print("Over 18 years:", sum(age > 18 for _, age, _ in people))
print(sum(pay > 1000 for _, _, pay in people), "earn more than $1000")
print("The oldest is", max(people, key=lambda person: person[1])[0])
"""

ORDERS = """
total = 0
while (price := int(input("Price: "))) != 0:
    total += price
    print("Total:", total)
"""
SUMMING = changed(ORDERS, '    print("Total:"', 'print("Total:"')

# For each exercise: the check, the solution, its cases, and what comes of each change.
EXERCISES = {
    "till": (
        "compare_answers",
        TILL,
        TILL_CASES,
        {
            (ASK, f"    {SHOW}\n{ASK}"): PASSES,
            ('input("[a]', 'input(f"Total: {total}\\n[a]'): PASSES,
            ("break", "break\ninput('Again? (y/n) ')"): PASSES,
            ("break", "pass"): AGAIN,
            (SHOW, f"{SHOW}; break"): "ended after “s”, when it should have gone on",
            (SHOW, "pass", "break", f"{SHOW}; break"): "“s” (input 1 of this case). The program printed no",
        },
    ),
    "till, exactly": (
        "compare_dialogue",
        TILL,
        TILL_CASES,
        {
            (ASK, f"    {SHOW}\n{ASK}"): PASSES,
            ("break", "break\ninput('Press Enter')"): PASSES,
            ("break", "pass"): AGAIN,
            ("total +=", "total ="): "“s” (input 5 of this case). The program printed another result",
        },
    ),
    "more tills": (
        "compare_answers",
        TILL,
        TILL_CASES,
        {
            (ADD, f"{ADD}; {SHOW}"): PASSES,
            ('input("[a]', 'input(f"({total} so far) [a]'): PASSES,
            ("break", f"break\n    {SHOW}"): PASSES,
            ("break", f"{SHOW}; break\ninput()"): PASSES,
            (
                ASK,
                f"    print('Total:', total)\n{ASK}",
                f"  {SHOW}\n    elif",
                "  print('Sum', total + 1)\n    elif",
            ): WRONG,
            (SHOW, f"{SHOW}; total = 0"): "“s” (input 8 of this case)",
            (SHOW, f"{SHOW}; print('Total:', total + 1)"): "Besides the expected answer",
            (SHOW, f"{SHOW}; input('Press Enter to go on')"): UNCLEAR,
            ("total = 0", "total = 0; input('Your name? ')"): UNCLEAR,
            ("break", "input('Invalid option, try again: ')"): AGAIN,
            ('input("[a] Add [s] Show [q] Quit: ")', "input()", "break", "pass"): "asked for input again",
        },
    ),
    "more tills, exactly": (
        "compare_dialogue",
        TILL,
        TILL_CASES,
        {
            (ADD, f"{ADD}; {SHOW}"): PASSES,
            (ASK, f"    print('You chose nothing yet, or', total)\n{ASK}"): PASSES,
            (SHOW, f"{SHOW}; print('Total:', total + 1)"): "also printed an answer",
        },
    ),
    "bank": (
        "compare_answers",
        BANK,
        ["1 50 3 0", "1 80 2 30 3 2 70 3 0", "2 10 7 3 0", "1 20 1 15 2 35 9 3 0"],
        {
            (WITHDRAW, f"{WITHDRAW}; print(f'Saque de {{value}} feito. Restam {{balance}}')"): PASSES,
            (DEPOSITED, "print('Depósito realizado com sucesso!')"): PASSES,
            (DEPOSITED, "print(f'Você depositou {value}. Saldo: {balance}')"): PASSES,
            ("    option =", '    print(f"Saldo: R$ {balance:.2f}")\n    option ='): PASSES,
            ('"Opção inválida"', "option, 'não existe'", "Até logo", "Fim"): PASSES,
            ('print("Até logo")', ""): PASSES,
            ("Opção inválida", "Escolha de 0 a 3"): PASSES,
            ('    print("1 -', '    balance < 40 and print("1 -'): PASSES,
            ("Saldo insuficiente", "Erro: seu saldo é insuficiente!"): PASSES,
            ("Saldo insuficiente", "Falta dinheiro"): REVIEW,
            ("R$ {balance:.2f}", "{balance} euros"): REVIEW,
            ("value > balance", "value >= balance"): "“2”, “35”",
            ('print("Saldo insuficiente")', "pass"): "printed no response",
            ('print("Saldo insuficiente")', "print('Feito')", WITHDRAW, f"{WITHDRAW}; print('Feito')"): WRONG,
            ('elif option == "2"', 'if option == "2"'): "“1”, “50”",
            ('print("Opção inválida")', "pass"): "printed no response",
            ('print("Opção inválida")', "break"): "ended after “7”",
        },
    ),
    "shopping": (
        "compare_answers",
        SHOPPING,
        ["a milk a eggs l q", "l a tea a rice r tea l q", "a jam r ham l r jam l q", "r oil q"],
        {
            (ROW, "print('-', item.title())"): PASSES,
            (ROW, "n == 1 and print('You have:', items)"): PASSES,
            ('print("Item added")', "print(items[-1], 'was added')"): PASSES,
            ('"Not found"', "item, 'is not found in the list'"): PASSES,
            ("    option =", "    print('Cart:', items)\n    option ="): PASSES,
            ("    option =", "    items or print('The list is empty')\n    option ="): PASSES,
            ("The list is empty", "Nothing here"): REVIEW,
            ("items.remove(item)", "pass"): "“l”",
            ("items.remove(item)", "items.pop()"): WRONG,
            ("enumerate(items, 1)", "enumerate(items[::-1], 1)"): WRONG,
            ('"Not found"', '"Removed"'): WRONG,
        },
    ),
    "guess": (
        "compare_answers",
        GUESS,
        ["50 25 42", "42", "10 90 41 43 42", "1 100 42"],
        {
            ('"Higher" if', 'guess, "is wrong. Go", "higher!" if'): PASSES,
            ("    guess =", "    print('Try number', tries + 1)\n    guess ="): PASSES,
            ("Higher", "Too small", "Lower", "Too big"): REVIEW,
            ("guess < 42", "guess > 42"): WRONG,
            ("guess < 42", "guess < 41"): "“41” (input 3 of this case)",
            ("tries = 0", "tries = 1"): WRONG,
            ("break", "print('Right in', tries, 'tries'); continue"): "should have ended after “42”",
        },
    ),
    "calculator": (
        "compare_answers",
        CALCULATOR,
        ["7 12 1 2 3 5", "30 8 2 3 1 5", "5 6 4 20 9 2 1 3 5", "3 4 2 3 5"],
        {
            (LARGER, "print(f'Entre {a} e {b}, o maior é {max(a, b)}')"): PASSES,
            (LARGER, "print(max(a, b), 'é maior que', min(a, b))"): PASSES,
            ('"A soma é",', "f'{a} + {b} =',", '"1 soma', 'f"Valores: {a} e {b}\\n1 soma'): PASSES,
            (LARGER, "print(min(a, b), 'é maior que', max(a, b))"): UNCLEAR,
            (LARGER, "print('O menor é', max(a, b))"): UNCLEAR,
            (LARGER, "print('Entre', a, 'e', b)"): WRONG,
            (LARGER, "pass", '"1 soma', 'f"Valores: {a} e {b}\\n1 soma'): "“2”",
            ("a % 2", "a % 2 == 0"): WRONG,
            (
                '    if option == "4":\n    ',
                "",
            ): "should have gone back to its menu's first question, but it asked: “A:”",
        },
    ),
    "stack": (
        "compare_answers",
        STACK,
        ["push_3 push_8 pop pop end", "pop push_5 pop pop end", "push_1 push_2 push_9 pop end"],
        {
            ("print(stack.pop() if", "print(f'Popped {stack.pop()}' if"): PASSES,
            ("line[5:]))", "line[5:])); print('Pushed', line[5:])"): PASSES,
            ("stack.pop()", "stack.pop(0)"): WRONG,
            ('"empty"', "stack"): "“pop”",
        },
    ),
    "ages": (
        "compare_answers",
        AGES,
        ["20 31 9", "50 8 12", "7 7 40"],
        {
            ('print("--- Person", n, "---")', "pass", 'print("Results")', ""): PASSES,
            ('"Age: ")))', "'Age: '))); print('So far', sum(ages))"): PASSES,
            ("max(ages)", "ages[-1]"): "not the",
        },
    ),
    "grade": (
        "compare_answers",
        GRADE,
        ["7", "11 3", "-1 20 5", "0", "10"],
        {
            ('"Invalid grade"', "'Error:', grade, 'is out of range'", 'print("Goodbye")', ""): PASSES,
            ('"Goodbye")', "'Your grade:', grade); input('Press Enter')"): PASSES,
            ("Passed", "Approved"): REVIEW,
            ("<= 10", "<= 11"): "ended after “11”",
            ("0 <= (", "0 < ("): "should have ended after “0”",
            (">= 5", "> 5"): WRONG,
        },
    ),
    "silent retries": (
        "compare_answers",
        changed(GRADE, 'print("Invalid grade")', "pass"),
        ["7", "11 8", "-1 20 3", "0", "10"],
        {
            ("pass\n", "print('From 0 to 10, please')\n"): PASSES,
            ("<= 10", "<= 9"): "should have ended after “10”",
            ("<= 10", "<= 11"): "ended after “11”",
        },
    ),
    "parities": (
        "compare_answers",
        PARITIES,
        ["3 1 4 6", "2 7 8", "4 2 3 5 10"],
        {
            (
                PARITIES,
                "for n in [int(input()) for _ in range(int(input()))]: print(['even', 'odd'][n % 2])",
            ): PASSES,
            ('"even")', '"even")\ninput()'): PASSES,
            ("% 2", "% 2 and _ < 2"): WRONG,
        },
    ),
    "hangman": (
        "compare_answers",
        HANGMAN,
        GAMES,
        {
            ('"Lives:", lives', '"You have", lives, "lives left"', "Good guess", "Good guess!"): PASSES,
            ("tried.append(letter)", "tried.append(letter); print('=' * 9)"): PASSES,
            ('"Not in the word"', "'Sorry,', repr(letter), 'is not in the word'"): PASSES,
            ('" ".join', '"".join'): PASSES,
            ("    letter =", "    print('Tried:', ', '.join(tried))\n    letter ="): PASSES,
            ("while lives and", "while lives >= 0 and"): "should have ended after “z”",
            ('"Already tried")', '"Already tried"); lives -= 1'): "“a” (input 2 of this case)",
            ("c in tried else", "c == letter else"): WRONG,
            ('"You won" if lives', '"You won" if not lives'): WRONG,
        },
    ),
    "hangman, exactly": (
        "compare_dialogue",
        HANGMAN,
        GAMES,
        {
            ("    letter =", "    print('Tried:', ', '.join(tried))\n    letter ="): PASSES,
            ("while lives and", "while lives >= 0 and"): "should have ended after “z”",
            ("lives -= 1", "lives -= 1; print('Lives:', lives + 1)"): "also printed an answer",
        },
    ),
    "register": (
        "compare_answers",
        REGISTER,
        ["1 Rui 8 1 Ana 3 2 3 Oslo 0", "2 1 Bia 4 2 3 Lima 0", "3 Quito 2 1 Eva 9 1 Gil 6 1 Ivo 2 2 0"],
        {
            ('print("Our pupils")', "pass"): PASSES,
            (PUPIL, "print(name, '-', marks[name])", "Our pupils", "== Class =="): PASSES,
            ('"Loud:", ', ""): PASSES,
            ("No pupils", "Error: the class is empty"): PASSES,
            ('print("Saved")', ""): REVIEW,
            ('print("No pupils")', "pass"): REVIEW,
            (".upper()", ""): UNCLEAR,
            ("in marks:", "in sorted(marks):"): WRONG,
            (PUPIL, "print(name)"): WRONG,
        },
    ),
    "ledger": (
        "compare_answers",
        LEDGER,
        ["s i 900 o 120 o 600 s q", "i 50 o 80 o 20 s q", "s o 10 i 800 o 700 o 15 s q"],
        {
            ("Refused: the balance is not sufficient", "Insufficient balance"): PASSES,
            (' or ["No entries yet"]', ""): REVIEW,
            (
                "-500",
                "-900",
                "append(amount)",
                "append(amount); print('Done. Your balance is', sum(entries))",
            ): "“o”, “600”",
        },
    ),
    "tables": (
        "compare_answers",
        TABLES,
        ["3 -1", "7 12 -5", "9 4 15 -2"],
        {('n, "x", times', 'times, "*", n'): PASSES, ("range(1, 5)", "range(1, 4)"): WRONG},
    ),
    "series": (
        "compare_answers",
        SERIES,
        ["1 3 0", "5 7 2 0", "20 4 3 5 0"],
        {
            ('"pause"', '"PAUSE"'): PASSES,
            (" -> ", " - "): PASSES,
            (" -> ", "...\\n"): PASSES,
            ("*range(term,", "*range(term + gap,"): WRONG,
        },
    ),
    "sorting": (
        "compare_answers",
        SORTING,
        ["7 y 4 n", "10 y 41 y 16 n", "30 y 7 y 13 y 50 n", "8 y 21 n"],
        {
            ("Sorted:", "In order they are", "Even:", "The even ones:"): PASSES,
            ('print("Sorted', 'print("You typed", values)\nprint("Sorted'): PASSES,
            ("sorted(values)", "values"): "not the",
            ("for value in values if", "for value in values[1:] if"): "not the",
        },
    ),
    "census": (
        "compare_answers",
        CENSUS,
        [
            "Ana 15 0 y Rui 40 900 n",
            "Leo 61 2000 y Eva 33 1500 n",
            "Gil 9 0 y Bia 70 3000 y Ivo 20 5 y Lu 30 7 n",
        ],
        {
            (
                '"Over 18 years:", ',
                "",
                "in people))\nprint(sum(",
                'in people), "adults")\nprint(sum(',
            ): PASSES,
            ("more than $1000", "over a thousand"): PASSES,
            ("[1])[0]", "[1])[0].upper()"): PASSES,
            ("max(people", "min(people"): "not the",
        },
    ),
    "orders": (
        "compare_answers",
        ORDERS,
        ["3 4 0", "7 9 11 0", "20 0"],
        {(ORDERS, f"{ORDERS}print('To pay:', total)"): PASSES, ("total +=", "total ="): WRONG},
    ),
    "a sum": (
        "compare_answers",
        SUMMING,
        ["3 4 0", "7 9 11 0", "20 5 0"],
        {
            (SUMMING, ORDERS): PASSES,
            (SUMMING, changed(ORDERS, "total +=", "total =")): "not the",
            ("total = 0", "total = 0; input('Your name? ')"): UNCLEAR,
            ("total = 0", "total = 2 * int(input('The first one: '))"): "not the",
        },
    ),
    "door": (
        "compare_answers",
        DOOR,
        ["1 2 0", "2 1 1 0"],
        {
            ("Door opened", "You opened it"): PASSES,
            ("Door opened", "Door ajar"): REVIEW,
            ('== "1"', '== "2"'): WRONG,
        },
    ),
}
QUICK = ("till", "till, exactly", "tables", "sorting")


def outcome_of(judgement, wanted):
    """What the student gets, or `wanted` if the failure's sentence holds it."""
    verdict = judgement.verdicts[1]
    if verdict.status == "passed":
        return PASSES
    if judgement.review or verdict.is_doubtful:
        return REVIEW if verdict.other_words else UNCLEAR
    return wanted if wanted in verdict.finding.en else verdict.finding.en


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in EXERCISES]
)
def test_each_response_is_judged_where_it_happens(tmp_path, name):
    method, solution, cases, wanted = EXERCISES[name]
    keys = [[key.replace("_", " ") for key in case.split()] for case in cases]
    checks = f"from grader import *\nt = Assignment('t', file='s.py')\nt.{method}('c', {keys})"
    (tmp_path / "assignment.py").write_text(checks, encoding="utf-8")
    (tmp_path / "s.py").write_text(solution, encoding="utf-8")
    found = {}
    with Exercise(Settings(str(tmp_path))).judge as judge:
        judge.try_reference()
        for change, outcome in wanted.items():
            found[change] = outcome_of(judge.judge(submission(changed(solution, *change), "s.py")), outcome)
    assert found == wanted


def test_an_option_that_is_called_invalid_is_shown_at_the_line_that_says_so(judge, tmp_path):
    keys = [case.split() for case in TILL_CASES]
    checks = f"from grader import *\nt = Assignment('t', file='s.py')\nt.compare_answers('c', {keys})"
    (tmp_path / "assignment.py").write_text(checks, encoding="utf-8")
    (tmp_path / "s.py").write_text(TILL, encoding="utf-8")
    source = changed(
        TILL, '    if option == "a"', '    if option == "s": print("Invalid option")\n    if option == "a"'
    )
    (evidence,) = judge(str(tmp_path)).judge(submission(source, "s.py")).verdicts[-1].evidence
    assert evidence.actual == "Invalid option"
    assert evidence.location.line == 5
