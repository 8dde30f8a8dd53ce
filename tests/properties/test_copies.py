import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.python.tokens import read
from grader.similarity.traits import Given, traits_of
from tests.similarity import invented

# In an order in which each can follow the one before.
DISGUISES = [
    invented.one_function,
    invented.reordered,
    invented.renamed,
    invented.reworded,
    invented.reformatted,
    invented.broken,
]


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(range(len(DISGUISES))), min_size=1))
def test_a_disguised_program_is_found_with_its_source_and_nobody_else(seed, chosen):
    texts, chance = invented.class_of(30, seed), random.Random(seed)
    text = texts["s000"]
    for number in sorted(chosen):
        text = DISGUISES[number](text, chance)
    assert invented.groups_of(texts | {"z": text}) == [["s000", "z"]]


@given(st.lists(st.sampled_from([*"'\"\\\n#([)x1 \ud800", '"""', "print", "def "])).map("".join))
def test_any_text_is_read_and_its_lines_exist(text):
    reading = read(text)
    assert all(1 <= line <= text.count("\n") + 1 for line in reading.lines)
    assert len(traits_of(text, Given()).runs) <= len(reading.words)
