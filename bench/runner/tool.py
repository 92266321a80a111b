"""Times the `withy` command itself, beside `go run` and gcc's parser, and prints the figures."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from harness import Failure, process
from runner.tables import print_figures_heading, print_row, print_target, print_targets_heading
from runner.workloads import Workload, output_folder

LINES = 50_000
HELLO = {
    "hello.wy": 'fn main() { print("WORDS") }\n',
    "hello.go": 'package main\n\nimport "fmt"\n\nfunc main() { fmt.Println("WORDS") }\n',
}

Trial = Callable[[], process.Finished]


@dataclass(frozen=True)
class Bench:
    """A folder to work in, with caches of its own."""

    build: Path
    folder: Path

    def run(self, *words: str | Path) -> process.Finished:
        caches = {"XDG_CACHE_HOME": str(self.folder / "cache"), "GOCACHE": str(self.folder / "go")}
        ran = process.run(words, self.folder, caches).expect_status(0)
        if ran.stderr:
            raise Failure(f"{words[0]} complained: {ran.stderr[:500]}")
        return ran

    def withy(self, *words: str | Path) -> process.Finished:
        return self.run(self.build / "withy", *words)

    def hello(self, name: str, is_edited: bool) -> Trial:
        """An edit gives a text that no cache has seen."""
        tool: str | Path = self.build / "withy" if name.endswith(".wy") else "go"
        edits = count()

        def trial() -> process.Finished:
            words = f"hello {next(edits) if is_edited else 0}"
            (self.folder / name).write_text(HELLO[name].replace("WORDS", words))
            ran = self.run(tool, "run", name)
            if ran.stdout != f"{words}\n":
                raise Failure(f"{name} printed {ran.stdout!r}, not {words!r}")
            return ran

        return trial

    def large_program(self, lines: int) -> Path:
        folder = self.folder / f"lines_{lines}"
        self.run(sys.executable, Path(__file__).with_name("large_program.py"), folder, str(lines))
        return folder / "main.wy"


def _edited(bench: Bench) -> Sequence[Trial]:
    return bench.hello("hello.wy", True), bench.hello("hello.go", True)


def _unchanged(bench: Bench) -> Sequence[Trial]:
    return bench.hello("hello.wy", False), bench.hello("hello.go", True)


def _check(bench: Bench) -> Sequence[Trial]:
    source = bench.large_program(LINES)
    emitted = bench.folder / "emitted.c"
    emitted.write_text(bench.withy("build", "--emit=c", source).stdout)
    include = f"-I{bench.build / 'lib/withy/include'}"
    return (
        lambda: bench.withy("check", source),
        lambda: bench.run("gcc", "-fsyntax-only", "-w", include, emitted),
    )


def _growth(*words: str) -> Callable[[Bench], Sequence[Trial]]:
    def prepare(bench: Bench) -> Sequence[Trial]:
        large, small = bench.large_program(LINES), bench.large_program(LINES // 10)
        return lambda: bench.withy(*words, large), lambda: bench.withy(*words, small)

    return prepare


@dataclass(frozen=True)
class Task(Workload):
    target: str
    max_ratio: float
    prepare: Callable[[Bench], Sequence[Trial]]  # gives what is measured, and then its peer


TASKS: list[Workload] = [
    Task(Path("run_edited"), "An edited hello world, over `go run`", 1, _edited),
    Task(Path("run_unchanged"), "An unchanged one, over that `go run`", 0.1, _unchanged),
    Task(Path("check"), f"Checking {LINES:,} lines, over `gcc -fsyntax-only`", 1, _check),
    Task(Path("check_growth"), "Checking ten times the source", 12, _growth("check")),
    Task(Path("emit_growth"), "Making C of ten times the source", 12, _growth("build", "--emit=c")),
]


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Comparison:
    task: Task
    own: Timing
    peer: Timing

    @property
    def ratio(self) -> float:
        return self.own.wall / self.peer.wall


def _best(runs: Sequence[process.Finished]) -> Timing:
    cpu = min(run.user_seconds + run.system_seconds for run in runs)
    return Timing(min(run.wall_seconds for run in runs), cpu)


def compare(task: Workload, build: Path, rounds: int) -> Comparison:
    """The first turn fills the caches, and does not count."""
    assert isinstance(task, Task)
    with tempfile.TemporaryDirectory(dir=output_folder(build)) as scratch:
        trials = task.prepare(Bench(build, Path(scratch)))
        turns = [[trial() for trial in trials] for _ in range(rounds + 1)]
    own, peer = zip(*turns[1:])
    return Comparison(task, _best(own), _best(peer))


def print_heading() -> None:
    print_figures_heading("ms", "Peer ms", "Ratio", "CPU ms", "Peer CPU ms")


def print_comparison(row: Comparison) -> None:
    sides = (row.own, row.peer)
    print_row(
        f"`{row.task.name}`",
        *(f"{1000 * side.wall:.0f}" for side in sides),
        f"{row.ratio:.2f}",
        *(f"{1000 * side.cpu:.0f}" for side in sides),
    )


def print_summary(rows: list[Comparison]) -> None:
    print_targets_heading()
    for row in rows:
        target = f"{row.task.target}: at most {row.task.max_ratio:g}"
        print_target(target, f"{row.ratio:.2f}", row.ratio <= row.task.max_ratio)
