"""Debian's w3m runs unchanged on the collector's libgc.so.1."""

from harness import pages, process
from harness.command import CommandTest


class W3mTest(CommandTest):
    def test_prints_the_same_text_as_on_boehm(self) -> None:
        page = self.folder / "page.html"
        pages.write(page, 500_000)  # enough for many collections
        library = self.build.resolve() / "lib/wgc"
        home = {"HOME": str(self.folder)}
        variables = {**home, "LD_LIBRARY_PATH": str(library)}
        loaded = process.run(["w3m"], self.folder, {**variables, "LD_TRACE_LOADED_OBJECTS": "1"})
        self.assertIn(f"{library}/libgc.so.1", loaded.stdout)
        expected = process.run(pages.dump_command(page), self.folder, home).expect_status(0)
        self.assertGreater(len(expected.stdout), 300_000)
        ran = process.run(pages.dump_command(page), self.folder, variables).expect_status(0)
        self.assertEqual(ran.stderr, "")
        self.assertTrue(ran.stdout == expected.stdout, "the texts differ")
