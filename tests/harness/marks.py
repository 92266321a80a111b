"""Reads what a Withy program's comments say it must do. docs/testing.md lists the marks."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from harness import Failure

_NAMES = "expect error panic panic-anywhere flags args env stdin stat max-rss full".split()
_VERDICT_NAMES = ["refuted", "unproved", "not-proved"]
_MARK = re.compile(rf"// ({'|'.join(_NAMES + _VERDICT_NAMES)}):(?: |$)")


@dataclass(frozen=True)
class Panic:
    word: str
    line: int | None


@dataclass(frozen=True)
class FailedProof:
    verdict: str  # the mark's name
    kind: str
    line: int


@dataclass(frozen=True)
class StatBound:
    key: str
    relation: str
    number: int

    def allows(self, value: int) -> bool:
        if self.relation == "<=":
            return value <= self.number
        return value >= self.number if self.relation == ">=" else value == self.number


@dataclass(frozen=True)
class FullSize:
    arguments: list[str]
    last_line: str


@dataclass
class Marks:
    output: list[str] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)  # a word for each line
    panics: list[Panic] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    stdin: str = ""
    stats: list[StatBound] = field(default_factory=list)
    max_rss_bytes: int | None = None
    full: FullSize | None = None
    is_heavy: bool = False
    verifies: bool = False
    failed_proofs: list[FailedProof] = field(default_factory=list)
    # These are read from the code, not from a mark.
    forks: bool = False
    spawns: bool = False

    @property
    def is_only_proof(self) -> bool:
        return self.verifies and not self.output and not self.panics


def _parts(pattern: str, text: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, text)
    if not match:
        raise Failure(f"cannot understand the mark `{text}`")
    return match.groups()


def _add(marks: Marks, name: str, text: str, line: int) -> None:
    match name:
        case "expect":
            marks.output.append(text)
        case "error":
            marks.errors[line] = text
        case "panic" | "panic-anywhere":
            marks.panics.append(Panic(text, line if name == "panic" else None))
        case "refuted" | "unproved" | "not-proved":
            marks.failed_proofs.append(FailedProof(name, text.strip(), line))
        case "flags":
            marks.flags += shlex.split(text)
        case "args":
            marks.arguments += shlex.split(text)
        case "env":
            for setting in shlex.split(text):
                variable, value = _parts(r"(\w+)=(.*)", setting)
                marks.variables[variable] = value
        case "stdin":
            marks.stdin += text + "\n"
        case "stat":
            key, relation, number = _parts(r"(\w+) ([=<>]=) (\d+)", text)
            marks.stats.append(StatBound(key, relation, int(number)))
        case "max-rss":
            number, unit = _parts(r"(\d+)([MG])", text)
            marks.max_rss_bytes = int(number) * (2**20 if unit == "M" else 2**30)
        case "full":
            arguments, last_line = _parts(r"(.*?) => (.*)", text)
            marks.full = FullSize(shlex.split(arguments), last_line)


def read(path: Path) -> Marks:
    marks = Marks()
    source = path.read_bytes().decode("utf-8-sig", errors="replace")
    for number, line in enumerate(re.split(r"\r?\n", source), start=1):
        marks.is_heavy |= line == "// heavy"
        marks.verifies |= line == "// verify"
        marks.forks |= bool(re.search(r"\bfork\(|\.par_\w+\(", line))
        marks.spawns |= bool(re.search(r"\bspawn [A-Z]|\bCommand\(", line))
        if found := _MARK.search(line):
            _add(marks, found[1], line[found.end():], number)
    if marks.failed_proofs and not marks.verifies:
        raise Failure(f"{path.name} marks a verdict, but has no line `// verify`")
    return marks


def strip(text: str) -> str:
    """Removes the marks from source lines that a report quotes: they hold the expected words."""
    return re.sub(_MARK.pattern + ".*", "", text, flags=re.MULTILINE)
