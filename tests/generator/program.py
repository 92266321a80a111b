"""Puts a whole program together: types, functions, an actor, and cases that `main` runs in turn."""

import random
from dataclasses import replace

from generator.declarations import PRELUDE, closure_of, declare_types, fields_of
from generator.expressions import expression
from generator.model import Function, Kind, Scope, Type, Variable, World, braced
from generator.places import literal
from generator.statements import block, declare, show, statements, write_to
from generator.walkers import declare_walkers

FUNCTIONS = 5
BEHAVIOURS = 2
CASES = 4
STATEMENTS_PER_CASE = 10


def _body(scope: Scope, function: Function) -> list[str]:
    lines, inner = statements(scope, scope.world.dice.randint(1, 4), depth=1)
    lines = [line for given in function.parameters for line in write_to(scope, given)] + lines
    return [*lines, f"return {expression(inner.with_effects(True), function.result, 1)}"]


def _parameter(world: World) -> Variable:
    name, chosen = world.fresh("a"), world.dice.choice(world.data)
    if world.chance(0.25):
        return Variable(name, world.dice.choice(world.classes))
    if world.chance(0.1):
        return Variable(name, world.dice.choice([closure_of(chosen), *world.traits]))
    if world.chance(0.25):
        arrays = [array for array in world.data if array.kind is Kind.ARRAY]
        return Variable(name, world.dice.choice(arrays), is_mutable=True, is_window=True)
    return Variable(name, chosen, is_mutable=world.chance(0.4))


def _function(world: World) -> list[str]:
    result = world.dice.choice(world.data[1:])
    parameters = [Variable(world.fresh("a"), result)] if world.chance(0.6) else []
    parameters += [_parameter(world) for _ in range(world.dice.randint(1, 2))]
    function = Function(world.fresh("step"), tuple(parameters), result)
    body = _body(Scope(world, function.parameters, result), function)
    world.functions.append(function)
    attribute = world.dice.choice(["", "@inline ", "@noinline ", "@noinline "])
    return braced(f"{attribute}fn {function.signature()}", body)


def _trait(world: World) -> list[str]:
    seen = world.dice.choice(world.data[1:])
    declared = [other for other in world.data if other.kind in (Kind.STRUCT, Kind.ENUM)]
    trait = Type(Kind.TRAIT, world.fresh("Viewed"), (seen, *declared[:2]))
    heads = [f"fn look(self) -> {seen.name}", f"fn change(inout self, given: {seen.name})"]
    lines = braced(f"trait {trait.name}", heads)
    for implementer in trait.parts[1:]:
        reader = Scope(world, (Variable("self", implementer),), seen)
        variables = (Variable("given", seen), Variable("self", implementer, is_mutable=True))
        changes = block(Scope(world, variables), 2, depth=1)
        methods = braced(heads[0], [expression(reader, seen, 2)]) + braced(heads[1], changes)
        lines += braced(f"extend {implementer.name}: {trait.name}", methods)
    world.traits.append(trait)
    return lines


def _method(world: World, fields: tuple[Variable, ...]) -> list[str]:
    """Declares the actor's one `fn`, so its body cannot call one that changes the actor."""
    name, changes_actor = world.fresh("help"), world.chance(0.5)
    given = Variable("given", world.dice.choice(fields[:2]).type)
    method = Function(f"self.{name}", (given,), given.type, changes_actor)
    visible = tuple(replace(field, is_mutable=changes_actor) for field in fields)
    body = _body(Scope(world, (given, *visible), given.type), method)
    world.functions.append(method)
    receiver = "inout self" if changes_actor else "self"
    return braced(f"fn {name}({receiver}, {given.declaration()}) -> {given.type.name}", body)


def _actor(world: World) -> list[str]:
    """Only `main` sends to it, so its turns have one order."""
    data = world.dice.choices(world.data[1:], k=2)
    kept = (*data, world.classes[0])
    fields = tuple(Variable(f"self.f{i}", part, is_mutable=True) for i, part in enumerate(kept))
    lines = [f"{text} = {literal(part, world, 2)}" for text, part in zip(fields_of(kept), kept)]
    lines += _method(world, fields)
    for _ in range(BEHAVIOURS):
        shared, given, result = world.dice.choices([*data, world.dice.choice(world.data)], k=3)
        parameters = (Variable("shared", shared), Variable("given", given))
        behaviour = Function(world.fresh("take"), parameters, result)
        world.behaviours.append(behaviour)
        head = f"be {behaviour.name}(shared: val {shared.name}, given: iso {given.name})"
        body = _body(Scope(world, fields + parameters, result), behaviour)
        lines += braced(f"{head} -> {result.name}", body)
    return braced("actor Keeper", lines)


def _case(world: World, name: str) -> list[str]:
    scope = Scope(world, is_case=True)
    lines = []
    for declared in world.dice.sample(world.data[1:] + world.classes + world.traits, 5):
        declaration, variables = declare(scope, declared, literal(declared, world, depth=3))
        lines += declaration
        scope = scope.plus(*variables)
    lines += block(scope, STATEMENTS_PER_CASE, depth=2)
    lines += [line for variable in scope.variables if world.chance(0.7) for line in show(variable)]
    return braced(f"fn {name}(keeper: Keeper)", lines)


def generate(seed: int) -> str:
    world = World(random.Random(seed))
    lines = PRELUDE + declare_types(world)
    for constant in world.dice.sample(world.data[1:], 2):
        name = world.constants[constant] = world.fresh("FIXED")
        lines.append(f"const {name}: {constant.name} = {literal(constant, world, depth=2)}")
    for tree in world.data:
        for _ in range(2 if tree.is_recursive else 0):
            lines += declare_walkers(world, tree)
    lines += _trait(world)
    for _ in range(FUNCTIONS):
        lines += _function(world)
    lines += _actor(world)
    cases = [world.fresh("case") for _ in range(CASES)]
    for name in cases:
        lines += _case(world, name)
    lines += braced("fn main()", ["let keeper = spawn Keeper()", *(f"{c}(keeper)" for c in cases)])
    return "\n".join(lines) + "\n"
