"""Verifies a mutant, and if it is proved, runs it on random inputs with every check on."""

import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness import Failure, driver, process, programs, proofs
from harness.mutants import Mutant

CALLS_PER_FUNCTION = 1000
MOST_SKIPPED_CALLS = 200  # a panic ends the process, so each of them costs a new one
PATIENCE_SECONDS = 3  # with the solver, and with a call that need not end
HANG_SECONDS = 60  # with a call that is proved to end

# Its results grow exponentially with an argument.
SMALL_INTS_ONLY = {"hard_fast_power.wy"}


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Stop:
    """Where a run of the driver ended early, and how."""

    call: int
    report: str  # empty if it hung


def _run(folder: Path, seed: int, calls: range, limit_seconds: float) -> Stop | None:
    command = [str(word) for word in (folder / "driven", seed, calls.start, calls.stop)]
    variables = {"WITHY_THREADS": "1", "WITHY_HEAP_MAX": "256M"}
    try:
        ran = process.run(command, folder, variables, limit_seconds=limit_seconds)
    except process.Hang as hang:
        return Stop(max(map(int, hang.stderr.split()), default=calls.start), "")
    if ran.status == 0:
        return None
    report = ran.expect_status(programs.PANIC_STATUS).stderr.lstrip("0123456789\n")
    return Stop(int(ran.stderr.removesuffix(report).split()[-1]), report)


def _is_rejection(report: str, driven: driver.Driven, function: str) -> bool:
    """Whether it is the driver that broke a contract, and not the program."""
    found = re.match(r"driven.wy:(\d+):\d+: panic: `(requires|invariant) .*\n  in (\S+) ", report)
    if not found:
        return False
    if found[2] == "invariant":
        return found[3].startswith("make_")
    # A call's `requires` fails in the caller, and a message's in the receiver, with no caller.
    return int(found[1]) >= driven.first_line or (found[3] == function and "in main" not in report)


def _is_endless(report: str) -> bool:
    return not report or bool(re.match(r".*panic: (stack overflow|out of memory)", report))


def _drive(folder: Path, driven: driver.Driven, ending: set[str], seed: int) -> Outcome:
    counts: Counter[str] = Counter()
    first, end = 0, CALLS_PER_FUNCTION * len(driven.functions)
    while first < end and counts["skipped calls"] < MOST_SKIPPED_CALLS:
        stop = _run(folder, seed, range(first, end), PATIENCE_SECONDS)
        counts["calls"] += (stop.call if stop else end) - first
        if not stop:
            break
        first = stop.call + 1
        function = driven.functions[stop.call % len(driven.functions)]
        if not stop.report and function in ending:
            if not (stop := _run(folder, seed, range(stop.call, first), HANG_SECONDS)):
                continue
        if _is_rejection(stop.report, driven, function):
            counts["skipped calls"] += 1
        elif _is_endless(stop.report) and function not in ending:
            counts["endless"] += 1
            break
        else:
            call = f"call {stop.call} with seed {seed}, to `{function}`"
            return Outcome(counts, [f"{call}: {stop.report or 'it does not end'}"])
    return Outcome(counts)


def examine(
    withy: Path, name: str, mutant: Mutant, seed: int, variables: Mapping[str, str]
) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="withy-test-") as scratch:
        folder = Path(scratch)
        (folder / name).write_text(mutant.source)
        # With no C compiler no counterexample is replayed, which would take most of the time.
        verify = [str(withy), "verify", "--json", f"--timeout={PATIENCE_SECONDS}", name]
        ran = process.run(verify, folder, {**variables, "CC": "false"})
        if ran.status == 1:
            return Outcome(Counter(["not proved" if ran.stdout else "ill-formed"]))
        try:
            obligations = proofs.obligations_of(ran)
            ending = {o["label"].split("/")[0] for o in obligations if o["kind"] == "decreases"}
            driven = driver.add_to(mutant.source, name in SMALL_INTS_ONLY)
            (folder / "driven.wy").write_text(driven.source)
            # Each panic would otherwise read the C library's debug data, where that is installed.
            static = {**variables, "CC": "cc -static"}
            process.run([withy, "build", "driven.wy"], folder, static).expect_status(0)
            outcome = _drive(folder, driven, ending, seed)
        except Failure as failure:
            raise Failure(f"in {name}, when {mutant.change}: {failure}") from None
    outcome.counts["proved"] += 1
    outcome.failures = [f"{name} is proved when {mutant.change}\n{f}" for f in outcome.failures]
    return outcome
