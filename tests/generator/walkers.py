"""Writes functions that take a recursive enum apart and build another: reuse, holes, tail calls.

A walker calls itself or its partner only on a part of its tree, and on each part once, so it ends.
"""

from dataclasses import dataclass

from generator.companions import MAX_CELLS
from generator.expressions import condition, expression
from generator.model import INT, Function, Scope, Type, Variable, Variant, World, braced


@dataclass(frozen=True)
class Habits:
    duplicates: bool = True  # a part, so that a result may be exponentially larger
    forks: float = 0.15  # the chance that a cell's fields are made by a fork
    effect: str | None = None  # a function that prints or panics, which some numbers go through


def forked(world: World, variant: Variant, items: list[str]) -> str:
    """The variant, with two or more of its fields made by the branches of a fork."""
    if len(items) < 2:
        return variant.of(items)
    positions = world.dice.sample(range(len(items)), world.dice.choice([2, len(items), len(items)]))
    names = {position: world.fresh("half") for position in positions}
    fork = f"fork({', '.join(items[position] for position in names)})"
    built = variant.of([names.get(position, item) for position, item in enumerate(items)])
    return f"({{ let ({', '.join(names.values())}) = {fork}; {built} }})"


@dataclass
class _Arm:
    scope: Scope  # without the trees, which are spent one by one
    tree: Type
    walkers: list[str]
    extra: Variable
    habits: Habits
    children: list[str]
    has_rest: bool = True

    def pattern(self, variant: Variant, nesting: int) -> str:
        world = self.scope.world
        items = []
        for part in variant.fields:
            if part == self.tree and nesting > 0:
                nesting -= 1
                items.append(self.pattern(world.dice.choice(self.tree.variants), nesting))
                continue
            items.append(world.fresh("p"))
            if part == self.tree:
                self.children.append(items[-1])
            else:
                self.scope = self.scope.plus(Variable(items[-1], part))
        return variant.of(items)

    def _child(self) -> str:
        return self.children.pop(self.scope.world.dice.randrange(len(self.children)))

    def _leaf(self) -> str:
        variant = self.scope.world.dice.choice(self.tree.leaves)
        return variant.of([self._field(part, 0) for part in variant.fields])

    def _piece(self) -> str:
        world = self.scope.world
        duplicates = self.habits.duplicates and world.chance(0.2)
        if self.children:
            return world.dice.choice(self.children) if duplicates else self._child()
        if self.has_rest:
            self.has_rest = False
            return "rest"
        return "tree" if duplicates else self._leaf()

    def _field(self, wanted: Type, depth: int) -> str:
        if wanted == self.tree:
            return self.result(depth - 1)
        world = self.scope.world
        text = expression(self.scope, wanted, int(world.chance(0.5 if wanted.is_number else 0.1)))
        if wanted == INT and self.habits.effect and world.chance(0.4):
            return f"{self.habits.effect}({text})"
        return text

    def _branch(self, wanted: Type) -> str:
        if wanted != self.tree:
            return self._field(wanted, 0)
        return self._walk(self._child(), self._leaf()) if self.children else self._leaf()

    def _walk(self, child: str, rest: str) -> str:
        extra = f"&{self.extra.name}" if self.extra.is_mutable else self._field(self.extra.type, 0)
        return f"{self.scope.world.dice.choice(self.walkers)}({child}, {rest}, {extra})"

    def result(self, depth: int) -> str:
        world = self.scope.world
        if self.children and not self.extra.is_mutable and world.chance(self.habits.forks):
            variant = world.dice.choice(self.tree.branches)
            return forked(world, variant, [self._branch(part) for part in variant.fields])
        if depth > 0 and world.chance(0.7 if depth == 2 else 0.25):
            variant = world.dice.choice(self.tree.branches)
            return variant.of([self._field(part, depth) for part in variant.fields])
        if not self.children or world.chance(0.15):
            return self._piece()
        return self._walk(self._child(), self.result(depth - 1))


def _arms(
    world: World, tree: Type, walkers: list[str], extra: Variable, habits: Habits
) -> list[str]:
    """Nested and guarded arms come first, and then a plain one for each variant."""
    special = world.dice.choices(tree.branches, k=world.dice.choice([0, 0, 1, 1, 2]))
    lines = []
    for position, variant in enumerate(special + tree.variants):
        is_special = position < len(special)
        arm = _Arm(Scope(world, (extra,), tree), tree, walkers, extra, habits, children=[])
        head = arm.pattern(variant, world.dice.randint(0, 2) if is_special else 0)
        if is_special:
            head += f" if {condition(arm.scope)}"
        body = []
        if extra.is_mutable and world.chance(0.5):
            body.append(f"{extra.name} = {expression(arm.scope, extra.type, 1)}")
        result = arm.result(2 if arm.children else world.dice.randint(0, 1))
        lines += braced(f"{head} =>", [*body, result]) if body else [f"{head} => {result}"]
    return lines


def declare_walkers(world: World, tree: Type, habits: Habits) -> Function:
    """One or two walkers. Gives the function through which the program calls them."""
    carried = world.dice.choice([INT, *(other for other in world.data[:3] if other != tree)])
    extra = Variable("extra", carried, is_mutable=world.chance(0.3))
    parameters = (Variable("tree", tree), Variable("rest", tree), extra)
    walkers = [world.unique("walk") for _ in range(world.dice.choice([1, 1, 1, 2]))]
    for name in walkers:
        head = f"fn {Function(name, parameters, tree).signature()}"
        arms = _arms(world, tree, walkers, extra, habits)
        world.declare(braced(head, braced("match tree", arms)))
    if not habits.duplicates:
        return Function(walkers[0], parameters, tree)
    entrance = Function(world.unique("rebuild"), parameters, tree)
    size = f"size_{tree.label}"
    body = [
        f"if {size}(tree) + {size}(rest) > {2 * MAX_CELLS} {{ return rest }}",
        f"{walkers[0]}(tree, rest, {'&' if extra.is_mutable else ''}extra)",
    ]
    world.declare(braced(f"{world.inlining()}fn {entrance.signature()}", body))
    return entrance
