"""Draws the pages of the blackbook that the projector opens on: three alphabets, and some outlines.

To regenerate them, with Debian's python3-numpy and python3-pil installed:

    /usr/bin/python3 -m tools.generate.blackbook assets/blackbook

An alphabet's page is a grid of 7 by 4 square cells, from A to Z. It is clear round each letter, so that the game can
cut the letters out and set a word in them. Shapes are distance fields, in units of a tenth of a letter's height, y up.
"""
import argparse
from pathlib import Path
from typing import Callable

import numpy as np
from PIL import Image

from .modelling.noise import Array

CELL, COLUMNS, ROWS = 256, 7, 4  # as in game/session/lettering.c
UNIT = 13.5  # pixels
INK, SHADE, PAPER = 0.07, 0.55, 1.0

# Each letter's strokes. A point is two digits, x and y, where "a" stands for 10.
LETTERS = {
    "A": "00 07 2a 4a 67 60, 03 63", "B": "00 0a, 0a 5a 68 56 25, 25 55 63 51 40 00",
    "C": "69 5a 1a 08 02 10 50 61", "D": "00 0a, 0a 4a 67 63 40 00",
    "E": "6a 0a, 0a 00, 00 60, 05 45", "F": "6a 0a, 0a 00, 05 45",
    "G": "6a 1a 08 02 10 50 61 64, 64 44", "H": "00 0a, 60 6a, 05 65",
    "I": "20 2a, 0a 4a, 00 40", "J": "3a 6a, 6a 62 50 10 02 03",
    "K": "00 0a, 6a 57 25 05, 25 54 60", "L": "0a 00, 00 60",
    "M": "00 0a, 0a 45, 45 8a, 8a 80", "N": "00 0a, 0a 60, 60 6a",
    "O": "3a 1a 08 02 10 50 62 68 5a 3a", "P": "00 0a, 0a 5a 68 66 54 04",
    "Q": "3a 1a 08 02 10 50 62 68 5a 3a, 43 80", "R": "00 0a, 0a 5a 68 67 55 05, 35 63 70",
    "S": "69 5a 1a 08 07 15 55 63 62 50 10 01", "T": "0a 8a, 4a 40",
    "U": "0a 02 10 50 62 6a", "V": "0a 30, 30 40, 40 7a",
    "W": "0a 00, 00 45, 45 80, 80 8a", "X": "0a 70, 00 7a",
    "Y": "0a 07 25 45 67 6a, 35 30", "Z": "0a 6a, 6a 00, 00 60",
}


def strokes(letter: str) -> list[Array]:
    return [np.array([[int(digit, 16) for digit in point] for point in stroke.split()], float)
            for stroke in LETTERS[letter].split(",")]


def rounded(points: Array) -> Array:
    """Cuts each corner off, three times over."""
    for _ in range(3):
        cut = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1)
        points = np.vstack([points[:1], cut.reshape(-1, 2), points[-1:]])
    return points


def to_line(at: Array, points: Array, radii: object = 0.0) -> Array:
    """The distance to a line whose half-width runs through `radii`."""
    given = np.atleast_1d(np.asarray(radii, float))
    widths = np.interp(np.linspace(0, 1, len(points)), np.linspace(0, 1, len(given)), given)
    nearest = np.full(at.shape[:2], 1e3)
    for a, b, start, end in zip(points, points[1:], widths, widths[1:]):
        share = np.clip((at - a) @ (b - a) / ((b - a) @ (b - a) + 1e-9), 0, 1)
        apart = np.linalg.norm(at - a - share[..., None] * (b - a), axis=2)
        nearest = np.minimum(nearest, apart - start - share * (end - start))
    return nearest


def to_polygon(at: Array, corners: object) -> Array:
    """Below 0 inside."""
    points = np.asarray(corners, float)
    points = np.vstack([points, points[:1]])
    inside = np.zeros(at.shape[:2], bool)
    for a, b in zip(points, points[1:]):
        crosses = (a[1] > at[..., 1]) != (b[1] > at[..., 1])
        inside ^= crosses & (at[..., 0] < a[0] + (at[..., 1] - a[1]) * (b[0] - a[0]) / (b[1] - a[1] + 1e-9))
    return to_line(at, points) * np.where(inside, -1, 1)


