"""The programs in gc/examples."""

import re

from harness import ROOT, process
from harness.command import CommandTest

TOUR = (ROOT / "gc/examples/sprig/tour.sprig").read_text()
TOUR_OUTPUT = re.findall(r"^print.*# (.*)$", TOUR, re.M)

# It has operands of several kinds in the arena when it fails.
BROKEN = 'let f = fn(a) { return ["text", {key: fn() { return a.b; }}, "more" + ; };\n\n'


def statistics_of(ran: process.Finished) -> dict[str, int]:
    return {name: int(value) for name, value in re.findall(r"^(\w+) (\d+)$", ran.stdout, re.M)}


class CollectorExamplesTest(CommandTest):
    def sprig(self, program: str, *options: str) -> process.Finished:
        command = [str(self.build / "gc/examples/sprig"), *options]
        return process.run(command, self.folder, stdin=program)

    def test_the_first_program(self) -> None:
        ran = process.run([self.build / "gc/examples/wgc_first"], self.folder)
        total = sum(n * n for n in range(1001))
        self.assert_prints(ran, f"The sum is {total}.\n228 MB went through a heap of 8 MB.\n")

    def test_stress_collects_once_for_each_allocation(self) -> None:
        def collections(arrays: int) -> int:
            program = f"let i = 0; while i < {arrays} {{ []; i = i + 1; }}"
            ran = self.sprig(program, "--stress", "--seed=1", "--stats")
            return statistics_of(ran)["collections"]

        self.assertEqual(collections(100) - collections(0), 100)

    def check_every_seed(self, threads: int) -> list[dict[str, int]]:
        runs = []
        for seed in range(1, 21):
            options = ["--stress", "--stats", f"--seed={seed}", f"--threads={threads}"]
            ran = self.sprig(BROKEN + TOUR + "\n" + BROKEN, *options)
            self.assertEqual(ran.stdout.splitlines()[: len(TOUR_OUTPUT)], TOUR_OUTPUT, options)
            self.assertEqual(ran.stderr.count("expected a value before ;"), 2, ran.stderr)
            runs.append(statistics_of(ran))
            self.assertGreater(runs[-1]["moves_with_entries"], 0)
            self.assertEqual(runs[-1]["pinning_parents"], 0)
        return runs

    def test_a_collection_at_every_allocation_on_one_thread(self) -> None:
        self.assertEqual({run["helped_bytes"] for run in self.check_every_seed(1)}, {0})

    def test_a_collection_at_every_allocation_on_two_threads(self) -> None:
        self.assertGreater(sum(run["helped_bytes"] for run in self.check_every_seed(2)), 0)

    def test_failed_compilations_leave_nothing(self) -> None:
        few, many = (self.sprig(BROKEN * count, "--stats") for count in (5000, 100000))
        self.assertEqual(few.stderr.count("error: "), 5000)
        for left in map(statistics_of, (few, many)):
            self.assertEqual((left["pinning_parents"], left["native_bytes"]), (0, 0))
        self.assertEqual(statistics_of(many)["live_bytes"], statistics_of(few)["live_bytes"])

    def test_failed_compilations_run_in_flat_memory(self) -> None:
        def peak_kilobytes(count: int) -> int:
            self.write("broken.sprig", BROKEN * count)
            sprig = self.build / "gc/examples/sprig"
            self.shell(f"env time -o peak -qf %M '{sprig}' < broken.sprig 2> errors")
            return int((self.folder / "peak").read_text())

        self.assertLess(peak_kilobytes(100000), peak_kilobytes(5000) + 4096)

    def test_a_prototype_goes_with_its_owner(self) -> None:
        program = "let i = 0; while i < 1000 { inherit([i], {}); i = i + 1; }"
        self.assertEqual(statistics_of(self.sprig(program, "--stats"))["prototypes"], 0)

    def test_why_gives_the_path_from_the_root(self) -> None:
        path = self.sprig("let a = {k: [[1]]}; why(a.k[0]);").stdout
        self.assertIn("a root holds `Scope`", path)
        self.assertEqual(re.findall(r"`(Map|Array)`", path), ["Map", "Map", "Array", "Array"])

    def test_it_goes_on_after_running_out_of_memory(self) -> None:
        hog = "fn() { let all = []; while 1 { push(all, [all]); } }();\n\n"
        ran = self.sprig(hog + hog + TOUR, "--heap=4")
        self.assertEqual(ran.stderr.count("error: there is no memory"), 2, ran.stderr)
        self.assertEqual(ran.stdout.splitlines(), TOUR_OUTPUT)

    def test_deep_input_is_refused(self) -> None:
        for program, words in (
            ("(" * 100000, "less nesting"),
            ("print(" + "1, " * 100 + "1);", "a simpler expression"),
            ("let f = fn() { return f(); }; f();", "nested too deeply"),
        ):
            self.assert_one_error(self.sprig(program), words)
