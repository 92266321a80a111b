"""Builds some programs as one executable, plainly and for real, and compares what they print."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from generator.program import Program
from harness import process
from harness.programs import PANIC_STATUS, Lane

FAULTS = ("fresh-results", "harmless-calls", "idle-opens", "first-indexes")
# These programs allocate little, so the usual stressed lanes would seldom collect.
LANES = (
    Lane(threads=1),
    Lane(threads=4),
    Lane(threads=3, seed=3),  # a seed makes thieves take even the smallest branch
    Lane(threads=1, stress_bytes=64, seed=1),
    Lane(threads=2, stress_bytes=512, seed=2),
)
HEAVY_STRESS_BYTES = 1 << 18
RUN_LIMIT_SECONDS = 20
# These change no code. A panic would otherwise spend 60 ms on reading line tables, mostly libc's.
_LINKING = "-s -static"
_UNOPTIMISED = "-O0 -g0 '-DWY_INLINE=static inline'"

Outputs = dict[int, list[str]]  # by seed, with a last line for an end that was not normal


@dataclass(frozen=True)
class Build:
    c_compiler: str
    is_optimised: bool  # by the C compiler, with the flags that users get
    fault: str | None = None

    def __str__(self) -> str:
        name = self.c_compiler if self.is_optimised else f"{self.c_compiler} -O0"
        return f"{name}, {self.fault}" if self.fault else name


PLAIN = Build("clang", is_optimised=False, fault="plain")


@dataclass
class Finding(Exception):
    build: Build
    symptom: str  # stays the same while the program shrinks
    detail: str
    seed: int | None = None  # none if the executable could not be built

    def __str__(self) -> str:
        return f"{self.symptom} ({self.build}): {self.detail}"


def _c_command(build: Build, folder: Path) -> str:
    if build.is_optimised:
        return f"{build.c_compiler} {_LINKING}"
    wrapper = folder / build.c_compiler
    wrapper.write_text(f'#!/bin/sh\nexec {build.c_compiler} "$@" {_LINKING} {_UNOPTIMISED}\n')
    wrapper.chmod(0o755)
    return str(wrapper)


def _compile(build_folder: Path, build: Build, folder: Path, verifies_ir: bool) -> None:
    variables = {"CC": _c_command(build, folder), "XDG_CACHE_HOME": str(folder)}
    if verifies_ir:
        variables["WITHY_VERIFY_IR"] = "1"
    if build.fault:
        variables["WITHY_FAULT"] = build.fault
    withy = build_folder / ("withy_witness" if build.fault else "withy")
    try:
        built = process.run([withy, "build", "program.wy", "-o", "program"], folder, variables)
    except process.Hang as hang:
        raise Finding(build, "the compiler hangs", str(hang)) from None
    if built.status != 0:
        lines = built.stderr.splitlines()
        errors = [line for line in lines if line.startswith("program.wy:") and " error: " in line]
        if errors:
            raise Finding(build, "it is refused", errors[0])
        raise Finding(build, "the compiler fails", "\n".join(lines[-4:]))


def _by_seed(text: str) -> Outputs:
    pieces = re.split(r"(?m)^seed (\d+)\n", text)
    return {int(seed): lines.splitlines() for seed, lines in zip(pieces[1::2], pieces[2::2])}


def _run(seeds: list[int], lane: Lane, folder: Path) -> Outputs:
    """A program that ends the process leaves the rest to another process."""
    outputs: Outputs = {}
    while seeds:
        command: list[str | Path] = [folder / "program", *map(str, seeds)]
        try:
            ran = process.run(command, folder, lane.variables(), "", RUN_LIMIT_SECONDS)
            stdout, stderr, end = ran.stdout, ran.stderr, f"status {ran.status}"
        except process.Hang as hang:
            stdout, stderr, end = "", hang.stderr, "a hang"
        outputs |= _by_seed(stdout)
        if end == "status 0":
            break
        reports = _by_seed(stderr)
        last = max(reports, default=seeds[0])
        # The trace that follows a panic's first line depends on what was inlined.
        headline = "".join(reports.get(last, stderr.splitlines())[:1])
        outputs.setdefault(last, []).append(f"{end}: {headline}")
        seeds = [seed for seed in seeds if seed > last]
        if end == "a hang":  # what the earlier ones printed went with the process
            outputs |= _run([seed for seed in reports if seed < last], lane, folder)
    return outputs


def _outputs(programs: Sequence[Program], lane: Lane, folder: Path) -> Outputs:
    if not lane.stress_bytes:
        return _run([program.seed for program in programs], lane, folder)
    light = [program.seed for program in programs if not program.is_heavy]
    heavy = [program.seed for program in programs if program.is_heavy]
    gentler = replace(lane, stress_bytes=HEAVY_STRESS_BYTES)
    return _run(light, lane, folder) | _run(heavy, gentler, folder)


def _bad_end(program: Program, printed: list[str]) -> str | None:
    end = re.match(r"(status -?\d+|a hang): ", printed[-1]) if printed else None
    if not end or (program.may_panic and end[1] == f"status {PANIC_STATUS}"):
        return None
    return end[1]


def _compare(
    program: Program, build: Build, lane: Lane, printed: list[str], expected: list[str]
) -> Finding | None:
    settings = " ".join(f"{name}={value}" for name, value in lane.variables().items())
    if end := _bad_end(program, printed):
        return Finding(build, f"it ends with {end}", f"{settings}: {printed[-1]}", program.seed)
    for number, (actual, wanted) in enumerate(zip_longest(printed, expected), start=1):
        if actual != wanted:
            detail = f"{settings}: line {number} is {actual!r:.200}, not {wanted!r:.200}"
            return Finding(build, "its output differs", detail, program.seed)
    return None


def _findings(
    build_folder: Path, programs: Sequence[Program], builds: Sequence[Build], folder: Path
) -> Iterator[Finding]:
    expected: Outputs = {}
    for build in (PLAIN, *builds):
        # Real builds have one IR. A planted fault has to show in the output, not to the checkers.
        verifies_ir = build == PLAIN or (build == builds[0] and not build.fault)
        _compile(build_folder, build, folder, verifies_ir)
        for lane in LANES[:1] if build == PLAIN else LANES:
            outputs = _outputs(programs, lane, folder)
            if build == PLAIN:
                expected = outputs
            agreeing = []
            for program in programs:
                printed, wanted = outputs.get(program.seed), expected.get(program.seed, [])
                if printed is None:
                    yield Finding(build, "it does not start", str(lane), program.seed)
                elif finding := _compare(program, build, lane, printed, wanted):
                    yield finding
                else:
                    agreeing.append(program)
            programs = agreeing


def examine(
    build_folder: Path, source: str, programs: Sequence[Program], builds: Sequence[Build]
) -> list[Finding]:
    """The first finding for each of `programs`, which `source` holds in the order of their seeds.

    Or else one finding with no seed.
    """
    with tempfile.TemporaryDirectory(prefix="withy-generated-") as name:
        (Path(name) / "program.wy").write_text(source)
        try:
            return list(_findings(build_folder, programs, builds, Path(name)))
        except Finding as finding:
            return [finding]
