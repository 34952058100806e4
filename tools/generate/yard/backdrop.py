"""The city beyond the yard's walls. Nothing here is solid, so a player who gets out falls and is brought back."""
import numpy as np

from ..modelling.mesh import Mesh, Node, Pen, Scene
from ..modelling.shapes import Span, bar, box, chance, floor, grid_lines, lathe, tube
from . import weather
from .fixtures import plant
from .layout import BACKDROP, END, FENCE_Z, STREET_Y, WALL_Z
from .materials import sign
from .parts import IRON, sheet, spans
from .walls import PARAPET_Y, PORTAL_SOUTH

EDGE = 190.0  # how far the ground runs
BAY, STOREY = 2.5, 3.0  # of the texture of windows
BRICKS = ("b07860", "c8a888", "98685a", "d0c0b0", "a08878", "c09070")
TOWERS = ("a8b0c0", "c0b8b8", "98a4b8", "b8a8a0")


def _block(pen: Pen, bays: int, deep: int, floors: int, tint: str, pitched: bool = False) -> None:
    """A building with lit windows, which stands on the pen's origin."""
    random = chance(pen.origin)
    half, depth, height = bays * BAY / 2, deep * BAY / 2, floors * STOREY
    for turn, span, out in ((0, half, depth), (180, half, depth), (90, depth, half), (270, depth, half)):
        u, v = random.randint(8) * BAY + span, random.randint(8) * STOREY
        corners = [(-span, 0, out), (span, 0, out), (span, height, out), (-span, height, out)]
        pen.using("storeys", tint).turned(turn).polygon(corners, uvs=[(u + x, v - y) for x, y, _ in corners])
    wall, slate = pen.using("plain", tint).shaded(0.6), pen.using("plain", "565a66")
    if not pitched:
        box(wall, (-half - 0.2, half + 0.2), (height, height + 0.8), (-depth - 0.2, depth + 0.2))
        box(wall, (-half * 0.5, half * 0.2), (height + 0.8, height + 3), (-depth * 0.5, depth * 0.5), omit="y")
        return
    ridge = height + 0.55 * depth
    for turn in (0, 180):
        slate.turned(turn).polygon([(-half, height, depth), (half, height, depth), (half, ridge, 0), (-half, ridge, 0)])
        wall.turned(turn).polygon([(half, height, depth), (half, height, -depth), (half, ridge, 0)])
    for x in (-half + 0.5, 0.0):
        box(wall, (x - 0.45, x + 0.45), (height, ridge + 1.3), (0.5, 2.1), omit="y")


def _terrace(pen: Pen, x: Span, floors: tuple[int, int], gaps: float) -> None:
    random, left = chance(x, pen.origin), x[0]
    while left < x[1]:
        bays = random.randint(4, 9)
        middle = pen.at(left + bays * BAY / 2, 0, random.uniform(-1, 1))
        if random.rand() < gaps:
            for along in (-3, 3):
                size = random.uniform(8, 12)
                plant(middle.using("foliage", "b0b8b0").at(along, 0, 2).turned(along * 9), 1, size, size, 3)
        else:
            _block(middle, bays, 4, random.randint(*floors), BRICKS[random.randint(len(BRICKS))], random.rand() < 0.7)
        left += bays * BAY


def _street_lamps(pen: Pen, xs: np.ndarray) -> None:
    for x in xs:
        tube(pen.tinted(IRON), [(x, 0, 0), (x, 6, 0), (x, 6.4, 1.2)], 0.07, 4)
        box(pen.using("warm_lamp"), (x - 0.18, x + 0.18), (6.22, 6.4), (1.0, 1.7))


def _gasholder(pen: Pen) -> None:
    lathe(pen.tinted("78848c"), [(15, 0), (15, 11), (9, 12.4), (0, 13)], 16)
    for turn in range(0, 360, 30):
        frame = pen.tinted("4c5058").turned(turn).at(0, 0, 15.5)
        for low in (0, 8, 16):
            bar(frame, (-4.15, low + 8, 0), (4.15, low + 8, 0), (0.5, 0.3))
        bar(frame, (4.15, 0, 0), (4.15, 24.6, 0), (0.6, 0.6))
        for way in (-4.15, 4.15):
            tube(frame, [(way, 8, 0), (-way, 16, 0), (way, 24, 0)], 0.1, 3)


