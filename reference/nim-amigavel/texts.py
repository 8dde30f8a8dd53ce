"""This assignment's own sentences."""

from pathlib import Path

from grader import Catalogue, Diagnosis, Failure, Run

say = Catalogue(Path(__file__).with_name("messages"))


def cause(name: str) -> Diagnosis:
    return Diagnosis(name, say(f"why.{name}"), title=say(f"cause.{name}"))


def failure(key: str, run: Run, /, **slots: object) -> Failure:
    """What follows a dot in `key` chooses among the findings of one fault."""
    return Failure(say(f"saw.{key}", **slots), run, diagnosis=cause(key.partition(".")[0]))
