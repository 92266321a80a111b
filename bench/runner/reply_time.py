"""Measures an actor's reply times beside three neighbours, and prints the figures."""

from dataclasses import dataclass
from pathlib import Path

from harness import Failure
from runner import MEGABYTE
from runner.sides import Side, take_turns, withy_program
from runner.tables import print_figures_heading, print_row, print_target, print_targets_heading
from runner.workloads import SCALING_FOLDER, Workload, build_withy

WORKLOAD = Workload(SCALING_FOLDER / "reply_time.wy")
THREADS = 2
LEAST_REQUESTS = 16_000
# A tree takes 32 KB.
TREES = {"idle": 0, "busy, small heap": 330, "busy, large heap": 33_000}
LARGE_HEAP_BYTES = 1024 * MEGABYTE
MAX_TAIL_RATIO = 2.0
# The program counts a reply's time from when its request was due, and from when it was sent.
ORIGINS = ("due", "sent")


@dataclass(frozen=True)
class Comparison:
    idle: Side
    usual: Side
    large: Side


def _least(side: Side, figure: str) -> int:
    """The best of the runs, each of which writes lines of a name and a number."""
    reports = (dict(line.split() for line in run.stderr.splitlines()) for run in side.runs)
    return min(int(report[figure]) for report in reports)


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    program = withy_program(build_withy(workload, build), THREADS)
    sides = [Side(program, [str(trees), str(LEAST_REQUESTS)]) for trees in TREES.values()]
    take_turns(sides, rounds)
    row = Comparison(*sides)
    if (live := _least(row.large, "live_bytes")) < LARGE_HEAP_BYTES:
        raise Failure(f"the large heap holds only {live // MEGABYTE} MB, so it needs more trees")
    return row


def print_heading() -> None:
    print(f"Microseconds until an actor replies, on {THREADS} threads, beside a neighbour.")
    print()
    since_due = ["Median since due", "99.9%", "Worst"]
    print_figures_heading("Neighbour", "Live MB", *since_due, "Median since sent", "99.9%", "Worst")


def print_comparison(row: Comparison) -> None:
    figures = [f"{origin}_{rank}" for origin in ORIGINS for rank in ("median", "tail", "worst")]
    for neighbour, side in zip(TREES, (row.idle, row.usual, row.large)):
        print_row(
            f"`{WORKLOAD.name}`",
            neighbour,
            str(_least(side, "live_bytes") // MEGABYTE),
            *(f"{_least(side, figure) / 1000:,.1f}" for figure in figures),
        )


def print_summary(rows: list[Comparison]) -> None:
    (row,) = rows
    print_targets_heading()
    for origin in ORIGINS:
        ratio = _least(row.large, f"{origin}_tail") / _least(row.usual, f"{origin}_tail")
        target = f"99.9% since {origin}, large heap over small: at most {MAX_TAIL_RATIO:g}"
        print_target(target, f"{ratio:.2f}", ratio <= MAX_TAIL_RATIO)
