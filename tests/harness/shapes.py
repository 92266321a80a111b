"""Random Withy types, each with functions that make, digest and change a value of it."""

import random
from dataclasses import dataclass
from string import Template

PRELUDE = """
struct Dice {
  state: Int
  fn below(inout self, bound: Int) -> Int {
    self.state = self.state *% 6364136223846793005 +% 1442695040888963407
    (self.state >> 33 & 0x3fffffff) % bound
  }
}

fn mix(a: Int, b: Int) -> Int { a *% 1000003 +% b +% 1 }

actor Token {
  id: Int
  be confirm(id: Int) { assert id == self.id, "a reference leads to the same actor" }
  be name() -> String { "token ${self.id}" }
}

class Key { id: Int }
struct Twins { first: tag Key, second: tag Key }
"""

FUNCTIONS = """
$declaration
fn make_$n(dice: inout Dice, size: Int) -> $type {
  $make
}
fn digest_$n(value: $type) -> Int {
  $digest
}
fn change_$n(value: inout $type) {
  $change
}
"""


@dataclass(frozen=True)
class Form:
    """`$A` and `$B` are the types of its parts. `$a` and `$b` number their functions."""

    type: str
    make: str
    digest: str
    change: str = ""
    declaration: str = ""


PLAIN_LEAVES = [
    Form("Int", "dice.below(1 << 30)", "value", "value += 1"),
    Form("(U8, F64)", "(U8(dice.below(256)), 0.5)", "Int(value.0) + Int(value.1 * 2.0)"),
    Form(
        "String",
        '"$${dice.below(1000)} ".repeat(dice.below(4 * size + 2))',
        "value.bytes().fold(0, |sum, byte| mix(sum, Int(byte)))",
        "value.push('!')",
    ),
    Form(
        "Array[Int]",
        "Array.filled(dice.below(2 * size + 1), dice.below(99))",
        "value.iter().fold(0, mix)",
        "if !value.is_empty() { value[0] += 1 }",
    ),
    Form(
        "Twins",
        "let key = Key(size); Twins(key, key)",
        "if value.first == value.second { 1 } else { panic(\"a tag has changed\") }",
    ),
    Form(
        "(Token, Int)",
        "let id = dice.below(1000); (spawn Token(id), id)",
        "value.0.confirm(value.1); value.1",
    ),
]

# `recover` allows no action, so a graph holds no promise.
PROMISE = Form(
    "(Promise[String], Int)",
    "let id = dice.below(1000); ((spawn Token(id)).name(), id)",
    'let id = value.1; let _ = value.0.then(|name| { assert name == "token $${id}" }); id',
)

COMPOUNDS = [
    Form(
        "Array[$A]",
        """let length = dice.below(size / 4 + 3)
  var items: Array[$A] = []
  for _ in 0..length { items.push(make_$a(&dice, size / length)) }
  items""",
        "value.iter().fold(0, |sum, item| mix(sum, digest_$a(item)))",
        "if !value.is_empty() { change_$a(&value[0]) }",
    ),
    Form(
        "Array[$A]",
        "Array.filled(4, make_$a(&dice, size / 2))",
        "value.iter().fold(0, |sum, item| mix(sum, digest_$a(item)))",
        "change_$a(&value[1])",
    ),
    Form(
        "($A, $B)",
        "(make_$a(&dice, size), make_$b(&dice, size / 2))",
        "mix(digest_$a(value.0), digest_$b(value.1))",
        "change_$a(&value.0)",
    ),
    Form(
        "Map[Int, $A]",
        """var map = Map[Int, $A]()
  for key in 0..3 { map[key] = make_$a(&dice, size / 2) }
  map""",
        "mix(digest_$a(value[0]), mix(digest_$a(value[1]), digest_$a(value[2])))",
        "change_$a(&value[1])",
    ),
    Form(
        "Choice$n",
        """match dice.below(5) {
    0 => Neither$n
    1 | 2 => Left$n(make_$a(&dice, size))
    _ => Right$n(size, make_$b(&dice, size))
  }""",
        """match value {
    Neither$n => 0
    Left$n(left) => digest_$a(left)
    Right$n(size, right) => mix(size, digest_$b(right))
  }""",
        "if let Left$n(var left) = value { change_$a(&left); value = Left$n(left) }",
        "enum Choice$n { Neither$n, Left$n($A), Right$n(Int, $B) }",
    ),
    Form(
        "Dag$n",
        """if size < 8 { return Tip$n(make_$a(&dice, size)) }
  let left = make_$n(&dice, size / 2)
  Fork$n(left, if dice.below(3) == 0 { left } else { make_$n(&dice, size / 3) })""",
        """match value {
    Tip$n(tip) => digest_$a(tip)
    Fork$n(left, right) => mix(digest_$n(left), digest_$n(right))
  }""",
        """match value {
    Tip$n(var tip) => { change_$a(&tip); value = Tip$n(tip) }
    Fork$n(var left, right) => { change_$n(&left); value = Fork$n(right, left) }
  }""",
        "enum Dag$n { Tip$n($A), Fork$n(Dag$n, Dag$n) }",
    ),
]

RING = Form(
    "Bead$n",
    """let first = Bead$n(make_$a(&dice, size))
  first.next = Some(first)
  for _ in 0..dice.below(size / 8 + 2) { first.next = Some(Bead$n(make_$a(&dice, 2), first.next)) }
  first.identity = Some(first)
  first""",
    """assert value.identity.unwrap() == value, "an object keeps its identity"
  var sum = digest_$a(value.item)
  var bead = value.next.unwrap()
  while bead != value {
    sum = mix(sum, digest_$a(bead.item))
    bead = bead.next.unwrap()
  }
  sum""",
    declaration="""class Bead$n {
  item: $A
  next: Option[Bead$n] = None
  identity: Option[tag Bead$n] = None
}""",
)


@dataclass(frozen=True)
class Shape:
    number: int  # in the names of its functions
    type: str
    has_objects: bool


class Shapes:
    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.declarations: list[str] = []

    def _declare(self, form: Form, depth: int, has_promises: bool) -> Shape:
        names: dict[str, object] = {}
        for letter in "ab":
            if f"${letter}" in form.make:
                part = self.value(depth - 1, has_promises)
                names |= {letter: part.number, letter.upper(): part.type}
        names["n"] = number = len(self.declarations)
        texts = {field: Template(text).substitute(names) for field, text in vars(form).items()}
        self.declarations.append(Template(FUNCTIONS).substitute(texts, n=number))
        return Shape(number, texts["type"], has_objects=form is RING)

    def value(self, depth: int, has_promises: bool = True) -> Shape:
        leaves = PLAIN_LEAVES + [PROMISE] * has_promises
        is_leaf = depth == 0 or self.dice.random() < 0.2
        form = self.dice.choice(leaves if is_leaf else COMPOUNDS)
        return self._declare(form, depth, has_promises)

    def graph(self) -> Shape:
        return self._declare(RING, depth=2, has_promises=False)
