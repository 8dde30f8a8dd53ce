"""Reading a form's fields. A refusal names the field."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from werkzeug.datastructures import FileStorage

from grader.core.errors import InputError
from grader.core.files import write_whole
from grader.core.texts import LANGUAGES, Text
from grader.core.texts.numbers import number_text, typed_number
from grader.web.refusals import Refusal, say

Form = Mapping[str, str]


@contextmanager
def refusing_the_file(field: str, file: Path) -> Iterator[None]:
    """Turns an error in a dropped file into a refusal, which calls the file by its name alone."""
    try:
        yield
    except InputError as error:
        reason = Text(*(error.text.get(code).replace(str(file), file.name) for code in LANGUAGES))
        raise Refusal("file", field, label=say(f"start.{field}"), reason=reason) from None


def saved_upload(upload: FileStorage, folder: Path) -> Path:
    """Returns where it is. It keeps its name, which is a lone student's id."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", upload.filename or "")[-1]).strip(". ")
    file = folder / (name[-100:] or "upload")
    write_whole(file, upload.read())
    return file


def number_in(form: Form, name: str, label: Text, most: Decimal) -> Decimal:
    """Returns the number in that field, which a refusal calls by the `label`."""
    typed = form.get(name, "").strip()
    number = typed_number(typed) if len(typed) < 20 and "e" not in typed.lower() else None
    if number is None or not 0 <= number <= most:
        raise Refusal(
            "number" if typed else "no-number", name, label=label, typed=typed, most=number_text(most)
        )
    return abs(number)