def to_disc(at: Array, x: float, y: float, radius: float) -> Array:
    return np.linalg.norm(at - (x, y), axis=2) - radius


def turned(at: Array, x: float, y: float, degrees: float = 0, size: float = 1) -> Array:
    """The same points, as seen from a shape that is put at x, y."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (at - (x, y)) @ np.array([[cos, -sin], [sin, cos]]) / size


class Page:
    """Grey with alpha. `at` has each pixel's place, from the page's middle."""

    def __init__(self, width: int, height: int, unit: float) -> None:
        rows, columns = np.indices((height, width))
        self.at: Array = np.dstack([columns - width / 2, height / 2 - rows]) / unit
        self.unit, self.grey, self.alpha = unit, np.zeros((height, width)), np.zeros((height, width))

    def fill(self, distance: Array, grey: float) -> None:
        cover = np.clip(0.5 - distance * self.unit, 0, 1)
        self.grey, self.alpha = self.grey + (grey - self.grey) * cover, self.alpha + (1 - self.alpha) * cover

    def outline(self, distance: Array, width: float = 0.36, grey: float = PAPER) -> None:
        self.fill(distance - width, INK)
        self.fill(distance, grey)

    def solid(self, distance: Array, depth: float, grey: float) -> None:
        """With sides that run back, down and to the right."""
        steps = range(round(depth * self.unit))
        self.outline(np.min([np.roll(distance, (k, k * 3 // 4), (0, 1)) for k in steps], axis=0), grey=grey)
        self.outline(distance)

    def pixels(self) -> Array:
        return np.dstack([np.where(self.alpha > 0, self.grey / np.maximum(self.alpha, 1e-6), PAPER), self.alpha])


def centred(at: Array, letter: str) -> Array:
    return at + (max(stroke[:, 0].max() for stroke in strokes(letter)) / 2, 5)


def bubble(page: Page, at: Array, letter: str) -> None:
    """A throw-up's letter: blown up until its holes are slits, and fatter at the top."""
    at = centred(at * (1 + 0.022 * (at[..., ::-1] / 3) ** 2 - 0.016 * at[..., 1:] * (1, 0)), letter)
    distance = np.min([to_line(at, rounded(stroke), 2.1) for stroke in strokes(letter)], axis=0)
    page.solid(distance, 0.6, INK)
    # A shine, inside the upper left of its edge.
    rise, run = np.gradient(distance)
    lit = (-rise - run) * page.unit > 1.25
    page.fill(np.where(lit & (at[..., 1] > 6), np.abs(distance + 0.75) - 0.13, 1), SHADE)


def block(page: Page, at: Array, letter: str) -> None:
    """Straight bars with square ends, in 3D."""
    at, half = centred(at - (-0.5, 0.6) - at[..., 1:] * (0.1, 0), letter), 1.55
    right = max(stroke[:, 0].max() for stroke in strokes(letter))
    distance = np.full(at.shape[:2], 1e3)
    for stroke in strokes(letter):
        ways = np.diff(stroke, axis=0) / np.linalg.norm(np.diff(stroke, axis=0), axis=1, keepdims=True)
        # How far each bar runs past a point: to the mitre at a bend, and out to the frame at the top and the foot.
        past = [half if way[0] * way[1] == 0 or end[1] in (0, 10) else 0.65
                for end, way in ((stroke[0], ways[0]), (stroke[-1], ways[-1]))]
        past[1:1] = half * np.tan(np.arccos(np.clip((ways[:-1] * ways[1:]).sum(axis=1), -1, 1)) / 2)
        for a, b, way, before, after in zip(stroke, stroke[1:], ways, past, past[1:]):
            aside = np.abs((at - a) @ (way[1], -way[0]))
            distance = np.minimum(distance, np.max([aside - half, (a - at) @ way - before, (at - b) @ way - after],
                                                   axis=0))
    frame = np.maximum(np.abs(at[..., 0] - right / 2) - right / 2, np.abs(at[..., 1] - 5) - 5) - half
    page.solid(np.maximum(distance, frame), 1.7, SHADE)


