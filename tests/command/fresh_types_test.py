"""Each call gives a generic callee's type parameters fresh names, in five places.

`withy_witness` can switch each place off. Its programs must then fail, or they show nothing.
"""

from harness import proofs
from harness.command import ProofTest

PLACES = ("temporaries", "old-values", "requires", "ensures", "binders")

SIBLINGS = """
fn before(n: U8) -> Int { Int(n) + 1 }
$WITNESS
fn after(n: Int) -> Int ensures result == n { n }
"""

TEMPORARIES = """
fn relay[T](value: T) -> T ensures true { value }
fn caller() {
  let flag = relay(true)
  let small = relay(U8(7))
  assert Int(small) < 256
}
"""

OLD_VALUES = """
fn keep[T](place: inout T) ensures place == old(place) {}
fn caller() {
  var flag = true
  var number = 7
  keep(&flag)
  keep(&number)
  assert flag && number == 7
}
"""

REQUIRES = """
fn demand[T](maybe: Option[T]) requires maybe != None ensures true {}
fn caller() {
  demand(Some(true))
  demand(Some(7))
}
"""

ENSURES = """
fn nothing[T](like: T) -> Option[T] ensures result == None { None }
fn caller() {
  let flag = nothing(true)
  let number = nothing(7)
  assert flag == None && number == None
}
"""

BINDERS = """
fn only[T](item: T) -> Option[T]
  ensures forall other: T: result == Some(other) ==> other == item
{
  Some(item)
}
fn caller() {
  let flag = only(true)
  let number = only(7)
  assert flag != Some(false) && number != Some(8)
}
"""

WITHOUT_TYPE_PARAMETERS = """
fn raise(level: inout Int, by: Int) -> Int
  requires forall k in 0..by: level + k < 100
  ensures result == old(level) && level >= result
  ensures forall k: Int: k < result ==> k < level
{
  level
}
fn caller() {
  var level = 1
  let first = raise(&level, 2)
  let second = raise(&level, 0)
  assert first <= second
}
"""


class FreshTypesTest(ProofTest):
    def setUp(self) -> None:
        super().setUp()
        self.executable = self.build / "withy_witness"

    def failures(self, place: str) -> set[str]:
        """The functions with an obligation that is not proved."""
        verdicts = self.verdicts("a.wy", variables={"WITHY_FAULT": f"stale-{place}"})
        self.assertLessEqual({"before/overflow#1", "after/ensures#1"}, set(verdicts))
        self.assertNotIn("refuted", verdicts.values())
        return {label.split("/")[0] for label, verdict in verdicts.items() if verdict != "proved"}

    def check_witness(self, place: str, witness: str) -> None:
        self.write("a.wy", SIBLINGS.replace("$WITNESS", witness))
        self.assertEqual(set(self.verdicts("a.wy").values()), {"proved"})
        self.assertEqual(self.failures(place), {"caller"})

    def query(self, path: str, place: str | None = None) -> str:
        variables = {"WITHY_FAULT": f"stale-{place}"} if place else {}
        return self.withy("build", "--emit=smt", path, variables=variables).expect_status(0).stdout

    def test_temporaries(self) -> None:
        self.check_witness("temporaries", TEMPORARIES)

    def test_old_values(self) -> None:
        self.check_witness("old-values", OLD_VALUES)

    def test_requires(self) -> None:
        self.check_witness("requires", REQUIRES)

    def test_ensures(self) -> None:
        self.check_witness("ensures", ENSURES)

    def test_binders(self) -> None:
        self.check_witness("binders", BINDERS)

    def test_a_callee_without_type_parameters_gives_the_same_query(self) -> None:
        self.write("a.wy", WITHOUT_TYPE_PARAMETERS)
        query = self.query("a.wy")
        self.assertIn("(check-sat)", query.partition("; caller\n")[2])
        for place in PLACES:
            with self.subTest(place=place):
                self.assertEqual(self.query("a.wy", place), query)

    def test_the_real_command_has_no_such_switch(self) -> None:
        path = str(proofs.FOLDER / "generic/two_types.wy")
        query = self.query(path)
        self.assertNotEqual(self.query(path, "temporaries"), query)
        self.executable = self.build / "withy"
        self.assertEqual(self.query(path, "temporaries"), query)
