"""Measures a compute workload beside its C twin."""

from dataclasses import dataclass
from pathlib import Path

from runner import MEMORY_FLOOR, twins
from runner.sides import Side, take_turns, withy_program
from runner.workloads import Workload, build_withy


@dataclass(frozen=True)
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
        return max(MEMORY_FLOOR, self.withy.lowest_peak) / max(MEMORY_FLOOR, self.c.lowest_peak)

    @property
    def speed_up(self) -> float | None:
        return self.withy.wall / self.parallel.wall if self.parallel else None


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    size = workload.full_size
    executable = build_withy(workload, build)
    c = Side(twins.build_c(workload, build), size.arguments)
    withy = Side(withy_program(executable, threads=1), size.arguments)
    sides = [c, withy]
    parallel = None
    if workload.forks:
        parallel = Side(withy_program(executable, threads=2), size.arguments)
        sides.append(parallel)
    take_turns(sides, rounds, size.last_line)
    return Comparison(workload.name, withy, c, parallel)
