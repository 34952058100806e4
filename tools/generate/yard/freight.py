"""The wagons that stand on the freight roads, and the containers."""
import numpy as np

from ..modelling.mesh import Pen, Scene
from ..modelling.noise import blotches
from ..modelling.shapes import bar, box, extrude, floor, grid_lines, lathe, panel, tube
from .layout import FREIGHT_Z, RAIL_Y
from .materials import sign
from .parts import IRON, YELLOW, corrugated, ladder, long_box, movable, put, sheet, spans, wheelset

HALF, DECK_Y, SIDE_Z = 6.2, 1.2, 1.4
CONTAINER = (3.03, 2.59, 1.22)  # half its length, its height, and half its width
VAN_TOP = 3.95


def _chassis() -> Pen:
    """Every wagon stands on this: two axles, a frame, and buffers."""
    pen = movable("wagon_chassis", "wagon", "6a5e54")
    long_box(pen, (-HALF, HALF), (0.95, DECK_Y), (-1.3, 1.3))
    for turn in (0, 180):
        end = pen.turned(turn)
        wheelset(end.at(3.9, RAIL_Y + 0.42, 0), 0.42)
        for x in (-3.9, 3.9):
            box(end.tinted("7a6a34"), (x - 0.12, x + 0.12), (0.48, 0.72), (0.82, 1.04), omit="z")
            for way in (-1, 1):
                bar(end, (x, 0.76, 0.96), (x + way * 0.75, 0.95, 0.96), (0.08, 0.1))
        tube(end, [(-2.4, 0.95, 1.1), (-1.1, 0.5, 1.1), (1.1, 0.5, 1.1), (2.4, 0.95, 1.1)], 0.035, 4)
        for z in (-0.87, 0.87):
            lathe(end.at(HALF, 1.07, z).turned(-90, 2), [(0.1, 0), (0.08, 0.42), (0.22, 0.44), (0, 0.5)], 8)
    return pen


def _van(name: str, color: str) -> Pen:
    """A covered wagon with flat sides and a door in the middle."""
    pen = movable(name, "wagon", color)
    roof = [(SIDE_Z, 3.56), (1.0, 3.82), (0.4, VAN_TOP), (0.0, VAN_TOP)]
    for turn in (0, 180):
        side = pen.turned(turn)
        sheet(side, (-HALF, HALF), (DECK_Y - 0.1, 3.56), SIDE_Z, 1.6)
        extrude(side.tinted("9a9894"), roof, grid_lines((-HALF, HALF), 3.2), 50)
        side.polygon([(HALF, y, way * z) for way in (1, -1)
                      for z, y in [(SIDE_Z, DECK_Y - 0.1), (SIDE_Z, 3.56), *roof[1:3]][::way]], (1, 0, 0))
        for x in (-HALF + 0.05, -3.9, 3.9, HALF - 0.05):
            box(side.shaded(0.8), (x - 0.05, x + 0.05), (DECK_Y - 0.1, 3.55), (SIDE_Z, SIDE_Z + 0.05), omit="zY")
        box(side.shaded(0.88), (-1.5, 1.5), (DECK_Y + 0.05, 3.35), (SIDE_Z, SIDE_Z + 0.06), 0.02, "z")
        for y in (DECK_Y - 0.02, 3.36):
            box(side.tinted(IRON), (-1.6, 3.8), (y, y + 0.06), (SIDE_Z, SIDE_Z + 0.08), omit="z")
        tube(side.tinted(YELLOW), [(-1.3, 1.5, SIDE_Z + 0.08), (-1.3, 2.3, SIDE_Z + 0.08)], 0.02, 4)
        for y in (1.8, 2.5, 3.2):
            box(side.shaded(0.8), (HALF, HALF + 0.05), (y - 0.06, y + 0.06), (-SIDE_Z, SIDE_Z), omit="x")
        sign(side, "load", (-5.8, -5.1), (1.35, 1.93), SIDE_Z + 0.004)
    return pen


def _tank() -> Pen:
    pen = movable("tank_wagon", "tank", "d4d2cc")
    middle, radius = 2.5, 1.3
    cap = [(0.0, -6.0), (0.6, -5.92), (1.1, -5.68), (radius, -5.3)]
    lathe(pen.at(0, middle, 0).turned(-90, 2), cap + [(radius, -1.8), (radius, 1.8)] + [(r, -x) for r, x in cap[::-1]],
          24,
          7.8)
    for x in (-3.9, 3.9):
        lathe(pen.tinted("d87424").at(x, middle, 0).turned(-90, 2), [(radius + 0.012, -0.12), (radius + 0.012, 0.12)],
              24)
        box(pen.tinted(IRON), (x - 0.5, x + 0.5), (DECK_Y, 1.75), (-1.0, 1.0), omit="yY")
    lathe(pen.shaded(0.7).at(0, middle + radius - 0.1, 0), [(0.4, 0), (0.4, 0.32), (0, 0.4)], 10)
    return pen


