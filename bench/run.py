#!/usr/bin/env python3
"""Times each workload beside its twins in other languages, and prints a Markdown report."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness import ROOT, Failure  # noqa: E402
from runner import actor_report, actors, compute, compute_report  # noqa: E402
from runner import collector, collector_report  # noqa: E402
from runner import server_report, servers  # noqa: E402
from runner import proof_report, proofs, sides, text, tool, workloads  # noqa: E402

Row = TypeVar("Row")


@dataclass(frozen=True)
class WorkloadSet(Generic[Row]):
    """Workloads that are measured in one way, and share a table."""

    name: str
    members: list[workloads.Workload]
    compare: Callable[[workloads.Workload, Path, int], Row]
    print_heading: Callable[[], None]
    print_comparison: Callable[[Row], None]
    print_summary: Callable[[list[Row]], None]

    def select(self, names: list[str]) -> list[workloads.Workload]:
        if not names or self.name in names:
            return self.members
        return [workload for workload in self.members if workload.name in names]

    def run(self, names: list[str], build: Path, rounds: int) -> bool:
        """Reports on the members that `names` select, and says whether they all ran correctly."""
        chosen = self.select(names)
        if not chosen:
            return True
        print()
        self.print_heading()
        rows = []
        for workload in chosen:
            try:
                rows.append(self.compare(workload, build, rounds))
                self.print_comparison(rows[-1])
            except (Failure, OSError) as failure:
                print(f"FAIL {workload.name}: {failure}", file=sys.stderr)
        if rows:
            self.print_summary(rows)
        return len(rows) == len(chosen)


SETS: tuple[WorkloadSet[Any], ...] = (
    WorkloadSet(
        "compute",
        workloads.find(workloads.COMPUTE_FOLDER),
        compute.compare,
        compute_report.print_heading,
        compute_report.print_comparison,
        compute_report.print_summary,
    ),
    WorkloadSet(
        "actors",
        workloads.find(workloads.ACTOR_FOLDER),
        actors.compare,
        actor_report.print_heading,
        actor_report.print_comparison,
        actor_report.print_summary,
    ),
    WorkloadSet(
        "text",
        workloads.find(text.FOLDER),
        text.compare,
        text.print_heading,
        text.print_comparison,
        text.print_summary,
    ),
    WorkloadSet(
        "proofs",
        workloads.find(proofs.FOLDER),
        proofs.compare,
        proof_report.print_heading,
        proof_report.print_comparison,
        proof_report.print_summary,
    ),
    WorkloadSet(
        "collector",
        collector.CLIENTS,
        collector.compare,
        collector_report.print_heading,
        collector_report.print_comparison,
        collector_report.print_summary,
    ),
    WorkloadSet(
        "collector",
        [collector.BROWSER],
        collector.compare_browser,
        collector_report.print_browser_heading,
        collector_report.print_browser_comparison,
        collector_report.print_browser_summary,
    ),
    WorkloadSet(
        "servers",
        servers.WORKLOADS,
        servers.compare,
        server_report.print_heading,
        server_report.print_comparison,
        server_report.print_summary,
    ),
    WorkloadSet(
        "tool",
        tool.TASKS,
        tool.compare,
        tool.print_heading,
        tool.print_comparison,
        tool.print_summary,
    ),
)


def parse_options() -> argparse.Namespace:
    known = list(dict.fromkeys(workload_set.name for workload_set in SETS))
    known += [workload.name for workload_set in SETS for workload in workload_set.members]
    parser = argparse.ArgumentParser(description=__doc__)
    sets = ", ".join(dict.fromkeys(workload_set.name for workload_set in SETS))
    parser.add_argument("names", nargs="*", help=f"workloads, or sets ({sets}); by default all")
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
    print(f"Best of {options.runs}, on a machine with {sides.CORES} cores.")
    build = options.build.resolve()
    results = [workload_set.run(options.names, build, options.runs) for workload_set in SETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
