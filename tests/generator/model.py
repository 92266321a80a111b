"""The types, variables and functions of a program that is being written."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto


class Kind(Enum):
    INT = auto()
    BYTE = auto()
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
    # Of an enum or an option. The first does not hold the enum itself.
    variants: list["Variant"] = field(default_factory=list, compare=False, repr=False)

    @property
    def is_data(self) -> bool:
        """Whether it can be printed, compared and sent."""
        return self.kind not in (Kind.CLASS, Kind.CLOSURE, Kind.TRAIT, Kind.PROMISE)

    @property
    def is_recursive(self) -> bool:
        return any(self in variant.fields for variant in self.variants)


@dataclass(frozen=True)
class Variant:
    name: str
    fields: tuple[Type, ...] = ()

    def of(self, items: Sequence[str]) -> str:
        return f"{self.name}({', '.join(items)})" if items else self.name


INT = Type(Kind.INT, "Int")
BYTE = Type(Kind.BYTE, "U8")
STRING = Type(Kind.STRING, "String")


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


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    result: Type
    changes_actor: bool = False

    @property
    def is_actor_method(self) -> bool:
        return self.name.startswith("self.")

    @property
    def is_pure(self) -> bool:
        return not self.is_actor_method and all(p.type.is_data for p in self.parameters)

    @property
    def has_effects(self) -> bool:
        changes = (p.is_mutable or p.type.kind is Kind.CLASS for p in self.parameters)
        return self.changes_actor or any(changes)

    def signature(self) -> str:
        parameters = ", ".join(parameter.declaration() for parameter in self.parameters)
        return f"{self.name}({parameters}) -> {self.result.name}"


@dataclass
class World:
    """What has been declared so far. A function calls only earlier ones, so calls end."""

    dice: random.Random
    data: list[Type] = field(default_factory=list)
    classes: list[Type] = field(default_factory=list)
    traits: list[Type] = field(default_factory=list)
    constants: dict[Type, str] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    behaviours: list[Function] = field(default_factory=list)
    name_count: int = 0

    def fresh(self, prefix: str) -> str:
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability


@dataclass(frozen=True)
class Scope:
    world: World
    variables: tuple[Variable, ...] = ()
    result: Type | None = None
    is_case: bool = False  # only a case may print, send and await
    in_loop: bool = False
    allows_effects: bool = False  # in the expression at hand

    def functions(self) -> list[Function]:
        in_actor = any(variable.is_actor_field for variable in self.variables)
        return [f for f in self.world.functions if in_actor or not f.is_actor_method]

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
