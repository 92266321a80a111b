"""Turns a seed into a program, and puts any number of programs into one source file."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from generator import actors, loops, prelude, trees, values
from generator.model import World, braced

Declaration = tuple[str, ...]

_THEMES = {values: 35, loops: 30, trees: 25, actors: 10}
_SIZES = {1: 93, 2: 5, 4: 1.7, 10: 0.3}
_NAME = re.compile(r"(?:@\w+ )?(?:fn|const|struct|class|enum|trait|actor trait|actor) (\w+)")


@dataclass(frozen=True)
class Program:
    seed: int
    declarations: tuple[Declaration, ...]  # without the prelude's
    may_panic: bool  # outside a watched actor, which ends the process
    is_heavy: bool

    @property
    def line_count(self) -> int:
        return sum(map(len, self.declarations))


def _words(lines: Iterable[str]) -> list[str]:
    return re.findall(r"\w+", "\n".join(lines))


def _names(declaration: Declaration) -> list[str]:
    head = _NAME.match(declaration[0])
    assert head, f"not a declaration: {declaration[0]}"
    variants = declaration[1:-1] if declaration[0].startswith("enum ") else ()
    return [head[1], *(_words([variant])[0] for variant in variants)]


def _reachable(declarations: Iterable[Sequence[str]], root: list[str]) -> list[Declaration]:
    """Those that `root` needs, each once and in their order, and then `root`."""
    distinct = list(dict.fromkeys(tuple(lines) for lines in declarations))
    unreached = {name: declaration for declaration in distinct for name in _names(declaration)}
    reached = set()
    pending = _words(root)
    while pending:
        if declaration := unreached.pop(pending.pop(), None):
            reached.add(declaration)
            pending += _words(declaration)
    return [*(declaration for declaration in distinct if declaration in reached), tuple(root)]


def generate(seed: int) -> Program:
    dice = random.Random(seed)
    theme = dice.choices([*_THEMES], [*_THEMES.values()])[0]
    world = World(seed, dice, size=dice.choices([*_SIZES], [*_SIZES.values()])[0])
    entry = braced(f"@noinline fn program{seed}()", theme.write(world))
    declarations = tuple(_reachable(world.declarations, entry))
    return Program(seed, declarations, world.may_panic, world.is_heavy)


def source_of(programs: Sequence[Program]) -> str:
    """Its executable runs the programs whose seeds are its arguments, or else all of them."""
    calls = [f'if is_chosen("{p.seed}") {{ program{p.seed}() }}' for p in programs]
    own = [declaration for program in programs for declaration in program.declarations]
    declarations = _reachable([*prelude.DECLARATIONS, *own], braced("fn main()", calls))
    return "\n".join([*prelude.IMPORTS, *(line for lines in declarations for line in lines)]) + "\n"
