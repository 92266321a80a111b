"""A slice of the random programs. tests/generate.py runs any range of seeds."""

import unittest
from collections.abc import Iterable

from generator.program import generate, source_of
from generator.shrink import shrink
from generator.trial import Build, Finding, examine
from harness.command import CommandTest


class GeneratedTest(CommandTest):
    def findings(self, seeds: Iterable[int], build: Build) -> list[Finding]:
        programs = [generate(seed) for seed in seeds]
        return examine(self.build, source_of(programs), programs, [build])

    def test_gcc_agrees(self) -> None:
        self.assertEqual(self.findings(range(20), Build("gcc", is_optimised=True)), [])

    def test_clang_agrees(self) -> None:
        self.assertEqual(self.findings(range(20, 40), Build("clang", is_optimised=True)), [])

    # A change to the generator may call for new seeds: `tests/generate.py 0 200 --fault NAME`.
    def check_found(self, fault: str, seeds: list[int]) -> None:
        faulty = Build("clang", is_optimised=False, fault=fault)
        found = {(finding.build, finding.symptom) for finding in self.findings(seeds, faulty)}
        self.assertIn((faulty, "its output differs"), found)

    def test_a_shared_result_is_found(self) -> None:
        self.check_found("fresh-results", [3, 7, 8])

    def test_a_stale_borrow_is_found(self) -> None:
        self.check_found("harmless-calls", [51, 79, 127])

    def test_a_field_that_is_not_shared_with_its_cell_is_found(self) -> None:
        self.check_found("idle-opens", [0, 69, 95])

    def test_an_index_that_fails_in_a_late_round_is_found(self) -> None:
        self.check_found("first-indexes", [30, 44, 76])


class ShrinkTest(unittest.TestCase):
    def test_only_what_the_failure_needs_is_left(self) -> None:
        inserted = ["var needed = 1", "for _ in 0..3 {", "  print(0)", "  fail(needed)", "}"]
        head = "fn main() {\n"
        source = source_of([generate(0)])
        source = source.replace(head, head + "".join(f"  {line}\n" for line in inserted))
        self.assertEqual(
            shrink(source, lambda candidate: "fail(" in candidate),
            "fn main() {\n  var needed = 1\n  fail(needed)\n}\n",
        )
