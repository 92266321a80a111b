"""The examples of docs/proofs.md are held to their marks."""

import re

from harness import ROOT, proofs
from harness.command import CommandTest


class ProofsPageTest(CommandTest):
    def test_each_example_gets_its_verdicts(self) -> None:
        examples = re.findall(r"```withy\n(.*?)```", (ROOT / "docs/proofs.md").read_text(), re.S)
        self.assertGreaterEqual(len(examples), 5)
        for number, example in enumerate(examples):
            with self.subTest(example):
                path = self.write(f"example_{number}.wy", f"// verify\n{example}")
                proofs.check(self.executable, path)