def handstyle(page: Page, at: Array, letter: str) -> None:
    """A chisel marker's letter: tall and leaning, with strokes that bow and run past their ends."""
    at = centred((at - at[..., 1:] * (0.24, 0) - 0.1 * at[..., :1] * (0, 1)) / (0.92, 1.2), letter)
    for stroke in strokes(letter):
        if len(stroke) == 2:
            way = stroke[1] - stroke[0]
            stroke = np.array([stroke[0] - 0.09 * way, stroke.mean(axis=0) + 0.09 * np.array([-way[1], way[0]]),
                               stroke[1] + 0.09 * way])
        for slide in np.linspace(-1, 1, 7):
            page.fill(to_line(at - slide * np.array([0.48, 0.26]), rounded(stroke), (0.12, 0.2, 0.2, 0.1)), INK)


Style = Callable[[Page, Array, str], None]


def alphabet(style: Style) -> Array:
    sheet = np.zeros((ROWS * CELL, COLUMNS * CELL, 2)) + (PAPER, 0)
    for index, letter in enumerate(LETTERS):
        page, (row, column) = Page(CELL, CELL, UNIT), divmod(index, COLUMNS)
        style(page, page.at, letter)
        sheet[row * CELL:(row + 1) * CELL, column * CELL:(column + 1) * CELL] = page.pixels()
    return sheet


def sparkle(page: Page, x: float, y: float, size: float) -> None:
    turns = np.arange(8) * np.pi / 4
    star = np.column_stack([np.cos(turns), np.sin(turns)]) * np.tile([[1], [0.24]], (4, 1))
    page.outline(to_polygon(page.at, size * star + (x, y)), 0.25)


def arrow(page: Page, path: object, width: float) -> Array:
    points = rounded(np.asarray(path, float))
    way = (points[-1] - points[-4]) / np.linalg.norm(points[-1] - points[-4])
    axes = np.array([way, (-way[1], way[0])])
    head = points[-1] + width * np.array([[-0.7, 2.3], [3.4, 0], [-0.7, -2.3], [0, 0]]) @ axes
    return np.minimum(to_line(page.at, points, (0.6 * width, width * 0.85)), to_polygon(page.at, head))


def king() -> Array:
    page = Page(1400, 800, 25)
    turns = np.linspace(0, 2 * np.pi, 15)[:-1]
    puffs = [to_disc(page.at, 20.5 * np.cos(turn), 6.3 * np.sin(turn) - 2, 4.4 + np.sin(5 * turn)) for turn in turns]
    drips = [to_line(page.at, np.array([[x, -9], [x, end]]), (0.4, 0.65))
             for x, end in ((-15, -14.2), (3, -14.8), (14, -13.5))]
    page.outline(np.min([*puffs, *drips, to_line(page.at, np.array([[-16, -2], [16, -2]]), 6)], axis=0), 0.22)
    for letter, x, y, degrees in (("G", 14.2, -2.4, -7), ("N", 4, -1.6, 4), ("I", -5.2, -2.6, -4),
                                  ("K", -14.4, -1.8, 8)):
        bubble(page, turned(page.at, x, y, degrees, 1.08), letter)
    crown = turned(page.at, -16.5, 7.4, 16)
    tips = ((-5, 5), (0, 6.4), (5, 5))
    shape = to_polygon(crown, [(-3.6, 0), tips[0], (-1.8, 2.8), tips[1], (1.8, 2.8), tips[2], (3.6, 0)])
    page.solid(np.min([shape, *(to_disc(crown, *tip, 0.7) for tip in tips)], axis=0), 0.5, INK)
    sparkle(page, 20, 5, 3.2)
    return page.pixels()


def fresh() -> Array:
    page = Page(1400, 800, 20)
    page.solid(arrow(page, [(14, -6), (4, -13), (-16, -13), (-26, -9)], 1.4), 1.2, SHADE)
    page.solid(arrow(page, [(-12, 6), (-4, 13), (14, 12), (24, 13)], 1.4), 1.2, SHADE)
    for index, letter in reversed(list(enumerate("FRESH"))):
        block(page, turned(page.at, 11.4 * (index - 2), (0.8, -0.6)[index % 2], (5, -3, 3, -4, 2)[index], 1.2), letter)
    for x, y, size in ((-27, 8.6, 3.4), (27.5, -6, 2.6)):
        sparkle(page, x, y, size)
    return page.pixels()


