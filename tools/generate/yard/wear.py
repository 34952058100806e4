"""What use has done to the yard: rivets and grime on the train and the wagons, and buffed graffiti on the wall.

Each texture spans a whole side, so it knows where the doors, the windows and the ground are. A canvas is never coarser
than its object's finest texture, so none of these may be finer than that is, or stored paint would move.
"""
from typing import Iterable

import numpy as np
from PIL import Image, ImageDraw

from ..modelling.masonry import Surface
from ..modelling.noise import Array, Field, blur, mix, rgb, shade, step

CAR_SPAN = (7.6, 5.0)  # metres; a car's doors are one span apart
WAGON_SPAN = (10.4, 5.2)
WALL_SPAN = (15.0, 7.5)
SILL = (1.08, 1.22)  # the heights between which a wagon's body and its chassis share one plane


class Side:
    """A texture's texels in metres: `x` along it and `y` above the ground. Its top rows also lie on the roof."""

    def __init__(self, field: Field, span: tuple[float, float]) -> None:
        self.field, self.width = field, span[0]
        self.x: Array = field.x * span[0] / field.shape[1]
        self.y: Array = span[1] * (1 - field.y / field.shape[0])

    def from_columns(self, columns: Iterable[float]) -> Array:
        half = self.width / 2
        return np.min([np.abs((self.x[:1] - x + half) % self.width - half) for x in columns], axis=0) + 0 * self.y

    def from_rows(self, rows: Iterable[float]) -> Array:
        return np.min([np.abs(self.y[:, :1] - y) for y in rows], axis=0) + 0 * self.x

    def between(self, low: float, high: float) -> Array:
        return step(low - 0.005, low + 0.005, self.y) * step(high + 0.005, high - 0.005, self.y)

    def rivets(self, columns: Array, rows: Array, pitch: float, radius: float) -> Array:
        """Domes from 0 to 1, along the lines whose distances are given."""
        across = self.width / round(self.width / pitch)
        apart = np.minimum(np.hypot(columns, self.y % pitch - pitch / 2), np.hypot(rows, self.x % across - across / 2))
        return np.sqrt(np.clip(1 - (apart / radius) ** 2, 0, 1))


def _run_down(marks: Array, fade: float) -> Array:
    """What rain carries down from the marks. It keeps the share `fade` from each row to the next."""
    trail = marks.copy()
    for row in range(1, len(trail)):
        trail[row] = np.maximum(trail[row], trail[row - 1] * fade)
    return trail


def _relief_shading(height: Array, depth: float) -> Array:
    """Dirt under an edge, and wear on top of it."""
    return 1 + np.clip((height - np.roll(height, 2, axis=0)) / depth, -1, 0.35) * 0.42


def coachwork() -> Surface:
    """Near-white lacquered panels, riveted to the posts, streaked from the gutter and dusty from the brakes."""
    field = Field(203, 2048, 1344)
    side = Side(field, CAR_SPAN)
    body, roof = side.between(0.8, 3.3), step(3.5, 3.7, side.y)
    posts, doorway = side.from_columns((0, 2.53, 5.07)), side.from_columns((3.8,))
    skin = step(0.68, 0.7, doorway) * body
    lines = np.minimum(np.abs(posts - 0.04), np.abs(doorway - 0.75))
    behind_glass = side.between(1.9, 2.9) * step(0.1, 0.09, side.from_columns((0,)))
    heads = skin * (1 - behind_glass) * side.rivets(lines, side.from_rows((1.11, 1.56, 2.97)), 0.095, 0.0125)
    seams = step(0.007, 0.002, posts) * (body + roof) + roof * step(0.012, 0.004, side.from_columns((1.27, 3.8, 6.33)))
    height = 0.003 * heads - 0.002 * seams + 0.0009 * field.noise(150, 3.6)

    streaks, cloud = field.noise(7, 1.3, 30), field.noise(170, 1.3)
    corners = step(0.07, 0.0, side.from_columns((0.68, 0.94, 2.26, 5.38, 6.7, 6.92))) * side.between(1.94, 1.99)
    gutter = side.between(3.02, 3.3) * step(-0.6, 2.2, streaks)
    runs = _run_down(np.maximum(corners * step(-1.2, 0.8, streaks), gutter), 0.9935) * body
    dust = step(1.75, 0.8, side.y + 0.09 * cloud + 0.05 * streaks) * (0.8 + 0.12 * field.grain(0.8))
    kicks = step(1.4, 1.05, side.y) * step(0.9, 0.6, doorway) * step(0.3, 2, field.noise(14, 1.2, 0.25))
    color = shade(field.fill("f2f2f0"), 0.965 + 0.008 * streaks + 0.014 * cloud)
    color = mix(color, rgb("6e675c"), 0.5 * runs + 0.45 * roof * step(-1.5, 1.5, cloud) + 0.5 * kicks)
    color = mix(color, rgb("8c7660"), 0.55 * dust)
    color = mix(color, rgb("4a443c"), 0.75 * seams + 0.5 * blur(heads, 2.5) + 0.12 * skin * step(0.07, 0, lines))
    color = mix(color, rgb("8a867e"), 0.5 * step(2.7, 3.3, field.noise(40, 1.3, 0.05)) * step(0, 1, cloud))
    return Surface(shade(color, _relief_shading(0.003 * heads, 0.002)), height,
                   0.33 + 0.4 * dust + 0.25 * runs + 0.2 * roof)


