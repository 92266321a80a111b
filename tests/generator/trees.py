"""Programs that grow and rebuild recursive enums: wide or deep, with forks, prints or panics."""

from generator.companions import choose, companions, digest, make
from generator.declarations import declare_basics, declare_tree, declare_type
from generator.model import INT, SIZED, Function, Type, Variant, World, array_of, braced
from generator.rounds import declare_case
from generator.walkers import Habits, declare_walkers, forked


def _grown(
    world: World, name: str, tree: Type, variant: Variant, habits: Habits, deep: bool
) -> str:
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
    if tree in variant.fields and world.chance(habits.forks):
        return forked(world, variant, items)
    return variant.of(items)


def _declare_grower(world: World, tree: Type, habits: Habits, deep: bool) -> str:
    name = world.unique("grow")
    leaf, branch = (
        choose("n", [_grown(world, name, tree, variant, habits, deep) for variant in variants])
        for variants in (tree.leaves, tree.branches)
    )
    body = [f"if depth == 0 {{ return {leaf} }} // kept", branch]
    world.declare(braced(f"fn {name}(depth: Int, n: Int) -> {tree.name}", body))
    return name


def _walk(walker: Function, tree: str) -> str:
    return f"{walker.name}({tree}, rest, {'&' if walker.parameters[-1].is_mutable else ''}extra)"


def _single(world: World, grower: str, depth: str, walker: Function) -> list[str]:
    """The tree is sometimes unshared, and sometimes has an owner that must not see a change."""
    tree, salt = walker.result, world.dice.randrange(1000)
    kept = world.dice.choice(["tree", "tree", "tree", "rest"])
    turn = [
        f"let rest = {grower}(round % 2, turn)",
        f"if roll(round, {salt} + turn, 3) == 0 {{ kept = {kept} }}",
        f"tree = {_walk(walker, 'tree')}",
    ]
    if world.chance(0.4):
        variant = world.dice.choice(tree.branches)
        names = ["_"] * len(variant.fields)
        names[variant.fields.index(tree)] = "part"
        taken = f"if let {variant.of(names)} = tree {{ kept = part }}"
        turn.insert(0, f"if round % 2 == 1 {{ {taken} }}")
    return [
        f"var tree = {grower}({depth}, roll(round, {salt}, 1009))",
        f"var kept = {grower}(0, round)",
        *braced("for turn in 0..2", turn),
        f"show({digest(tree, 'tree')})",
        f"show({digest(tree, 'kept')})",
    ]


def _forest(world: World, grower: str, walker: Function) -> list[str]:
    """Young trees are stored in an array that is old, and so large that it has cards."""
    forest = array_of(walker.result)
    world.declarations += companions(forest)
    turn = [
        f"let at = turn * {world.dice.choice([1, 7, 331, 997])} % forest.len()",
        f"let rest = {grower}(1, turn)",
        f"forest[at] = {_walk(walker, 'forest[at]')}",
    ]
    return [
        f"var forest = Array.from_fn(3000, |n| {grower}(n % 3, n))",
        "runtime.collect()",
        *braced("for turn in 0..1000", turn),
        f"show({digest(forest, 'forest')})",
    ]


def _write_one(world: World, tree: Type) -> list[str]:
    effect = world.dice.choice([None, None, "risked", None if world.is_heavy else "noted"])
    forks = 0 if effect == "noted" else world.dice.choice([0, 0, 0.3, 0.6, 1])
    habits = Habits(not world.is_heavy and world.chance(0.4), forks, effect)
    is_wide = any(variant.fields.count(tree) > 1 for variant in tree.branches)
    deep = not is_wide or world.chance(0.4)
    grower = _declare_grower(world, tree, habits, deep)
    walker = declare_walkers(world, tree, habits)
    if not world.is_heavy:
        depths = 4 if habits.duplicates and not deep else 7
        work = _single(world, grower, f"round % {depths} + 1", walker)
    elif world.chance(0.3):
        work = _forest(world, grower, walker)
    else:
        work = _single(world, grower, str(world.dice.choice([2000, 20000]) if deep else 11), walker)
    extra = walker.parameters[-1].type
    case = [f"var extra = {make(extra, 'round')}", *work, f"show({digest(extra, 'extra')})"]
    return declare_case(world, case, 2 if world.is_heavy else 8, may_panic=effect == "risked")


def write(world: World) -> list[str]:
    world.is_heavy = world.size == 1 and world.chance(0.22)
    if world.chance(0.35):
        declare_basics(world)
    else:
        declare_type(world, INT)
        declare_type(world, world.dice.choice(SIZED))
    tree = declare_tree(world, world.dice.choice([1, 1, 2, 3]), world.dice.choice([1, 2, 2, 3]))
    return [line for _ in range(world.size) for line in _write_one(world, tree)]
