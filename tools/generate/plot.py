"""Plots frame time against ray count from the benchmark's figures:

    build/spraybake-cli bench --only frames --json | /usr/bin/python3 tools/generate/plot.py >docs/pictures/frames.svg
"""

import json
import math
import re
import sys
from html import escape

LEFT, RIGHT, TOP, BOTTOM = 70, 600, 50, 330
SERIES = {"plain loop": ("#c2410c", "live, every ray at every pixel"), "live": ("#7c3aed", "live, binned by tile"),
          "baked": ("#0369a1", "baked")}


def text(x: float, y: float, words: str, anchor: str = "middle", color: str = "#333") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{escape(words)}</text>'


def main() -> None:
    report = json.load(sys.stdin)
    points: dict[str, list[tuple[int, float]]] = {name: [] for name in SERIES}
    for name, figure in report["frames"].items():
        if found := re.fullmatch(r"([a-z ]+), (\d+) rays", name):
            points[found[1]].append((int(found[2]), figure["value"]))
    powers = [math.log10(ms) for series in points.values() for _, ms in series]
    low, high = math.floor(min(powers)), math.ceil(max(powers))

    def x_of(rays: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(rays) - 1) / 4

    def y_of(ms: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log10(ms) - low) / (high - low)

    print('<svg xmlns="http://www.w3.org/2000/svg" width="660" height="385" font-family="sans-serif" font-size="13">')
    print('<rect width="660" height="385" fill="#fff"/>')
    print(text(12, 24, f"Milliseconds a frame, on {report['renderer']}", "start"))
    for power in range(low, high + 1):
        y = y_of(10 ** power)
        print(f'<path d="M{LEFT} {y:.0f}H{RIGHT}" stroke="#ddd"/>', text(LEFT - 10, y + 4, f"{10 ** power:,}", "end"))
    for power in range(1, 6):
        print(text(x_of(10 ** power), BOTTOM + 20, f"{10 ** power:,}"))
    print(text((LEFT + RIGHT) / 2, BOTTOM + 42, "rays sprayed"))
    for name, (color, label) in SERIES.items():
        path = " ".join(f"{x_of(rays):.1f},{y_of(ms):.1f}" for rays, ms in points[name])
        print(f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="2.5"/>')
        rays, ms = points[name][-1]
        print(text(x_of(rays) + 8, y_of(ms) + 4, label, "start", color))
    print("</svg>")


if __name__ == "__main__":
    main()
