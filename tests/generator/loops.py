"""Programs of counted loops over arrays, slices and text, whose checks may or may not be needed.

A loop's function is called in many rounds, with lengths, ranges and elements near the edges. Some
rounds end well, and in others it panics midway.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from generator.arithmetic import Arithmetic, bits_of, constant
from generator.companions import companions, digest, mix
from generator.model import (
    BYTE, FLOATS, INT, KEPT, SIZED, STRING, Kind, Type, World, array_of, braced
)
from generator.rounds import declare_case

ROUNDS = 24


@dataclass(frozen=True)
class _Loop:
    """What a statement can see. The function also has `ys`, `low`, `high`, `step` and `total`."""

    world: World
    element: Type
    total: Type
    xs: str  # the array that is written
    may_resize: bool
    has_text: bool  # `ys` is then the bytes of `text`, and `out` is a string to build
    is_bare: bool  # its loops make no call and allocate nothing, so their checks can be hoisted
    neighbours: tuple[str, ...]  # arrays that are held beside `xs`, or may be `xs` itself
    counters: tuple[str, ...] = ()
    numbers: tuple[tuple[str, Type], ...] = ()
    jumps: tuple[str, ...] = ()

    @property
    def arithmetic(self) -> Arithmetic:
        return Arithmetic(self.world, self._operand)

    def array(self) -> str:
        return self.world.dice.choice([self.xs, "ys", *self.neighbours])

    def index(self, array: str) -> str:
        dice = self.world.dice
        if not self.counters:
            return dice.choice(["low", f"{array}.len() / 2"])
        i, j = dice.choice(self.counters), dice.choice(self.counters)
        if self.world.chance(0.6 if self.is_bare else 0.7):
            return i
        if self.is_bare and self.world.chance(0.7):
            linear = [f"{i} + 1", f"{i} + 1", f"{i} + step", f"{i} * step + {j}", f"2 * {i}"]
            return dice.choice([*linear, f"{array}.len() - 2 - {i}", f"high - {i}", f"{i} - low"])
        return dice.choice([
            f"{i} + 1", f"{i} - 1", f"{array}.len() - 1 - {i}", f"{array}.len() - {i}",
            f"{i} + step", f"{i} +% step", f"{i} * step", f"{i} - low", f"high - {i}",
            f"2 * {i} + 1", f"{i} / 2", f"{i} >> 1", f"{i} & 7", f"{i} + {j}", f"{i} - {j}",
            f"({i} + step) % {array}.len()", f"({i} - 2) % 3", f"min({i} + 1, {array}.len() - 1)",
            f"Int(U8.wrap({i} - 1))", self.arithmetic.convert(f"ys[{i}]", self.element, INT),
        ])

    def _failing_late(self, i: str) -> tuple[str, Type]:
        last = self.world.dice.choice([15, 16, 17, 20, 32, 34])
        return self.world.dice.choice([
            (f"(Int.MAX - {last} + {i})", INT),
            (f"({i} * (Int.MAX / {last}))", INT),
            (f"U8({i} + {255 - last})", BYTE),
            (f"Int(U32({last} - {i}))", INT),
        ])

    def _operand(self) -> tuple[str, Type]:
        if self.counters and self.world.chance(0.45):
            array = self.array()
            return f"{array}[{self.index(array)}]", self.element
        if self.counters and self.world.chance(0.12):
            return self._failing_late(self.world.dice.choice(self.counters))
        counters = [(name, INT) for name in self.counters]
        return self.world.dice.choice([*self.numbers, *counters, ("total", self.total)])

    def condition(self) -> str:
        if not self.counters or self.world.chance(0.5):
            return self.arithmetic.comparison(self.world.dice.choice([self.element, INT]))
        i, length = self.world.dice.choice(self.counters), f"{self.array()}.len()"
        return self.world.dice.choice([
            f"{i} + 1 < {length}", f"{i} < {length}", f"{i} <= {length}", f"{i} > 0", f"{i} >= low",
            f"{i} >= 0 && {i} < {length}", f"{i} % 3 == 1", f"{i} == step",
        ])


def _assign(loop: _Loop, target: str, assigned: Type) -> list[str]:
    operators = ["", "", "+", "-", "*"] + ([] if assigned.kind is Kind.FLOAT else ["+", "^"])
    value = loop.arithmetic.value(assigned, loop.world.dice.randint(0, 2))
    return [f"{target} {loop.world.dice.choice(operators)}= {value}"]


def _store(loop: _Loop) -> list[str]:
    return _assign(loop, f"{loop.xs}[{loop.index(loop.xs)}]", loop.element)


def _accumulate(loop: _Loop) -> list[str]:
    operator = "+" if loop.total.kind is Kind.FLOAT else loop.world.dice.choice(["+", "+%", "^"])
    value = loop.arithmetic.value(loop.total, loop.world.dice.randint(1, 2))
    return [f"total = total {operator} {value}"]


def _print(loop: _Loop) -> list[str]:
    return [f"show({digest(loop.element, loop.arithmetic.value(loop.element, 0))})"]


def _guarded(loop: _Loop) -> list[str]:
    lines = braced(f"if {loop.condition()}", _statement(loop))
    return lines + (braced("else", _statement(loop)) if loop.world.chance(0.2) else [])


def _jump(loop: _Loop) -> list[str]:
    ways = [*loop.jumps, *loop.jumps, f"return {digest(loop.total, 'total')}"]
    return [f"if {loop.condition()} {{ {loop.world.dice.choice(ways)} }}"]


def _disturb(loop: _Loop) -> list[str]:
    """Changes what a check that was moved out of the loop would rely on."""
    xs = loop.xs
    choices = [f"saved = {xs}", f"saved = {xs}", f"ys = {xs}", "ys = ys[1..]", "step += 1"]
    choices += [f"{xs}.swap({loop.index(xs)}, {loop.index(xs)})", f"ys = {xs}[..{loop.index(xs)}]"]
    if loop.is_bare:
        choices = ["step += 1", "ys = ys[1..]"]
    for other in loop.neighbours:
        choices += [f"{other} = {xs}", f"{xs} = {other}", f"({xs}, {other}) = ({other}, {xs})"]
    if loop.may_resize and not loop.is_bare:
        pushed = f"if {xs}.len() < 20 {{ {xs}.push({constant(loop.world, loop.element)}) }}"
        choices += [pushed, f"_ = {xs}.pop()", f"{xs} = ys", f"shorten(&{xs})"]
    return braced(f"if {loop.condition()}", [loop.world.dice.choice(choices)])


def _build_text(loop: _Loop) -> list[str]:
    start = loop.index("ys")
    byte = loop.arithmetic.value(BYTE, 1)
    return [loop.world.dice.choice([
        f"out.push(Char(Int({byte})))",
        f"out.push(Char(Int({byte}) & 127))",
        f"out.push_str(text[{start}..{start} + 1])",
        f"if ys[{start}].is_ascii_digit() {{ out = out + text[..{start}] }}",
        f"if out.len() > {start} {{ show(Int(out.as_bytes()[{start}])) }}",
    ])]


def _statement(loop: _Loop) -> list[str]:
    forms: dict[Callable[[_Loop], list[str]], int] = {
        _store: 7, _accumulate: 5, _guarded: 3, _jump: 1, _disturb: 2
    }
    if not loop.is_bare:
        forms |= {_print: 3, _build_text: 12 if loop.has_text else 0}
    return loop.world.dice.choices([*forms], [*forms.values()])[0](loop)


def _body(loop: _Loop) -> list[str]:
    world = loop.world
    lines = []
    if world.chance(0.25):
        name, declared = world.fresh("t"), world.dice.choice([loop.element, loop.total])
        value = loop.arithmetic.value(declared, 1)
        if world.chance(0.3):
            value = constant(world, declared)
        lines.append(f"let {name}: {declared.name} = {value}")
        loop = replace(loop, numbers=(*loop.numbers, (name, declared), (name, declared)))
    for _ in range(world.dice.randint(1, 3)):
        lines += _statement(loop)
    if len(loop.counters) == 1 and world.chance(0.15):
        lines += _any_loop(loop)
    return lines


def _counted(loop: _Loop, i: str) -> list[str]:
    dice, length = loop.world.dice, f"{loop.array()}.len()"
    ranges = [
        f"0..{length}", f"0..{length}", f"0..{length}", f"1..{length}", f"0..{length} - 1",
        f"0..{length} / 2", f"0..={length} - 1", f"0..min({loop.xs}.len(), ys.len())",
        "low..high", "low..high", "low..=high", "0..8",
        *(f"max({outer}, 0)..{length}" for outer in loop.counters * 3),
    ]
    items = dice.choice(ranges)
    items = dice.choices([items, f"({items}).rev()", f"({items}).step_by(2)"], [8, 2, 1])[0]
    inner = replace(loop, counters=(*loop.counters, i), jumps=("break", "continue"))
    invariant = f" invariant {i} >= 0" if items[0] in "01" and loop.world.chance(0.1) else ""
    head = f"for {i} in {items}{invariant}"
    if loop.world.chance(0.8):
        return braced(head, _body(inner))
    j = loop.world.fresh("j")
    body = _body(replace(inner, counters=(*inner.counters, j)))
    start, step = dice.choice([("0", "+= 1"), ("low", "+= step"), (f"{length} - 1", "-= 1")])
    body.insert(dice.choice([0, len(body), len(body)]), f"{j} {step}")
    return [f"var {j} = {start}", *braced(head, body)]


def _stepped(loop: _Loop, i: str) -> list[str]:
    length = f"{loop.array()}.len()"
    start, test, step = loop.world.dice.choice([
        ("0", f"{i} < {length}", "+= 1"),
        ("0", f"{i} + 1 < {length}", "+= 2"),
        ("0", f"{i} < {length}", "+= 1 + (step & 3)"),
        ("1", f"{i} < {length}", "*= 2"),
        ("low", f"{i} < high", "+= 3"),
        ("low", f"{i} <= high", "+= 1"),
        ("high", f"{i} > low", "-= 1"),
        (f"{length} - 1", f"{i} >= 0", "-= 1"),
        (length, f"{i} > 0", "/= 2"),
    ])
    body = _body(replace(loop, counters=(*loop.counters, i), jumps=("break",)))
    body.insert(loop.world.dice.choice([0, len(body), len(body)]), f"{i} {step}{KEPT}")
    return [f"var {i} = {start}", *braced(f"while {test}", body)]


def _iterated(loop: _Loop, i: str) -> list[str]:
    item, array = loop.world.fresh("x"), loop.array()
    items = loop.world.dice.choice([f"{array}.iter()", f"{array}[low..high].iter()"])
    if loop.has_text:
        items = "text.bytes()"
    numbers = (*loop.numbers, (item, loop.element), (item, loop.element))
    inner = replace(loop, counters=(*loop.counters, i), numbers=numbers)
    body = _body(replace(inner, jumps=("break", "continue")))
    return braced(f"for ({i}, {item}) in {items}.enumerate()", body)


def _lent(loop: _Loop, item: str) -> list[str]:
    """The array is out of reach while its elements are lent."""
    numbers = (*loop.numbers, *[(item, loop.element)] * 3)
    inner = replace(loop, xs="ys", neighbours=(), numbers=numbers)
    body = [*_assign(inner, item, loop.element), *_accumulate(inner)]
    part = loop.world.dice.choice(["", "", "[low..high]"])
    return braced(f"for {item} in &{loop.xs}{part}", body)


def _any_loop(loop: _Loop) -> list[str]:
    form = loop.world.dice.choices([_counted, _stepped, _iterated, _lent], [12, 6, 2, 1])[0]
    return form(loop, loop.world.fresh("i"))


def _sample(number: Type, salt: str, rarity: int) -> str:
    drawn = f"sample(round, {salt}, {bits_of(number)}, {rarity})"
    if number.kind is Kind.FLOAT:
        return f"{number.name}({drawn}) / 3.0"
    return f"{number.name}.wrap({drawn})"


def _declare_samples(world: World, element: Type) -> None:
    """These depend on the type alone, as its companions do."""
    array = array_of(element)
    world.declarations += companions(element) + companions(array) + companions(STRING)
    made = f"Array.from_fn(sample_length(round, salt), |i| {_sample(element, 'salt + 9 * i', 40)})"
    head = f"@noinline fn sample_{array.label}(round: Int, salt: Int) -> {array.name}"
    world.declare(braced(head, [made]))


def _declare_function(loop: _Loop, name: str, holder: str) -> bool:
    """Gives whether it prints."""
    world, array = loop.world, array_of(loop.element)
    loops = [line for _ in range(world.dice.choice([1, 1, 2])) for line in _any_loop(loop)]
    text = "\n".join(loops)
    lines = [
        f"var ys = {'text.as_bytes()' if loop.has_text else 'others'}",
        f"var (step, total) = (first_step, {loop.total.name}(first_step & 3))",
    ]
    results = [digest(loop.total, "total")]
    for local, value, declared in (("saved", "ys", array), ("out", '""', STRING)):
        if local in text:
            lines.append(f"var {local} = {value}")
            results.append(digest(declared, local))
    read = "text: String" if loop.has_text else f"others: {array.name}"
    parameters = f"{holder}, {read}, low: Int, high: Int, first_step: Int, k: {loop.element.name}"
    head = f"{world.inlining()}fn {name}({parameters}) -> Int"
    if world.chance(0.08):
        head += " " + world.dice.choice(["requires low <= high", "ensures result != 0"])
    world.declare(braced(head, [*lines, *loops, mix(results)]))
    return "show(" in text


def _declare_splitter(world: World, element: Type, sweep: str) -> str:
    """Halves a window with a fork at every level, and runs the loops on the pieces."""
    name = world.unique("split")
    halves = [f"{name}(&xs[{bounds}], ys, step, k)" for bounds in ("..middle", "middle..")]
    body = [
        f"if xs.len() < 4 {{ return {sweep}(&xs, ys, 0, xs.len(), step, k) }}{KEPT}",
        "let middle = xs.len() / 2",
        f"let (left, right) = fork({', '.join(halves)})",
        mix(["left", "right"]),
    ]
    array = array_of(element).name
    head = f"fn {name}(xs: inout {array}, ys: {array}, step: Int, k: {element.name}) -> Int"
    world.declare(braced(head, body))
    return name


@dataclass(frozen=True)
class _Holder:
    """Where the array that is written lies. In the texts, `{0}` is its type or its first value."""

    place: str
    parameter: str
    variable: str
    argument: str
    neighbours: tuple[str, ...] = ()


_WINDOW = _Holder("xs", "xs: inout {0}", "var xs = {0}", "&xs[xs.len() / 8..]")
_ROW = _Holder(
    "grid[1]",
    "grid: inout Array[{0}]",
    "var grid = [{0}, {0}]",
    "&grid",
    ("grid[0]", "grid[first_step & 1]"),
)
_HOLDERS = {
    replace(_WINDOW, argument="&xs"): 5,
    _WINDOW: 3,
    _ROW: 1,
    replace(_ROW, variable="var grid = Array.filled(2, {0})"): 1,
    _Holder(
        "box.held",
        "box: Box[{0}], twin: Box[{0}]",
        "let box = Box({0})",
        "box, if round % 2 == 0 { box } else { Box(before) }",
        ("twin.held",),
    ): 2,
}


def _call(loop: _Loop, holder: _Holder, salt: int) -> str:
    """Some arguments are constants, for the passes to fold."""
    world, array, name = loop.world, array_of(loop.element), loop.world.unique("sweep")
    prints = _declare_function(loop, name, holder.parameter.format(array.name))
    read = f"sample_{'text' if loop.has_text else array.label}(round, {salt + 1})"
    if not loop.has_text and world.chance(0.2):
        read = "before"
    step, k = f"sample(round, {salt + 2}, 64, 8) -% 2", _sample(loop.element, str(salt + 3), 5)
    step = str(world.dice.randint(0, 2)) if world.chance(0.2) else step
    k = constant(world, loop.element) if world.chance(0.3) else k
    if holder == _WINDOW and not prints and not loop.has_text and world.chance(0.75):
        return f"{_declare_splitter(world, loop.element, name)}(&xs, {read}, {step}, {k})"
    return f"{name}({holder.argument}, {read}, low, high, {step}, {k})"


def _write_one(world: World) -> list[str]:
    has_text = world.chance(0.25)
    element = BYTE if has_text else world.dice.choice([INT, INT, INT, INT, *SIZED, *FLOATS])
    total = world.dice.choice([element, element if element.kind is Kind.FLOAT else INT])
    holder = world.dice.choices([*_HOLDERS], [*_HOLDERS.values()])[0]
    numbers = (("k", element), ("k", element), ("step", INT))
    loop = _Loop(
        world,
        element,
        total,
        holder.place,
        may_resize=holder != _WINDOW,
        has_text=has_text,
        is_bare=world.chance(0.25 if has_text else 0.6),
        neighbours=holder.neighbours,
        numbers=numbers,
    )
    _declare_samples(world, element)
    array, salt = array_of(element), world.dice.randrange(10**6)
    made = f"sample_{array.label}(round, {salt})"
    case = [
        holder.variable.format(made),
        f"let before = if round % 3 == 0 {{ {holder.place} }} else {{ {made} }}",
        f"let (low, high) = sample_range(round, {salt + 4}, before.len())",
        f"show({_call(loop, holder, salt)})",
        f"show({mix([digest(array, holder.place), digest(array, 'before')])})",
    ]
    return declare_case(world, case, ROUNDS, may_panic=True)


def write(world: World) -> list[str]:
    return [line for _ in range(world.size) for line in _write_one(world)]
