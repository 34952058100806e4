"""The passenger train: three cars with lit saloons, sliding doors and wheels, and the lever that sends it off.

A car is drawn about the middle of its track, with its length along x. The nodes' custom properties tell the game how
the parts move; docs/reference/models.md lists them.
"""
from typing import Optional, Sequence

import numpy as np

from ..modelling.mesh import Mesh, Pen, Scene
from ..modelling.noise import Array
from ..modelling.shapes import Span, bar, box, extrude, floor, grid_lines, lathe, panel, tube
from . import weather
from .layout import MAIN_Z, RAIL_Y, SIDING_Z, TUNNEL_END, TURNOUT, siding_z
from .materials import sign
from .parts import IRON, YELLOW, bogie_frame, disc, movable, put, spans, wheelset
from .saloon import CEILING_Y, FLOOR_Y, PARTS

HALF_LENGTH, HALF_WIDTH, PITCH = 7.6, 1.4, 15.7
LINING_Z = 1.3
WHEEL_RADIUS, HALF_WHEELBASE, HALF_BOGIE = 0.4, 5.3, 1.05
SILVER, RED, NAVY, ROOF, RUBBER = "dfe2e4", "d03428", "22344e", "8e9296", "161618"
DOORS, LEAF = (-3.8, 3.8), 0.68  # the middles of the doorways, and the width of one of their two leaves
WINDOWS = ((-7.1, -5.3), (-2.4, -0.8), (-0.8, 0.8), (0.8, 2.4), (5.3, 7.1))
# The bands of a side, upwards: where each ends, and its colour. The windows are in the fourth.
BANDS = ((1.62, SILVER), (1.68, NAVY), (1.86, RED), (2.92, SILVER), (3.02, SILVER))
# Half of the body's section below and above the flat side, as (z, y).
SKIRT = ((1.33, 0.86), (HALF_WIDTH, FLOOR_Y))
EAVES = ((HALF_WIDTH, 3.02), (1.37, 3.17), (1.27, 3.33))
TOP = ((1.27, 3.33), (1.02, 3.5), (0.55, 3.61), (0.0, 3.64))
TURN_BACK_X = 103.5  # where the train's middle stops in a tunnel


def _rounded(x: Span, y: Span, inset: float, radius: float) -> Array:
    """Three points at each corner of a rectangle, anticlockwise from its lower left."""
    left, right, low, high = (edge + way * (inset + radius) for edge, way in zip(x + y, (1, -1, 1, -1)))
    return np.array([(cx + radius * np.cos(turn), cy + radius * np.sin(turn))
                     for corner, (cx, cy) in enumerate(((left, low), (right, low), (right, high), (left, high)))
                     for turn in np.radians(180 + 90 * corner + np.array([0, 45, 90]))])


def _pierced(pen: Pen, x: Span, y: Span, z: float, hole: Array, facing: int = 1) -> None:
    """A panel with a rounded hole, which adds no vertex to the panel's edges."""
    corners = ((x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1]))
    for i, corner in enumerate(corners):
        a, b, c, d = (hole[(3 * i + k) % 12] for k in range(4))
        for points in ((corner, b, a), (corner, c, b), (corner, corners[(i + 1) % 4], d, c)):
            pen.polygon([(u, v, z) for u, v in points], (0, 0, facing))


def _window(pen: Pen, x: Span, y: Span, z: float, inset: float, back: float) -> None:
    """A cell of the skin with its gasket and glass, and of the lining at the depth `back`."""
    outer, inner = _rounded(x, y, inset, 0.13), _rounded(x, y, inset + 0.035, 0.1)
    _pierced(pen, x, y, z, outer)
    for i in range(12):
        pen.using("plastic", RUBBER).polygon([(*outer[i - 1], z), (*outer[i], z), (*inner[i], z - 0.012),
                                              (*inner[i - 1], z - 0.012)])
    pen.using("glass").polygon([(u, v, z - 0.012) for u, v in inner])
    _pierced(_lit(pen, "wall"), x, y, back, inner, -1)


def _lit(pen: Pen, part: str) -> Pen:
    """A pen for the inside. Its tint only carries the part's number until `_light_saloon` reads it."""
    return Pen(pen.mesh, "saloon", np.full(3, float(PARTS.index(part))), pen.axes, pen.origin)


def _light_saloon(mesh: Mesh) -> None:
    """Moves each corner's part into its u, from where the material finds its place in the saloon's picture."""
    for triangle in mesh.parts["saloon"]:
        triangle[:, 6], triangle[:, 7] = triangle[:, 8], 0
        triangle[:, 8:] = 0.5


