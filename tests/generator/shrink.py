"""Cuts a failing program down, relying on its layout: a statement a line, and indented blocks."""

import re
from collections.abc import Callable

from generator.model import KEPT

Test = Callable[[str], bool]

_DECLARATION = re.compile(r"\s*(?:@\w+ )?(?:let|var|const|fn|be|struct|enum|class|actor) (\w+)")


def _end_of(lines: list[str], start: int) -> int:
    """Where the statement or declaration that begins at `start` ends."""
    if not lines[start].endswith("{"):
        return start + 1
    indent = lines[start].removesuffix(lines[start].lstrip())
    return lines.index(f"{indent}}}", start) + 1


def _text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


def _is_needed(lines: list[str], start: int, end: int) -> bool:
    """Whether the rest names what these lines declare, which saves asking the compiler."""
    if lines[start].endswith(KEPT):
        return True
    declared = _DECLARATION.match(lines[start])
    if not declared:
        return False
    rest = _text(lines[:start] + lines[end:])
    return declared[1] == "main" or bool(re.search(rf"\b{declared[1]}\b", rest))


def _sweep(lines: list[str], still_fails: Test, start: int, end: int) -> list[str]:
    """Goes backwards, so that a name's uses go before its declaration does."""
    starts = []
    while start < end:
        starts.append(start)
        start = _end_of(lines, start)
    for start in reversed(starts):
        end = _end_of(lines, start)
        without = lines[:start] + lines[end:]
        if not _is_needed(lines, start, end) and still_fails(_text(without)):
            lines = without
            continue
        body = [line.removeprefix("  ") for line in lines[start + 1:end - 1]]
        unwrapped = lines[:start] + body + lines[end:]
        is_control = body and re.match(r"\s+(if|for|while) ", lines[start])
        if is_control and still_fails(_text(unwrapped)):
            lines = unwrapped
        else:
            lines = _sweep(lines, still_fails, start + 1, end - 1)
    return lines


def shrink(source: str, still_fails: Test) -> str:
    """A program that still fails, and from which no one statement or declaration can go."""
    lines = source.splitlines()
    while (shorter := _sweep(lines, still_fails, 0, len(lines))) != lines:
        lines = shorter
    return _text(lines)
