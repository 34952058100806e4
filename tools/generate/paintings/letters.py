"""Fat letters as shapes on a grid, and the paths that outline and fill a shape."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from .hand import curve

CELL, LEFT, TOP, SIZE = 0.004, -2.0, 3.0, (1000, 750)

# Each letter's bars, in a box 1 high: the rounds of corner cutting, then the points.
BARS = {
    "B": [(0, [(0.06, 1.02), (0.03, -0.02)]),
          (3, [(-0.06, 0.97), (0.4, 1.06), (0.64, 0.82), (0.42, 0.56), (0.1, 0.53)]),
          (3, [(0.1, 0.53), (0.56, 0.58), (0.76, 0.24), (0.44, -0.04), (-0.1, 0.02)])],
    "A": [(1, [(-0.02, -0.06), (0.24, 0.8), (0.36, 1.06), (0.5, 0.8), (0.7, -0.02)]),
          (2, [(-0.06, 0.24), (0.36, 0.26), (0.76, 0.38)])],
    "D": [(0, [(0.08, 1.02), (0.04, -0.02)]),
          (3, [(-0.08, 0.97), (0.5, 1.08), (0.74, 0.5), (0.46, -0.06), (-0.1, 0.02)])],
    "U": [(3, [(0.05, 1.08), (0.0, 0.4), (0.1, -0.04), (0.5, -0.02), (0.56, 0.5)]), (0, [(0.58, 1.06), (0.56, -0.06)])],
    "S": [(3, [(0.68, 0.9), (0.4, 1.06), (0.0, 0.94), (0.02, 0.6), (0.62, 0.44), (0.62, 0.02), (0.2, -0.04),
               (-0.06, 0.14)])],
    "K": [(0, [(0.07, 1.08), (0.03, 0.0)]), (2, [(0.06, 0.44), (0.4, 0.66), (0.66, 1.04)]),
          (2, [(0.16, 0.54), (0.48, 0.36), (0.64, -0.1)])],
    "E": [(1, [(0.66, 1.04), (0.24, 0.98), (0.06, 0.96), (0.04, 0.7), (0.02, 0.3), (0.02, 0.0), (0.24, 0.0),
               (0.72, 0.06)]), (0, [(0.04, 0.49), (0.54, 0.55)])],
}


def letter(name: str, right: float, up: float, height: float, lean: float) -> np.ndarray:
    picture = Image.new("L", SIZE)
    for rounds, points in BARS[name]:
        path = curve(points, rounds) @ np.array([[1, -0.4 * lean], [lean, 1]]) * height + (right, up)
        pixels = [((x - LEFT) / CELL, (TOP - y) / CELL) for x, y in path]
        ImageDraw.Draw(picture).line(pixels, 255, round(0.26 * height / CELL), "curve")
    return grown(np.array(picture) > 0, 0.004)


def grown(shape: np.ndarray, metres: float) -> np.ndarray:
    """Moves the edge out, or in for a negative distance, and rounds its corners."""
    soft = Image.fromarray(shape.astype("u1") * 255).filter(ImageFilter.GaussianBlur(abs(metres) / CELL / 1.4 + 1.5))
    return np.array(soft) > (20 if metres > 0 else 235)


def shifted(shape: np.ndarray, right: float, up: float) -> np.ndarray:
    return np.roll(shape, (round(-up / CELL), round(right / CELL)), (0, 1))


def to_metres(cells: np.ndarray) -> np.ndarray:
    return cells * (CELL, -CELL) + (LEFT, TOP)


def outlines(shape: np.ndarray) -> list[np.ndarray]:
    """Closed paths with the shape on their right."""
    following = {}
    for (dx, dy), start, end in (((0, -1), (0, 0), (1, 0)), ((1, 0), (1, 0), (1, 1)), ((0, 1), (1, 1), (0, 1)),
                                 ((-1, 0), (0, 1), (0, 0))):
        for y, x in np.argwhere(shape & ~np.roll(shape, (-dy, -dx), (0, 1))):
            following[x + start[0], y + start[1]] = (x + end[0], y + end[1])
    paths = []
    while following:
        path = [next(iter(following))]
        while path[-1] in following:
            path.append(following.pop(path[-1]))
        if len(path) > 24:
            paths.append(curve(to_metres(np.array(path[::4] + path[:3:2])), 1))
    return paths


def hatching(shape: np.ndarray, spacing: float) -> list[np.ndarray]:
    """Level lines across the shape."""
    lines = []
    for y in range(0, SIZE[1], round(spacing / CELL)):
        ends = np.flatnonzero(np.diff(shape[y].astype(int))).reshape(-1, 2)
        lines += [to_metres(np.array([(first, y), (last, y)])) for first, last in ends if last - first > 2]
    return lines


def stretches(path: np.ndarray, wanted: np.ndarray, least: int) -> list[np.ndarray]:
    """The runs of at least so many wanted points."""
    ends = np.flatnonzero(np.diff(np.concatenate([[0], wanted.astype(int), [0]]))).reshape(-1, 2)
    return [path[first:last] for first, last in ends if last - first >= least]