def character() -> Array:
    """A spray can with a grin."""
    page = Page(1400, 800, 22)
    puffs = ((8, 12.5, 2), (12, 12, 3.4), (17, 13, 4), (22, 10.5, 4.2), (16.5, 8, 3.6))
    page.outline(np.min([to_disc(page.at, *puff) for puff in puffs], axis=0), 0.25)
    at = turned(page.at, -6, 0.5, -9)

    def line(points: object, radius: float) -> Array:
        return to_line(at, rounded(np.asarray(points, float)), radius)

    for side in (-1, 1):
        page.fill(line([(3 * side, -9), (4.5 * side, -11.5), (4 * side, -13.5)], 0.6), INK)
        page.solid(line([(3.8 * side, -14), (7.6 * side, -14.3)], 1.35), 0.4, INK)
        hand = np.array([12.5 * side, 1.5 * side - 1])
        page.fill(line([(6 * side, -1), (10 * side, -5), hand], 0.6), INK)
        fingers = [line([hand, hand + (x, 2.9 - 0.25 * x * x)], 0.62) for x in (-2, -0.7, 0.8, 2.1)]
        page.outline(np.min([to_disc(at, hand[0], hand[1], 1.7), *fingers], axis=0))
    page.outline(to_polygon(at, [(-1.4, 11), (-1.3, 14), (1.3, 14), (1.4, 11)]) - 0.4)
    page.fill(to_disc(at, 0.9, 13, 0.5), INK)
    page.outline(np.maximum(to_disc(at, 0, 5.6, 6), 6 - at[..., 1]), grey=0.8)
    page.solid(to_polygon(at, [(-5.4, -9), (-5.4, 6), (5.4, 6), (5.4, -9)]) - 0.7, 0.5, INK)
    for y in (6.8, -9.4):
        page.outline(line([(-6, y), (0, y - 0.5), (6, y)], 0.45))
    for x in (-2.3, 2.3):
        page.outline(line([(x, 1), (x, 2.3)], 1.7), 0.3)
        page.fill(to_disc(at, x + 0.6, 1.4, 0.8), INK)
        page.fill(line([(1.8 * x, 4.9), (0.25 * x, 3.4)], 0.5), INK)
    grin = to_polygon(at, rounded(np.array([(-4.2, -2), (0, -3), (4.4, -1.4), (3, -6.6), (-2.6, -6.8),
                                            (-4.2, -2)]))[:-1])
    page.outline(grin)
    for x in (-2, 0, 2):
        page.fill(np.maximum(grin, np.abs(at[..., 0] - x) - 0.13), INK)
    sparkle(page, -22, 9, 3)
    return page.pixels()


def extras() -> Array:
    """Arrows, a halo and sparkles, to put round a piece."""
    page = Page(1400, 800, 22)
    for path in ([(-27, 3), (-25, 14), (-14, 5), (-8, 10)], [(-4, -13), (-12, -3), (-17, -15), (-24, -9)],
                 [(26, -13), (27, -2), (14, -5), (17, -14), (8, -11)]):
        page.solid(arrow(page, path, 1.5), 1.2, SHADE)
    turns = np.linspace(0, 2 * np.pi, 40)
    page.solid(to_line(page.at, np.column_stack([16 + 8 * np.cos(turns), 10 + 2.6 * np.sin(turns) + np.cos(turns)]),
                       0.7), 0.5, INK)
    for x, y, size in ((1.5, 1, 5), (7, 3.5, 2), (27, 3, 2.6)):
        sparkle(page, x, y, size)
    return page.pixels()


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the blackbook's pages.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    pages = {style.__name__: alphabet(style) for style in (handstyle, bubble, block)}
    pages.update({page.__name__: page() for page in (king, fresh, character, extras)})
    for name, pixels in pages.items():
        Image.fromarray(np.round(pixels * 255).astype(np.uint8), "LA").save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
