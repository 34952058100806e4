"""The ground and the tracks on it."""
import numpy as np

from ..modelling.mesh import Mesh, Pen, Scene
from ..modelling.noise import Array
from ..modelling.shapes import Span, bar, box, chance, floor, grid_lines
from . import weather
from .layout import END, FENCE_Z, FREIGHT_Z, HALF_GAUGE, MAIN_Z, RAIL_Y, SIDING_Z, TURNOUT, WALL_Z, siding_z
from .parts import IRON, RUST, UP, YELLOW, disc, put, spans

PANEL, SLEEPER_PITCH = 30.0, 0.75
# From north to south: each object's name, then its strips as (material, tint, the z at which it ends).
STRIPS = (("line", (("asphalt", "ffffff", -8.7), ("stone", "b8b4ac", -8.5), ("ballast", "ffffff", 2.1))),
          ("apron", (("stone", "c8c4bc", 2.4), ("asphalt", "ffffff", 2.6), ("stone", "e8bc38", 2.72),
                     ("asphalt", "ffffff", 9.6), ("stone", "b8b4ac", 9.85))),
          ("freight", (("ballast", "f0e8dc", 19.8), ("stone", "b8b4ac", 20.0))),
          ("depot", (("asphalt", "ffffff", FENCE_Z),)))
# A rail's section, from its south foot to its north one, as (z, y).
RAIL = ((0.07, 0.03), (0.018, 0.08), (0.036, RAIL_Y), (-0.036, RAIL_Y), (-0.018, 0.08), (-0.07, 0.03))


def _ground(scene: Scene) -> None:
    for index, x in enumerate(spans(grid_lines((-END, END), PANEL)), 1):
        start = WALL_Z
        for name, strips in STRIPS:
            pen = Pen(scene.fixed(f"ground_{name}_{index}"), "stone")
            for material, tint, end in strips:
                strip = pen.using(material, tint)
                for across in spans(grid_lines((start, end), 1.8 if material == "ballast" else 2.5)):
                    for along in spans(grid_lines(x, 3)):
                        floor(strip, along, across, 0)
                start = end


def _rails(pen: Pen, xs: Array, zs: Array, sunk: float = 0.0) -> None:
    for side in (-HALF_GAUGE, HALF_GAUGE):
        for i in range(len(xs) - 1):
            for face, (low, high) in enumerate(zip(RAIL, RAIL[1:])):
                steel = pen.using("bright_steel", "d8d4d0") if face == 2 else pen.using("steel", RUST)
                steel.polygon([(xs[k], y - sunk, zs[k] + side + z)
                               for k, (z, y) in ((i, low), (i + 1, low), (i + 1, high), (i, high))])


def _sleeper(pen: Pen, x: float, z: Span) -> None:
    """Its sides slope into the ballast."""
    tone, shift = chance([x]).rand(2)
    timber = pen.using("wood", "766a62").shaded(0.65 + 0.5 * tone)
    north, south = z[0] - 1.25 + 0.06 * shift, z[1] + 1.2 + 0.06 * shift
    section = ((-0.15, 0.0), (-0.12, 0.045), (0.12, 0.045), (0.15, 0.0))
    for (a, low), (b, high) in zip(section, section[1:]):
        corners = [(x + a, low, north), (x + a, low, south), (x + b, high, south), (x + b, high, north)]
        timber.polygon(corners, uvs=[(w + 3 * tone, u + v) for u, v, w in corners])
    for end, way in ((north, -1), (south, 1)):
        timber.shaded(0.6).polygon([(x + a, y, end) for a, y in section], (0, 0, way))


def _straights(scene: Scene) -> None:
    pen = Pen(Mesh("track", weather.clean), "steel")
    stops = np.linspace(-PANEL / 2, PANEL / 2, 7)
    _rails(pen, stops, 0 * stops)
    for x in np.arange(-PANEL / 2 + SLEEPER_PITCH / 2, PANEL / 2, SLEEPER_PITCH):
        _sleeper(pen, x, (0, 0))
    for name, z, middles in (("main", MAIN_Z, (-120, -90, -15, 15, 90, 120)), ("siding", SIDING_Z, (-15, 15)),
                             ("road_1", FREIGHT_Z[0], (-49.5, -19.5, 10.5, 40.5)), ("road_2", FREIGHT_Z[1],
                                                                                    (10.5, 40.5))):
        for index, x in enumerate(middles, 1):
            put(scene, f"track_{name}_{index}", pen, (x, 0, z))


