"""This assignment's own sentences."""

from pathlib import Path

from grader import Catalogue, Diagnosis, Failure, Run

say = Catalogue(Path(__file__).with_name("messages"))


def failure(name: str, run: Run, /, **slots: object) -> Failure:
    return Failure(say(f"saw.{name}", **slots), run, diagnosis=Diagnosis(name, say(f"why.{name}")))
