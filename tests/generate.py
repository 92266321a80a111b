#!/usr/bin/env python3
"""Compares the builds of random programs, for a range of seeds. See docs/testing.md."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from generator.program import generate
from generator.shrink import shrink
from generator.trial import C_COMPILERS, FAULTS, PLAIN, Build, Finding, examine
from harness import ROOT


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--cc", action="append", choices=C_COMPILERS, help="by default both")
    parser.add_argument("--quick", action="store_true", help="compile the C without optimising")
    parser.add_argument("--fault", choices=FAULTS, help="plant this fault in the passes")
    parser.add_argument("--shrink", action="store_true", help="cut down each program that fails")
    parser.add_argument("--print", action="store_true", help="only print the first seed's program")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    options.build = options.build.resolve()
    return options


def smallest(build_folder: Path, source: str, finding: Finding) -> str:
    def fails_alike(candidate: str, build: Build) -> bool:
        found = examine(build_folder, candidate, [] if build == PLAIN else [build])
        return found is not None and (found.build, found.symptom) == (build, finding.symptom)

    quick = replace(finding.build, is_optimised=False)
    build = quick if fails_alike(source, quick) else finding.build
    return shrink(source, lambda candidate: fails_alike(candidate, build))


def agrees(seed: int, options: argparse.Namespace) -> bool:
    source = generate(seed)
    builds = [Build(name, options.fault, not options.quick) for name in options.cc or C_COMPILERS]
    finding = examine(options.build, source, builds)
    if not finding:
        return True
    saved = options.build / "generated" / f"seed_{seed}.wy"
    saved.parent.mkdir(exist_ok=True)
    saved.write_text(source)
    print(f"FAIL {saved}: {finding}", flush=True)
    if options.shrink:
        saved.write_text(smallest(options.build, source, finding))
    return False


def main() -> int:
    options = parse_options()
    if options.print:
        print(generate(options.first), end="")
        return 0
    for command in ("withy", "withy_witness"):
        if not (options.build / command).exists():
            sys.exit(f"error: there is no {options.build / command}; run `make TARGET={command}`")
    seeds = range(options.first, options.first + options.count)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda seed: agrees(seed, options), seeds))
    print(f"{sum(results)} agreed, {len(results) - sum(results)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