def _side(pen: Pen) -> None:
    doorways = [(x - LEAF, x + LEAF) for x in DOORS]
    stops = grid_lines([-HALF_LENGTH, HALF_LENGTH, *np.ravel(WINDOWS), *np.ravel(doorways)], 9)
    extrude(pen.tinted(NAVY), SKIRT, stops)
    extrude(pen.tinted(RED), EAVES[:2], stops)
    extrude(pen, EAVES[1:], stops)
    extrude(pen.tinted(ROOF), TOP, stops, 60)
    heights, lining = spans([FLOOR_Y] + [top for top, _ in BANDS]), _lit(pen, "wall")
    for x in spans(stops):
        doorway = any(np.allclose(x, other) for other in doorways)
        for band, (y, (_, color)) in enumerate(zip(heights, BANDS)):
            if band == 3 and x in WINDOWS:
                _window(pen, x, y, HALF_WIDTH, 0.1, LINING_Z)
            elif band == 4 or not doorway:
                panel(pen.tinted(color), x, y, HALF_WIDTH)
        for y in [(2.92, 3.02)] + [(FLOOR_Y, 1.86)] * (not doorway) + [(1.86,
                                                                        2.92)] * (not doorway and x not in WINDOWS):
            lining.polygon([(x[0], y[0], LINING_Z), (x[0], y[1], LINING_Z), (x[1], y[1], LINING_Z),
                            (x[1], y[0], LINING_Z)])
    for left, right in doorways:
        ring = ((left, FLOOR_Y), (right, FLOOR_Y), (right, 2.92), (left, 2.92))
        for i in range(4):
            pen.tinted(IRON if i != 1 else YELLOW).polygon([(*ring[i - 1], HALF_WIDTH), (*ring[i], HALF_WIDTH),
                                                            (*ring[i], LINING_Z), (*ring[i - 1], LINING_Z)])


def _outline() -> list[tuple[float, float]]:
    """The body's whole section as (z, y), from the foot of one side over the roof to the foot of the other."""
    half = [*SKIRT, *((HALF_WIDTH, top) for top, _ in BANDS[:-1]), *EAVES, *TOP[1:]]
    return half + [(-z, y) for z, y in half[-2::-1]]


def _flat_end(pen: Pen) -> None:
    pen.shaded(0.8).polygon([(HALF_LENGTH, y, z) for z, y in _outline() if abs(z) < HALF_WIDTH or y in (FLOOR_Y, 3.02)],
                            (1, 0, 0))
    for fold, x in enumerate(spans(grid_lines((HALF_LENGTH, PITCH / 2 + 0.08), 0.11))):
        out = 0.04 * (fold % 2)
        box(pen.using("plastic", "2c2c2e"), x, (0.95 + out, 3.2 - out), (-0.7 + out, 0.7 - out))


def _cab(pen: Pen) -> None:
    """The nose: the section shrinks in two steps to a face that leans back above its waist."""
    def reach(y: float) -> float:
        return 0.85 - 0.26 * max(y - 1.86, 0)

    def ring(share: float, shrink: float) -> Array:
        return np.array([(HALF_LENGTH + share * reach(y), y - (1 - shrink) * 1.1 * max(y - 2.92, 0), z * shrink)
                         for z, y in _outline()])

    rings = [ring(0, 1), ring(0.55, 0.97), ring(0.88, 0.9), ring(1, 0.8)]
    colors = [NAVY, *(color for _, color in BANDS), RED, SILVER, ROOF, ROOF, ROOF]
    grid = np.array(rings)
    normals = np.cross(np.gradient(grid, axis=0), np.gradient(grid, axis=1))
    for step in range(3):
        for i, color in enumerate(colors + colors[::-1]):
            corners = ((step, i), (step + 1, i), (step + 1, i + 1), (step, i + 1))
            pen.tinted(color if step < 2 else RED).polygon([grid[k] for k in corners], [normals[k] for k in corners])
    for i in range(len(colors)):
        face = pen.using("gloss", "1c2836") if 4 <= i <= 7 else pen.tinted(YELLOW if 1 <= i <= 3 else RED)
        face.polygon([grid[3, k] for k in sorted({i, i + 1, 2 * len(colors) - i - 1, 2 * len(colors) - i})], (1, 0, 0))
    front = pen.at(HALF_LENGTH + reach(0), 0, 0).turned(90)
    for side in (-1, 1):
        box(front.using("plastic", RUBBER), (side * 0.5, side * 1.04), (1.26, 1.54), (0, 0.03), 0.012, "z")
        disc(front.using("white_lamp"), side * 0.88, 1.4, 0.034, 0.105, 12)
        disc(front.using("red_lamp"), side * 0.63, 1.4, 0.034, 0.055)
    sign(front, "unit", (-0.26, 0.26), (1.29, 1.51), 0.004)
    screen = front.at(0, 1.86, 0).turned(-np.degrees(np.arctan(0.26)), 0)
    sign(screen, "blind", (-0.62, 0.62), (1.0, 1.25), 0.012, lit=True)
    box(screen.using("plastic", "44484c"), (-1.08, 1.08), (0.9, 0.94), (0, 0.015), omit="z")
    box(screen.using("plastic", "44484c"), (-0.025, 0.025), (0, 0.9), (0, 0.015), omit="yYz")
    for x in (-0.75, 0.25):
        bar(screen.using("plastic", "505054"), (x, 0.03, 0.02), (x + 0.3, 0.62, 0.02), (0.02, 0.02))
    box(front.using("steel", IRON), (-1.1, 1.1), (0.36, 0.86), (-0.7, -0.12), 0.05)
    box(front.using("steel", "5a5652"), (-0.16, 0.16), (0.6, 0.84), (-0.12, 0.25), 0.03, "z")


