"""What `withy verify` prints, for people and for programs."""

import json
import os
import pty
import subprocess
from contextlib import suppress

from harness import process
from harness.command import ProofTest

PROVED = "fn next(n: U8) -> Int ensures result > 0 { Int(n) + 1 }\n"

REFUTED = """
    fn share(people: Int) -> Int
      requires people >= 0
    {
      100 / people
    }
"""

UNPROVED = """
    fn small() -> Int ensures result < 10 { 3 }
    fn caller() {
      let n = small()
      assert n < 20 && n > 0 && n != 15
    }
"""

TRUSTING = """
    fn share(people: Int) -> Int {
      assume people > 0
      100 / people
    }
"""

# Each of these would end a name, a string or a command in the solver's language.
AWKWARD = r"\")) (assert false) |;\\ é"


class JsonTest(ProofTest):
    def test_a_proved_obligation_and_an_assumption(self) -> None:
        self.write("a.wy", TRUSTING)
        ran = self.withy("verify", "--json", "a.wy").expect_status(0)
        report = json.loads(ran.stdout)
        self.assertEqual((list(report), ran.stderr), (["obligations", "trusted"], ""))
        division = {"label": "share/division#1", "kind": "division", "verdict": "proved"}
        self.assertIn({**division, "file": "a.wy", "line": 3, "column": 3}, report["obligations"])
        assumption = {"kind": "assume", "text": "people > 0", "file": "a.wy"}
        self.assertEqual(report["trusted"], [{**assumption, "line": 2, "column": 3}])

    def test_a_refuted_obligation(self) -> None:
        self.write("a.wy", REFUTED)
        item = self.verify("a.wy")["share/division#1"]
        self.assertEqual((item["verdict"], item["counterexample"]), ("refuted", {"people": "0"}))

    def test_a_counterexample_is_code_that_fails(self) -> None:
        source = """
struct Order { sizes: Array[Int], rush: Bool }
fn pack(order: Order, limit: Option[Int]) {
  if let Some(most) = limit {
    if order.rush && order.sizes.len() == 2 { assert order.sizes[1] != most || most > -5 }
  }
}
"""
        self.write("a.wy", source)
        inputs = self.verify("a.wy")["pack/assert#1"]["counterexample"]
        self.write("a.wy", f"{source}fn main() {{ pack({inputs['order']}, {inputs['limit']}) }}\n")
        self.assertIn("a.wy:4:", self.withy("run", "a.wy").expect_status(101).stderr)

    def test_an_unproved_obligation(self) -> None:
        self.write("a.wy", UNPROVED)
        item = self.verify("a.wy")["caller/assert#1"]
        self.assertEqual((item["verdict"], item["missing"]), ("unproved", "n > 0"))
        self.assertLessEqual(int(item["model"]["n"]), 0)
        self.assertNotIn("counterexample", item)

    def test_labels_count_each_kind_within_a_function(self) -> None:
        self.write("a.wy", """
            struct Pair {
              xs: Array[Int]
              fn same(self) -> Bool requires self.xs.len() == 2 { self.xs[0] == self.xs[1] }
            }
            fn head(items: Array[Int]) -> Int requires items.len() > 0 { items[0] }
        """)
        labels = ["Pair.same/index#1", "Pair.same/index#2", "head/index#1"]
        self.assertEqual(list(self.verify("a.wy")), labels)

    def test_nothing_to_prove(self) -> None:
        self.write("a.wy", "")
        ran = self.withy("verify", "--json", "a.wy").expect_status(0)
        self.assertEqual(json.loads(ran.stdout), {"obligations": [], "trusted": []})


class TextTest(ProofTest):
    def report(self, source: str, status: int) -> process.Finished:
        self.write("a.wy", source)
        return self.withy("verify", "a.wy").expect_status(status)

    def test_success_is_one_line(self) -> None:
        ran = self.report(PROVED, 0)
        self.assertRegex(ran.stdout, r"\A[1-9] proved, 0 refuted, 0 unproved, 0 trusted\n\Z")
        self.assertEqual(ran.stderr, "")

    def test_a_counterexample(self) -> None:
        ran = self.report(REFUTED, 1)
        headline = r"\Aa.wy:4:3: error: refuted: .*\(share/division#1\) \[refuted\]\n"
        self.assertRegex(ran.stderr, headline)
        self.assertIn("4 |   100 / people\n", ran.stderr)
        self.assertIn("running `share` with people = 0 panics", ran.stderr)
        self.assertIn(" 1 refuted, 0 unproved, ", ran.stdout)

    def test_the_missing_conjunct(self) -> None:
        ran = self.report(UNPROVED, 1)
        self.assertRegex(ran.stderr, r"\Aa.wy:4:3: error: unproved: ")
        lines = ran.stderr.splitlines()
        quoted = next(line for line in lines if "assert n" in line)
        pointer = next(line for line in lines if "this part is not proved" in line)
        self.assertEqual(quoted[pointer.index("-"):pointer.rindex("-") + 1], "n > 0")
        self.assertIn("`small` is known only by its `ensures`", ran.stderr)
        self.assertIn(" 0 refuted, 1 unproved, ", ran.stdout)

    def test_what_is_trusted(self) -> None:
        listed, summary = self.report(TRUSTING, 0).stdout.splitlines()
        self.assertEqual(listed, "a.wy:2:3: trusted: assume people > 0")
        self.assertTrue(summary.endswith(", 1 trusted"), summary)

    def test_an_externs_contract_is_trusted(self) -> None:
        source = """
            extern fn rand() -> I32 ensures result >= 0
            fn roll() -> I32 ensures result >= 0 { rand() }
        """
        listed, _ = self.report(source, 0).stdout.splitlines()
        self.assertEqual(listed, "a.wy:1:11: trusted: extern rand ensures result >= 0")

    def test_c_is_never_run_in_search_of_a_counterexample(self) -> None:
        source = """
            extern fn creat(path: Ptr[U8], mode: U32) -> I32
            fn share(people: U8) -> U8 {
              creat("made".as_c_str(), 0o600)
              100 / people
            }
        """
        self.assertIn("0 refuted, 1 unproved", self.report(source, 1).stdout)
        self.assertFalse((self.folder / "made").exists())

    def test_a_compile_error_gives_no_verdicts(self) -> None:
        self.assert_one_error(self.report("fn f() -> Int ensures absent { 1 }\n", 1), "absent")

    def test_progress_shows_on_a_terminal(self) -> None:
        self.write("a.wy", PROVED)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with open(terminal, "wb") as stderr:
            ran = subprocess.run(
                [self.executable, "verify", "--json", "a.wy"],
                cwd=self.folder,
                env=process.environment({"XDG_CACHE_HOME": str(self.cache.parent)}),
                stdout=subprocess.PIPE,
                stderr=stderr,
                timeout=process.DEFAULT_LIMIT_SECONDS,
            )
        shown = b""
        with suppress(OSError):  # how a terminal says that the other side has closed
            while chunk := os.read(screen, 4096):
                shown += chunk
        self.assertIn(b"\rproving: 0 of 1", shown)
        self.assertTrue(shown.endswith(b"\r\033[K"), "the line is not wiped")
        self.assertTrue(json.loads(ran.stdout)["obligations"])


