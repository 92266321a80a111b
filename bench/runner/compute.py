"""Measures a compute workload beside its twins in C, OCaml and Go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from runner import MEMORY_FLOOR, ocaml, twins
from runner.sides import Program, Side, take_turns, withy_program
from runner.workloads import Workload, build_withy

BUILDERS: dict[str, Callable[[Workload, Path], Program]] = {
    "C": twins.build_c,
    "OCaml": ocaml.build_twin,
    "Go": partial(twins.build_go, threads=1),
}


@dataclass(frozen=True)
class Comparison:
    name: str
    withy: Side
    peers: dict[str, Side]  # by language; C is always among them
    parallel: Side | None

    def time_ratio(self, peer: str) -> float:
        return self.withy.user / self.peers[peer].user

    def ratio_with_system_time(self, peer: str) -> float:
        return self.withy.cpu / self.peers[peer].cpu

    def memory_ratio(self, peer: str) -> float:
        theirs = max(MEMORY_FLOOR, self.peers[peer].lowest_peak)
        return max(MEMORY_FLOOR, self.withy.lowest_peak) / theirs

    @property
    def speed_up(self) -> float | None:
        return self.withy.wall / self.parallel.wall if self.parallel else None


def compare(languages: Sequence[str], workload: Workload, build: Path, rounds: int) -> Comparison:
    size = workload.full_size
    peers = {name: Side(BUILDERS[name](workload, build), size.arguments) for name in languages}
    executable = build_withy(workload, build)
    withy = Side(withy_program(executable, threads=1), size.arguments)
    sides = [*peers.values(), withy]
    parallel = None
    if workload.forks:
        parallel = Side(withy_program(executable, threads=2), size.arguments)
        sides.append(parallel)
    take_turns(sides, rounds, size.last_line)
    return Comparison(workload.name, withy, peers, parallel)
