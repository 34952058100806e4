"""The city beyond the alley: a street across each end, a yard to the east, and a skyline."""
import numpy as np

from ..modelling.mesh import Pen, Scene
from ..modelling.shapes import Span, bar, box, chance, extrude, floor, grid_lines, lathe, picture, rounded, tube
from . import facade
from .buildings import FAR, KERB_X
from .facade import IRON, Opening
from .pictures import PANES, pane_rect

EDGE = 45.0  # how far the ground runs
# A street front: its span, height, wall material and tint, the shop's sign and the awning's colour.
Front = tuple[Span, float, str, str, str, str]
NORTH: tuple[Front, ...] = (
    ((-17, -8), 10.2, "buff_brick", "ffffff", "laundry", "35608c"),
    ((-8, -0.6), 10.2, "plaster", "e9b9a0", "cafe", "a83a30"),
    ((-0.6, 6.4), 7.2, "red_brick", "ffffff", "grocer", "2f7a58"),
    ((6.4, 16), 10.2, "plaster", "bfd0cf", "laundry", "35608c"),
)
SOUTH: tuple[Front, ...] = (
    ((-26, -14), 7.2, "red_brick", "ffffff", "grocer", "2f7a58"),
    ((-14, -4), 7.2, "plaster", "f0d6a0", "cafe", "a83a30"),
    ((-4, 4), 10.2, "buff_brick", "ffffff", "laundry", "35608c"),
    ((4, 15), 10.2, "red_brick", "ffffff", "grocer", "2f7a58"),
)
# x, z, width, depth, height and tint; the far ones are tinted towards the haze.
TOWERS = ((-11, -50, 11, 10, 22.4, "d9cfc8"), (15, -72, 11, 12, 32, "c5cfdd"), (1, -75, 11, 10, 22.4, "ccd3e0"),
          (19, -42, 11, 12, 19.2, "dcc2ae"), (-4, 46, 11, 10, 22.4, "ccd0da"), (9, 62, 11, 11, 28.8, "c5cfdd"),
          (26, -6, 11, 16.5, 12.8, "d8b8a0"), (27, 11, 11, 16.5, 9.6, "d9d2c4"), (44, 3, 11, 11, 25.6, "c5cfdd"),
          (38, 26, 16.5, 11, 16.0, "d0c4bc"), (-26, 0, 11, 44, 9.6, "d8b8a0"), (27, -21, 11, 11, 9.6, "d9d2c4"))


def _awning(pen: Pen, x: Span) -> None:
    stripes = grid_lines(x, 0.4)
    for index, stripe in enumerate(zip(stripes, stripes[1:])):
        cloth = pen.tinted("efe9da") if index % 2 else pen
        extrude(cloth, [(1.0, 2.1), (1.0, 2.28), (0.0, 2.75)], stripe)
    extrude(pen.shaded(0.5), [(0.0, 2.73), (0.98, 2.27), (0.98, 2.1)], x)


def _front(pen: Pen, front: Front) -> None:
    (left, right), height, material, tint, shop, awning = front
    wall, stone = pen.using(material, tint), pen.using("plaster", "f4ecdc")
    bays = np.linspace(left, right, int((right - left) / 2.2) * 2 + 1)[1::2]
    upstairs = [Opening((x - 0.55, x + 0.55), (y, y + 1.7)) for x in bays for y in np.arange(4.2, height - 2.5, 3)]
    shops = [Opening((x - 0.55, x + 0.55), (0.5, 2.6)) for x in bays]
    holes = upstairs + shops
    facade.wall(lambda x, y: wall, grid_lines([left, right, *(x for hole in holes for x in hole.x)], 9),
                grid_lines([0, height, *(y for hole in holes for y in hole.y)], 9), holes)
    box(wall, (left, right), (0, height), (-8, 0), omit="yZ")
    for hole in holes:
        picture(pen.using("glass"), hole.x, hole.y, -hole.depth, pane_rect(chance(hole.x, hole.y).randint(PANES)))
        x, y = sum(hole.x) / 2, sum(hole.y) / 2
        box(stone, (x - 0.03, x + 0.03), hole.y, (-0.14, -0.1), omit="xXyYz")
        box(stone, hole.x, (y + 0.2, y + 0.27), (-0.14, -0.09), omit="xXyYz")
    for hole in upstairs:
        facade.dressings(stone, hole)
    facade.cornice(stone, (left + 0.01, right - 0.01), height, 0.35)
    middle = (left + right) / 2
    facade.sign(pen, shop, (middle - 2, middle + 2), (2.9, 3.65), 0.02)
    _awning(pen.using("plaster", awning), (bays[0] - 0.8, bays[-1] + 0.8))


