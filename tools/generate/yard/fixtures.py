"""What stands about the yard: lighting masts, signals, cabinets, the scaffold, the tarpaulin and the weeds."""
from functools import partial

import numpy as np

from ..modelling.mesh import Mesh, Pen, Scene
from ..modelling.noise import Array
from ..modelling.shapes import bar, box, chance, grid_lines, lathe, picture, sagging, tube
from . import weather
from .layout import END, FENCE_Z, STREET_Y, WALL_Z
from .materials import sign
from .parts import ALONG, IRON, UP, disc, floodlight, ladder, movable, put, railing, shine, spans

MAST_Y, MAST_Z = 10.0, 9.3
TARPAULIN_HALF, TARPAULIN_Y = 2.4, (0.45, 3.1)
# Each wave in the tarpaulin: radians a metre along x and y, its height in metres, and its cycles in the clip.
WAVES = ((1.5, 0.7, 0.15, 3), (3.6, -1.9, 0.055, 7))
PHASES = (0, np.pi / 2)
CLIP_SECONDS = 6.0


def _masts(scene: Scene) -> None:
    pen = movable("mast", "zinc", "a8acac")
    lathe(pen.using("stone", "c0bcb4"), [(0.32, 0), (0.32, 0.45), (0, 0.47)], 8)
    lathe(pen, [(0.15, 0.45), (0.13, 3), (0.07, MAST_Y + 0.4)], 8)
    bar(pen, (-0.9, MAST_Y + 0.3, 0), (0.9, MAST_Y + 0.3, 0), (0.08, 0.08), caps=True)
    for x in (-0.7, 0.7):
        floodlight(pen.at(x, MAST_Y, -0.2), (0.5 * x, -1, -0.9), 0.36)
    floodlight(pen.at(0, MAST_Y, 0.3), (0, -1, 0.9), 0.36)
    for index, x in enumerate((-55, -18, 0, 22, 42), 1):
        put(scene, f"mast_{index}", pen, (x, 0, MAST_Z))
        shine(scene, f"mast_lamp_{index}", (x, MAST_Y, MAST_Z - 0.4), (0, -1, -0.7), 180, 26, (0.9, 0.96, 1.0))
    # These two stand back from the wagons, to light their sides.
    for index, along in enumerate((7.85, 34), 10):
        put(scene, f"mast_{index}", pen, (along, 0, 3.0), 180)
        shine(scene, f"mast_lamp_{index}", (along, MAST_Y, 3.4), (0.2, -1, 1.2), 200, 30)
    for index, x in enumerate((-48, -20, 8, 36), 6):
        put(scene, f"mast_{index}", pen, (x, 0, 20.6 if x > 0 else 26.5))
        shine(scene, f"mast_lamp_{index}", (x, MAST_Y, 20.2 if x > 0 else 26.1), (0, -1, -0.2), 110, 22,
              (1.0, 0.85, 0.65))


def _signal_head(pen: Pen, aspect: str) -> None:
    """It stands on the pen's origin and faces +z."""
    black = pen.using("steel", "202022")
    box(black, (-0.24, 0.24), (0, 1), (-0.14, 0.12), 0.05)
    for y, lamp in ((0.28, "red_lamp"), (0.72, "green_lamp")):
        disc(pen.using(lamp) if lamp == aspect else pen.using("gloss", "181c1c"), 0, y, 0.125, 0.12)
        box(black, (-0.15, 0.15), (y + 0.14, y + 0.16), (0.12, 0.36), omit="z")


def _gantry(scene: Scene, name: str, x: float, aspects: tuple[str, str]) -> None:
    """A lattice girder over the turnout, from the wall to a leg, with signals that face the middle of the yard."""
    pen = Pen(scene.fixed(name), "steel").tinted("8c9498").at(x, 0, 0)
    low, high, leg = STREET_Y - 0.2, STREET_Y + 0.7, 1.2
    for y in (low, high):
        bar(pen, (0, y, WALL_Z), (0, y, leg + 0.2), (0.1, 0.3), caps=True, facing=ALONG)
    for index, (north, south) in enumerate(spans(grid_lines((WALL_Z, leg), 1))):
        tube(pen, [(0, (low, high)[index % 2], north), (0, (high, low)[index % 2], south)], 0.04, 4)
    box(pen, (-0.13, 0.13), (0.4, high), (leg - 0.13, leg + 0.13), omit="yY")
    box(pen.using("stone", "b8b4ac"), (-0.3, 0.3), (0, 0.4), (leg - 0.3, leg + 0.3), 0.03, "y")
    for z, aspect in zip((-6.4, -3.6), aspects):
        _signal_head(pen.at(0, high + 0.05, z).turned(-90 * np.sign(x)), aspect)


