"""Tiling textures for walls and ground. Heights are in metres, colours in sRGB."""
from dataclasses import dataclass

import numpy as np

from .noise import Array, Field, blur, mix, rgb, shade, step

BRICK_TILE = 2.25
ROAD_WIDTH = 3.45
GUTTER = 0.56  # where the line of setts runs, as a share of the road's width
RED = ("a86a52", "a0624c", "ae7358", "9a5e4a", "a46650", "b27c60", "935a48", "a06852", "aa6d53", "855446")
BUFF = ("c2a578", "b8986c", "cbb085", "ae8d66", "bf9f70", "b39878", "9c7f62", "c7a672")


@dataclass
class Surface:
    color: Array
    height: Array
    roughness: Array


def _courses(field: Field, across: int, down: int, wobble: float) -> tuple[Array, Array]:
    """Running bond: each texel's distance in texels to its block's edge, and random values per block."""
    length, rise = field.shape[1] / across, field.shape[0] / down
    row = (field.y // rise).astype(int)
    x = field.x + (row % 2 * 0.5 + field.random.uniform(-0.07, 0.07, down)[row]) * length
    lots = field.random.rand(down, across, 6)[row, (x // length).astype(int) % across]
    dx = length / 2 - np.abs(x % length - length / 2 + (lots[..., 4] - 0.5) * 2)
    dy = rise / 2 - np.abs(field.y % rise - rise / 2 + (lots[..., 5] - 0.5) * 1.4)
    edge = -np.log(np.exp(-dx / 1.6) + np.exp(-dy / 1.6)) * 1.6
    return edge + wobble * field.noise(14, 1.5), lots


def brick(palette: tuple[str, ...], mortar: str) -> Surface:
    """Ten bricks by thirty courses. The relief is the same for every palette."""
    field = Field(11, 1024)
    edge, lots = _courses(field, 10, 30, 0.45)
    chips = step(1.0, 2.2, field.noise(16, 1.8)) * step(9, 2, edge)
    face = step(1.3, 3.0, edge - 4 * chips)
    pits = step(2.0, 2.9, field.grain(1.0) + 0.35 * field.noise(40))
    skin, sand = field.noise(18, 1.2, 0.5), field.grain(0.6)
    height = (0.0042 * step(0.8, 4.2, edge - 4 * chips) + face * (0.0016 * lots[..., 2] + 0.00028 * skin)
              - 0.0010 * pits + 0.00009 * sand)
    clay = np.array([rgb(code) for code in palette])[(lots[..., 0] * len(palette)).astype(int)]
    clay = shade(clay, 0.95 + 0.10 * lots[..., 1] + 0.035 * skin + 0.022 * sand)
    scorch = step(0.2, 2.2, field.noise(45, 1.6, 0.6) + 2.2 * lots[..., 3] - 1.4)
    clay = mix(clay, clay * rgb("a5a5ac"), 0.5 * scorch)
    clay = mix(clay, rgb("dcb592"), 0.30 * chips + 0.22 * step(1.2, 2.6, field.noise(7, 1.0, 0.5)))
    joint = shade(field.fill(mortar), 0.95 + 0.05 * sand + 0.085 * field.noise(90, 1.5))
    color = mix(joint, clay, face)
    color = mix(color, rgb("d9cdbd"), 0.20 * step(0.7, 2.6, field.noise(130, 1.15)))
    overhang = np.clip(np.roll(face, 2, axis=0) - face, 0, 1)
    cavity = np.clip(blur(height, 2.5) - height, 0, 1) / 0.002
    color = shade(color, (1 - 0.30 * overhang) * (1 - 0.22 * np.clip(cavity, 0, 1)) * (1 - 0.25 * pits))
    return Surface(color, height, 0.93 - 0.12 * face - 0.1 * scorch * face)


def painted_brick() -> Surface:
    field, bare = Field(12, 1024), brick(RED, "b3a898")
    worn = step(1.65, 1.85, field.noise(110, 1.15))
    coat = shade(field.fill("e4e0d4"), 0.96 + 0.018 * field.noise(90, 1.3, 5) + 0.01 * field.grain(0.8))
    coat = shade(coat, 0.70 + 0.30 * step(0.0003, 0.0042, bare.height))
    return Surface(mix(coat, bare.color, 0.8 * worn), bare.height, bare.roughness)


def plaster(size: int = 512) -> Surface:
    field = Field(21, size)
    trowel, sand, cracks = field.noise(60, 1.9), field.grain(0.7), field.cracks(9, 1.0, 0.25)
    tone = 0.96 + 0.014 * field.noise(200, 1.3) + 0.013 * sand + 0.014 * field.noise(25, 1.5, 14)
    color = shade(field.fill("efe7d6"), tone * (1 - 0.30 * cracks))
    return Surface(color, 0.0008 * trowel + 0.00013 * sand - 0.001 * cracks, 0.86 + 0.03 * trowel)


def spalled_plaster() -> Surface:
    """One storey of render, falling off its bricks near the ground. It tiles sideways only."""
    field, coat = Field(22, 1024), plaster(1024)
    up = 1 - field.y / 1024
    edge, lots = _courses(field, 14, 40, 0.4)
    face = step(1.0, 2.4, edge)
    under = shade(mix(field.fill("8f8577"), rgb("a9684e"), face), 0.8 + 0.25 * lots[..., 0] + 0.04 * field.grain(0.8))
    decay = 0.62 * field.noise(110, 1.75) + 1.75 * step(0.27, 0.07, up) + 0.75 * step(0.84, 0.98, up)
    skim, gone = step(1.55, 1.60, decay), step(1.98, 2.03, decay)
    color = mix(coat.color, rgb("a59a7e"), 0.38 * step(0.34, 0.08, up + 0.035 * field.noise(70, 1.4, 2)))
    color = mix(color, rgb("8d8574"), 0.30 * step(0.5, 1.0, up) * step(-0.2, 2.2, field.noise(14, 1.7, 30)))
    color = mix(mix(color, shade(field.fill("b5ad9d"), 1 + 0.04 * field.noise(4)), skim), under, gone)
    height = coat.height - 0.002 * skim - gone * (0.008 - 0.003 * face)
    lip = np.clip((blur(height, 2.5) - height) / 0.003, 0, 1)
    return Surface(shade(color, 1 - 0.45 * lip), height, coat.roughness)


def concrete(size: int, shuttered: bool) -> Surface:
    """Cast concrete; `shuttered` adds the seams and tie holes of two by four form panels."""
    field = Field(31, size)
    sand, cloud = field.grain(0.6), field.noise(size / 6, 1.15)
    hollow = step(2.5, 3.2, field.grain(1.3) + 0.3 * field.noise(80)) + 0.7 * field.cracks(6, 0.9, 0.15)
    tone = 0.94 + 0.028 * cloud + 0.022 * sand + 0.018 * field.noise(16, 1.5, 16)
    if shuttered:
        wide, high = size / 2, size / 4
        seam = np.minimum(wide / 2 - np.abs(field.x % wide - wide / 2), high / 2 - np.abs(field.y % high - high / 2))
        dx, dy = field.x % (wide / 2) - wide / 4, field.y % high - high / 2
        hollow += 0.8 * step(2.4, 0.6, seam + 0.4 * field.noise(12)) + step(7.5, 5, np.hypot(dx, dy))
        tone += field.random.uniform(-0.03, 0.03, (4, 2))[(field.y // high).astype(int), (field.x // wide).astype(int)]
        tone -= 0.09 * step(9, 1, np.abs(dx)) * (dy > 0) * step(high / 2, 0, dy) * step(-1, 1, cloud)
    color = shade(field.fill("cfcac0"), tone * (1 - 0.38 * np.clip(hollow, 0, 1)))
    return Surface(color, 0.00025 * cloud + 0.0001 * sand - 0.002 * hollow, 0.85 + 0.04 * cloud)


def asphalt(width: int = 512, length: int = 0) -> Surface:
    field = Field(41, width, length)
    stones, wear = field.grain(0.8), field.noise(160, 1.25)
    tone = 1 + 0.075 * stones + 0.04 * wear + 0.26 * step(1.7, 2.5, stones)
    return Surface(shade(field.fill("706e6c"), tone), 0.0005 * stones + 0.0004 * wear, 0.86 - 0.04 * stones)


def _litter(field: Field, color: Array) -> None:
    """Dead leaves, gathered along both edges of the road."""
    rows, columns = field.shape
    y, x = np.mgrid[-14:15, -14:15]
    for _ in range(230):
        inset = 16 + min(int(field.random.exponential(42)), 400)
        row, column = field.random.randint(15, rows - 15), inset if field.random.rand() < 0.5 else columns - inset
        turn, size = field.random.uniform(0, np.pi), field.random.uniform(5, 11)
        along, across = (x * np.cos(turn) + y * np.sin(turn)) / size, (y * np.cos(turn) - x * np.sin(turn)) / size
        leaf = step(0.06, -0.06, np.abs(across) - 0.5 * (1 - along * along))
        patch = color[row - 14:row + 15, column - 14:column + 15]
        tint = rgb(("a87b3c", "7d5630", "b8964c", "6a5138")[field.random.randint(4)])
        patch[:] = mix(shade(patch, 1 - 0.4 * np.roll(leaf, (1, 1), (0, 1))), tint, 0.9 * leaf)


def road() -> Surface:
    """The alley's whole width: cracked asphalt, a gutter of setts, a worn yellow line and damp."""
    field, base = Field(42, 1024, 2048), asphalt(1024, 2048)
    cracks = field.cracks(34, 2.0, 0.42)
    color = shade(base.color, (1 - 0.6 * cracks) * (1 - 0.5 * blur(cracks, 5)))
    height = base.height - 0.003 * cracks
    line = step(15, 13, np.abs(field.x - 945) + 0.7 * field.noise(8)) * step(-1.1, 0.0, field.noise(50, 0.9))
    color = mix(color, rgb("d8ac3c"), 0.85 * line * (1 - cracks))
    aside = np.abs(field.x - GUTTER * 1024)
    stones = Field(43, 2048, 1024)
    edge, lots = (np.swapaxes(image, 0, 1) for image in _courses(stones, 36, 32, 0.7))
    dome = step(1.0, 7.0, edge)
    setts = shade(mix(field.fill("8c8884"), rgb("968674"), lots[..., 1]), 0.8 + 0.3 * lots[..., 0])
    setts = mix(field.fill("37352c"), shade(setts, 1 + 0.05 * field.noise(4)), step(1.2, 4.0, edge))
    gutter = step(65, 63, np.abs(field.x - 576))
    color = mix(color, setts, gutter)
    height += gutter * (0.007 * (dome - 1) - 0.7 * height)
    rim = step(95, 0, np.minimum(field.x, 1024 - field.x) + 22 * field.noise(60))
    color = mix(color, shade(field.fill("5b523f"), 1 + 0.14 * field.grain(0.9)), 0.7 * rim)
    _litter(field, color)
    water = 0.55 * field.noise(170, 2.0, 1.6) + 1.25 * step(210, 0, aside)
    damp = step(0.9, 1.7, water)
    color = shade(color, (1 - 0.26 * damp) * (1 - 0.25 * step(1.9, 2.8, field.noise(40, 1.9))))
    return Surface(color, height, base.roughness - 0.42 * damp)
