"""Teaches gdb to show Withy's values, and to stay in the program's own code.

`withy debug` loads it. The compiler's emit/debug_types.c describes the types that it reads.
"""

import glob
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import gdb

IMMEDIATE_LIMIT = 4096
GIVEN_AWAY = IMMEDIATE_LIMIT
PACKED_SHIFT = 12
KIND_OFFSET = 4
DEFAULT_PARTS = 200
MAX_DEPTH = 40

LIBRARY = Path(__file__).with_name("std").resolve()
RUNTIME_FUNCTIONS = "^(wy_|wgc_|__)"


class GivenAway(Exception):
    pass


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def value_at(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(kind.pointer()).dereference()


def members(kind: gdb.Type) -> dict[str, gdb.Field]:
    """A member that takes room lies inside a struct with no name, behind its padding."""
    inner = (field if field.name else field.type.fields()[-1] for field in kind.fields())
    return {field.name or "": field for field in inner}


def noted_type(kind: gdb.Type, name: str) -> gdb.Type:
    return members(kind)[name].type.target().target()


def noted_number(kind: gdb.Type, name: str) -> int:
    return noted_type(kind, name).sizeof


def has_note(kind: gdb.Type, name: str) -> bool:
    return kind.code == gdb.TYPE_CODE_UNION and name in members(kind)


def is_object(kind: gdb.Type) -> bool:
    return kind.code == gdb.TYPE_CODE_PTR and has_note(kind.target(), "@fields")


def plain_names(kind: gdb.Type) -> list[str]:
    return [name for name in members(kind) if not name.startswith("@")]


def reference(value: gdb.Value, leaf: int = 0) -> int:
    address = int(value[f"@{leaf}"])
    if address == GIVEN_AWAY:
        raise GivenAway
    return address


def kind_of(address: int) -> int:
    return int.from_bytes(read(address + KIND_OFFSET, 4), "little")


def length(array: gdb.Value) -> int:
    return int(array["@2"])


def element(array: gdb.Value, index: int) -> gdb.Value:
    start = reference(array) + int(array["@1"])
    stride = noted_number(array.type, "@stride")
    return value_at(start + index * stride, noted_type(array.type, "@element"))


def variant(value: gdb.Value) -> tuple[str, gdb.Value]:
    """The name of an enum's variant, and its payload."""
    kind, names = value.type, plain_names(value.type)
    if has_note(kind, "@first_kind"):
        cell = reference(value)
        if IMMEDIATE_LIMIT <= cell < 1 << 63:
            name = names[kind_of(cell) - noted_number(kind, "@first_kind")]
            return name, value_at(cell, noted_type(kind, name))
        name = names[cell % IMMEDIATE_LIMIT]
        packed = (cell >> PACKED_SHIFT).to_bytes(8, "little")
        return name, gdb.Value(packed, noted_type(kind, name))
    if has_note(kind, "@niche"):
        full = noted_number(kind, "@full_variant")
        name = names[full if reference(value, noted_number(kind, "@niche")) else 1 - full]
    else:
        name = names[int(value["@0"]) if len(names) > 1 else 0]
    payload = noted_type(kind, name)
    if value.address is not None:
        return name, value_at(int(value.address), payload)
    return name, gdb.Value(leaf_bytes(value), payload)


def leaf_bytes(value: gdb.Value) -> bytes:
    """For a value that gdb holds itself, such as one in its history."""
    octets = gdb.lookup_type("unsigned char").array(max(value.type.sizeof, 1) - 1)
    return bytes(int(value.cast(octets)[i]) for i in range(value.type.sizeof)) + bytes(8)


def quote(text: str, mark: str) -> str:
    escapes = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", mark: "\\" + mark}
    parts = (escapes.get(c, c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in text)
    return mark + "".join(parts) + mark


class Renderer:
    """Writes one value as a program would, within gdb's limit on elements."""

    def __init__(self) -> None:
        limit = gdb.parameter("print elements")
        self.parts_left = limit if isinstance(limit, int) else 1 << 62
        self.open_objects: set[int] = set()
        self.depth = 0

    def show(self, value: gdb.Value) -> str:
        if self.depth == MAX_DEPTH:
            return "..."
        self.depth += 1
        try:
            return self.by_type(value)
        except GivenAway:
            return "<given away>"
        except (gdb.MemoryError, IndexError, ValueError, OverflowError):
            return "<unreadable>"
        finally:
            self.depth -= 1

    def by_type(self, value: gdb.Value) -> str:
        kind = value.type
        name = kind.name or ""
        if is_object(kind):
            return self.object(value)
        if kind.code != gdb.TYPE_CODE_UNION:
            return self.scalar(value)
        if has_note(kind, "@stride"):
            elements = (element(value, i) for i in range(length(value)))
            return f"[{self.sequence(self.show(item) for item in elements)}]"
        if has_note(kind, "@variants"):
            return self.record(*variant(value))
        if not has_note(kind, "@fields"):
            return self.callable(value)
        if name == "String":
            return self.string(value["data"])
        if name.startswith(("Map[", "Set[")) and plain_names(kind)[0] in ("stored", "members"):
            return self.collection(value)
        return self.record(name.partition("[")[0] if name[0] != "(" else "", value)

    def scalar(self, value: gdb.Value) -> str:
        if value.type.name == "Char":
            return quote(chr(int(value)), "'")
        if value.type.name in ("U8", "I8"):
            return str(int(value))
        if value.type.name == "F64":
            return repr(float(value))
        return value.format_string(raw=True)

    def sequence(self, parts: Iterable[str]) -> str:
        shown = []
        for part in parts:
            if self.parts_left <= 0:
                shown.append("...")
                break
            self.parts_left -= 1
            shown.append(part)
        return ", ".join(shown)

    def field(self, value: gdb.Value, name: str) -> str:
        if self.parts_left <= 0:
            return "..."
        label = "" if re.fullmatch(r"_\d+", name) else f"{name}: "
        return label + self.show(value[name])

    def record(self, title: str, value: gdb.Value) -> str:
        names = plain_names(value.type)
        if title and not names:
            return title
        self.parts_left -= 1
        return f"{title}({', '.join(self.field(value, name) for name in names)})"

    def object(self, pointer: gdb.Value) -> str:
        title = (pointer.type.target().name or "").partition("[")[0]
        address = int(pointer)
        if address in self.open_objects:
            return f"{title}(...)"
        self.open_objects.add(address)
        try:
            return self.record(title, pointer.dereference())
        finally:
            self.open_objects.remove(address)

    def string(self, data: gdb.Value) -> str:
        size = min(length(data), max(self.parts_left, DEFAULT_PARTS))
        text = read(reference(data) + int(data["@1"]), size).decode(errors="ignore")
        return quote(text, '"') + ("..." if size < length(data) else "")

    def collection(self, value: gdb.Value) -> str:
        if "members" in members(value.type):
            parts = (self.show(key) for key, _ in entries(value["members"]))
        else:
            parts = (f"{self.show(key)}: {self.show(item)}" for key, item in entries(value))
        return f"{{{self.sequence(parts)}}}"

    def callable(self, value: gdb.Value) -> str:
        """A closure or a trait object is known by the name of its cell's kind."""
        if not has_note(value.type, "@0"):
            return "()"
        kinds = gdb.lookup_static_symbol("wy_the_kinds")
        if kinds is None:
            return f"<{value.type.name}>"
        return f"<{kinds.value()[kind_of(reference(value))]['name'].string()}>"


def entries(table: gdb.Value) -> Iterator[tuple[gdb.Value, gdb.Value]]:
    for slot in range(int(table["oldest"]), length(table["entries"])):
        name, payload = variant(element(table["entries"], slot))
        if name == "Some":
            yield payload["_0"], element(table["stored"], slot)


class Printer:
    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def to_string(self) -> str:
        return Renderer().show(self._value)


def find_printer(value: gdb.Value) -> Printer | None:
    kind = value.type
    is_compound = has_note(kind, "@fields") or has_note(kind, "@0") or has_note(kind, "@variants")
    is_scalar = kind.code == gdb.TYPE_CODE_TYPEDEF and kind.name in ("Char", "U8", "I8", "F64")
    return Printer(value) if is_compound or is_scalar or is_object(kind) else None


class Length(gdb.Function):
    """$len(xs): the length of an array, a string, a map or a set."""

    def __init__(self) -> None:
        super().__init__("len")

    def invoke(self, *arguments: gdb.Value) -> int:
        (value,) = arguments
        for inner in ("members", "data"):
            if has_note(value.type, inner):
                value = value[inner]
        if has_note(value.type, "@stride"):
            return length(value)
        if has_note(value.type, "size"):
            return int(value["size"])
        raise gdb.GdbError("$len takes an array, a string, a map or a set.")


class Part(gdb.Function):
    """$at(xs, i): an element of an array, or a field of an enum's payload by its position."""

    def __init__(self) -> None:
        super().__init__("at")

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        value, *indexes = arguments
        try:
            for index in indexes:
                value = self.part(value, int(index))
        except GivenAway:
            raise gdb.GdbError("That value was given away.") from None
        return value

    def part(self, value: gdb.Value, index: int) -> gdb.Value:
        is_array = has_note(value.type, "@stride")
        if not is_array and not has_note(value.type, "@variants"):
            raise gdb.GdbError("$at takes an array or an enum.")
        payload = value if is_array else variant(value)[1]
        count = length(value) if is_array else len(plain_names(payload.type))
        if not 0 <= index < count:
            raise gdb.GdbError(f"Index {index} is out of range for length {count}.")
        return element(value, index) if is_array else payload[plain_names(payload.type)[index]]


def is_own_file(path: str) -> bool:
    return path.endswith(".wy") and not Path(path).resolve().is_relative_to(LIBRARY)


def is_own_frame(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    return table is not None and is_own_file(table.filename)


class OwnFrames:
    """Once a backtrace has reached the program's own code, it shows nothing else."""

    name = "withy"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[Any]) -> Iterator[Any]:
        has_reached = False
        for frame in frames:
            is_own = is_own_frame(frame.inferior_frame())
            has_reached |= is_own
            if is_own or not has_reached:
                yield frame


def prefer_own_code(point: gdb.Breakpoint) -> None:
    """The runtime and libc have functions too, with names such as `count` and `read`."""
    places = getattr(point, "locations", [])
    foreign = [place for place in places if not (place.source and is_own_file(place.source[0]))]
    if len(foreign) < len(places):
        for place in foreign:
            place.enabled = False


class Panic(gdb.Breakpoint):
    def __init__(self, function: str) -> None:
        super().__init__(function, internal=True)
        self.silent = True


def show_panic(stop: gdb.StopEvent) -> None:
    if not any(isinstance(point, Panic) for point in getattr(stop, "breakpoints", [])):
        return
    frame: gdb.Frame | None = gdb.newest_frame()
    text = read(int(gdb.parse_and_eval("$rsi")), int(gdb.parse_and_eval("$rdx")))
    print(f"panic: {text.decode(errors='replace')}")
    while frame and not is_own_frame(frame):
        frame = frame.older()
    if frame:
        frame.select()
        gdb.execute("frame")


def set_up() -> None:
    gdb.pretty_printers.append(find_printer)
    gdb.frame_filters[OwnFrames.name] = OwnFrames()
    Length()
    Part()
    gdb.execute("set print frame-arguments all")
    library = glob.escape(str(LIBRARY))
    for pattern in (f"{library}/*.wy", f"{library}/*/*.wy", "<withy>"):
        gdb.execute(f"skip -gfile {shlex.quote(pattern)}", to_string=True)
    gdb.execute(f"skip -rfunction {RUNTIME_FUNCTIONS}", to_string=True)
    gdb.events.breakpoint_created.connect(prefer_own_code)
    gdb.events.stop.connect(show_panic)
    Panic("*wy_panic_text")


set_up()
