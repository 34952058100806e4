"""The six buildings that line the alley, and the ground between them."""
from dataclasses import dataclass, field
from typing import Sequence

import numpy as np

from ..modelling.masonry import GUTTER, ROAD_WIDTH
from ..modelling.mesh import Pen, Scene
from ..modelling.shapes import Span, box, extrude, floor, grid_lines, lathe
from . import facade
from .facade import IRON, Opening

REACH = 3.0  # walls above this height get coarse canvases
UPPER, FAR = 0.18, 0.02  # paint density factors
KERB_X, KERB_HEIGHT = ROAD_WIDTH - 2, 0.1
FOOT = -0.04  # walls start under the ground, so that no crack can open between them
DEPTH = 9.0
STOREYS = ((3.9, 5.5), (6.9, 8.5))


@dataclass
class Building:
    """Positions are along the wall's x: world -z on the west side, and +z on the east."""
    name: str
    splits: Sequence[float]  # its two ends, and between them the borders of its paintable pieces
    height: float
    lower: tuple[str, str]  # material and tint
    upper: tuple[str, str]
    bays: Sequence[float] = ()  # the centres of upstairs windows
    frames: str = "e8e2d2"
    holes: dict[str, Opening] = field(default_factory=dict)
    depth: float = DEPTH
    overlooks: bool = False  # its far flank rises over a lower neighbour, in full view

    @property
    def x(self) -> Span:
        return self.splits[0], self.splits[-1]

    def windows(self) -> list[Opening]:
        return [Opening((x - 0.5, x + 0.5), y) for x in self.bays for y in STOREYS if y[1] < self.height - 0.7]

    def openings(self) -> list[Opening]:
        return self.windows() + list(self.holes.values())


WEST = (
    Building("depot", (-10, -7.2, -4.6), 7.0, ("concrete", "ffffff"), ("concrete", "f2eee6"), (-8.6, -6.0), "4d5a60",
             {"shutter": Opening((-8.7, -5.9), (FOOT, 2.5))}),
    Building("warehouse", (-4.6, -1.9, 1.9, 3.3), 10.0, ("red_brick", "ffffff"), ("red_brick", "f6f0ec"),
             (-3.2, -0.7, 1.8), "e8e2d2"),
    Building("bakery", (3.3, 7.1, 10), 7.0, ("spalled_plaster", "fff6e2"), ("plaster", "f6d9a4"), (4.6, 6.6, 8.6),
             "3f6a5c", {"door": Opening((7.6, 8.6), (FOOT, 2.1))}),
)
EAST = (
    Building("tenement", (-10, -7.2, -4.4, -1.6), 10.0, ("buff_brick", "ffffff"), ("buff_brick", "f4f0ea"),
             (-8.5, -6.0, -3.3), "e8e2d2",
             {"door": Opening((-4.1, -3.1), (FOOT, 2.2)), "window": Opening((-9.1, -7.9), (1.3, 2.5))},
             overlooks=True),
    Building("garage", (-1.6, 0.8, 3.2), 3.4, ("concrete", "fbf4e6"), ("concrete", "fbf4e6"),
             holes={"shutter": Opening((-0.7, 2.3), (FOOT, 2.5))}, depth=6.0, overlooks=True),
    Building("yard", (3.2, 6.6, 10), 2.2, ("painted_brick", "ffffff"), ("painted_brick", "ffffff"), depth=0.24),
)


def west(scene: Scene, name: str, density: float = 1.0, flat: bool = False) -> Pen:
    """A pen in the frame of the wall at x = -2."""
    return Pen(scene.fixed(name, density, flat), "stone").at(-2, 0, 0).turned(90)


def east(scene: Scene, name: str, density: float = 1.0, flat: bool = False) -> Pen:
    """A pen in the frame of the wall at x = +2."""
    return Pen(scene.fixed(name, density, flat), "stone").at(2, 0, 0).turned(-90)


def _front(scene: Scene, side: Pen, building: Building, ys: list[float]) -> None:
    def pen_at(x: float, y: float) -> Pen:
        if y > REACH:
            return side.into(scene.fixed(f"{building.name}_upper", UPPER, True)).using(*building.upper)
        piece = int(np.searchsorted(building.splits, x))
        return side.into(scene.fixed(f"{building.name}_wall_{piece}", 1, True)).using(*building.lower)

    xs = grid_lines([*building.splits, *(x for hole in building.openings() for x in hole.x)], 0.45)
    facade.wall(pen_at, xs, [y for y in ys if y <= building.height], building.openings())


