"""Writes statements: most of them make an alias or write to something that may have one."""

from collections.abc import Callable
from dataclasses import replace

from generator import places
from generator.companions import digest, make
from generator.expressions import call, condition, expression, lend, pattern
from generator.model import INT, Kind, Scope, Type, Variable, braced, closure_of
from generator.places import Place

# The lines, and the variables that they declare. A form gives None if the scope lacks its needs.
Written = tuple[list[str], list[Variable]]
Form = Callable[[Scope, int], Written | None]


def statements(scope: Scope, count: int, depth: int) -> tuple[list[str], Scope]:
    forms, weights = zip(*(_SIMPLE | _COMPOUND if depth > 0 else _SIMPLE).items())
    lines: list[str] = []
    while count > 0:
        form: Form = scope.world.dice.choices(forms, weights)[0]
        if written := form(scope, depth - 1):
            lines += written[0]
            scope = scope.plus(*written[1])
            count -= 1
    return lines, scope


def show(variable: Variable) -> list[str]:
    name, kind = variable.name, variable.type.kind
    uses = {Kind.CLOSURE: f"{name}(1)", Kind.TRAIT: f"{name}.look()", Kind.PROMISE: f"await {name}"}
    seen = variable.type.parts[0] if kind in uses else variable.type
    return [f"show({digest(seen, uses.get(kind, name))})"]


def block(scope: Scope, count: int, depth: int) -> list[str]:
    """Some variables are left unprinted, since only a value that dies can be changed in place."""
    lines, inner = statements(scope, count, depth)
    for variable in inner.variables[len(scope.variables):]:
        if scope.may_print and scope.world.chance(0.7):
            lines += show(variable)
    return lines


def declare(scope: Scope, declared: Type, value: str) -> Written:
    is_mutable = declared.is_data or declared.kind is Kind.TRAIT
    variable = Variable(scope.world.fresh("v"), declared, is_mutable)
    word = "var" if variable.is_mutable else "let"
    return [f"{word} {variable.name}: {declared.name} = {value}"], [variable]


def _body(scope: Scope, depth: int) -> list[str]:
    return block(scope, scope.world.dice.choice([1, 1, 2]), depth)


def _target(scope: Scope, *kinds: Kind) -> Place | None:
    """A place that may be given any new value."""
    return places.pick(
        scope, lambda p: p.is_writable and not p.is_window and (not kinds or p.type.kind in kinds)
    )


def _let(scope: Scope, depth: int) -> Written | None:
    world = scope.world
    declared = world.dice.choice(world.data[1:] + world.classes + world.traits)
    if declared.is_data and world.chance(0.15):
        declared = closure_of(declared)
    return declare(scope, declared, expression(scope.with_effects(True), declared, 1))


def _alias(scope: Scope, depth: int) -> Written | None:
    place = places.pick(scope, lambda p: not p.type.is_number)
    return declare(scope, place.type, place.text) if place else None


def write_to(scope: Scope, root: Variable) -> list[str]:
    """A statement that changes this variable, or the object that it refers to."""
    alone = scope.only(lambda variable: variable == root)
    written = _method(alone, 0) or _assign(alone, 0)
    return written[0] if written else []


def _passed_on(scope: Scope, place: Place) -> str:
    """An expression that is likely to share what it holds with the place."""
    world = scope.world
    passers = [
        function
        for function in scope.functions()
        if function.result == function.parameters[0].type == place.type
        and not any(parameter.is_mutable for parameter in function.parameters)
    ]
    if passers and world.chance(0.3):
        function = world.dice.choice(passers)
        others = [expression(scope, parameter.type, 0) for parameter in function.parameters[1:]]
        return f"{function.name}({', '.join([place.text, *others])})"
    if not place.type.is_data or world.chance(0.6):
        return place.text
    text, other = place.text, places.literal(place.type, world)
    hidden = f"hide({text})"
    ways = [hidden, hidden, f"same({text})", f"hide((1, {text})).1", f"[{text}][0]"]
    return world.dice.choice([*ways, f"if {condition(scope)} {{ {text} }} else {{ {other} }}"])


