"""Times the grader beside check50 and Pedal, on the same programs. See docs/performance.md."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import median

import click
from classes import write_class
from measuring import Cost, Job, measure

from grader.core.settings import Settings
from grader.grading.problem_set import ProblemSet
from grader.intake import find_handins, open_handin
from grader.marking.scoring import mark_of
from grader.reports.html.student import student_page

HERE = Path(__file__).resolve().parent
GRADER = Path(sys.executable).with_name("grader")
CORES = len(os.sched_getaffinity(0))


def grading(folder: Path, jobs: int, cold: bool = True, searches: bool = False, backend: str = "") -> Cost:
    if cold:
        shutil.rmtree(folder.parent / "report", ignore_errors=True)
    command = [
        "env",
        f"GRADER_BACKEND={backend}",
        GRADER,
        "grade",
        folder,
        "--jobs",
        jobs,
        "--missing-cases" if searches else "--no-missing-cases",
    ]
    return measure((command, folder.parent)).each(len(os.listdir(folder)))


def row(name: str, costs: list[Cost]) -> Cost:
    walls, cpus = [cost.wall for cost in costs], [cost.cpu for cost in costs]
    middle = Cost(median(walls), median(cpus), max(cost.megabytes for cost in costs))
    spread = f"({min(walls):.3f}-{max(walls):.3f})"
    print(f"{name:<34}{middle.wall:8.3f} {spread:<16}{middle.cpu:7.3f}{middle.megabytes:7.0f}", flush=True)
    return middle


def ratio(name: str, above: list[float], below: list[float], target: str) -> None:
    spread = f"({min(above) / max(below):.2f}-{max(above) / min(below):.2f})"
    print(f"{name:<46}{median(above) / median(below):7.2f} {spread:<15} {target}")


def stages(folder: Path) -> None:
    """One process, one submission after another."""
    problem_set, spent = ProblemSet(Settings()), Counter[str]()
    exercise, run_info = problem_set.exercises[""], problem_set.run_info()

    def timed(stage: str, work, *args):
        started = time.perf_counter()
        result = work(*args)
        spent[stage] += time.perf_counter() - started
        return result

    handins = find_handins(folder, exercise.wanted).handins[:20]
    with exercise.judge as judge:
        judge.try_reference()
        for handin in handins:
            submission = timed("reading the files", open_handin, handin, exercise.wanted)
            started = time.process_time()
            judgement = timed("children, and waiting for them", judge.judge, submission)
            own = time.process_time() - started
            spent.update({"refereeing": own, "children, and waiting for them": -own})
            grade = mark_of(handin.id, handin.name, submission, judgement, run_info.rubric)
            timed("the page", student_page, grade, {"": submission.sources}, run_info)
    print("\nWhere a submission's time goes:")
    for stage, seconds in spent.most_common():
        print(f"  {stage:<32}{1000 * seconds / len(handins):6.1f} ms")


def compare(root: Path, peers: Path, repeats: int, sample: int) -> None:
    students = write_class(root / "class", 100)
    some = list(islice(students, 0, 20, 20 // sample))
    commands = {
        "check50": [peers / "check50", "--dev", HERE / "peers/check50_suite", "-o", "json"],
        "Pedal": [peers / "pedal", "grade", HERE / "peers/pedal_suite.py", "jogo_nim.py", "--threaded"],
        "grader check": [GRADER, "check", "jogo_nim.py"],
    }
    costs: dict[str, list[Cost]] = {}
    for name, command in commands.items():
        jobs: list[Job] = [(command, student) for student in some]
        measure(jobs[0])  # writes its bytecode, as an install would have
        costs[name] = [measure(job) for job in jobs]
        row(f"{name}, one run", costs[name])
        if name != "grader check":
            row(f"{name}, {CORES} at a time", [measure(*jobs, at_once=CORES).each(len(jobs))])
    measure((["env", "GRADER_BACKEND=wasm", GRADER, "doctor"], root))  # builds the sandbox
    for _ in range(repeats):
        costs.setdefault("wasm", []).append(grading(root / "class", 2, backend="wasm"))
        costs.setdefault("search", []).append(grading(root / "class", 2, searches=True))
        for name, jobs_at_once, cold in (("one", 1, True), ("two", 2, True), ("again", 2, False)):
            costs.setdefault(name, []).append(grading(root / "class", jobs_at_once, cold))
    for name, title in (
        ("one", "1 job"),
        ("two", "2 jobs"),
        ("wasm", "WebAssembly"),
        ("again", "nothing changed"),
        ("search", "missing cases"),
    ):
        row(f"grade 100, {title}", costs[name])
    wall = {name: [cost.wall for cost in measured] for name, measured in costs.items()}
    cpu = {name: [cost.cpu for cost in measured] for name, measured in costs.items()}
    print("\nRatio of medians (widest and narrowest pairing), and its target:")
    ratio("check50 run / our batch, wall", wall["check50"], wall["two"], "50 or more")
    ratio("check50 run / our batch in WebAssembly, wall", wall["check50"], wall["wasm"], "20 or more")
    ratio("Pedal run / our batch, CPU", cpu["Pedal"], cpu["two"], "1 or more")
    ratio("check50 run / grader check, wall", wall["check50"], wall["grader check"], "10 or more")
    ratio("first run / regrade, wall", wall["two"], wall["again"], "over 10")
    ratio("one job / two jobs, wall", wall["one"], wall["two"], "1.8 or more")
    waiting = 1 - median(cpu["check50"]) / median(wall["check50"])
    print(
        f"\ncheck50 waits for {waiting:.0%} of its time. We grade {3600 / median(wall['two']):,.0f} an hour."
    )
    stages(root / "class")


@click.command()
@click.option("--peers", type=Path, help="The bin folder of the peers' environment.")
@click.option("--repeats", default=3)
@click.option("--sample", default=10, help="How many of the 20 programs each single run is timed on.")
@click.option("--scale", multiple=True, type=int, help="Time only classes of these sizes.")
def main(peers: Path, repeats: int, sample: int, scale: tuple[int, ...]) -> None:
    print(f"{'Seconds a submission':<34}{'wall':>8} {'(range)':<16}{'CPU':>7}{'MB':>7}")
    with tempfile.TemporaryDirectory() as temporary:
        for size in scale:
            write_class(Path(temporary, str(size)), size)
            row(f"grade {size}, {CORES} jobs", [grading(Path(temporary, str(size)), CORES)])
        if not scale:
            compare(Path(temporary), peers.resolve(), repeats, sample)


if __name__ == "__main__":
    main()
