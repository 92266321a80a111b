"""std.json and Python's json accept the same seeded documents, and read the same values."""

import json
import random
import struct

from harness.command import CommandTest

ECHO = """\
import std.fs
import std.json

fn main() -> Result[(), Error] {
  for document in fs.read_text("documents")?.split('\\u{1e}') {
    print(json.parse(document).map(|value| "${value}").unwrap_or("refused"))
  }
  Ok(())
}
"""

SEPARATOR = "\x1e"
NOISE = '{}[],:"\\u0123456789dDeE.+- \t\n\x00/bfnrté'


def random_text(chance: random.Random) -> str:
    alphabet = 'ab"\\/\b\f\n\x00\x1f\x7fé\u2028\uffff😀'
    return "".join(chance.choices(alphabet, k=chance.randrange(4)))


def random_value(chance: random.Random, depth: int) -> object:
    kind = chance.randrange(8 if depth else 5)
    if kind == 0:
        return chance.choice([None, True, False])
    if kind == 1:
        return chance.randrange(-(2**65), 2**65) >> chance.randrange(66)
    if kind == 2:
        return struct.unpack("d", chance.randbytes(8))[0]
    if kind == 3:
        return round(chance.uniform(-1000, 1000), chance.randrange(14))
    if kind == 4:
        return random_text(chance)
    children = [random_value(chance, depth - 1) for _ in range(chance.randrange(5))]
    if kind == 5:
        return children
    return {chance.choice(["a", "b", "c", random_text(chance)]): child for child in children}


def random_document(chance: random.Random) -> str:
    value = random_value(chance, 3)
    text = json.dumps(value, ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, 1]))
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(text) + 1)
        rest = at + chance.randrange(2)
        text = text[:at] + chance.choice(["", *NOISE]) + text[rest:]
    return text


def read_integer(digits: str) -> float:
    return int(digits) if -(2**63) <= int(digits) < 2**63 else float(digits)


def normal_form(document: str) -> str:
    """Python also takes NaN, infinity and lone surrogates, which the first two steps refuse."""
    try:
        every_pair = json.loads(document, object_pairs_hook=list)
        json.dumps(every_pair, allow_nan=False, ensure_ascii=False).encode()
        return json.dumps(json.loads(document, parse_int=read_integer))
    except ValueError:
        return "refused"


class JsonPeerTest(CommandTest):
    def test_verdicts_and_values_agree(self) -> None:
        chance = random.Random(1)
        documents = [random_document(chance) for _ in range(10_000)]
        (self.folder / "documents").write_bytes(SEPARATOR.join(documents).encode())
        self.write("main.wy", ECHO)
        ran = self.withy("run", "main.wy")
        ran.expect_status(0)
        answers = ran.stdout.split("\n")[:-1]
        for document, answer in zip(documents, answers, strict=True):
            echoed = answer if answer == "refused" else json.dumps(json.loads(answer))
            self.assertEqual(echoed, normal_form(document), repr(document))
        self.assertTrue(2000 < answers.count("refused") < 8000)
