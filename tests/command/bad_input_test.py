"""Input that is no program at all gets one clear error."""

import random

from harness.command import CommandTest


class BadInputTest(CommandTest):
    def test_an_empty_file(self) -> None:
        self.write("empty.wy", "")
        ran = self.withy("run", "empty.wy")
        self.assert_one_error(ran, "`main`")
        self.assertTrue(ran.stderr.startswith("empty.wy:1:1: error: "), ran.stderr)

    def test_a_missing_file(self) -> None:
        self.assert_one_error(self.withy("run", "absent.wy"), "absent.wy")

    def test_a_folder(self) -> None:
        self.write("folder.wy/file", "")
        self.assert_one_error(self.withy("run", "folder.wy"), "folder.wy")

    def test_binary_junk(self) -> None:
        self.write("junk.wy", random.Random(1).randbytes(100_000))
        self.assert_one_error(self.withy("run", "junk.wy"), "junk.wy")

    def test_a_file_of_zeros(self) -> None:
        self.write("zeros.wy", bytes(100_000))
        self.assert_one_error(self.withy("run", "zeros.wy"), "zeros.wy")

    def test_invalid_utf8(self) -> None:
        self.write("latin.wy", b'fn main() {\n  print("caf\xe9")\n}\n')
        ran = self.withy("run", "latin.wy")
        self.assert_one_error(ran, "UTF-8")
        self.assertTrue(ran.stderr.startswith("latin.wy:2:"), ran.stderr)

    def test_an_import_cycle(self) -> None:
        self.write("main.wy", "import hen\nfn main() { hen.lay() }\n")
        self.write("hen.wy", "import egg\npub fn lay() { egg.hatch() }\n")
        self.write("egg.wy", "import hen\npub fn hatch() { hen.lay() }\n")
        self.assert_one_error(self.withy("run", "main.wy"), "cycle")
