"""The parts of variables that can be read, assigned or lent, and literals to put in them.

No array here is ever empty, so an index can always be brought into range.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from generator.companions import make
from generator.model import Kind, Scope, Type, Variable, World

MAX_STEPS = 3


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    root: Variable
    is_writable: bool
    is_window: bool = False
    steps: int = 0

    @property
    def in_object(self) -> bool:
        return self.root.is_actor_field or (self.root.type.kind is Kind.CLASS and self.steps > 0)

    @property
    def is_stable(self) -> bool:
        """Whether its indexes stay in range, whatever changes after they are evaluated."""
        return ".len()" not in self.text

    def step(self, suffix: str, part: Type) -> "Place":
        is_writable = self.is_writable or self.type.kind is Kind.CLASS
        return Place(self.text + suffix, part, self.root, is_writable, steps=self.steps + 1)

    def sliced(self, bounds: str) -> "Place":
        return replace(self.step(f"[{bounds}]", self.type), is_window=True)


def construct(made: Type, world: World, part_of: Callable[[Type], str]) -> str:
    """A value of a type that is neither a number nor text, from parts that `part_of` writes."""
    if made.kind is Kind.ARRAY:
        length = world.dice.randint(1, 2)
        return f"[{', '.join(part_of(made.parts[0]) for _ in range(length))}]"
    if made.kind is Kind.MAP:
        return f"Map.from([({key(made, world)}, {part_of(made.parts[1])})])"
    if made.variants:
        variant = world.dice.choice(made.variants + [v for v in made.variants if v.fields])
        if variant.name == "None":
            return f"nothing[{made.parts[0].name}]()"
        return variant.of([part_of(part) for part in variant.fields])
    name = "" if made.kind is Kind.TUPLE else made.name
    return f"{name}({', '.join(part_of(part) for part in made.parts)})"


def literal(wanted: Type, world: World) -> str:
    number = world.dice.randrange(60)
    if wanted.kind is Kind.STRING and world.chance(0.5):
        return f'"s{number}"'
    if wanted.kind is Kind.CLOSURE:
        return f"|_: Int| {literal(wanted.parts[0], world)}"
    if wanted.kind is Kind.TRAIT:
        return literal(world.dice.choice(wanted.parts[1:]), world)
    return make(wanted, str(number))


def key(table: Type, world: World) -> str:
    number = world.dice.randrange(3)
    return str(number) if table.parts[0].kind is Kind.INT else f'"k{number}"'


def index(array: Place, world: World) -> str:
    return "0" if world.chance(0.65) else f"{world.dice.randint(1, 7)} % {array.text}.len()"


def slice_of(array: Place, world: World) -> Place:
    middle = f"{array.text}.len() / 2"
    return array.sliced(world.dice.choice([f"{middle}..", f"..={middle}", "0..1"]))


def _within(place: Place, world: World) -> Iterator[Place]:
    yield place
    if place.steps == MAX_STEPS:
        return
    kind, parts = place.type.kind, place.type.parts
    if kind is Kind.ARRAY:
        yield from _within(place.step(f"[{index(place, world)}]", parts[0]), world)
    elif kind is Kind.MAP:
        entry = f"[{key(place.type, world)}, default: {literal(parts[1], world)}]"
        yield from _within(place.step(entry, parts[1]), world)
    elif kind in (Kind.TUPLE, Kind.STRUCT, Kind.CLASS):
        for position, part in enumerate(parts):
            name = f".{position}" if kind is Kind.TUPLE else f".f{position}"
            yield from _within(place.step(name, part), world)


def pick(scope: Scope, test: Callable[[Place], bool]) -> Place | None:
    """Recent variables are the likeliest, so that statements build on each other."""
    variables = list(scope.variables)
    while variables:
        root = variables.pop(int(scope.world.dice.triangular(0, len(variables), len(variables))))
        whole = Place(root.name, root.type, root, root.is_mutable, root.is_window)
        found = [place for place in _within(whole, scope.world) if test(place)]
        if found:
            return scope.world.dice.choice(found)
    return None


def while_lent(scope: Scope, lent: Place) -> Scope:
    """Any object may be the one whose field is lent."""
    if lent.in_object:
        return scope.only(lambda v: v.type.kind is not Kind.CLASS and not v.is_actor_field)
    return scope.only(lambda variable: variable != lent.root)
