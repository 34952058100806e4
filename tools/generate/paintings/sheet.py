"""A sampler of every cap, splat, drip and finish, on the plaster wall."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .engine import CAPS, ROOT, Engine
from .hand import Hand, curve

INK, RED, BLUE, TEAL, PINK = 0x15151a, 0xd81e28, 0x1848c0, 0x00897b, 0xe0207c


def label(hand: Hand, text: str, right: float, up: float) -> None:
    card, picture = io.BytesIO(), Image.new("L", (560, 240), 255)
    ImageDraw.Draw(picture).text((280, 120), text, 0, ImageFont.truetype("DejaVuSans-Bold.ttf", 46), "mm")
    picture.save(card, "PNG", optimize=True)
    hand.stencil(card.getvalue(), (right, up), (0.56, 0.24), INK, margin=0.11)


def loops(right: float, up: float) -> np.ndarray:
    turn = np.linspace(-1, 3.4 * np.pi, 60)
    return np.stack([right - 0.2 + 0.036 * turn + 0.07 * np.sin(turn), up - 0.085 * np.cos(turn)], 1)


def caps(hand: Hand, columns: list[float]) -> None:
    for right, cap, color in zip(columns, CAPS, (INK, RED, BLUE, TEAL)):
        label(hand, cap, right, 2.27)
        hand.line(loops(right, 2.1), color, cap, 0.15 if cap == "fat" else 0.22, 0.6, roll=-40)
        hand.line(curve([(right - 0.25, 1.86), (right, 1.93), (right + 0.2, 1.87)]), color, cap, 0.1, 0.7, 0.65,
                  roll=-70)


def effects(hand: Hand, columns: list[float]) -> None:
    for right, text in zip(columns, ("low pressure", "drips", "splats", "flush, lifted")):
        label(hand, text, right, 1.72)
    for up, pressure in ((1.59, 0.6), (1.46, 0.25), (1.33, 0.1)):
        hand.line([(columns[0] - 0.22, up), (columns[0] + 0.22, up)], INK, "fat", 0.24, 0.7, pressure=pressure)
    hand.line([(columns[1] - 0.23, 1.6), (columns[1] + 0.04, 1.61)], RED, "medium", 0.2, 0.06)
    hand.line([(columns[1] + 0.18, 1.59)] * 2, RED, "fat", 0.16, linger=1.0)
    for right, up, color, seed in ((-0.17, 1.53, PINK, 1), (0.12, 1.5, TEAL, 12), (-0.06, 1.33, BLUE, 8)):
        hand.splat(columns[2] + right, up, 0.28, color, seed)
    star = (ROOT / "assets/stencils/star.png").read_bytes()
    for right, lift in ((-0.13, 0.002), (0.15, 0.08)):
        hand.stencil(star, (columns[3] + right, 1.47), (0.32, 0.32), BLUE, lift)


def finishes(hand: Hand) -> None:
    for i, (finish, color) in enumerate((("matte", PINK), ("gloss", PINK), ("chrome", 0xffffff), ("gold", 0xffffff),
                                         ("buff", INK))):
        right = -1 + 0.5 * i
        label(hand, finish, right, 1.14)
        zigzag = [(right + side * 0.13, 1.02 - 0.02 * row) for row, side in enumerate((-1, 1) * 4)]
        hand.line(zigzag, color, "fat", 0.24, 0.6, finish="matte" if finish == "buff" else finish)
    hand.line(curve([(0.86, 0.93), (0.94, 1.03), (1.04, 0.87), (1.14, 0.98)]), 0, speed=0.35, finish="buff")


def paint(engine: Engine) -> None:
    hand, columns = Hand(engine, -5.2), [-0.96, -0.32, 0.32, 0.96]
    caps(hand, columns)
    effects(hand, columns)
    finishes(hand)
    hand.wait(7)