def _saloon(pen: Pen) -> None:
    """Half of the inside, on the side of +z."""
    whole = (-HALF_LENGTH + 0.05, HALF_LENGTH - 0.05)
    floor(_lit(pen, "floor"), whole, (0, LINING_Z), FLOOR_Y)
    extrude(_lit(pen, "wall"), [(0.0, CEILING_Y), (0.6, CEILING_Y)], whole)
    extrude(_lit(pen, "lamp"), [(0.6, CEILING_Y), (0.9, CEILING_Y - 0.04)], whole)
    for index, x in enumerate(spans(grid_lines(whole, 1.1))):
        extrude(_lit(pen, ("wall", "advert", "wall", "map")[index % 4]), [(0.9, CEILING_Y - 0.04), (LINING_Z, 3.02)], x)
    end = pen.at(whole[1], 0, 0).turned(-90)
    panel(_lit(end, "wall"), (-LINING_Z, LINING_Z), (FLOOR_Y, CEILING_Y), 0)
    panel(_lit(end, "door"), (-0.4, 0.4), (FLOOR_Y, 2.9), 0.01)
    for x in ((whole[0], -4.75), (-2.85, 2.85), (4.75, whole[1])):
        box(_lit(pen, "seat"), x, (FLOOR_Y, 1.5), (0.82, LINING_Z), omit="yZ")
        box(_lit(pen, "seat"), x, (1.5, 2.0), (1.17, LINING_Z), omit="yZ")
    for pole in (-4.75, -2.85, 0, 2.85, 4.75):
        tube(_lit(pen, "pole"), [(pole, 1.5, 0.84), (pole, CEILING_Y, 0.84)], 0.02, 4)
    tube(_lit(pen, "pole"), [(-2.85, 2.85, 0.84), (2.85, 2.85, 0.84)], 0.016, 4)


def _fittings() -> Pen:
    """The saloon, the underframe and what stands on the roof."""
    pen = movable("car_fittings", "steel", "605e5e")
    box(pen.shaded(0.5), (-HALF_LENGTH, HALF_LENGTH), (0.86, 0.9), (-1.33, 1.33), omit="xXYzZ")
    for turn in (0, 180):
        side = pen.turned(turn)
        _saloon(side)
        bogie_frame(side.at(HALF_WHEELBASE, RAIL_Y + WHEEL_RADIUS, 0), HALF_BOGIE)
        for x, low, color in (((-2.9, -1.3), 0.38, "5c6064"), ((-1.1, 0.5), 0.46, "46484c"),
                              ((0.8, 1.5), 0.4, "6a6660")):
            box(side.tinted(color), x, (low, 0.86), (0.3, 1.2), omit="Y")
        lathe(side.at(1.7, 0.62, 0.95).turned(-90, 2), [(0, 0), (0.2, 0.08), (0.2, 1.1), (0, 1.18)], 8)
        for door in DOORS:
            box(side.tinted("8a8a88"), (door - 0.5, door + 0.5), (0.5, 0.54), (1.15, 1.48))
            for hanger in (door - 0.48, door + 0.48):
                bar(side, (hanger, 0.54, 1.2), (hanger, 0.86, 1.2), (0.04, 0.04))
        box(side.tinted("a4a8ac"), (3.0, 5.4), (3.5, 3.8), (-0.7, 0.7), 0.08, "y")
    _light_saloon(pen.mesh)
    return pen


def _body(name: str, cab: bool) -> Pen:
    pen = movable(name, "coachwork", SILVER)
    _side(pen)
    _side(pen.turned(180))
    _flat_end(pen.turned(180))
    (_cab if cab else _flat_end)(pen)
    _light_saloon(pen.mesh)
    return pen


