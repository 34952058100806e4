"""Generates the 256 x 256 application icon: a can spraying in front of a brick wall.

To regenerate it, with Debian's python3-numpy and python3-pil installed:

    /usr/bin/python3 tools/generate/icon.py assets/spraybake.png
    /usr/bin/python3 tools/generate/icon.py tools/cmake/spraybake.ico
"""
import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

SIZE, OVERSAMPLE = 1024, 4
NOZZLE = (430, 262)


def wall() -> Image.Image:
    image = Image.new("RGBA", (SIZE, SIZE), "#191a26")
    draw = ImageDraw.Draw(image)
    for row in range(8):
        for left in range(-140 * (row % 2), SIZE, 280):
            draw.rounded_rectangle((left + 7, row * 128 + 7, left + 273, row * 128 + 121), 12, "#2a2b3d")
    return image


def spray() -> Image.Image:
    """A cone of droplets, yellow at the nozzle and pink where it thins."""
    y, x = np.indices((SIZE, SIZE)) - np.array(NOZZLE[::-1])[:, None, None]
    along = np.maximum(x, 1) / 540
    across = np.abs(y - 0.14 * x) / (along * 290 + 14)
    density = np.clip(1 - across ** 2, 0, 1) ** 2 * np.clip(2.1 - 1.8 * along, 0, 2) * (x > 0)
    grain = np.kron(np.random.RandomState(1).rand(SIZE // 8, SIZE // 8), np.ones((8, 8)))
    alpha = np.clip(density * (0.7 + 0.9 * grain), 0, 1) * 255
    channels = [np.interp(along, (0, 0.4, 0.85), stops) for stops in ((255, 255, 255), (235, 160, 50), (110, 50, 140))]
    return Image.fromarray(np.dstack(channels + [alpha]).astype(np.uint8))


def can() -> Image.Image:
    image = Image.new("RGBA", (SIZE, SIZE))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((292, 196, 398, 310), 22, "#ffffff")
    draw.rectangle((385, 232, 410, 266), "#ffe070")
    draw.pieslice(((200, 310), (490, 560)), 180, 360, "#d5dae3")
    draw.rounded_rectangle((270, 294, 420, 330), 14, "#aab1c0")
    draw.rectangle((186, 440, 504, 880), "#ff3d8b")
    draw.rectangle((186, 440, 504, 610), "#f7f4ee")
    for left, length in ((186, 60), (292, 150), (398, 90)):
        draw.rounded_rectangle((left, 560, left + 53, 610 + length), 27, "#f7f4ee")
        draw.rounded_rectangle((left + 53, 575, left + 106, 700), 27, "#ff3d8b")
    for top in (416, 862):
        draw.rounded_rectangle((174, top, 516, top + 38), 18, "#aab1c0")
    pixels = np.array(image, dtype=float)
    pixels[..., :3] *= np.interp(np.arange(SIZE), (174, 270, 380, 516), (0.82, 1.0, 0.97, 0.66))[:, None]
    return Image.fromarray(pixels.astype(np.uint8)).rotate(-9, Image.Resampling.BICUBIC, center=(345, 540))


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate the application icon.")
    parser.add_argument("output", type=Path, help="the PNG or ICO file to write")
    output = parser.parse_args().output
    image = Image.alpha_composite(Image.alpha_composite(wall(), spray()), can())
    outline = Image.new("L", image.size)
    ImageDraw.Draw(outline).rounded_rectangle((32, 32, SIZE - 33, SIZE - 33), 200, 255)
    image.putalpha(outline)
    image.reduce(OVERSAMPLE).save(output, optimize=True)


if __name__ == "__main__":
    main()
