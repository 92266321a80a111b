"""Chooses a program's types. They are few, so that values of one type often meet."""

from generator.companions import companions
from generator.model import (
    FLOATS, INT, SIZED, STRING, Kind, Type, Variant, World, array_of, braced
)

_COMPOUNDS = {Kind.ARRAY: 6, Kind.OPTION: 2, Kind.TUPLE: 2, Kind.STRUCT: 5, Kind.ENUM: 3}


def fields_of(parts: tuple[Type, ...]) -> list[str]:
    return [f"f{index}: {part.name}" for index, part in enumerate(parts)]


def declare_type(world: World, made: Type) -> Type:
    if made.kind is Kind.STRUCT:
        world.declare(braced(f"struct {made.name}", fields_of(made.parts)))
    elif made.kind is Kind.CLASS:
        link = f"next: Option[{made.name}] = None"
        world.declare(braced(f"class {made.name}", [*fields_of(made.parts), link]))
    elif made.kind is Kind.ENUM:
        variants = [v.of([part.name for part in v.fields]) for v in made.variants]
        world.declare(braced(f"enum {made.name}", variants))
    world.declarations += companions(made)
    (world.classes if made.kind is Kind.CLASS else world.data).append(made)
    return made


def _some_types(world: World, least: int, most: int) -> tuple[Type, ...]:
    return tuple(world.dice.choices(world.data, k=world.dice.randint(least, most)))


def declare_tree(world: World, leaves: int, branches: int) -> Type:
    made = Type(Kind.ENUM, world.unique("Tree"))
    for position in range(leaves):
        payload = _some_types(world, 1, 2) if world.chance(0.6 if position else 0.2) else ()
        made.variants.append(Variant(world.unique("End"), payload))
    for _ in range(branches):
        fields = [*_some_types(world, 0, 1), *[made] * world.dice.randint(1, 2)]
        fields += [INT] if world.chance(0.6) else []
        world.dice.shuffle(fields)
        made.variants.append(Variant(world.unique("Node"), tuple(fields)))
    world.dice.shuffle(made.variants)
    return declare_type(world, made)


def _compound(world: World, kind: Kind) -> Type:
    part = world.dice.choice(world.data[1:])
    if kind is Kind.ARRAY:
        return array_of(part)
    if kind is Kind.OPTION:
        variants = [Variant("None"), Variant("Some", (part,))]
        return Type(kind, f"Option[{part.name}]", (part,), variants)
    if kind is Kind.TUPLE:
        parts = (part, *_some_types(world, 1, 1))
        return Type(kind, f"({parts[0].name}, {parts[1].name})", parts)
    if kind is Kind.STRUCT:
        return Type(kind, world.unique("Record"), (*_some_types(world, 0, 2), part))
    payloads = [_some_types(world, 0, 1), (part, *_some_types(world, 0, 1))]
    variants = [Variant(world.unique("Case"), payload) for payload in payloads]
    return Type(kind, world.unique("Choice"), (), variants)


def declare_basics(world: World) -> None:
    """`Int`, sometimes another number or text, and an array."""
    declare_type(world, INT)
    if world.chance(0.5):
        declare_type(world, world.dice.choice([*[STRING] * 8, *SIZED, *FLOATS, *FLOATS]))
    declare_type(world, array_of(world.dice.choice(world.data)))


def declare_compound(world: World) -> None:
    # Each type of map brings much code of the library, so there is one, which programs share.
    if world.chance(0.08):
        values = array_of(INT)
        if values not in world.data:
            declare_type(world, values)
        made = Type(Kind.MAP, f"Map[Int, {values.name}]", (INT, values))
    else:
        made = _compound(world, world.dice.choices([*_COMPOUNDS], [*_COMPOUNDS.values()])[0])
    if made not in world.data:
        declare_type(world, made)


def declare_class(world: World) -> Type:
    """A second class holds an object of the first."""
    loads = world.classes[:1] or [load for load in world.data if not load.is_number]
    held = world.dice.choice(loads)
    fields = (held, *_some_types(world, 0, 1))
    return declare_type(world, Type(Kind.CLASS, world.unique("Object"), fields))
