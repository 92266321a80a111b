"""Finds the workloads, and builds their Withy versions."""

from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Failure, marks, process

COMPUTE_FOLDER = ROOT / "bench/workloads"
ACTOR_FOLDER = COMPUTE_FOLDER / "actors"
SCALING_FOLDER = COMPUTE_FOLDER / "scaling"


@dataclass(frozen=True)
class Workload:
    source: Path

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def forks(self) -> bool:
        return marks.read(self.source).forks

    @property
    def full_size(self) -> marks.FullSize:
        size = marks.read(self.source).full
        if not size:
            raise Failure("it has no `full:` mark")
        return size

    def twin(self, folder: str, suffix: str) -> Path:
        return self.source.parent / folder / f"{self.name}{suffix}"


def find(folder: Path) -> list[Workload]:
    return [Workload(source) for source in sorted(folder.glob("*.wy"))]


def output_folder(build: Path) -> Path:
    folder = build / "bench"
    folder.mkdir(exist_ok=True)
    return folder


def build_withy(workload: Workload, build: Path) -> Path:
    executable = output_folder(build) / workload.name
    words: list[str | Path] = ["build", "--release", workload.source, "-o", executable]
    process.run([build / "withy", *words], ROOT).expect_status(0)
    return executable
