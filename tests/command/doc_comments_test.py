"""Every public name in the standard library has a doc comment."""

import re
import unittest
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from textwrap import dedent

from harness import ROOT

ATTRIBUTES = r"(?:@\w+(?:\(.*?\))? *)*"
ITEM = re.compile(
    rf"{ATTRIBUTES}(?P<pub>pub )?{ATTRIBUTES}"
    r"(?P<kind>(?:actor )?trait|struct|enum|class|actor|extend|(?:extern )?fn|const|type) "
    r"(?P<name>\w+)"
)
MEMBER = re.compile(rf"  {ATTRIBUTES}(?:(?:fn|be|const) )?(?P<name>\w+)(?:[:(\[,]|$)")


@dataclass
class Name:
    text: str
    place: str
    is_public: bool
    has_doc: bool


@dataclass
class Item:
    """A declaration at the top of a file. Its members are indented by two spaces."""

    kind: str
    name: Name
    heading: str
    members: list[Name] = field(default_factory=list)


def _preamble(lines: list[str], index: int) -> str:
    """The comments and attributes directly above a line."""
    start = index
    while start > 0 and re.fullmatch(rf" *(//.*|@\w+(\(.*?\))? *{ATTRIBUTES})", lines[start - 1]):
        start -= 1
    return "\n".join(lines[start:index])


def _items(label: str, text: str) -> Iterator[Item]:
    lines = text.splitlines()
    item, is_in_body = None, False
    for index, line in enumerate(lines):
        place, preamble = f"{label}:{index + 1}", _preamble(lines, index)
        if head := ITEM.match(line):
            name = Name(head["name"], place, bool(head["pub"]), "///" in preamble)
            item, is_in_body = Item(head["kind"], name, ""), False
            yield item
        if not item or item.kind.endswith(("fn", "const", "type")):
            continue
        if not is_in_body:
            item.heading += line
            is_in_body = "{" in line
        elif member := MEMBER.match(line):
            is_public = "@private" not in preamble + line
            item.members.append(Name(member["name"], place, is_public, "///" in preamble))


def undocumented(sources: Iterable[tuple[str, str]]) -> list[str]:
    """A method that implements a trait's has the trait's comment."""
    items = [item for label, text in sources for item in _items(label, text)]
    hidden = {item.name.text for item in items if item.kind != "extend"}
    hidden -= {item.name.text for item in items if item.name.is_public}
    traits = [item for item in items if item.kind.endswith("trait")]
    declared = {trait.name.text: {member.text for member in trait.members} for trait in traits}
    names = [item.name for item in items]
    for item in items:
        if item.name.is_public or (item.kind == "extend" and item.name.text not in hidden):
            named = set(re.findall(r"\w+", item.heading)) - {item.name.text}
            inherited = {method for trait in named for method in declared.get(trait, ())}
            names += [member for member in item.members if member.text not in inherited]
    return [f"{name.place}: {name.text}" for name in names if name.is_public and not name.has_doc]


class DocCommentsTest(unittest.TestCase):
    def test_every_public_name_has_one(self) -> None:
        paths = sorted((ROOT / "std").rglob("*.wy"))
        self.assertGreater(len(paths), 50)
        sources = [(str(path.relative_to(ROOT)), path.read_text()) for path in paths]
        self.maxDiff = None
        self.assertEqual(undocumented(sources), [])

    def test_each_sort_of_omission_is_found(self) -> None:
        source = """
            // Not a doc comment.
            @inline pub fn function() {}
            /// Documented.
            pub trait Shape {
              fn required(self)
            }
            /// Documented.
            pub enum Choice: Shape {
              Variant(Int)
              fn required(self) {}
              @private fn secret(self) {}
              /// Documented.
              @inline
              fn told(self) {}
              fn method(self) {
                nested(self)
              }
            }
            pub struct Pair {
              field: Int
            }
            struct Hidden {
              part: Int
            }
            extend Int {
              const LIMIT: Int = 1
            }
        """
        found = [line.split()[-1] for line in undocumented([("a.wy", dedent(source))])]
        expected = ["function", "Pair", "required", "Variant", "method", "field", "LIMIT"]
        self.assertEqual(found, expected)
