"""Prints the proof programs' figures, and holds them to their target."""

from statistics import median

from runner.proofs import Comparison
from runner.tables import print_figures_heading, print_row, print_target, print_targets_heading

MAX_MEDIAN_RATIO = 0.25


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f}"


def _print_figures(name: str, rows: list[Comparison]) -> None:
    """Each is the median over `rows`. Why3's are left out unless all have a twin."""
    cold = median(row.cold for row in rows)
    others = (median(row.cold_on_one_core for row in rows), median(row.warm for row in rows))
    peers = [row.why3 for row in rows if row.why3]
    peer = ["", ""]
    if len(peers) == len(rows):
        peer = [_milliseconds(median(peers)), f"{cold / median(peers):.2f}"]
    print_row(name, *map(_milliseconds, (cold, *others)), *peer)


def print_heading() -> None:
    print_figures_heading("Cold ms", "on one core", "Warm ms", "Why3 ms", "Ratio")


def print_comparison(row: Comparison) -> None:
    _print_figures(f"`{row.name}`", [row])


def print_summary(rows: list[Comparison]) -> None:
    groups = {
        "all programs": rows,
        "those that are proved": [row for row in rows if row.is_all_proved],
        "those with a twin": [row for row in rows if row.why3],
    }
    groups = {name: group for name, group in groups.items() if group}
    for name, group in groups.items():
        _print_figures(f"Median of {name}", group)
    if peers := [row.why3 for row in rows if row.why3]:
        print_targets_heading()
        for name, group in groups.items():
            ratio = median(row.cold for row in group) / median(peers)
            target = f"Cold median of {name} at most {MAX_MEDIAN_RATIO} of Why3's"
            print_target(target, f"{ratio:.2f}", ratio <= MAX_MEDIAN_RATIO)
