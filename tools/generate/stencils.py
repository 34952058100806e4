"""Generates the built-in stencils: 512 x 512 PNGs in which black is cut out and white is card.

To regenerate them, with Debian's python3-numpy and python3-pil installed:

    /usr/bin/python3 tools/generate/stencils.py assets/stencils

Shapes are drawn on a card 100 units square, y down. Each could be cut from real card: no piece of it is an island.
"""
import argparse
from pathlib import Path
from typing import Callable, Sequence

import numpy as np
from PIL import Image, ImageDraw

SIZE, OVERSAMPLE = 512, 4
CUT, CARD = 0, 255
Point = tuple[float, float]


def curve(points: Sequence[Point]) -> list[Point]:
    """A chain of cubic Beziers: a start, then two controls and an end for each."""
    t = np.linspace(0, 1, 32)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3])
    return [(x, y) for i in range(0, len(points) - 1, 3) for x, y in weights @ np.array(points[i:i + 4])]


def mirrored(points: Sequence[Point]) -> list[Point]:
    return [(100 - x, y) for x, y in reversed(points)]


def polar(radius: float, degrees: float) -> Point:
    return 50 + radius * np.sin(np.radians(degrees)), 53 - radius * np.cos(np.radians(degrees))


class Card:
    def __init__(self) -> None:
        self.image = Image.new("L", (SIZE * OVERSAMPLE,) * 2, CARD)
        self.draw = ImageDraw.Draw(self.image)
        self.scale = SIZE * OVERSAMPLE / 100

    def shape(self, points: Sequence[Point], ink: int = CUT) -> None:
        self.draw.polygon([(x * self.scale, y * self.scale) for x, y in points], ink)

    def dot(self, centre: Point, radius: float, ink: int = CUT) -> None:
        x, y = centre
        self.draw.ellipse([value * self.scale for value in (x - radius, y - radius, x + radius, y + radius)], ink)

    def line(self, points: Sequence[Point], width: float, ink: int = CARD) -> None:
        """A round-ended stroke; by default a bridge of card."""
        for start, end in zip(points, points[1:]):
            for x, y in np.linspace(start, end, 2 + int(np.hypot(*np.subtract(end, start)) * 8)):
                self.dot((x, y), width / 2, ink)


def star(card: Card) -> None:
    card.shape([polar(14.5 if i % 2 else 36, 36 * i) for i in range(10)])
    for i in range(5):
        card.line([polar(0, 0), polar(18, 36 + 72 * i)], 1.8)


def arrow(card: Card) -> None:
    card.shape([(15, 39), (56, 39), (56, 24), (86, 50), (56, 76), (56, 61), (15, 61), (24, 50)])
    for x in (23, 34):
        card.line([(x - 1.6, 37), (x + 9, 50), (x - 1.6, 63)], 2.6)


def crown(card: Card) -> None:
    half = [(50, 30), (60, 52), (80, 36), (74, 67)]
    card.shape(half + mirrored(half))
    card.shape([(26, 70), (74, 70), (73, 78), (27, 78)])
    for centre in ((18, 31.5), (50, 24), (82, 31.5)):
        card.dot(centre, 4)
    card.shape([(50, 50), (54.5, 57), (50, 64), (45.5, 57)], CARD)
    card.line([(50, 62), (50, 68)], 1.8)


def bolt(card: Card) -> None:
    card.shape([(47, 14), (70, 14), (56, 41), (73, 41), (34, 87), (45, 54), (28, 54)])


def heart(card: Card) -> None:
    half = curve([(50, 34), (56, 16), (83, 18), (83, 41), (83, 58), (60, 68), (50, 82)])
    card.shape(half + mirrored(half))
    card.line(curve([(37, 29), (29, 28), (24, 34), (24, 41)]), 3)
    card.line([(24, 41), (15, 44)], 1.8)


def cat(card: Card) -> None:
    """Sitting, and looking at the painter."""
    head = curve([(44, 23), (46, 23), (48, 23), (50, 24), (52, 20), (55, 16), (58, 14), (60, 19), (60, 25), (59, 29),
                  (63, 40), (54, 46), (44, 46)])
    card.shape(head + [(88 - x, y) for x, y in reversed(head)])
    card.shape(curve([(34, 43), (29, 53), (33, 61), (35, 68), (36, 73), (36, 78), (35, 81), (30, 81), (30, 86),
                      (34, 86), (42, 86), (54, 86), (62, 86), (75, 80), (71, 64), (63, 56), (58, 51), (55, 48),
                      (54, 43)]))
    card.line(curve([(62, 83.5), (80, 86), (84, 74), (78, 63), (73, 54), (75, 46), (81, 46)]), 4.8, CUT)
    for side in (-1, 1):
        eye = curve([(3, 35), (4, 30), (8, 29.5), (11, 31), (10, 35.5), (6, 36.5), (3, 35)])
        card.shape([(44 + side * x, y) for x, y in eye], CARD)
        card.line([(44 + side * 6.8, 29.5), (44 + side * 6.8, 33.6)], 1.5, CUT)
        card.line([(44 + side * 10, 31.6), (44 + side * 17, 30)], 1.2)
        for rise in (-1.0, 2.5):
            card.line([(44 + side * 14, 38.5 + rise * 0.3), (44 + side * 24, 38.5 + rise)], 0.9, CUT)
    card.line(curve([(31, 44), (38, 50), (50, 50), (57, 44)]), 1.6)
    card.line(curve([(43, 66), (44, 73), (43, 80), (42, 87)]), 1.4)
    card.line(curve([(60, 66), (50, 67), (49, 78), (52, 87)]), 1.4)


def halftone(card: Card) -> None:
    """Dots that shrink away from the centre."""
    for row in range(-7, 8):
        for column in range(-7, 8):
            x, y = (column + row % 2 / 2) * 6.4, row * 6.4 * np.sqrt(0.75)
            radius = 2.7 * (1 - (np.hypot(x, y) / 39) ** 2)
            if radius > 0.45:
                card.dot((50 + x, 50 + y), radius)


STENCILS: tuple[Callable[[Card], None], ...] = (star, arrow, crown, bolt, heart, cat, halftone)


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate the built-in stencils.")
    parser.add_argument("folder", type=Path, help="where to write the PNG files")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for stencil in STENCILS:
        card = Card()
        stencil(card)
        card.image.reduce(OVERSAMPLE).save(folder / f"{stencil.__name__}.png", optimize=True)


if __name__ == "__main__":
    main()
