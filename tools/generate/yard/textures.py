"""The textures that only the yard has. Heights are in metres, colours in sRGB."""
import itertools

import numpy as np
from PIL import Image, ImageDraw

from ..modelling import masonry
from ..modelling.masonry import Surface
from ..modelling.noise import Array, Field, blur, mix, rgb, shade, step


def ballast() -> Surface:
    """Crushed stone: each texel belongs to the nearest point of a jittered grid, and each stone has a tilt."""
    field, cells = Field(201, 512), 26
    lots = field.random.rand(cells, cells, 6)
    x, y = ((axis + 1.6 * field.noise(9, 2.0)) * cells / 512 for axis in (field.x, field.y))
    first, second = np.full(field.shape, 9.0), np.full(field.shape, 9.0)
    stone, tilt = np.zeros(field.shape + (6,)), np.zeros(field.shape)
    for across, down in itertools.product((-1, 0, 1), repeat=2):
        column, row = np.floor(x) + across, np.floor(y) + down
        lot = lots[row.astype(int) % cells, column.astype(int) % cells]
        dx, dy = x - column - lot[..., 0], y - row - lot[..., 1]
        distance = np.hypot(dx, dy)
        nearer = distance < first
        stone[nearer] = lot[nearer]
        tilt = np.where(nearer, dx * (lot[..., 2] - 0.5) + dy * (lot[..., 3] - 0.5), tilt)
        first, second = np.minimum(first, distance), np.minimum(second, np.maximum(first, distance))
    face = step(0.0, 0.3, second - first)
    color = shade(mix(field.fill("8d8a88"), rgb("8f7560"), stone[..., 4] ** 2), 0.72 + 0.5 * stone[..., 5])
    color = shade(color, (0.42 + 0.58 * face) * (1 + 0.05 * field.noise(3) + 0.04 * field.noise(120, 1.6)))
    return Surface(color, 0.008 * face + 0.03 * tilt * face, 0.8 - 0.3 * face * stone[..., 2])


def wet_asphalt() -> Surface:
    """After rain: damp all over, with level puddles in the hollows."""
    field, dry = Field(202, 1024), masonry.asphalt(1024)
    cracks = field.cracks(12, 1.1, 0.4)
    water = field.noise(260, 2.9, 0.5) + 0.07 * field.noise(30, 1.2) + 0.05 * field.grain(0.9)
    damp, puddle = step(-1.4, 0.4, water), step(0.3, 0.6, water)
    color = shade(dry.color, (0.9 - 0.2 * damp) * (1 - 0.5 * cracks))
    color = mix(color, rgb("303034"), 0.75 * puddle)
    return Surface(color, (0.8 * dry.height - 0.003 * cracks) * (1 - puddle), (0.36 - 0.18 * damp) * (1 - 0.8 * puddle))


def worn_steel() -> Surface:
    """Near-white paint on the yard's steelwork: faded, streaked and a little rusty."""
    field = Field(204, 512)
    decay = field.noise(60, 1.7, 2.2)
    rust, runs = step(2.0, 2.9, decay), step(0.7, 2.8, field.noise(7, 1.5, 24))
    color = shade(field.fill("eeeeea"), 0.94 + 0.025 * field.noise(110, 1.4) + 0.02 * field.noise(8, 1.4, 16))
    color = mix(color, rgb("c8a078"), 0.4 * runs + 0.35 * step(1.2, 2.3, decay))
    color = mix(color, rgb("b07848"), 0.7 * rust)
    return Surface(color, 0.002 * field.noise(80, 3.2) - 0.0003 * rust, 0.48 + 0.3 * rust + 0.1 * runs)


def canvas() -> Surface:
    """Woven sheet with the creases of its folding, and a seam."""
    field = Field(205, 256)
    folds = sum(step(3, 0, np.abs((axis + 0.7 * field.noise(60, 2.5)) % 128 - 64)) for axis in (field.x, field.y))
    color = shade(field.fill("f0f0ec"), 0.93 + 0.025 * field.noise(50, 1.3) + 0.02 * field.grain(0.5) + 0.04 * folds)
    return Surface(color, 0.002 * np.abs(field.noise(45, 2.6)) + 0.001 * folds, 0.55 + 0.04 * field.noise(30))


