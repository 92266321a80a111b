"""gdb follows a debug build by the program's own lines, names and values."""

import re

from harness import process
from harness.command import CommandTest

LEDGER = """
enum List[T] { Nil, Cons(T, List[T]) }
struct Account {
  owner: String
  balance: Int = 0
  fn deposit(inout self, amount: Int) {
    self.balance += amount
  }
}
fn sum(xs: List[Int]) -> Int {
  match xs {
    Nil => 0
    Cons(head, tail) => head + sum(tail)
  }
}
fn count[T](items: Array[T]) -> Int {
  items.len()
}
fn main() {
  var account = Account(owner: "ada")
  account.deposit(5)
  var total = sum(Cons(1, Cons(2, Nil)))
  for i in 0..2 {
    let square = i * i
    total += square
  }
  var ages = Map[String, Int]()
  for name in ["bo", "cy"] {
    ages[name] = total
  }
  while total < 6 {
    total += 1
  }
  if count([1.5]) + count(["a", "b"]) > 9 {
    print("many")
  } else {
    print("${account.balance} ${ages}")
  }
}
"""

VALUES = """
enum Shape { Dot, Circle(radius: F64), Label(String, U8) }
enum Tree { Leaf(I16, Bool), Fork(Tree, Tree) }
struct Folder { size: U8; name: String; inner: Array[Folder] }
class Node { id: Int; name: String; next: Option[Node] = None }
fn main() {
  let int = 'é'
  let shapes = [Dot, Circle(1.5), Label("a\\n", 7)]
  let tree = Fork(Leaf(-3, true), Leaf(4, false))
  let folder = Folder(1, "top", [Folder(2, "sub", [])])
  let node = Node(id: 1, name: "n")
  node.next = Some(node)
  var ages = Map[String, Int].from([("al", 1), ("bo", 2), ("cy", 3)])
  ages.remove("bo")
  let pair = (Set[Int].from([4]), Int.parse("12").ok())
  let slice = "hello"[1..3]
  let shadowed = 1
  let shadowed = "${shadowed}!"
  let add = |n: Int| n + node.id
  print("${int} ${shapes} ${tree} ${folder} ${ages} ${pair} ${slice} ${shadowed} ${add(1)}")
}
"""


