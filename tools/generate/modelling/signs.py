"""An atlas of weathered signs, 1024 by 512 pixels."""
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .noise import Array, Field, mix, rgb, step
from .shapes import Rect

# name: (pixel box in the atlas, ground colour, ink colour, lines of text)
Signs = dict[str, tuple[tuple[int, int, int, int], str, str, tuple[str, ...]]]


def rect(signs: Signs, name: str) -> Rect:
    left, top, right, bottom = signs[name][0]
    return (left + 2) / 1024, (top + 2) / 512, (right - 2) / 1024, (bottom - 2) / 512


def atlas(signs: Signs) -> Array:
    image = Image.new("RGB", (1024, 512), "#777777")
    draw = ImageDraw.Draw(image)
    for (left, top, right, bottom), ground, ink, lines in signs.values():
        draw.rectangle((left, top, right - 1, bottom - 1), "#" + ground)
        draw.rounded_rectangle((left + 8, top + 8, right - 9, bottom - 9), 8, outline="#" + ink, width=3)
        pitch = (bottom - top - 32) / len(lines)
        for row, line in enumerate(lines):
            font = ImageFont.truetype("DejaVuSansCondensed-Bold.ttf", 100)
            size = min(pitch * 0.9, 100 * (right - left - 40) / font.getlength(line))
            centre = ((left + right) / 2, top + 16 + pitch * (row + 0.5))
            draw.text(centre, line, "#" + ink, font.font_variant(size=int(size)), "mm")
    field = Field(91, 1024, 512)
    color = mix(np.asarray(image) / 255.0, rgb("8b806c"), 0.3 * step(-0.5, 2.5, field.noise(30, 1.3, 5)))
    return mix(color, rgb("5e3f2a"), 0.8 * step(2.4, 2.7, field.noise(25, 1.2)))
