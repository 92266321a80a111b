#!/usr/bin/env python3
"""Times each workload beside its C version, and prints a Markdown report."""

import argparse
import os
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness import ROOT, Failure, marks, process  # noqa: E402

WORKLOADS = ROOT / "bench/workloads"
RUN_LIMIT_SECONDS = 600
MEGABYTE = 2**20
MEMORY_FLOOR = 32 * MEGABYTE

MAX_MEAN_TIME_RATIO = 1.5
MAX_TIME_RATIO = 2.5
MAX_MEAN_MEMORY_RATIO = 3.0
MIN_SPEED_UP = 1.5


@dataclass
class Side:
    """One executable at one thread count, and its runs so far."""

    executable: Path
    threads: int
    runs: list[process.Finished] = field(default_factory=list)

    def run_once(self, size: marks.FullSize) -> None:
        ran = process.run(
            [self.executable, *size.arguments],
            self.executable.parent,
            {"WITHY_THREADS": str(self.threads)},
            limit_seconds=RUN_LIMIT_SECONDS,
        ).expect_status(0)
        last_line = ran.stdout.rstrip("\n").rpartition("\n")[2]
        if last_line != size.last_line:
            raise Failure(f"{self.executable.name} printed {last_line!r}, not {size.last_line!r}")
        self.runs.append(ran)

    @property
    def user(self) -> float:
        return min(run.user_seconds for run in self.runs)

    @property
    def system(self) -> float:
        return min(run.system_seconds for run in self.runs)

    @property
    def wall(self) -> float:
        return min(run.wall_seconds for run in self.runs)

    @property
    def memory(self) -> int:
        return max(MEMORY_FLOOR, min(run.peak_bytes for run in self.runs))


@dataclass
class Comparison:
    name: str
    withy: Side
    c: Side
    parallel: Side | None

    @property
    def time_ratio(self) -> float:
        return self.withy.user / self.c.user

    @property
    def memory_ratio(self) -> float:
        return self.withy.memory / self.c.memory

    @property
    def speed_up(self) -> float | None:
        return self.withy.wall / self.parallel.wall if self.parallel else None


def build_both(name: str, build: Path) -> tuple[Path, Path]:
    folder = build / "bench"
    folder.mkdir(exist_ok=True)
    withy, c = folder / name, folder / f"{name}_c"
    source = WORKLOADS / f"{name}.wy"
    process.run([build / "withy", "build", "--release", source, "-o", withy], ROOT).expect_status(0)
    compiler = shlex.split(os.environ.get("CC") or "cc")
    flags = ["-O2", "-ffp-contract=off", str(WORKLOADS / f"c/{name}.c"), "-lm", "-pthread"]
    process.run([*compiler, *flags, "-o", c], ROOT).expect_status(0)
    return withy, c


def compare(name: str, build: Path, rounds: int) -> Comparison:
    expected = marks.read(WORKLOADS / f"{name}.wy")
    if not expected.full:
        raise Failure("it has no `full:` mark")
    withy, c = build_both(name, build)
    parallel = Side(withy, threads=2) if expected.forks else None
    result = Comparison(name, Side(withy, threads=1), Side(c, threads=1), parallel)
    # The sides take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(rounds):
        for side in (result.c, result.withy, result.parallel):
            if side:
                side.run_once(expected.full)
    if any(run.stdout != result.c.runs[0].stdout for run in result.withy.runs):
        raise Failure("its output differs from that of the C version")
    return result


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading() -> None:
    seconds = ["Withy user s", "system s", "C user s", "system s", "Time ratio"]
    memory = ["Withy MB", "C MB", "Memory ratio"]
    print_row("Workload", *seconds, *memory, "Speed-up on 2 threads")
    print_row("---", *["---:"] * (len(seconds) + len(memory) + 1))


def print_comparison(row: Comparison) -> None:
    sides = (row.withy, row.c)
    print_row(
        f"`{row.name}`",
        *(f"{seconds:.2f}" for side in sides for seconds in (side.user, side.system)),
        f"{row.time_ratio:.2f}",
        *(str(s.memory // MEGABYTE) if s.memory > MEMORY_FLOOR else "≤32" for s in sides),
        f"{row.memory_ratio:.2f}",
        f"{row.speed_up:.2f}" if row.speed_up else "",
    )


def print_target(target: str, measured: float, is_met: bool, where: str = "") -> None:
    print_row(target, f"{measured:.2f} {where}".strip(), "met" if is_met else "**missed**")


def print_summary(rows: list[Comparison]) -> None:
    time = geometric_mean(row.time_ratio for row in rows)
    memory = geometric_mean(row.memory_ratio for row in rows)
    print_row("Geometric mean", "", "", "", "", f"{time:.2f}", "", "", f"{memory:.2f}", "")
    print()
    print_row("Target", "Measured", "Verdict")
    print_row("---", "---", "---")
    is_fast = time <= MAX_MEAN_TIME_RATIO
    print_target(f"Mean time ratio at most {MAX_MEAN_TIME_RATIO}", time, is_fast)
    worst, name = max((row.time_ratio, f"(`{row.name}`)") for row in rows)
    print_target(f"No time ratio over {MAX_TIME_RATIO}", worst, worst <= MAX_TIME_RATIO, name)
    is_lean = memory <= MAX_MEAN_MEMORY_RATIO
    print_target(f"Mean memory ratio at most {MAX_MEAN_MEMORY_RATIO}", memory, is_lean)
    if speed_ups := [(row.speed_up, f"(`{row.name}`)") for row in rows if row.speed_up]:
        least, name = min(speed_ups)
        print_target(f"Each speed-up at least {MIN_SPEED_UP}", least, least >= MIN_SPEED_UP, name)


def parse_options() -> argparse.Namespace:
    known = sorted(path.stem for path in WORKLOADS.glob("*.wy"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=known, help="workloads; by default all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("-n", "--runs", type=int, default=5, help="the best of these counts")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no workload is called {min(unknown)}; choose from {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def main() -> int:
    options = parse_options()
    print(f"Best of {options.runs}, on a machine with {len(os.sched_getaffinity(0))} cores.\n")
    print_heading()
    rows = []
    for name in options.names:
        try:
            rows.append(compare(name, options.build.resolve(), options.runs))
            print_comparison(rows[-1])
        except (Failure, OSError) as failure:
            print(f"FAIL {name}: {failure}", file=sys.stderr)
    if rows:
        print_summary(rows)
    return 0 if len(rows) == len(options.names) else 1


if __name__ == "__main__":
    sys.exit(main())
