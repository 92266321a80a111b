"""The types, variables and functions of a program that is being written."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

# Ends a line that the shrinker must leave, since a loop might then never end.
KEPT = " // kept"


class Kind(Enum):
    INT = auto()
    SIZED = auto()  # any other integer
    FLOAT = auto()
    STRING = auto()
    ARRAY = auto()
    MAP = auto()
    OPTION = auto()
    TUPLE = auto()
    STRUCT = auto()
    ENUM = auto()
    CLASS = auto()
    CLOSURE = auto()
    TRAIT = auto()
    PROMISE = auto()


@dataclass(frozen=True)
class Type:
    kind: Kind
    name: str
    # Fields or type arguments. A trait has the type that it gives, and then its implementers.
    parts: tuple["Type", ...] = field(default=(), compare=False)
    # Of an enum or an option.
    variants: list["Variant"] = field(default_factory=list, compare=False, repr=False)

    @property
    def label(self) -> str:
        """Its name, as a part of a function's."""
        return "_".join(re.findall(r"\w+", self.name.replace("(", "pair ").lower()))

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.INT, Kind.SIZED, Kind.FLOAT)

    @property
    def is_data(self) -> bool:
        """Whether it can be printed, compared and sent."""
        return self.kind not in (Kind.CLASS, Kind.CLOSURE, Kind.TRAIT, Kind.PROMISE)

    @property
    def leaves(self) -> list["Variant"]:
        return [variant for variant in self.variants if self not in variant.fields]

    @property
    def branches(self) -> list["Variant"]:
        return [variant for variant in self.variants if self in variant.fields]

    @property
    def is_recursive(self) -> bool:
        return bool(self.branches)


@dataclass(frozen=True)
class Variant:
    name: str
    fields: tuple[Type, ...] = ()

    def of(self, items: Sequence[str]) -> str:
        return f"{self.name}({', '.join(items)})" if items else self.name


INT = Type(Kind.INT, "Int")
STRING = Type(Kind.STRING, "String")
SIZED = tuple(Type(Kind.SIZED, name) for name in ("U8", "I8", "U16", "I16", "U32", "I32", "U64"))
BYTE = SIZED[0]
FLOATS = (Type(Kind.FLOAT, "F64"), Type(Kind.FLOAT, "F32"))


def array_of(element: Type) -> Type:
    return Type(Kind.ARRAY, f"Array[{element.name}]", (element,))


def closure_of(result: Type) -> Type:
    return Type(Kind.CLOSURE, f"fn(Int) -> {result.name}", (result,))


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_mutable: bool = False
    is_window: bool = False  # its length must not change

    @property
    def is_actor_field(self) -> bool:
        return self.name.startswith("self.")

    @property
    def is_portable(self) -> bool:
        """Whether a closure or a branch of a fork may mention it."""
        return self.type.is_data and not self.is_actor_field

    def declaration(self) -> str:
        return f"{self.name}: {'inout ' if self.is_mutable else ''}{self.type.name}"


ROUND = Variable("round", INT)


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    result: Type
    changes_actor: bool = False
    prints: bool = False

    @property
    def is_actor_method(self) -> bool:
        return self.name.startswith("self.")

    @property
    def is_pure(self) -> bool:
        takes_data = all(parameter.type.is_data for parameter in self.parameters)
        return takes_data and not self.is_actor_method and not self.prints

    @property
    def has_effects(self) -> bool:
        changes = (p.is_mutable or p.type.kind is Kind.CLASS for p in self.parameters)
        return self.changes_actor or self.prints or any(changes)

    def signature(self) -> str:
        parameters = ", ".join(parameter.declaration() for parameter in self.parameters)
        return f"{self.name}({parameters}) -> {self.result.name}"


@dataclass
class World:
    """What has been declared so far. A function calls only earlier ones, so calls end."""

    seed: int
    dice: random.Random
    size: int  # 1 for most programs
    may_panic: bool = False
    is_heavy: bool = False  # it holds too much for a collection after every few objects
    declarations: list[list[str]] = field(default_factory=list)
    data: list[Type] = field(default_factory=list)
    classes: list[Type] = field(default_factory=list)
    traits: list[Type] = field(default_factory=list)
    constants: dict[Type, str] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    behaviours: list[Function] = field(default_factory=list)  # each named with its receiver
    name_count: int = 0

    def fresh(self, prefix: str) -> str:
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def unique(self, prefix: str) -> str:
        """A name that no program of another seed has."""
        return f"{self.fresh(prefix)}{'S' if prefix.isupper() else 's'}{self.seed}"

    def declare(self, lines: list[str]) -> None:
        self.declarations.append(lines)

    def inlining(self) -> str:
        return self.dice.choice(["", "", "@noinline ", "@noinline "])

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability


@dataclass(frozen=True)
class Scope:
    world: World
    variables: tuple[Variable, ...] = ()
    result: Type | None = None
    may_print: bool = False  # and send and await, once the world has behaviours
    in_loop: bool = False
    allows_effects: bool = False  # in the expression at hand

    def functions(self) -> list[Function]:
        in_actor = any(variable.is_actor_field for variable in self.variables)
        visible = [f for f in self.world.functions if in_actor or not f.is_actor_method]
        return [function for function in visible if self.may_print or not function.prints]

    def plus(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)

    def only(self, test: Callable[[Variable], bool]) -> "Scope":
        return replace(self, variables=tuple(filter(test, self.variables)))

    def with_effects(self, allows_effects: bool) -> "Scope":
        return replace(self, allows_effects=allows_effects)

    def portable(self) -> "Scope":
        return self.only(lambda variable: variable.is_portable).with_effects(False)


def braced(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), "}"]
