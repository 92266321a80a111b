"""The verifier trusts the library's contracts, so these hold the library to them."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, process
from harness.command import CommandTest
from harness.programs import PANIC_STATUS

EXERCISES = ROOT / "tests/programs/library_contracts"
LAWFUL = sorted({path.stem[1:] for path in EXERCISES.glob("_*.wy")} - {"inputs", "unlawful"})

# It is not marked `@impure`, so that the functions that call it still serve in contracts.
PROBE = '@native("wy_eprint_line") fn probe(label: String)'

# From a function's attributes to the brace that opens its body.
HEAD = re.compile(
    r"^(?P<indent> *)(?:@\w+ )*(?:pub )?fn (?P<name>\w+)"
    r"(?:.*\(\n(?:.*,\n)+(?P=indent)\))?"
    r"(?:.*?\{|.*\n(?:(?P=indent) .*\n)+(?P=indent)\{)",
    re.MULTILINE,
)

MISUSE_SETUP = """\
import std.collections.{Deque}
import std.math.{gcd}
import std.random.{Rng, secure_bytes}
fn main() {
var xs = [1, 2]
let huge = BigInt(1) << 100
var queue = Deque.from(xs)
var rng = Rng(0)
"""

# Calls that lie just outside each `requires`.
MISUSES = {
    "array.filled": ["Array.filled(-1, 0)"],
    "array.from_fn": ["Array.from_fn(-1, |i| i)"],
    "array.repeat": ["xs.repeat(-1)", "Array[Int]().repeat(-1)"],
    "array.insert": ["xs.insert(-1, 0)", "xs.insert(3, 0)"],
    "array.remove": ["xs.remove(-1)", "xs.remove(2)"],
    "array.resize": ["xs.resize(-1, 0)"],
    "bigint.pow": ["BigInt(1).pow(-1)", "huge.pow(-1)"],
    "bigint.isqrt": ["BigInt(-1).isqrt()", "(-huge).isqrt()"],
    "bigint.modpow": ["huge.modpow(-huge, huge)", "huge.modpow(BigInt(0), BigInt(0))"],
    "bigint.div_rem": ["huge.div_rem(BigInt(0))"],
    "bigint.shl": ["BigInt(0) << -1"],
    "bigint.shr": ["BigInt(0) >> -1"],
    "deque.set_index": ["queue.set_index(-1, 0)", "queue.set_index(2, 0)"],
    "integer.from_str_radix": ['Int.from_str_radix("", 1)', 'Int.from_str_radix("0", 37)'],
    "integer.isqrt": ["I8(-1).isqrt()"],
    "integer.from_le_bytes": ["U16.from_le_bytes([1])", "U16.from_le_bytes([1, 2, 3])"],
    "integer.from_be_bytes": ["U16.from_be_bytes([1])", "U16.from_be_bytes([1, 2, 3])"],
    "math.gcd": ["gcd(I8.MIN, 0)", "gcd(0, Int.MIN)", "gcd(Int.MIN, Int.MIN)"],
    "rng.range": ["rng.range(1..1)", "rng.range(1..=0)", "rng.range(0.0..F64.INFINITY)"],
    "rng.bool": ["rng.bool(-0.1)", "rng.bool(1.1)", "rng.bool(F64.NAN)"],
    "rng.secure_bytes": ["secure_bytes(-1)"],
    "string.pad_start": ['"".pad_start(-1)'],
    "string.pad_end": ['"".pad_end(-1)'],
}


@dataclass(frozen=True)
class Contracted:
    path: Path
    name: str
    line: int
    body_start: int
    has_requires: bool

    @property
    def label(self) -> str:
        return f"{self.path.name}:{self.line}: {self.name}"


def contracted(library: Path) -> Iterator[Contracted]:
    for path in sorted(library.rglob("*.wy")):
        text = path.read_text()
        for head in HEAD.finditer(text):
            if re.search(r"@total|\b(requires|ensures)\b", head[0]):
                line = text.count("\n", 0, head.start()) + 1
                yield Contracted(path, head["name"], line, head.end(), "requires" in head[0])


class LibraryContractsTest(CommandTest):
    """Each test has a copy of the library that it may change."""

    def setUp(self) -> None:
        super().setUp()
        home = self.folder / "lib/withy"
        self.library = home / "std"
        shutil.copytree(ROOT / "std", self.library)
        for part in (self.build / "lib/withy").iterdir():
            if part.name != "std":
                (home / part.name).symlink_to(part.resolve())
        self.executable = Path(shutil.copy(self.executable, self.folder))
        # The programs are large and run briefly, so optimising them would be most of the time.
        self.variables = {"CC": str(self.write_script("quick-cc", 'exec cc "$@" -O0'))}

    def change_library(self, name: str, old: str, new: str) -> None:
        path = self.library / "prelude" / name
        text = path.read_text()
        self.assertIn(old, text)
        path.write_text(text.replace(old, new))

    def run_checked(self, program: Path) -> process.Finished:
        variables = {**self.variables, "WITHY_CHECK_LIBRARY": "1"}
        return self.withy("run", str(program), variables=variables)

    def exercise(self, names: list[str]) -> str:
        shutil.copytree(EXERCISES, self.folder, dirs_exist_ok=True)
        imports = "".join(f"import _{name}\n" for name in names)
        calls = "".join(f"  _{name}.exercise()\n" for name in names)
        ran = self.run_checked(self.write("main.wy", f"{imports}fn main() {{\n{calls}}}\n"))
        self.assertEqual(ran.status, 0, ran.stderr[-2000:])
        return ran.stderr

    def test_every_contract_is_exercised_and_holds(self) -> None:
        functions = list(contracted(self.library))
        for function in reversed(functions):
            text, start = function.path.read_text(), function.body_start
            function.path.write_text(f'{text[:start]}\nprobe("{function.label}")\n{text[start:]}')
        (self.library / "prelude/probe.wy").write_text(PROBE)
        reached = set(self.exercise(LAWFUL).splitlines())
        self.assertEqual([f.label for f in functions if f.label not in reached], [])

    def test_no_contract_escapes_the_search_for_them(self) -> None:
        mark = re.compile(r"^ *(?:(?:@\w+ )*@total|requires|ensures) ", re.MULTILINE)
        for path in self.library.rglob("*.wy"):
            with self.subTest(path.name):
                self.assertEqual(mark.findall(HEAD.sub("", path.read_text())), [])

    def test_unguarded_clauses_hold_of_unlawful_types(self) -> None:
        self.change_library(
            "intrinsics.wy", "is_lawful[T]() -> Bool { true }", "is_lawful[T]() -> Bool { false }"
        )
        self.exercise(["unlawful"])

    def test_a_wrong_contract_is_caught(self) -> None:
        self.change_library("array.wy", "self[self.len() - 1 - i]", "self[i]")
        ran = self.run_checked(self.write("main.wy", "fn main() { print([1, 2].reversed()) }"))
        self.assertEqual(ran.status, PANIC_STATUS)
        self.assertIn("result[i] == self[i]` failed", ran.stderr)

    def test_a_false_requires_panics_in_an_ordinary_build(self) -> None:
        names = [f"{f.path.stem}.{f.name}" for f in contracted(self.library) if f.has_requires]
        self.assertCountEqual(names, MISUSES)
        calls = [call for group in MISUSES.values() for call in group]
        lines = MISUSE_SETUP.splitlines()
        first_line = len(lines) + 1
        lines += [f'if args()[0] == "{i}" {{ let _ = {call} }}' for i, call in enumerate(calls)]
        self.write("main.wy", "\n".join([*lines, "}"]))
        self.withy("build", "main.wy", variables=self.variables).expect_status(0)
        for i, call in enumerate(calls):
            with self.subTest(call):
                ran = self.shell(f"exec ./main {i}")
                self.assertEqual(ran.status, PANIC_STATUS)
                self.assertIn(f"main.wy:{first_line + i}:", ran.stderr.splitlines()[0])
                self.assertNotIn("`requires", ran.stderr)