class SourceTest(ProofTest):
    def test_an_imported_module_is_proved_and_the_library_is_not_reported(self) -> None:
        self.write("my code/sums.wy", """
            pub fn half(n: Int) -> Int requires n >= 0 ensures result <= n { n / 2 }
            pub fn share(n: Int) -> Int { 100 / n }
        """)
        self.write("my code/a.wy", """
            import sums
            fn main() {
              assert sums.half(8) <= 8
              print([3, 1].iter().map(|n| "${n}").join(" "))
            }
        """)
        obligations = self.verify("my code/a.wy")
        files = {item["file"] for item in obligations.values()}
        self.assertEqual(files, {"my code/a.wy", "my code/sums.wy"})
        self.assertIn("main/requires#1", obligations)
        failed = [item for item in obligations.values() if item["verdict"] != "proved"]
        self.assertEqual(
            [(item["label"], item["file"], item["line"], item["verdict"]) for item in failed],
            [("sums.share/division#1", "my code/sums.wy", 2, "refuted")],
        )

    def test_a_byte_order_mark_crlf_tabs_and_an_awkward_path(self) -> None:
        path = 'my "files"/a:1:2: panic: b\té.wy'
        self.write(path, "\ufefffn share(n: Int) -> Int {\r\n\t100 / n\r\n}\r\n".encode())
        item = self.verify(path)["share/division#1"]
        place = (item["file"], item["line"], item["column"])
        self.assertEqual((place, item["verdict"]), ((path, 2, 2), "refuted"))

    def test_a_string_stays_text(self) -> None:
        self.write("a.wy", f"""
            fn text() -> String {{ "{AWKWARD}" }}
            fn holds() {{ assert text() == "{AWKWARD}", "{AWKWARD}" }}
            fn fails(n: Int) {{ assert n > 0 || text() == "{AWKWARD}!", "{AWKWARD}" }}
        """)
        expected = {"holds/assert#1": "proved", "fails/assert#1": "refuted"}
        self.assertEqual(self.verdicts("a.wy"), expected)

    def test_a_test_block_has_no_obligations(self) -> None:
        self.write("a.wy", """
            fn small() -> Int ensures result < 10 { 3 }
            test "it is three" { assert small() == 3 }
        """)
        self.assertEqual(self.verdicts("a.wy"), {"small/ensures#1": "proved"})

    def test_no_text_of_the_program_is_a_command_to_the_solver(self) -> None:
        self.write("a.wy", f"""
            fn check(n: Int, text: String) {{
              assert n > 0 || text == "{AWKWARD}\\n(exit)", "{AWKWARD}\\n(exit)"
            }}
        """)
        query = self.withy("build", "--emit=smt", "a.wy").expect_status(0).stdout
        self.assertIn("(check-sat", query)
        commands = [line for line in query.splitlines() if not line.startswith(";")]
        self.assertNotRegex("\n".join(commands), r"\(exit\)|é")


class ReplayEffectsTest(ProofTest):
    def test_a_replay_changes_nothing_outside_itself(self) -> None:
        self.write("precious", "kept")
        self.write(
            "effects.wy",
            """
            import std.fs
            import std.process.{Command}

            actor Janitor {
              be tidy() -> Bool { fs.remove_file("precious").is_ok() }
            }

            fn writes(n: Int) -> Int {
              let _ = fs.write_text("written", "x")
              10 / n
            }
            fn starts(n: Int) -> Int {
              let _ = Command("touch", ["started"]).start()
              10 / n
            }
            fn sends(n: Int) -> Int {
              let _ = await (spawn Janitor()).tidy()
              10 / n
            }
            fn fails_first(n: Int) {
              let _ = fs.write_text("written", "${10 / n}")
            }
            """,
        )
        verdicts = self.verdicts("effects.wy")
        self.assertEqual(
            sorted(path.name for path in self.folder.iterdir()), ["cache", "effects.wy", "precious"]
        )
        for name in ("writes", "starts", "sends"):
            self.assertEqual(verdicts[f"{name}/division#1"], "unproved")
        self.assertEqual(verdicts["fails_first/division#1"], "refuted")
