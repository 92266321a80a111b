"""The files in editors/: Neovim as a real client, and the grammar for VS Code."""

import json
import os
import re

from harness import ROOT, process
from harness.editor import EditorTest


class Editors(EditorTest):
    def test_neovim_gets_a_diagnostic_a_hover_and_a_rename(self) -> None:
        shapes = self.write("shapes.wy", """
            /// Of a square.
            pub fn area(side: Int) -> Int requires side >= 0 { side * side }
        """)
        main = self.write("main.wy", """
            import shapes.{area}
            fn main() {
              let side = 3
              print("😀 é ${area(sied)}")
            }
        """)
        variables = {
            "PATH": f"{self.build}:{os.environ['PATH']}",
            **{f"XDG_{kind}_HOME": str(self.cache.parent) for kind in ("CACHE", "DATA", "STATE")},
        }
        command = ["nvim", "--headless", "-n", "-i", "NONE"]
        command += ["-u", str(ROOT / "editors/neovim/plugin/withy.lua"), "--noplugin"]
        command += ["-S", str(ROOT / "tests/command/programs/neovim_session.lua"), "main.wy"]
        shown = process.run(command, self.folder, variables).expect_status(0).stdout
        self.assertRegex(shown, r"(?s)^sied\n.*fn area\(side: Int\).*requires side >= 0.*a square")
        self.assertIn("pub fn surface(", shapes.read_text())
        self.assertIn('"😀 é ${surface(side)}"', main.read_text())
        self.assert_prints(self.withy("check", "main.wy"), "")

    def test_the_grammar_knows_every_reserved_word(self) -> None:
        tokens = (ROOT / "compiler/syntax/token.h").read_text()
        reserved = set(re.findall(r'X\(\w+, "([a-z]+)"\)', tokens))
        grammar = json.loads((ROOT / "editors/vscode/withy.tmLanguage.json").read_text())
        rules = grammar["repository"]["reserved"]["patterns"]
        known = {word for rule in rules for word in re.findall(r"(?<=[(|])\w+", rule["match"])}
        self.assertEqual(known, reserved)
