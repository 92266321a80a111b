"""Builds a workload's twins in C, Go and Erlang."""

import os
import shlex
from pathlib import Path

from harness import ROOT, process
from runner.sides import CORES, Program
from runner.workloads import Workload, output_folder

# The default is 262,144, and `skynet` spawns 1,111,111.
ERLANG_PROCESS_LIMIT = 2_000_000
SHARED_GO_FILES = ("arguments.go", "random.go")


def build_c(workload: Workload, build: Path) -> Program:
    folder = output_folder(build)
    executable = folder / f"{workload.name}_c"
    compiler = shlex.split(os.environ.get("CC") or "cc")
    flags = ["-O2", "-ffp-contract=off", str(workload.twin("c", ".c")), "-lm", "-pthread"]
    process.run([*compiler, *flags, "-o", executable], ROOT).expect_status(0)
    return Program("C", [executable], folder)


def build_go(workload: Workload, build: Path, threads: int = CORES) -> Program:
    folder = output_folder(build)
    executable = folder / f"{workload.name}_go"
    source = workload.twin("go", ".go")
    sources = [source, *(path for name in SHARED_GO_FILES for path in source.parent.glob(name))]
    cache = {"GOCACHE": str(folder / "go-cache")}
    process.run(["go", "build", "-o", executable, *sources], ROOT, cache).expect_status(0)
    return Program("Go", [executable], folder, {"GOMAXPROCS": str(threads)})


def _erlang_program(folder: Path, actions: list[str]) -> Program:
    limits = ["+P", str(ERLANG_PROCESS_LIMIT), "+S", f"{CORES}:{CORES}"]
    return Program("Erlang", ["erl", *limits, "-noinput", "-pa", folder, *actions], folder)


def build_erlang(workload: Workload, build: Path) -> Program:
    folder = output_folder(build)
    process.run(["erlc", "-o", folder, workload.twin("erlang", ".erl")], ROOT).expect_status(0)
    # The arguments come last, after `-extra`, where the emulator leaves them alone.
    call = f"{workload.name}:main(init:get_plain_arguments()), halt()."
    return _erlang_program(folder, ["-eval", call, "-extra"])


def empty_erlang(build: Path) -> Program:
    """The emulator as the twins get it, starting and stopping with nothing between."""
    return _erlang_program(output_folder(build), ["-eval", "halt()."])
