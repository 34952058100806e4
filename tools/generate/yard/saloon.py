"""The inside of the train, as one picture with its light drawn in: panels, seats, the floor, adverts and the line map.

The picture is a stack of strips, each as long as a car. Everything here is measured in metres.
"""
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..modelling.noise import Array, Field, shade

PARTS = ("wall", "floor", "seat", "pole", "lamp", "advert", "map", "door")
PIXELS = 160  # to a metre: under the steel's 197, which sets the canvas of the fittings
LENGTH, HEIGHT = 16.0, 9.6
FLOOR_Y, CEILING_Y = 1.05, 3.3
COVE = 15.1 / 14  # the length of one of the panels above the windows
# Where each strip starts, from the top. The wall at a car's end, a door and a pole share the last.
WALL, FLOOR, CEILING, COVES, SEAT, ENDS = 0.05, 2.2, 3.7, 4.8, 5.5, 7.2
END_X, DOOR_X, POLE_X = -6.0, -3.0, 0.0
ADVERTS = (("e8503c", "fff4dc", "CITY FLOUR", "Rise earlier"), ("20304c", "ffd040", "NIGHT LINE", "Trains until 3"),
           ("f0e8d8", "c03428", "NOODLE BAR", "Kiln Road, open late"),
           ("2c8c78", "ffffff", "NORTH CAPE", "The sea in an hour"))


def map_vertices(rows: Array) -> Array:
    """The UVs of the saloon's vertices, whose u so far names one of PARTS."""
    uvs = []
    for x, y, z, normal_x, normal_y, _, u, *_ in rows:
        part, along = PARTS[int(u)], -x if z > 0 else x  # so that lettering reads the right way on both sides
        if part == "floor":
            place = (x, FLOOR + abs(z))
        elif part == "pole":
            place = (POLE_X, ENDS + CEILING_Y - y)
        elif part == "seat":
            place = (z if abs(normal_x) > 0.5 else x, SEAT + 2.0 - y + (0 if abs(normal_x) > 0.5 else 1.3 - abs(z)))
        elif abs(normal_x) > 0.5:
            place = (END_X + z * np.sign(-normal_x), ENDS + CEILING_Y - y)
        elif part == "door":
            place = (DOOR_X + along, ENDS + CEILING_Y - y)
        elif normal_y > -0.3:
            place = (x, WALL + 3.02 - y)
        elif part == "lamp" or normal_y < -0.97:
            place = (x, CEILING + abs(z))
        else:
            place = (along, COVES + (abs(z) - 0.9) * 1.2)
        # Parts stay a hair apart. Otherwise a reader would weld them, and the scene's fingerprint would change.
        uvs.append(((place[0] + LENGTH / 2) / LENGTH + 1e-6 * u, place[1] / HEIGHT))
    return np.array(uvs)


class Strip:
    """Draws in metres, from the middle of a car and down from the top of one strip."""

    def __init__(self, image: Image.Image, top: float) -> None:
        self.draw, self.top = ImageDraw.Draw(image), top

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return 2 * PIXELS * (x + LENGTH / 2), 2 * PIXELS * (self.top + y)

    def box(self, x: tuple[float, float], y: tuple[float, float], color: str, radius: float = 0) -> None:
        self.draw.rounded_rectangle((*self._at(x[0], y[0]), *self._at(x[1], y[1])), 2 * PIXELS * radius, "#" + color)

    def band(self, y: tuple[float, float], color: str) -> None:
        self.box((-LENGTH / 2, LENGTH / 2), y, color)

    def text(self, x: float, y: float, size: float, color: str, words: str) -> None:
        font = ImageFont.truetype("DejaVuSansCondensed-Bold.ttf", round(2 * PIXELS * size))
        self.draw.text(self._at(x, y), words, "#" + color, font, "mm")


def _wall(strip: Strip) -> None:
    strip.band((-0.05, 2.05), "f4e6c8")
    strip.band((1.16, 2.05), "c8b490")
    for y, color in (((0.07, 0.1), "a8a090"), ((1.12, 1.16), "8c8478"), ((1.82, 2.05), "4c4640")):
        strip.band(y, color)
    for x in (0.8, 2.4, 5.3, 7.1):
        for side in (-1, 1):
            strip.box((side * x - 0.012, side * x + 0.012), (0.1, 1.8), "a09478")
    for x in (-4.87, -2.73, 2.73, 4.87):
        strip.box((x - 0.15, x + 0.15), (0.3, 0.78), "787470", 0.01)
        strip.box((x - 0.135, x + 0.135), (0.315, 0.765), "fcfaf4")
        strip.box((x - 0.135, x + 0.135), (0.315, 0.41), "c03428" if abs(x) < 4 else "22548c")
        for row in range(7):
            strip.box((x - 0.11, x + 0.1 - 0.03 * (row % 3)), (0.45 + 0.042 * row, 0.463 + 0.042 * row), "70747c")


def _floor(strip: Strip) -> None:
    strip.band((-0.1, 1.4), "5c6068")
    strip.band((-0.1, 0.42), "6c7076")
    strip.band((0.68, 0.85), "44464c")
    for door in (-3.8, 3.8):
        strip.box((door - 0.9, door + 0.9), (-0.1, 1.4), "4c4e54")
        for rib in np.arange(-0.87, 0.87, 0.06):
            strip.box((door + rib, door + rib + 0.02), (-0.1, 1.1), "64666c")
        strip.box((door - 0.68, door + 0.68), (1.14, 1.26), "e8bc30")


