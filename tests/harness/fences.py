"""Reads the fenced examples of a Markdown page."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Fence:
    language: str
    text: str
    line: int

    @property
    def file_name(self) -> str | None:
        """A first line that is a comment with only a file's name says what to save it as."""
        found = re.match(r"// ([\w/]+\.wy)\n", self.text)
        return found[1] if found else None


def read(page: str) -> list[Fence]:
    return [
        Fence(found[2], found[3], page.count("\n", 0, found.start()) + 1)
        for found in re.finditer(r"(?ms)^( *`{3,})(\w*)\n(.*?)^\1$", page)
    ]