def _riveted_plates(side: Side, columns: Array, rows: Array) -> Surface:
    field = side.field
    heads = side.rivets(np.abs(columns - 0.05), np.abs(rows - 0.05), 0.13, 0.02)
    seams = step(0.011, 0.003, np.minimum(columns, rows))
    streaks, cloud = field.noise(6, 1.4, 26), field.noise(130, 1.3)
    decay = field.noise(45, 1.35, 1.6) + 1.1 * step(0.12, 0, np.minimum(columns, rows))
    rust = step(2.0, 2.5, decay)
    runs = _run_down(np.maximum(heads * step(0.5, 1.5, field.noise(12)), rust * step(-1, 1, streaks)), 0.982)
    color = shade(field.fill("eeeeea"), 0.92 + 0.04 * cloud + 0.028 * streaks + 0.012 * field.grain(0.8))
    color = mix(color, rgb("a06c42"), 0.62 * runs + 0.25 * step(1.0, 2.2, decay))
    color = mix(color, shade(field.fill("70482e"), 1 + 0.15 * field.noise(4)), 0.85 * rust)
    color = mix(color, rgb("403830"), 0.7 * seams + 0.45 * blur(heads, 2.5))
    height = 0.005 * heads - 0.003 * seams + 0.002 * field.noise(80, 3.2) - 0.0003 * rust
    return Surface(shade(color, _relief_shading(0.005 * heads, 0.003)), height, 0.5 + 0.3 * rust + 0.15 * runs)


def wagon_side() -> Surface:
    """Near-white riveted plates. The sill is tarred black, so that it looks the same on the body and on the chassis."""
    field = Field(209, 2048, 1024)
    side = Side(field, WAGON_SPAN)
    plates = _riveted_plates(side, side.from_columns(np.arange(8) * 1.3), side.from_rows((1.25, 2.4, 3.52)))
    splashes = step(2.0, 1.0, side.y + 0.15 * field.noise(40, 1.2, 3)) * (0.85 + 0.15 * field.grain(0.9))
    soot = step(2.9, 3.7, side.y + 0.2 * field.noise(9, 1.4, 24))
    color = mix(mix(plates.color, rgb("86725c"), 0.5 * splashes), rgb("5c5854"), 0.4 * soot)
    sill = side.between(*SILL)
    return Surface(mix(color, rgb("141210"), sill), plates.height * (1 - sill), np.maximum(plates.roughness, sill))


def tank_plates() -> Surface:
    """Turned on its side, because a tank's u runs round it."""
    side = Side(Field(210, 512), (2.6, 2.6))
    plates = _riveted_plates(side, side.from_columns((0,)), side.from_rows((1.3,)))
    return Surface(plates.color.swapaxes(0, 1), plates.height.T, plates.roughness.T)


def _scrawl(random: np.random.RandomState, draw: ImageDraw.ImageDraw, box: tuple[float, float, float, float]) -> None:
    """Loops that pass for a tag, once they are painted over."""
    left, top, right, bottom = box
    turn = np.linspace(0, 1, 240)
    loops, phases = random.uniform(3.5, 6), random.uniform(0, 7, 3)
    x = turn + 0.09 * np.sin(2 * np.pi * loops * turn + phases[0])
    y = 0.5 + 0.28 * np.cos(2 * np.pi * loops * turn + phases[0]) + 0.15 * np.sin(47 * turn + phases[1])
    draw.line(list(zip(left + (right - left) * (0.14 + 0.72 * x), top + (bottom - top) * y)), 255, 9, "curve")


def buffed_wall(concrete: Surface) -> Array:
    """The colour of four by two tiles of the concrete, with patches of grey that never quite matched it."""
    field = Field(211, 3072, 1536)
    side, scale = Side(field, WALL_SPAN), 3072 / WALL_SPAN[0]
    tile = Image.fromarray(np.round(np.clip(concrete.color, 0, 1) * 255).astype(np.uint8))
    bare = np.tile(np.asarray(tile.resize((768, 768), Image.LANCZOS)) / 255.0, (2, 4, 1))
    grain = bare.mean(axis=2) / bare.mean()
    nap, ragged = field.noise(5, 1.2, 14), field.noise(9, 1.3)
    color = bare
    # Each patch's left and right, its foot and its top, and its paint.
    for left, right, foot, top, paint in ((0.9, 3.9, 0.55, 2.15, "94989c"), (3.1, 4.7, 1.0, 1.85, "d9d3c2"),
                                          (7.0, 8.1, 1.15, 1.8, "868a90"), (9.7, 13.6, 0.4, 2.45, "a8a090"),
                                          (11.2, 12.9, 0.9, 1.9, "8e9498")):
        ghost = Image.new("L", (3072, 1536))
        _scrawl(field.random, ImageDraw.Draw(ghost),
                (left * scale, 1536 - top * scale, right * scale, 1536 - foot * scale))
        # The roller goes up and down, and each pass ends at a height of its own.
        ends = field.random.uniform(-0.11, 0.11, (64, 3))[(side.x / 0.24).astype(int)]
        inside = np.minimum(np.minimum(side.x - left, right - side.x) + 0.004 * ragged,
                            np.minimum(side.y - foot + ends[..., 0], top + ends[..., 1] - side.y) + 0.022 * nap)
        coat = shade(field.fill(paint), (0.6 + 0.4 * grain) * (1 + 0.2 * ends[..., 2] + 0.008 * nap))
        coat = mix(coat, rgb("4c4c58"), 0.17 * blur(np.asarray(ghost) / 255.0, 2.5))
        color = mix(color, coat, 0.92 * step(0, 0.02, inside))
    stains = step(0.6, 2.6, field.noise(16, 1.5, 30)) * step(2.0, 6.3, side.y)
    return mix(color, color * rgb("8c8c88"), 0.55 * stains)
