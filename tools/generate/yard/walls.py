"""What closes the yard in: the retaining wall, the tunnels at both ends, and the fence."""
import numpy as np

from ..modelling.mesh import Lamp, Pen, Scene
from ..modelling.shapes import Span, box, extrude, floor, grid_lines, panel, tube
from .layout import BRIDGE_X, END, FENCE_Z, MAIN_Z, STREET_Y, TUNNEL_END, TUNNEL_HALF_WIDTH, WALL_Z
from .materials import sign
from .parts import IRON, disc, floodlight, long_box, sheet, shine, spans

BAY = 15.0
SPRING_Y, CROWN_Y = 4.0, 6.0  # where a tunnel's arch starts, and its highest point
PORTAL_SOUTH, PARAPET_Y, LOW_WALL_Y = 2.0, STREET_Y + 1.2, 3.2
_TURNS = np.linspace(0, np.pi, 13)
# A tunnel's arch, as (across, y).
ARCH = list(zip(-TUNNEL_HALF_WIDTH * np.cos(_TURNS), SPRING_Y + (CROWN_Y - SPRING_Y) * np.sin(_TURNS)))


def _retaining_wall(scene: Scene) -> None:
    """Each bay between two piers is one object, so that a piece on it exports whole."""
    for index, x in enumerate(spans(grid_lines((-END, END), BAY)), 1):
        material = "concrete" if index in (2, 7, 10) else f"buffed_concrete_{index * 3 % 4}"
        pen = Pen(scene.fixed(f"wall_{index}"), material).at(0, 0, WALL_Z)
        for across in spans(grid_lines(x, 1.25)):
            for up in spans([0, 1.0, 2.8, 4.6, STREET_Y - 0.3]):
                panel(pen, across, up, 0)
        top = pen.into(scene.fixed(f"parapet_{(index + 1) // 2}"))
        long_box(top.using("stone", "c8c2b8"), x, (STREET_Y - 0.3, STREET_Y), (-0.5, 0.14), "xX")
        for part in [(x[0], BRIDGE_X - 1.2), (BRIDGE_X + 1.2, x[1])] if x[0] < BRIDGE_X < x[1] else [x]:
            long_box(top.using("brick"), part, (STREET_Y, PARAPET_Y), (-0.4, 0), "yY")
            long_box(top.using("stone", "c8c2b8"), part, (PARAPET_Y, PARAPET_Y + 0.12), (-0.46, 0.06))
        if index > 1:
            pier = pen.into(scene.fixed(f"pier_{index - 1}")).using("brick").at(x[0], 0, 0)
            for up in spans([0.5, 2.5, 4.5, 6.5, PARAPET_Y + 0.3]):
                box(pier, (-0.55, 0.55), up, (-0.5, 0.3), omit="yY")
            box(pier.using("stone", "b0aca4"), (-0.62, 0.62), (0, 0.5), (0, 0.37), 0.03, "yz")
            box(pier.using("stone", "c8c2b8"), (-0.65, 0.65), (PARAPET_Y + 0.3, PARAPET_Y + 0.52), (-0.6, 0.4), 0.04)
    fittings = Pen(scene.fixed("wall_fittings"), "steel").tinted(IRON).at(0, 0, WALL_Z)
    for index, x in enumerate(spans(grid_lines((-END, END), 2 * BAY)), 1):
        for y in (5.5, 5.68):
            tube(fittings.into(scene.fixed(f"wall_cables_{index}")),
                 [(along, y - 0.16 * abs(np.sin(np.pi * along / 5)), 0.05) for along in np.linspace(*x, 19)], 0.025, 3)
    for index, middle in enumerate((-67.5, -52.5, -22.5, -7.5, 7.5, 22.5, 37.5, 52.5, 67.5), 1):
        tube(fittings, [(middle, 6.45, 0.1), (middle, 7.0, 1.0), (middle, 7.0, 3.1)], 0.04, 4)
        floodlight(fittings.at(middle, 6.85, 3.1), (0, -1, -0.45), 0.3)
        shine(scene, f"wall_lamp_{index}", (middle, 6.85, WALL_Z + 3.1), (0, -1, -0.45), 50, 14)
    for index, middle in enumerate((-15, 15), 1):
        floodlight(fittings.at(middle, PARAPET_Y, 0.55), (0, -0.7, 1), 0.3)
        shine(scene, f"pier_lamp_{index}", (middle, PARAPET_Y, WALL_Z + 0.55), (0, -0.7, 1), 130, 24)
    for post in (-30, 30):
        sign(fittings.into(scene.fixed(f"pier_{(post + 75) // 15}")), "trains", (post - 0.4, post + 0.4), (1.7, 2.2),
             0.31)
    sign(fittings, "yard", (-10.5, -4.5), (4.25, 5.25), 0.03)


