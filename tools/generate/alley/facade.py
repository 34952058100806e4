"""Walls with openings, and what fills them. In a wall's frame x runs to the viewer's right and z out of the wall."""
from dataclasses import dataclass
from typing import Callable, Sequence

import numpy as np

from ..modelling import signs
from ..modelling.mesh import Pen
from ..modelling.shapes import Span, bar, box, chance, extrude, grid_lines, panel, picture, rounded, tube
from .pictures import PANES, SIGNS, pane_rect

IRON = "3a3b3d"


@dataclass(frozen=True)
class Opening:
    x: Span
    y: Span
    depth: float = 0.14

    def holds(self, x: float, y: float) -> bool:
        return self.x[0] < x < self.x[1] and self.y[0] < y < self.y[1]


def wall(pen_at: Callable[[float, float], Pen], xs: Sequence[float], ys: Sequence[float],
         openings: Sequence[Opening]) -> None:
    """A grid of cells with reveals round the openings. `pen_at` picks each cell's object and material."""
    for x in zip(xs, xs[1:]):
        for y in zip(ys, ys[1:]):
            middle = (x[0] + x[1]) / 2, (y[0] + y[1]) / 2
            hole = next((opening for opening in openings if opening.holds(*middle)), None)
            if hole is None:
                panel(pen_at(*middle), x, y, 0)
            else:
                sides = zip("xXyY", x + y, hole.x + hole.y)
                _reveal(pen_at(*middle), x, y, hole.depth, [name for name, a, b in sides if abs(a - b) < 1e-3])


def _reveal(pen: Pen, x: Span, y: Span, depth: float, sides: list[str]) -> None:
    edges = {"x": ((x[0], y[0]), (x[0], y[1]), (1, 0, 0)), "X": ((x[1], y[0]), (x[1], y[1]), (-1, 0, 0)),
             "y": ((x[0], y[0]), (x[1], y[0]), (0, 1, 0)), "Y": ((x[0], y[1]), (x[1], y[1]), (0, -1, 0))}
    for a, b, normal in (edges[side] for side in sides):
        pen.shaded(0.85).polygon([(*a, 0), (*b, 0), (*b, -depth), (*a, -depth)], normal)


def _frame(pen: Pen, hole: Opening, width: float, proud: float, sill: bool) -> None:
    (left, right), (bottom, top), z = hole.x, hole.y, (-hole.depth, proud - hole.depth)
    box(pen, (left, left + width), hole.y, z, omit="xyYz")
    box(pen, (right - width, right), hole.y, z, omit="XyYz")
    box(pen, (left + width, right - width), (top - width, top), z, omit="xXYz")
    if sill:
        box(pen, (left + width, right - width), (bottom, bottom + width), z, omit="xXyz")


def window(pen: Pen, hole: Opening, color: str, columns: int = 2) -> None:
    """A sash window: the frame and the glass."""
    (left, right), (bottom, top), back = hole.x, hole.y, -hole.depth
    rect = pane_rect(chance(hole.x, hole.y, pen.origin).randint(PANES))
    picture(pen.using("glass"), hole.x, hole.y, back, rect)
    frame = pen.using("enamel", color)
    _frame(frame, hole, 0.06, 0.05, True)
    middle = (bottom + top) / 2
    box(frame, (left + 0.06, right - 0.06), (middle - 0.025, middle + 0.025), (back, back + 0.04), omit="xXz")
    for x in np.linspace(left, right, columns + 1)[1:-1]:
        box(frame, (x - 0.014, x + 0.014), (bottom + 0.06, top - 0.06), (back, back + 0.025), omit="yYz")


def dressings(pen: Pen, hole: Opening, bevel: float = 0.0) -> None:
    """The stone lintel over an opening, and the sill under it unless it is a doorway."""
    (left, right), (bottom, top) = hole.x, hole.y
    box(pen, (left - 0.12, right + 0.12), (top - 0.006, top + 0.2), (-0.06, 0.02), bevel, "z")
    if bottom > 0.5:
        box(pen, (left - 0.07, right + 0.07), (bottom - 0.08, bottom + 0.008), (-0.09, 0.07), bevel, "z")


def window_bars(pen: Pen, hole: Opening) -> None:
    iron = pen.using("enamel", IRON)
    for x in grid_lines(hole.x, 0.14)[1:-1]:
        tube(iron, [(x, hole.y[0], -0.035), (x, hole.y[1], -0.035)], 0.009, 5)
    for y in (hole.y[0] + 0.15, hole.y[1] - 0.15):
        bar(iron, (hole.x[0], y, -0.035), (hole.x[1], y, -0.035), (0.035, 0.008))


