"""Uses every public name, as an assignment written against the first release would."""

from pathlib import Path

from grader import (
    Assignment, Blocked, Call, Case, Catalogue, Comparison, Diagnosis, Dialogue, Failure, Message, Run, Student, Text, fold,
)

say = Catalogue(Path(__file__).with_name("messages"))
a = Assignment(
    "dobro",
    file="dobro.py",
    title=Text(pt="O dobro", en="Doubling"),
    other_file_names=["double.py"],
    functions=["dobro"],
    data=["saudacao.txt"],
    sample_runs=[[2]],
    language="pt",
)


def squares(comparison: Comparison) -> bool:
    return comparison.value == comparison.args[0] ** 2 != comparison.expected


a.compare_function("small", "dobro", [1, (2,), Case((3,), keys=[])], points=2, diagnoses=[Diagnosis("squares", say("squares"), squares)])
a.compare_function("drawn", "dobro", lambda chance: [chance.uniform(3, 9)], tolerance=1e-6, needs=["small"], hidden=True)
a.compare_function("negative", "dobro", [-1], raises=[ValueError], changes_arguments=False, prints=False, points=0)
a.compare_dialogue("script", [[2]], title="O programa inteiro")


def supply(call: Call) -> None:
    call.supply(99)


@a.check("uses-it", points=1, title=Text(pt="Usa a função"))
def uses_it(student: Student) -> Run:
    if not student.passed("script"):
        raise Blocked("script")
    dialogue: Dialogue
    with student.talk(watch=["dobro"], wrap={"dobro": supply}) as dialogue:
        if dialogue.waiting and "99" not in fold(dialogue.type(student.random("key").randint(1, 9))):
            raise Failure("Não usa a função.", dialogue.run, expected="99", actual=dialogue.screen)
        return dialogue.run


def greeting(program: Student) -> list[Message]:
    run = program.run([2])
    return [Message(("greeting",), (run.screens[0].splitlines()[0],), run)]


@a.check("text", points=1)
def text(student: Student) -> Run | None:
    return student.compare_wording(lambda program: program.once(greeting))
