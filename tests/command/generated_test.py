"""A slice of the random programs. tests/generate.py runs any range of seeds."""

import unittest

from generator.program import generate
from generator.shrink import shrink
from generator.trial import Build, examine
from harness.command import CommandTest


# Any change to the generator calls for new seeds: `tests/generate.py 0 50 --quick --fault NAME`.
class GeneratedTest(CommandTest):
    def check(self, seed: int, sound: list[Build], fault: str) -> None:
        """The sound builds agree with the plain one, and the one with the fault does not."""
        faulty = Build(fault=fault, is_optimised=False)
        finding = examine(self.build, generate(seed), [*sound, faulty])
        assert finding, "the fault went unseen"
        self.assertEqual(finding.build, faulty, finding)
        self.assertRegex(finding.symptom, "its output differs|its status is")

    def test_gcc_agrees_and_a_shared_result_is_found(self) -> None:
        self.check(3, [Build("gcc")], "fresh-results")

    def test_clang_agrees_and_a_stale_borrow_is_found(self) -> None:
        self.check(23, [Build("clang", is_optimised=False)], "harmless-calls")

    def test_a_field_that_is_not_shared_with_its_cell_is_found(self) -> None:
        self.check(3, [], "idle-opens")


class ShrinkTest(unittest.TestCase):
    def test_only_what_the_failure_needs_is_left(self) -> None:
        inserted = ["var needed = 1", "for _ in 0..3 {", "  print(0)", "  fail(needed)", "}"]
        head = "fn main() {\n"
        source = generate(0).replace(head, head + "".join(f"  {line}\n" for line in inserted))
        self.assertEqual(
            shrink(source, lambda candidate: "fail(" in candidate),
            "fn main() {\n  var needed = 1\n  fail(needed)\n}\n",
        )
