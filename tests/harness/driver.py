"""Gives a proof program a `main` that calls its functions on random inputs.

`PROGRAM SEED FIRST END` makes the calls numbered FIRST up to END. It writes each number to standard
error before the call, and the inputs of a call depend only on the seed and that number.
"""

import re
from dataclasses import dataclass

from harness import Failure

# The inputs of one call share a mood, since a `requires` rarely holds for values of mixed sizes.
_DICE = """
struct Dice {
  state: Int
  mood: Int = 0

  fn below(inout self, bound: Int) -> Int {
    self.state = self.state *% 6364136223846793005 +% 1442695040888963407
    // Without this mixing, neighbouring seeds give much the same inputs.
    let mixed = (self.state ^ (self.state >> 32 & 0xffffffff)) *% 2685821657736338717
    (mixed >> 33 & 0x3fffffff) % bound
  }

  fn number(inout self) -> Int {
    if self.mood == 0 { return self.below(4) }
    if self.mood == 1 { return self.below(14) - 2 }
    if self.mood == 2 { return [Int.MIN, -1, 0, 1, Int.MAX - 1, Int.MAX][self.below(6)] }
    let edge = EDGES[self.below(EDGES.len())]
    if self.mood == 3 { return edge -% self.below(2) }
    match self.below(3) {
      0 => edge +% self.below(3) -% 1
      1 => 0 -% edge -% self.below(2)
      _ => self.state >> self.below(63)
    }
  }
}
"""

_EDGES = ["1", "255", "1 << 31", "1 << 32", "1 << 62", "Int.MAX"]

_SCALARS = {
    "BigInt": "BigInt(dice.number())",
    "Bool": "dice.below(2) == 0",
    "U8": "U8(dice.number() & 0xff)",
    "U32": "U32(dice.number() & 0xffffffff)",
}

