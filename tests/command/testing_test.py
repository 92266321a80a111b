"""`withy test`."""

import re
import shlex
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness import process
from harness.command import CommandTest

CHECKED = {"WITHY_VERIFY_IR": "1"}


def verdicts(ran: process.Finished) -> list[tuple[str, str]]:
    return re.findall(r"^(ok|FAIL) +\S+:\d+: (.*)$", ran.stdout, re.M)


def details(ran: process.Finished) -> dict[str, str]:
    """What is said of each failure, by title."""
    parts = re.split(r"^---- \S+:\d+: (.*)\n", ran.stdout, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


class TestingTest(CommandTest):
    def run_tests(self, source: str | bytes, *words: str) -> process.Finished:
        self.write("a.wy", source)
        return self.withy("test", "a.wy", *words, variables=CHECKED)


class RunningTest(TestingTest):
    def test_each_way_to_fail_fails_one_test(self) -> None:
        source = """
            import std.process
            extern fn abort()
            fn deep(n: Int) -> Int { deep(n + 1) * 3 % 7 }
            actor Echo {
              be back(n: Int) -> Int { n }
              be burst() { panic("in an actor") }
            }
            fn main() { panic("main is not run") }
            test "first" { print("hidden") }
            test "panics" { print("shown"); panic("boom") }
            test "exits" { process.exit(0) }
            test "overflows" { print(deep(0)) }
            test "aborts" { abort() }
            test "fails late" { let echo = spawn Echo(); echo.burst() }
            test "tries" { print(Int.parse("x")?) }
            test "awaits" { let echo = spawn Echo(); assert await echo.back(4) == 4 }
            test "has no arguments" { assert args().len() == 0; return }
        """
        ran = self.run_tests(source).expect_status(1)
        reasons = {
            "panics": "shown\na.wy:10:33: panic: boom\n  in test \"panics\" at a.wy:10:33\n",
            "exits": "exited with status 0 before its end",
            "overflows": "stack",
            "aborts": "signal 6",
            "fails late": "in an actor",
            "tries": "a.wy:15:22: panic: `?` met an `Err`",
        }
        expected = [("ok", "first"), *(("FAIL", title) for title in reasons)]
        self.assertEqual(verdicts(ran), [*expected, ("ok", "awaits"), ("ok", "has no arguments")])
        for title, reason in reasons.items():
            self.assertIn(reason, details(ran)[title])
        self.assertNotIn("hidden", ran.stdout)
        self.assertTrue(ran.stdout.endswith("\n3 passed, 6 failed\n"))

    def test_tests_run_together_and_are_listed_in_order(self) -> None:
        source = """
            import std.fs
            test "waits for the next" { while !fs.exists("flag") {} }
            test "ends first" { fs.write_text("flag", "")? }
        """
        ran = self.run_tests(source, "--jobs=2").expect_status(0)
        self.assertEqual(verdicts(ran), [("ok", "waits for the next"), ("ok", "ends first")])

    def test_a_filter_chooses_among_tests_that_are_compiled_once(self) -> None:
        self.write_script("count", 'echo >> calls; exec cc "$@"')
        self.write("b.wy", 'test "pear" {}\n')
        self.write("a.wy", 'import b.{}\ntest "red apple" { print("said") }\ntest "apple" {}\n')
        cases: list[tuple[list[str], list[str]]] = [
            ([], ["red apple", "apple", "pear"]),
            (["apple"], ["red apple", "apple"]),
            (["b.wy:"], ["pear"]),
            (["a.wy:3:"], ["apple"]),
        ]
        for words, titles in cases:
            ran = self.withy("test", "a.wy", *words, variables={"CC": "./count"})
            self.assertEqual(verdicts(ran), [("ok", title) for title in titles])
        ran = self.withy("test", "a.wy", "red", "--show-output", variables={"CC": "./count"})
        self.assertIn("red apple\nsaid\n", ran.stdout)
        self.assertEqual((self.folder / "calls").read_text(), "\n")
        self.assert_one_error(self.withy("test", "a.wy", "plum"), "`plum`")

    def test_a_hang_is_ended_and_its_output_is_bounded(self) -> None:
        source = """
            test "silent" { print("got here"); loop {} }
            test "loud" { print("the start"); loop { print("again") } }
        """
        said = details(self.run_tests(source, "--timeout=2", "-j2").expect_status(1))
        self.assertIn("got here\nIt had not ended after 2 s", said["silent"])
        self.assertRegex(said["loud"], r"(?s)^the start\n.*is left out.*`--timeout")
        self.assertLess(len(said["loud"]), 100_000)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + process.DEFAULT_LIMIT_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_no_test_outlives_the_command(self) -> None:
        source = """
            import std.fs
            extern fn getpid() -> I32
            test "hangs" { fs.write_text("id", "${getpid()}")?; loop {} }
        """
        self.write("a.wy", source)
        variables = process.environment({"XDG_CACHE_HOME": str(self.cache.parent)})

        def is_running(identifier: str) -> bool:
            try:
                return ") Z " not in Path(f"/proc/{identifier}/stat").read_text()
            except OSError:
                return False

        for ending in (signal.SIGTERM, signal.SIGKILL):
            mark = self.write("id", "")
            command = [str(self.executable), "test", "a.wy"]
            with subprocess.Popen(command, cwd=self.folder, env=variables) as runner:
                self.wait_until(lambda: bool(mark.read_text()) or runner.poll() is not None)
                self.assertTrue(is_running(mark.read_text()))
                runner.send_signal(ending)
            self.assertEqual(runner.returncode, -ending)
            self.wait_until(lambda: not is_running(mark.read_text()))

    def test_a_title_is_only_text(self) -> None:
        ran = self.run_tests(r'test "%s \"*/\\ ??/ é\n" { assert false }' '\ntest "" {}')
        self.assertEqual(verdicts(ran), [("FAIL", '%s "*/\\ ??/ é '), ("ok", "")])

    def test_closed_streams(self) -> None:
        self.write("a.wy", 'test "quiet" {}\n')
        command = f"XDG_CACHE_HOME=$PWD/cache {shlex.quote(str(self.executable))} test a.wy"
        self.assertEqual(verdicts(self.shell(f"{command} <&-")), [("ok", "quiet")])
        self.assert_one_error(self.shell(f"{command} >&-"), "standard output")

    def test_no_tests_is_no_failure(self) -> None:
        self.assert_prints(self.run_tests("pub fn f() {}\n"), "0 passed, 0 failed\n")

    def test_wrong_usage(self) -> None:
        for line, words in [
            ("test", "no project"),
            ("test two words", "one filter"),
            ("test a.wy --seeds 0", "`0`"),
            ("test a.wy --jobs=many", "`many`"),
            ("test a.wy --seed 1 --seeds 2", "choose one"),
            ("test a.wy --verified", "`--verified`"),
            ("run a.wy --seeds 2", "only `withy test`"),
        ]:
            with self.subTest(line):
                self.assert_one_error(self.withy(*line.split()), words, status=2)


class AssertTest(TestingTest):
    def test_a_failed_comparison_shows_both_sides(self) -> None:
        declarations = """
            struct Point { x: Int, y: Int }
            class Node { next: Option[Node] }
            trait Named { fn name(self) -> String }
            struct Box[T] { held: T }
            extend Box[T: Named]: Show { fn to_string(self) -> String { self.held.name() } }
            extend Bool: Named { fn name(self) -> String { "a truth" } }
            class Counter { count: Int = 0; fn next(self) -> Int { self.count += 1; self.count } }
            fn same[T: Eq](a: T, b: T) { assert a == b }
            fn ring() -> Node { let node = Node(None); node.next = Some(node); node }
            @inplace fn keep(xs: Array[Int], ys: Array[Int]) -> Array[Int] { assert xs == ys; xs }
        """
        cases = [
            ("assert 1 + 1 == 3", "2", "3"),
            ("assert 2 != 2", "2", "2"),
            ("assert 2.5 < 1.0", "2.5", "1.0"),
            ("assert 'b' <= 'a'", "'b'", "'a'"),
            ('assert "a\\n" > "b"', '"a\\n"', '"b"'),
            ("assert [1] >= [1, 2]", "[1]", "[1, 2]"),
            ("assert Some(Point(1, 2)) == None", "Some(Point(x: 1, y: 2))", "None"),
            ("assert 1 < 2 && 5 == 6 && 7 == 8", "5", "6"),
            ('assert 1 == 2, "why"', "1", "2"),
            ("assert Int.MAX * 1000 == Int.MIN * 2", str((2**63 - 1) * 1000), str(-(2**64))),
            ("assert 0 - 7 == 1 - 1", "-7", "0"),
            ("assert Int.MIN * Int.MIN * Int.MIN > 0", str(-(2**189)), "0"),
            ("same((1, true), (1, false))", "(1, true)", "(1, false)"),
            ("same(Box(1), Box(2))", "Box(held: 1)", "Box(held: 2)"),
            ("same(Box(true), Box(false))", "a truth", "a truth"),
            ("same(ring(), Node(None))", "Node(next: Some(Node(...)))", "Node(next: None)"),
            ("print(keep([1], [2]))", "[1]", "[2]"),
            ("let c = Counter(); assert c.next() == c.next()", "1", "2"),
        ]
        tests = "".join(f'test "{index}" {{ {case[0]} }}\n' for index, case in enumerate(cases))
        said = details(self.run_tests(declarations + tests).expect_status(1))
        for index, (code, left, right) in enumerate(cases):
            with self.subTest(code):
                self.assertIn(f"\n   left: {left}\n  right: {right}\n", said[str(index)])
        self.assertIn("`assert 5 == 6` failed\n", said["7"])
        self.assertIn("`assert` failed: why\n", said["8"])


class SeedsTest(TestingTest):
    def test_the_seed_that_fails_is_named_and_repeats(self) -> None:
        source = """
            actor Log {
              names: Array[Int] = []
              be add(name: Int) -> Int { self.names.push(name); self.names[0] }
            }
            actor Writer { be write(log: Log, name: Int) -> Promise[Int] { log.add(name) } }
            test "it's a race" {
              let log = spawn Log()
              let (first, second) = (spawn Writer(), spawn Writer())
              let answers = [first.write(log, 1), second.write(log, 2)]
              let winner = await answers[0]
              assert winner == 1 || env.get("WITHY_SEED").is_none()
            }
            test "steady" { let log = spawn Log(); assert await log.add(1) == 1 }
            import std.env
        """
        self.run_tests(source).expect_status(0)
        ran = self.run_tests(source, "--seeds", "50", "-j4").expect_status(1)
        self.assertEqual(verdicts(ran), [("FAIL", "it's a race"), ("ok", "steady")])
        self.assertEqual(self.run_tests(source, "--seeds", "50", "-j1").stdout, ran.stdout)
        [(seed, command)] = re.findall(r"under seed (\d+)\. To repeat that: withy (.*)", ran.stdout)
        for _ in range(5):
            again = self.withy(*shlex.split(command)).expect_status(1)
            self.assertEqual(verdicts(again), [("FAIL", "it's a race")])
        for earlier in range(1, int(seed)):
            self.run_tests(source, "--seed", str(earlier)).expect_status(0)

    def test_seeds_bring_collections(self) -> None:
        source = """
            class Thing {}
            fn weak() -> Weak[Thing] { Weak(Thing()) }
            test "counts on no collection" {
              let things = (0..100).map(|_| weak()).collect()
              for i in 0..200 { assert Array.filled(100, i)[7] == i }
              assert things.iter().all(|thing| thing.get().is_some())
            }
        """
        self.run_tests(source).expect_status(0)
        self.assertIn("under seed 1.", self.run_tests(source, "--seeds=3").expect_status(1).stdout)


class ExamplesTest(TestingTest):
    SOURCE = """
        enum Size { Small, Large }
        /// ```
        /// import std.path
        /// struct Pair { size: Size }
        /// let unused = 1
        /// assert Pair(Large).size != Small && path.join("a", "b") == "a/b"
        /// assert r"one
        ///  two" == "one\\n two"
        /// twice(2)
        /// ```
        /// ```text
        /// not code
        /// ```
        /// ```withy
        /// assert twice(2) == 5
        /// ```
        fn twice(n: Int) -> Int { 2 * n }
        struct Tank {
          /// ```
          /// struct Pair {}
          /// fn main() -> Result[(), Error] { Err(Error("it ran")) }
          /// ```
          fn fill(self) {}
        }
        // ```
        // not a doc comment
        // ```
    """

    def test_examples_run(self) -> None:
        clean = self.write("a.wy", self.SOURCE).read_bytes()
        for source in (clean, b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")):
            ran = self.run_tests(source).expect_status(1)
            twice, fill = "example of twice", "example of Tank.fill"
            self.assertEqual(verdicts(ran), [("ok", twice), ("FAIL", twice), ("FAIL", fill)])
            self.assertIn("a.wy:15:5: panic: `assert twice(2) == 5` failed", details(ran)[twice])
            self.assertIn("it ran", details(ran)[fill])
            self.assertEqual(ran.stderr, "")

    def test_an_error_is_at_its_own_line_and_only_under_test(self) -> None:
        for code, error in [
            ("absent()", "a.wy:3:5: error: "),
            ("let x = ", "error: expected an expression, found the end of the example"),
            ('print(r"open', "a.wy:3:11: error: this raw string is never closed"),
            ("import absent", "a.wy:3:12: error: there is no module"),
        ]:
            with self.subTest(code):
                source = f'/// Text.\n/// ```\n/// {code}\n/// ```\npub fn f() {{ print("") }}\n'
                self.assert_one_error(self.run_tests(source), error)
                self.assert_prints(self.withy("check", "a.wy"), "")

    def test_an_example_may_import_its_own_module(self) -> None:
        source = "/// ```\n/// import a.{one}\n/// assert one() == 1\npub fn one() -> Int { 1 }"
        self.assertEqual(verdicts(self.run_tests(source)), [("ok", "example of one")])
