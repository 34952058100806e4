"""The footbridge from the street above the wall, and its stairs down to the apron."""
import numpy as np

from ..modelling.mesh import Pen, Scene
from ..modelling.shapes import bar, box, floor, grid_lines, tube
from .layout import BRIDGE_X, STREET_Y, WALL_Z
from .materials import sign
from .parts import YELLOW, floodlight, long_box, railing, shine, spans
from .walls import chain_link

GREEN = "74a89c"
HALF, STAIRS_Z = 1.2, (7.0, 9.0)
LOW, HIGH = STREET_Y - 0.5, STREET_Y + 1.0  # of the girders
RISE, TREAD, FLIGHT = 0.2, 0.29, 11


def _girder(pen: Pen, x: tuple[float, float]) -> None:
    """A plate girder in the plane z = 0, stiffened on the side that faces +z."""
    long_box(pen, x, (LOW, HIGH), (-0.02, 0.02), "yY")
    for y in (LOW - 0.05, HIGH):
        long_box(pen.shaded(0.85), x, (y, y + 0.05), (-0.12, 0.16))
    for stop in grid_lines((x[0] + 0.04, x[1] - 0.04), 2.6):
        box(pen.shaded(0.8), (stop - 0.04, stop + 0.04), (LOW, HIGH), (0.02, 0.13), omit="yYz")


def _trestle(pen: Pen, half: float, top: float) -> None:
    """Two legs in the plane z = 0, braced above head height."""
    for side in (-half, half):
        box(pen, (side - 0.12, side + 0.12), (0.4, top), (-0.12, 0.12), omit="yY")
        box(pen.using("stone", "b8b4ac"), (side - 0.25, side + 0.25), (0, 0.4), (-0.25, 0.25), 0.03, "y")
        bar(pen, (side, 2.4, side * 0.03), (-side, top - 0.2, side * 0.03), (0.09, 0.05))
    bar(pen, (-half, 2.4, 0), (half, 2.4, 0), (0.12, 0.16))


def _stairs(scene: Scene) -> None:
    """Three flights that go down to the west."""
    pen = Pen(scene.fixed("bridge_stairs"), "steel").tinted(GREEN)
    x, y = BRIDGE_X - HALF, STREET_Y
    for flight in range(3):
        top = np.array([x, y, 0])
        for _ in range(FLIGHT):
            y -= RISE
            if y > 0.01:
                box(pen.using("zinc", "9c9c98"), (x - TREAD - 0.02, x), (y - 0.05, y), STAIRS_Z)
                floor(pen.tinted(YELLOW), (x - TREAD - 0.02, x - TREAD + 0.03), STAIRS_Z, y + 0.004)
            x -= TREAD
        foot = np.array([x, y, 0])
        for z in STAIRS_Z:
            bar(pen, top + (0, -0.12, z), foot + (0, -0.12, z), (0.36, 0.05), caps=True)
            railing(pen, top + (0, 0, z), foot + (0, 0, z), 1.4)
            if flight < 2:
                railing(pen, foot + (0, 0, z), foot + (-1.2, 0, z))
        if flight < 2:
            box(pen.using("zinc", "9c9c98"), (x - 1.2, x), (y - 0.25, y), STAIRS_Z)
            for z in STAIRS_Z:
                box(pen, (x - 0.68, x - 0.52), (0, y - 0.25), (z - 0.08, z + 0.08), omit="yY")
            x -= 1.2


def build(scene: Scene) -> None:
    for name, turn, x in (("east", 90, (-STAIRS_Z[1], -WALL_Z)), ("west", -90, (WALL_Z, STAIRS_Z[0]))):
        _girder(Pen(scene.fixed(f"bridge_{name}_girder"), "steel").tinted(GREEN).at(BRIDGE_X, 0, 0).turned(turn)
                .at(0, 0, HALF), x)
    pen = Pen(scene.fixed("bridge_deck"), "steel").tinted(GREEN).at(BRIDGE_X, 0, 0)
    _girder(pen.at(0, 0, STAIRS_Z[1]), (-HALF, HALF - 0.13))
    for z in spans(grid_lines((WALL_Z + 0.14, STAIRS_Z[1]), 2.5)):
        box(pen.using("asphalt"), (-HALF, HALF), (STREET_Y - 0.15, STREET_Y), z, omit="XzZ")
        bar(pen.shaded(0.7), (-HALF, LOW + 0.18, z[1] - 0.1), (HALF, LOW + 0.18, z[1] - 0.1), (0.34, 0.1))
    for leg in (4.2, STAIRS_Z[1] - 0.15):
        _trestle(pen.at(0, 0, leg), HALF, LOW - 0.05)
    gate = pen.at(0, STREET_Y, WALL_Z - 0.1)
    chain_link(gate, (-HALF, HALF), (0.02, 2.4))
    sign(gate, "private", (-0.4, 0.4), (1.2, 1.7), 0.01)
    tube(pen, [(HALF, HIGH, -1), (HALF, HIGH + 2.2, -1), (0.3, HIGH + 2.5, -1)], 0.04, 5)
    floodlight(pen.at(0.2, HIGH + 2.4, -1), (0, -1, 0.01), 0.22)
    shine(scene, "bridge_lamp", (BRIDGE_X + 0.2, HIGH + 2.4, -1), (0, -1, 0.01), 14, 10, (1.0, 0.8, 0.55))
    floodlight(pen.at(0, LOW - 0.1, -8.6), (0, -1, -0.45), 0.25)
    shine(scene, "under_bridge_lamp", (BRIDGE_X, LOW - 0.1, -8.6), (0, -1, -0.45), 36, 13)
    _stairs(scene)
