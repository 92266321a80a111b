"""Both ends of a message use the same trace kinds, because those are part of its selector."""

import re
from collections import defaultdict

from harness.command import CommandTest

ISO_TO_VAL = """
    actor trait Receiver { be receive(batch: iso Array[String]) }
    actor Sink: Receiver {
      be receive(batch: val Array[String]) { print(batch.len()) }
    }
    fn main() {
      let receiver: Receiver = spawn Sink()
      receiver.receive(["${args().len()}", "b"])
    }
"""

BOTH_WAYS = """
    enum Either[A, B] {{ Left(A), Right(B) }}
    actor trait Port {{ be take(_value: {offered}) }}
    actor Sink: Port {{ be take(_value: {asked}) {{}} }}
    fn main() {{
      let sink = spawn Sink()
      let port: Port = sink
      sink.take({value})
      port.take({value})
    }}
"""

UNRELATED_ACTORS = """
    actor trait Named { be name() }
    actor Cat: Named { be name() {}
      be purr() {}
      be nap() {} }
    actor Dog: Named { be name() {}
      be bark() {}
      be dig() {} }
    fn main() {
      let (cat, dog) = (spawn Cat(), spawn Dog())
      cat.purr(); cat.nap(); dog.bark(); dog.dig()
      let pets: Array[Named] = [cat, dog]
      for pet in pets { pet.name() }
    }
"""


class WitnessTest(CommandTest):
    def test_counts_balance_only_with_trace_kinds_in_selectors(self) -> None:
        self.write("a.wy", ISO_TO_VAL)
        variables = {"WITHY_GC_VERIFY": "1", "WITHY_FAULT": "no-trace-kinds"}
        self.assert_prints(self.withy("run", "a.wy", variables=variables), "2\n")
        self.executable = self.build / "withy_witness"
        ran = self.withy("run", "a.wy", variables=variables).expect_status(1)
        self.assertIn("the counts across actors do not balance", ran.stderr)


class SelectorsTest(CommandTest):
    def tables(self, source: str) -> dict[str, dict[str, int]]:
        """For each actor, the number of each entry."""
        self.write("a.wy", source)
        listing = self.withy("build", "--emit=selectors", "a.wy").expect_status(0).stdout
        tables: dict[str, dict[str, int]] = defaultdict(dict)
        for actor, lines in re.findall(r"^actor (.+)\n((?:  .+\n)*)", listing, re.MULTILINE):
            for number, entry in re.findall(r"  (\d+) (.+)", lines):
                tables[actor][entry] = int(number)
        return tables

    def entries(self, offered: str, asked: str, value: str) -> dict[str, int]:
        return self.tables(BOTH_WAYS.format(offered=offered, asked=asked, value=value))["Sink"]

    def test_matching_capabilities_add_no_entry(self) -> None:
        for offered, asked, value in [
            ("iso String", "iso String", '"a"'),
            ("val String", "String", '"a"'),
            ("(iso String, val String)", "(iso String, String)", '("a", "b")'),
            ("iso (Int, Bool)", "(Int, Bool)", "(1, true)"),
        ]:
            with self.subTest(offered):
                self.assertEqual(list(self.entries(offered, asked, value).values()), [0])

    def test_differing_capabilities_add_an_entry_that_forwards(self) -> None:
        for offered, asked, value in [
            ("iso String", "val String", '"a"'),
            ("(iso String, iso String)", "(iso String, val String)", '("a", "b")'),
            ("Either[iso String, iso String]", "Either[val String, iso String]", 'Left("a")'),
            ("Array[iso String]", "val Array[String]", '["a"]'),
            ("Option[(Int, iso String)]", "val Option[(Int, String)]", "None"),
        ]:
            with self.subTest(offered):
                entries = self.entries(offered, asked, value)
                own = f"take({asked})"
                self.assertEqual(set(entries), {own, f"take({offered}) forwards to {own}"})
                self.assertEqual(sorted(entries.values()), [0, 1])

    def test_selectors_that_no_actor_shares_reuse_small_numbers(self) -> None:
        tables = self.tables(UNRELATED_ACTORS)
        self.assertEqual(tables["Cat"]["name()"], tables["Dog"]["name()"])
        for table in tables.values():
            self.assertEqual(sorted(table.values()), [0, 1, 2])
