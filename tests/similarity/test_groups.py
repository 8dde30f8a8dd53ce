import random
import re

import pytest

from grader.similarity.groups import find_copies
from grader.similarity.traits import Given
from tests.similarity import invented
from tests.similarity.invented import class_of, compared, groups_of, program


@pytest.mark.parametrize(
    "name", ["one_function", "reordered", "renamed", "reworded", "reformatted", "broken"]
)
def test_each_disguise_alone_is_seen_through(name):
    texts = class_of(15)
    disguised = getattr(invented, name)(texts["s003"], random.Random(1))
    assert disguised != texts["s003"]
    assert groups_of(texts | {"z": disguised}) == [["s003", "z"]]


@pytest.mark.parametrize("size", [2, 3, 8, 60])
def test_those_who_share_only_the_courses_idioms_are_not_similar(size):
    assert groups_of(class_of(size)) == []


def test_a_class_of_two_with_one_file_is_a_group():
    assert groups_of({"a": program(1), "b": program(1)}) == [["a", "b"]]


def test_a_source_that_a_third_of_the_class_took_is_one_group():
    chance = random.Random(2)
    takers = {
        f"z{number:02}": invented.reworded(invented.renamed(program(7), chance), chance)
        for number in range(25)
    }
    assert groups_of(class_of(50) | takers) == [list(takers)]


def test_starter_code_and_the_statements_code_are_discounted():
    starter = invented.function(random.Random(3), "desenhar") + invented.function(random.Random(4), "salvar")
    texts = class_of(12)
    texts |= {name: starter + texts[name] for name in ("s001", "s002")}
    assert groups_of(texts) == [["s001", "s002"]]
    assert groups_of(texts, Given(starters=[starter])) == []
    assert groups_of(texts, Given(f"Use isto:\n\n```python\n{starter}```\n")) == []


def test_a_function_that_everyone_has_is_discounted_though_nobody_declared_it():
    starter = invented.function(random.Random(3), "desenhar")
    assert groups_of({name: starter + text for name, text in class_of(12).items()}) == []


def test_a_teams_members_are_not_similar_to_each_other_but_an_outsider_is():
    texts, teams = class_of(8) | {"x": program(1), "y": program(1)}, {"x": "t1", "y": "t1"}
    assert groups_of(texts, teams=teams) == []
    assert groups_of(texts | {"z": program(1)}, teams=teams) == [["x", "y", "z"]]


def test_a_short_exercise_flags_nobody_and_says_so():
    text = "# feito às pressas na biblioteca\nn = int(input())\nif n % 2 == 0:\n    print('par')\n"
    found = find_copies("par", [compared(name, text) for name in "abc"], Given())
    assert (found.groups, found.too_short) == ((), ("par",))


def test_a_shared_comment_alone_links_nobody():
    remark = "".join(f"# lembrete {word} que a monitora deixou no quadro\n" for word in "abcdefgh")
    texts = class_of(12)
    assert groups_of(texts | {name: remark + texts[name] for name in ("s001", "s002")}) == []


def test_other_sources_join_a_student_and_never_only_each_other():
    students = [compared(name, text) for name, text in class_of(8).items()]
    old = [compared("old/a", program((0, 2)), ids=()), *(compared(name, program(9), ids=()) for name in "bc")]
    (group,) = find_copies("", students, Given(), old).groups
    assert [member.name for member in group.members] == ["s002", "old/a"]


def test_the_evidence_names_what_is_odd_and_matches_the_right_lines():
    odd = "# não mexer aqui senão quebra\nzebra_total = 1\nprint('Fim do campeonto')\nprint('Boa sorte a todos')\n"
    texts = class_of(12)
    texts |= {"s001": texts["s001"] + odd, "z": "\n\n" + texts["s001"].replace("v_a", "k") + odd}
    given = Given("Mostre `Boa sorte a todos` e `Fim do campeonato`.")
    (group,) = find_copies("", [compared(name, text) for name, text in texts.items()], given).groups
    (pair,) = group.pairs
    told = [oddity.en for oddity in pair.oddities]
    assert told == [
        "the comment “não mexer aqui senão quebra”",
        "the spelling “campeonto”",
        "the name zebra_total",
    ]
    assert len(pair.matches) == 3
    assert all(match.other == (match.one[0] + 2, match.one[1] + 2) for match in pair.matches)


def test_a_few_lines_count_only_towards_a_source_that_is_going_round():
    lines = program(7).split("\n")
    texts = class_of(40) | {"x": program(7), "z": program(8) + "\n".join(lines[:13])}
    assert groups_of(texts) == []
    assert groups_of(texts | {"x2": program(7), "x3": program(7)}) == [["x", "x2", "x3", "z"]]


def test_code_that_most_have_is_given_even_where_few_kept_all_of_it():
    chance = random.Random(5)
    parts = [invented.function(chance, f"dada{number}") for number in range(6)]
    texts = {name: "".join(chance.sample(parts, 5)) + text for name, text in class_of(7).items()}
    assert groups_of(texts) == []
    assert groups_of(texts | {"z": invented.renamed(texts["s002"], chance)}) == [["s002", "z"]]


ASKED = Given(asked=("ler", "calcular", "mostrar"))


def test_a_starter_that_is_most_of_every_program_is_given():
    starter = "".join(invented.function(random.Random(number), f"dada{number}") for number in range(12))
    assert groups_of({name: starter + text for name, text in class_of(10).items()}, ASKED) == []


def with_lines_added(text, chance):
    def added(match):
        numbers = " * ".join(chance.choices(["v_a", "v_b", "3", "7"], k=3))
        return match[0] + (f"\n    v_d = {numbers}" if chance.random() < 0.25 else "")

    return re.sub(r"(?m)^    v_.*", added, text)


def with_a_function_added(text, chance):
    return text + invented.function(chance, "main")


@pytest.mark.parametrize(("copiers", "honest"), [(4, 2), (18, 2), (15, 8)])
@pytest.mark.parametrize("disguise", [invented.renamed, with_lines_added, with_a_function_added])
@pytest.mark.parametrize("given", [Given(), ASKED], ids=["script", "functions"])
def test_a_solution_that_most_of_the_class_copied_is_not_given(copiers, honest, disguise, given):
    chance = random.Random(copiers)
    takers = {f"z{number:02}": disguise(program(7), chance) for number in range(copiers)}
    assert groups_of(class_of(honest) | takers, given) == [list(takers)]