def _write_through(scope: Scope, root: Variable) -> list[str]:
    takers = [f for f in scope.functions() if any(p.type == root.type for p in f.parameters)]
    takers = [function for function in takers if function.has_effects]
    if takers and scope.world.chance(0.7):
        unrivalled = scope.only(lambda v: v == root or v.type != root.type)
        if text := call(unrivalled, scope.world.dice.choice(takers), 0):
            return [f"_ = {text}"]
    return write_to(scope, root)


def alias_and_write(scope: Scope, depth: int) -> Written | None:
    """Writes to one of two owners, and looks at the other."""
    world = scope.world

    def is_shareable(place: Place) -> bool:
        return place.type.is_data and not place.type.is_number

    field = places.pick(scope, lambda p: p.in_object and is_shareable(p))
    place = field if field and world.chance(0.4) else places.pick(scope, is_shareable)
    if not place:
        return None
    value = _passed_on(scope, place)
    lines, (alias,) = declare(scope, place.type, value)
    if not place.is_writable or world.chance(0.15 if value == place.text else 0.7):
        lines += _write_through(scope.plus(alias), alias)
        return lines + (show(place.root) if scope.may_print else []), [alias]
    lines += _write_through(scope, place.root)
    # An alias that ends at once may stay a borrow, where a longer life would make it an owner.
    if scope.may_print and world.chance(0.6):
        return lines + show(alias), []
    return lines, [alias]


def _saturate(scope: Scope, depth: int) -> Written | None:
    """Makes more owners than a buffer's count can hold."""
    place = places.pick(scope, lambda place: place.type.kind in (Kind.ARRAY, Kind.STRING))
    return ([f"saturate({place.text})"], []) if place else None


def _assign(scope: Scope, depth: int) -> Written | None:
    place = _target(scope)
    if not place:
        return None
    return [f"{place.text} = {expression(scope.with_effects(place.is_stable), place.type, 1)}"], []


def _update(scope: Scope, depth: int) -> Written | None:
    """`place = f(place)`, which may move the old value out."""
    if not scope.functions():
        return None
    function = scope.world.dice.choice(scope.functions())
    place = places.pick(
        scope, lambda p: p.is_writable and not p.is_window and p.type == function.result
    )
    if not place or any(parameter.is_mutable for parameter in function.parameters):
        return None
    if function.has_effects and not place.is_stable:
        return None
    inner, depth = scope.with_effects(place.is_stable), scope.world.dice.randint(0, 1)
    arguments = [expression(inner, parameter.type, depth) for parameter in function.parameters]
    if function.parameters[0].type == place.type:
        arguments[0] = place.text
    return [f"{place.text} = {function.name}({', '.join(arguments)})"], []


def _method(scope: Scope, depth: int) -> Written | None:
    world = scope.world
    place = _target(scope, Kind.ARRAY, Kind.MAP, Kind.STRING, Kind.INT, Kind.TRAIT)
    if not place:
        return None
    text, kind = place.text, place.type.kind
    if kind is Kind.TRAIT:
        return [f"{text}.change({expression(scope, place.type.parts[0], 1)})"], []
    item = expression(scope, place.type.parts[-1] if place.type.parts else place.type, 1)
    if kind is Kind.INT:
        choices = [f"{text} ^= {item}"]
    elif kind is Kind.STRING:
        choices = [f"if {text}.len() < 24 {{ {text}.push_str({item}) }}", f"_ = {text}.pop()"]
    elif kind is Kind.MAP:
        key = places.key(place.type, world)
        choices = [f"_ = {text}.insert({key}, {item})", f"_ = {text}.remove({key})"]
    else:
        grows = world.dice.choice([f"push({item})", f"insert(0, {item})", f"extend({text})"])
        shrinks = world.dice.choice(["pop()", "remove(0)", "swap_remove(0)", "truncate(1)"])
        part = places.slice_of(place, world).text
        choices = [
            f"if {text}.len() < 6 {{ {text}.{grows} }}",
            f"if {text}.len() > 1 {{ _ = {text}.{shrinks} }}",
            f"{text}[{places.index(place, world)}] = {item}",
            f"{part}.{world.dice.choice(['reverse()', f'fill({item})'])}",
        ]
    return [world.dice.choice(choices)], []


