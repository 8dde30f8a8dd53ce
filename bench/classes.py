"""The class that the benchmarks grade."""

from itertools import cycle
from pathlib import Path

HERE = Path(__file__).resolve().parent


def write_class(folder: Path, size: int) -> list[Path]:
    """The example class over and over, loops and crashes included, each copy made distinct."""
    examples = sorted((HERE.parent / "submissions_example/nim").rglob("*.py"))
    students = [folder / f"s{number:04}" for number in range(size)]
    for student, example in zip(students, cycle(examples), strict=False):
        student.mkdir(parents=True)
        (student / "jogo_nim.py").write_bytes(
            example.read_bytes() + f"\nmatricula = {student.name!r}\n".encode()
        )
    return students
