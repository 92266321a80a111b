"""Makes a text workload's input from a fixed seed. The arguments are WORKLOAD PATH BYTES."""

import random
import sys
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from pathlib import Path

VOCABULARY_SIZE = 50_000
ITEM_COUNT = 2_000
LETTERS = "eeeettaaooiinnsshhrrdlcumwfgypbvk" * 6 + "éü"

# So many lines are drawn, and then written again and again in new orders.
POOL_LINES = 100_000


def _words(draw: random.Random, count: int) -> list[str]:
    """The commonest come first, and tend to be short."""
    longest = [min(3 + rank.bit_length() // 2, 12) for rank in range(count)]
    return ["".join(draw.choices(LETTERS, k=draw.randint(most // 2, most))) for most in longest]


def _prose(draw: random.Random) -> Iterator[str]:
    """Words are as frequent as Zipf's law has them, and each line starts with a capital."""
    words = _words(draw, VOCABULARY_SIZE)
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY_SIZE + 1)))
    while True:
        chosen = draw.choices(words, cum_weights=weights, k=draw.randint(0, 24))
        yield " ".join(chosen).capitalize()


def _orders(draw: random.Random) -> Iterator[str]:
    items = _words(draw, ITEM_COUNT)
    while True:
        order, price = draw.randrange(10**9), draw.randrange(100_000) / 100
        yield f"{order},{draw.choice(items)},{draw.randint(1, 200)},{price:.2f}"


LINES: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "word_count": _prose,
    "column_totals": _orders,
}


def write(workload_name: str, path: Path, size: int) -> None:
    """Writes whole lines, until there are at least `size` bytes."""
    draw = random.Random(1)
    pool = [f"{line}\n".encode() for line in islice(LINES[workload_name](draw), POOL_LINES)]
    with path.open("wb") as file:
        while file.tell() < size:
            file.writelines(draw.choices(pool, k=1000))


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
