"""The base of the tests that use the `withy` command as a person would."""

import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path
from textwrap import dedent

from harness import ROOT, process, proofs

HELLO = 'fn main() { print("hello") }\n'


class CommandTest(unittest.TestCase):
    """Each test has a folder and a build cache of its own."""

    build = ROOT / "build"

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="withy-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.cache = self.folder / "cache/withy"
        self.executable = self.build / "withy"

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, str):
            contents = dedent(contents).removeprefix("\n").encode()
        path.write_bytes(contents)
        return path

    def write_script(self, name: str, body: str) -> Path:
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def withy(self, *words: str, variables: Mapping[str, str] | None = None) -> process.Finished:
        settings = {"XDG_CACHE_HOME": str(self.cache.parent), **(variables or {})}
        return process.run([self.executable, *words], self.folder, settings)

    def shell(self, script: str) -> process.Finished:
        return process.run(["sh", "-c", script], self.folder)

    def assert_prints(self, ran: process.Finished, output: str) -> None:
        self.assertEqual((ran.status, ran.stdout, ran.stderr), (0, output, ""))

    def assert_one_error(self, ran: process.Finished, words: str, status: int = 1) -> None:
        errors = [line for line in ran.stderr.splitlines() if "error: " in line]
        self.assertEqual((ran.status, ran.stdout, len(errors)), (status, "", 1), ran.stderr[:2000])
        self.assertIn(words, ran.stderr)
        self.assertLess(len(ran.stderr), 2000, "the error is too long to be clear")


class ProofTest(CommandTest):
    def verify(
        self, *words: str, variables: Mapping[str, str] | None = None
    ) -> dict[str, proofs.Obligation]:
        """Gives the obligations by their labels."""
        ran = self.withy("verify", "--json", *words, variables=variables)
        obligations = proofs.obligations_of(ran)
        by_label = {item["label"]: item for item in obligations}
        self.assertEqual(len(by_label), len(obligations), "two obligations share a label")
        return by_label

    def verdicts(self, *words: str, variables: Mapping[str, str] | None = None) -> dict[str, str]:
        obligations = self.verify(*words, variables=variables)
        return {label: item["verdict"] for label, item in obligations.items()}