def _shell(side: Pen, building: Building) -> None:
    """The flanks, back and roof: seen from afar, and needed for shadows."""
    pen = side.using(*building.upper).shaded(0.92)
    box(pen, building.x, (FOOT, building.height), (-building.depth, 0), omit="XyYZ" if building.overlooks else "yYZ")
    floor(side.using("stone", "8a8886"), building.x, (-building.depth, 0), building.height)


def _flank(side: Pen, building: Building) -> None:
    pen = side.at(building.x[1], 0, 0).turned(90).using(*building.upper)
    stone, x = pen.using("stone", "efe6d6"), (0.0, building.depth)
    holes = [Opening((bay - 0.5, bay + 0.5), y) for bay in (1.9, 4.5, 7.1) for y in STOREYS if building.bays]
    facade.wall(lambda x, y: pen, grid_lines([*x, *(edge for hole in holes for edge in hole.x)], 0.9),
                grid_lines([FOOT, building.height, *(edge for hole in holes for edge in hole.y)], 0.9), holes)
    for hole in holes:
        facade.window(pen, hole, building.frames)
        facade.dressings(stone, hole)
    box(stone, (0.31, building.depth), (building.height - 0.01, building.height + 0.06), (-0.25, 0.045))


def _upstairs(side: Pen, building: Building) -> None:
    stone = side.using("stone", "efe6d6")
    for hole in building.windows():
        facade.window(side, hole, building.frames)
        facade.dressings(stone, hole)
    if building.bays:
        facade.cornice(stone, (building.x[0] + 0.01, building.x[1] - 0.01), building.height)
        box(stone, (building.x[0] + 0.01, building.x[1] - 0.01), (REACH + 0.3, REACH + 0.44), (0, 0.05), omit="z")


def _side(scene: Scene, side: Pen, buildings: Sequence[Building]) -> None:
    # One set of rows for the whole side: neighbours then share every vertex on their border.
    heights = [FOOT, REACH, *(b.height for b in buildings), *(y for b in buildings for o in b.openings() for y in o.y)]
    ys = grid_lines([y for y in heights if y <= REACH], 0.42)[:-1] + grid_lines([y for y in heights if y >= REACH], 0.9)
    for building in buildings:
        _front(scene, side, building, ys)
        _shell(side.into(scene.fixed("roofs", FAR, True)), building)
        _upstairs(side, building)
        if building.overlooks:
            _flank(side.into(scene.fixed(f"{building.name}_flank", 0.08 if building.bays else 0.25, True)), building)


def _coping(pen: Pen, x: Span, y: float) -> None:
    stops = grid_lines(x, 0.85)
    for left, right in zip(stops, stops[1:]):
        box(pen, (left + 0.003, right - 0.003), (y - 0.005, y + 0.07), (-0.29, 0.045), 0.012)


def _street_level(scene: Scene) -> None:
    depot, _, bakery = WEST
    tenement, garage, yard = EAST
    facade.shutter(west(scene, "depot_shutter", 1, True).using("enamel", "c9ccc8"), depot.holes["shutter"])
    facade.shutter(east(scene, "garage_shutter", 1, True).using("teal_enamel"), garage.holes["shutter"])
    facade.door(west(scene, "bakery_door", 1, True).using("green_enamel"), bakery.holes["door"], True)
    hole = tenement.holes["door"]
    facade.door(east(scene, "tenement_door", 1, True).using("red_enamel"), Opening(hole.x, (KERB_HEIGHT, 2.2)), False)
    barred = east(scene, "tenement_window")
    facade.window(barred, tenement.holes["window"], "d8d2c2", 3)
    facade.window_bars(barred, tenement.holes["window"])
    for hole in tenement.holes.values():
        facade.dressings(east(scene, "tenement_lintels"), hole, 0.008)
    _coping(east(scene, "yard_coping", 0.6), yard.x, yard.height)
    _coping(east(scene, "garage_coping", UPPER), garage.x, garage.height)
    plinth = [(0.035, FOOT), (0.035, 0.25), (0.028, 0.265), (0, 0.285)]
    for name, x in (("warehouse_plinth_1", (-4.6, -0.7)), ("warehouse_plinth_2", (-0.7, 3.2))):
        extrude(west(scene, name, 1, True).tinted("d9d2c6"), plinth, grid_lines(x, 0.5), 20)
    pier = west(scene, "warehouse_piers", 1, True).using("stone", "e8dfcf")
    for x in ((-4.75, -4.5), (3.15, 3.4)):
        for y in zip(np.linspace(FOOT, 3.3, 7), np.linspace(FOOT, 3.3, 7)[1:]):
            box(pier, x, y, (0, 0.06), 0.01, "z")


