#!/usr/bin/env python3
"""Counts with callgrind what side tables cost the objects that are not in them.

Usage: funnel_cost.py CLIENT CLIENT_WITHOUT_FUNNEL
"""

import re
import subprocess
import sys
from dataclasses import dataclass

MOST_INSTRUCTIONS_PER_MOVE = 5
MOST_SLOWDOWN_PERCENT = 0.1


@dataclass
class Count:
    instructions: int
    moves: int
    slow_moves: int


def count(*command: str) -> Count:
    callgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
    ran = subprocess.run([*callgrind, *command], capture_output=True, text=True, check=True)
    (instructions,) = re.findall(r"Collected : (\d+)", ran.stderr)
    moves, slow_moves = ran.stdout.split()
    return Count(int(instructions), int(moves), int(slow_moves))


def main(client: str, client_without_funnel: str) -> int:
    bare = count(client_without_funnel)
    plain = count(client)
    with_entry = count(client, "entry")
    assert plain.slow_moves == 0 and with_entry.slow_moves > 0, "only an owner takes the slow path"

    # Stale stack words pin a few objects, and not the same ones in each run.
    per_move = round(plain.instructions / plain.moves - bare.instructions / bare.moves, 1)
    slowdown = 100 * (with_entry.instructions / plain.instructions - 1)
    print(f"{plain.moves} moves in {plain.instructions} instructions")
    print(f"the funnel: {per_move} instructions a move (at most {MOST_INSTRUCTIONS_PER_MOVE})")
    print(f"one entry: {slowdown:.4f}% more instructions (under {MOST_SLOWDOWN_PERCENT}%)")
    is_cheap = per_move <= MOST_INSTRUCTIONS_PER_MOVE and slowdown < MOST_SLOWDOWN_PERCENT
    return 0 if is_cheap else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