class DebuggingTest(CommandTest):
    def gdb(self, *commands: str, words: tuple[str, ...] = (), compiler: str = "gcc") -> list[str]:
        """Gives gdb's answer to each command."""
        variables = {"XDG_CACHE_HOME": str(self.cache.parent), "CC": compiler}
        setup = "set debuginfod enabled off\nset width 0\nset confirm off\n"
        script = setup + "\n".join(commands) + "\n"
        ran = process.run(
            [self.executable, "debug", *(words or ("main.wy",))], self.folder, variables, script
        )
        self.assertNotIn("Python Exception", ran.stdout + ran.stderr)
        self.errors = ran.stderr
        answers = ran.expect_status(0).stdout.split("(gdb) ")[4:]
        return [answer.strip() for answer in answers[: len(commands)]]

    def lines_of(self, answers: list[str]) -> list[int]:
        return [int(re.findall(r"^(\d+)\t", answer, re.MULTILINE)[-1]) for answer in answers]

    def frames_of(self, backtrace: str) -> list[str]:
        return [re.sub(r"#\d+ +(0x\w+ in )?", "", line) for line in backtrace.splitlines()]

    def test_next_visits_each_line_once_for_each_time_that_it_runs(self) -> None:
        self.write("main.wy", LEDGER)
        expected = [19, 20, 21, 22, 23, 24, 22, 23, 24, 22, 26, 27, 28, 27, 28, 27]
        expected += [30, 31, 30, 31, 30, 33, 36, 38]
        for compiler in ("gcc", "clang"):
            steps = ["next"] * (len(expected) - 1)
            answers = self.gdb("break main", "run", *steps, compiler=compiler)
            self.assertEqual(self.lines_of(answers[1:]), expected, compiler)

    def test_step_enters_the_programs_functions_and_not_the_library(self) -> None:
        self.write("main.wy", LEDGER)
        answers = self.gdb("break 20", "run", "step", "step", "step", "step")
        self.assertEqual(self.lines_of(answers[1:]), [20, 6, 7, 21, 10])
        answers = self.gdb("break 28", "run", "step", "delete", "advance 36", "step")
        self.assertEqual(self.lines_of([answers[2], answers[5]]), [27, 38])

    def test_a_backtrace_has_the_programs_calls_and_their_arguments(self) -> None:
        self.write("main.wy", LEDGER)
        answers = self.gdb("break main.wy:12 if head == 2", "run", "bt", "up", "info locals")
        frames = [
            "sum (xs=Cons(2, Nil)) at main.wy:12",
            "sum (xs=Cons(1, Cons(2, Nil))) at main.wy:12",
            "main () at main.wy:21",
        ]
        self.assertEqual(self.frames_of(answers[2]), frames)
        self.assertEqual(answers[4].splitlines(), ["tail = Cons(2, Nil)", "head = 1"])

    def test_a_function_breakpoint_finds_methods_and_every_instance(self) -> None:
        self.write("main.wy", LEDGER)
        answers = self.gdb("break Account.deposit", "break count", "run", "continue", "continue")
        self.assertIn('deposit (self=Account(owner: "ada", balance: 0), amount=5)', answers[2])
        self.assertIn("count (items=[1.5])", answers[3])
        self.assertIn('count (items=["a", "b"])', answers[4])

    def test_a_variable_is_in_sight_only_in_its_scope_and_follows_assignments(self) -> None:
        self.write("main.wy", LEDGER)
        commands = ["tbreak 23", "run", "info locals", "advance 26", "info locals"]
        answers = self.gdb(*commands, "watch total", "continue")
        account = 'account = Account(owner: "ada", balance: 5)'
        self.assertEqual(answers[2].splitlines(), ["i = 0", "total = 3", account])
        self.assertEqual(answers[4].splitlines(), ["total = 4", account])
        self.assertIn("Old value = 4\nNew value = 5", answers[6])

    def test_values_print_as_the_program_would_write_them(self) -> None:
        self.write("main.wy", VALUES)
        expected = {
            "shapes": '[Dot, Circle(radius: 1.5), Label("a\\n", 7)]',
            "tree": "Fork(Leaf(-3, true), Leaf(4, false))",
            "folder": 'Folder(size: 1, name: "top", inner: '
            '[Folder(size: 2, name: "sub", inner: [])])',
            "node": 'Node(id: 1, name: "n", next: Some(Node(...)))',
            "ages": '{"al": 1, "cy": 3}',
            "pair": "({4}, Some(12))",
            "slice": '"el"',
            "shadowed": '"1!"',
            "add": "<closure in main>",
            "node.name": '"n"',
            "folder.size + node.id": "2",
            "$at(folder.inner, 0).name": '"sub"',
            "$at(tree, 0, 0)": "-3",
            "$len(ages) + $len(shapes)": "5",
        }
        prints = [f"output {expression}" for expression in expected]
        answers = self.gdb("break 19", "run", "info locals", *prints, "output $at(shapes, 3)")
        self.assertEqual(dict(zip(expected, answers[3:])), expected)
        self.assertIn("int = 'é'", answers[2].splitlines())
        self.assertIn("Index 3 is out of range for length 3.", self.errors)

    def test_a_value_that_was_changed_in_place_is_not_shown_under_its_old_name(self) -> None:
        self.write(
            "main.wy",
            """
            fn main() {
              let size = args().len() + 2
              let kept = Array.filled(size, 1)
              let given = Array.filled(size, 2)
              var copy = kept
              var same = given
              copy[0] = 8
              same[0] = 9
              print("${kept} ${copy} ${same}")
            }
            """,
        )
        answers = self.gdb("break 9", "run", "info locals")
        shown = ["same = [9, 2]", "copy = [8, 1]", "given = <given away>", "kept = [1, 1]"]
        self.assertEqual(answers[2].splitlines(), [*shown, "size = 2"])

    def test_a_panic_stops_in_the_programs_frame(self) -> None:
        source = "fn main() {\n  var xs = args()\n  xs[xs.len()] = xs[0]\n  print(xs)\n}\n"
        self.write("my folder/main.wy", source)
        answers = self.gdb("run", "output xs", words=("my folder/main.wy", "--", "a b", "$c"))
        self.assertIn("panic: index 2 is out of range for length 2", answers[0])
        self.assertIn("in main () at my folder/main.wy:3", answers[0])
        self.assertEqual(answers[1], '["a b", "$c"]')

    def test_breakpoints_work_in_behaviours_closures_and_branches(self) -> None:
        self.write(
            "main.wy",
            """
            actor Counter {
              total: Int = 10
              be add(amounts: Array[Int]) {
                let scale = self.total
                let scaled = amounts.par_map(|amount| {
                  amount * scale
                })
                let (first, last) = fork(
                  scaled[0] + scale,
                  scaled[1],
                )
                self.total += first + last
              }
            }
            fn main() { (spawn Counter()).add([1, 2]) }
            """,
        )
        answers = self.gdb(
            *("break Counter.add", "break 6 if amount == 2", "break 9", "run", "output self.total"),
            *("continue", "output amount * scale", "continue", "output scaled"),
        )
        self.assertEqual([answers[4], answers[6], answers[8]], ["10", "20", "[10, 20]"])

    def test_plain_gdb_needs_no_script_for_lines_names_and_numbers(self) -> None:
        self.write("main.wy", LEDGER)
        self.assert_prints(self.withy("build", "--debug", "main.wy"), "")
        commands = "-ex 'break main' -ex 'break 24' -ex run -ex continue -ex 'print total + square'"
        ran = self.shell(f"gdb -nx -batch {commands} ./main")
        self.assertRegex(ran.stdout, r"(?s)1, main \(\) at main.wy:19\n.*main.wy:24\n.*\$1 = 3\n")

    def test_a_library_is_debugged_from_the_c_program_that_calls_it(self) -> None:
        self.write("scale.wy", "export fn triple(x: Int) -> Int {\n  3 * x\n}\n")
        self.write("host.c", '#include "libscale.h"\nint main(void) { return triple(2) != 6; }\n')
        self.assert_prints(self.withy("build", "--lib", "--debug", "scale.wy"), "")
        self.shell("cc -g host.c libscale.a -lm -o host").expect_status(0)
        ran = self.shell("gdb -nx -batch -ex 'break scale.wy:2' -ex run -ex continue ./host")
        self.assertRegex(ran.stdout, r"(?s)triple \(x=2\) at scale.wy:2\n.*exited normally")

    def test_a_debug_build_reports_a_panic_like_any_other(self) -> None:
        self.write(
            "main.wy",
            """
            struct Scores { all: Array[Int]; fn pick(self, i: Int) -> Int { self.all[i] } }
            fn twice(scores: Scores) -> Int {
              let place = args().len() + 5
              2 * scores.pick(place)
            }
            fn main() { print(twice(Scores([1]))) }
            """,
        )
        usual = self.withy("run", "main.wy")
        self.assertIn("in twice at main.wy:4:7", usual.stderr)
        self.assertEqual(self.withy("run", "--debug", "main.wy").stderr, usual.stderr)

    def test_a_missing_gdb_is_explained(self) -> None:
        self.write("main.wy", LEDGER)
        ran = self.withy("debug", "main.wy", variables={"PATH": str(self.folder)})
        self.assert_one_error(ran, "cannot find `gdb`")
