"""The codes of diagnostics, their pages, and their colours."""

import os
import re
import shlex
import tempfile
from pathlib import Path

from harness import ROOT, fences, process
from harness.command import CommandTest

PAGES = sorted((ROOT / "docs/errors").glob("*.md"))
MISSPELT = "fn main() { pritn(1) }\n"


class ExplainTest(CommandTest):
    def run_example(self, section: str) -> process.Finished:
        """Saves the section's files, and runs its commands, or else `withy check`."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        commands = "withy check example.wy"
        for fence in fences.read(section):
            if fence.language == "sh":
                commands = fence.text
            else:
                (folder / (fence.file_name or "example.wy")).write_text(fence.text)
        variables = {
            "PATH": f"{self.build.resolve()}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.cache.parent),
        }
        return process.run(["sh", "-ec", commands], folder, variables)

    def test_each_wrong_example_gives_its_code_alone_and_each_right_one_is_clean(self) -> None:
        for page in PAGES:
            with self.subTest(page.stem):
                _, wrong, right = re.split(r"(?m)^## (?:Wrong|Right)$", page.read_text())
                said = self.run_example(wrong).stderr
                codes = re.findall(r"(?m)^(?:\S+ )?(?:error|warning): .* \[(.+)\]$", said)
                self.assertEqual(set(codes), {page.stem}, f"{page.stem}\n{said}")
                ran = self.run_example(right)
                self.assertEqual((ran.status, ran.stderr), (0, ""), page.stem)

    def test_the_list_has_the_heading_of_every_page_and_no_other_code(self) -> None:
        listed = self.withy("explain").expect_status(0).stdout.splitlines()
        self.assertCountEqual(
            [re.sub(r"^(\S+) +", r"# \1: ", line) for line in listed],
            [page.read_text().splitlines()[0] for page in PAGES],
        )

    def test_an_error_ends_with_the_command_that_explains_it(self) -> None:
        self.write("a.wy", MISSPELT)
        lines = self.withy("check", "a.wy").stderr.splitlines()
        self.assertEqual(lines[0], "a.wy:1:13: error: nothing is named `pritn` here [unknown-name]")
        self.assertEqual(lines[-1], "For more, run `withy explain unknown-name`.")
        page = self.withy("explain", "unknown-name").expect_status(0).stdout
        self.assertTrue(page.startswith("unknown-name: "), page)
        self.assertIn("\nRight\n\n    fn main() {\n      let total = 3\n", page)

    def test_an_unknown_code_gets_the_nearest(self) -> None:
        cases = {"type-mismtach": "`type-mismatch`", "consume": "`used-after-consume`"}
        for written, offered in cases.items():
            self.assert_one_error(self.withy("explain", written), offered, status=2)
        self.assert_one_error(self.withy("explain", "../errors/limit"), "no code", status=2)
        self.assert_one_error(self.withy("explain", "limit", "unused"), "one code", status=2)


class ColourTest(CommandTest):
    def check_on_a_terminal(self, **variables: str) -> str:
        self.write("a.wy", MISSPELT)
        reader, writer = os.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        script = f"{shlex.quote(str(self.executable))} check a.wy 2> {os.ttyname(writer)}"
        settings = {"TERM": "xterm", "NO_COLOR": "", **variables}
        process.run(["sh", "-c", script], self.folder, settings).expect_status(1)
        os.write(writer, b"\0")
        said = b""
        while not said.endswith(b"\0"):
            said += os.read(reader, 4096)
        return said[:-1].decode().replace("\r\n", "\n")

    def test_a_terminal_gets_in_colour_what_a_file_gets_plain(self) -> None:
        coloured = self.check_on_a_terminal()
        self.assertIn("\x1b[1;31merror:", coloured)
        plain = self.withy("check", "a.wy", variables={"TERM": "xterm", "NO_COLOR": ""}).stderr
        self.assertEqual(re.sub(r"\x1b\[[\d;]+m", "", coloured), plain)

    def test_no_color_and_a_dumb_terminal_turn_it_off(self) -> None:
        for variables in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
            said = self.check_on_a_terminal(**variables)
            self.assertRegex(said, r"\Aa\.wy:1:13: error: [^\x1b]*\Z")
