"""How `withy verify` finds the solver, outlives its troubles, and spares itself the call."""

import os
import shutil
from pathlib import Path

from harness import fake_solver, process, proofs
from harness.command import ProofTest

# A script does not name its function, so each function's parameter has a name of its own.
TRUE_CLAIMS = """
    fn first(early: U8) -> Int ensures result > 0 { Int(early) + 1 }
    fn second(victim: Int) -> Int requires 0 < victim ensures result < victim { victim - 1 }
    fn third(late: U8) -> Int ensures result >= 0 { Int(late) * 2 }
"""

# These go through every stage: inference, proof, the search for inputs, and the explanation.
MIXED_CLAIMS = """
    fn head(items: Array[Int]) -> Int { items[0] }
    fn small() -> Int ensures result < 10 { 3 }
    fn hidden(unused: Int) { assert small() == 3 }
    fn clear(cells: inout Array[Int]) {
      var i = 0
      while i < cells.len() { cells[i] = 0; i += 1 }
    }
    fn halve(whole: Int) -> Int requires whole >= 0 ensures result <= whole { whole / 2 }
"""


class FakeSolverTest(ProofTest):
    def setUp(self) -> None:
        super().setUp()
        self.fake = fake_solver.install(self.folder)


class TroubleTest(FakeSolverTest):
    def check_trouble(self, fault: str, reason: str, *words: str) -> None:
        self.write("a.wy", TRUE_CLAIMS)
        faulty = {**self.fake, "FAKE_SOLVER_FAULT": fault, "FAKE_SOLVER_VICTIM": "victim"}
        obligations = self.verify("a.wy", *words, variables=faulty)
        functions = {label.split("/")[0] for label in obligations}
        self.assertEqual(functions, {"first", "second", "third"})
        for label, item in obligations.items():
            is_victim = label.startswith("second/")
            self.assertEqual(item["verdict"], "unproved" if is_victim else "proved", item)
            if is_victim:
                self.assertIn(reason, item["reason"])

    def assert_forgotten(self) -> None:
        self.assertEqual(set(self.verdicts("a.wy", variables=self.fake).values()), {"proved"})

    def test_a_crash(self) -> None:
        self.check_trouble("crash", "the solver crashed")
        self.assert_forgotten()

    def test_an_early_exit(self) -> None:
        self.check_trouble("exit", "the solver ended early")
        self.assert_forgotten()

    def test_a_hang(self) -> None:
        # The others come from the cache, or a busy machine could make them miss the limit too.
        self.write("a.wy", TRUE_CLAIMS.replace("victim", "spared"))
        self.assert_forgotten()
        self.check_trouble("hang", "no answer in 1 s", "--timeout=1")
        self.assert_forgotten()

    def test_an_error_before_the_answers(self) -> None:
        self.check_trouble("error-first", "no such sort")

    def test_an_error_after_the_answers(self) -> None:
        self.check_trouble("error-last", "out of memory")
        self.assert_forgotten()

    def test_junk(self) -> None:
        self.check_trouble("junk", "unsatisfying")

    def test_bytes_that_are_not_text(self) -> None:
        self.check_trouble("binary", "no answer")

    def test_too_few_answers(self) -> None:
        self.check_trouble("too-few", "answers to")

    def test_too_many_answers(self) -> None:
        self.check_trouble("too-many", "answers to")

    def test_a_solver_that_reads_nothing(self) -> None:
        self.write("a.wy", TRUE_CLAIMS)
        self.write_script("fake-solver/z3", "exit 3")
        ran = self.withy("verify", "a.wy", variables=self.fake).expect_status(1)
        self.assertIn("hint: the solver ended early, with status 3", ran.stderr)
        self.assertRegex(ran.stdout, r"^0 proved, 0 refuted, [1-9]\d* unproved")

    def test_trouble_fails_a_verified_build(self) -> None:
        self.write("a.wy", TRUE_CLAIMS + "    fn main() { print(second(2)) }\n")
        faulty = {**self.fake, "FAKE_SOLVER_FAULT": "crash", "FAKE_SOLVER_VICTIM": "victim"}
        ran = self.withy("build", "--verified", "a.wy", variables=faulty).expect_status(1)
        self.assertIn("the solver crashed", ran.stderr)
        self.assertFalse((self.folder / "a").exists())


