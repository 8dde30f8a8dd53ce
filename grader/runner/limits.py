"""What one run of a program may use. Honest first-year work needs a small fraction of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    source_bytes: int = 256_000
    cpu_seconds: float = 0.5
    wall_seconds: float = 20  # only a backstop, for a program that waits without using the CPU
    memory_mb: int = 256
    output_bytes: int = 64_000
    prompts: int = 500
    processes: int = 1
    scratch_mb: int = 16
