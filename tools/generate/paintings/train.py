"""A piece across a car of the yard's train, over its windows and doors. Then the train leaves."""

import json
import struct

import numpy as np

from ..yard.layout import siding_z
from ..yard.train import HALF_WHEELBASE, HALF_WIDTH, PITCH, WHEEL_RADIUS
from .engine import ROOT, Engine, Pose
from .hand import Hand, curve
from .letters import CELL, TOP, grown, letter, outlines, shifted
from .piece import BLACK, TAG, WHITE, paint_letter, sparkle

PINK, VIOLET, NAVY = 0xf0186e, 0x7a1ee0, 0x1a1050
FADE = [(1.66, 0xf4ff50), (1.4, 0x48e838), (0.0, 0x08c0e0)]
WORD = [("D", -1.5, 1.2, 0.66, 0.06), ("U", -0.72, 1.19, 0.66, 0.08), ("S", 0.06, 1.2, 0.68, 0.1),
        ("K", 0.86, 1.2, 0.66, 0.12)]
WIDEN = 1.3  # the letters are this much wider than they are drawn
TRAVEL, SECONDS = 34.0, 7.2


class CarHand(Hand):
    """Before the south side of the last car, with a can of nearly twice the size."""
    aim, scale = (0, 0, -1), 1.9

    def place(self, right: float, up: float, away: float) -> list[float]:
        return [PITCH + 2.9 + self.scale * right, 2.06 + self.scale * (up - 1.53), HALF_WIDTH + self.scale * away]


def wide_letter(name: str, right: float, up: float, height: float, lean: float) -> np.ndarray:
    shape = letter(name, 0, up, height, lean)
    middle = shape.shape[1] // 2
    return shifted(shape[:, (middle + (np.arange(shape.shape[1]) - middle) / WIDEN).astype(int)], right, 0)


def piece(hand: Hand) -> None:
    shapes = [wide_letter(*place) for place in WORD]
    faces = np.any(shapes, 0)
    block = np.any([shifted(faces, 0.06 * share, -0.05 * share) for share in np.linspace(0, 1, 12)], 0)
    for row, up in enumerate(np.arange(2.05, 1.0, -0.085)):
        reach = 2.35 - 1.5 * (up - 1.5) ** 2 + 0.12 * np.sin(5 * row)
        hand.line([(-reach, up), (reach, up)], PINK if up > 1.6 else VIOLET, "fat", 0.5, 0.55, drips=False)
    for right, up, radius, seed in ((-2.2, 1.75, 0.55, 12), (2.3, 1.4, 0.55, 1), (-2.1, 1.25, 0.45, 8)):
        for _ in range(2):
            hand.splat(right, up, radius, 0xffd020, seed)
    hand.line(outlines(grown(block, 0.03))[0], WHITE, "medium", 0.27, 0.7)
    for path in outlines(grown(block, -0.03)):
        hand.line(path, NAVY, "fat", 0.22, 0.8)
    for path in outlines(block):
        hand.line(path, BLACK, "medium", 0.22, 0.8)
    for shape in shapes:
        paint_letter(hand, shape, FADE)
    for right in (-1.2, -0.35, 0.45, 1.4):
        lowest = TOP - CELL * np.flatnonzero(faces[:, round((right + 2) / CELL)]).max()
        hand.line([(right, lowest + 0.045)] * 2, FADE[2][1], "fat", 0.15, linger=0.7)
    for right, up in ((-1.45, 1.9), (0.5, 1.95)):
        sparkle(hand, right, up)
    for stroke in TAG:
        hand.line(curve(stroke) * 0.75 + (-3.65, 1.15), BLACK, "calligraphy", 0.16, 0.5, roll=-35, linger=0.2)


def leave(engine: Engine, start: float) -> None:
    """Moves every part as the game would, while the train gathers speed to the west."""
    data = (ROOT / "assets/yard-1.glb").read_bytes()
    nodes = {node["name"]: node for node in json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]}
    for share in np.linspace(0, 1, 9)[1:]:
        run = TRAVEL * share ** 2
        for name, node in nodes.items():
            extras = node.get("extras", {})
            if "car_of" not in extras and "part_of" not in extras:
                continue
            home = nodes[extras.get("part_of", name)].get("translation", (0, 0, 0))[0]
            back, front = siding_z(home - run + np.array([-HALF_WHEELBASE, HALF_WHEELBASE]))
            yaw = np.arctan2(back - front, 2 * HALF_WHEELBASE)
            x, y, _ = np.subtract(node.get("translation", (0, 0, 0)), (home, 0, 0))
            position = (home - run + x * np.cos(yaw), y, (back + front) / 2 - x * np.sin(yaw))
            turn = (yaw + np.pi * ("rotation" in node)) / 2
            roll = run / WHEEL_RADIUS / 2 * ("wheel_radius" in extras)
            rotation = np.outer((np.sin(turn), np.cos(turn)), (np.sin(roll), np.cos(roll))).ravel()
            engine.apply("move", time=start + SECONDS * share, name=name.encode(),
                         pose=Pose(*np.round([*position, *rotation], 4)))


def paint(engine: Engine) -> None:
    hand = CarHand(engine, 0)
    piece(hand)
    hand.wait(7)
    leave(engine, hand.time)
