"""Prints the collector's figures, and holds them to their targets."""

from statistics import geometric_mean

from runner import MEGABYTE
from runner.collector import BrowserComparison, Comparison, cpu_seconds
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
)

MAX_MEAN_RATIO = 0.5
MAX_RATIO = 1.0
MAX_BROWSER_MEMORY_RATIO = 1.5


def print_heading() -> None:
    times = ["libwgc ms", "Boehm ms", "inline ms", "Ratio"]
    print_figures_heading(*times, "Pauses", "Longest pause ms", "MB")


def print_comparison(row: Comparison) -> None:
    pair = (row.wgc, row.boehm)
    print_row(
        f"`{row.name}`",
        *(f"{side.seconds * 1000:.0f}" for side in (row.wgc, row.boehm_calls, row.boehm_inline)),
        f"{row.ratio:.2f}",
        " / ".join(str(side.pauses) for side in pair),
        " / ".join(f"{side.longest_us / 1000:.2f}" for side in pair),
        " / ".join(f"{side.peak_bytes / MEGABYTE:.1f}" for side in pair),
    )


def print_summary(rows: list[Comparison]) -> None:
    mean = geometric_mean(row.ratio for row in rows)
    worst, name = max((row.ratio, row.name) for row in rows)
    print_targets_heading()
    print_target(f"Mean ratio at most {MAX_MEAN_RATIO}", f"{mean:.2f}", mean <= MAX_MEAN_RATIO)
    print_target(f"No ratio over {MAX_RATIO}", f"{worst:.2f} (`{name}`)", worst <= MAX_RATIO)


def print_browser_heading() -> None:
    print_figures_heading("libwgc s", "Boehm s", "libwgc MB", "Boehm MB")


def print_browser_comparison(row: BrowserComparison) -> None:
    pair = (row.wgc, row.boehm)
    seconds = (f"{cpu_seconds(side):.2f}" for side in pair)
    print_row("`w3m`", *seconds, *(megabytes(side.highest_peak) for side in pair))


def print_browser_summary(rows: list[BrowserComparison]) -> None:
    ratio = rows[0].wgc.highest_peak / rows[0].boehm.highest_peak
    target = f"The same text in at most {MAX_BROWSER_MEMORY_RATIO} times the memory"
    print_targets_heading()
    print_target(target, f"{ratio:.2f}", ratio <= MAX_BROWSER_MEMORY_RATIO)
