"""The functions that come with a type: one makes a value from a number, and one sums a value up.

They make far less C than literals and printing would. Their text depends on the type alone, so
programs that have the same type share them.
"""

from collections.abc import Sequence

from generator.model import Kind, Type, Variant, braced

MAX_CELLS = 12


def make(made: Type, number: str) -> str:
    """`number` is not negative. A tree is the larger for a larger one."""
    if made.kind is Kind.INT:
        return number
    if made.kind is Kind.SIZED:
        return f"{made.name}.wrap({number})"
    if made.kind is Kind.FLOAT:
        return f"({made.name}({number}) / 7.0)"
    return f"make_{made.label}({number})"


def digest(summed: Type, text: str) -> str:
    if summed.kind is Kind.INT:
        return text
    return f"Int.wrap({text})" if summed.kind is Kind.SIZED else f"digest_{summed.label}({text})"


def mix(terms: Sequence[str]) -> str:
    mixed = terms[0]
    for position, term in enumerate(terms[1:]):
        mixed = f"{f'({mixed})' if position else mixed} *% 1000003 +% {term}"
    return mixed


def _make_variant(enum: Type, variant: Variant) -> str:
    numbers = [f"n / {3 + i}" if part == enum else "n" for i, part in enumerate(variant.fields)]
    return variant.of([make(part, number) for part, number in zip(variant.fields, numbers)])


def choose(selector: str, choices: Sequence[str]) -> str:
    arms = [f"{position} => {choice}" for position, choice in enumerate(choices[:-1])]
    if not arms:
        return choices[0]
    return f"match {selector} % {len(choices)} {{ {', '.join(arms)}, _ => {choices[-1]} }}"


def _maker(made: Type) -> list[str]:
    if made.kind is Kind.STRING:
        return ['"s${n}"']
    if made.kind is Kind.ARRAY:
        return [f"[{', '.join(make(made.parts[0], n) for n in ('n', 'n / 2', 'n ^ 5'))}]"]
    if made.kind is Kind.MAP:
        return [f"Map.from([({make(made.parts[0], '1')}, {make(made.parts[1], 'n')})])"]
    if made.variants:
        leaf = choose("n", [_make_variant(made, variant) for variant in made.leaves])
        if not made.is_recursive:
            return [leaf]
        branch = choose("n", [_make_variant(made, variant) for variant in made.branches])
        return [f"if n < 4 {{ return {leaf} }} // kept", branch]
    name = "" if made.kind is Kind.TUPLE else made.name
    return [f"{name}({', '.join(make(part, 'n') for part in made.parts)})"]


def _fold(head: str, terms: Sequence[str], *more: str) -> list[str]:
    return ["var sum = 1", *braced(head, [f"sum = {mix(['sum', *terms])}", *more]), "sum"]


def _fields(summed: Type, owner: str) -> list[str]:
    prefix = "" if summed.kind is Kind.TUPLE else "f"
    return [digest(part, f"{owner}.{prefix}{i}") for i, part in enumerate(summed.parts)]


def _digester(summed: Type) -> list[str]:
    parts = summed.parts
    if summed.kind is Kind.FLOAT:
        # IEEE 754 leaves the sign of a NaN open.
        return ["if value.is_nan() { 1 } else { Int.wrap(value.to_bits()) }"]
    if summed.kind is Kind.STRING:
        return _fold("for byte in value.bytes()", ["Int(byte)"])
    if summed.kind is Kind.ARRAY:
        return _fold("for item in value", [digest(parts[0], "item")])
    if summed.kind is Kind.MAP:
        return _fold("for (k, v) in value", [digest(parts[0], "k"), digest(parts[1], "v")])
    if summed.kind is Kind.CLASS:
        step = "at = at.next.unwrap_or(value)"
        return ["var at = value", *_fold("for _ in 0..4", _fields(summed, "at"), step)]
    if not summed.variants:
        return [mix(_fields(summed, "value"))]
    arms = []
    for number, variant in enumerate(summed.variants, start=1):
        names = [f"p{position}" for position in range(len(variant.fields))]
        terms = [digest(part, name) for part, name in zip(variant.fields, names)]
        arms.append(f"{variant.of(names)} => {mix([str(number), *terms])}")
    return braced("match value", arms)


def _limiters(tree: Type) -> list[list[str]]:
    """They keep a tree that is built from itself in a loop from doubling for ever."""
    size, arms = f"size_{tree.label}", []
    for variant in tree.branches:
        names = [f"c{i}" if part == tree else "_" for i, part in enumerate(variant.fields)]
        sizes = [f"{size}({name})" for name in names if name != "_"]
        arms.append(f"{variant.of(names)} => {' +% '.join(['1', *sizes])}")
    clipped = f"if {size}(tree) < {MAX_CELLS} {{ tree }} else {{ {make(tree, '1')} }}"
    return [
        braced(f"fn {size}(tree: {tree.name}) -> Int", braced("match tree", [*arms, "_ => 1"])),
        [f"fn clip_{tree.label}(tree: {tree.name}) -> {tree.name} {{ {clipped} }}"],
    ]


def _hopper(node: Type) -> list[str]:
    """Follows some links, and makes those that are missing."""
    step = [f"if at.next.is_none() {{ at.next = Some({make(node, 'n')}) }}"]
    step.append("at = at.next.unwrap()")
    head = f"@noinline fn hop_{node.label}(from: {node.name}, links: Int) -> {node.name}"
    return braced(head, ["var at = from", *braced("for n in 0..links", step), "at"])


def _function(head: str, body: list[str]) -> list[str]:
    return braced(head, body) if len(body) > 1 else [f"{head} {{ {body[0]} }}"]


def companions(of: Type) -> list[list[str]]:
    if of.kind in (Kind.INT, Kind.SIZED):
        return []
    found = [_function(f"@noinline fn digest_{of.label}(value: {of.name}) -> Int", _digester(of))]
    if not of.is_number:
        found.append(_function(f"@noinline fn make_{of.label}(n: Int) -> {of.name}", _maker(of)))
    if of.kind is Kind.CLASS:
        found.append(_hopper(of))
    return found + (_limiters(of) if of.is_recursive else [])
