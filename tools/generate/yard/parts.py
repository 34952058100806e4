"""Shapes that several of the yard's things are made of."""
from typing import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..modelling.mesh import Lamp, Mesh, Node, Pen, Scene, unit
from ..modelling.shapes import Span, bar, box, grid_lines, lathe, panel, tube
from . import weather

IRON, RUST, YELLOW = "3a3b3d", "6e5140", "e8b420"
UP, ALONG = (0.0, 1.0, 0.0), (1.0, 0.0, 0.0)


def spans(stops: Sequence[float]) -> list[Span]:
    return list(zip(stops, stops[1:]))


def movable(name: str, material: str, color: str = "ffffff") -> Pen:
    """A pen on a new mesh that is drawn in its own space, to be placed once or several times."""
    return Pen(Mesh(name, weather.rolling), material).tinted(color)


def put(scene: Scene, name: str, pen: Pen, position: tuple[float, float, float], yaw: float = 0, **extras: str) -> None:
    scene.nodes[name] = Node(name, pen.mesh, position, yaw, extras)


def sheet(pen: Pen, x: Span, y: Span, z: float, cell: float = 2.5) -> None:
    """A wall that faces +z, divided so that dirt and light can vary across it."""
    for across in spans(grid_lines(x, cell)):
        for up in spans(grid_lines(y, cell)):
            panel(pen, across, up, z)


def long_box(pen: Pen, x: Span, y: Span, z: Span, omit: str = "") -> None:
    """A box in lengths of up to 5 m along x."""
    for piece in spans(grid_lines(x, 5)):
        box(pen, piece, y, z, omit=omit + "x" * (piece[0] > x[0] + 0.01) + "X" * (piece[1] < x[1] - 0.01))


def corrugated(pen: Pen, x: Span, bottom: float, top: Sequence[tuple[float, float]], pitch: float,
               depth: float) -> None:
    """Steel with upright ribs, whose crests lie at z = 0. Its top edge runs through the (x, y) points of `top`."""
    ribs = round((x[1] - x[0]) / pitch)
    stops = np.append((np.arange(ribs)[:, None] + (0, 0.3, 0.5, 0.8)).ravel(), ribs) * (x[1] - x[0]) / ribs + x[0]
    depths, tops = np.resize((0, 0, -depth, -depth), len(stops)), np.interp(stops, *np.transpose(top))
    for i in range(len(stops) - 1):
        corners = [(stops[k], y, depths[k]) for k, y in ((i, bottom), (i + 1, bottom), (i + 1, tops[i + 1]),
                                                         (i, tops[i]))]
        pen.shaded((1.0, 0.74, 0.88, 0.74)[i % 4]).polygon(corners, uvs=[(u, -v) for u, v, _ in corners])


def disc(pen: Pen, x: float, y: float, z: float, radius: float, sides: int = 10) -> None:
    """It faces +z."""
    turns = np.arange(sides) * 2 * np.pi / sides
    pen.polygon([(x + radius * np.cos(turn), y + radius * np.sin(turn), z) for turn in turns])


def railing(pen: Pen, start: ArrayLike, end: ArrayLike, bay: float = 2.0) -> None:
    ends = np.array([start, end], dtype=float)
    for y in (0.55, 1.1):
        tube(pen, ends + (0, y, 0), 0.024, 4)
    for foot in np.linspace(ends[0], ends[1], int(np.ceil(np.linalg.norm(ends[1] - ends[0]) / bay)) + 1):
        tube(pen, [foot, foot + (0, 1.1, 0)], 0.026, 4)


def ladder(scene: Scene, name: str, x: float, z: float, height: Span, yaw: float) -> None:
    """It ends level with what it leads to, and the game lets the player climb it."""
    pen = movable(name, "steel", YELLOW)
    for side in (-0.24, 0.24):
        bar(pen, (side, height[0], 0), (side, height[1], 0), (0.035, 0.06), caps=True)
    for y in np.arange(height[1] - 0.03, height[0] + 0.1, -0.28):
        tube(pen, [(-0.24, y, 0), (0.24, y, 0)], 0.016, 4)
    put(scene, name, pen, (x, 0, z), yaw, ladder="true")


def floodlight(pen: Pen, direction: ArrayLike, size: float) -> None:
    """A lamp's housing at the pen's origin, with its bright face along `direction`."""
    x, y, z = unit(direction)
    head = pen.using("steel", "50565a").turned(np.degrees(np.arctan2(x, z))).turned(-np.degrees(np.arcsin(y)), 0)
    box(head, (-size, size), (-0.7 * size, 0.7 * size), (-0.6 * size, 0))
    panel(head.using("white_lamp"), (-0.88 * size, 0.88 * size), (-0.58 * size, 0.58 * size), 0.01)


def shine(scene: Scene, name: str, position: ArrayLike, direction: ArrayLike, candelas: float, reach: float,
          color: tuple[float, float, float] = (1.0, 0.96, 0.9)) -> None:
    """A wide spotlight, a little ahead of its housing."""
    way = unit(direction)
    scene.lamps.append(Lamp(name, np.asarray(position) + 0.3 * way, way, color, candelas, reach, (35, 72)))


def wheelset(pen: Pen, radius: float) -> None:
    """Two wheels on an axle along z, about the pen's origin. Marks on them show that they turn."""
    for turn in (0, 180):
        side = pen.using("zinc", "847464").turned(turn)
        wheel = side.turned(90, 0)
        lathe(wheel, [(0, 0.69), (radius + 0.025, 0.69)], 14)
        lathe(wheel.using("bright_steel", "c0bcb8"), [(radius + 0.025, 0.69), (radius, 0.82), (radius - 0.06, 0.82)],
              14)
        lathe(wheel, [(radius - 0.06, 0.82), (0, 0.8)], 14)
        for angle in (0, 120, 240):
            disc(side.tinted("141210" if angle else "e8e4d8").turned(angle, 2), 0.58 * radius, 0, 0.822, 0.065, 6)
    tube(pen.tinted(RUST), [(0, 0, -0.69), (0, 0, 0.69)], 0.08, 5)


def bogie_frame(pen: Pen, half: float) -> None:
    """About the height of its axles, which are `half` metres to either side. The wheels show below it."""
    for turn in (0, 180):
        side = pen.using("steel", "5e5852").turned(turn)
        for way in (-1, 1):
            bar(side, (way * 0.35, 0.0, 0.93), (way * (half - 0.3), 0.27, 0.93), (0.16, 0.1))
            box(side, (way * (half - 0.36), way * (half + 0.25)), (0.21, 0.34), (0.87, 0.99), omit="z")
            box(side.tinted("8a7430"), (way * half - 0.09, way * half + 0.09), (-0.09, 0.21), (0.82, 1.0), omit="zY")
        box(side, (-0.42, 0.42), (-0.13, 0.07), (0, 1.0), omit="z")
        lathe(side.tinted("242426").at(0, 0.07, 0.9), [(0.14, 0), (0.22, 0.1), (0.22, 0.24), (0.14, 0.4)], 8)
