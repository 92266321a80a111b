"""Writes arithmetic on every type of number. It may overflow, divide by zero or not fit."""

from collections.abc import Callable
from dataclasses import dataclass

from generator.model import FLOATS, INT, SIZED, Kind, Type, World

_COMPARISONS = "< <= > >= == !=".split()
_OPERATORS = "+ + + - - * +% +% -% *% / / % % & & | ^ << >> >>".split()


def bits_of(number: Type) -> int:
    return 64 if number == INT else int(number.name[1:])


def is_signed(number: Type) -> bool:
    return not number.name.startswith("U")


def constant(world: World, number: Type) -> str:
    """Never zero."""
    if number.kind is Kind.FLOAT:
        return world.dice.choice(["0.1", "0.5", "1.0", "2.0", "3.0", "(-1.0)", "1e30", "1e-30"])
    if world.chance(0.75):
        return str(world.dice.choice([1, 1, 2, 2, 3, 4, 7, 8, 10]))
    bits = bits_of(number) - is_signed(number)
    edges = [2**bits - 1, 2**bits - 2, 2 ** (bits - 1), 2 ** (bits // 2), 100]
    edges += [-1, -1, -2, -8, -(2**bits)] if is_signed(number) else []
    value = world.dice.choice(edges)
    return f"({value})" if value < 0 else str(value)


@dataclass(frozen=True)
class Arithmetic:
    world: World
    operand: Callable[[], tuple[str, Type]]  # of any type of number, and not a literal

    def convert(self, text: str, given: Type, wanted: Type) -> str:
        if given == wanted:
            return text
        has_float = Kind.FLOAT in (given.kind, wanted.kind)
        wraps = not has_float and self.world.chance(0.75)
        return f"{wanted.name}{'.wrap' if wraps else ''}({text})"

    def value(self, wanted: Type, depth: int) -> str:
        world = self.world
        if depth <= 0:
            operands = [self.operand() for _ in range(3)]
            return self.convert(*next((o for o in operands if o[1] == wanted), operands[0]), wanted)
        if world.chance(0.15):
            other = world.dice.choice([INT, INT, *SIZED, FLOATS[0]])
            return self.convert(self.value(other, depth), other, wanted)
        if world.chance(0.08):
            first, second = self.value(wanted, depth - 1), self._right(wanted, 0)
            return f"(if {self.comparison(wanted)} {{ {first} }} else {{ {second} }})"
        left = self.value(wanted, depth - 1)
        if wanted.kind is Kind.FLOAT:
            return self._float(left, wanted, depth - 1)
        if world.chance(0.1):
            return self._method(left, wanted)
        return self._integer(left, wanted, depth - 1)

    def comparison(self, compared: Type) -> str:
        left = self.value(compared, self.world.dice.randint(0, 1))
        return f"{left} {self.world.dice.choice(_COMPARISONS)} {self._right(compared, 0)}"

    def _right(self, wanted: Type, depth: int) -> str:
        if self.world.chance(0.45):
            return constant(self.world, wanted)
        return self.value(wanted, self.world.dice.randint(0, depth))

    def _float(self, left: str, wanted: Type, depth: int) -> str:
        dice = self.world.dice
        if self.world.chance(0.2):
            return dice.choice([f"(-{left})", *(f"{left}.{m}()" for m in ("abs", "sqrt", "floor"))])
        return f"({left} {dice.choice('++--**/')} {self._right(wanted, depth)})"

    def _shift_count(self, shifted: Type) -> str:
        bits = bits_of(shifted)
        if self.world.chance(0.5):
            return str(self.world.dice.choice([0, 1, 2, 3, bits // 2, bits - 1]))
        count = self.value(INT, 0)
        return self.world.dice.choice([count, f"({count} & {bits - 1})", f"({count} % {bits + 1})"])

    def _method(self, left: str, wanted: Type) -> str:
        right = self._right(wanted, 0)
        choices = [
            f"{self.world.dice.choice(['min', 'max'])}({left}, {right})",
            f"{left}.saturating_{self.world.dice.choice(['add', 'sub', 'mul'])}({right})",
            f"{left}.checked_{self.world.dice.choice(['add', 'mul', 'div'])}({right}).unwrap_or(1)",
            f"{left}.rem_euclid({right})",
            f"(!{left})",
        ]
        signed = [f"(-{left})", f"{left}.abs()"] if is_signed(wanted) else []
        return self.world.dice.choice(choices + signed)

    def _integer(self, left: str, wanted: Type, depth: int) -> str:
        operator = self.world.dice.choice(_OPERATORS)
        is_shift = operator in ("<<", ">>")
        right = self._shift_count(wanted) if is_shift else self._right(wanted, depth)
        return f"({left} {operator} {right})"
