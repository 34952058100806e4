"""Tiling textures for made things: timber, enamelled and galvanised steel, plastic."""
import numpy as np

from .masonry import Surface
from .noise import Field, blur, mix, rgb, shade, step


def wood() -> Surface:
    """Sawn softwood with its grain along x."""
    field = Field(51, 512)
    bend, knots = 9 * field.noise(300, 3.4, 0.14), np.zeros(field.shape)
    for u, v in field.random.rand(7, 2) * 512:
        dx, dy = (field.x - u) % 512 - 256, (field.y - v) % 512 - 256
        bend -= dy * np.exp(-(dx / 42) ** 2 - (dy / 17) ** 2)
        knots += step(9, 4, np.hypot(dx / 1.5, dy))
    rings = (0.5 + 0.5 * np.sin((field.y + bend) * 2 * np.pi * 52 / 512)) ** 2
    fibre = field.noise(60, 1.1, 0.04)
    splits = step(2.3, 3.0, field.noise(130, 1.6, 0.02))
    color = mix(field.fill("dcbd8e"), rgb("a87e50"), 0.5 * rings + 0.09 * fibre)
    color = mix(color, rgb("958a7a"), 0.5 * step(-0.4, 2.0, field.noise(160, 1.4, 0.3)))
    color = mix(color, rgb("553a22"), 0.75 * knots + 0.6 * splits)
    return Surface(color, 0.00022 * rings + 0.00008 * fibre - 0.0008 * splits, 0.78 + 0.08 * rings)


def enamel(code: str, rust: float) -> Surface:
    """Painted steel, chipped, with rust running down from the chips. The relief is the same for every colour."""
    field = Field(61, 512)
    decay = field.noise(55, 1.15)
    chips = step(2.05, 2.25, decay)
    runs = sum(np.roll(blur(chips, 1.4), rows, axis=0) * (1 - rows / 70) for rows in range(0, 70, 2))
    scratches = step(2.7, 3.3, field.noise(50, 1.3, 0.04)) * step(0, 1, field.noise(80, 2))
    color = shade(field.fill(code), 0.96 + 0.028 * field.noise(120, 1.4) + 0.022 * field.noise(12, 1.5, 18))
    color = mix(color, rgb("b9b4a6"), 0.13 * step(0, 2, field.noise(140, 1.3)) + 0.35 * scratches)
    color = mix(color, rgb("8a5430"), rust * (np.clip(0.13 * runs, 0, 0.55) + 0.35 * step(1.3, 2.2, decay)))
    color = mix(color, shade(field.fill("5e3822"), 1 + 0.2 * field.noise(4)), rust * chips)
    height = 0.0009 * field.noise(90, 3.0) - 0.0003 * chips
    return Surface(color, height, 0.52 + 0.35 * step(1.0, 2.2, decay) + 0.04 * field.noise(60))


def zinc() -> Surface:
    field = Field(71, 256)
    spangle = np.round(field.noise(9, 2.2) * 1.3)
    color = shade(field.fill("c3c7c9"), 0.94 + 0.018 * spangle + 0.03 * field.noise(14, 1.5, 10))
    color = mix(color, rgb("857a68"), 0.4 * step(0.6, 2.6, field.noise(60, 1.2)))
    return Surface(color, 0.0007 * field.noise(50, 3.0), 0.5 + 0.04 * spangle)


def plastic() -> Surface:
    """Near white, to be tinted by vertex colours."""
    field = Field(81, 256)
    scuffs = step(1.2, 3.0, field.noise(30, 1.1, 0.2))
    color = mix(field.fill("f6f6f4"), rgb("8f887c"), 0.45 * scuffs + 0.22 * step(0, 2.5, field.noise(70, 1.3)))
    return Surface(color, 0.00003 * field.grain(0.8), 0.45 + 0.3 * scuffs)
