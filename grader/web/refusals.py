"""Why the desk did not do what was asked, in the teacher's language."""

from __future__ import annotations

from grader.core.texts import OwnCatalogue

say = OwnCatalogue("desk")


class Refusal(Exception):
    status = 400

    def __init__(self, key: str, **slots: object) -> None:
        self.text = say(f"refused.{key}", **slots)
        super().__init__(self.text.en)


class Conflict(Refusal):
    """What the page showed is no longer what the file holds."""

    status = 409
