"""Builds one program plainly and for real, and compares what the builds print."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from harness import process, programs
from harness.programs import Lane

FAULTS = ("fresh-results", "harmless-calls", "idle-opens")
C_COMPILERS = ("gcc", "clang")
# These programs allocate little, so the usual stressed lanes would seldom collect.
LANES = (
    programs.ONE_THREAD,
    programs.FOUR_THREADS,
    Lane(threads=1, stress_bytes=64, seed=1),
    Lane(threads=4, stress_bytes=512, seed=2),
)
RUN_LIMIT_SECONDS = 30


@dataclass(frozen=True)
class Build:
    c_compiler: str = "gcc"
    fault: str | None = None
    is_optimised: bool = True  # by the C compiler

    def __str__(self) -> str:
        return f"{self.c_compiler}, {self.fault}" if self.fault else self.c_compiler


PLAIN = Build(fault="plain", is_optimised=False)


class Finding(Exception):
    """`symptom` stays the same while the program shrinks, and `detail` may change."""

    def __init__(self, build: Build, symptom: str, detail: str) -> None:
        super().__init__(f"{symptom} ({build}): {detail}")
        self.build = build
        self.symptom = symptom


def _c_command(build: Build, folder: Path) -> str:
    if build.is_optimised:
        return build.c_compiler
    wrapper = folder / build.c_compiler
    wrapper.write_text(f'#!/bin/sh\nexec {build.c_compiler} "$@" -O0\n')
    wrapper.chmod(0o755)
    return str(wrapper)


def _compile(build_folder: Path, build: Build, folder: Path) -> None:
    variables = {"CC": _c_command(build, folder), "XDG_CACHE_HOME": str(folder)}
    # A planted fault has to show in the output, and not merely to the checkers of the IR.
    if build.fault not in FAULTS:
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


def _output(build: Build, lane: Lane, folder: Path) -> list[str]:
    try:
        ran = process.run([folder / "program"], folder, lane.variables(), "", RUN_LIMIT_SECONDS)
    except process.Hang:
        raise Finding(build, "it hangs", str(lane)) from None
    if ran.status != 0:
        raise Finding(build, f"its status is {ran.status}", f"{lane}: {ran.stderr[:400]}")
    return ran.stdout.splitlines()


def _compare(build: Build, lane: Lane, printed: list[str], expected: list[str]) -> None:
    for number, (actual, wanted) in enumerate(zip_longest(printed, expected), start=1):
        if actual != wanted:
            detail = f"{lane}: line {number} is {actual!r:.200}, not {wanted!r:.200}"
            raise Finding(build, "its output differs", detail)


def examine(build_folder: Path, source: str, builds: Sequence[Build]) -> Finding | None:
    with tempfile.TemporaryDirectory(prefix="withy-generated-") as name:
        folder = Path(name)
        (folder / "program.wy").write_text(source)
        try:
            _compile(build_folder, PLAIN, folder)
            expected = _output(PLAIN, programs.ONE_THREAD, folder)
            for build in builds:
                _compile(build_folder, build, folder)
                for lane in LANES:
                    _compare(build, lane, _output(build, lane, folder), expected)
        except Finding as finding:
            return finding
    return None
