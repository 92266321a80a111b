"""What is proved does not fail. MUTANT_SEEDS=N tries N mutants of each program, and not three."""

import os
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from harness import fake_solver, marks, mutants, programs, proofs, soundness
from harness.command import CommandTest

SEEDS = int(os.environ.get("MUTANT_SEEDS", "3"))
FOLDER = proofs.FOLDER / "proofs"

Trial = tuple[str, mutants.Mutant, int]  # the program's name, and the seed of the inputs


def _seeded(name: str, count: int) -> list[Trial]:
    candidates = mutants.of((FOLDER / name).read_text())
    random.Random(name).shuffle(candidates)
    return [(name, mutant, seed) for seed, mutant in enumerate(candidates[:count])]


def _chosen(name: str, change: str) -> Trial:
    [mutant] = [m for m in mutants.of((FOLDER / name).read_text()) if change in m.change]
    return name, mutant, 0


class SoundnessTest(CommandTest):
    def examine(self, trials: Sequence[Trial], variables: Mapping[str, str]) -> soundness.Outcome:
        settings = {"XDG_CACHE_HOME": str(self.cache.parent), **variables}

        def examine_one(trial: Trial) -> soundness.Outcome:
            return soundness.examine(self.executable, *trial, settings)

        total = soundness.Outcome()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for outcome in pool.map(examine_one, trials):
                total.counts += outcome.counts
                total.failures += outcome.failures
        return total

    def test_a_mutant_that_is_proved_never_fails(self) -> None:
        paths = [path for path in programs.find(FOLDER) if not marks.read(path).failed_proofs]
        trials = [trial for path in paths for trial in _seeded(path.name, SEEDS)]
        outcome = self.examine(trials, {})
        counts = outcome.counts
        summary = ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))
        if "MUTANT_SEEDS" in os.environ:
            print(f"{len(trials)} mutants: {summary}")
        self.assertFalse(outcome.failures, "\n".join(["", *outcome.failures]))
        self.assertGreaterEqual(counts["proved"], len(trials) // 10, summary)
        self.assertGreaterEqual(counts["not proved"], len(trials) // 2, summary)
        self.assertGreater(counts["calls"], counts["skipped calls"], summary)
        self.assertGreater(counts["calls"], counts["proved"] * 100, summary)

    def test_a_solver_that_lies_is_found_out(self) -> None:
        lying = {**fake_solver.install(self.folder), "FAKE_SOLVER_FAULT": "lie"}
        for name, change, panic in (
            ("easy_max.wy", "is ``, not `if b > 0 &&", "overflow"),
            ("easy_bank_actor.wy", "is `self.savings -= amount`", "invariant"),
            ("medium_binary_search.wy", "is `low = mid + 0`", "decreases"),
            ("medium_gcd.wy", "is `requires top >= -1", "requires a >= 0"),
            ("medium_list_append.wy", "== length(xs) - length(ys)`,", "ensures"),
        ):
            with self.subTest(change=change):
                failures = self.examine([_chosen(name, change)], lying).failures
                self.assertRegex("".join(failures), f"panic: .*{panic}", change)
