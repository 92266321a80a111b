"""Prints Markdown tables, a row at a time."""

from runner import MEGABYTE, MEMORY_FLOOR
from runner.sides import Side


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_figures_heading(*columns: str) -> None:
    print_row("Workload", *columns)
    print_row("---", *["---:"] * len(columns))


def print_targets_heading() -> None:
    print()
    print_row("Target", "Measured", "Verdict")
    print_row("---", "---", "---")


def print_target(target: str, measured: str, is_met: bool) -> None:
    print_row(target, measured, "met" if is_met else "**missed**")


def user_and_system(side: Side) -> str:
    return f"{side.user:.2f} + {side.system:.2f}"


def megabytes(size: int) -> str:
    return str(size // MEGABYTE) if size > MEMORY_FLOOR else f"≤{MEMORY_FLOOR // MEGABYTE}"
