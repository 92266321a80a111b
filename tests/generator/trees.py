"""Programs that grow and rebuild recursive enums: wide or deep, with forks, prints or panics."""

from generator.companions import choose, digest, make
from generator.declarations import declare_basics, declare_tree, declare_type
from generator.model import INT, SIZED, Function, Type, Variant, World, braced
from generator.rounds import declare_case
from generator.walkers import Habits, declare_walkers


def _grown(world: World, name: str, tree: Type, variant: Variant, habits: Habits, deep: bool) -> str:
    """One variant, around calls that grow its children. In a deep tree only one has children."""
    spine = world.dice.choice([i for i, part in enumerate(variant.fields) if part == tree] or [0])
    items = []
    for position, part in enumerate(variant.fields):
        number = f"(n * 5 + {position + 1}) % 1009"
        if part == tree:
            depth = "0" if deep and position != spine else "depth - 1"
            items.append(f"{name}({depth}, {number})")
        elif part == INT and habits.effect and world.chance(0.3):
            items.append(f"{habits.effect}(n)")
        else:
            items.append(make(part, "n"))
    children = [position for position, part in enumerate(variant.fields) if part == tree]
    if len(children) < 2 or not world.chance(habits.forks):
        return variant.of(items)
    branches = ", ".join(items[position] for position in children)
    items[children[0]], items[children[1]] = "left", "right"
    return f"({{ let (left, right) = fork({branches}); {variant.of(items)} }})"


def _declare_grower(world: World, tree: Type, habits: Habits, deep: bool) -> str:
    name = world.unique("grow")
    leaf, branch = (
        choose("n", [_grown(world, name, tree, variant, habits, deep) for variant in variants])
        for variants in (tree.leaves, tree.branches)
    )
    body = [f"if depth == 0 {{ return {leaf} }} // kept", branch]
    world.declare(braced(f"fn {name}(depth: Int, n: Int) -> {tree.name}", body))
    return name


def _case(world: World, grower: str, depth: str, walker: Function) -> list[str]:
    """The tree is sometimes unshared, and sometimes has an owner that must not see a change."""
    tree, extra = walker.result, walker.parameters[-1]
    walk = f"{walker.name}(tree, rest, {'&' if extra.is_mutable else ''}extra)"
    salt = world.dice.randrange(1000)
    shown = [digest(tree, "tree"), digest(tree, "kept"), digest(extra.type, "extra")]
    turn = [
        f"let rest = {grower}(round % 2, turn)",
        f"if roll(round, {salt} + turn, 3) == 0 {{ kept = {world.dice.choice(['tree'] * 3 + ['rest'])} }}",
        f"tree = {walk}",
    ]
    if world.chance(0.4):
        variant = world.dice.choice(tree.branches)
        names = ["_"] * len(variant.fields)
        names[variant.fields.index(tree)] = "part"
        turn.insert(0, f"if let {variant.of(names)} = tree {{ if round % 2 == 1 {{ kept = part }} }}")
    return [
        f"var tree = {grower}({depth}, roll(round, {salt}, 1009))",
        f"var kept = {grower}(0, round)",
        f"var extra = {make(extra.type, 'round')}",
        *braced(f"for turn in 0..{1 if world.is_heavy else 2}", turn),
        *(f"show({text})" for text in shown),
    ]


def _write_one(world: World, tree: Type) -> list[str]:
    effect = world.dice.choice([None, None, "risked", None if world.is_heavy else "noted"])
    forks = 0 if effect == "noted" else world.dice.choice([0, 0.3, 1])
    habits = Habits(not world.is_heavy and world.chance(0.4), forks, effect)
    is_wide = any(variant.fields.count(tree) > 1 for variant in tree.branches)
    deep = not is_wide or world.chance(0.4)
    if world.is_heavy:
        depth, rounds = str(world.dice.choice([2000, 20000]) if deep else 11), 2
    else:
        depth, rounds = f"round % {4 if not deep else 8} + 1", 6
    grower = _declare_grower(world, tree, habits, deep)
    case = _case(world, grower, depth, declare_walkers(world, tree, habits))
    return declare_case(world, case, rounds, may_panic=effect == "risked")


def write(world: World) -> list[str]:
    world.is_heavy = world.size == 1 and world.chance(0.12)
    if world.chance(0.35):
        declare_basics(world)
    else:
        declare_type(world, INT)
        declare_type(world, world.dice.choice(SIZED))
    tree = declare_tree(world, world.dice.choice([1, 1, 2, 3]), world.dice.choice([1, 2, 2, 3]))
    return [line for _ in range(world.size) for line in _write_one(world, tree)]
