"""A slice of the random programs. tests/generate.py runs any range of seeds."""

import unittest
from itertools import cycle

from generator.program import generate
from generator.shrink import shrink
from generator.trial import C_COMPILERS, FAULTS, Build, examine
from harness.command import CommandTest

# Any change to the generator calls for new ones: `tests/generate.py 0 50 --quick --fault NAME`.
FINDING_SEEDS = {"fresh-results": 3, "harmless-calls": 23, "idle-opens": 3}


class GeneratedTest(CommandTest):
    def test_the_real_build_prints_what_the_plain_one_does(self) -> None:
        """On the seeds that find the faults, which are thus known to pass without them."""
        for seed, c_compiler in zip(sorted(set(FINDING_SEEDS.values())), cycle(C_COMPILERS)):
            with self.subTest(seed=seed):
                self.assertIsNone(examine(self.build, generate(seed), [Build(c_compiler)]))

    def test_each_planted_fault_is_found(self) -> None:
        for fault in FAULTS:
            with self.subTest(fault=fault):
                faulty = Build(fault=fault, is_optimised=False)
                finding = examine(self.build, generate(FINDING_SEEDS[fault]), [faulty])
                assert finding, "the fault went unseen"
                self.assertEqual(finding.build, faulty)
                self.assertRegex(finding.symptom, "its output differs|its status is")


class ShrinkTest(unittest.TestCase):
    def test_only_what_the_failure_needs_is_left(self) -> None:
        inserted = ["var needed = 1", "for _ in 0..3 {", "  print(0)", "  fail(needed)", "}"]
        head = "fn main() {\n"
        source = generate(0).replace(head, head + "".join(f"  {line}\n" for line in inserted))
        self.assertEqual(
            shrink(source, lambda candidate: "fail(" in candidate),
            "fn main() {\n  var needed = 1\n  fail(needed)\n}\n",
        )