def _signals(scene: Scene) -> None:
    for index, (x, z, yaw, aspect) in enumerate(((-26, -3, 90, "green_lamp"), (26, -3, -90, "red_lamp"),
                                                 (-71, -1.2, 90, "red_lamp"), (71, -1.2, -90, "green_lamp")), 1):
        pen = Pen(scene.fixed(f"signal_{index}"), "steel").tinted("b8bcbc").at(x, 0, z).turned(yaw)
        lathe(pen, [(0.16, 0), (0.16, 0.3), (0.07, 0.34), (0.07, 3.4)], 8)
        _signal_head(pen.at(0, 3.4, 0), aspect)
        box(pen, (-0.2, 0.2), (2.5, 2.9), (0.06, 0.075), omit="Z")
        sign(pen, "speed", (-0.2, 0.2), (2.5, 2.9), 0.075)
    _gantry(scene, "west_gantry", -56.5, ("red_lamp", "green_lamp"))
    _gantry(scene, "east_gantry", 56.5, ("green_lamp", "red_lamp"))


def _cabinets(scene: Scene) -> None:
    pen = movable("cabinet", "steel", "aab0ac")
    box(pen.using("stone", "b0aca4"), (-0.8, 0.8), (0, 0.15), (-0.3, 0.3), omit="y")
    box(pen, (-0.75, 0.75), (0.15, 1.7), (-0.25, 0.25), omit="yY")
    box(pen.shaded(0.8), (-0.8, 0.8), (1.7, 1.77), (-0.3, 0.32), 0.02)
    for x in ((-0.71, -0.01), (0.01, 0.71)):
        box(pen, x, (0.22, 1.64), (0.25, 0.27), 0.008, "z")
    sign(pen, "volts", (0.25, 0.47), (1.2, 1.42), 0.273)
    for index, (along, z, yaw) in enumerate(((-47.5, WALL_Z + 0.3, 0), (-49.3, WALL_Z + 0.3, 0), (17, WALL_Z + 0.3, 0),
                                             (-30, 9.2, 180), (62, 2.9, 0)), 1):
        put(scene, f"cabinet_{index}", pen, (along, 0, z), yaw)


def _stores(scene: Scene) -> None:
    """Stacks of spare sleepers, each course across the last."""
    pen = movable("sleeper_stack", "wood", "988a7c")
    for course in range(5):
        for z in (-1.0, -0.5, 0.0, 0.5, 1.0)[::1 if course == 4 else 2]:
            tone, shift = chance([course, z]).rand(2)
            bar(pen.turned(90 * course).shaded(0.6 + 0.4 * tone), (-1.3 + 0.1 * shift, 0.08 + 0.16 * course, z),
                (1.2 + 0.1 * shift, 0.08 + 0.16 * course, z), (0.27, 0.16), caps=True, facing=UP)
    for index, (x, z, yaw) in enumerate(((-36, 17.8, 3), (-40, 18.1, -6), (-58, 17.5, 88)), 1):
        put(scene, f"sleeper_stack_{index}", pen, (x, 0, z), yaw)


def _scaffold(scene: Scene) -> None:
    """Two decks against the retaining wall. Each has a ladder at one end."""
    pen = Pen(scene.fixed("scaffold"), "zinc").tinted("b4b4b0").at(0, 0, WALL_Z)
    left, right, front = 33.0, 42.0, 1.45
    for x in grid_lines((left, right), 3):
        tube(pen, [(x, 0, front), (x, 5.2, front)], 0.026, 6)
        box(pen.using("wood"), (x - 0.15, x + 0.15), (0, 0.04), (front - 0.15, front + 0.15), omit="y")
        for y in (2.0, 4.1):
            tube(pen, [(x, y - 0.08, 0), (x, y - 0.08, front + 0.12)], 0.024, 5)
    for y, open_end, closed_end, way in ((2.0, left, right, -1), (4.1, right, left, 1)):
        for z in spans(grid_lines((0.04, front - 0.04), 0.28)):
            for bay in spans(grid_lines((left, right), 3)):
                board = pen.using("wood", "e0d4c0").shaded(chance(bay, z, [y]).uniform(0.65, 1))
                bar(board, (bay[0], y - 0.025, sum(z) / 2), (bay[1], y - 0.025, sum(z) / 2), (0.265, 0.05), caps=True,
                    facing=UP)
        for rail in (0.5, 1.0):
            tube(pen, [(left, y + rail, front), (right, y + rail, front)], 0.024, 5)
        railing(pen, (closed_end, y, 0.06), (closed_end, y, front))
        ladder(scene, f"scaffold_ladder_{1 + (way > 0)}", open_end + way * 0.07, WALL_Z + 0.7, (0, y), 90)
    tube(pen, [(left + 3, 0.2, front + 0.05), (left + 6, 4.0, front + 0.05)], 0.024, 5)


