"""Measures Withy against itself, with forks or with more live data, and prints the figures."""

from dataclasses import dataclass
from pathlib import Path

from runner.sides import Side, take_turns, withy_program
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
    user_and_system,
)
from runner.workloads import SCALING_FOLDER, Workload, build_withy

FORK_COST = [Workload(SCALING_FOLDER / name) for name in ("fib.wy", "fib_every_call.wy")]
LIVE_DATA = [Workload(SCALING_FOLDER / name) for name in ("live_map.wy", "live_trees.wy")]
GROWTH = 10
MAX_FORK_RATIO = 1.5
MAX_GROWTH_RATIO = 12.0


@dataclass(frozen=True)
class Comparison:
    name: str
    change: str
    bound: float
    before: Side
    after: Side

    @property
    def ratio(self) -> float:
        """With system time, since fetching pages is part of what live data costs."""
        return self.after.cpu / self.before.cpu


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    program = withy_program(build_withy(workload, build), threads=1)
    (size,) = workload.full_size.arguments
    if workload in FORK_COST:
        change, bound = "a fork at every call", MAX_FORK_RATIO
        before, after = Side(program, [size, "plain"]), Side(program, [size, "forked"])
    else:
        change, bound = f"{GROWTH} times the live data", MAX_GROWTH_RATIO
        before, after = Side(program, [size]), Side(program, [str(GROWTH * int(size))])
    take_turns([before, after], rounds, workload.full_size.last_line)
    return Comparison(workload.name, change, bound, before, after)


def print_heading() -> None:
    print("Withy against itself on one thread. The ratio is of user + system seconds.")
    print()
    print_figures_heading("With", "Before", "After", "Ratio", "MB before", "MB after")


def print_comparison(row: Comparison) -> None:
    sides = (row.before, row.after)
    print_row(
        f"`{row.name}`",
        row.change,
        *(user_and_system(side) for side in sides),
        f"{row.ratio:.2f}",
        *(megabytes(side.lowest_peak) for side in sides),
    )


def print_summary(rows: list[Comparison]) -> None:
    print_targets_heading()
    for row in rows:
        target = f"`{row.name}` with {row.change}: at most {row.bound:g} times the time"
        print_target(target, f"{row.ratio:.2f}", row.ratio <= row.bound)