def _leaves() -> Pen:
    """One leaf on each side of the car: they slide together, so they are one object."""
    pen, x, z = movable("door", "sliding_door", RED), (-LEAF / 2 + 0.008, LEAF / 2 - 0.008), HALF_WIDTH - 0.025
    for turn in (0, 180):
        side = pen.turned(turn)
        panel(side, x, (FLOOR_Y, 1.86), z)
        panel(_lit(side.turned(180), "door"), x, (FLOOR_Y, 1.86), -z + 0.04)
        _window(side, x, (1.86, 2.92), z, 0.1, z - 0.04)
        for edge in (-1, 1):
            box(side.using("plastic", RUBBER), (edge * x[1], edge * LEAF / 2), (FLOOR_Y, 2.92), (z - 0.04, z + 0.003),
                omit="yY")
    _light_saloon(pen.mesh)
    return pen


def _track(xs: Sequence[float], z: Optional[float] = None) -> tuple[str, float]:
    """A track's points as a property, and how much longer it is than its run along x."""
    along = np.array(xs)
    across = siding_z(along) if z is None else np.full(len(xs), z)
    extra = np.hypot(np.diff(along), np.diff(across)).sum() - (along[-1] - along[0])
    return " ".join(f"{x:g},{round(z, 3) + 0:g}" for x, z in zip(along, across)), float(extra)


def _lever(scene: Scene) -> None:
    """The train backs out to the west, passes on the main line, and comes home from the east."""
    bend = np.linspace(*TURNOUT, 21).tolist()
    west, extra = _track([-TUNNEL_END, *(-x for x in bend[::-1]), TURNOUT[0]])
    east, _ = _track([-TURNOUT[0], *bend, TUNNEL_END])
    main, _ = _track([-TUNNEL_END, TUNNEL_END], MAIN_Z)
    out = f"{-TURN_BACK_X - extra:.4f}"
    place, yaw = (-17.2, 0.0, 3.7), 75
    stand = Pen(scene.fixed("lever_stand"), "steel").tinted(IRON).at(*place).turned(yaw)
    box(stand.using("stone", "c8c4bc"), (-0.45, 0.45), (0, 0.12), (-0.3, 0.3), 0.02, "y")
    for z in (-0.07, 0.07):
        lathe(stand.at(0, 0.14, z).turned(90, 0), [(0, -0.015), (0.3, -0.015), (0.3, 0.015), (0, 0.015)], 14)
    board = stand.at(-0.75, 0, -0.3)
    tube(board.using("zinc"), [(0, 0, 0), (0, 1.15, 0)], 0.02, 6)
    box(board, (-0.27, 0.27), (1.15, 1.5), (-0.02, 0.02))
    for turn in (0, 180):
        sign(board.turned(turn), "lever", (-0.26, 0.26), (1.16, 1.49), 0.022)
    handle = Pen(Mesh("lever", weather.clean), "steel").tinted(RED).turned(-20, 2)
    bar(handle, (0, 0, 0), (0, 0.95, 0), (0.07, 0.045), 0.008, True)
    lathe(handle.using("bright_steel"), [(0.02, 0.95), (0.028, 1.0), (0.022, 1.2), (0, 1.22)], 8)
    lathe(handle.tinted("f0ece0").at(0, 0.62, 0).turned(90, 0), [(0, -0.04), (0.12, -0.04), (0.12, 0.04), (0, 0.04)],
          12)
    put(scene, "lever", handle, (place[0], 0.16, place[2]), yaw, lever="40",
        track_1=west, travel_1=out, speed_1="7", track_2=main, travel_2=f"{2 * TURN_BACK_X:g}", speed_2="9",
        track_3=east, travel_3=out, speed_3="7")


def build(scene: Scene) -> None:
    cab, trailer, fittings, leaves = _body("cab_car", True), _body("trailer_car", False), _fittings(), _leaves()
    wheels = Pen(Mesh("wheels", weather.clean), "steel")
    wheelset(wheels, WHEEL_RADIUS)
    for number, (body, middle, yaw) in enumerate(((cab, -PITCH, 180), (trailer, 0.0, 0), (cab, PITCH, 0)), 1):
        car = f"car_{number}"
        put(scene, car, body, (middle, 0, SIDING_Z), yaw, car_of="lever", floor=f"{FLOOR_Y:g}",
            wheelbase=f"{2 * HALF_WHEELBASE:g}")
        put(scene, f"{car}_fittings", fittings, (middle, 0, SIDING_Z), part_of=car)
        for index, (x, way) in enumerate(((x, way) for x in DOORS for way in (-1, 1)), 1):
            put(scene, f"{car}_door_{index}", leaves, (middle + x + way * LEAF / 2, 0, SIDING_Z), part_of=car,
                slide=f"{way * (LEAF - 0.03):g}")
        for index, x in enumerate((a * HALF_WHEELBASE + b * HALF_BOGIE for a in (-1, 1) for b in (-1, 1)), 1):
            put(scene, f"{car}_wheels_{index}", wheels, (middle + x, RAIL_Y + WHEEL_RADIUS, SIDING_Z), part_of=car,
                wheel_radius=f"{WHEEL_RADIUS:g}")
    _lever(scene)
