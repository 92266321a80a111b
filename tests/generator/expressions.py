"""Writes expressions of a wanted type, each on one line."""

from collections.abc import Callable

from generator import places
from generator.companions import digest
from generator.model import INT, Function, Kind, Scope, Type, Variable, Variant
from generator.places import Place

# A form gives None if it cannot make that type in that scope.
Form = Callable[[Scope, Type, int], str | None]


def expression(scope: Scope, wanted: Type, depth: int) -> str:
    if wanted.kind is Kind.CLOSURE:
        return _read(scope, wanted, 0) or _closure(scope, wanted, depth)
    if wanted.kind is Kind.TRAIT:
        known = _read(scope, wanted, 0) if scope.world.chance(0.6) else None
        return known or expression(scope, scope.world.dice.choice(wanted.parts[1:]), depth)
    forms, weights = zip(*_FORMS.items())
    candidates: list[Form] = scope.world.dice.choices(forms, weights, k=4) if depth > 0 else []
    for form in [*candidates, _read]:
        if text := form(scope, wanted, depth - 1):
            return text
    constant = scope.world.constants.get(wanted) if scope.world.chance(0.5) else None
    return constant or places.literal(wanted, scope.world)


def condition(scope: Scope) -> str:
    world = scope.world
    if world.chance(0.05):
        compared = world.dice.choice(world.data)
        return f"{expression(scope, compared, 0)} != {expression(scope, compared, 0)}"
    seen = places.pick(scope, lambda place: place.type.is_data)
    number = digest(seen.type, seen.text) if seen else expression(scope, INT, 1)
    return f"({number}) & {world.dice.randint(1, 3)} == 0"


def pattern(scope: Scope, variant: Variant, is_lent: bool = False) -> tuple[str, Scope]:
    bound = [Variable(scope.world.fresh("p"), part, is_lent) for part in variant.fields]
    return variant.of([variable.name for variable in bound]), scope.plus(*bound)


def lend(scope: Scope, parameter: Variable, may_be_in_object: bool) -> Place | None:
    def fits(place: Place) -> bool:
        if place.type != parameter.type or not place.is_writable:
            return False
        if place.is_window and not parameter.is_window:
            return False
        return may_be_in_object or not place.in_object

    place = places.pick(scope, fits)
    if place and parameter.is_window and scope.world.chance(0.7):
        return places.slice_of(place, scope.world)
    return place


def call(scope: Scope, function: Function, depth: int) -> str | None:
    unlent = scope
    lent: dict[Variable, str] = {}
    for parameter in function.parameters:
        if not parameter.is_mutable:
            continue
        place = lend(unlent, parameter, may_be_in_object=function.is_pure)
        if not place:
            return None
        unlent = places.while_lent(unlent, place)
        scope = scope.with_effects(scope.allows_effects and place.is_stable)
        lent[parameter] = f"&{place.text}"
    arguments = [lent.get(p) or expression(scope, p.type, depth) for p in function.parameters]
    return f"{function.name}({', '.join(arguments)})"


def _read(scope: Scope, wanted: Type, depth: int) -> str | None:
    place = places.pick(scope, lambda place: place.type == wanted)
    if place and wanted.kind is Kind.ARRAY and scope.world.chance(0.15):
        return places.slice_of(place, scope.world).text
    return place.text if place else None


def _closure(scope: Scope, wanted: Type, depth: int) -> str:
    parameter = Variable(scope.world.fresh("n"), INT)
    body = expression(scope.portable().plus(parameter), wanted.parts[0], depth)
    return f"|{parameter.name}: Int| {body}"


def _construct(scope: Scope, wanted: Type, depth: int) -> str | None:
    world = scope.world
    if wanted.kind is Kind.INT:
        operator = world.dice.choice(["+%", "-%", "*%", "^"])
        return f"({expression(scope, INT, depth)} {operator} {expression(scope, INT, depth)})"
    if wanted.kind is Kind.SIZED:
        return f"{wanted.name}.wrap({expression(scope, INT, depth)})"
    if wanted.kind is Kind.FLOAT:
        first, second = expression(scope, wanted, depth), expression(scope, wanted, depth)
        return f"({first} {world.dice.choice('+-*/')} {second})"
    if wanted.kind is Kind.STRING:
        return f'"t${{{expression(scope, INT, 0)}}}"' if world.chance(0.3) else None

    def part_of(part: Type) -> str:
        text = expression(scope, part, depth)
        return f"clip_{part.label}({text})" if part == wanted else text

    return places.construct(wanted, world, part_of)


