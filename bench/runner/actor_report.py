"""Prints the actor workloads' figures, and holds them to their targets."""

from statistics import geometric_mean

from runner import MEGABYTE
from runner.actors import Comparison
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
)

MAX_ERLANG_RATIO = 1.0
MAX_MEAN_GO_RATIO = 1.0
MAX_IDLE_ACTOR_BYTES = 400
FAN_IN_LIMIT_MEGABYTES = 64

GO_PASSES_A_POINTER = ("broadcast", "relay_tree")


def print_heading() -> None:
    seconds = ["Withy s", "Go s", "Erlang s", "start-up s"]
    memory = ["Withy MB", "Go MB", "Erlang MB"]
    print_figures_heading(*seconds, "Ratio to Go", "Ratio to Erlang", *memory)


def print_comparison(row: Comparison) -> None:
    times = (row.withy.wall, row.go.wall, row.erlang_seconds, row.erlang_start_up)
    print_row(
        f"`{row.name}`",
        *(f"{seconds:.3f}" for seconds in times),
        f"{row.go_ratio:.2f}",
        f"{row.erlang_ratio:.2f}",
        *(megabytes(side.highest_peak) for side in (row.withy, row.go, row.erlang)),
    )


def _print_erlang_target(rows: list[Comparison]) -> None:
    worst, name = max((row.erlang_ratio, row.name) for row in rows)
    target = f"No ratio to Erlang over {MAX_ERLANG_RATIO}"
    print_target(target, f"{worst:.2f} (`{name}`)", worst <= MAX_ERLANG_RATIO)


def _print_go_target(rows: list[Comparison]) -> None:
    ratios = [row.go_ratio for row in rows if row.name not in GO_PASSES_A_POINTER]
    if not ratios:
        return
    mean = geometric_mean(ratios)
    left_out = " and ".join(f"`{name}`" for name in GO_PASSES_A_POINTER)
    target = f"Mean ratio to Go at most {MAX_MEAN_GO_RATIO}, without {left_out}"
    print_target(target, f"{mean:.2f}", mean <= MAX_MEAN_GO_RATIO)


def _print_idle_target(costs: dict[str, float]) -> None:
    measured = f"{costs['Withy']:.0f} (Go {costs['Go']:.0f}, Erlang {costs['Erlang']:.0f})"
    is_small = costs["Withy"] <= MAX_IDLE_ACTOR_BYTES
    print_target(f"An idle actor at most {MAX_IDLE_ACTOR_BYTES} bytes", measured, is_small)


def _print_fan_in_target(peak: int) -> None:
    is_bounded = peak < FAN_IN_LIMIT_MEGABYTES * MEGABYTE
    print_target(f"`fan_in` under {FAN_IN_LIMIT_MEGABYTES} MB", megabytes(peak), is_bounded)


def print_summary(rows: list[Comparison]) -> None:
    go_mean = geometric_mean(row.go_ratio for row in rows)
    erlang_mean = geometric_mean(row.erlang_ratio for row in rows)
    print_row("Geometric mean", "", "", "", "", f"{go_mean:.2f}", f"{erlang_mean:.2f}", "", "", "")
    print_targets_heading()
    _print_erlang_target(rows)
    _print_go_target(rows)
    for row in rows:
        if row.bytes_per_actor:
            _print_idle_target(row.bytes_per_actor)
        if row.name == "fan_in":
            _print_fan_in_target(row.withy.highest_peak)
