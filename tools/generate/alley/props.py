"""Where the alley's props start."""
from ..modelling.mesh import Scene
from ..modelling.props import KINDS, Place, place
from .buildings import KERB_HEIGHT

PLACES: tuple[Place, ...] = (
    ("crate_1", "crate", -1.62, 2.3, 0, 0),
    ("crate_2", "crate", -1.6, 3.0, 12, 0),
    ("crate_3", "crate", -1.62, 3.75, -7, 0),
    ("crate_4", "crate", 0.95, -4.55, 20, 0),
    ("slatted_crate_1", "slatted_crate", 0.95, -4.55, 55, "crate_4"),
    ("slatted_crate_2", "slatted_crate", -1.68, -7.25, 84, 0),
    ("slatted_crate_3", "slatted_crate", -1.68, -7.25, 96, "slatted_crate_2"),
    ("barrel_1", "blue_barrel", -1.62, -2.45, 20, 0),
    ("barrel_2", "red_barrel", -1.36, -3.06, 140, 0),
    ("barrel_3", "blue_barrel", 1.05, 8.9, 250, 0),
    ("bin_1", "bin", -1.66, -9.05, 30, 0),
    ("bin_2", "bin", 1.72, -2.5, 80, KERB_HEIGHT),
    ("cone_1", "cone", 0.42, -1.15, 25, 0),
    ("cone_2", "cone", -0.35, -5.2, 60, 0),
    ("cone_3", "cone", -1.2, 5.7, 10, 0),
    ("pallet_1", "standing_pallet", 1.88, 4.3, -90, KERB_HEIGHT),
    ("pallet_2", "pallet", -1.35, 9.1, 6, 0),
    ("board", "board", 1.0, 5.9, -105, 0),
    ("tyre_1", "tyre", 1.05, 2.9, 0, 0),
    ("tyre_2", "tyre", 1.02, 2.93, 40, "tyre_1"),
)


def build(scene: Scene) -> None:
    place(scene, KINDS, PLACES)
