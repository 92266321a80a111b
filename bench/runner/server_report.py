"""Prints the servers' figures, and holds them to their targets."""

from runner import MEGABYTE
from runner.servers import Comparison, Trial
from runner.tables import print_figures_heading, print_row, print_target, print_targets_heading

LEAST_RATIOS = {"kv_server": 0.8, "http_server": 1.0}
MAX_GROWTH = 1.25


def print_heading() -> None:
    costs = ["Withy CPU µs", "Peer CPU µs", "Withy MB", "Peer MB"]
    print_figures_heading("Load", "Withy req/s", "Peer req/s", "Ratio", *costs)


def print_comparison(row: Comparison) -> None:
    for trial in row.trials:
        sides = (trial.withy, trial.peer)
        print_row(
            f"`{row.name}`",
            trial.load,
            *(f"{max(side.rates):,.0f}" for side in sides),
            f"{trial.ratio:.2f}",
            *(f"{min(side.cpu_per_request) * 1e6:.2f}" for side in sides),
            *(str(side.peaks[-1] // MEGABYTE) for side in sides),
        )


def _late_growth(trial: Trial) -> float:
    peaks = trial.withy.peaks
    return peaks[-1] / peaks[(len(peaks) - 1) // 2]


def print_summary(rows: list[Comparison]) -> None:
    print_targets_heading()
    for row in rows:
        least, worst = LEAST_RATIOS[row.name], min(trial.ratio for trial in row.trials)
        target = f"`{row.name}` at least {least} of {row.peer}'s rate"
        print_target(target, f"{worst:.2f}", worst >= least)
        if len(row.trials[0].withy.peaks) > 1:
            growth = max(map(_late_growth, row.trials))
            target = f"Its peak memory at most {MAX_GROWTH} times that halfway through"
            print_target(target, f"{growth:.2f}", growth <= MAX_GROWTH)