def _open_wagon() -> Pen:
    """Ribbed sides, with a sheet roped over the load."""
    pen, top = movable("open_wagon", "wagon", "789c80"), 2.7
    for turn in (0, 180):
        side = pen.turned(turn)
        sheet(side, (-HALF, HALF), (DECK_Y - 0.1, top), SIDE_Z, 1.6)
        panel(side.turned(90), (-SIDE_Z, SIDE_Z), (DECK_Y - 0.1, top), HALF)
        for x in grid_lines((-HALF + 0.06, HALF - 0.06), 2.1):
            box(side.shaded(0.8), (x - 0.06, x + 0.06), (DECK_Y - 0.1, top), (SIDE_Z, SIDE_Z + 0.08), omit="zY")
        sign(side, "load", (-5.7, -5.0), (1.3, 1.88), SIDE_Z + 0.004)
    xs = [-HALF - 0.03, *np.linspace(-HALF - 0.02, HALF + 0.02, 13), HALF + 0.03]
    zs = [-SIDE_Z - 0.11, *np.linspace(-SIDE_Z - 0.1, SIDE_Z + 0.1, 5), SIDE_Z + 0.11]
    grid = np.array([[(x, top + 0.02, z) for z in zs] for x in xs])
    lumps = blotches(grid * 1.2, 8)
    grid[2:-2, 2:-2, 1] += 0.45 + 0.14 * lumps[2:-2, 2:-2]
    hem = np.pad(np.zeros((len(xs) - 2, len(zs) - 2)), 1, constant_values=1)
    grid[..., 1] -= hem * (0.35 + 0.06 * lumps)
    normals = np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0))
    for i, j in np.ndindex(len(xs) - 1, len(zs) - 1):
        corners = ((i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j))
        pen.using("canvas", "b88a48").polygon([grid[k] for k in corners], [normals[k] for k in corners])
    return pen


def _container(name: str, color: str) -> Pen:
    pen = movable(name, "steel", color)
    length, height, width = CONTAINER
    for turn in (0, 180):
        side = pen.turned(turn)
        corrugated(side.at(0, 0, width - 0.01), (-length + 0.15, length - 0.15), 0.16, [(0, height - 0.12)], 0.29, 0.04)
        for y in ((0, 0.16), (height - 0.12, height)):
            box(side.shaded(0.85), (-length + 0.15, length - 0.15), y, (width - 0.1, width), omit="xXz")
            box(side.shaded(0.85), (length - 0.1, length), y, (-width + 0.15, width - 0.15), omit="xzZ")
        for x in (-length, length - 0.15):
            box(side.shaded(0.85), (x, x + 0.15), (0, height), (width - 0.15, width), omit="y")
    for along in spans(grid_lines((-length + 0.1, length - 0.1), 2)):
        floor(pen, along, (-width + 0.1, width - 0.1), height)
    pen.shaded(0.3).polygon([(x * length, 0.02, z * width) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
    corrugated(pen.turned(90).at(0, 0, length - 0.01), (-width + 0.15, width - 0.15), 0.16, [(0, height - 0.12)], 0.27,
               0.04)
    doors = pen.turned(-90).at(0, 0, length - 0.05)
    panel(doors, (-width + 0.15, width - 0.15), (0.16, height - 0.12), 0)
    box(doors.tinted("202020"), (-0.015, 0.015), (0.16, height - 0.12), (0, 0.01), omit="yYz")
    for x in (-0.75, -0.25, 0.25, 0.75):
        tube(doors.using("zinc"), [(x, 0.1, 0.03), (x, height - 0.06, 0.03)], 0.018, 4)
        bar(doors.using("zinc"), (x, 1.05, 0.035), (x + 0.3, 1.05, 0.035), (0.04, 0.02))
    sign(doors, "line", (-0.7, 0.7), (1.95, 2.2), 0.052)
    return pen


def build(scene: Scene) -> None:
    chassis, brown = _chassis(), _van("brown_van", "b86c4c")
    first, second = FREIGHT_Z
    wagons = (("van_1", brown, 16.0, first), ("van_2", _van("blue_van", "6c9ac4"), 29.4, first),
              ("tank_wagon", _tank(), 42.8, first), ("open_wagon", _open_wagon(), 5.0, second),
              ("flat_wagon", None, 34.0, second), ("van_3", brown, -56.5, first))
    for name, body, x, z in wagons:
        put(scene, f"{name}_chassis", chassis, (x, 0, z))
        if body:
            put(scene, name, body, (x, 0, z))
    ladder(scene, "van_ladder", 16.0 - HALF - 0.09, first, (0.3, VAN_TOP), 90)
    kinds = {name: _container(f"{name}_container", color) for name, color in (
        ("orange", "f08838"), ("blue", "4488d0"), ("white", "dcd8cc"), ("green", "50a884"))}
    high = CONTAINER[1]
    places = (("orange", 30.9, DECK_Y, second, 0), ("white", 37.1, DECK_Y, second, 180), ("blue", 4, 0, 24.5, 0),
              ("orange", 10.2, 0, 24.5, 180), ("white", 6.5, high, 24.5, 0), ("green", 20, 0, 24.2, 4),
              ("white", 33, 0, 24.6, 0), ("blue", 39.2, 0, 24.6, 0), ("green", 33.1, high, 24.6, 180),
              ("orange", 39.3, high, 24.6, 0), ("blue", -66, 0, 22.5, 168), ("white", 47, 0, 7.6, 180))
    for index, (kind, x, y, z, yaw) in enumerate(places, 1):
        put(scene, f"container_{index}", kinds[kind], (x, y, z), yaw)
