"""Wording and formats never change what compare_answers finds, and a changed result always does."""

from hypothesis import given
from hypothesis import strategies as st

from grader.checks.compare.answers.scripts import ScriptKey
from grader.core.results import Event
from grader.runner.run import Run

KEYS = ("1001", "1002", "1003")
results = st.lists(
    st.lists(st.integers(-999, 999), min_size=1, max_size=4), min_size=3, max_size=3, unique_by=tuple
)
sentences = st.sampled_from(
    ["{}", "Resultado: {}", "Para {key}, temos: {}.", "Bom dia!\nDeu {}\nTchau", "=> [{}]"]
)
formats = st.sampled_from(["{}", "{:.1f}", "{:.3f}", "{:6}"])


def printed(key, text):
    return Run(
        None, (), "returned", (Event("output", "n? "), Event("typed", key), Event("output", text + "\n"))
    )


def runs(answers, sentence="{}", form="{}"):
    lines = (", ".join(map(form.format, values)) for values in answers)
    return [printed(key, sentence.format(line, key=key)) for key, line in zip(KEYS, lines, strict=True)]


def faults(students, references):
    return ScriptKey(references, None, False).failures(students, references)


@given(results, sentences, formats, sentences, formats)
def test_any_sentence_and_format_will_do(answers, sentence, form, own_sentence, own_form):
    assert not any(faults(runs(answers, own_sentence, own_form), runs(answers, sentence, form)))


@given(results, sentences, sentences, st.sampled_from(["change", "add", "drop"]))
def test_one_wrong_number_fails_its_case(answers, sentence, own_sentence, slip):
    first = answers[0]
    slipped = {"change": [first[0] + 1, *first[1:]], "add": [*first, 7], "drop": first[:-1]}[slip]
    assert faults(runs([slipped, *answers[1:]], own_sentence), runs(answers, sentence))[0]


@given(st.lists(st.text("01,.-e+ #\nanão", max_size=30), min_size=6, max_size=6))
def test_any_output_is_judged_and_a_reference_agrees_with_itself(texts):
    references = [printed(key, text) for key, text in zip(KEYS, texts, strict=False)]
    assert (
        len(faults([printed(key, text) for key, text in zip(KEYS, texts[3:], strict=True)], references)) == 3
    )
    assert not any(faults(references, references))
