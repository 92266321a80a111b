"""An unchanged program starts from its receipt, and any change that matters is still seen."""

import os
import shutil
from pathlib import Path

from harness import process
from harness.command import HELLO, CommandTest


class ReceiptTest(CommandTest):
    def receipt(self) -> Path:
        (receipt,) = (self.cache / "receipts").iterdir()
        return receipt

    def test_an_unchanged_program_is_not_compiled_again(self) -> None:
        """Compiling would replace the receipt with a new file."""
        self.write("a.wy", b'\xef\xbb\xbffn main() {\r\n  print("hello")\r\n}\r\n')
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")
        os.link(self.receipt(), self.folder / "first")
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")
        self.assertTrue(self.receipt().samefile(self.folder / "first"))

    def test_an_edit_is_seen_though_it_keeps_the_size_and_the_date(self) -> None:
        for word in ("one", "two"):
            os.utime(self.write("a.wy", f'fn main() {{ print("{word}") }}\n'), (1, 1))
            self.assert_prints(self.withy("run", "a.wy"), f"{word}\n")

    def test_a_change_of_options_is_seen(self) -> None:
        self.write("a.wy", "fn f(n: Int) requires n > 0 { print(n) }\nfn main() { f(0) }\n")
        self.assert_prints(self.withy("run", "--release", "a.wy"), "0\n")
        self.withy("run", "a.wy").expect_status(101)
        self.assertIn("Allocations", self.withy("run", "--release", "--profile", "a.wy").stderr)

    def test_a_new_project_or_a_missing_import_is_seen(self) -> None:
        self.write("inner/a.wy", "import answer\nfn main() { print(answer.get()) }\n")
        self.write("inner/answer.wy", "pub fn get() -> Int { 1 }\n")
        outer = self.write("answer.wy", "pub fn get() -> Int { 2 }\n")
        self.assert_prints(self.withy("run", "inner/a.wy"), "1\n")
        self.write("withy.project", "")
        self.assert_prints(self.withy("run", "inner/a.wy"), "2\n")
        outer.unlink()
        self.assert_one_error(self.withy("run", "inner/a.wy"), "no module `answer`")

    def test_a_change_to_the_library_is_seen(self) -> None:
        home = self.folder / "home/lib/withy"
        home.mkdir(parents=True)
        for part in (self.build / "lib/withy").iterdir():
            if part.name != "std":
                (home / part.name).symlink_to(part)
        shutil.copytree(self.build / "lib/withy/std", home / "std")
        self.executable = Path(shutil.copy(self.executable, self.folder / "home"))
        self.write("a.wy", HELLO)
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")
        (home / "std/prelude/added.wy").write_text("fn broken(\n")
        self.assertIn("added.wy", self.withy("run", "a.wy").expect_status(1).stderr)

    def test_a_program_from_a_pipe_is_read_once(self) -> None:
        variables = {"XDG_CACHE_HOME": str(self.cache.parent), "WITHY": str(self.executable)}
        for word in ("one", "two"):
            script = f"""echo 'fn main() {{ print("{word}") }}' | "$WITHY" run /dev/stdin"""
            ran = process.run(["sh", "-c", script], self.folder, variables)
            self.assert_prints(ran, f"{word}\n")

    def test_a_receipt_that_is_cut_short_is_passed_over(self) -> None:
        self.write("a.wy", HELLO)
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")
        self.receipt().write_bytes(self.receipt().read_bytes().partition(b"\0")[0] + b"\0")
        self.write("a.wy", HELLO.replace("hello", "again"))
        self.assert_prints(self.withy("run", "a.wy"), "again\n")
