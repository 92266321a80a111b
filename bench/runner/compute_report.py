"""Prints the compute workloads' figures, and holds them to their targets."""

from statistics import geometric_mean

from runner.compute import Comparison
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
)

MAX_MEAN_TIME_RATIO = 1.5
MAX_TIME_RATIO = 2.5
MAX_MEAN_MEMORY_RATIO = 3.0
MIN_SPEED_UP = 1.5


def print_heading() -> None:
    seconds = ["Withy user s", "system s", "C user s", "system s", "Time ratio"]
    memory = ["Withy MB", "C MB", "Memory ratio"]
    print_figures_heading(*seconds, *memory, "Speed-up on 2 threads")


def print_comparison(row: Comparison) -> None:
    sides = (row.withy, row.c)
    print_row(
        f"`{row.name}`",
        *(f"{seconds:.2f}" for side in sides for seconds in (side.user, side.system)),
        f"{row.time_ratio:.2f}",
        *(megabytes(side.lowest_peak) for side in sides),
        f"{row.memory_ratio:.2f}",
        f"{row.speed_up:.2f}" if row.speed_up else "",
    )


def print_summary(rows: list[Comparison]) -> None:
    time = geometric_mean(row.time_ratio for row in rows)
    memory = geometric_mean(row.memory_ratio for row in rows)
    print_row("Geometric mean", "", "", "", "", f"{time:.2f}", "", "", f"{memory:.2f}", "")
    print_targets_heading()
    is_fast = time <= MAX_MEAN_TIME_RATIO
    print_target(f"Mean time ratio at most {MAX_MEAN_TIME_RATIO}", f"{time:.2f}", is_fast)
    worst, name = max((row.time_ratio, row.name) for row in rows)
    measured = f"{worst:.2f} (`{name}`)"
    print_target(f"No time ratio over {MAX_TIME_RATIO}", measured, worst <= MAX_TIME_RATIO)
    is_lean = memory <= MAX_MEAN_MEMORY_RATIO
    print_target(f"Mean memory ratio at most {MAX_MEAN_MEMORY_RATIO}", f"{memory:.2f}", is_lean)
    if speed_ups := [(row.speed_up, row.name) for row in rows if row.speed_up]:
        least, name = min(speed_ups)
        measured = f"{least:.2f} (`{name}`)"
        print_target(f"Each speed-up at least {MIN_SPEED_UP}", measured, least >= MIN_SPEED_UP)
