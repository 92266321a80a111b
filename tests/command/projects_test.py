"""`withy new`, and the commands inside a project."""

from harness import process
from harness.command import HELLO, CommandTest

CIRCLE = """
    import units.{SCALE}
    pub fn diameter(radius: Int) -> Int
      requires 0 <= radius && radius < 100
    {
      2 * SCALE * radius
    }
    test "is twice the radius" { assert diameter(2) == 40 }
"""


class NewTest(CommandTest):
    def test_a_new_project_passes_every_command(self) -> None:
        self.withy("new", "my hello").expect_status(0)
        self.folder /= "my hello"
        self.assert_prints(self.withy("run", "--", "you"), "Hello, you!\n")
        self.assert_prints(self.withy("check"), "")
        self.assertIn("\n2 passed, 0 failed\n", self.withy("test").expect_status(0).stdout)
        self.withy("verify").expect_status(0)
        self.assert_prints(self.withy("build"), "")
        self.assert_prints(self.shell("'build/my hello'"), "Hello, world!\n")

    def test_nothing_is_overwritten(self) -> None:
        old = self.write("taken/main.wy", "old")
        self.assert_one_error(self.withy("new", "taken"), "already there")
        self.assert_one_error(self.withy("new", "taken/main.wy"), "already there")
        self.assertEqual(([*old.parent.iterdir()], old.read_text()), ([old], "old"))

    def test_a_fresh_repository_may_be_filled(self) -> None:
        self.write(".git/HEAD", "")
        self.withy("new", ".").expect_status(0)
        self.assert_prints(self.withy("check"), "")

    def test_wrong_usage(self) -> None:
        for words in (["new"], ["new", ""], ["new", "a", "b"]):
            self.assert_one_error(self.withy(*words), "one name", status=2)
        self.assert_one_error(self.withy("new", "a", "--emit=c"), "`--emit`", status=2)
        self.assert_one_error(self.withy("new", "absent/a"), "`absent/a`")
        self.assertEqual([*self.folder.iterdir()], [])


class ProjectTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("app/withy.project", "")
        self.write("app/units.wy", "pub const SCALE: Int = 10\n")
        self.write("app/shapes/round/circle.wy", CIRCLE)
        main = "import shapes.round.circle\nfn main() { print(circle.diameter(3)) }\n"
        self.write("app/main.wy", main)

    def within(self, folder: str, *words: str) -> process.Finished:
        variables = {"XDG_CACHE_HOME": str(self.cache.parent)}
        return process.run([self.executable, *words], self.folder / folder, variables)

    def test_every_command_works_from_a_subfolder(self) -> None:
        inner = "app/shapes/round"
        self.assert_prints(self.within(inner, "run"), "60\n")
        self.assert_prints(self.within(inner, "check"), "")
        self.assertIn("1 passed", self.within(inner, "test").expect_status(0).stdout)
        self.assertIn("circle.diameter", self.within(inner, "verify", "--json").stdout)
        self.assert_prints(self.within(inner, "build"), "")
        self.assert_prints(self.shell("app/build/app"), "60\n")

    def test_a_project_may_be_named_from_outside(self) -> None:
        self.assert_prints(self.withy("run", "app"), "60\n")
        self.assert_one_error(self.withy("run"), "`withy new NAME`", status=2)

    def test_one_files_imports_start_at_the_root(self) -> None:
        self.assert_prints(self.within("app/shapes/round", "check", "circle.wy"), "")
        self.assert_prints(self.withy("check", "app/shapes/round/circle.wy"), "")

    def test_a_file_is_one_module_however_it_is_reached(self) -> None:
        self.write("app/units.wy", "import shapes.round.circle\npub const SCALE: Int = 10\n")
        ran = self.within("app/shapes/round", "check", "circle.wy")
        self.assert_one_error(ran, "units.wy:1:8: error: import cycle")

    def test_check_reads_files_that_nothing_imports_and_run_does_not(self) -> None:
        self.write("app/drafts/idea.wy", "pub fn f() { absent() }\n")
        self.assert_one_error(self.within("app/shapes", "check"), "../drafts/idea.wy:1:14: error")
        self.assert_prints(self.within("app", "run"), "60\n")

    def test_what_is_not_the_projects_own_is_passed_over(self) -> None:
        for name in (".hidden/a.wy", ".#main.wy", "other/a.wy", "other/withy.project", "a.txt"):
            self.write(f"app/{name}", "not Withy")
        (self.folder / "app/loop").symlink_to(".")
        self.write("app/tools/second_program.wy", HELLO)
        self.assert_prints(self.within("app", "check"), "")

    def test_a_project_needs_no_main_file(self) -> None:
        (self.folder / "app/main.wy").unlink()
        self.assert_prints(self.within("app", "check"), "")
        self.assertIn("1 passed", self.within("app", "test").expect_status(0).stdout)
        self.assert_one_error(self.within("app", "run"), "no `main.wy`")

    def test_tests_are_not_proved(self) -> None:
        self.write("app/wrong.wy", 'test "false" { fn f() { assert false }; f(); assert 1 == 2 }\n')
        self.within("app", "verify").expect_status(0)

    def test_a_test_works_in_the_root(self) -> None:
        self.write("app/data.txt", "kept")
        test = 'import std.fs\ntest "reads" { assert fs.read_text("data.txt")? == "kept" }\n'
        self.write("app/tests/files.wy", test)
        expected = (
            "ok   ../tests/files.wy:2: reads\n\n1 passed, 0 failed, 1 left out by the filter\n"
        )
        self.assert_prints(self.within("app/shapes", "test", "tests/"), expected)
