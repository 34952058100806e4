"""The movable props: one mesh for each kind, drawn standing on y = 0, and the placing of their instances."""
from dataclasses import dataclass
from typing import Callable, Sequence

import numpy as np

from .mesh import Mesh, Node, Pen, Scene
from .noise import Array, blotches, mix, rgb, shade, step
from .shapes import bar, box, chance, lathe, rounded, tube

UP = (0.0, 1.0, 0.0)
Point = tuple[float, float, float]
# name, kind, x, z, yaw in degrees, and what it stands on: a height or an earlier prop
Place = tuple[str, str, float, float, float, float | str]


def _plank(pen: Pen, start: Point, end: Point, size: tuple[float, float], facing: Point = (0, 0, 1)) -> None:
    tone = chance(start, end, pen.axes).uniform(0.68, 1.0)
    bar(pen.shaded(tone), start, end, size, 0.003, True, facing)


def _crate(pen: Pen) -> None:
    """A closed half-metre packing case: boarded faces inside a braced frame."""
    centre, half, batten = pen.using("wood").at(0, 0.25, 0), 0.25, 0.062
    inner, skin = half - batten, half - 0.016
    faces = [centre.turned(turn) for turn in (0, 90, 180, 270)] + [centre.turned(turn, 0) for turn in (90, -90)]
    for index, face in enumerate(faces):
        stops = np.linspace(-inner, inner, 5)
        for low, high in zip(stops, stops[1:]):
            u, v, tone = chance([index, low]).rand(3)
            rows = ((low, skin - 0.004), (low + 0.004, skin), (high - 0.004, skin), (high, skin - 0.004))
            for (y0, z0), (y1, z1), light in zip(rows, rows[1:], (0.25, 0.62 + 0.25 * tone, 0.4)):
                corners = [(-inner, y0, z0), (inner, y0, z0), (inner, y1, z1), (-inner, y1, z1)]
                face.shaded(light).polygon(corners, uvs=[(x + u, v - y) for x, y, _ in corners])
        if index < 4:
            reach = inner + 0.012
            bar(face, (-reach, -reach, skin + 0.005), (reach, reach, skin + 0.005), (0.058, 0.014), 0.003)
    offset = half - batten / 2
    for face in faces[:4]:
        _plank(face, (offset, -half, offset), (offset, half, offset), (batten, batten))
        for y in (-offset, offset):
            bar(face.shaded(0.92), (-inner, y, offset), (inner, y, offset), (batten, batten), 0.003)
            for x in (-offset, offset):
                lathe(face.tinted("4a403a").at(x, y, half - 0.0004).turned(90, 0), [(0.005, 0.0008), (0, 0.001)], 5)


def _slatted_crate(pen: Pen) -> None:
    """An open fruit crate, with gaps to spray through."""
    wood = pen.using("wood", "fff4e0")
    for turn, half, out in ((0, 0.28, 0.19), (180, 0.28, 0.19), (90, 0.185, 0.275), (270, 0.185, 0.275)):
        for y in (0.047, 0.17, 0.293):
            _plank(wood.turned(turn), (-half, y, out), (half, y, out), (0.074, 0.01))
    for x in (-0.254, 0.254):
        for z in (-0.169, 0.169):
            bar(wood.shaded(0.7), (x, 0.01, z), (x, 0.33, z), (0.032, 0.032), caps=True)
    for z in (-0.15, 0.0, 0.15):
        _plank(wood, (-0.28, 0.005, z), (0.28, 0.005, z), (0.09, 0.01), UP)


def _pallet(pen: Pen) -> None:
    wood = pen.using("wood", "d9d2c8")
    for x in np.linspace(-0.45, 0.45, 6):
        _plank(wood, (x, 0.119, -0.4), (x, 0.119, 0.4), (0.1, 0.018), UP)
    for z in (-0.375, 0.0, 0.375):
        _plank(wood.shaded(0.8), (-0.5, 0.064, z), (0.5, 0.064, z), (0.092, 0.045))
    for x in (-0.45, 0.0, 0.45):
        _plank(wood, (x, 0.009, -0.4), (x, 0.009, 0.4), (0.1, 0.018), UP)


def _standing_pallet(pen: Pen) -> None:
    _pallet(pen.turned(90, 0))


def _barrel(pen: Pen) -> None:
    """A 200-litre drum with two rolling hoops."""
    radius, profile = 0.28, [(0.0, 0.0), (0.29, 0.0), (0.29, 0.02), (0.28, 0.026)]
    for y in (0.3, 0.58):
        profile += [(radius, y - 0.024), (radius + 0.012, y), (radius, y + 0.024)]
    profile += [(radius, 0.854), (0.29, 0.86), (0.29, 0.88), (0.274, 0.88), (0.27, 0.858), (0.0, 0.858)]
    lathe(pen, profile, 20, 2.0)
    for x, size in ((0.19, 0.035), (-0.2, 0.02)):
        lathe(pen.shaded(0.45).at(x, 0.858, 0), [(size, 0), (size, 0.014), (0, 0.014)], 8)


