"""Measures an actor workload beside its Go and Erlang twins, on all cores."""

from dataclasses import dataclass
from pathlib import Path

from harness import Failure
from runner import twins
from runner.sides import CORES, Side, take_turns, withy_program
from runner.workloads import Workload, build_withy

IDLE_WORKLOAD = "idle"


@dataclass(frozen=True)
class Comparison:
    name: str
    withy: Side
    go: Side
    erlang: Side
    erlang_start_up: float
    bytes_per_actor: dict[str, float] | None  # by language, for the idle workload

    @property
    def erlang_seconds(self) -> float:
        return self.erlang.wall - self.erlang_start_up

    @property
    def go_ratio(self) -> float:
        return self.withy.wall / self.go.wall

    @property
    def erlang_ratio(self) -> float:
        return self.withy.wall / self.erlang_seconds


def _time_erlang_start_up(build: Path, rounds: int) -> float:
    empty = Side(twins.empty_erlang(build), arguments=[])
    take_turns([empty], rounds)
    return empty.wall


def _bytes_per_actor(full_sides: list[Side], rounds: int) -> dict[str, float]:
    full_count = int(full_sides[0].arguments[0])
    # With very few actors the peak would be this interpreter's, which a child starts with.
    base_count = full_count // 4
    base_sides = [Side(side.program, [str(base_count)]) for side in full_sides]
    take_turns(base_sides, rounds)
    added_actors = full_count - base_count
    return {
        full.program.language: (full.highest_peak - base.highest_peak) / added_actors
        for full, base in zip(full_sides, base_sides)
    }


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    size = workload.full_size
    withy = Side(withy_program(build_withy(workload, build), threads=CORES), size.arguments)
    go = Side(twins.build_go(workload, build), size.arguments)
    erlang = Side(twins.build_erlang(workload, build), size.arguments)
    sides = [withy, go, erlang]
    start_up = _time_erlang_start_up(build, rounds)
    take_turns(sides, rounds, size.last_line)
    if erlang.wall <= start_up:
        raise Failure("the full size is too small to tell from Erlang's start-up")
    bytes_per_actor = _bytes_per_actor(sides, rounds) if workload.name == IDLE_WORKLOAD else None
    return Comparison(workload.name, withy, go, erlang, start_up, bytes_per_actor)
