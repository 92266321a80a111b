"""Runs the sides of a comparison in turns, and checks what they print."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import Failure, process

CORES = len(os.sched_getaffinity(0))
RUN_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Program:
    """One version of a workload, built and ready for its arguments."""

    language: str
    command: list[str | Path]
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)


@dataclass
class Side:
    """One program at one size, and its runs so far."""

    program: Program
    arguments: list[str]
    runs: list[process.Finished] = field(default_factory=list)

    def run_once(self) -> None:
        program = self.program
        command = [*program.command, *self.arguments]
        try:
            ran = process.run(
                command, program.folder, program.variables, limit_seconds=RUN_LIMIT_SECONDS
            )
            self.runs.append(ran.expect_status(0))
        except Failure as failure:
            raise Failure(f"in {program.language}, {failure}") from None

    @property
    def user(self) -> float:
        return min(run.user_seconds for run in self.runs)

    @property
    def system(self) -> float:
        return min(run.system_seconds for run in self.runs)

    @property
    def cpu(self) -> float:
        return min(run.user_seconds + run.system_seconds for run in self.runs)

    @property
    def wall(self) -> float:
        return min(run.wall_seconds for run in self.runs)

    @property
    def lowest_peak(self) -> int:
        return min(run.peak_bytes for run in self.runs)

    @property
    def highest_peak(self) -> int:
        return max(run.peak_bytes for run in self.runs)


def withy_program(executable: Path, threads: int) -> Program:
    return Program("Withy", [executable], executable.parent, {"WITHY_THREADS": str(threads)})


def _check_latest_run(side: Side, first: Side, last_line: str | None) -> None:
    language, output = side.program.language, side.runs[-1].stdout
    printed = output.rstrip("\n").rpartition("\n")[2]
    if last_line is not None and printed != last_line:
        raise Failure(f"the {language} version printed {printed!r}, not {last_line!r}")
    if output != first.runs[0].stdout:
        raise Failure(f"the output in {language} differs from that in {first.program.language}")


def take_turns(sides: Sequence[Side], rounds: int, last_line: str | None = None) -> None:
    """Turns make a slow spell of the machine fall on every side. All must print the same."""
    for _ in range(rounds):
        for side in sides:
            side.run_once()
            _check_latest_run(side, sides[0], last_line)
