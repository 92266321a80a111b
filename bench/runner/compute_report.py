"""Prints the compute workloads' figures, and holds them to their targets."""

from collections.abc import Callable, Sequence
from statistics import geometric_mean

from runner.compute import Comparison
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
    user_and_system,
)

MAX_MEAN_TIME_RATIOS = {"C": 1.0, "OCaml": 0.7, "Go": 0.7}
MAX_TIME_RATIO = 1.3
MAX_MEAN_MEMORY_RATIO = 2.0
MIN_SPEED_UP = 1.8

Ratio = Callable[[Comparison, str], float]


def mean(rows: list[Comparison], ratio: Ratio, peer: str) -> float:
    return geometric_mean(ratio(row, peer) for row in rows)


def print_heading(peers: Sequence[str]) -> None:
    print("Seconds on one thread, as user + system. A ratio is of user time, Withy's over theirs.")
    print()
    print_figures_heading("Withy", *peers, *(f"Ratio to {peer}" for peer in peers))


def print_comparison(row: Comparison) -> None:
    print_row(
        f"`{row.name}`",
        *(user_and_system(side) for side in (row.withy, *row.peers.values())),
        *(f"{row.time_ratio(peer):.2f}" for peer in row.peers),
    )


def _print_means(label: str, rows: list[Comparison], ratio: Ratio, *after: str) -> None:
    peers = rows[0].peers
    means = (f"{mean(rows, ratio, peer):.2f}" for peer in peers)
    print_row(label, *[""] * (1 + len(peers)), *means, *after)


def _print_memory_and_speed_ups(rows: list[Comparison]) -> None:
    peers = rows[0].peers
    print()
    print("Peak memory in MB, and how much faster Withy is on two threads.")
    print()
    print_figures_heading("Withy", *peers, *(f"Ratio to {peer}" for peer in peers), "Speed-up")
    for row in rows:
        print_row(
            f"`{row.name}`",
            *(megabytes(side.lowest_peak) for side in (row.withy, *row.peers.values())),
            *(f"{row.memory_ratio(peer):.2f}" for peer in peers),
            f"{row.speed_up:.2f}" if row.speed_up else "",
        )
    _print_means("Geometric mean", rows, Comparison.memory_ratio, "")


def _print_targets(rows: list[Comparison]) -> None:
    print_targets_heading()
    for peer in rows[0].peers:
        time, bound = mean(rows, Comparison.time_ratio, peer), MAX_MEAN_TIME_RATIOS[peer]
        print_target(f"Mean time at most {bound} of {peer}'s", f"{time:.2f}", time <= bound)
    worst, name = max((row.time_ratio("C"), row.name) for row in rows)
    measured = f"{worst:.2f} (`{name}`)"
    print_target(f"No time over {MAX_TIME_RATIO} times C's", measured, worst <= MAX_TIME_RATIO)
    memory = mean(rows, Comparison.memory_ratio, "C")
    target = f"Mean memory at most {MAX_MEAN_MEMORY_RATIO} times C's"
    print_target(target, f"{memory:.2f}", memory <= MAX_MEAN_MEMORY_RATIO)
    if speed_ups := [(row.speed_up, row.name) for row in rows if row.speed_up]:
        least, name = min(speed_ups)
        measured = f"{least:.2f} (`{name}`)"
        print_target(f"Each speed-up at least {MIN_SPEED_UP}", measured, least >= MIN_SPEED_UP)


def print_summary(rows: list[Comparison]) -> None:
    _print_means("Geometric mean", rows, Comparison.time_ratio)
    _print_means("The same with system time", rows, Comparison.ratio_with_system_time)
    _print_memory_and_speed_ups(rows)
    _print_targets(rows)
