"""What is bolted to the alley: pipes, lamps, cables, the fire escape, the dumpster and the barriers at its ends."""
import numpy as np

from ..modelling.mesh import Pen, Scene
from ..modelling.shapes import Span, bar, box, extrude, grid_lines, lathe, panel, rounded, sagging, tube
from .buildings import KERB_HEIGHT, UPPER, east, west
from .facade import IRON, sign

SIDEWAYS = (1.0, 0.0, 0.0)


def _downpipe(low: Pen, high: Pen, x: float, top: float) -> None:
    tube(low, rounded([(x, 0.16, 0.24), (x, 0.3, 0.1), (x, 3.0, 0.1)], 0.06), 0.05, 10)
    lathe(low.tinted("101010").at(x, 0.17, 0.23).turned(135, 0), [(0.05, 0), (0, 0)], 10)
    tube(high, [(x, 3.0, 0.1), (x, top, 0.1)], 0.05, 10)
    box(high, (x - 0.13, x + 0.13), (top, top + 0.22), (0, 0.22), 0.03, "z")
    for y in np.arange(0.7, top, 1.5):
        pen = (low if y < 3 else high).at(x, y, 0.1).shaded(0.75)
        lathe(pen, [(0.05, -0.05), (0.062, -0.04), (0.062, 0.04), (0.05, 0.05)], 10)
        box(pen, (-0.09, 0.09), (-0.018, 0.018), (-0.1, -0.04), omit="z")


def _meter(pen: Pen, x: float, y: float) -> None:
    """An electricity cabinet with its conduits; x and y are its centre."""
    steel = pen.using("enamel", "aeb4b0").at(x, y, 0)
    box(steel, (-0.19, 0.19), (-0.27, 0.27), (0, 0.13), 0.012, "z")
    box(steel, (-0.165, 0.165), (-0.245, 0.245), (0.13, 0.142), 0.006, "z")
    box(steel.tinted(IRON), (0.12, 0.14), (-0.1, -0.02), (0.142, 0.16), omit="z")
    sign(steel, "volts", (-0.08, 0.08), (0.02, 0.18), 0.142)
    tube(steel, [(-0.08, -y, 0.06), (-0.08, -0.27, 0.06)], 0.02)
    tube(steel, [(0.08, 0.27, 0.03), (0.08, 3.3 - y, 0.03)], 0.013)


def _lamp(pen: Pen, x: float, y: float) -> None:
    """A gooseneck lamp with an enamel shade."""
    arm = pen.using("enamel", "2f4a40").at(x, y, 0)
    lathe(arm.turned(90, 0), [(0.07, 0), (0.065, 0.025), (0, 0.03)], 10)
    tube(arm, rounded([(0, 0, 0), (0, 0, 0.14), (0, 0.26, 0.26), (0, 0.26, 0.55), (0, 0.06, 0.55)], 0.09), 0.014)
    shade = arm.at(0, -0.1, 0.55)
    lathe(shade, [(0.2, 0), (0.16, 0.055), (0.06, 0.11), (0.045, 0.17), (0, 0.18)], 14)
    lathe(shade.tinted("fff4dc"), [(0, 0.085), (0.15, 0.045), (0.2, 0)], 14)
    lathe(shade.using("bulb"), [(0, -0.06), (0.04, -0.04), (0.052, 0), (0.03, 0.075)], 8)


def _air_conditioner(pen: Pen, x: float, y: float) -> None:
    case = pen.using("enamel", "e2dfd4").at(x, y, 0)
    box(case, (-0.4, 0.4), (0, 0.54), (0.06, 0.38), 0.018)
    fan = case.at(-0.1, 0.27, 0.38).turned(90, 0)
    lathe(fan, [(0.235, 0), (0.23, 0.02), (0.21, 0.02)], 14)
    lathe(fan.tinted("2a2b2c"), [(0.21, 0.02), (0.2, 0.006), (0, 0.006)], 14)
    for turn in range(0, 180, 30):
        box(fan.turned(turn).shaded(0.7), (-0.21, 0.21), (0.01, 0.016 + turn * 5e-5), (-0.005, 0.005), omit="xXy")
    for height in np.arange(0.1, 0.46, 0.05):
        box(case.tinted("55565a"), (0.2, 0.35), (height, height + 0.02), (0.38, 0.386), omit="xXz")
    for side in (-0.3, 0.3):
        bar(case.tinted(IRON), (side, -0.015, 0), (side, -0.015, 0.4), (0.03, 0.03), caps=True, facing=SIDEWAYS)
        bar(case.tinted(IRON), (side, -0.3, 0), (side, -0.02, 0.34), (0.025, 0.025), facing=SIDEWAYS)
    tube(case.tinted(IRON), rounded([(0.4, 0.12, 0.2), (0.52, 0.12, 0.2), (0.52, 0.5, 0.03), (0.52, 0.8, 0)], 0.05),
         0.016, 5)


