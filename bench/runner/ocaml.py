"""Finds or installs OCaml 5, which Debian 12 lacks, and builds a workload's twin with it."""

import functools
import shutil
import sys
from pathlib import Path

from harness import Failure, process
from runner.sides import Program
from runner.workloads import Workload, output_folder

PACKAGE = "ocaml=5.3"
INSTALL_LIMIT_SECONDS = 1800
# Only a compiler with flambda acts on -O3. Bounds checks stay on.
FLAGS = ["-O3", "-inline", "100"]
SHARED_MODULES = ["u32.ml", "red_black.ml"]


def _is_on_path(folder: Path) -> bool:
    if not shutil.which("ocamlopt"):
        return False
    return process.run(["ocamlopt", "-version"], folder).stdout.startswith("5.")


@functools.cache
def compiler(build: Path) -> list[str | Path]:
    folder = output_folder(build)
    if _is_on_path(folder):
        return ["ocamlopt"]
    if not shutil.which("micromamba"):
        raise Failure(
            "the PATH has neither the `ocamlopt` of OCaml 5, nor `micromamba` to install it with; "
            "add one, or leave OCaml out with --peers=C,Go"
        )
    prefix = folder / "ocaml-5"
    if not (prefix / "bin/ocamlopt").exists():
        print(f"Installing OCaml 5 from conda-forge in {prefix}", file=sys.stderr)
        channel = ["--override-channels", "--channel", "conda-forge"]
        command = ["micromamba", "create", "--yes", "--prefix", str(prefix), *channel, PACKAGE]
        process.run(command, folder, limit_seconds=INSTALL_LIMIT_SECONDS).expect_status(0)
    return ["micromamba", "run", "--prefix", prefix, "ocamlopt"]


def build_twin(workload: Workload, build: Path) -> Program:
    folder = output_folder(build)
    executable = folder / f"{workload.name}_ocaml"
    source = workload.twin("ocaml", ".ml")
    # ocamlopt writes its objects beside the sources, so it gets copies.
    copies = folder / "ocaml-sources"
    shutil.copytree(source.parent, copies, dirs_exist_ok=True)
    words = [*FLAGS, *SHARED_MODULES, source.name, "-o", str(executable)]
    process.run([*compiler(build), *words], copies).expect_status(0)
    return Program("OCaml", [executable], folder)
