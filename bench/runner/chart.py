"""Draws the compute workloads' time ratios as an SVG chart, with gnuplot."""

import math
from pathlib import Path

from harness import ROOT, process
from runner.compute import Comparison
from runner.compute_report import mean

# Mid tones on a clear background can be read on light pages and on dark ones.
INK = "#7d8590"
MARKERS = {"C": ("#2f81f7", 7), "OCaml": ("#e8760c", 5), "Go": ("#1fa37a", 9)}
ROW_PIXELS = 26
MARGIN_PIXELS = 110


def _script(ratios: dict[str, list[float]], peers: list[str]) -> str:
    values = [value for row in ratios.values() for value in row]
    lowest = min(-1, math.floor(math.log2(min(values))))
    highest = max(1, math.ceil(math.log2(max(values))))
    ticks = (f"'{2**n if n >= 0 else f'1/{2**-n}'}' {2.0**n}" for n in range(lowest, highest + 1))
    data = (f'"{name}" ' + " ".join(f"{x:.3f}" for x in row) for name, row in ratios.items())
    # Each peer sits at its own height in the row, so that equal ratios do not hide each other.
    plots = (
        f"$ratios using {2 + i}:($0 + {(i - (len(peers) - 1) / 2) * 0.2:.1f}) title '{peer}' "
        f"with points pointtype {MARKERS[peer][1]} linecolor '{MARKERS[peer][0]}'"
        for i, peer in enumerate(peers)
    )
    names = (f"'{name}' {i}" for i, name in enumerate(ratios))
    height = MARGIN_PIXELS + ROW_PIXELS * len(ratios)
    lines = [
        f"set terminal svg size 720,{height} font 'sans-serif,14' noenhanced",
        "$ratios << END", *data, "END",
        f"set border 1 linecolor '{INK}'",
        "set logscale x 2",
        f"set xrange [{2.0**lowest}:{2.0**highest}]",
        f"set yrange [{len(ratios) - 0.4}:-0.6]",
        f"set xtics ({', '.join(ticks)}) nomirror out textcolor '{INK}'",
        f"set ytics ({', '.join(names)}) scale 0 textcolor '{INK}'",
        f"set grid ytics linetype 1 linewidth 0.3 linecolor '{INK}'",
        f"set arrow from 1, graph 0 to 1, graph 1 nohead linecolor '{INK}'",
        "set xlabel 'Time in Withy over time in the other language. Left of 1, Withy is faster.' "
        f"textcolor '{INK}'",
        f"set key above reverse Left samplen 1 textcolor '{INK}'",
        "set pointsize 0.9",
        f"plot {', '.join(plots)}",
    ]
    return "\n".join(lines) + "\n"


def write(rows: list[Comparison], path: Path) -> None:
    peers = list(rows[0].peers)
    ordered = sorted(rows, key=lambda row: row.time_ratio("C"))
    ratios = {row.name: [row.time_ratio(peer) for peer in peers] for row in ordered}
    ratios["Geometric mean"] = [mean(rows, Comparison.time_ratio, peer) for peer in peers]
    drawn = process.run(["gnuplot", "--default-settings"], ROOT, stdin=_script(ratios, peers))
    path.write_text(drawn.expect_status(0).stdout)