def _crane(pen: Pen) -> None:
    steel = pen.tinted("8a6a48")
    box(steel, (-0.7, 0.7), (0, 40), (-0.7, 0.7), omit="y")
    bar(steel, (-10, 35, 0), (32, 35, 0), (0.9, 0.9), caps=True)
    box(steel, (-10, -6), (32.5, 35), (-0.8, 0.8))
    tube(steel, [(-9, 35, 0), (0, 40, 0), (24, 35.3, 0), (24, 22, 0)], 0.11, 3)
    box(pen.using("red_lamp"), (-0.35, 0.35), (40, 40.7), (-0.35, 0.35))


def _ground(pen: Pen) -> None:
    """The street is level with the top of the wall, and runs over both tunnels. The rest is level with the yard."""
    earth, outer = pen.tinted("58564e"), (-EDGE, EDGE)
    floor(earth, outer, (-EDGE, WALL_Z - 0.5), STREET_Y)
    for x in spans(grid_lines(outer, 40)):
        floor(pen.using("asphalt"), x, (FENCE_Z + 0.2, FENCE_Z + 12), 0)
    floor(earth, outer, (FENCE_Z + 12, EDGE), 0)
    for x in ((-EDGE, -END - 0.01), (END + 0.01, EDGE)):
        floor(earth, x, (WALL_Z - 0.5, PORTAL_SOUTH), STREET_Y)
        floor(earth, x, (PORTAL_SOUTH, FENCE_Z + 0.2), 0)
        sheet(pen.using("brick", "c0c0c0"), x, (0, PARAPET_Y), PORTAL_SOUTH, 12)


def _object(scene: Scene, name: str) -> Pen:
    scene.nodes[name] = Node(name, Mesh(name, weather.clean, BACKDROP), extras={"collider": "none"})
    return Pen(scene.nodes[name].mesh, "plain")


def build(scene: Scene) -> None:
    _ground(_object(scene, "city_ground"))
    north = _object(scene, "city_north").at(0, STREET_Y, 0)
    _terrace(north.at(0, 0, -27), (-150, 150), (2, 5), 0.22)
    _street_lamps(north.at(0, 0, -13), np.arange(-70, 80, 20))
    for index, (x, z, floors) in enumerate(((-165, -45, 13), (-120, -70, 17), (-60, -95, 15), (-10, -70, 11),
                                            (35, -105, 19),
                                            (90, -65, 13), (150, -45, 16), (-178, -12, 8), (172, -8, 10))):
        _block(north.at(x, 0, z), 7, 6, floors, TOWERS[index % 4])
    for way in (-1, 1):
        _terrace(north.at(way * 100, 0, -6).turned(-90 * way), (-7, 0), (3, 4), 0)
    south = _object(scene, "city_south")
    _street_lamps(south.at(0, 0, FENCE_Z + 11).turned(180), np.arange(-90, 100, 30))
    # The buildings to the south-west are far and low, so that the sun reaches the yard.
    _terrace(south.at(0, 0, 52).turned(180), (-170, 20), (2, 4), 0.3)
    _terrace(south.at(0, 0, 135).turned(180), (-40, 180), (2, 4), 0.25)
    _terrace(south.at(-176, 0, 0).turned(90), (-135, -10), (2, 4), 0.3)
    _terrace(south.at(105, 0, 0).turned(-90), (4, 45), (3, 5), 0.2)
    mill = south.at(20, 0, 72).turned(180)
    _block(mill, 14, 6, 7, BRICKS[0])
    sign(mill, "flour", (-15, 15), (22, 26.5), 7, lit=True)
    _gasholder(south.at(-150, 0, 42))
    _crane(south.at(-168, 0, 16).turned(-60))
    _crane(south.at(-60, 0, 120).turned(20))
    for x, z, height in ((-42, 90, 38), (-128, 118, 44), (-119, 124, 44), (120, 70, 35)):
        lathe(south.tinted("8a6252").at(x, 0, z), [(1.9, 0), (1.1, height - 1), (1.4, height - 1), (1.4, height)], 8)
    random = chance([EDGE])
    for x, z in ((-28, 42), (-15, 42), (48, 42), (66, 42), (-82, 8), (-90, 7), (-104, 9), (80, 25), (81, 6)):
        size = random.uniform(6, 9)
        plant(south.using("foliage", "b0b8b0").at(x, 0, z).turned(random.uniform(0, 60)), 1, size, size, 3)
