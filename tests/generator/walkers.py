"""Writes functions that take a recursive enum apart and build another: reuse, holes, tail calls.

A walker calls itself or its partner only on a part of its tree, and on each part once, so it ends.
"""

from dataclasses import dataclass

from generator.declarations import MAX_CELLS
from generator.expressions import condition, expression
from generator.model import Function, Scope, Type, Variable, Variant, World, braced
from generator.places import literal


@dataclass
class _Arm:
    scope: Scope  # without the trees, which are spent one by one
    tree: Type
    walkers: list[str]
    extra: Variable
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

    def _piece(self) -> str:
        world = self.scope.world
        if self.children:
            return world.dice.choice(self.children) if world.chance(0.2) else self._child()
        if self.has_rest:
            self.has_rest = False
            return "rest"
        return "tree" if world.chance(0.15) else literal(self.tree, world)

    def _field(self, wanted: Type, depth: int) -> str:
        if wanted == self.tree:
            return self.result(depth - 1)
        return expression(self.scope, wanted, int(self.scope.world.chance(0.3)))

    def _forked(self) -> str:
        world = self.scope.world
        halves = [world.fresh("half") for _ in range(2)]
        branches = ", ".join(self._walk(self._child(), literal(self.tree, world)) for _ in halves)
        variant = world.dice.choice(self.tree.variants[1:])
        unused = [*halves]
        items = [unused.pop() if f == self.tree else self._field(f, 0) for f in variant.fields]
        return f"({{ let ({', '.join(halves)}) = fork({branches}); {variant.of(items)} }})"

    def _walk(self, child: str, rest: str) -> str:
        extra = f"&{self.extra.name}" if self.extra.is_mutable else self._field(self.extra.type, 0)
        return f"{self.scope.world.dice.choice(self.walkers)}({child}, {rest}, {extra})"

    def result(self, depth: int) -> str:
        world = self.scope.world
        if len(self.children) > 1 and not self.extra.is_mutable and world.chance(0.15):
            return self._forked()
        if depth > 0 and world.chance(0.7 if depth == 2 else 0.25):
            variant = world.dice.choice(self.tree.variants[1:])
            return variant.of([self._field(part, depth) for part in variant.fields])
        if not self.children or world.chance(0.25):
            return self._piece()
        return self._walk(self._child(), self.result(depth - 1))


def _arms(world: World, tree: Type, walkers: list[str], extra: Variable) -> list[str]:
    """Nested and guarded arms come first, and then a plain one for each variant."""
    special = world.dice.choices(tree.variants[1:], k=world.dice.randint(0, 2))
    lines = []
    for position, variant in enumerate(special + tree.variants):
        is_special = position < len(special)
        arm = _Arm(Scope(world, (extra,), tree), tree, walkers, extra, children=[])
        head = arm.pattern(variant, world.dice.randint(0, 2) if is_special else 0)
        if is_special:
            head += f" if {condition(arm.scope)}"
        body = []
        if extra.is_mutable and world.chance(0.5):
            body.append(f"{extra.name} = {expression(arm.scope, extra.type, 1)}")
        lines += braced(f"{head} =>", [*body, arm.result(2)])
    return lines


def declare_walkers(world: World, tree: Type) -> list[str]:
    """One or two walkers, and the function through which the program calls them."""
    carried = world.dice.choice([other for other in world.data[:3] if other != tree])
    extra = Variable("extra", carried, is_mutable=world.chance(0.3))
    parameters = (Variable("tree", tree), Variable("rest", tree), extra)
    walkers = [world.fresh("walk") for _ in range(world.dice.randint(1, 2))]
    lines = []
    for name in walkers:
        head = f"fn {Function(name, parameters, tree).signature()}"
        lines += braced(head, braced("match tree", _arms(world, tree, walkers, extra)))
    entrance = Function(world.fresh("rebuild"), parameters, tree)
    world.functions.append(entrance)
    size = f"size_{tree.name.lower()}"
    body = [
        f"if {size}(tree) + {size}(rest) > {2 * MAX_CELLS} {{ return rest }}",
        f"{walkers[0]}(tree, rest, {'&' if extra.is_mutable else ''}extra)",
    ]
    return lines + braced(f"fn {entrance.signature()}", body)
