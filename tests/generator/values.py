"""Programs that alias values and write to them, across functions, traits and classes."""

from generator.companions import digest, make
from generator.declarations import declare_basics, declare_class, declare_compound, declare_tree
from generator.expressions import expression
from generator.model import ROUND, Function, Kind, Scope, Type, Variable, World, braced, closure_of
from generator.places import literal
from generator.rounds import declare_case
from generator.statements import (
    alias_and_write, block, call_any, declare, show, statements, write_to
)
from generator.walkers import Habits, declare_walkers


def body_of(scope: Scope, function: Function) -> list[str]:
    world = scope.world
    lines, inner = statements(scope, world.dice.randint(0, 2), depth=int(world.chance(0.5)))
    lines = [line for given in function.parameters for line in write_to(scope, given)] + lines
    if scope.may_print:
        lines += show(world.dice.choice(inner.variables[-2:]))
    return [*lines, f"return {expression(inner.with_effects(True), function.result, 1)}"]


def _parameter(world: World) -> Variable:
    name, chosen = world.fresh("a"), world.dice.choice(world.data)
    if world.classes and world.chance(0.7):
        return Variable(name, world.dice.choice(world.classes + world.classes[-1:]))
    if world.chance(0.1):
        return Variable(name, world.dice.choice([closure_of(chosen), *world.traits]))
    if world.chance(0.25):
        arrays = [array for array in world.data if array.kind is Kind.ARRAY]
        return Variable(name, world.dice.choice(arrays), is_mutable=True, is_window=True)
    return Variable(name, chosen, is_mutable=world.chance(0.4))


def _contract(world: World, function: Function) -> str:
    """It always holds, unless a write shows through to what `old` has kept."""
    parameter = world.dice.choice(function.parameters)
    name, kind = parameter.name, parameter.type.kind
    if not parameter.type.is_data or not world.chance(0.25):
        return ""
    kept = f"old({name})" if parameter.is_mutable else name
    claim = f"{digest(parameter.type, kept)} == old({digest(parameter.type, name)})"
    if world.chance(0.3):
        claim = f"{digest(function.result, 'result')} & 1 == 0 ==> {claim}"
    requires = f" requires {name}.len() > 0" if kind is Kind.ARRAY and world.chance(0.3) else ""
    return f"{requires} ensures {claim}"


def _declare_function(world: World) -> None:
    result = world.dice.choice(world.data[1:])
    parameters = [Variable(world.fresh("a"), result)] if world.chance(0.6) else []
    parameters += [_parameter(world) for _ in range(world.dice.choice([1, 1, 2]))]
    function = Function(world.unique("step"), tuple(parameters), result, prints=world.chance(0.4))
    body = body_of(Scope(world, function.parameters, result, function.prints), function)
    world.functions.append(function)
    attribute = "@inline " if world.chance(0.1) else world.inlining() or world.inlining()
    head = f"{attribute}fn {function.signature()}{_contract(world, function)}"
    world.declare(braced(head, body))


def _declare_trait(world: World) -> None:
    seen = world.dice.choice(world.data[1:])
    declared = [other for other in world.data if other.kind in (Kind.STRUCT, Kind.ENUM)]
    if not declared:
        return
    trait = Type(Kind.TRAIT, world.unique("Viewed"), (seen, *declared[:2]))
    heads = [f"fn look(self) -> {seen.name}", f"fn change(inout self, given: {seen.name})"]
    lines = braced(f"trait {trait.name}", heads)
    for implementer in trait.parts[1:]:
        reader = Scope(world, (Variable("self", implementer),), seen)
        variables = (Variable("given", seen), Variable("self", implementer, is_mutable=True))
        changes = block(Scope(world, variables), 1, depth=0)
        methods = braced(heads[0], [expression(reader, seen, 1)]) + braced(heads[1], changes)
        lines += braced(f"extend {implementer.name}: {trait.name}", methods)
    world.traits.append(trait)
    world.declare(lines)


def begin_case(world: World, types: list[Type]) -> tuple[list[str], Scope]:
    """Declares a variable of each type, whose value depends on the round."""
    scope = Scope(world, (ROUND,), may_print=True)
    lines = []
    for declared in types:
        made = declared.parts[-1] if declared.kind is Kind.TRAIT else declared
        value = make(made, f"roll(round, {world.dice.randrange(1000)}, 60)")
        declaration, variables = declare(scope, declared, value)
        lines += declaration
        scope = scope.plus(*variables)
    return lines, scope


def end_case(scope: Scope) -> list[str]:
    shown = [variable for variable in scope.variables[1:] if scope.world.chance(0.8)]
    return [line for variable in shown for line in show(variable)]


def _case(world: World) -> list[str]:
    lent = [p.type for p in world.functions[-1].parameters if p.is_mutable]
    types = [*lent, world.data[-1], *world.traits, *world.classes[-1:]]
    lines, scope = begin_case(world, list(dict.fromkeys(types)))
    for form in (alias_and_write, call_any):
        written, variables = form(scope, 0) or ([], [])
        more, scope = statements(scope.plus(*variables), world.dice.randint(1, 3), depth=1)
        lines += written + more
    return lines + end_case(scope)


def write(world: World) -> list[str]:
    declare_basics(world)
    for _ in range(world.dice.choice([0, 1, 1, 2]) + world.size // 2):
        declare_compound(world)
    if world.chance(0.15 * world.size):
        tree = declare_tree(world, leaves=1, branches=1)
        if world.chance(0.4):
            world.functions.append(declare_walkers(world, tree, Habits()))
    for _ in range(world.dice.choice([0, 0, 0, 1, 1, 1, 2])):
        declare_class(world)
    if world.chance(0.25):
        constant = world.dice.choice(world.data[1:])
        name = world.unique("FIXED")
        world.declare([f"const {name}: {constant.name} = {literal(constant, world)}"])
        world.constants[constant] = name
    if world.chance(0.25):
        _declare_trait(world)
    lines = []
    for _ in range(world.size):
        for _ in range(world.dice.choice([1, 1, 2])):
            _declare_function(world)
        lines += declare_case(world, _case(world), rounds=4)
    return lines
