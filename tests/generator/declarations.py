"""Chooses a program's types. They are few, so that values of one type often meet."""

from generator.model import BYTE, INT, STRING, Kind, Type, Variant, World, braced

MAX_CELLS = 12

PRELUDE = """\
fn nothing[T]() -> Option[T] { None }
fn clip_text(text: String) -> String { if text.len() > 24 { text[3..9] } else { text } }
fn clip[T](items: Array[T]) -> Array[T] { if items.len() > 5 { items[1..4] } else { items } }
@noinline fn hide[T](value: T) -> T { value }
""".splitlines()


def array_of(element: Type) -> Type:
    return Type(Kind.ARRAY, f"Array[{element.name}]", (element,))


def closure_of(result: Type) -> Type:
    return Type(Kind.CLOSURE, f"fn(Int) -> {result.name}", (result,))


def _some_types(world: World, least: int, most: int) -> tuple[Type, ...]:
    return tuple(world.dice.choices(world.data, k=world.dice.randint(least, most)))


def _enum(world: World, is_recursive: bool) -> Type:
    made = Type(Kind.ENUM, world.fresh("Choice"))
    made.variants.append(Variant(world.fresh("End"), _some_types(world, 0, 1)))
    for _ in range(world.dice.randint(1, 2)):
        fields = list(_some_types(world, 0 if is_recursive else 1, 2))
        fields += [made] * (world.dice.randint(1, 2) if is_recursive else 0)
        world.dice.shuffle(fields)
        made.variants.append(Variant(world.fresh("Node"), tuple(fields)))
    return made


def _compound(world: World, kind: Kind) -> Type:
    part = world.dice.choice(world.data)
    if kind is Kind.ARRAY:
        return array_of(part)
    if kind is Kind.MAP:
        key = world.dice.choice([INT, STRING])
        return Type(kind, f"Map[{key.name}, {part.name}]", (key, part))
    if kind is Kind.OPTION:
        variants = [Variant("None"), Variant("Some", (part,))]
        return Type(kind, f"Option[{part.name}]", (part,), variants)
    if kind is Kind.TUPLE:
        parts = _some_types(world, 2, 2)
        return Type(kind, f"({parts[0].name}, {parts[1].name})", parts)
    if kind is Kind.STRUCT:
        return Type(kind, world.fresh("Record"), _some_types(world, 1, 3))
    return _enum(world, is_recursive=world.chance(0.5))


def fields_of(parts: tuple[Type, ...]) -> list[str]:
    return [f"f{index}: {part.name}" for index, part in enumerate(parts)]


def _size_function(enum: Type) -> list[str]:
    arms = []
    for variant in enum.variants:
        names = [f"c{i}" if part == enum else "_" for i, part in enumerate(variant.fields)]
        sizes = [f"size_{enum.name.lower()}({name})" for name in names if name != "_"]
        arms.append(f"{variant.of(names)} => {' + '.join(['1', *sizes])}")
    head = f"fn size_{enum.name.lower()}(tree: {enum.name}) -> Int"
    return braced(head, braced("match tree", arms))


def _declaration(declared: Type) -> list[str]:
    if declared.kind in (Kind.STRUCT, Kind.CLASS):
        return braced(f"{declared.kind.name.lower()} {declared.name}", fields_of(declared.parts))
    if declared.kind is not Kind.ENUM:
        return []
    variants = [v.of([part.name for part in v.fields]) for v in declared.variants]
    return braced(f"enum {declared.name}", variants) + _size_function(declared)


def declare_types(world: World) -> list[str]:
    world.data += [INT, world.dice.choice([STRING, STRING, BYTE])]
    world.data.append(_compound(world, Kind.ARRAY))
    kinds = [Kind.ARRAY, Kind.ARRAY, Kind.MAP, Kind.OPTION, Kind.TUPLE, Kind.STRUCT, Kind.ENUM]
    tree_position = world.dice.randrange(3)
    for position, kind in enumerate(world.dice.sample(kinds, 3)):
        if position == tree_position:
            world.data.append(_enum(world, is_recursive=True))
        world.data.append(_compound(world, kind))
    fields = (world.data[2], *_some_types(world, 1, 1))
    world.classes.append(Type(Kind.CLASS, world.fresh("Object"), fields))
    holder = (world.classes[0], *_some_types(world, 1, 1))
    world.classes.append(Type(Kind.CLASS, world.fresh("Object"), holder))
    return [line for declared in world.data + world.classes for line in _declaration(declared)]
