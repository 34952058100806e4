"""Drawn textures: an atlas of window panes, an atlas of signs, and the storeys of distant towers."""
import numpy as np

from ..modelling.noise import Array, Field, mix, rgb, shade, step
from ..modelling.shapes import Rect
from ..modelling.signs import Signs

PANES = 8
SIGNS: Signs = {
    "parking": ((0, 0, 192, 256), "e9e4d6", "b3302a", ("NO", "PARKING", "AT ANY", "TIME")),
    "exit": ((192, 0, 448, 128), "24509a", "eeeadf", ("FIRE EXIT", "KEEP CLEAR")),
    "volts": ((192, 128, 320, 256), "e5b92e", "22201c", ("DANGER", "400 V")),
    "number": ((320, 128, 448, 256), "1f3f73", "eeeadf", ("17",)),
    "street": ((448, 0, 1024, 128), "ece7da", "23262b", ("KILN LANE",)),
    "garage": ((448, 128, 1024, 256), "e3d7b8", "8c2f24", ("MOTOR REPAIRS",)),
    "grocer": ((0, 256, 512, 352), "1f5a45", "f0e2b4", ("CORNER GROCER",)),
    "laundry": ((512, 256, 1024, 352), "28486e", "f0ece0", ("LAUNDRY",)),
    "cafe": ((0, 352, 512, 448), "7d2823", "f3dfae", ("COFFEE & BREAD",)),
    "waste": ((512, 352, 768, 512), "e6e2d4", "27503a", ("CITY WASTE", "NO HOT ASH")),
    "noodles": ((768, 352, 1024, 512), "b8322a", "fbeecb", ("NOODLE", "BAR")),
}


def pane_rect(index: int) -> Rect:
    row, column = divmod(index % PANES, 4)
    return column / 4 + 0.004, row / 2 + 0.004, column / 4 + 0.246, row / 2 + 0.496


def _pane(index: int) -> Array:
    """A dim room behind dusty glass that mirrors some sky; blinds and curtains vary with the index."""
    field = Field(100 + index, 128, 256)
    x, y = field.x / 128, field.y / 256
    color = mix(field.fill("1b2026"), rgb("b9803e" if index == 5 else "2c2c2c"), step(1.1, 0.1, y))
    if index % 4 == 1:
        cloth = shade(field.fill("c4b8a0" if index == 1 else "b06c48"), 0.8 + 0.16 * np.sin(x * 75 + np.sin(x * 23)))
        color = mix(color, cloth, step(0.14, 0.16, np.abs(x - 0.5) - 0.14 * y * y))
    if index % 4 >= 2:
        slats = shade(field.fill("bdb8aa"), 0.82 + (0.16 if index % 2 else 0.02) * np.sin(y * 190))
        color = mix(color, slats, step(0.01, 0, y - 0.12 - 0.085 * index))
    sky = step(0.95, 0.0, y + 0.25 * x + 0.05 * field.noise(90, 2.6))
    color = mix(color, rgb("8fa9c2"), 0.08 + 0.36 * sky)
    return mix(color, rgb("847d70"), 0.3 * step(0.75, 1.05, y + 0.05 * field.noise(20)))


def panes() -> Array:
    return np.vstack([np.hstack([_pane(row * 4 + column) for column in range(4)]) for row in range(2)])


def storeys() -> Array:
    """Four bays by four floors of a pale facade."""
    field = Field(120, 256)
    x, y = field.x % 64, field.y % 64
    lot = field.random.rand(4, 4)[(field.y // 64).astype(int), (field.x // 64).astype(int)]
    color = shade(field.fill("e6e0d8"), 0.96 + 0.015 * field.noise(20, 1.3, 4) - 0.1 * (y > 60))
    glass = mix(field.fill("4f5d70"), rgb("93a5ba"), lot * step(55, 10, y))
    glass = mix(glass, rgb("cfc8b8"), 1.0 * (y < 14 + 60 * (lot - 0.6)) + 0.6 * (np.abs(x - 32) < 1))
    return mix(color, glass, 1.0 * (np.abs(x - 32) < 16) * (np.abs(y - 32) < 18))
