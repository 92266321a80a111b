"""Measures a text workload beside its Go twin on a large file, and prints the figures."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import process
from runner import MEGABYTE, twins
from runner.sides import CORES, Side, take_turns, withy_program
from runner.tables import (
    megabytes,
    print_figures_heading,
    print_row,
    print_target,
    print_targets_heading,
)
from runner.workloads import COMPUTE_FOLDER, Workload, build_withy, output_folder

FOLDER = COMPUTE_FOLDER / "text"
INPUT_MEGABYTES = 200
SMALL_INPUT_MEGABYTES = 50
MAX_GO_RATIO = 1.0
MAX_GROWTH = 1.1


@dataclass(frozen=True)
class Comparison:
    name: str
    withy: Side
    go: Side
    withy_on_small_input: Side

    @property
    def ratio(self) -> float:
        return self.withy.wall / self.go.wall

    @property
    def growth(self) -> float:
        return self.withy.highest_peak / self.withy_on_small_input.highest_peak


def _make_input(workload: Workload, folder: Path, size: int) -> list[str]:
    """In another process, since this one's peak of memory is the floor of every child's."""
    path = str(folder / f"{size}.txt")
    maker = Path(__file__).with_name("text_inputs.py")
    words = [workload.name, path, str(size * MEGABYTE)]
    process.run([sys.executable, maker, *words], folder).expect_status(0)
    return [path]


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    program = withy_program(build_withy(workload, build), threads=CORES)
    with tempfile.TemporaryDirectory(dir=output_folder(build)) as scratch:
        withy = Side(program, _make_input(workload, Path(scratch), INPUT_MEGABYTES))
        go = Side(twins.build_go(workload, build), withy.arguments)
        small = Side(program, _make_input(workload, Path(scratch), SMALL_INPUT_MEGABYTES))
        take_turns([withy, go], rounds)
        take_turns([small], rounds)
    return Comparison(workload.name, withy, go, small)


def print_heading() -> None:
    seconds = ["Withy s", "Go s", "Ratio", "Withy CPU s", "Go CPU s"]
    print_figures_heading(*seconds, "Withy MB", "Go MB")


def print_comparison(row: Comparison) -> None:
    sides = (row.withy, row.go)
    print_row(
        f"`{row.name}`",
        *(f"{side.wall:.2f}" for side in sides),
        f"{row.ratio:.2f}",
        *(f"{side.user + side.system:.2f}" for side in sides),
        *(megabytes(side.highest_peak) for side in sides),
    )


def print_summary(rows: list[Comparison]) -> None:
    print_targets_heading()
    ratio, name = max((row.ratio, row.name) for row in rows)
    target = f"No ratio to Go over {MAX_GO_RATIO}"
    print_target(target, f"{ratio:.2f} (`{name}`)", ratio <= MAX_GO_RATIO)
    growth, name = max((row.growth, row.name) for row in rows)
    sizes = f"{INPUT_MEGABYTES} MB of input as for {SMALL_INPUT_MEGABYTES} MB"
    target = f"At most {MAX_GROWTH} times the memory for {sizes}"
    print_target(target, f"{growth:.2f} (`{name}`)", growth <= MAX_GROWTH)
