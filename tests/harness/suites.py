"""The suites that `make test` runs. Each is a list of independent cases."""

import json
import re
import unittest
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness import ROOT, Failure, marks, process, programs, proofs
from harness.command import CommandTest
from harness.programs import Lane, Toolchain

PROGRAM_FOLDERS = [ROOT / "tests/programs", ROOT / "bench/workloads", ROOT / "examples"]
UNIT_LIMIT_SECONDS = 600
# These show reuse across two of the program's functions, which a debug build keeps apart.
NEED_INLINING = {"cells_cross_joins"}


@dataclass(frozen=True)
class Case:
    name: str
    check: Callable[[], None]  # raises Failure


@dataclass(frozen=True)
class Setup:
    build: Path
    programs: list[Path]
    proofs: list[Path]
    lanes: Sequence[Lane]
    sanitizes_proofs: bool

    @property
    def sanitized_build(self) -> Path:
        return self.build / "sanitized"

    def toolchain(self, c_compiler: str | None = None, sanitizer: str | None = None) -> Toolchain:
        return Toolchain(self.build / "withy", self.build / "test-cache", c_compiler, sanitizer)


def _run_unit_test(build: Path, name: str) -> None:
    command = ["ctest", "--output-on-failure", "--no-tests=error", "-R", f"^{re.escape(name)}$"]
    ran = process.run(command, build, limit_seconds=UNIT_LIMIT_SECONDS)
    if ran.status != 0:
        passing = re.compile(r"\[ +(RUN|OK) +\]|$")
        lines = [line for line in ran.stdout.splitlines() if not passing.match(line)]
        raise Failure("\n".join(lines[-60:]))


def _unit_cases(build: Path) -> list[Case]:
    listing = process.run(["ctest", "--show-only=json-v1"], build).expect_status(0)
    names = [test["name"] for test in json.loads(listing.stdout)["tests"]]
    return [Case(name, partial(_run_unit_test, build, name)) for name in names]


def _name_of(path: Path) -> str:
    return str(path).removeprefix(f"{ROOT}/")


def _program_cases(toolchain: Toolchain, paths: list[Path], lanes: Sequence[Lane]) -> list[Case]:
    return [Case(_name_of(path), partial(programs.check, toolchain, path, lanes)) for path in paths]


def _runnable(setup: Setup) -> list[Path]:
    return [path for path in setup.programs if not marks.read(path).errors]


def _is_light_with_actors(path: Path) -> bool:
    expected = marks.read(path)
    return expected.spawns and not expected.is_heavy


def _run_command_test(test: unittest.TestCase) -> None:
    result = unittest.TestResult()
    test.run(result)
    problems = [trace for _, trace in result.failures + result.errors]
    if problems:
        raise Failure("\n".join(problems).rstrip())


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from _flatten(member)
        else:
            yield member


def unit(setup: Setup) -> list[Case]:
    return _unit_cases(setup.build)


def program(setup: Setup) -> list[Case]:
    return _program_cases(setup.toolchain(), setup.programs, setup.lanes)


def proof(setup: Setup) -> list[Case]:
    withy = (setup.sanitized_build if setup.sanitizes_proofs else setup.build) / "withy"
    return [Case(_name_of(path), partial(proofs.check, withy, path)) for path in setup.proofs]


def command(setup: Setup) -> list[Case]:
    CommandTest.build = setup.build
    found = unittest.TestLoader().discover(str(ROOT / "tests/command"), pattern="*_test.py")
    return [Case(test.id(), partial(_run_command_test, test)) for test in _flatten(found)]


def sanitized(setup: Setup) -> list[Case]:
    """The unit tests, and the compiler on every program, under AddressSanitizer and UBSan."""
    toolchain = Toolchain(setup.sanitized_build / "withy", setup.build / "test-cache")
    return _unit_cases(setup.sanitized_build) + _program_cases(toolchain, setup.programs, [])


def address(setup: Setup) -> list[Case]:
    """Emitted code under AddressSanitizer, whose fake stack could hide roots."""
    paths = [path for path in _runnable(setup) if path.parent.name in ("gc", "c")]
    light = [path for path in paths if not marks.read(path).is_heavy]
    return _program_cases(setup.toolchain(sanitizer="address"), light, [programs.STRESSED])


def thread(setup: Setup) -> list[Case]:
    paths = [p for p in _runnable(setup) if marks.read(p).forks or _is_light_with_actors(p)]
    lanes = [programs.FOUR_THREADS, programs.STRESSED_THREADS]
    return _program_cases(setup.toolchain(sanitizer="thread"), paths, lanes)


def clang(setup: Setup) -> list[Case]:
    """The programs that depend most on what a C compiler does with frames and registers."""
    folders = ("reuse", "fork", "gc", "c", "workloads")
    paths = [
        path
        for path in _runnable(setup)
        if path.parent.name in folders or _is_light_with_actors(path)
    ]
    lanes = [programs.PLAIN, programs.STRESSED]
    return _program_cases(setup.toolchain(c_compiler="clang"), paths, lanes)


def debug(setup: Setup) -> list[Case]:
    """With no optimisation, and a stale copy of each variable on the stack."""
    folders = ("reuse", "fork")
    paths = [path for path in _runnable(setup) if path.parent.name in folders]
    light = [path for path in paths if not marks.read(path).is_heavy]
    light = [path for path in light if path.stem not in NEED_INLINING]
    return _program_cases(replace(setup.toolchain(), is_debug=True), light, [programs.STRESSED])


SUITES: dict[str, Callable[[Setup], list[Case]]] = {
    suite.__name__: suite
    for suite in (unit, program, proof, command, sanitized, address, thread, clang, debug)
}
