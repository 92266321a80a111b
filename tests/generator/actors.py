"""Programs whose actors keep, change and pass on values and graphs of objects.

Only `main` prints, and it waits wherever two messages could race, so the turns have one order.
"""

from dataclasses import replace

from generator.companions import digest, make, mix
from generator.declarations import (
    declare_basics, declare_class, declare_compound, declare_tree, fields_of
)
from generator.expressions import expression
from generator.model import INT, Function, Kind, Scope, Type, Variable, World, braced
from generator.places import literal
from generator.rounds import declare_case
from generator.statements import send, statements, write_to
from generator.values import begin_case, body_of, end_case


def _state(world: World, kept: tuple[Type, ...]) -> tuple[list[str], tuple[Variable, ...]]:
    lines = [f"{text} = {literal(part, world)}" for text, part in zip(fields_of(kept), kept)]
    fields = (Variable(f"self.f{i}", part, is_mutable=True) for i, part in enumerate(kept))
    return lines, tuple(fields)


def _method(world: World, fields: tuple[Variable, ...]) -> list[str]:
    """Declares the actor's one `fn`, so its body cannot call one that changes the actor."""
    name, changes_actor = world.fresh("help"), world.chance(0.5)
    given = Variable("given", fields[0].type)
    method = Function(f"self.{name}", (given,), given.type, changes_actor)
    visible = tuple(replace(field, is_mutable=changes_actor) for field in fields)
    body = body_of(Scope(world, (given, *visible), given.type), method)
    world.functions.append(method)
    receiver = "inout self" if changes_actor else "self"
    return braced(f"fn {name}({receiver}, {given.declaration()}) -> {given.type.name}", body)


def _head(behaviour: Function) -> str:
    shared, given = (parameter.type.name for parameter in behaviour.parameters)
    return f"be take(shared: val {shared}, given: iso {given})"


def _declare_relay(world: World, keeper: str, behaviour: Function) -> str:
    """It passes a message on, and changes the reply in a later turn."""
    name, result = world.unique("Relay"), behaviour.result
    lines, fields = _state(world, (result,))
    scope = Scope(world, (*fields, behaviour.parameters[0], Variable("reply", result)))
    action = [*write_to(scope, fields[0]), expression(scope.with_effects(True), result, 1)]
    asked = "self.keeper.take(shared, consume given)"
    body = [f"{asked}.then(|reply| {{ {'; '.join(action)} }})"]
    lines += braced(f"{_head(behaviour)} -> Promise[{result.name}]", body)
    world.declare(braced(f"actor {name}", [f"keeper: {keeper}", *lines]))
    world.behaviours.append(replace(behaviour, name="relay.take"))
    return name


def _keepers(world: World) -> list[str]:
    """Two actors of one type, and perhaps a third in front of one of them."""
    kept, name = world.data[-1], world.unique("Keeper")
    lines, fields = _state(world, (kept, *world.classes))
    if world.chance(0.4):
        lines += _method(world, fields)
    parameters = (Variable("shared", world.dice.choice(world.data[1:])), Variable("given", kept))
    behaviour = Function("first.take", parameters, world.dice.choice([kept, kept, INT]))
    scope = Scope(world, fields + parameters, behaviour.result)
    body = [*write_to(scope, fields[0]), *body_of(scope, behaviour)]
    lines += braced(f"{_head(behaviour)} -> {behaviour.result.name}", body)
    world.declare(braced(f"actor {name}", lines))
    world.functions.clear()
    world.behaviours = [behaviour, replace(behaviour, name="second.take")]
    lines = [f"let (first, second) = (spawn {name}(), spawn {name}())"]
    if world.chance(0.4):
        lines.append(f"let relay = spawn {_declare_relay(world, name, behaviour)}(first)")
    start, scope = begin_case(world, [kept])
    turn = []
    for _ in range(2):
        sent = send(scope, 0)
        assert sent, "a case can always send"
        changes, scope = statements(scope.plus(*sent[1]), world.dice.randint(0, 1), depth=0)
        turn += sent[0] + changes
    return lines + start + braced("for _ in 0..2", turn + end_case(scope))


def _reshape(scope: Scope, head: Variable) -> list[str]:
    """Puts a new object into the graph, mostly closing a cycle, and changes some of it."""
    added = Variable(scope.world.fresh("v"), head.type)
    lines = [
        f"let {added.name} = {expression(scope.portable(), head.type, 1)}",
        f"{added.name}.next = {scope.world.dice.choice(['head.next', 'Some(head)'])}",
        f"head.next = Some({added.name})",
    ]
    changes, inner = statements(scope.plus(head, added), 1, depth=0)
    return [*lines, *changes, expression(inner, head.type, 0)]


def _stations(world: World) -> list[str]:
    """A graph goes round some actors, each of which opens it. The last one keeps it."""
    name, load = world.unique("Station"), world.data[-1]
    node = world.classes[0] if world.classes else declare_class(world)
    head, shared = Variable("head", node), Variable("shared", load)
    opened = f"let head: {node.name} = consume parcel"
    lines, fields = _state(world, (load, node))
    changes, _ = statements(Scope(world, (*fields, shared, head)), 1, depth=0)
    total = mix([digest(variable.type, variable.name) for variable in (*fields, shared, head)])
    last = [opened, *changes, f"let sum = {total}", "self.f1 = head", "return Promise.ready(sum)"]
    onward = expression(Scope(world, (fields[0], shared)).with_effects(True), load, 1)
    body = [
        *braced("if route.is_empty()", last),
        *braced("let longer = recover", [opened, *_reshape(Scope(world, (shared,)), head)]),
        f"route[0].carry(consume longer, {onward}, route[1..])",
    ]
    parameters = f"parcel: iso {node.name}, shared: val {load.name}, route: Array[{name}]"
    lines += braced(f"be carry({parameters}) -> Promise[Int]", body)
    world.declare(braced(f"actor {name}", lines))
    start, scope = begin_case(world, [load])
    if load.kind is Kind.ARRAY and world.chance(0.4):
        world.is_heavy = True
        item = make(load.parts[0], "i % 60")
        # So large a value is shared or handed over, where a small one is copied.
        start.append(f"{scope.variables[-1].name} = Array.from_fn(2000, |i| {item})")
    route = ", ".join(world.dice.choices(["first", "second", f"spawn {name}()"], k=3))
    trip = [
        f"let ring = recover {{ let v = {literal(node, world)}; v.next = Some(v); v }}",
        f"let reply = first.carry(consume ring, {scope.variables[-1].name}, [{route}])",
        *write_to(scope, scope.variables[-1]),
        "show(await reply)",
        *(["runtime.collect()"] if world.chance(0.2) else []),
    ]
    spawned = f"let (first, second) = (spawn {name}(), spawn {name}())"
    return [spawned, *start, *braced("for _ in 0..2", trip), *end_case(scope)]


def write(world: World) -> list[str]:
    declare_basics(world)
    if world.chance(0.3):
        declare_tree(world, leaves=1, branches=1)
    elif world.chance(0.4):
        declare_compound(world)
    if world.chance(0.3):
        declare_class(world)
    lines = []
    for _ in range(world.size):
        world.behaviours = []
        case = _keepers(world) if world.chance(0.55) else _stations(world)
        lines += declare_case(world, case, rounds=2)
    return lines
