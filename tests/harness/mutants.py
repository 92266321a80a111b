"""Makes small changes to a program's code and contracts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# The spaces keep these apart from `->`, `=>`, `==>` and `&place`.
_OPERATORS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=", "<="),
    "!=": ("==", "<"),
    "+": ("-", "*"),
    "-": ("+",),
    "*": ("+", "/"),
    "/": ("%", "*"),
    "%": ("/",),
    "+%": ("+",),
    "-%": ("-",),
    "*%": ("*",),
    "+=": ("-=",),
    "-=": ("+=",),
    "&": ("|", "^"),
    "^": ("|", "&"),
    ">>": ("<<",),
    "&&": ("||",),
    "||": ("&&",),
    "==>": ("&&", "||"),
}
_WORDS = {"true": "false", "false": "true", "forall": "exists", "..": "..=", "..=": ".."}

_OPERATOR = re.compile(rf"(?<= )(?:{'|'.join(map(re.escape, _OPERATORS))})(?= )")
_WORD = re.compile(r"\b(?:true|false|forall)\b|\.\.=?")
_CONSTANT = re.compile(r"(?<!\w)(?<!\w\.)(?:0x[0-9A-F]+|\d+)\b")
_BOUND = re.compile(r"\b[a-z_.]+\.len\(\)|(?<=\.\.)[a-z]\w*\b(?!\.)|(?<=\[)[a-z]\w*(?=\])")
_NEEDED_LINE = re.compile(r"\s*(?:$|(?:fn|be|lemma|let|var|enum|for|while)\b)")


@dataclass(frozen=True)
class Mutant:
    source: str
    change: str


def _variants(code: str) -> Iterator[str]:
    def replace(found: re.Match[str], text: str) -> str:
        return code[:found.start()] + text + code[found.end():]

    for found in _OPERATOR.finditer(code):
        yield from (replace(found, other) for other in _OPERATORS[found[0]])
    for found in _WORD.finditer(code):
        yield replace(found, _WORDS[found[0]])
    for found in _CONSTANT.finditer(code):
        yield from (replace(found, str(int(found[0], 0) + step)) for step in (-1, 1))
    for found in _BOUND.finditer(code):
        yield from (replace(found, f"({found[0]} {sign} 1)") for sign in "-+")
    if not _NEEDED_LINE.match(code) and re.fullmatch(r"[^{}]*(?:{[^{}]*}[^{}]*)*", code):
        yield ""


def of(source: str) -> list[Mutant]:
    """Each differs from `source` in one line. Some do not compile."""
    lines = source.split("\n")
    return [
        Mutant(
            "\n".join([*lines[:index], variant, *lines[index + 1:]]),
            f"line {index + 1} is `{variant.strip()}`, not `{line.strip()}`",
        )
        for index, line in enumerate(lines)
        for variant in _variants(line.partition("//")[0])
    ]
