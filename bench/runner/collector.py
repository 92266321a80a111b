"""Measures C clients of the collector beside Boehm's, and w3m on each."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Failure, pages, process
from runner import MEGABYTE
from runner.sides import Program, Side, take_turns
from runner.workloads import COMPUTE_FOLDER, Workload, output_folder

FOLDER = COMPUTE_FOLDER / "collector"
PAGE_BYTES = 20 * MEGABYTE


@dataclass(frozen=True)
class Client(Workload):
    arguments: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "_".join([self.source.stem, *self.arguments])


CLIENTS: list[Workload] = [
    *(Client(FOLDER / f"{name}.c") for name in ("gcbench", "allocation", "old_to_young")),
    *(Client(FOLDER / "chains.c", (str(kept),)) for kept in (1000, 5000, 20000, 40000)),
]
BROWSER = Workload(Path("w3m"))


@dataclass(frozen=True)
class Figures:
    """The least of each over the runs."""

    seconds: float
    pauses: int
    longest_us: int
    peak_bytes: int


@dataclass(frozen=True)
class Comparison:
    name: str
    wgc: Figures
    boehm_calls: Figures
    boehm_inline: Figures

    @property
    def boehm(self) -> Figures:
        return min(self.boehm_calls, self.boehm_inline, key=lambda figures: figures.seconds)

    @property
    def ratio(self) -> float:
        return self.wgc.seconds / self.boehm.seconds


@dataclass(frozen=True)
class BrowserComparison:
    wgc: Side
    boehm: Side


def cpu_seconds(side: Side) -> float:
    return min(run.user_seconds + run.system_seconds for run in side.runs)


def _figures_of(side: Side) -> Figures:
    reports = [json.loads(run.stderr.splitlines()[-1]) for run in side.runs]
    keys = ("pauses", "longest_us", "peak_bytes")
    least = (min(report[key] for report in reports) for key in keys)
    return Figures(cpu_seconds(side), *least)


def _build_side(client: Client, build: Path, label: str, flags: list[str]) -> Side:
    folder = output_folder(build)
    executable = folder / f"{client.source.stem}_{label}"
    compiler = shlex.split(os.environ.get("CC") or "cc")
    command = [*compiler, "-O2", str(client.source), *flags, "-pthread", "-o", str(executable)]
    process.run(command, ROOT).expect_status(0)
    return Side(Program(label, [executable], folder), list(client.arguments))


def compare(client: Workload, build: Path, rounds: int) -> Comparison:
    assert isinstance(client, Client)
    process.run(["cmake", "--build", build, "--target", "wgc"], ROOT).expect_status(0)
    sides = [
        _build_side(client, build, "wgc", ["-Igc/include", str(build / "gc/libwgc.a")]),
        _build_side(client, build, "boehm", ["-DON_BOEHM", "-lgc"]),
        _build_side(client, build, "boehm_inline", ["-DON_BOEHM", "-DINLINE_LISTS", "-lgc"]),
    ]
    take_turns(sides, rounds)
    return Comparison(client.name, *map(_figures_of, sides))


def compare_browser(_: Workload, build: Path, rounds: int) -> BrowserComparison:
    folder = output_folder(build)
    library = build / "lib/wgc"
    if not (library / "libgc.so.1").exists():
        raise Failure(f"there is no libgc.so.1 in {library}")
    page = folder / "page.html"
    pages.write(page, PAGE_BYTES)
    command, home = pages.dump_command(page), {"HOME": str(folder)}
    wgc = Side(Program("libwgc", command, folder, {**home, "LD_LIBRARY_PATH": str(library)}), [])
    boehm = Side(Program("Boehm", command, folder, home), [])
    take_turns([boehm, wgc], rounds)
    return BrowserComparison(wgc, boehm)
