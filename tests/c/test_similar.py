import random
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from grader.core.results import Compared, SourceFile
from grader.languages import LANGUAGES
from grader.runner.backends.wasm.c_text import as_windows_bytes, new_decoder
from grader.runner.c.sources import as_compiled, with_wide_long
from grader.similarity.groups import find_copies
from grader.similarity.traits import Given

C = LANGUAGES["c"]
PIECES = [
    *"{}();\"'\\\n#=<é",
    "long",
    " ",
    "/*",
    "*/",
    "//",
    "int f",
    "def",
    "%ld",
    "printf",
    "1L",
    "#define ",
]
SOURCES = st.lists(st.sampled_from(PIECES)).map("".join)


def program(seed):
    chance = random.Random(seed)

    def value():
        return (
            f"{chance.choice('abn')}x {chance.choice('+-*%')} {chance.choice(['ax', 'bx', '1', '2', '10'])}"
        )

    functions = []
    for number in range(3):
        forms = ["ax = {};", "if ({} > bx) {{ bx += {}; }}", "while (nx < {}) {{ nx++; }}", "bx = abs({});"]
        body = [chance.choice(forms).format(value(), value()) for _ in range(8)]
        functions.append(
            "\n    ".join([f"int passo{number}x(int nx) {{", "int ax = 0, bx = 1;", *body, "return bx;\n}"])
        )
    return "#include <stdio.h>\n\n" + "\n\n".join(functions) + "\n"


DISGUISES = {
    "renamed": lambda text: re.sub(r"(\w+)x\b", r"meu_\1", text),
    "reformatted": lambda text: re.sub(r"\{ (.*?;) \}", r"\n  \1 // feito", text),
    "reordered": lambda text: "\n\n".join(reversed(text.split("\n\n"))),
    "with prints": lambda text: text.replace("return", 'printf("b = %d\\n", bx); return'),
    "broken": lambda text: text.replace(";", "", 2).replace("}", "", 1),
}


def groups(texts, starters=()):
    programs = [
        Compared(id, (id,), (SourceFile("p.c", text, id, language="c"),)) for id, text in texts.items()
    ]
    found = find_copies("", programs, Given(starters=starters, language=C))
    return [sorted(member.name for member in group.members) for group in found.groups]


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_is_seen_through_and_nobody_else_is_grouped(disguise):
    texts = {f"s{seed}": program(seed) for seed in range(15)}
    copy = DISGUISES[disguise](texts["s3"])
    assert copy != texts["s3"]
    assert groups(texts | {"z": copy}) == [["s3", "z"]]


def test_starter_code_is_discounted():
    texts = {f"s{seed}": program(seed) for seed in range(10)}
    texts |= {id: program(99) + texts[id] for id in ("s1", "s2")}
    assert groups(texts) == [["s1", "s2"]]
    assert groups(texts, [program(99)]) == []


@given(SOURCES)
def test_any_text_is_read_and_its_lines_exist(text):
    assert all(1 <= line <= text.count("\n") + 1 for line in C.tokens(text).lines)


@given(SOURCES)
def test_no_change_of_a_source_moves_a_line_and_a_long_is_widened_once(text):
    wide = with_wide_long(text)
    assert with_wide_long(wide) == wide
    assert wide.count("\n") == as_compiled(text).count(b"\n") == text.count("\n")


@given(st.text("aZ 1\náéíóúãõçÁÉÇÃºª°üä£“”—€😀"))
def test_what_a_program_echoes_is_what_was_typed(text):
    assume(not re.search("[À-ÿ][ªº°]", text))  # those bytes may be UTF-8 too, and no word has them
    assert new_decoder().decode(as_windows_bytes(text), final=True) == text