_FUNCTION = re.compile(r"^( *)(?:fn|be|lemma) (\w+)(?:\[T\])?\((.*?)\)(?: ->|$| \{)", re.MULTILINE)
_OWNER = re.compile(r"^(struct|actor) (\w+(?:\[T\])?) \{$(.*?)^\}", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Driven:
    source: str
    first_line: int  # of the driver; the lines above it keep their numbers
    functions: list[str]  # call N goes to the function N modulo their count


def _concrete(text: str) -> str:
    return re.sub(r"\bT\b", "Int", text)


def _split(text: str) -> list[str]:
    """At the commas outside parentheses."""
    return [part.strip() for part in re.split(r",(?![^(]*\))", text) if part.strip()]


class _Writer:
    def __init__(self, source: str, keeps_ints_small: bool) -> None:
        self.source = source
        self.scalars = {"Int": "dice.number()" + " % 12" * keeps_ints_small, **_SCALARS}
        self.makers: dict[str, str] = {}
        self.actors: list[str] = []

    def value(self, type_name: str, size: str = "3") -> str:
        name = "make_" + re.sub(r"\W", "_", type_name).lower()
        if name not in self.makers:
            self.makers[name] = ""  # a recursive type comes back here
            body = self.scalars.get(type_name) or self._compound(type_name)
            size_name = "size" if "size" in body else "_size"
            heading = f"fn {name}(dice: inout Dice, {size_name}: Int) -> {type_name}"
            self.makers[name] = f"{heading} {{\n  {body}\n}}\n"
        return f"{name}(&dice, {size})"

    def _compound(self, type_name: str) -> str:
        name, _, argument = type_name.removesuffix("]").partition("[")
        if name == "Array":
            sort = "if dice.below(3) == 0 { items.sort() }" if argument == "Int" else ""
            push = f"for _ in 0..dice.below(7) {{ items.push({self.value(argument)}) }}"
            return f"var items: {type_name} = []\n  {push}\n  {sort}\n  items"
        if enum := re.search(rf"^enum {name}(?:\[T\])? \{{(.*)\}}", self.source, re.MULTILINE):
            return self._variant(name, _split(_concrete(enum[1])))
        for kind, owner, body in _OWNER.findall(self.source):
            if (kind, _concrete(owner)) == ("struct", type_name):
                fields = re.findall(r"^  (\w+): (.+)$", _concrete(body), re.MULTILINE)
                return f"{name}({', '.join(f'{f}: {self.value(t)}' for f, t in fields)})"
        raise Failure(f"the driver cannot make a value of `{type_name}`")

    def _variant(self, enum: str, variants: list[str]) -> str:
        """The first variant must end the recursion."""
        arms = []
        for number, variant in enumerate(variants):
            name, _, fields = variant.removesuffix(")").partition("(")
            values = ", ".join(self.value(field, "size - 1") for field in _split(fields))
            pattern = number if number < len(variants) - 1 else "_"
            arms.append(f"{pattern} => {enum}.{name}" + (f"({values})" if values else ""))
        choice = f"if size < 0 {{ 0 }} else {{ dice.below({len(variants)}) }}"
        return f"let choice = {choice}\n  match choice {{ {', '.join(arms)} }}"

    def call(self, function: re.Match[str]) -> tuple[str, str]:
        """Gives the function's name as in a label, and the statements that call it."""
        indent, name, parameters = function[1], function[2], _split(_concrete(function[3]))
        label = callee = name
        statements, arguments, ending = [], [], []
        if indent:
            owner = [o for o in _OWNER.finditer(self.source) if o.start() < function.start()][-1]
            label = callee = f"{owner[2].removesuffix('[T]')}.{name}"
            if owner[1] == "actor":
                # It lives through all the calls, so that messages meet the state that others left.
                self.actors.append(f"let the_{owner[2].lower()} = spawn {owner[2]}()")
                callee = f"the_{owner[2].lower()}.{name}"
                ending.append(f"let _ = await the_{owner[2].lower()}.settle()")
            elif parameters and parameters[0].endswith("self"):
                keyword = "let" if parameters.pop(0) == "self" else "var"
                statements.append(f"{keyword} receiver = {self.value(_concrete(owner[2]))}")
                callee = f"receiver.{name}"
        for number, parameter in enumerate(parameters):
            type_name = parameter.partition(": ")[2]
            keyword, mark = ("var", "&") if type_name.startswith("inout ") else ("let", "")
            value = self.value(type_name.removeprefix("inout "))
            statements.append(f"{keyword} input_{number} = {value}")
            arguments.append(f"{mark}input_{number}")
        statements.append(f"let _ = {callee}({', '.join(arguments)})")
        return label, "; ".join(statements + ending)

    def evaluable(self) -> str:
        """Lemmas and ghosts become code, and a quantifier over a type tries some of its values."""

        def sampled(found: re.Match[str]) -> str:
            name = f"some_{found[2].lower()}"
            values = f"for _ in 0..12 {{ items.push({self.value(found[2])}); dice.mood ^= 1 }}"
            self.makers[name] = (
                f"fn {name}() -> Array[{found[2]}] {{\n  var dice = Dice(1, 1)\n"
                f"  var items: Array[{found[2]}] = []\n  {values}\n  items\n}}\n"
            )
            return f"{found[1]} in {name}():"

        source = re.sub(r"^lemma ", "fn ", self.source, flags=re.MULTILINE)
        # Fewer values would weaken a `requires`, so only promises are sampled.
        promise = r"((?:ensures|invariant) forall \w+): ([A-Z]\w+):"
        return re.sub(promise, sampled, source.replace("ghost let ", "let "))


def add_to(source: str, keeps_ints_small: bool) -> Driven:
    writer = _Writer(source, keeps_ints_small)
    calls = [writer.call(function) for function in _FUNCTION.finditer(source)]
    # Awaiting this makes a message's panic come before the next call's number.
    settle = r"\1  be settle() -> Bool { true } }"
    program = re.sub(r"(?ms)(^actor .*?^)\}", settle, writer.evaluable())
    constants = re.findall(r"\b(?:0x[0-9A-F]+|\d{3,})\b", re.sub(r"//.*", "", source))
    cases = [f"if turn == {turn} {{ {code} }}" for turn, (_, code) in enumerate(calls)]
    main = [
        "fn main() {",
        "let numbers = args().iter().map(|word| Int.parse(word).unwrap()).collect()",
        *dict.fromkeys(writer.actors),
        "for call in numbers[1]..numbers[2] {",
        "eprint(call)",
        f"let turn = call % {len(calls)}",
        "var dice = Dice(numbers[0] *% 1000003 +% call)",
        "dice.mood = dice.below(5)",
        *cases,
        "}\n}",
    ]
    edges = f"const EDGES: Array[Int] = [{', '.join(_EDGES + constants)}]"
    text = "\n".join([program, edges, _DICE, *writer.makers.values(), *main])
    return Driven(text, program.count("\n") + 1, [label for label, _ in calls])
