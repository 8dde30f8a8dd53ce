"""Variations of any cases are new, repeatable, of the same form, and can be written down and read back."""

import copy

from hypothesis import given
from hypothesis import strategies as st

from grader import Case
from grader.checks.assignment.added_cases import (
    ADDED,
    SettledCase,
    case_text,
    read_settled_cases,
    with_entries,
)
from grader.checks.assignment.variations import variations
from grader.checks.assignment.varied import in_full

texts = st.text(max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(texts, inner, max_size=2)
    ),
    max_leaves=5,
)
keys = st.lists(st.text("ab 1-./{", max_size=5), max_size=3)
cases = st.builds(Case, st.tuples(values), keys, files=st.dictionaries(st.just("a.txt"), texts))


@given(st.lists(cases, min_size=1, max_size=3))
def test_variations_are_new_repeatable_and_keep_the_form_of_the_given_cases(given_cases):
    before = copy.deepcopy(given_cases)
    found = variations(given_cases, 4)
    assert given_cases == before
    assert found == variations(given_cases, 4)
    assert len(found) <= 4
    for case, _ in found:
        assert case_text(case) not in map(case_text, given_cases)
        assert len(case.args) == 1
        assert set(case.files) <= {"a.txt"}
        assert not any("\n" in key for key in case.keys)


@given(cases)
def test_a_case_that_is_written_in_the_file_is_read_back_the_same(tmp_path_factory, case):
    file = tmp_path_factory.getbasetemp() / "added-cases.toml"
    file.write_text(with_entries("# mine", [SettledCase(ADDED, "c", case_text(case))]), encoding="utf-8")
    (read,) = read_settled_cases(file)
    assert case_text(in_full(read.text)) == case_text(case)
    assert in_full(read.text).args == case.args


def test_steps_keep_their_braces_and_vary_their_values():
    found = [steps for steps, _ in variations([("d = Bag({'a': 1})", "d.add(2) == {1}")], 20)]
    assert len(found) == 20
    assert len({step for steps in found for step in steps if step.endswith(") == {1}")}) > 2
    for steps in found:
        compile("\n".join(steps), "", "exec")


def test_a_value_unlike_any_of_the_teachers_is_strange():
    strangeness = {case.args[0]: n for case, n in variations([Case((3,)), Case((8,))], 30)}
    assert strangeness[4] == 0
    assert strangeness[0] == 1
    assert strangeness[-3] == 1


def test_an_empty_list_is_tried_however_many_usual_variations_there_are():
    found = variations([Case(([1, 1, 1, 2, 3],)), Case(([1, 5, 1, 1, 3, 2],))], 20)
    assert ([],) in [case.args for case, _ in found]
