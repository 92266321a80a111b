#!/usr/bin/env python3
"""Compares the builds of random programs, for a range of seeds. See docs/fuzzing.md."""

import argparse
import os
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from generator.program import Program, generate, source_of
from generator.shrink import shrink
from generator.trial import FAULTS, PLAIN, Build, Finding, examine
from harness import ROOT

PACK_SIZE = 50
C_COMPILERS = ("gcc", "clang")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    levels = parser.add_mutually_exclusive_group()
    levels.add_argument("--thorough", action="store_true", help="both C compilers optimise")
    levels.add_argument("--quick", action="store_true", help="only clang, and it does not optimise")
    levels.add_argument("--fault", choices=FAULTS, help="as --quick, with this fault in the passes")
    parser.add_argument("--shrink", action="store_true", help="cut down each program that fails")
    parser.add_argument("--print", action="store_true", help="only print the programs, as one")
    options = parser.parse_args()
    if options.first < 0 or options.count < 1 or options.jobs < 1:
        parser.error("the first seed must not be negative, and the count and jobs must be positive")
    options.build = options.build.resolve()
    return options


def say(line: str) -> None:
    """In one write, since jobs print at the same time."""
    print(f"{line}\n", end="", flush=True)


def builds_for(seed: int, options: argparse.Namespace) -> list[Build]:
    if options.quick or options.fault:
        return [Build("clang", is_optimised=False, fault=options.fault)]
    optimising = C_COMPILERS[seed // PACK_SIZE % 2]
    return [Build(name, options.thorough or name == optimising) for name in C_COMPILERS]


def smallest(build_folder: Path, programs: Sequence[Program], finding: Finding) -> str:
    def fails_alike(source: str, build: Build) -> bool:
        found = examine(build_folder, source, programs, [] if build == PLAIN else [build])
        return any((other.build, other.symptom) == (build, finding.symptom) for other in found)

    source, quick = source_of(programs), replace(finding.build, is_optimised=False)
    build = quick if fails_alike(source, quick) else finding.build
    return shrink(source, lambda candidate: fails_alike(candidate, build))


def report(programs: Sequence[Program], finding: Finding, options: argparse.Namespace) -> None:
    seeds = "_to_".join(dict.fromkeys(str(programs[end].seed) for end in (0, -1)))
    saved = options.build / "generated" / f"seed_{seeds}.wy"
    saved.parent.mkdir(exist_ok=True)
    saved.write_text(source_of(programs))
    culprit = f"seed {finding.seed}: " if len(programs) > 1 and finding.seed is not None else ""
    say(f"FAIL {saved}: {culprit}{finding}")
    if options.shrink and len(programs) == 1:
        saved.write_text(smallest(options.build, programs, finding))


def failing_seeds(
    programs: Sequence[Program], builds: Sequence[Build], options: argparse.Namespace
) -> set[int]:
    """Reports each finding against the fewest programs that were seen to show it."""
    failed: set[int] = set()
    for finding in examine(options.build, source_of(programs), programs, builds):
        suspects = [program for program in programs if finding.seed in (None, program.seed)]
        narrowed: set[int] = set()
        if len(suspects) > 1:
            for half in (suspects[:len(suspects) // 2], suspects[len(suspects) // 2:]):
                narrowed |= failing_seeds(half, builds, options)
        elif len(programs) > 1:
            narrowed = failing_seeds(suspects, builds, options)
        if not narrowed:
            report(programs, finding, options)
        failed |= narrowed or {program.seed for program in suspects}
    return failed


def try_pack(seeds: list[int], options: argparse.Namespace) -> tuple[list[int], int]:
    """Gives the programs' numbers of lines, and how many failed."""
    programs = [generate(seed) for seed in seeds]
    builds = builds_for(seeds[0], options)
    failed = failing_seeds(programs, builds, options)
    verdict = f"all agree but {', '.join(map(str, sorted(failed)))}" if failed else "all agree"
    say(f"{seeds[0]} to {seeds[-1]} ({'; '.join(map(str, builds))}): {verdict}")
    return [program.line_count for program in programs], len(failed)


def main() -> int:
    options = parse_options()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(source_of([generate(seed) for seed in seeds]), end="")
        return 0
    for command in ("withy", "withy_witness"):
        if not (options.build / command).exists():
            sys.exit(f"error: there is no {options.build / command}; run `make TARGET={command}`")
    packs = [list(pack) for _, pack in groupby(seeds, lambda seed: seed // PACK_SIZE)]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda pack: try_pack(pack, options), packs))
    sizes = [size for pack_sizes, _ in results for size in pack_sizes]
    failed = sum(count for _, count in results)
    print(f"Lines: {sum(sizes)}; a program has {min(sizes)} to {max(sizes)}, ", end="")
    print(f"with a median of {statistics.median_low(sizes)}")
    print(f"CPU: {sum(os.times()[:4]) / len(sizes):.3f} s a program")
    print(f"{len(sizes) - failed} agreed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
