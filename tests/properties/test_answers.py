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


sessions = st.lists(st.lists(st.integers(0, 99), min_size=1, max_size=5), min_size=2, max_size=3)


def till(amounts, sentence="Total: {}", status="", slip=None):
    """Adds each amount, or shows the total for a 0. With `slip`, the total is wrong at that key."""
    events, total = [], 0
    for amount in [*amounts, 7, 0, None]:
        events.append(Event("output", status.format(total) + "[a]dd [s]how [q]uit: "))
        events.append(Event("typed", {None: "q", 0: "s"}.get(amount, "a")))
        if amount:
            total += amount
            events += [Event("output", "Amount: "), Event("typed", str(amount))]
        elif amount == 0:
            is_slip = sum(event.kind == "typed" for event in events) == slip
            events.append(Event("output", sentence.format(total + 1000 * is_slip, key="you") + "\n"))
    return Run(None, (), "returned", tuple(events))


statuses = st.sampled_from(["", "Total: {}\n", "-----\nSo far, {}\n", "({}) "])


@given(sessions, sentences, statuses)
def test_a_menu_may_use_any_sentence_and_show_a_running_total(amounts, sentence, status):
    assert not any(faults([till(own, sentence, status) for own in amounts], list(map(till, amounts))))


@given(sessions, sentences, statuses, st.data())
def test_a_wrong_response_is_placed_at_its_command(amounts, sentence, status, data):
    references = list(map(till, amounts))
    slip = data.draw(st.sampled_from([at for at, key in enumerate(references[0].typed, 1) if key == "s"]))
    students = [till(own, sentence, status, None if at else slip) for at, own in enumerate(amounts)]
    assert faults(students, references)[0]._evidence[0].screen == slip


@given(st.lists(st.text("01,.-e+ #\nanão:", max_size=12), min_size=12, max_size=12))
def test_any_dialogue_is_judged_and_a_reference_agrees_with_itself(texts):
    def talk(keys, replies):
        events = [Event("output", "1 or 2? ")]
        for key, reply in zip(keys, replies, strict=False):
            events += [Event("typed", key), Event("output", reply + "\n1 or 2? ")]
        return Run(None, (), "returned", tuple(events))

    references = [talk("121", texts), talk("2x2", texts[3:])]
    assert len(faults([talk("121", texts[6:]), talk("2x2", texts[9:])], references)) == 2
    assert not any(faults(references, references))