def _bin(pen: Pen) -> None:
    """A fluted dustbin with its lid on."""
    steel = pen.using("zinc")
    lathe(steel, [(0, 0), (0.215, 0), (0.215, 0.03), (0.208, 0.036), (0.214, 0.1), (0.2, 0.1)], 18, 1.8)
    lathe(steel, [(0.211, 0.1), (0.243, 0.54)], 36, 1.8, 0.009)
    lathe(steel, [(0.23, 0.54), (0.247, 0.54), (0.25, 0.62), (0.264, 0.62), (0.264, 0.655), (0.24, 0.668),
                  (0.12, 0.7), (0, 0.705)], 18, 1.8)
    grip = rounded([(-0.06, 0, 0), (-0.06, 0.04, 0), (0.06, 0.04, 0), (0.06, 0, 0)], 0.015)
    tube(steel.shaded(0.6).at(0, 0.698, 0), grip, 0.007, 4)
    for turn in (90, 270):
        tube(steel.shaded(0.6).turned(turn).at(0, 0.59, 0.244).turned(155, 0), grip, 0.007, 4)


def _cone(pen: Pen) -> None:
    orange = pen.using("plastic", "ff6420")
    box(orange.tinted("38383a"), (-0.18, 0.18), (0, 0.035), (-0.18, 0.18), 0.012)
    lathe(orange, [(0.15, 0.035), (0.13, 0.055)], 16, 1.0)
    stops = (0.055, 0.25, 0.36, 0.44, 0.51, 0.64)
    for band, heights in enumerate(zip(stops, stops[1:])):
        lathe(orange.tinted("f4f2ea") if band % 2 else orange,
              [(0.13 - (y - 0.055) / 5.85, y) for y in heights], 16, 1.0)
    lathe(orange, [(0.03, 0.64), (0.022, 0.65), (0, 0.645)], 16, 1.0)


def _board(pen: Pen) -> None:
    """A sheet of primed plywood on two feet: a canvas to carry, or a mask."""
    wood = pen.using("wood")
    box(wood.using("plaster", "fbfaf6"), (-0.31, 0.31), (0.14, 1.06), (-0.009, 0.009), omit="xXyY")
    for x in (-0.33, 0.33):
        _plank(wood, (x, 0.045, 0), (x, 1.1, 0), (0.04, 0.036))
        _plank(wood, (x, 0.0225, -0.19), (x, 0.0225, 0.19), (0.045, 0.045), UP)
    for y in (0.12, 1.08):
        bar(wood, (-0.31, y, 0), (0.31, y, 0), (0.04, 0.036), 0.003)


def _tyre(pen: Pen) -> None:
    lathe(pen.using("plastic", "3b3b3d"),
          [(0.19, 0.02), (0.23, 0), (0.28, 0.005), (0.305, 0.035), (0.305, 0.145), (0.28, 0.175), (0.23, 0.18),
           (0.19, 0.16), (0.25, 0.09), (0.19, 0.02)], 18, 2.0)


@dataclass
class Kind:
    draw: Callable[[Pen], None]
    collider: str
    mass: float
    sound: str
    density: float = 1.0
    material: str = "wood"


KINDS = {
    "crate": Kind(_crate, "box", 8, "wood"),
    "slatted_crate": Kind(_slatted_crate, "box", 3, "wood"),
    "pallet": Kind(_pallet, "box", 14, "wood", 0.75),
    "standing_pallet": Kind(_standing_pallet, "box", 14, "wood", 0.75),
    "blue_barrel": Kind(_barrel, "cylinder", 18, "metal", material="blue_enamel"),
    "red_barrel": Kind(_barrel, "cylinder", 18, "metal", material="red_enamel"),
    "bin": Kind(_bin, "cylinder", 6, "metal"),
    "cone": Kind(_cone, "cone", 3, "plastic"),
    "board": Kind(_board, "box", 6, "wood"),
    "tyre": Kind(_tyre, "cylinder", 8, "plastic", 0.75),
}


def _handled(points: Array) -> Array:
    """Dirt in a prop's own space: blotchy, and dirtier towards the foot."""
    color = shade(np.ones((len(points), 3)), 0.93 + 0.06 * blotches(points * 4, 6))
    return mix(color, color * rgb("968c7c"), 0.7 * step(0.22, 0.0, points[:, 1] - points[:, 1].min()))


def place(scene: Scene, kinds: dict[str, Kind], places: Sequence[Place]) -> None:
    meshes, heights = {}, {}
    for name, kind in kinds.items():
        meshes[name] = Mesh(name, _handled, kind.density)
        kind.draw(Pen(meshes[name], kind.material))
        heights[name] = float(meshes[name].centre()[1])
    tops: dict[str, float] = {}
    for name, kind_name, x, z, yaw, support in places:
        kind, height = kinds[kind_name], heights[kind_name]
        base = tops[support] if isinstance(support, str) else support
        tops[name] = base + height
        scene.nodes[f"prop_{name}"] = Node(f"prop_{name}", meshes[kind_name], (x, base + height / 2, z), yaw,
                                           {"collider": kind.collider, "mass": str(kind.mass), "sound": kind.sound})