def _turnout(scene: Scene, name: str, way: int) -> None:
    """Both tracks from the siding's bend to the tunnel. Where they are close, they share long sleepers."""
    pen = Pen(scene.fixed(f"track_{name}_turnout"), "steel")
    straight, bend = np.sort(way * np.linspace(TURNOUT[0], END, 10)), np.sort(way * np.linspace(*TURNOUT, 21))
    _rails(pen, straight, MAIN_Z + 0 * straight)
    _rails(pen, bend, siding_z(bend), 0.004)
    xs = way * np.arange(TURNOUT[0] + SLEEPER_PITCH / 2, END, SLEEPER_PITCH)
    for x, z in zip(xs, siding_z(xs)):
        for across in [(MAIN_Z, z)] if z - MAIN_Z < 2.7 else [(MAIN_Z, MAIN_Z), (z, z)]:
            _sleeper(pen, x, across)
    motor = pen.using("steel", "8c9094").at(way * 66.0, 0, MAIN_Z + 1.9)
    box(motor, (-0.5, 0.5), (0, 0.22), (-0.2, 0.2), 0.03, "y")
    bar(motor.tinted(IRON), (0, 0.07, -0.2), (0, 0.07, -2.6), (0.05, 0.04), facing=UP)


def _crossing(scene: Scene, name: str, x: float, tracks: tuple[float, ...], z: Span) -> None:
    """A boardwalk over the tracks, just below the tops of the rails."""
    pen = Pen(scene.fixed(name), "wood").tinted("a89c90")
    edges = sorted([*z, *(track + side + gap for track in tracks for side in (-HALF_GAUGE, HALF_GAUGE)
                          for gap in (-0.08, 0.08))])
    for between in spans(edges)[::2]:
        for north, south in spans(grid_lines(between, 0.34)):
            box(pen.shaded(chance([x, north]).uniform(0.6, 1)), (x - 1, x + 1), (0, 0.15), (north, south - 0.015),
                omit="y")


def _buffer_stop(scene: Scene, name: str, x: float, z: float) -> None:
    pen = Pen(scene.fixed(name), "steel").tinted(RUST).at(x, 0, z).turned(90)
    for side in (-HALF_GAUGE, HALF_GAUGE):
        bar(pen, (side, 0, 0.6), (side, 1.3, 0.6), (0.12, 0.14), caps=True)
        bar(pen, (side, 1.15, 0.55), (side, 0, -0.9), (0.12, 0.12), facing=(1, 0, 0))
    for index, stripe in enumerate(spans(grid_lines((-1.25, 1.25), 0.5))):
        box(pen.tinted("e8e4dc" if index % 2 else "c03426"), stripe, (0.85, 1.25), (0.67, 0.87),
            omit="x" * (index > 0) + "X" * (index < 4))
    box(pen.tinted(YELLOW), (-0.1, 0.1), (1.25, 1.47), (0.68, 0.84), omit="y")
    disc(pen.using("red_lamp"), 0, 1.37, 0.845, 0.07)


def build(scene: Scene) -> None:
    _ground(scene)
    _straights(scene)
    _turnout(scene, "west", -1)
    _turnout(scene, "east", 1)
    _crossing(scene, "crossing_west", -28, (MAIN_Z, SIDING_Z), (-8.5, 2.1))
    _crossing(scene, "crossing_east", 28, (MAIN_Z, SIDING_Z), (-8.5, 2.1))
    _crossing(scene, "crossing_south", -11, FREIGHT_Z[:1], (9.85, 19.8))
    _buffer_stop(scene, "buffer_stop_1", -64.5, FREIGHT_Z[0])
    _buffer_stop(scene, "buffer_stop_2", -4.5, FREIGHT_Z[1])