def _call(scope: Scope, wanted: Type, depth: int) -> str | None:
    functions = [
        function
        for function in scope.functions()
        if function.result == wanted and (scope.allows_effects or not function.has_effects)
    ]
    return call(scope, scope.world.dice.choice(functions), depth) if functions else None


def _finish(scope: Scope, wanted: Type, depth: int) -> str | None:
    """Calls a closure or a trait object, or waits for a promise."""
    kinds = (Kind.CLOSURE, Kind.TRAIT, Kind.PROMISE)
    source = places.pick(scope, lambda p: p.type.kind in kinds and p.type.parts[0] == wanted)
    if not source:
        return None
    if source.type.kind is Kind.TRAIT:
        return f"{source.text}.look()"
    if source.type.kind is Kind.PROMISE:
        return f"(await {source.text})"
    return f"{source.text}({expression(scope, INT, 0)})"


def _choose(scope: Scope, wanted: Type, depth: int) -> str | None:
    first, second = expression(scope, wanted, depth), expression(scope, wanted, depth)
    return f"(if {condition(scope)} {{ {first} }} else {{ {second} }})"


def _match(scope: Scope, wanted: Type, depth: int) -> str | None:
    subject = places.pick(scope, lambda place: bool(place.type.variants))
    if not subject:
        return None
    arms = []
    for variant in subject.type.variants:
        text, inner = pattern(scope, variant)
        arms.append(f"{text} => {expression(inner, wanted, depth)}")
    return f"(match {subject.text} {{ {', '.join(arms)} }})"


def _hide(scope: Scope, wanted: Type, depth: int) -> str | None:
    """The passes can see that `same` gives back its argument, but not that `hide` does."""
    return f"{scope.world.dice.choice(['same', 'hide'])}({expression(scope, wanted, depth)})"


def _change(scope: Scope, wanted: Type, depth: int) -> str | None:
    """Changes a place while earlier operands still hold its old value."""
    place = places.pick(scope, lambda p: p.is_writable and not p.is_window and p.type.is_data)
    if not place or not scope.allows_effects:
        return None
    value = expression(scope.with_effects(place.is_stable), place.type, depth)
    if place.type == wanted:
        return f"replace(&{place.text}, {value})"
    return f"({{ {place.text} = {value}; {expression(scope, wanted, depth)} }})"


def _library(scope: Scope, wanted: Type, depth: int) -> str | None:
    world = scope.world
    if wanted.kind is Kind.INT:
        sized = places.pick(scope, lambda p: p.type.kind in (Kind.ARRAY, Kind.MAP, Kind.STRING))
        return f"{sized.text}.len()" if sized else None
    if wanted.kind not in (Kind.STRING, Kind.ARRAY):
        return None
    first = expression(scope, wanted, depth)
    if wanted.kind is Kind.STRING:
        return f"clip_string({first} + {expression(scope, wanted, depth)})"
    if world.chance(0.4):
        return f"clip({first} + {expression(scope, wanted, depth)})"
    if world.chance(0.6):
        return f"Array.filled(3, {expression(scope, wanted.parts[0], depth)})"
    item = Variable(world.fresh("x"), wanted.parts[0])
    mapper = f"|{item.name}| {expression(scope.portable().plus(item), item.type, depth)}"
    mapped = [f".iter().map({mapper}).collect()", f".par_map({mapper})", ".reversed()"]
    return first + world.dice.choice(mapped)


_FORMS: dict[Form, int] = {
    _read: 6,
    _construct: 4,
    _call: 6,
    _finish: 4,
    _choose: 1,
    _match: 2,
    _hide: 2,
    _change: 4,
    _library: 1,
}