def door(pen: Pen, hole: Opening, panelled: bool) -> None:
    """A steel door in the pen's colour, with its frame, hinges, handle and kick plate."""
    (left, right), (bottom, top), back = hole.x, hole.y, -hole.depth
    panel(pen, hole.x, (bottom, bottom + 0.6), back)
    panel(pen, hole.x, (bottom + 0.6, top), back)
    _frame(pen.shaded(0.55), hole, 0.055, 0.05, False)
    middle = (left + right) / 2
    if panelled:
        for x in ((left + 0.16, middle - 0.04), (middle + 0.04, right - 0.16)):
            for y in ((bottom + 0.36, bottom + 0.88), (bottom + 1.14, top - 0.2)):
                box(pen.shaded(0.88), x, y, (back, back + 0.016), 0.014, "z")
    else:
        for slat in np.arange(6) * 0.045 + bottom + 0.42:
            extrude(pen.shaded(0.7), [(back, slat), (back + 0.02, slat), (back, slat + 0.04)],
                    (middle - 0.24, middle + 0.24))
    _door_furniture(pen.using("zinc"), hole)


def _door_furniture(steel: Pen, hole: Opening) -> None:
    (left, right), (bottom, top), back = hole.x, hole.y, -hole.depth
    box(steel, (left + 0.08, right - 0.08), (bottom + 0.03, bottom + 0.26), (back, back + 0.004), omit="z")
    x, y = right - 0.12, bottom + 1.02
    box(steel, (x - 0.025, x + 0.025), (y - 0.12, y + 0.08), (back, back + 0.008), 0.004, "z")
    tube(steel, rounded([(x, y, back), (x, y, back + 0.055), (x - 0.13, y, back + 0.055)], 0.02), 0.01)
    for y in (bottom + 0.3, bottom + 1.0, top - 0.3):
        box(steel.shaded(0.4), (left + 0.055, left + 0.08), (y - 0.05, y + 0.05), (back, back + 0.025), omit="xz")


def shutter(pen: Pen, hole: Opening) -> None:
    """A roller shutter with its guides, bottom rail and hood."""
    (left, right), (bottom, top), back = hole.x, hole.y, -hole.depth
    slats, stops = grid_lines((bottom + 0.07, top), 0.1), grid_lines(hole.x, 0.8)
    for low, high in zip(slats, slats[1:]):
        slat = pen.shaded(chance([low]).uniform(0.92, 1.0))
        extrude(slat.shaded(0.42), [(back, low), (back + 0.014, low + 0.014)], stops)
        extrude(slat, [(back + 0.014, low + 0.014), (back + 0.018, high - 0.028), (back, high)], stops, 60)
    dark = pen.shaded(0.5)
    box(dark, hole.x, (bottom, bottom + 0.07), (back, back + 0.04), 0.006, "xXyz")
    box(dark, (left, left + 0.07), hole.y, (back, back + 0.07), 0.006, "xyYz")
    box(dark, (right - 0.07, right), hole.y, (back, back + 0.07), 0.006, "XyYz")
    box(pen.shaded(0.8), (left - 0.06, right + 0.06), (top - 0.03, top + 0.24), (-0.02, 0.16), 0.03, "z")
    for x in (left + 0.7, right - 0.7):
        grip = [(x - 0.07, 0.36, back), (x - 0.07, 0.36, back + 0.06), (x + 0.07, 0.36, back + 0.06),
                (x + 0.07, 0.36, back)]
        tube(pen.shaded(0.2), rounded(grip, 0.02), 0.008, 5)


def sign(pen: Pen, name: str, x: Span, y: Span, z: float = 0.0) -> None:
    """A plate 12 mm thick whose back is at z. Its rim takes the colour of the picture's corner."""
    plate, rect = pen.using("signs"), signs.rect(SIGNS, name)
    front = z + 0.012
    picture(plate, x, y, front, rect)
    corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
    rim = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * 0.002 + rect[:2]
    for a, b in zip(corners, corners[1:] + corners[:1]):
        plate.shaded(0.6).polygon([(*a, z), (*b, z), (*b, front), (*a, front)], uvs=rim)


def cornice(pen: Pen, x: Span, top: float, reach: float = 0.26) -> None:
    box(pen, x, (top - 0.14, top + 0.03), (-0.3, reach))
    box(pen.shaded(0.8), x, (top - 0.34, top - 0.14), (0, reach * 0.45), omit="Yz")
