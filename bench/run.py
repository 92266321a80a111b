#!/usr/bin/env python3
"""Times each workload beside its twins in other languages, and prints a Markdown report."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness import ROOT, Failure  # noqa: E402
from runner import actor_report, actors, chart, compute, compute_report  # noqa: E402
from runner import collector, collector_report  # noqa: E402
from runner import reply_time, scaling  # noqa: E402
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
        try:
            if rows:
                self.print_summary(rows)
        except (Failure, OSError) as failure:
            print(f"FAIL {self.name}: {failure}", file=sys.stderr)
            return False
        return len(rows) == len(chosen)


def compute_set(peers: list[str], chart_path: Path | None) -> WorkloadSet[compute.Comparison]:
    def summarise(rows: list[compute.Comparison]) -> None:
        compute_report.print_summary(rows)
        if chart_path:
            chart.write(rows, chart_path)

    return WorkloadSet(
        "compute",
        workloads.find(workloads.COMPUTE_FOLDER),
        partial(compute.compare, peers),
        partial(compute_report.print_heading, peers),
        compute_report.print_comparison,
        summarise,
    )


OTHER_SETS: tuple[WorkloadSet[Any], ...] = (
    WorkloadSet(
        "scaling",
        [*scaling.FORK_COST, *scaling.LIVE_DATA],
        scaling.compare,
        scaling.print_heading,
        scaling.print_comparison,
        scaling.print_summary,
    ),
    WorkloadSet(
        "scaling",
        [reply_time.WORKLOAD],
        reply_time.compare,
        reply_time.print_heading,
        reply_time.print_comparison,
        reply_time.print_summary,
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


def parse_peers(text: str) -> list[str]:
    named = text.split(",")
    if "C" not in named or not set(named) <= set(compute.BUILDERS):
        raise argparse.ArgumentTypeError(f"choose from {','.join(compute.BUILDERS)}, and keep C")
    return [language for language in compute.BUILDERS if language in named]


def parse_options() -> argparse.Namespace:
    default_compute = compute_set(list(compute.BUILDERS), chart_path=None)
    every_set = (default_compute, *OTHER_SETS)
    set_names = list(dict.fromkeys(workload_set.name for workload_set in every_set))
    members = [workload.name for workload_set in every_set for workload in workload_set.members]
    known = set_names + members
    parser = argparse.ArgumentParser(description=__doc__)
    sets = ", ".join(set_names)
    parser.add_argument("names", nargs="*", help=f"workloads, or sets ({sets}); by default all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("-n", "--runs", type=int, default=5, help="the best of these counts")
    parser.add_argument(
        "--peers",
        type=parse_peers,
        default=",".join(compute.BUILDERS),
        help="the languages that the compute set runs beside; by default %(default)s",
    )
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the compute set in")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no workload is called {min(unknown)}; choose from {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.chart and not default_compute.select(options.names):
        parser.error("--chart needs a compute workload to draw")
    if options.chart and not options.chart.parent.is_dir():
        parser.error(f"there is no folder {options.chart.parent} for the chart")
    return options


def main() -> int:
    options = parse_options()
    print(f"Best of {options.runs}, on a machine with {sides.CORES} cores.")
    build = options.build.resolve()
    sets = (compute_set(options.peers, options.chart), *OTHER_SETS)
    results = [workload_set.run(options.names, build, options.runs) for workload_set in sets]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
