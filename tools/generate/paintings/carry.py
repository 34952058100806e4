"""A crate is sprayed against the brick wall, and then carried away from its shadow."""

import numpy as np

from .engine import Engine, Pose, Vec3
from .hand import RATE

START, END = np.array([-1.7, 0.76, 0.0]), np.array([-1.35, 1.5, 0.0])


def move(engine: Engine, time: float, position: np.ndarray, turn: float) -> None:
    engine.apply("move", time=time, name=b"prop_crate_1",
                 pose=Pose(*position, 0, np.sin(turn / 2), 0, np.cos(turn / 2)))


def paint(engine: Engine) -> None:
    move(engine, 0, START, 0)
    for stripe, (color, up) in enumerate(((0xffd818, 1.04), (0xf0186e, 0.76), (0x10b8d8, 0.48))):
        engine.apply("stroke", time=0.7 * stripe)
        for share in np.linspace(0, 1, 40):
            side = (1 - 2 * share) * 0.85 * (-1) ** stripe
            engine.apply("spray", time=0.1 + 0.7 * (stripe + share), origin=Vec3(0.6, 0.76, 0),
                         dir=Vec3(-2.6, up - 0.76, side), color=color, angle=4.6, amount=0.05)
    for share in np.linspace(0, 1, RATE):
        eased = share * share * (3 - 2 * share)
        move(engine, 2.5 + 1.6 * share, START + (END - START) * eased, 0.5 * np.sin(np.pi * eased))
