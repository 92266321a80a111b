"""How a compiled program reports, ends, and reads its environment."""

import json
import re

from harness.command import HELLO, CommandTest

NESTED_CALLS = """
    fn pick(xs: Array[Int], i: Int) -> Int {
      xs[i]
    }
    @noinline
    fn twice(xs: Array[Int], i: Int) -> Int {
      2 * pick(xs, i)
    }
    fn main() {
      print("before")
      print(twice([1, 2, 3], args().len() + 5))
    }
"""

FAILING_ACTOR = """
    actor Divider { be divide(a: Int, b: Int) -> Int { a / b } }
    fn main() { print(await (spawn Divider()).divide(1, 0)) }
"""


def frames(stderr: str) -> list[tuple[str, int]]:
    found = re.findall(r"^  in (\S+) at a\.wy:(\d+)", stderr, re.MULTILINE)
    return [(function, int(line)) for function, line in found]


class PanicTest(CommandTest):
    def test_a_trace_names_each_call_inlined_or_not(self) -> None:
        self.write("a.wy", NESTED_CALLS)
        for compiler in ("gcc", "clang"):
            with self.subTest(compiler):
                ran = self.withy("run", "a.wy", variables={"CC": compiler}).expect_status(101)
                self.assertEqual(ran.stdout, "before\n")
                self.assertRegex(ran.stderr, r"^a\.wy:2:\d+: panic: index 5 .* length 3\n")
                self.assertEqual(frames(ran.stderr), [("pick", 2), ("twice", 6), ("main", 10)])

    def test_an_actors_trace_leaves_out_whoever_ran_its_turn(self) -> None:
        self.write("a.wy", FAILING_ACTOR)
        ran = self.withy("run", "a.wy", variables={"WITHY_THREADS": "1"}).expect_status(101)
        self.assertEqual({function for function, _ in frames(ran.stderr)}, {"Divider.divide"})

    def test_a_panic_in_the_library_is_placed_in_the_program(self) -> None:
        self.write("a.wy", 'fn main() {\n  print(Int.parse("x").unwrap())\n}\n')
        ran = self.withy("run", "a.wy").expect_status(101)
        self.assertRegex(ran.stderr, r"^a\.wy:2:\d+: panic: ")
        self.assertNotIn("prelude", ran.stderr)

    def test_a_frame_that_the_library_blames_is_shown_once(self) -> None:
        self.write(
            "a.wy",
            """
            @noinline fn parse(text: String) -> Int {
              Int.parse(text).unwrap()
            }
            fn main() { print(parse("x")) }
            """,
        )
        ran = self.withy("run", "a.wy").expect_status(101)
        self.assertEqual(frames(ran.stderr), [("parse", 2), ("main", 4)])
        self.assertNotIn("times", ran.stderr)

    def test_a_deep_recursion_is_folded(self) -> None:
        self.write(
            "a.wy",
            """
            fn down(n: Int) -> Int {
              if n == 0 { panic("bottom") }
              (down(n - 1) * 31 + n) % 1000003
            }
            fn main() { print(down(100000 + args().len())) }
            """,
        )
        ran = self.withy("run", "a.wy").expect_status(101)
        self.assertIn(" times)", ran.stderr)
        self.assertLess(len(ran.stderr.splitlines()), 10)

    def test_an_error_from_main(self) -> None:
        self.write("a.wy", 'fn main() -> Result[(), Error] { Err(Error("no luck")) }\n')
        ran = self.withy("run", "a.wy").expect_status(1)
        self.assertEqual(ran.stderr, "error: no luck\n")


class OutputTest(CommandTest):
    def build_program(self, source: str) -> None:
        self.write("a.wy", source)
        self.withy("build", "a.wy").expect_status(0)

    def test_the_two_streams_stay_in_order(self) -> None:
        self.build_program("fn main() { print(1); eprint(2); print(3) }\n")
        self.assert_prints(self.shell("./a 2>&1"), "1\n2\n3\n")

    def test_a_closed_pipe_ends_the_program_quietly(self) -> None:
        self.build_program('fn main() { while true { print("again") } }\n')
        self.assert_prints(self.shell("./a | head -n 1"), "again\n")

    def test_a_full_disk_is_reported(self) -> None:
        self.build_program(HELLO)
        self.assert_one_error(self.shell("./a > /dev/full"), "standard output")


class EnvironmentTest(CommandTest):
    def test_a_bad_value_is_named(self) -> None:
        self.write("a.wy", HELLO)
        ran = self.withy("run", "a.wy", variables={"WITHY_HEAP_MAX": "lots"})
        self.assert_one_error(ran, "WITHY_HEAP_MAX", status=2)

    def test_statistics_are_json(self) -> None:
        self.write("a.wy", "fn main() { print(Array.filled(100000, args().len())) }\n")
        self.withy("run", "a.wy", variables={"WITHY_STATS": "stats.json"}).expect_status(0)
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertGreaterEqual(stats["allocated_bytes"], 800000)
        self.assertEqual(len(stats), 12)