def _railing(pen: Pen, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Between two (x, z) points of a landing."""
    (x0, z0), (x1, z1) = start, end
    for y, size in ((0.95, 0.04), (0.5, 0.022)):
        bar(pen, (x0, y, z0), (x1, y, z1), (size, size), facing=(0, 1, 0))
    for t in np.linspace(0, 1, int(np.hypot(x1 - x0, z1 - z0) / 0.17), endpoint=False):
        x, z, size = x0 + (x1 - x0) * t, z0 + (z1 - z0) * t, 0.04 if t == 0 else 0.018
        tube(pen, [(x, 0, z), (x, 0.95, z)], size * 0.65, 3 if t else 4)


def _landing(pen: Pen, x: Span, reach: float) -> None:
    for z in (0.02, reach):
        bar(pen, (x[0], -0.03, z), (x[1], -0.03, z), (0.09, 0.03), caps=True)
    for z in np.linspace(0.02, reach, 9)[1:-1]:
        bar(pen, (x[0], 0, z), (x[1], 0, z), (0.012, 0.055))
    for stop in np.linspace(*x, 3):
        bar(pen, (stop, -0.045, 0), (stop, -0.045, reach), (0.075, 0.04), facing=SIDEWAYS)
        bar(pen, (stop, -0.6, 0), (stop, -0.07, reach - 0.1), (0.04, 0.03), facing=SIDEWAYS)
    corners = [(x[0], 0.02), (x[0], reach), (x[1], reach), (x[1], 0.02)]
    for start, end in zip(corners, corners[1:]):
        _railing(pen, start, end)


def _fire_escape(pen: Pen, x: Span) -> None:
    reach, low, high = 0.95, 3.75, 6.75
    for y in (low, high):
        _landing(pen.at(0, y, 0), x, reach)
    foot, head = np.array([x[0] + 0.6, low, 0]), np.array([x[1] - 0.7, high - 0.08, 0])
    for z in (0.36, 0.88):
        bar(pen, foot + (0, 0, z), head + (0, 0, z), (0.13, 0.02))
    bar(pen, foot + (0, 0.85, 0.88), head + (-0.55, 0.12, 0.88), (0.03, 0.03))
    for tread in np.linspace(foot, head, 14)[1:-1]:
        bar(pen, tread + (0, 0, 0.36), tread + (0, 0, 0.88), (0.02, 0.17), facing=SIDEWAYS)
    for side in (x[1] - 0.55, x[1] - 0.13):
        bar(pen, (side, 2.6, reach + 0.045), (side, 5.2, reach + 0.045), (0.02, 0.045), caps=True)
    for y in np.arange(2.7, 5.2, 0.28):
        tube(pen, [(x[1] - 0.55, y, reach + 0.045), (x[1] - 0.13, y, reach + 0.045)], 0.012, 4)


def _cables(scene: Scene) -> None:
    pen = Pen(scene.fixed("cables", 0.1), "enamel").using("enamel", "262628")
    for start, end, sag in (((-2, 6.2, -2.7), (2, 6.4, -4.6), 0.4), ((-2, 6.0, -2.7), (2, 5.9, -9.4), 0.55),
                            ((-2, 6.1, -9.5), (2, 6.3, -7.3), 0.35), ((-2, 6.3, 2.0), (2, 6.6, -2.0), 0.5),
                            ((-2, 5.9, 2.0), (2.5, 6.6, 11.5), 0.6), ((-2, 6.2, 2.0), (2.5, 7.0, 11.5), 0.5)):
        tube(pen, sagging(start, end, sag), 0.011, 3)
    hooks = ((2, 3.35, 1.2), (-2, 3.62, -1.6), (2, 3.6, -2.3), (-2, 3.62, -5.6), (2, 3.1, -9.6))
    for start, end in zip(hooks, hooks[1:]):
        string = sagging(start, end, 0.36, 9)
        tube(pen, string, 0.007, 3)
        for point in string[1:-1]:
            lathe(pen.at(*point), [(0.016, -0.05), (0.012, 0)], 4)
            lathe(pen.using("bulb").at(*point), [(0, -0.125), (0.032, -0.1), (0.03, -0.075), (0.012, -0.05)], 6)


def _dumpster(pen: Pen) -> None:
    """Its front faces +z, and its wheels stand at y = 0."""
    steel, half = pen.using("green_enamel"), 0.85
    section = [(-0.45, 0.17), (0.33, 0.17), (0.47, 0.62), (0.47, 1.08)]
    extrude(steel, section[1:], np.linspace(-half, half, 5).tolist())
    extrude(steel.shaded(0.5), [(-0.45, 1.26), *section[:2]], (-half, half))
    for side in (-1, 1):
        steel.polygon([(side * half, y, z) for z, y in section + [(-0.45, 1.26)]], (side, 0, 0))
        box(steel.shaded(0.85), (side * half, side * (half + 0.09)), (0.66, 0.82), (-0.36, 0.4), 0.012,
            "x" if side > 0 else "X")
        bar(steel, (side * half, 1.05, 0.48), (side * half, 1.23, -0.46), (0.07, 0.07), 0.01, True, SIDEWAYS)
        box(steel.shaded(0.9), (side * 0.5 - 0.04, side * 0.5 + 0.04), (0.62, 1.02), (0.47, 0.51), 0.012, "Yz")
        for z in (-0.33, 0.22):
            wheel = pen.using("plastic", "2a2a2b").at(side * 0.7, 0.075, z)
            lathe(wheel.turned(90, 2), [(0, -0.025), (0.075, -0.025), (0.075, 0.025), (0, 0.025)], 10)
            box(wheel.tinted("6a6a68"), (-0.04, 0.04), (-0.01, 0.095), (-0.03, 0.03), omit="Y")
        lid = pen.using("plastic", "3c3e42").at(side * 0.435, 1.28, -0.47).turned(10.8 - (side + 1) * 1.6, 0)
        box(lid, (-0.425, 0.425), (0, 0.04), (0, 1.02), 0.014, "" if side > 0 else "y")
        for x in (-0.28, -0.095, 0.095, 0.28):
            box(lid, (x - 0.035, x + 0.035), (0.04, 0.062), (0.08, 0.94), 0.018, "y")
    box(steel, (-half - 0.04, half + 0.04), (1.02, 1.09), (0.45, 0.53), 0.012)
    pen.using("plastic", "141414").polygon([(-half, 1.06, 0.46), (half, 1.06, 0.46), (half, 1.24, -0.45),
                                            (-half, 1.24, -0.45)])
    sign(pen, "waste", (-0.22, 0.22), (0.69, 0.96), 0.47)


def _refuse(scene: Scene) -> None:
    """Tied rubbish sacks, slumped against the wall behind the dumpster."""
    profile = [(0, 0), (0.2, 0), (0.27, 0.1), (0.27, 0.22), (0.22, 0.35), (0.12, 0.45), (0.025, 0.51), (0.07, 0.6),
               (0, 0.57)]
    for z, turn, color in ((-4.95, 0, "2c2e33"), (-4.48, 70, "39463c")):
        lathe(Pen(scene.fixed("sacks", 0.75), "plastic").tinted(color).at(1.73, KERB_HEIGHT, z).turned(turn),
              profile, 12, 1.5)
    scene.fixed("sacks").crumple(0.03)


def _gate(scene: Scene) -> None:
    """Iron gates across the far end."""
    iron = Pen(scene.fixed("gate", 0.35), "enamel").using("enamel", "39423f").at(0, 0, -9.85)
    for x in (-1.93, -1.1, 1.1, 1.93):
        box(iron, (x - 0.05, x + 0.05), (0, 2.5), (-0.05, 0.05), 0.008, "yY")
        lathe(iron.at(x, 2.5, 0), [(0, 0), (0.08, 0), (0.08, 0.03), (0.03, 0.05), (0.06, 0.11), (0, 0.18)], 8)
    for left, right in ((-1.88, -1.15), (-1.05, -0.01), (0.01, 1.05), (1.15, 1.88)):
        for y in (0.16, 1.05, 2.05):
            bar(iron, (left, y, 0), (right, y, 0), (0.05, 0.035))
        for x in grid_lines((left + 0.06, right - 0.06), 0.14):
            top = 2.25 + 0.35 * max(0.0, 1 - (x / 1.1) ** 2)
            lathe(iron.at(x, 0, 0), [(0.015, 0.04), (0.015, top), (0.028, top + 0.02), (0, top + 0.13)], 4)
    box(iron, (-0.11, 0.11), (0.96, 1.16), (-0.03, 0.03), 0.006)


def _fence(scene: Scene) -> None:
    """A low wall with chain-link above it, across the near end."""
    wall = Pen(scene.fixed("end_wall", 1, True), "stone").at(0, 0, 9.8).turned(180)
    for x in ((-2.0, -0.66), (-0.66, 0.66), (0.66, 2.0)):
        box(wall, x, (0, 0.8), (-0.2, 0), 0.02, "yz")
    panel(wall.into(scene.fixed("roofs")).turned(180), (-2, 2), (0, 0.8), 0.2)
    steel = wall.into(scene.fixed("fence", 0.19)).using("zinc", "c8c8c8").at(0, 0.8, -0.1)
    width, height = 1.94, 1.8
    for post in np.linspace(-width, width, 4):
        lathe(steel.at(post, 0, -0.035), [(0.03, 0), (0.03, height + 0.06), (0, height + 0.09)], 8)
    for y in (0.04, height):
        tube(steel, [(-width, y, 0), (width, y, 0)], 0.018)
    for foot in np.arange(-width - height + 0.1, width - 0.05, 0.13):
        low, high = max(0.0, -width - foot), min(height, width - foot)
        for side in (-1, 1):
            tube(steel, [(side * (foot + y), y, side * 0.003) for y in (low, high)], 0.0045, 3)


def _signs(scene: Scene) -> None:
    sign(west(scene, "west_signs"), "parking", (2.1, 2.43), (1.85, 2.29))
    sign(west(scene, "west_signs"), "number", (8.75, 8.95), (1.7, 1.9))
    sign(east(scene, "east_signs"), "exit", (-2.95, -2.45), (1.6, 1.85))
    sign(east(scene, "east_signs"), "street", (8.3, 9.3), (1.8, 2.02))
    sign(east(scene, "garage_sign", 0.4), "garage", (-0.3, 1.9), (2.82, 3.31))
    blade = west(scene, "bakery_sign", 0.4).using("enamel", IRON).at(7.25, 2.62, 0.52)
    bar(blade, (0, 0.56, -0.52), (0, 0.56, 0.42), (0.03, 0.03), caps=True, facing=SIDEWAYS)
    for z in (-0.28, 0.28):
        tube(blade, [(0, 0.44, z), (0, 0.56, z)], 0.008, 4)
    for turn in (-90, 90):
        sign(blade.turned(turn), "noodles", (-0.36, 0.36), (0, 0.45))


def build(scene: Scene) -> None:
    for side, name, high, x, top, color in ((west, "warehouse", "west_fittings", 2.98, 9.3, "4a4f52"),
                                            (west, "bakery", "west_fittings", 9.55, 6.3, "8c9490"),
                                            (west, "depot", "west_fittings", -5.05, 6.3, "8a4a38"),
                                            (east, "tenement", "east_fittings", -1.95, 9.3, "4a4f52")):
        _downpipe(side(scene, f"{name}_downpipe").using("enamel", color),
                  side(scene, high, UPPER).using("enamel", color), x, top)
    _meter(west(scene, "warehouse_meter"), 2.62, 1.42)
    _meter(east(scene, "garage_meter"), 2.75, 1.45)
    for side, name, x, y in ((west, "west", 0.2, 3.16), (west, "west", 8.1, 2.55), (west, "west", -7.3, 3.1),
                             (east, "east", -3.6, 2.75)):
        _lamp(side(scene, f"{name}_fittings"), x, y)
    for side, name, x, y in ((west, "west", 5.6, 3.8), (west, "west", -1.95, 4.0), (east, "east", -7.25, 2.75)):
        _air_conditioner(side(scene, f"{name}_fittings"), x, y)
    _fire_escape(east(scene, "east_fire_escape", UPPER).using("enamel", "45403e"), (-9.3, -5.2))
    _fire_escape(west(scene, "west_fire_escape", UPPER).using("enamel", "45403e"), (-1.4, 2.6))
    _dumpster(east(scene, "dumpster", 0.75).at(-6.2, 0, 1.04))
    for part in (_cables, _refuse, _gate, _fence, _signs):
        part(scene)
