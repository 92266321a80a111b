#!/usr/bin/env python3
"""Writes a seeded Withy program of a given length: large_program.py FOLDER LINES.

Each part declares a few types and the functions that use them, with arithmetic that differs from
part to part. `main` reaches all of it.
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path

LINES_PER_MODULE = 1000
NOUNS = ("order", "shelf", "route", "frame", "token", "batch", "score", "layer", "claim", "grade")


class Part:
    """Gives the names and the expressions of one part."""

    def __init__(self, number: int, chance: random.Random) -> None:
        self.chance = chance
        self.name = f"{chance.choice(NOUNS)}{number}"
        self.type = self.name.capitalize()

    def number(self, *names: str, depth: int = 2) -> str:
        """An `Int` that cannot overflow."""
        chance = self.chance
        if depth == 0:
            return chance.choice([*names, *names, str(chance.randint(1, 99))])
        left, right = (self.number(*names, depth=chance.randrange(depth)) for _ in range(2))
        operator = chance.choice(("+%", "-%", "*%", "^", "&", "|"))
        first = chance.choice(names)
        return chance.choice(
            (
                f"({left} {operator} {right})",
                f"({first} % {chance.randint(2, 50)} +% {right})",
                f"{first}.max({right})",
                f"(if {first} < {right} {{ {left} }} else {{ {chance.randint(0, 9)} }})",
            )
        )


def records(part: Part) -> str:
    return f"""
struct {part.type} {{
  label: String
  count: Int = 0
  history: Array[Int] = []
  invariant self.count >= 0

  fn add(inout self, amount: Int)
    requires amount >= 0
  {{
    self.count += amount
    self.history.push({part.number("amount", "self.count")})
  }}

  fn summary(self) -> String {{ "${{self.label}}: ${{self.count:>6}} in ${{self.history.len()}}" }}
}}

pub fn {part.name}(seed: Int) -> Int {{
  var record = {part.type}(label: "{part.name}")
  for i in 0..{part.chance.randint(2, 9)} {{
    record.add(({part.number("i", "seed")} ^ i) & 255)
  }}
  record.summary().len() + seed % 7
}}
"""


def trees(part: Part) -> str:
    tree, evaluate = part.type, f"evaluate_{part.name}"
    return f"""
enum {tree} {{
  Number(Int)
  Negate({tree})
  Combine(left: {tree}, right: {tree})
}}

fn {evaluate}(tree: {tree}) -> Int {{
  match tree {{
    Number(n) if n < 0 => {part.number("n")}
    Number(n) => n
    Negate(Negate(inner)) => {evaluate}(inner)
    Negate(inner) => 0 -% {evaluate}(inner)
    Combine(left, right) => {{
      let (a, b) = ({evaluate}(left), {evaluate}(right))
      {part.number("a", "b")} +% a +% b
    }}
  }}
}}

pub fn {part.name}(seed: Int) -> Int {{
  let leaf = {tree}.Number({part.number("seed")} ^ seed)
  {evaluate}({tree}.Combine(leaf, {tree}.Negate(leaf)))
}}
"""


def pipelines(part: Part) -> str:
    return f"""
fn best_of_{part.name}[T: Ord](items: Array[T], fallback: T) -> T {{
  items.iter().max().unwrap_or(fallback)
}}

pub fn {part.name}(seed: Int) -> Int {{
  let values = (0..{part.chance.randint(5, 40)})
    .iter()
    .map(|n| {part.number("n", "seed")} ^ n)
    .filter(|n| n % {part.chance.randint(2, 5)} != 0)
    .collect()
  var counts = Map[Int, Int]()
  for value in values {{
    counts[value & 7, default: 0] += 1
  }}
  best_of_{part.name}(values, seed) +% counts.len()
}}
"""


def objects(part: Part) -> str:
    trait = f"{part.type}Weight"
    return f"""
trait {trait} {{
  fn weight(self) -> Int
  fn is_heavy(self) -> Bool {{ self.weight() > {part.chance.randint(10, 500)} }}
}}

struct {part.type}Box: {trait} {{
  width: Int
  height: Int
  fn weight(self) -> Int {{ {part.number("self.width", "self.height")} }}
}}

class {part.type}Link: {trait} {{
  own: Int
  next: Option[{part.type}Link] = None
  fn weight(self) -> Int {{
    if let Some(next) = self.next {{ next.weight() +% self.own }} else {{ self.own }}
  }}
}}

pub fn {part.name}(seed: Int) -> Int {{
  let link = {part.type}Link(own: seed, next: Some({part.type}Link(own: 3)))
  let all: Array[{trait}] = [{part.type}Box(seed, 2), link]
  var heavy = 0
  for item in all {{
    if item.is_heavy() {{ heavy += 1 }}
  }}
  heavy
}}
"""


def parsers(part: Part) -> str:
    return f"""
/// Reads `KEY=NUMBER`.
fn parse_{part.name}(line: String) -> Result[(String, Int), Error] {{
  let Some((key, digits)) = line.split_once("=") else {{
    return Err(Error("no `=` in ${{line}}"))
  }}
  let value = Int.parse(digits.trim())?
  Ok((key, {part.number("value")} ^ value))
}}

pub fn {part.name}(seed: Int) -> Int {{
  match parse_{part.name}("{part.name}= ${{seed}}") {{
    Ok((key, value)) => value +% key.len()
    Err(_) => -1
  }}
}}
"""


def loops(part: Part) -> str:
    steps = "\n".join(
        f"    {name} = {part.number('low', 'high', 'cells[i]', depth=3)}"
        for name in part.chance.choices(("low", "high", "cells[i]"), k=part.chance.randint(3, 9))
    )
    return f"""
const {part.name.upper()}_SIZE: Int = {part.chance.randint(4, 64)}

pub fn {part.name}(seed: Int) -> Int {{
  var cells = Array.filled({part.name.upper()}_SIZE, seed)
  var (low, high) = (0, seed)
  var i = 0
  while i < cells.len() {{
{steps}
    cells[i] = cells[i] ^ low
    low = low ^ high
    high = high +% 1
    i += 1
  }}
  low +% high +% cells[0]
}}
"""


KINDS: tuple[Callable[[Part], str], ...] = (records, trees, pipelines, objects, parsers, loops)


def module_text(chance: random.Random) -> str:
    parts: list[str] = []
    calls: list[str] = []
    length = 0
    while length < LINES_PER_MODULE:
        part = Part(len(parts), chance)
        parts.append(chance.choice(KINDS)(part))
        calls.append(f"  total = total ^ {part.name}(total & 1023)\n")
        length += parts[-1].count("\n") + 1
    entry = f"\npub fn run(seed: Int) -> Int {{\n  var total = seed\n{''.join(calls)}  total\n}}\n"
    return "".join(parts) + entry


def write(folder: Path, lines: int) -> None:
    chance = random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    modules = [f"part{index}" for index in range(lines // LINES_PER_MODULE)]
    for module in modules:
        (folder / f"{module}.wy").write_text(module_text(chance))
    imports = "".join(f"import {module}\n" for module in modules)
    calls = "".join(f"  total = {module}.run(total)\n" for module in modules)
    main = f"{imports}\nfn main() {{\n  var total = args().len()\n{calls}  print(total)\n}}\n"
    (folder / "main.wy").write_text(main)


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]))
