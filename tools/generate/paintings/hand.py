"""A hand that holds the can before a wall that faces +X. Points are (right, up) in metres, as the painter sees them."""

from typing import Optional, Sequence, Union

import numpy as np

from .engine import CAPS, FINISHES, Engine, Pose, Vec3

RATE = 60
WALL_X = -2.0
Points = Union[np.ndarray, Sequence[Sequence[float]]]


def curve(points: Points, rounds: int = 3) -> np.ndarray:
    """Rounds a path's corners by cutting them again and again."""
    path = np.array(points, float)
    for _ in range(rounds):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], 1)
        path = np.concatenate([path[:1], cuts.reshape(-1, path.shape[1]), path[-1:]])
    return path


class Hand:
    aim, scale = (-1, 0, 0), 1.0  # a hand before another wall changes these, and `place`

    def __init__(self, engine: Engine, middle_z: float) -> None:
        self.engine, self.middle_z = engine, middle_z
        self.time = 0.0
        self.images = 0
        self.random = np.random.default_rng(5)

    def place(self, right: float, up: float, away: float) -> list[float]:
        return [WALL_X + away, up, self.middle_z - right]

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds * RATE)):
            self.time += 1 / RATE
            self.engine.hold(time=self.time, aim=Vec3(*self.aim), scale=self.scale)

    def line(self, points: Points, color: int, cap: str = "medium", away: float = 0.25, speed: float = 0.6,
             flare: Optional[float] = None, pressure: float = 1, finish: str = "matte", roll: float = 0,
             linger: float = 0, drips: bool = True) -> None:
        """`flare` is the distance at the line's end, and `linger` the seconds for which the hand stays there."""
        path = np.array(points, float)
        lengths = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
        steps = np.linspace(0, 1, max(round(lengths[-1] / speed * RATE), 1) + 1)
        shares = np.concatenate([steps - 0.05 * np.sin(2 * np.pi * steps), np.ones(round(linger * RATE))])
        phase = self.random.uniform(0, 7, 3)
        for i, share in enumerate(shares):
            right, up = (np.interp(share * lengths[-1], lengths, path[:, axis]) for axis in (0, 1))
            tremor = np.sin(self.time * np.array([9.1, 7.3, 4.7]) + phase) * [0.0012, 0.0012, 0.07]
            distance = (away + ((flare or away) - away) * share ** 2.5) * (1 + tremor[2])
            self.time += 1 / RATE
            self.engine.hold(time=self.time, nozzle=Vec3(*self.place(right + tremor[0], up + tremor[1], distance)),
                             aim=Vec3(*self.aim), scale=self.scale, pressure=pressure * (i + 1 < len(shares)),
                             cap=CAPS.index(cap), roll=roll, color=color, finish=FINISHES.index(finish), drips=drips)
        self.wait(0.1)

    def splat(self, right: float, up: float, radius: float, color: int, seed: int) -> None:
        self.engine.apply("stroke", time=self.time)
        self.engine.apply("splat", time=self.time, origin=Vec3(*self.place(right, up, 0.8)), dir=Vec3(*self.aim),
                          color=color, angle=np.degrees(np.arctan(radius / 0.8)), seed=seed)
        self.wait(0.3)

    def stencil(self, png: bytes, middle: Sequence[float], size: Sequence[float], color: int, lift: float = 0.002,
                finish: str = "matte", margin: float = 0.07) -> None:
        """Holds the picture up, sprays over all but its margin, and takes it away."""
        self.images += 1
        self.engine.apply("image", time=self.time, image=self.images, png=png, png_size=len(png))
        self.engine.apply("stencil", time=self.time, image=self.images, width=size[0], height=size[1],
                          pose=Pose(*self.place(middle[0], middle[1], lift), 0, 0.5 ** 0.5, 0, 0.5 ** 0.5))
        half = np.array(size) / 2 - margin
        rows = np.linspace(half[1], -half[1], 2 + int(half[1] / 0.022))
        passes = [(side * (-1) ** i * half[0], row) for i, row in enumerate(rows) for side in (-1, 1)]
        self.line(np.array(passes) + middle, color, "fat", 0.28, 0.7, finish=finish)
        self.engine.apply("stencil", time=self.time)