def _swap(scope: Scope, depth: int) -> Written | None:
    first = _target(scope)
    if not first:
        return None
    second = lend(places.while_lent(scope, first), Variable("", first.type), True)
    if not second:
        return None
    exchange = f"({first.text}, {second.text}) = ({second.text}, {first.text})"
    return [scope.world.dice.choice([f"swap(&{first.text}, &{second.text})", exchange])], []


def call_any(scope: Scope, depth: int) -> Written | None:
    if not scope.functions():
        return None
    function = scope.world.dice.choice(scope.functions())
    text = call(scope.with_effects(True), function, 1)
    return declare(scope, function.result, text) if text else None


def _fork(scope: Scope, depth: int) -> Written | None:
    world = scope.world
    if not world.functions:
        return None
    inner = scope.portable()
    function = world.dice.choice(world.functions)
    lent = [parameter for parameter in function.parameters if parameter.is_mutable]
    if not function.is_pure or len(lent) > 1:
        return None
    place = lend(inner, replace(lent[0], is_window=False), False) if lent else None
    if lent and not place:
        return None
    inner = places.while_lent(inner, place) if place else inner

    def branch(lent_text: str) -> str:
        arguments = [
            f"&{lent_text}" if parameter.is_mutable else expression(inner, parameter.type, 1)
            for parameter in function.parameters
        ]
        return f"{function.name}({', '.join(arguments)})"

    results = [Variable(world.fresh("v"), function.result) for _ in range(2)]
    head = f"let ({results[0].name}, {results[1].name}) = fork"
    if place and lent[0].is_window and "default" not in place.text:
        halves = f"{branch(f'{place.text}[..1]')}, {branch(f'{place.text}[1..]')}"
        shown = [line for result in results if scope.may_print for line in show(result)]
        return braced(f"if {place.text}.len() > 1", [f"{head}({halves})", *shown]), []
    other = expression(inner, function.result, 1)
    return [f"{head}({branch(place.text if place else '')}, {other})"], results


def _link(scope: Scope, depth: int) -> Written | None:
    """Joins objects into chains and cycles, or follows one."""
    place = places.pick(scope, lambda p: p.type.kind is Kind.CLASS)
    if not place:
        return None
    if scope.world.chance(0.3):
        return declare(scope, place.type, f"{place.text}.next.unwrap_or({place.text})")
    return [f"{place.text}.next = Some({expression(scope, place.type, 1)})"], []


def send(scope: Scope, depth: int) -> Written | None:
    if not scope.may_print or not scope.world.behaviours:
        return None
    behaviour = scope.world.dice.choice(scope.world.behaviours)
    shared, given = (expression(scope, parameter.type, 0) for parameter in behaviour.parameters)
    parcel = scope.world.fresh("parcel")
    reply = Type(Kind.PROMISE, f"Promise[{behaviour.result.name}]", (behaviour.result,))
    message = f"{behaviour.name}({shared}, consume {parcel})"
    # A relayed message could otherwise be overtaken by the next direct one.
    if behaviour.name.startswith("relay."):
        reply, message = behaviour.result, f"await {message}"
    lines, variables = declare(scope, reply, message)
    return [f"let {parcel} = {given}", *lines], variables


def _print(scope: Scope, depth: int) -> Written | None:
    if not scope.may_print or not scope.variables:
        return None
    return show(scope.world.dice.choice(scope.variables)), []


def _leave(scope: Scope, depth: int) -> Written | None:
    ways = ["break", "continue"] if scope.in_loop else []
    if scope.result:
        ways.append(f"return {expression(scope, scope.result, 1)}")
    return ([f"if {condition(scope)} {{ {scope.world.dice.choice(ways)} }}"], []) if ways else None


