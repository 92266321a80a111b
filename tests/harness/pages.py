"""Generates a web page, and the command that turns it into text with w3m."""

import random
from pathlib import Path

SYLLABLES = "wil low o sier with y bas ket reed weave rod stake bor der pith sap ré".split()


def _words(chance: random.Random, count: int) -> str:
    words = ("".join(chance.choices(SYLLABLES, k=chance.randint(1, 3))) for _ in range(count))
    return " ".join(words)


def _paragraph(chance: random.Random, section: int) -> str:
    link = f'<a href="#s{chance.randint(0, section)}">{_words(chance, 2)}</a>'
    bold = f"<b>{_words(chance, 3)}</b>"
    return f"<p>{_words(chance, 40)} {link} &amp; {bold} {_words(chance, 30)}.</p>"


def _table(chance: random.Random) -> str:
    rows = ("".join(f"<td>{_words(chance, 3)}</td>" for _ in range(4)) for _ in range(5))
    return f"<table border=1>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _section(chance: random.Random, number: int) -> str:
    parts = [f'<h2 id="s{number}">{number}. {_words(chance, 4)}</h2>']
    parts += [_paragraph(chance, number) for _ in range(4)]
    parts += ["<ul>", *(f"<li>{_words(chance, 8)}</li>" for _ in range(4)), "</ul>"]
    parts += [_table(chance), f"<pre>{_words(chance, 6)}\n  {_words(chance, 6)}</pre>"]
    return "\n".join(parts) + "\n"


def write(path: Path, size: int) -> None:
    """Always the same page, of at least `size` bytes: prose, links, lists and tables."""
    chance = random.Random(1)
    with path.open("wb") as page:
        page.write(b"<html><head><title>Withy</title></head><body>\n")
        number = 0
        while page.tell() < size:
            page.write(_section(chance, number).encode())
            number += 1
        page.write(b"</body></html>\n")


def dump_command(page: Path) -> list[str | Path]:
    return ["w3m", "-dump", "-cols", "80", "-I", "UTF-8", "-O", "UTF-8", page]
