"""Help, options, and where the command reads and writes."""

import shutil

from harness import process
from harness.command import HELLO, CommandTest

ECHO = "fn main() { for word in args() { print(word) } }\n"


class HelpTest(CommandTest):
    def test_help_names_every_command(self) -> None:
        for words in (["--help"], ["-h"], ["help"], ["run", "--help"]):
            ran = self.withy(*words).expect_status(0)
            for command in ("run", "build", "check"):
                self.assertIn(f"withy {command} FILE", ran.stdout)

    def test_version(self) -> None:
        ran = self.withy("--version").expect_status(0)
        self.assertRegex(ran.stdout, r"^withy \d+\.\d+\.\d+\n$")

    def test_no_arguments_is_wrong_usage(self) -> None:
        self.assertIn("Usage:", self.withy().expect_status(2).stderr)

    def test_wrong_usage_says_what_is_wrong(self) -> None:
        self.write("a.wy", HELLO)
        for line, words in [
            ("walk a.wy", "`walk`"),
            ("run", "needs a file"),
            ("run a.wy extra", "after `--`"),
            ("run --fast a.wy", "`--fast`"),
            ("run -x a.wy", "`-x`"),
            ("build a.wy -o", "`-o` needs a value"),
            ("run a.wy -o a", "`-o`"),
            ("check a.wy -- x", "after `--`"),
            ("build a.wy --emit=rust", "`rust`"),
            ("build a.wy --emit=c -o a.c", "standard output"),
            ("build a.wy --sanitize=hands", "`hands`"),
        ]:
            with self.subTest(line):
                self.assert_one_error(self.withy(*line.split()), words, status=2)


class RunTest(CommandTest):
    def test_arguments_after_the_dashes_are_the_programs(self) -> None:
        self.write("echo.wy", ECHO)
        ran = self.withy("run", "echo.wy", "--release", "--", "--help", "two words", "", "--", "é")
        self.assert_prints(ran, "--help\ntwo words\n\n--\né\n")

    def test_paths_may_hold_spaces_and_quotes(self) -> None:
        self.write("my \"best\" work/it's here.wy", HELLO)
        cache = {"XDG_CACHE_HOME": str(self.folder / "a cache")}
        ran = self.withy("run", "my \"best\" work/it's here.wy", variables=cache)
        self.assert_prints(ran, "hello\n")

    def test_imports_are_found_beside_the_main_file(self) -> None:
        self.write("far/away/main.wy", "import answer\nfn main() { print(answer.get()) }\n")
        self.write("far/away/answer.wy", "pub fn get() -> Int { 42 }\n")
        self.assert_prints(self.withy("run", "far/away/main.wy"), "42\n")

    def test_a_link_to_the_command_works(self) -> None:
        self.write("a.wy", HELLO)
        link = self.folder / "link"
        link.symlink_to(self.executable)
        self.executable = link
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")

    def test_an_installed_command_works(self) -> None:
        self.write("a.wy", HELLO)
        prefix = self.folder / "a prefix"
        install = ["cmake", "--install", str(self.build), "--prefix", str(prefix)]
        process.run(install, self.folder).expect_status(0)
        self.executable = prefix / "bin/withy"
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")

    def test_a_lone_copy_says_what_it_lacks(self) -> None:
        self.write("a.wy", HELLO)
        copy = self.write("bin/withy", b"")
        shutil.copy(self.executable, copy)
        self.executable = copy
        self.assert_one_error(self.withy("run", "a.wy"), "standard library")

    def test_check_needs_no_main_and_no_c_compiler(self) -> None:
        self.write("library.wy", "pub fn get() -> Int { 42 }\n")
        self.assert_prints(self.withy("check", "library.wy", variables={"CC": "absent"}), "")

    def test_emit_prints_a_stage_and_builds_nothing(self) -> None:
        self.write("a.wy", HELLO)
        self.assertIn("#line", self.withy("build", "--emit=c", "a.wy").expect_status(0).stdout)
        self.assertIn("main", self.withy("run", "--emit=ir", "a.wy").expect_status(0).stdout)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.wy"])


class BuildTest(CommandTest):
    def test_the_default_name_is_the_sources(self) -> None:
        self.write("source/greet.wy", HELLO)
        self.assert_prints(self.withy("build", "source/greet.wy"), "")
        self.assert_prints(self.shell("./greet"), "hello\n")

    def test_a_program_needs_only_the_c_library(self) -> None:
        self.write("a.wy", HELLO)
        self.withy("build", "a.wy", "-o", "out").expect_status(0)
        needed = self.shell("readelf --dynamic out | grep NEEDED").stdout.splitlines()
        self.assertTrue(needed)
        for line in needed:
            self.assertRegex(line, r"\[(libc\.so|libm\.so|ld-linux)")

    def test_only_the_libraries_that_are_reached_go_to_the_linker(self) -> None:
        self.write_script("record", 'echo "$@" > command; exec cc "$@"')
        big = "fn main() { print(BigInt(args().len() + 7).pow(99)) }\n"
        for source, wanted in ((HELLO, ["-lm"]), (big, ["-lgmp", "-lm"])):
            self.write("a.wy", source)
            self.withy("build", "a.wy", variables={"CC": "./record"}).expect_status(0)
            words = (self.folder / "command").read_text().split()
            self.assertEqual([word for word in words if word.startswith("-l")], wanted)

    def test_a_source_is_never_overwritten(self) -> None:
        sources = [self.write(name, HELLO) for name in ("a.wy", "other.wy", "script")]
        for line in ("a.wy -o a.wy", "a.wy -o ./other.wy", "script", "script -o ./script"):
            with self.subTest(line):
                self.assert_one_error(self.withy("build", *line.split()), "source", status=2)
        self.assertEqual([source.read_text() for source in sources], [HELLO] * 3)

    def test_an_output_that_cannot_be_written(self) -> None:
        self.write("a.wy", HELLO)
        self.write("folder/file", "")
        self.assert_one_error(self.withy("build", "a.wy", "-o", "absent/a"), "`absent/a`")
        self.assert_one_error(self.withy("build", "a.wy", "-o", "folder"), "`folder`")

    def test_a_failed_build_keeps_the_old_executable(self) -> None:
        self.write("a.wy", "fn main() { absent() }\n")
        old = self.write("a", "old")
        self.assert_one_error(self.withy("build", "a.wy"), "absent")
        self.assertEqual(old.read_text(), "old")
