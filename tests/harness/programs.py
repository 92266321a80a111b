"""Builds a Withy program, runs it in several lanes, and holds it to its marks."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from harness import Failure, marks, process

PANIC_STATUS = 101
_CODE = r"(?m) \[[a-z0-9-]+\]$|^For more, run `withy explain .*"


@dataclass(frozen=True)
class Lane:
    """One way to run a program. Its output must be the same in all."""

    threads: int | None = None
    stress_bytes: int | None = None
    seed: int | None = None

    def variables(self) -> dict[str, str]:
        settings = {
            "WITHY_THREADS": self.threads,
            "WITHY_GC_STRESS": self.stress_bytes,
            "WITHY_SEED": self.seed,
            "WITHY_GC_VERIFY": 1 if self.stress_bytes else None,
            "WITHY_POISON": 1 if self.stress_bytes else None,
        }
        return {name: str(value) for name, value in settings.items() if value is not None}


PLAIN = Lane()
ONE_THREAD = Lane(threads=1)
FOUR_THREADS = Lane(threads=4)
STRESSED = Lane(threads=1, stress_bytes=4096, seed=1)
STRESSED_THREADS = Lane(threads=4, stress_bytes=65536, seed=2)
ALL_LANES = (PLAIN, ONE_THREAD, FOUR_THREADS, STRESSED, STRESSED_THREADS)


@dataclass(frozen=True)
class Toolchain:
    """One way to build a program."""

    withy: Path
    cache: Path
    c_compiler: str | None = None
    sanitizer: str | None = None
    is_debug: bool = False

    def invoke(self, words: Sequence[str | Path], folder: Path) -> process.Finished:
        variables = {"WITHY_VERIFY_IR": "1", "XDG_CACHE_HOME": str(self.cache)}
        if self.c_compiler:
            variables["CC"] = self.c_compiler
        flags = [f"--sanitize={self.sanitizer}"] if self.sanitizer else []
        if self.is_debug:
            flags.append("--debug")
        return process.run([self.withy, *words, *flags], folder, variables)


def find(place: Path) -> list[Path]:
    """The programs at or under `place`. A name that starts with `_` is a module to import."""
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(place.rglob("*.wy"))
        if not any(name.startswith("_") for name in path.relative_to(place).parts)
    ]


def _errors_by_line(path: Path, stderr: str) -> dict[int, str]:
    reports: dict[int, str] = defaultdict(str)
    current = None
    # A code names the kind of mistake, so it would satisfy a mark that the message does not.
    for text in re.sub(_CODE, "", marks.strip(stderr)).splitlines():
        if head := re.match(r"(.+?):(\d+):\d+: (error|warning): ", text):
            is_own_error = head[3] == "error" and Path(head[1]).name == path.name
            current = int(head[2]) if is_own_error else None
            text = text[head.end():]
        if current is not None:
            reports[current] += text + "\n"
    return reports


def _check_errors(path: Path, expected: marks.Marks, checked: process.Finished) -> None:
    reports = _errors_by_line(path, checked.expect_status(1).stderr)
    if set(reports) != set(expected.errors):
        raise Failure(
            f"the errors are on lines {sorted(reports)}, not {sorted(expected.errors)}\n"
            + checked.stderr.rstrip()
        )
    for line, word in expected.errors.items():
        if word not in reports[line]:
            raise Failure(f"the error on line {line} lacks `{word}`\n{reports[line].rstrip()}")


def _check_panics(path: Path, expected: marks.Marks, ran: process.Finished) -> None:
    ran.expect_status(PANIC_STATUS if expected.panics else 0)
    headline = next((line for line in ran.stderr.splitlines() if "panic: " in line), "")
    for panic in expected.panics:
        if panic.word not in marks.strip(ran.stderr).replace(str(path), ""):
            raise Failure(f"the panic lacks `{panic.word}`\n{ran.stderr.rstrip()}")
        if panic.line and f"{path.name}:{panic.line}:" not in headline:
            raise Failure(f"the panic is not at line {panic.line}\n{ran.stderr.rstrip()}")


def _check_output(expected: marks.Marks, ran: process.Finished) -> None:
    printed = ran.stdout.split("\n")
    if printed[-1] == "":
        printed.pop()
    for number, (actual, wanted) in enumerate(zip_longest(printed, expected.output), start=1):
        if actual != wanted:
            raise Failure(f"output line {number} is {actual!r:.200}, not {wanted!r}")


def _check_costs(expected: marks.Marks, peak: Path, stats: Path) -> None:
    if expected.max_rss_bytes:
        peak_bytes = int(peak.read_text()) * 1024
        if peak_bytes > expected.max_rss_bytes:
            raise Failure(f"it used {peak_bytes >> 20}M, over {expected.max_rss_bytes >> 20}M")
    for bound in expected.stats:
        value = json.loads(stats.read_text())[bound.key]
        if not bound.allows(value):
            raise Failure(f"{bound.key} is {value}, not {bound.relation} {bound.number}")


def _check_runs(
    toolchain: Toolchain, path: Path, expected: marks.Marks, lanes: Sequence[Lane], folder: Path
) -> None:
    if not expected.output and not expected.panics:
        raise Failure("the program has no mark that says what to expect")
    executable, stats, peak = folder / "program", folder / "stats.json", folder / "peak"
    # A child of this interpreter would start with the interpreter's own peak.
    meter = ["time", "--quiet", "--format=%M", f"--output={peak}"] if expected.max_rss_bytes else []
    command = [*meter, str(executable), *expected.arguments]
    toolchain.invoke(["build", path, "-o", executable, *expected.flags], folder).expect_status(0)
    for lane in lanes:
        if lane.stress_bytes and expected.is_heavy:
            continue
        stats.unlink(missing_ok=True)
        variables = {**lane.variables(), **expected.variables, "WITHY_STATS": str(stats)}
        try:
            ran = process.run(command, folder, variables, expected.stdin)
            _check_panics(path, expected, ran)
            _check_output(expected, ran)
            if not lane.stress_bytes and not toolchain.sanitizer:
                _check_costs(expected, peak, stats)
        except Failure as failure:
            settings = " ".join(f"{name}={value}" for name, value in lane.variables().items())
            raise Failure(f"with {settings}: {failure}" if settings else failure) from None


def check(toolchain: Toolchain, path: Path, lanes: Sequence[Lane]) -> None:
    """With no lanes, only Withy's own compiler runs."""
    expected = marks.read(path)
    with tempfile.TemporaryDirectory(prefix="withy-test-") as name:
        folder = Path(name)
        if expected.errors:
            _check_errors(path, expected, toolchain.invoke(["check", path], folder))
        elif lanes:
            _check_runs(toolchain, path, expected, lanes, folder)
        else:
            toolchain.invoke(["build", "--emit=c", path, *expected.flags], folder).expect_status(0)