def _wave(across: float, up: float, height: float, phase: float, points: Array) -> Array:
    """The tarpaulin is tied along its top, and swings most at its foot."""
    x, y, _ = points.T
    loose = (TARPAULIN_Y[1] - y) / (TARPAULIN_Y[1] - TARPAULIN_Y[0])
    return np.outer(height * loose * (1.5 - 0.5 * loose) * np.sin(across * x + up * y + phase), (0, 0, 1))


def flapping() -> tuple[Array, Array]:
    """The times and morph weights of the tarpaulin's clip. Each wave is two targets, a quarter of a cycle apart."""
    times = np.linspace(0, CLIP_SECONDS, 97)
    turns = 2 * np.pi * times / CLIP_SECONDS
    gust = 0.75 + 0.25 * np.sin(turns)
    return times, np.column_stack([gust * np.cos(wave[3] * turns + phase) for wave in WAVES for phase in PHASES])


def _tarpaulin(scene: Scene) -> None:
    place = (-6.0, 0.0, 9.0)
    pen = Pen(Mesh("tarpaulin", weather.clean), "canvas").tinted("6cb0e8")
    pen.mesh.morphs = [partial(_wave, *wave[:3], phase) for wave in WAVES for phase in PHASES]
    xs, ys = np.linspace(-TARPAULIN_HALF, TARPAULIN_HALF, 25), np.linspace(*TARPAULIN_Y, 11)
    grid = np.array([[(x, y, 0.02 * np.sin(7.85 * x) * (y / 3) ** 2 + 0.02 * np.sin(2.3 * x + y)) for y in ys]
                     for x in xs])
    normals = np.cross(np.gradient(grid, axis=0), np.gradient(grid, axis=1))
    for i, j in np.ndindex(len(xs) - 1, len(ys) - 1):
        corners = ((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
        pen.polygon([grid[k] for k in corners], [normals[k] for k in corners])
    put(scene, "tarpaulin", pen, place, collider="none")
    frame, top = Pen(scene.fixed("tarpaulin_frame"), "zinc").at(*place), TARPAULIN_Y[1] + 0.12
    for x in (-TARPAULIN_HALF - 0.25, TARPAULIN_HALF + 0.25):
        tube(frame, [(x, 0, 0), (x, top + 0.2, 0)], 0.03, 6)
        box(frame.using("stone", "b8b4ac"), (x - 0.15, x + 0.15), (0, 0.16), (-0.35, 0.35), 0.03, "y")
    tube(frame, [(-TARPAULIN_HALF - 0.4, top, 0), (TARPAULIN_HALF + 0.4, top, 0)], 0.026, 6)
    for tie in grid[::4, -1]:
        tube(frame.using("plastic", "e0d8c0"), [tie - (0, 0.03, 0), (tie[0], top + 0.03, 0.03)], 0.008, 3)


def _wires(scene: Scene) -> None:
    pen = Pen(scene.fixed("wires"), "plain").tinted(IRON)
    for left, right in spans([-18, 0, 22, 42]):
        tube(pen, sagging((left, 9.4, MAST_Z), (right, 9.4, MAST_Z), 0.025 * (right - left)), 0.016, 3)
    scene.nodes["wires"].extras["collider"] = "none"


def plant(pen: Pen, kind: int, width: float, height: float, cards: int) -> None:
    """Crossed cards that show one of the foliage texture's three pictures."""
    for card in range(cards):
        picture(pen.turned(180 * card / cards), (-width / 2, width / 2), (0, height), 0,
                (kind / 3 + 0.002, 0.01, (kind + 1) / 3 - 0.002, 0.99))


def _weeds(scene: Scene) -> None:
    for index, x in enumerate(spans(grid_lines((-END + 1, END - 1), 50)), 1):
        pen, random = Pen(scene.fixed(f"weeds_{index}"), "foliage"), chance(x)
        scene.nodes[pen.mesh.name].extras["collider"] = "none"
        for z, spread, count in ((WALL_Z + 0.2, 0.03, 12), (-8.3, 0.1, 12), (10.1, 0.15, 16), (14.7, 0.3, 12),
                                 (19.5, 0.2, 12), (FENCE_Z - 0.25, 0.08, 22)):
            for along in random.uniform(*x, count):
                size = random.uniform(0.25, 0.6)
                plant(pen.at(along, 0, z + spread * random.normal()).turned(random.uniform(0, 90)), 0, size * 1.3,
                      size, 2)
        for along in random.uniform(*x, 3):
            drop = random.uniform(1.6, 2.6)
            plant(pen.at(along, STREET_Y + 0.15 - drop, WALL_Z + 0.17), 2, 1.3 * drop, drop, 1)


def build(scene: Scene) -> None:
    for part in (_masts, _signals, _cabinets, _stores, _scaffold, _tarpaulin, _wires, _weeds):
        part(scene)
