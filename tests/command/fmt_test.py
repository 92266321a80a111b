"""`withy fmt`: its style, and what it does to files."""

import os
from pathlib import Path

from harness import process
from harness.command import HELLO, CommandTest

GOLDEN = Path(__file__).parent / "format"
UNTIDY = 'fn main( ){print( "hello" )}'


class StyleTest(CommandTest):
    def format(self, text: str) -> str:
        ran = process.run([self.executable, "fmt", "-"], self.folder, stdin=text)
        return ran.expect_status(0).stdout

    def test_each_sample_becomes_its_formatted_file_and_stays_so(self) -> None:
        for name in ("comments", "declarations", "expressions"):
            with self.subTest(name):
                expected = (GOLDEN / f"{name}.formatted.wy").read_text()
                self.assertEqual(self.format((GOLDEN / f"{name}.wy").read_text()), expected)
                self.assertEqual(self.format(expected), expected)

    def test_the_way_a_file_was_saved_changes_nothing(self) -> None:
        clean = 'fn main() {\n  print(r"a\nb") // two lines\n}\n'
        for saved in (
            "\ufeff" + clean,
            clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            clean.replace("  ", "\t"),
            clean.rstrip(),
        ):
            with self.subTest(saved):
                path = self.write("a.wy", saved.encode())
                self.withy("fmt", "--check", "a.wy").expect_status(1)
                self.assert_prints(self.withy("fmt", "a.wy"), "")
                self.assertEqual(path.read_bytes(), clean.encode())

    def test_a_file_with_no_code(self) -> None:
        self.assertEqual(self.format(" \n\n"), "")
        self.assertEqual(self.format("\n  // A note."), "// A note.\n")

    def test_indentation_has_a_limit(self) -> None:
        lines = self.format("fn f() " + "{\n" * 200 + "}" * 200).splitlines()
        self.assertEqual(max(len(line) - len(line.lstrip()) for line in lines), 80)

    def test_width_counts_characters(self) -> None:
        fits = f'const A = ["{"é" * 42}", "{"é" * 40}"]\n'
        self.assertEqual(len(fits), 101)
        self.assertEqual(self.format(fits), fits)
        self.assertEqual(self.format(fits.replace("A", "AB")).count("\n"), 3)


class FilesTest(CommandTest):
    def test_a_folder_is_searched_for_sources(self) -> None:
        sources = [self.write(name, UNTIDY) for name in ("my code/a.wy", "my code/b/c.wy", "d.wy")]
        others = [self.write(name, UNTIDY) for name in ("my code/a.txt", "my code/.old/a.wy")]
        self.assert_prints(self.withy("fmt", "my code", "d.wy"), "")
        self.assertEqual([path.read_text() for path in sources], [HELLO] * 3)
        self.assertEqual([path.read_text() for path in others], [UNTIDY] * 2)

    def test_a_project_needs_no_paths(self) -> None:
        path = self.write("main.wy", UNTIDY)
        self.assert_one_error(self.withy("fmt"), "needs a file", status=2)
        self.write("withy.project", "")
        self.assert_prints(self.withy("fmt"), "")
        self.assertEqual(path.read_text(), HELLO)

    def test_check_lists_files_and_changes_none(self) -> None:
        path = self.write("a.wy", UNTIDY)
        self.write("b.wy", HELLO)
        ran = self.withy("fmt", "--check", "a.wy", "b.wy")
        self.assertEqual((ran.status, ran.stdout, path.read_text()), (1, "a.wy\n", UNTIDY))
        self.assert_prints(self.withy("fmt", "--check", "b.wy"), "")
        ran = process.run([self.executable, "fmt", "--check", "-"], self.folder, stdin=UNTIDY)
        self.assertEqual((ran.status, ran.stdout), (1, "<stdin>\n"))

    def test_a_file_that_does_not_parse_is_left_and_the_others_are_done(self) -> None:
        broken = self.write("a.wy", "fn main( ){ let = 1 }")
        sound = self.write("b.wy", UNTIDY)
        self.assert_one_error(self.withy("fmt", "a.wy", "b.wy"), "a.wy:1:17: error")
        self.assertEqual((broken.read_text(), sound.read_text()), ("fn main( ){ let = 1 }", HELLO))

    def test_modes_and_links_are_kept(self) -> None:
        path = self.write("real/a.wy", UNTIDY)
        path.chmod(0o751)
        link = self.folder / "link.wy"
        link.symlink_to("real/a.wy")
        self.assert_prints(self.withy("fmt", "link.wy"), "")
        self.assertTrue(link.is_symlink())
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o7777), (HELLO, 0o751))
        self.assertEqual(list(path.parent.iterdir()), [path])

    def test_a_formatted_file_is_not_written(self) -> None:
        path = self.write("a.wy", HELLO)
        os.utime(path, (1, 1))
        self.assert_prints(self.withy("fmt", "a.wy"), "")
        self.assertEqual(path.stat().st_mtime, 1)

    def test_a_failed_write_leaves_the_file_whole(self) -> None:
        text = "const A=1\n" * 1000
        path = self.write("work/a.wy", text)
        ran = self.shell(f"trap '' XFSZ; ulimit -f 2; '{self.executable}' fmt work")
        self.assert_one_error(ran, "cannot write `work/a.wy`")
        self.assertEqual((path.read_text(), list(path.parent.iterdir())), (text, [path]))

    def test_what_cannot_be_formatted_is_named(self) -> None:
        os.mkfifo(self.folder / "pipe.wy")
        self.write("binary.wy", b"\x7fELF\0\0")
        for name, words in [
            ("absent.wy", "cannot read `absent.wy`"),
            ("pipe.wy", "not a plain file"),
            ("binary.wy", "binary data"),
        ]:
            with self.subTest(name):
                self.assert_one_error(self.withy("fmt", name), words)

    def test_wrong_usage(self) -> None:
        for line in ("check --check a.wy", "fmt --emit=c a.wy", "fmt a.wy -o b.wy"):
            with self.subTest(line):
                self.withy(*line.split()).expect_status(2)
