"""Times `withy verify` on a proof program, beside Why3 where it has a twin."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Failure, marks, process, proofs
from runner.sides import Program, Side
from runner.workloads import COMPUTE_FOLDER, Workload, output_folder

FOLDER = proofs.FOLDER / "proofs"
TWIN_FOLDER = COMPUTE_FOLDER / "why3"

# One query for each function is Why3's fastest way, but z3 proves these only goal by goal.
SPLIT_TWINS = {"hard_insertion_sort", "medium_dutch_flag"}


@dataclass(frozen=True)
class Comparison:
    name: str
    is_all_proved: bool
    cold: float
    cold_on_one_core: float
    warm: float
    why3: float | None


def _time_withy(command: list[str | Path], source: Path, cache: str) -> float:
    ran = process.run([*command, "--json", source], source.parent, {"XDG_CACHE_HOME": cache})
    proofs.check_verdicts(source, proofs.obligations_of(ran))
    return ran.wall_seconds


def _why3_side(name: str, build: Path) -> Side | None:
    twin = TWIN_FOLDER / f"{name}.mlw"
    if not twin.exists():
        return None
    folder = output_folder(build)
    why3: list[str | Path] = ["why3", "--config", folder / "why3.conf"]
    process.run([*why3, "config", "detect"], folder).expect_status(0)
    split = ["--apply-transform", "split_vc"] if name in SPLIT_TWINS else []
    arguments = ["prove", "--prover", "z3", "--timelimit", "30", *split, str(twin)]
    return Side(Program("Why3", why3, folder), arguments)


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    source = workload.source
    verify: list[str | Path] = [build / "withy", "verify"]
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *verify]
    why3 = _why3_side(workload.name, build)
    cold, cold_on_one_core, warm = [], [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(prefix="withy-bench-") as cache:
            cold.append(_time_withy(verify, source, f"{cache}/all"))
            warm.append(_time_withy(verify, source, f"{cache}/all"))
            cold_on_one_core.append(_time_withy(pinned, source, f"{cache}/one"))
        if why3:
            why3.run_once()  # its status is 0 only if no goal is left
            if "Valid" not in why3.runs[-1].stdout:
                raise Failure("Why3 had nothing to prove")
    return Comparison(
        workload.name,
        not marks.read(source).failed_proofs,
        min(cold),
        min(cold_on_one_core),
        min(warm),
        why3.wall if why3 else None,
    )
