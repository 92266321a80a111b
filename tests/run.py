#!/usr/bin/env python3
"""Runs Withy's tests, which `make test` builds first. See docs/testing.md."""

import argparse
import os
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, Failure, marks, programs
from harness.suites import PROGRAM_FOLDERS, SUITES, Case, Setup


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", help="programs or folders, also under tests/programs")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument(
        "--suite",
        action="append",
        choices=SUITES,
        help="may be repeated; by default all, or `program` and `proof` when places are given",
    )
    parser.add_argument("--match", default="", help="only the cases with this in their names")
    parser.add_argument("--quick", action="store_true", help="run each program in just one lane")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def locate(place: str) -> Path:
    for path in (Path(place), PROGRAM_FOLDERS[0] / place, PROGRAM_FOLDERS[0] / f"{place}.wy"):
        if path.exists() and programs.find(path):
            return path.resolve()
    sys.exit(f"error: there is no program at `{place}`")


def passes(case: Case) -> bool:
    try:
        case.check()
    except (Failure, OSError, ValueError, KeyError) as failure:
        print(f"FAIL {case.name}\n{textwrap.indent(str(failure), '    ')}", flush=True)
        return False
    return True


def run_suite(name: str, setup: Setup, options: argparse.Namespace) -> list[bool]:
    started = time.monotonic()
    try:
        cases = SUITES[name](setup)
    except (Failure, OSError) as failure:
        print(f"FAIL the {name} suite cannot start: {failure}", flush=True)
        return [False]
    chosen = [Case(f"{name} {c.name}", c.check) for c in cases if options.match in c.name]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(passes, chosen))
    seconds = time.monotonic() - started
    if results:
        print(f"{name}: {sum(results)} of {len(results)} in {seconds:.0f} s", flush=True)
    return results


def main() -> int:
    options = parse_options()
    places = [locate(place) for place in options.places] or PROGRAM_FOLDERS
    try:
        found = {path: marks.read(path) for place in places for path in programs.find(place)}
    except Failure as failure:
        sys.exit(f"error: {failure}")
    setup = Setup(
        build=options.build.resolve(),
        programs=[path for path, expected in found.items() if not expected.is_only_proof],
        proofs=[path for path, expected in found.items() if expected.verifies],
        lanes=[programs.PLAIN] if options.quick else programs.ALL_LANES,
        sanitizes_proofs=not options.places,
    )
    suites = options.suite or (["program", "proof"] if options.places else list(SUITES))
    results = [result for name in suites for result in run_suite(name, setup, options)]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
