"""The corrugated shed that the freight roads run into, and the substation behind its fence."""
from ..modelling.mesh import Pen, Scene
from ..modelling.shapes import bar, box, extrude, grid_lines, panel, tube
from .layout import END, FREIGHT_Z, SHED_X
from .materials import sign
from .parts import IRON, YELLOW, corrugated, floodlight, long_box, sheet, shine, spans
from .walls import chain_link

SHED_HALF, EAVES_Y, RIDGE_Y, PLINTH_Y = 6.0, 5.6, 7.8, 0.6
CLADDING = "a4b4b8"


def _shed(scene: Scene) -> None:
    """In its frame the gable that faces the yard is at z = 0, and the shed lies behind it."""
    length, middle = END - SHED_X, sum(FREIGHT_Z) / 2
    gable = Pen(scene.fixed("shed_front"), "steel").tinted(CLADDING).at(SHED_X, 0, middle).turned(-90)
    top = [(-SHED_HALF, EAVES_Y), (0, RIDGE_Y), (SHED_HALF, EAVES_Y)]
    doors = [(z - middle - 2, z - middle + 2) for z in FREIGHT_Z]
    for x in spans([-SHED_HALF, *doors[0], *doors[1], SHED_HALF]):
        corrugated(gable, x, 4.6 if x in doors else 0, top, 0.25, 0.04)
    for left, right in doors:
        slats = [(-0.1 - 0.025 * (index % 2), y) for index, y in enumerate(grid_lines((0, 4.6), 0.115))]
        extrude(gable.tinted("b8503c"), slats, (left, right), 5)
        for jamb in (left, right):
            box(gable.tinted(YELLOW), (jamb - 0.08, jamb + 0.08), (0, 4.6), (-0.14, 0.04), omit="yYz")
        box(gable.tinted(IRON), (left - 0.1, right + 0.1), (4.6, 4.85), (-0.14, 0.12), omit="z")
    sign(gable, "shed", (-2.1, 2.1), (5.5, 6.4), 0.02)
    tube(gable.tinted(IRON), [(0, 7.0, 0), (0, 7.2, 2.0)], 0.04, 4)
    floodlight(gable.at(0, 7.05, 2.0), (0, -1, -0.1), 0.28)
    shine(scene, "shed_lamp", (SHED_X - 2.0, 7.05, middle), (0.1, -1, 0), 50, 14)
    roof = gable.into(scene.fixed("shed_roof"))
    roof.at(0, 0, -length).polygon([(-SHED_HALF, 0, 0), *((x, y, 0) for x, y in top), (SHED_HALF, 0, 0)])
    for name, turn in (("south", 90), ("north", -90)):
        side = gable.into(scene.fixed(f"shed_{name}")).at(0, 0, -length / 2).turned(turn)
        x = (-length / 2, length / 2)
        corrugated(side.at(0, 0, SHED_HALF), x, PLINTH_Y, [(0, EAVES_Y)], 0.25, 0.04)
        long_box(side.using("stone", "b8b4ac"), x, (0, PLINTH_Y), (SHED_HALF - 0.1, SHED_HALF + 0.04), "yz")
        for left in (-7.5, -1.5, 4.5):
            box(side.tinted(IRON), (left, left + 3), (3.9, 4.9), (SHED_HALF - 0.04, SHED_HALF + 0.03), omit="z")
            for pane in spans(grid_lines((left + 0.03, left + 2.97), 0.6)):
                panel(side.using("warm_lamp", "404040"), (pane[0] + 0.03, pane[1] - 0.03), (3.96, 4.84),
                      SHED_HALF + 0.035)
        if name == "north":
            tube(side.tinted(IRON), [(0, 5.2, SHED_HALF), (0, 5.9, SHED_HALF + 2.6)], 0.04, 4)
            floodlight(side.at(0, 5.75, SHED_HALF + 2.6), (0, -1, -0.3), 0.25)
            shine(scene, "shed_side_lamp", (SHED_X + length / 2, 5.75, middle - SHED_HALF - 2.6), (0, -1, 0.3), 45, 14)
        edge, overhang = (SHED_HALF + 0.3, EAVES_Y - 0.08), (x[0] - 0.3, x[1] + 0.3)
        slope = side.into(roof.mesh).tinted("7c7470")
        extrude(slope, [(0, RIDGE_Y + 0.02), edge, (edge[0], edge[1] + 0.12), (0, RIDGE_Y + 0.14)], overhang)
        for end in overhang:
            bar(slope, (end, edge[1], edge[0]), (end, RIDGE_Y + 0.06, 0), (0.24, 0.04), facing=(1, 0, 0))


def _substation(scene: Scene) -> None:
    """Its fence almost touches the white north wall, so that even a moving can leaves the pattern there."""
    pen = Pen(scene.fixed("substation"), "plaster").at(-20, 0, 17.4).turned(180)
    for turn, half, out in ((0, 4, 2), (180, 4, 2), (90, 2, 4), (270, 2, 4)):
        sheet(pen.turned(turn), (-half, half), (0, 3), out, 1.5)
    box(pen.using("stone", "a8a49c"), (-4.15, 4.15), (3, 3.2), (-2.15, 2.15), 0.02)
    end = pen.turned(-90).at(0, 0, 4)
    box(end.using("steel", "3c6858"), (-0.5, 0.5), (0, 2.1), (0, 0.05), 0.015, "yz")
    sign(end, "volts", (-0.18, 0.18), (1.35, 1.71), 0.053)
    box(end.using("warm_lamp"), (-0.15, 0.15), (2.35, 2.5), (0, 0.1), omit="z")
    tube(pen.using("steel", IRON), [(0, 3.2, 1.8), (0, 4.6, 2.2), (0, 4.7, 4.3)], 0.035, 4)
    floodlight(pen.at(0, 4.55, 4.3), (0, -1, -0.6), 0.2)
    shine(scene, "substation_lamp", (-20, 4.55, 13.1), (0, -1, 0.6), 26, 10)
    fence = pen.into(scene.fixed("substation_fence")).at(0, 0, 2.025)
    chain_link(fence, (-4, 2), (0.02, 2.3))
    sign(fence, "volts", (-3.7, -3.3), (1.6, 2.0), 0.01)


def _cabin(scene: Scene) -> None:
    """The shunters' mess room, with its light on."""
    pen = Pen(scene.fixed("cabin"), "steel").tinted("e8cc78").at(-55, 0, 23.6).turned(180)
    for turn, half, out in ((0, 3.6, 1.4), (180, 3.6, 1.4), (90, 1.4, 3.6), (270, 1.4, 3.6)):
        side = pen.turned(turn)
        sheet(side, (-half, half), (0, 2.7), out, 1.5)
        box(side.tinted("34506c"), (half - 0.08, half + 0.03), (0, 2.7), (out - 0.08, out + 0.03), omit="yY")
    box(pen.tinted("34506c"), (-3.7, 3.7), (2.7, 2.88), (-1.5, 1.5), 0.02)
    box(pen.tinted("34506c"), (2.0, 2.9), (0, 2.1), (1.4, 1.44), 0.012, "yz")
    for left in (-2.8, -0.6):
        box(pen.tinted(IRON), (left, left + 1.4), (1.15, 2.1), (1.4, 1.43), omit="z")
        for pane in (left + 0.05, left + 0.725):
            panel(pen.using("warm_lamp", "404040"), (pane, pane + 0.625), (1.2, 2.05), 1.434)


def build(scene: Scene) -> None:
    _shed(scene)
    _substation(scene)
    _cabin(scene)