def chain_link() -> Array:
    """Two diamonds by two, with alpha."""
    field = Field(206, 128)
    aside = np.minimum(*(np.abs((field.x + way * field.y) % 64 - 32) for way in (-1, 1)))
    return np.dstack([shade(field.fill("c4c8c8"), 1 - 0.35 * step(0, 6, aside)), step(7.5, 3.5, aside)])


def _cut_out(picture: Image.Image) -> Array:
    """Fills the clear texels with the colours near them, so that mipmaps have no dark fringe."""
    values = np.asarray(picture) / 255.0
    alpha = values[..., 3]
    near = np.dstack([(blur(values[..., c] * alpha, 9) + 3e-4) / (blur(alpha, 9) + 1e-3) for c in range(3)])
    return np.dstack([np.where(alpha[..., None] > 0, values[..., :3], np.round(near * 16) / 16), alpha])


def foliage() -> Array:
    """Three pictures side by side, with alpha: a tuft of grass, a bush, and ivy that hangs."""
    random, picture = np.random.RandomState(207), Image.new("RGBA", (768, 256))
    draw = ImageDraw.Draw(picture)

    def green(light: float) -> tuple[int, ...]:
        return tuple(int(255 * c * light) for c in rgb(("5f8438", "4c7434", "7f9440", "6a8a3c")[random.randint(4)]))

    def leaf(x: float, y: float, size: float, light: float) -> None:
        turn = random.uniform(0, 7)
        draw.polygon([(x + size * r * np.cos(turn + a), y + size * r * np.sin(turn + a))
                      for a, r in ((0, 1), (1.7, 0.6), (3.14, 0.8), (4.6, 0.6))], green(light))

    for _ in range(70):
        foot, lean, tall = 128 + random.normal() * 22, random.uniform(-62, 62), random.uniform(80, 245)
        spine = [(foot + lean * t * t, 255 - tall * t, 3.2 * (1 - t * t)) for t in np.linspace(0, 1, 7)]
        draw.polygon([(x - w, y) for x, y, w in spine] + [(x + w, y) for x, y, w in spine[::-1]],
                     (176, 160, 96) if random.rand() < 0.25 else green(random.uniform(0.8, 1.2)))
    draw.polygon([(378, 255), (390, 255), (385, 120)], (58, 46, 36))
    for _ in range(46):
        turn, out = random.uniform(0, 7), random.rand() ** 0.5
        x, y = 384 + 92 * out * np.cos(turn), 126 + 90 * out * np.sin(turn)
        for dx, dy in np.clip(random.normal(size=(60, 2)) * 11, -25, 25):
            leaf(x + dx, y + dy, 5, 0.85 - dy / 70 - (y - 126) / 420)
    for t in np.linspace(0.07, 0.93, 34):
        x = 512 + 256 * t
        for y in np.arange(10, 25 + 215 * np.sin(np.pi * t) * random.uniform(0.3, 1), 3.0):
            x = float(np.clip(x + random.normal() * 1.2, 524, 756))
            leaf(x + random.normal() * 2.5, y, 5, random.uniform(0.55, 1.1))
    return _cut_out(picture)


def night_storeys() -> tuple[Array, Array]:
    """Eight bays by eight floors: the facade's colour, and the light from the rooms that are lit."""
    field = Field(208, 512)
    x, y = field.x % 64, field.y % 64
    lot = field.random.rand(8, 8, 3)[(field.y // 64).astype(int), (field.x // 64).astype(int)]
    window = (np.abs(x - 32) < 13) * (np.abs(y - 32) < 17) * 1.0
    pane = window * (np.abs(x - 32) > 1) * (np.abs(y - 27) > 1)
    wall = shade(field.fill("d8d0c8"), 0.95 + 0.025 * field.noise(20, 1.3, 4) - 0.12 * (y > 60))
    wall = mix(wall, rgb("ffffff"), 1.0 * (np.abs(x - 32) < 16) * (np.abs(y - 51) < 2))
    light = mix(mix(field.fill("ffb860"), rgb("ffe6b8"), lot[..., 1]), rgb("b8d4ff"), 1.0 * (lot[..., 1] > 0.9))
    drawn = 1 - 0.4 * (y < 15 + 40 * (lot[..., 2] - 0.4))
    return mix(wall, rgb("2c3444"), pane), shade(light, pane * drawn * (lot[..., 0] < 0.36) * (0.6 + 0.4 * lot[..., 2]))
