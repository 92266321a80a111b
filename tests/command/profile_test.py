"""`--profile` charges time, allocations and copies to the lines of the program that cause them."""

import json
import re
import signal
from dataclasses import dataclass

from harness import process
from harness.command import HELLO, CommandTest

ROW = re.compile(r" +([\d.]+)% +[\d.]+ \w+(?: +(\d+)x)? +(\S.*?:\d+|\(the runtime)")


@dataclass(frozen=True)
class Profile:
    """Each table is keyed by `file:line`, heaviest first."""

    ran: process.Finished
    time_shares: dict[str, float]
    allocations: dict[str, int]
    copies: dict[str, int]


class ProfileTest(CommandTest):
    def profile(self, source: str, status: int = 0, **variables: str) -> Profile:
        self.write("main.wy", source)
        ran = self.withy("run", "--profile", "main.wy", variables=variables).expect_status(status)
        tables = re.split(r"^(?:Time|Allocations|Copies on write): .*$", ran.stderr, flags=re.M)
        time, allocations, copies = (ROW.findall(table) for table in tables[1:])
        return Profile(
            ran,
            {place: float(share) for share, _, place in time},
            {place: int(count) for _, count, place in allocations},
            {place: int(count) for _, count, place in copies},
        )

    def test_each_copy_and_allocation_is_counted_at_its_line(self) -> None:
        profile = self.profile(
            """
            enum List { Nil, Cons(Int, List) }
            @noinline fn length(xs: List) -> Int {
              match xs { Nil => 0, Cons(_, tail) => 1 + length(tail) }
            }
            fn main() {
              var rows = Array.filled(1000, 0)
              var list = Nil
              var total = 0
              for i in 0..70 {
                let before = rows
                rows[i] = 1
                rows[i + 1] = 2
                list = Cons(before[i], list)
                if i < 3 { rows.sort() }
                total += before[0]
              }
              let unsorted = rows
              rows.sort()
              if total + length(list) + unsorted[0] + rows[0] < 0 { print("never") }
            }
            """,
            WITHY_STATS="stats.json",
        )
        self.assertEqual(list(profile.copies.items()), [("main.wy:11", 70), ("main.wy:18", 1)])
        self.assertEqual([profile.allocations[f"main.wy:{n}"] for n in (6, 11, 13)], [1, 70, 70])
        self.assertIn("546.9 KB         70x  main.wy:11  rows[i] = 1\n", profile.ran.stderr)
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertEqual(stats["copies_on_write"], 71)

    def test_the_library_charges_its_caller_even_after_it_calls_back(self) -> None:
        self.write(
            "labels.wy",
            """
            @noinline pub fn label(n: Int) -> Array[Int] {
              Array.filled(n % 3 + 1, n)
            }
            """,
        )
        source = """
            import labels
            fn main() {
              let all = (0..5000).par_map(|n| labels.label(n))
              if all.len() == 0 { print("never") }
            }
            """
        for threads in ("1", "4"):
            allocations = self.profile(source, WITHY_THREADS=threads).allocations
            self.assertEqual(set(allocations), {"labels.wy:2", "main.wy:3"})
            self.assertEqual(allocations["labels.wy:2"], 5000)

    def test_the_work_of_all_actors_is_added_up(self) -> None:
        profile = self.profile(
            """
            actor Worker {
              rows: Array[Int] = []
              be work(size: Int) -> Int {
                self.rows = Array.filled(size, 1)
                let before = self.rows
                self.rows[0] = 2
                before[0]
              }
            }
            fn main() { for _ in 0..200 { (spawn Worker()).work(10) } }
            """,
            WITHY_THREADS="4",
        )
        self.assertEqual(profile.copies, {"main.wy:6": 200})

    def test_time_goes_to_the_line_that_computes_or_calls_the_library(self) -> None:
        """Nearly all of the work is on one line, so any clock ranks it first."""
        own = """
            @noinline fn mix(seed: Int) -> Int {
              var state = seed
              for _ in 0..20_000_000 { state = (state *% 6364136223846793005 +% 1) % 1000003 }
              state
            }
            fn main() { print(fork(mix(1), mix(2))) }
            """
        library = """
            fn main() {
              let words = (0..1000).iter().map(|n| "${n * 7919 % 1000}").collect()
              for _ in 0..1500 { var again = words; again.sort() }
              print(words.len())
            }
            """
        for source in (own, library):
            shares = self.profile(source, WITHY_THREADS="2").time_shares
            self.assertEqual(next(iter(shares)), "main.wy:3")

    def test_the_report_follows_a_panic(self) -> None:
        profile = self.profile(
            """
            fn main() {
              var xs = Array.filled(3, 0)
              let ys = xs
              xs[0] = 1
              print(ys[xs[0] + 7])
            }
            """,
            status=101,
        )
        self.assertTrue(profile.ran.stderr.startswith("main.wy:5:9: panic: index 8"))
        self.assertEqual(profile.copies, {"main.wy:4": 1})

    def test_the_report_follows_an_interruption(self) -> None:
        profile = self.profile(
            """
            extern fn raise(signal: I32) -> I32
            extern fn pause() -> I32
            fn main() {
              var xs = Array.filled(3, 0)
              let ys = xs
              xs[0] = 15
              raise(I32(xs[0] + ys[0]))
              while true { pause() }
            }
            """,
            status=-signal.SIGTERM,
        )
        self.assertEqual(profile.copies, {"main.wy:6": 1})

    def test_lines_past_the_heaviest_are_summed_up(self) -> None:
        lines = "".join(f"  print(Array.filled({n}000, {n}).len())\n" for n in range(1, 21))
        profile = self.profile(f"fn main() {{\n{lines}}}\n")
        self.assertEqual(list(profile.allocations), [f"main.wy:{n}" for n in range(21, 9, -1)])
        self.assertIn("%  in 8 more lines\n", profile.ran.stderr)

    def test_a_usual_build_has_no_profiler(self) -> None:
        self.write("main.wy", HELLO)
        for flags, has_profiler in (((), False), (("--profile",), True)):
            self.assert_prints(self.withy("build", "main.wy", *flags), "")
            self.assertEqual(b"wy_profile" in (self.folder / "main").read_bytes(), has_profiler)

    def test_it_is_refused_where_it_would_mean_nothing(self) -> None:
        self.write("main.wy", HELLO)
        for words in (["check"], ["debug"], ["run", "--debug"], ["build", "--lib"]):
            self.assert_one_error(self.withy(*words, "--profile", "main.wy"), "`--profile`", 2)
