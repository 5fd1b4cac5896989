#!/usr/bin/env python3
"""Draws the kernels' ratios, from the JSON files that run.py writes, as SVG on standard output."""

import argparse
import json
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

LABELS, PANEL, ROW, TOP = 140, 260, 18, 56
OCTAVES = 3
"""A panel spans this many doublings on each side of 1."""


def text(x: float, y: float, content: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(content)}</text>'


def panel(left: int, title: str, names: list[str], ratios: dict[str, float]) -> Iterator[str]:
    def place(ratio: float) -> float:
        return left + PANEL / 2 + max(-OCTAVES, min(OCTAVES, math.log2(ratio))) * (PANEL / 2 - 36) / OCTAVES

    yield text(place(1), 20, title, "middle")
    for tick in (0.25, 0.5, 1, 2, 4):
        shade = "#555" if tick == 1 else "#ddd"
        yield f'<path d="M{place(tick):.0f} {TOP - 6}v{ROW * len(names) + 6}" stroke="{shade}"/>'
        yield text(place(tick), TOP - 12, f"{tick:g}", "middle")
    for name, ratio in ratios.items():
        y, wins = TOP + ROW * names.index(name), ratio >= 1
        colour = "#2a6fb0" if wins else "#d1622b"
        yield f'<path d="M{place(1):.1f} {y + ROW / 2}H{place(ratio):.1f}" stroke="{colour}" stroke-width="{ROW - 6}"/>'
        yield text(place(ratio) + (4 if wins else -4), y + 13, f"{ratio:.2f}", "start" if wins else "end")


def chart(panels: dict[str, dict[str, float]]) -> Iterator[str]:
    names = list(dict.fromkeys(name for ratios in panels.values() for name in ratios))
    size = f'width="{LABELS + PANEL * len(panels)}" height="{TOP + ROW * len(names) + 10}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    yield f'<rect {size} fill="white"/>'
    for index, name in enumerate(names):
        yield text(LABELS - 8, TOP + ROW * index + 13, name, "end")
    for index, (title, ratios) in enumerate(panels.items()):
        yield from panel(LABELS + PANEL * index, title, names, ratios)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    panels: dict[str, dict[str, float]] = {}
    for file in parser.parse_args().files:
        for row in json.loads(file.read_text())["results"]:
            if row["group"] == "kernels" and row["ratio"]:
                title = f"Falx on {row['device']}: speed over {row['peer_name']}'s"
                panels.setdefault(title, {})[row["name"]] = row["ratio"]
    print("\n".join(chart(panels)))


if __name__ == "__main__":
    main()