def _defer(scope: Scope, depth: int) -> Written | None:
    written = _assign(scope.only(lambda variable: variable.type.kind is not Kind.PROMISE), depth)
    return ([f"defer {written[0][0]}"], []) if written else None


def _if(scope: Scope, depth: int) -> Written | None:
    lines = braced(f"if {condition(scope)}", _body(scope, depth))
    return lines + (braced("else", _body(scope, depth)) if scope.world.chance(0.5) else []), []


def _for(scope: Scope, depth: int) -> Written | None:
    world = scope.world
    scope = replace(scope, in_loop=True)
    array = places.pick(scope, lambda place: place.type.kind is Kind.ARRAY)
    if not array or world.chance(0.3):
        item, items = Variable(world.fresh("i"), INT), "0..3"
    elif array.is_writable and world.chance(0.5):
        item, items = Variable(world.fresh("x"), array.type.parts[0], True), f"&{array.text}"
        scope = places.while_lent(scope, array)
    else:
        item, items = Variable(world.fresh("x"), array.type.parts[0]), array.text
    return braced(f"for {item.name} in {items}", _body(scope.plus(item), depth)), []


def _descend(scope: Scope, depth: int) -> Written | None:
    """A cursor goes down a tree, which the body may meanwhile change."""
    tree = places.pick(scope, lambda place: place.type.is_recursive)
    if not tree:
        return None
    cursor = scope.world.fresh("cursor")
    text, inner = pattern(replace(scope, in_loop=True), scope.world.dice.choice(tree.type.branches))
    child = next(bound for bound in reversed(inner.variables) if bound.type == tree.type)
    body = [f"{cursor} = {child.name}", *_body(inner, depth)]
    return [f"var {cursor} = {tree.text}", *braced(f"while let {text} = {cursor}", body)], []


def _tour(scope: Scope, depth: int) -> Written | None:
    """Stores young values in objects that only other objects lead to, which needs the barrier."""
    start = places.pick(scope, lambda place: place.type.kind is Kind.CLASS)
    if not start:
        return None
    turn, far = Variable(scope.world.fresh("i"), INT), Variable(scope.world.fresh("v"), start.type)
    body = [
        f"let {far.name} = hop_{far.type.label}({start.text}, {turn.name} % 4)",
        f"{far.name}.f0 = {make(far.type.parts[0], turn.name)}",
        *block(replace(scope.plus(turn, far), in_loop=True), 1, depth),
    ]
    return braced(f"for {turn.name} in 0..12", body), []


def _split(scope: Scope, depth: int) -> Written | None:
    array = places.pick(scope, lambda place: place.type.kind is Kind.ARRAY)
    if not array:
        return None
    first = Variable(scope.world.fresh("p"), array.type.parts[0])
    rest = Variable(scope.world.fresh("p"), array.type)
    longer = f"[{first.name}, ..{rest.name}] if {rest.name}.len() > 0 =>"
    arms = braced(longer, _body(scope.plus(first, rest), depth)) + ["_ => {}"]
    return braced(f"match {array.text}", arms), []


def _match(scope: Scope, depth: int) -> Written | None:
    subject = places.pick(scope, lambda place: bool(place.type.variants))
    if not subject:
        return None
    is_lent = subject.is_writable and scope.world.chance(0.5)
    outer = places.while_lent(scope, subject) if is_lent else scope
    arms = []
    for variant in subject.type.variants:
        text, inner = pattern(outer, variant, is_lent)
        arms += braced(f"{text} =>", _body(inner, depth))
    return braced(f"match {'&' if is_lent else ''}{subject.text}", arms), []


_SIMPLE: dict[Form, int] = {
    _let: 4,
    _alias: 3,
    alias_and_write: 12,
    _saturate: 1,
    _assign: 5,
    _update: 5,
    _method: 9,
    _swap: 2,
    call_any: 7,
    _fork: 3,
    _link: 4,
    send: 4,
    _print: 2,
    _leave: 1,
    _defer: 1,
}
_COMPOUND: dict[Form, int] = {_if: 2, _for: 4, _match: 3, _descend: 2, _tour: 5, _split: 1}