def _ceiling(strip: Strip) -> None:
    strip.band((-0.1, 0.6), "e8dcc0")
    strip.band((0.58, 1.0), "a8a498")
    for x in np.arange(-7, 7) * COVE:
        strip.box((x + 0.06, x + COVE - 0.06), (0.63, 0.87), "ffffff", 0.03)
        strip.box((x - 0.008, x + 0.008), (-0.1, 0.6), "a8a088")
        for slot in np.arange(0.3, 0.8, 0.05):
            strip.box((x + slot, x + slot + 0.025), (0.1, 0.34), "706a5c")


def _coves(strip: Strip) -> None:
    strip.band((-0.1, 0.6), "ecdcbc")
    for index, x in enumerate((np.arange(-7, 7) + 0.5) * COVE):
        strip.box((x - 0.49, x + 0.49), (0.04, 0.44), "8c887c", 0.02)
        if index % 3 == 1:
            strip.box((x - 0.475, x + 0.475), (0.055, 0.425), "fcfaf4")
            strip.text(x, 0.13, 0.085, "22344e", "7  NORTH CAPE LINE")
            strip.box((x - 0.4, x + 0.4), (0.28, 0.305), "d03428")
            for stop in x + np.linspace(-0.4, 0.4, 8):
                strip.box((stop - 0.03, stop + 0.03), (0.262, 0.322), "22344e", 0.028)
                strip.box((stop - 0.015, stop + 0.015), (0.277, 0.307), "ffffff", 0.014)
        else:
            ground, ink, name, slogan = ADVERTS[index % len(ADVERTS)]
            strip.box((x - 0.475, x + 0.475), (0.055, 0.425), ground)
            strip.text(x, 0.19, 0.135, ink, name)
            strip.text(x, 0.33, 0.075, ink, slogan)


def _seats(strip: Strip) -> None:
    """From the top of the back, over the cushion, and down to the floor."""
    strip.band((-0.1, 1.6), "143c48")
    strip.band((-0.1, 0.13), "98989c")
    strip.band((1.1, 1.6), "38383c")
    for x in np.arange(-16, 16) * 0.475:
        for y in ((0.15, 0.61), (0.65, 1.08)):
            strip.box((x + 0.015, x + 0.46), y, "26788c", 0.05)
        for column, row in np.ndindex(5, 11):
            left, top = x + 0.05 + 0.08 * column + 0.025 * (row % 2), 0.19 + 0.08 * row
            strip.box((left, left + 0.032), (top, top + 0.022), ("e89038", "164c68", "58b0b8")[(column + 2 * row) % 3])
        for slot in np.arange(1.18, 1.36, 0.045):
            strip.box((x + 0.08, x + 0.4), (slot, slot + 0.016), "18181a")


def _ends(strip: Strip) -> None:
    strip.band((-0.1, 2.4), "f0e0c0")
    strip.band((1.44, 2.4), "c8b490")
    strip.box((END_X - 0.44, END_X + 0.44), (0.36, 2.4), "585858")
    for x in (END_X, DOOR_X):
        strip.box((x - 0.39, x + 0.39), (0.41, 2.4), "b8b8b4")
        strip.box((x - 0.39, x + 0.39), (2.0, 2.4), "74747a")
    strip.box((END_X - 0.25, END_X + 0.25), (0.58, 1.3), "141c28", 0.08)
    strip.box((END_X + 0.28, END_X + 0.32), (1.2, 1.45), "303030", 0.015)
    strip.box((END_X - 0.5, END_X + 0.5), (0.1, 0.29), "101010", 0.02)
    strip.text(END_X, 0.195, 0.115, "ffb030", "KILN ROAD")
    strip.box((END_X + 0.62, END_X + 1.1), (0.5, 1.2), "e8503c", 0.01)
    strip.text(END_X + 0.86, 0.85, 0.12, "fff4dc", "FLOUR")
    strip.box((DOOR_X - 0.24, DOOR_X + 0.24), (1.5, 1.62), "f0c430", 0.01)
    strip.text(DOOR_X, 1.56, 0.06, "202020", "STAND CLEAR")
    strip.box((POLE_X - 0.3, POLE_X + 0.3), (-0.1, 2.4), "f4bc28")
    for y in (0.0, 0.4, 1.7):
        strip.box((POLE_X - 0.3, POLE_X + 0.3), (y - 0.03, y + 0.03), "a0a0a0")


def picture() -> Array:
    size = (round(LENGTH * PIXELS), round(HEIGHT * PIXELS))
    image = Image.new("RGB", (2 * size[0], 2 * size[1]), "#c8b490")
    for paint, top in ((_wall, WALL), (_floor, FLOOR), (_ceiling, CEILING), (_coves, COVES), (_seats, SEAT),
                       (_ends, ENDS)):
        paint(Strip(image, top))
    field = Field(212, *size)
    # The lamps are in the ceiling, so each strip is darker towards the floor.
    rows, levels = zip((WALL, 0.86), (FLOOR - 0.11, 0.5), (FLOOR - 0.1, 0.8), (CEILING - 0.11, 0.62),
                       (CEILING - 0.1, 0.72), (CEILING + 0.6, 1), (COVES, 0.98), (SEAT - 0.11, 0.85),
                       (SEAT - 0.1, 0.95), (ENDS - 0.11, 0.55), (ENDS - 0.1, 0.88), (HEIGHT, 0.5))
    light = np.interp(field.y / PIXELS, rows, levels)
    return shade(np.asarray(image.reduce(2)) / 255.0, light * (0.98 + 0.018 * field.noise(50, 1.2)))