def _street_lamp(pen: Pen) -> None:
    iron = pen.using("plaster", IRON)
    lathe(iron, [(0.11, 0), (0.1, 0.9), (0.06, 1.0)], 6)
    tube(iron, rounded([(0, 1, 0), (0, 5.6, 0), (0, 5.9, 1.3)], 0.5), 0.055, 5)
    box(iron, (-0.13, 0.13), (5.8, 5.95), (1.2, 1.8))


def _street(pen: Pen, fronts: tuple[Front, ...]) -> None:
    """In the frame of the far fronts, which stand 12 m from the alley's mouth."""
    paving = pen.using("plaster", "aaa59c")
    floor(pen.using("asphalt"), (-EDGE, EDGE), (2.2, 10.2), -0.1)
    box(paving, (-EDGE, EDGE), (-0.1, 0), (-8, 2.2), omit="xXyz")
    box(paving, (-EDGE, EDGE), (-0.1, 0), (10.2, 12), omit="xXyZ")
    for x in np.arange(-19.0, 20.0, 4.0):
        box(paving.tinted("f0ece0"), (x, x + 2), (-0.1, -0.085), (6.13, 6.27), omit="xXyz")
    for front in fronts:
        _front(pen, front)
    _street_lamp(pen.at(-1.6, 0, 1.8))
    for x in (-1.3, 0.0, 1.3):
        lathe(paving.tinted(IRON).at(x, 0, 10.6), [(0.075, 0), (0.06, 0.8), (0.08, 0.84), (0, 0.93)], 8)


def _water_tank(pen: Pen) -> None:
    timber = pen.using("plaster", "96745a")
    lathe(timber, [(0, 1.6), (1.3, 1.6), (1.22, 4.0)], 12)
    lathe(timber.tinted("5c5854"), [(1.2, 4.0), (1.42, 3.98), (0, 4.9)], 12)
    for y in (2.0, 2.7, 3.4):
        lathe(timber.tinted(IRON), [(1.31, y), (1.31, y + 0.07)], 12)
    for turn in range(0, 360, 90):
        frame = timber.tinted(IRON).turned(turn + 20)
        bar(frame, (0.85, 0, 0.85), (0.85, 1.6, 0.85), (0.12, 0.12))
        bar(frame, (-0.85, 0, 0.85), (0.85, 1.6, 0.85), (0.07, 0.07))


def _skyline(pen: Pen) -> None:
    for x, z, width, depth, height, tint in TOWERS:
        tower = pen.using("storeys", tint).at(x - width / 2, 0, z - depth / 2)
        for turn, dx, dz, span in ((0, 0, depth, width), (90, width, depth, depth), (180, width, 0, width),
                                   (270, 0, 0, depth)):
            tower.at(dx, 0, dz).turned(turn).polygon([(0, 0, 0), (span, 0, 0), (span, height, 0), (0, height, 0)])
        cap = tower.using("plaster", tint).shaded(0.8)
        box(cap, (-0.25, width + 0.25), (height, height + 0.7), (-0.25, depth + 0.25))
        box(cap, (width * 0.3, width * 0.65), (height + 0.7, height + 3), (depth * 0.2, depth * 0.8), omit="y")
    _water_tank(pen.at(1.9, 7.2, -25))
    _water_tank(pen.at(24, 13.5, -2))
    pole = pen.using("plaster", "6b5644").at(2.5, 0, 11.5)
    lathe(pole, [(0.13, 0), (0.09, 7.6), (0, 7.62)], 8)
    bar(pole, (-0.7, 7.0, -0.1), (0.7, 7.0, -0.1), (0.1, 0.08), caps=True)


def build(scene: Scene) -> None:
    _street(Pen(scene.fixed("north_street", FAR, True), "plaster").at(0, 0, -22), NORTH)
    _street(Pen(scene.fixed("south_street", FAR, True), "plaster").at(0, 0, 22).turned(180), SOUTH)
    pen = Pen(scene.fixed("skyline", 0.005, True), "plaster")
    _skyline(pen)
    for x in ((-EDGE, -2.2), (KERB_X + 0.75, EDGE)):
        floor(pen.tinted("8f8b84"), x, (-10, 10), 0)
