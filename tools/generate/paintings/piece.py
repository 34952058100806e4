"""A piece on the brick wall: background, shadow, fill, outline, highlights, drips and a tag."""

import numpy as np

from .engine import ROOT, Engine
from .hand import Hand, curve
from .letters import CELL, TOP, grown, hatching, letter, outlines, shifted, stretches

BLACK, WHITE, NAVY, SKY = 0x0e0e14, 0xf6f6f0, 0x24146e, 0x10b8d8
FADE = [(1.72, 0xffe020), (1.42, 0xff8a10), (0.0, 0xf0186e)]  # the colour above each height
WORD = [("B", -1.33, 1.13, 0.86, 0.02), ("A", -0.66, 1.12, 0.88, 0.08), ("K", 0.1, 1.15, 0.86, 0.1),
        ("E", 0.8, 1.16, 0.84, 0.12)]
TAG = [[(0.16, 0.2), (0.06, 0.25), (-0.03, 0.16), (0.15, 0.07), (0.08, -0.04), (-0.06, 0.0)],
       [(0.24, 0.17), (0.19, -0.14)], [(0.19, 0.14), (0.34, 0.2), (0.38, 0.08), (0.22, 0.02)],
       [(0.45, 0.18), (0.43, 0.0)], [(0.44, 0.08), (0.52, 0.2), (0.58, 0.15)],
       [(0.74, 0.16), (0.63, 0.17), (0.58, 0.02), (0.68, 0.02), (0.75, 0.17), (0.73, 0.03), (0.79, 0.02)],
       [(0.84, 0.19), (0.83, 0.04), (0.92, 0.05), (0.98, 0.21), (0.95, -0.1), (0.7, -0.1), (0.35, -0.07)]]


def background(hand: Hand, word: np.ndarray) -> None:
    hand.line(outlines(grown(word, 0.11))[0], SKY, "fat", 0.5, 0.5)
    for path in outlines(grown(word, 0.045)):
        hand.line(path, SKY, "fat", 0.33, 0.8)
    for right, up, radius, seed in ((-1.6, 2.2, 0.62, 12), (1.5, 2.2, 0.6, 1), (-1.5, 0.85, 0.55, 8)):
        for _ in range(2):
            hand.splat(right, up, radius, FADE[2][1], seed)
    hand.line(outlines(grown(word, 0.035))[0], WHITE, "medium", 0.27, 0.7)


def paint_letter(hand: Hand, shape: np.ndarray, fade: list[tuple[float, int]]) -> None:
    heights = TOP - CELL * np.arange(len(shape))[:, None]
    for line in hatching(grown(shape, -0.02), 0.044):
        color = next(color for height, color in fade if line[0, 1] > height)
        hand.line(line, color, "fat", 0.24, 0.9, drips=False)
    for height, color in fade[:-1]:
        for line in hatching(grown(shape, -0.035) & (np.abs(heights - height + 0.03) < 0.035), 0.036):
            hand.line(line, color, "fat", 0.36, 1.6, pressure=0.45)
    for path in outlines(shape):
        hand.line(path, BLACK, "medium", 0.27, 0.55)
    for path in outlines(grown(shape, -0.036)):
        way = np.gradient(path, axis=0)
        lit = way @ (0.7, 0.7) > 0.55 * np.linalg.norm(way, axis=1)
        for stretch in stretches(path, lit, 14):
            hand.line(stretch[2:2 + min(len(stretch) - 4, 34)], WHITE, "skinny", 0.22, 0.6)


def sparkle(hand: Hand, right: float, up: float) -> None:
    for way in ((0.02, 0.11), (0.09, -0.015), (-0.02, -0.11), (-0.09, 0.015)):
        hand.line([(right + way[0], up + way[1]), (right, up)], WHITE, "skinny", 0.12, 0.7, 0.3)
    hand.line([(right, up)] * 2, WHITE, "fat", 0.22, linger=0.04)


def paint(engine: Engine) -> None:
    hand = Hand(engine, 0)
    shapes = [letter(*place) for place in WORD]
    faces = np.any(shapes, 0)
    block = np.any([shifted(faces, 0.07 * share, -0.07 * share) for share in np.linspace(0, 1, 12)], 0)
    background(hand, block)
    for path in outlines(grown(block, -0.04)):
        hand.line(path, NAVY, "fat", 0.29, 0.7)
    for path in outlines(block):
        hand.line(path, BLACK, "medium", 0.22, 0.8)
    for shape in shapes:
        paint_letter(hand, shape, FADE)
    for right, seconds in ((-0.98, 0.6), (0.03, 1.0), (0.88, 0.5), (1.26, 0.9)):
        lowest = TOP - CELL * np.flatnonzero(block[:, round((right + 2) / CELL)]).max()
        hand.line([(right, lowest), (right + 0.03, lowest)], BLACK, "medium", 0.2, 0.1, linger=seconds)
    for right, seconds in ((-1.22, 0.9), (-0.62, 0.7), (0.2, 0.9), (0.98, 0.6)):
        lowest = TOP - CELL * np.flatnonzero(faces[:, round((right + 2) / CELL)]).max()
        hand.line([(right, lowest + 0.045)] * 2, FADE[2][1], "fat", 0.15, linger=seconds)
    for right, up in ((-1.28, 2.06), (0.76, 2.03), (-0.25, 2.03)):
        sparkle(hand, right, up)
    for stroke in TAG:
        hand.line(curve(stroke) * 0.95 + (-0.85, 2.42), WHITE, "calligraphy", 0.2, 0.5, roll=-35, linger=0.2)
    stencils = ROOT / "assets/stencils"
    hand.stencil((stencils / "crown.png").read_bytes(), (0.42, 2.5), (0.5, 0.5), 0xffffff, finish="gold")
    hand.stencil((stencils / "cat.png").read_bytes(), (0.62, 0.56), (0.56, 0.56), BLACK)
    hand.wait(7)