def _portal(scene: Scene, name: str, way: int) -> None:
    """The wall across one end. In its frame x runs to the viewer's right from the middle of the main line."""
    pen = Pen(scene.fixed(f"{name}_portal"), "brick").at(way * END, 0, MAIN_Z).turned(-90 * way)
    stone, half = pen.using("stone", "c8c2b8"), TUNNEL_HALF_WIDTH

    def across(north: float, south: float) -> Span:
        low, high = sorted((way * (north - MAIN_Z), way * (south - MAIN_Z)))
        return low, high

    for x in (across(WALL_Z, MAIN_Z - half), across(MAIN_Z + half, PORTAL_SOUTH)):
        sheet(pen, x, (0, SPRING_Y), 0)
        panel(pen, x, (SPRING_Y, PARAPET_Y), 0)
    for index, ((x0, y0), (x1, y1)) in enumerate(zip(ARCH, ARCH[1:])):
        pen.polygon([(x0, y0, 0), (x1, y1, 0), (x1, PARAPET_Y, 0), (x0, PARAPET_Y, 0)])
        inner = [(x0, y0), (x1, y1)]
        outer = [(x * 1.15, SPRING_Y + (y - SPRING_Y) * 1.32) for x, y in inner]
        block = stone.shaded(0.72 if index % 2 else 0.95)
        block.polygon([(x, y, 0.12) for x, y in inner + outer[::-1]])
        for edge in (inner, outer[::-1]):
            block.polygon([(*edge[0], 0), (*edge[1], 0), (*edge[1], 0.12), (*edge[0], 0.12)])
    for side in (-1, 1):
        box(stone, (side * half, side * half * 1.15), (0, SPRING_Y), (0, 0.12), omit="yYz")
    long_box(stone, across(WALL_Z, PORTAL_SOUTH), (PARAPET_Y, PARAPET_Y + 0.2), (-0.5, 0.15))
    box(pen, across(PORTAL_SOUTH - 0.6, PORTAL_SOUTH + 0.6), (0, PARAPET_Y + 0.5), (-0.8, 0.35), omit="y")
    low = pen.into(scene.fixed(f"{name}_wall"))
    sheet(low, across(PORTAL_SOUTH + 0.6, FENCE_Z + 0.2), (0, LOW_WALL_Y), 0)
    long_box(low.using("stone", "c8c2b8"), across(PORTAL_SOUTH + 0.6, FENCE_Z + 0.2), (LOW_WALL_Y, LOW_WALL_Y + 0.15),
             (-0.4, 0.06))
    sign(pen, "speed", across(-0.9, -0.2), (2.4, 3.1), 0.02)


def _tunnel(scene: Scene, name: str, way: int) -> None:
    """It is wide enough to stand beside a train, and ends at steel doors."""
    half = TUNNEL_HALF_WIDTH
    for index, x in enumerate(spans(grid_lines((way * END, way * TUNNEL_END), 20))[::way], 1):
        pen = Pen(scene.fixed(f"{name}_tunnel_{index}"), "brick").at(0, 0, MAIN_Z)
        stops, section = grid_lines(x, 5), [(-half, 0.0), (-half, 2.0), *ARCH[::2], (half, 2.0), (half, 0.0)]
        extrude(pen, section[:3], stops)
        extrude(pen.using("concrete", "a09c98"), ARCH, stops)
        extrude(pen, section[-3:], stops)
        for along in spans(stops):
            for across in spans([-half, 0, half]):
                floor(pen.using("ballast"), along, across, 0)
        middle = (x[0] + x[1]) / 2
        box(pen.using("warm_lamp"), (middle - 0.25, middle + 0.25), (3.0, 3.14), (-half, -half + 0.1), omit="z")
    # A lamp a little way in shows the mouth from the yard. Beyond it the player needs the torch.
    scene.lamps.append(Lamp(f"{name}_tunnel_lamp", np.array([way * (END + 10), 3.0, MAIN_Z - half + 0.9]),
                            np.array([0.0, 0.0, 1.0]), (1.0, 0.62, 0.3), 7, 9))
    doors = Pen(scene.fixed(f"{name}_tunnel_doors"), "steel").at(way * TUNNEL_END, 0, MAIN_Z).turned(-90 * way)
    sheet(doors.using("concrete"), (-half, half), (0, CROWN_Y), 0)
    for x in ((-2.4, -0.02), (0.02, 2.4)):
        box(doors.tinted("6a7a78"), x, (0.2, 4.6), (0, 0.12), 0.02, "z")
    sign(doors, "private", (0.6, 1.8), (1.6, 2.35), 0.125)
    disc(doors.using("red_lamp"), 0, 4.95, 0.02, 0.14)


def chain_link(pen: Pen, x: Span, y: Span) -> None:
    """A fence in the plane z = 0, with its posts behind it."""
    steel = pen.using("zinc", "b0b4b4")
    stops = grid_lines(x, 3)
    for bay in spans(stops):
        panel(pen.using("chain_link"), bay, y, 0)
    for post in stops:
        tube(steel, [(post, 0, -0.04), (post, y[1], -0.04), (post, y[1] + 0.35, 0.2)], 0.04, 4)
    for height, z, radius in ((y[1], -0.02, 0.022), (y[1] + 0.18, 0.085, 0.008), (y[1] + 0.33, 0.19, 0.008)):
        tube(steel, [(x[0], height, z), (x[1], height, z)], radius, 3)


def _fence(scene: Scene) -> None:
    for index, x in enumerate(spans(grid_lines((-END, END), 30)), 1):
        pen = Pen(scene.fixed(f"fence_{index}"), "stone").at(0, 0, FENCE_Z).turned(180)
        long_box(pen.tinted("c0bab0"), x, (0, 0.8), (-0.2, 0), "xXy")
        chain_link(pen.at(0, 0, -0.03), x, (0.8, 3.0))
        sign(pen, "private", (x[0] + 13, x[0] + 13.8), (1.5, 2.0), -0.02)


def build(scene: Scene) -> None:
    _retaining_wall(scene)
    for name, way in (("west", -1), ("east", 1)):
        _portal(scene, name, way)
        _tunnel(scene, name, way)
    _fence(scene)