class NoSolverTest(ProofTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.wy", "fn main() { assert args().is_empty(); print(1) }\n")
        tools = self.folder / "tools"
        tools.mkdir()
        for name in ("cc", "as", "ld"):
            (tools / name).symlink_to(Path(str(shutil.which(name))).resolve())
        self.bare = {"PATH": str(tools), "CC": "cc"}

    def test_proofs_say_how_to_get_it(self) -> None:
        for words in (["verify"], ["verify", "--json"], ["build", "--verified"]):
            with self.subTest(words=words):
                ran = self.withy(*words, "a.wy", variables=self.bare)
                self.assert_one_error(ran, "apt-get install z3")

    def test_all_else_works(self) -> None:
        self.assert_prints(self.withy("check", "a.wy", variables=self.bare), "")
        self.assert_prints(self.withy("build", "a.wy", variables=self.bare), "")
        self.assert_prints(self.withy("run", "a.wy", variables=self.bare), "1\n")


class ProofCacheTest(FakeSolverTest):
    def ask(self, source: str) -> tuple[dict[str, proofs.Obligation], list[str]]:
        """Gives the report, and the scripts that the solver saw."""
        self.write("a.wy", source)
        return self.verify("a.wy", variables=self.fake), fake_solver.take_scripts(self.folder)

    def test_an_unchanged_file_asks_nothing(self) -> None:
        for source, verdicts in (
            (TRUE_CLAIMS, {"proved"}),
            (MIXED_CLAIMS, {"proved", "refuted", "unproved"}),
        ):
            report, scripts = self.ask(source)
            self.assertEqual({item["verdict"] for item in report.values()}, verdicts)
            self.assertTrue(scripts)
            self.assertEqual(self.ask(source), (report, []))

    def test_an_edit_asks_about_that_function_alone(self) -> None:
        before, _ = self.ask(MIXED_CLAIMS)
        added = "\n    // The rest moves.\n    fn added(fresh: Int) { assert fresh != fresh + 1 }"
        edited = MIXED_CLAIMS.replace("whole / 2", "whole / 3")
        for source, parameter in ((edited, "whole"), (added + edited, "fresh")):
            after, scripts = self.ask(source)
            self.assertTrue(scripts)
            for script in scripts:
                self.assertIn(parameter, script)
            for label, item in before.items():
                self.assertEqual(after[label]["verdict"], item["verdict"], label)

    def test_a_weaker_contract_reaches_the_callers(self) -> None:
        source = """
            fn small() -> Int ensures result < 10 { 3 }
            fn caller() { assert small() < 10 }
        """
        for bound, verdict in (("10", "proved"), ("11", "unproved")):
            report, _ = self.ask(source.replace("result < 10", f"result < {bound}"))
            self.assertEqual(report["caller/assert#1"]["verdict"], verdict)

    def test_another_solver_is_asked_afresh(self) -> None:
        self.ask(TRUE_CLAIMS)
        self.write_script("fake-solver/z3", "exit 3")
        self.assertEqual(set(self.verdicts("a.wy", variables=self.fake).values()), {"unproved"})

    def test_a_truncated_entry_is_asked_again(self) -> None:
        report, scripts = self.ask(TRUE_CLAIMS)
        for entry in (self.cache / "proofs").iterdir():
            entry.write_bytes(entry.read_bytes()[:-4])
        again, repeated = self.ask(TRUE_CLAIMS)
        self.assertEqual((again, len(repeated)), (report, len(scripts)))


class RepeatTest(ProofTest):
    def test_cold_runs_agree_on_any_number_of_cores(self) -> None:
        queue = (proofs.FOLDER / "proofs/hard_two_list_queue.wy").read_text()
        self.write("a.wy", queue + MIXED_CLAIMS)
        one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        reports = []
        for is_pinned in (False, False, True):
            prefix = one_core if is_pinned else []
            command = [*prefix, str(self.executable), "verify", "--json", "a.wy"]
            ran = process.run(command, self.folder, {"XDG_CACHE_HOME": str(self.cache.parent)})
            reports.append(proofs.obligations_of(ran))
            shutil.rmtree(self.cache / "proofs")
        self.assertEqual(reports[1:], [reports[0]] * 2)
