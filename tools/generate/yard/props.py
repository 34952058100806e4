"""The yard's props: kinds of its own beside the common ones, and where they start."""
from dataclasses import replace

from ..modelling.mesh import Pen, Scene
from ..modelling.props import KINDS, Kind, Place, place
from ..modelling.shapes import bar, box, floor, lathe, rounded, tube


def _cable_drum(pen: Pen) -> None:
    for y in (0.0, 0.54):
        lathe(pen.using("wood", "d8c8b0"), [(0, y), (0.45, y), (0.45, y + 0.06), (0, y + 0.06)], 16, 2.7)
    lathe(pen.using("plastic", "303034"), [(0.3 + 0.02 * (turn % 2), 0.06 + 0.06 * turn) for turn in range(9)], 12, 2.0)


def _step(pen: Pen) -> None:
    """A low platform, to stand on for the top of a car or to climb in at its door."""
    box(pen.using("plastic", "e8b420"), (-0.5, 0.5), (0.49, 0.55), (-0.25, 0.25), 0.012)
    for x in (-0.45, 0.45):
        for z in (-0.21, 0.21):
            bar(pen.using("zinc"), (x, 0, z), (x, 0.49, z), (0.045, 0.045))
        bar(pen.using("zinc"), (x, 0.18, -0.21), (x, 0.18, 0.21), (0.04, 0.03), facing=(1, 0, 0))


def _jerrycan(pen: Pen) -> None:
    steel = pen.using("steel", "587048")
    box(steel, (-0.17, 0.17), (0, 0.42), (-0.085, 0.085), 0.03)
    tube(steel, rounded([(-0.13, 0.41, 0), (-0.12, 0.47, 0), (0.04, 0.47, 0), (0.05, 0.41, 0)], 0.02), 0.012, 4)
    lathe(steel.shaded(0.6).at(0.11, 0.41, 0), [(0.03, 0), (0.03, 0.05), (0, 0.05)], 8)


def _fence_panel(pen: Pen) -> None:
    """Chain-link in a frame, lying flat: a mask to hold against any wall."""
    floor(pen.using("chain_link"), (-0.7, 0.7), (-0.5, 0.5), 0.015)
    for turn, half, out in ((0, 0.715, 0.5), (180, 0.715, 0.5), (90, 0.485, 0.7), (270, 0.485, 0.7)):
        bar(pen.using("zinc").turned(turn), (-half, 0.015, out), (half, 0.015, out), (0.03, 0.03), caps=True)


def _barrel(color: str) -> Kind:
    drum = KINDS["blue_barrel"]
    return replace(drum, draw=lambda pen: drum.draw(pen.using("steel", color)))


YARD_KINDS = {**{name: replace(KINDS[name], density=1) for name in ("crate", "pallet", "cone", "board", "tyre")},
              "blue_barrel": _barrel("3470b0"), "yellow_barrel": _barrel("e0a820"),
              "cable_drum": Kind(_cable_drum, "cylinder", 20, "wood"), "step": Kind(_step, "box", 7, "metal"),
              "jerrycan": Kind(_jerrycan, "box", 4, "metal"), "fence_panel": Kind(_fence_panel, "box", 5, "metal")}
PLACES: tuple[Place, ...] = (
    ("step_1", "step", -7.4, 3.3, 8, 0),
    ("step_2", "step", -12.0, -10.3, -5, 0),
    ("cone_1", "cone", -25.6, 3.3, 20, 0),
    ("cone_2", "cone", -30.2, 3.5, 50, 0),
    ("cone_3", "cone", 25.8, 3.4, 5, 0),
    ("barrel_1", "blue_barrel", -20.2, 8.6, 20, 0),
    ("barrel_2", "yellow_barrel", -20.9, 8.9, 140, 0),
    ("barrel_3", "blue_barrel", 42.6, 7.0, 250, 0),
    ("cable_drum_1", "cable_drum", -27.6, 8.4, 0, 0),
    ("cable_drum_2", "cable_drum", 30.9, -10.0, 30, 0),
    ("crate_1", "crate", 2.0, 8.5, 10, 0),
    ("crate_2", "crate", 2.7, 8.7, -14, 0),
    ("pallet", "pallet", 4.4, 8.3, 6, 0),
    ("jerrycan_1", "jerrycan", 4.3, 8.3, 40, "pallet"),
    ("jerrycan_2", "jerrycan", -19.4, 8.3, 100, 0),
    ("fence_panel", "fence_panel", -15.6, 8.5, 12, 0),
    ("board", "board", -13.6, 8.6, 170, 0),
    ("tyre_1", "tyre", 14.6, 22.0, 0, 0),
    ("tyre_2", "tyre", 14.63, 22.03, 40, "tyre_1"),
)


def build(scene: Scene) -> None:
    place(scene, YARD_KINDS, PLACES)