def _road(pen: Pen, z: Span) -> None:
    xs, zs = grid_lines((-2, KERB_X), 0.45), grid_lines(z, 0.45)
    for left, right in zip(xs, xs[1:]):
        for far, near in zip(zs, zs[1:]):
            corners = [(left, near), (right, near), (right, far), (left, far)]
            # One tile over, so that no piece's UVs fall in the unit square and get kept as wasteful paint UVs.
            pen.polygon([(x, 0, z) for x, z in corners], uvs=[(x + 2 + ROAD_WIDTH, z) for x, z in corners])


def _pavement(pen: Pen, x: Span) -> None:
    """Kerbstones and flags, in the east wall's frame. Their bevels meet to form the joints."""
    edge, stops = 2 - KERB_X, np.linspace(*x, 5)
    for i, stone in enumerate(zip(stops, stops[1:])):
        box(pen.tinted(("c4c2be", "b4b2b0", "ccc8c0")[i % 3]), stone, (FOOT, KERB_HEIGHT), (edge - 0.15, edge + 0.004),
            0.016, "y")
    stops = np.linspace(*x, 7)
    for i, stone in enumerate(zip(stops, stops[1:])):
        box(pen.tinted(("b9b2a6", "aba69c", "c0b9ac", "b1aa9e")[i % 4]), stone, (KERB_HEIGHT - 0.02, KERB_HEIGHT),
            (-0.15, edge - 0.15), 0.007, "yz")


def _ironwork(scene: Scene) -> None:
    iron = Pen(scene.fixed("drains"), "enamel").using("enamel", "6a625a")
    for z in (-1.4, 6.2):
        grate = iron.at(GUTTER * ROAD_WIDTH - 2, 0, z)
        floor(grate.tinted("0c0c0c"), (-0.19, 0.19), (-0.27, 0.27), 0.004)
        for x in (-0.21, 0.21):
            box(grate, (x - 0.025, x + 0.025), (0, 0.014), (-0.3, 0.3), 0.004, "y")
        for offset in np.linspace(-0.28, 0.28, 9):
            box(grate, (-0.185, 0.185), (0, 0.013), (offset - 0.019, offset + 0.019), omit="xXy")
    cover = iron.at(-0.85, 0, -4.6)
    lathe(cover, [(0.39, 0), (0.38, 0.012), (0.335, 0.012)], 20)
    lathe(cover.tinted(IRON), [(0.335, 0.012), (0.325, 0.005), (0, 0.005)], 20)
    for radius in (0.3, 0.21, 0.12):
        lathe(cover, [(radius, 0.005), (radius - 0.008, 0.012), (radius - 0.045, 0.012), (radius - 0.053, 0.005)], 20)


def build(scene: Scene) -> None:
    _side(scene, west(scene, "west_windows", 0.14, True), WEST)
    _side(scene, east(scene, "east_windows", 0.14, True), EAST)
    _street_level(scene)
    stops = np.linspace(-10, 10, 7)
    for number, z in enumerate(zip(stops, stops[1:]), 1):
        _road(Pen(scene.fixed(f"road_{number}", 0.75, True), "road"), z)
        _pavement(east(scene, f"pavement_{number}", 0.6, True), z)
    for building, name in ((WEST[0], "shutter"), (WEST[2], "door")):
        threshold = west(scene, "thresholds", 0.75, True).tinted("b8b2a8")
        box(threshold, building.holes[name].x, (FOOT, 0.02), (-0.15, 0.03), 0.008, "yz")
    _ironwork(scene)
