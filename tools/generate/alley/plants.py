"""What grows in the alley: weeds, and creepers on the walls."""
import numpy as np

from ..modelling.mesh import Pen, Scene
from ..modelling.noise import Array
from ..modelling.shapes import Span, chance
from .buildings import KERB_HEIGHT, east, west

GREENS = ("4f7a2e", "3f6a2c", "6b8f36", "5a8030", "86993c", "a88a34")
LEAF = np.array([(0, 0, 0), (-0.48, -0.36, 0), (0, -1, 0), (0.48, -0.36, 0)])


def _sheet(pen: Pen, corners: Array) -> None:
    pen.polygon(corners)
    pen.polygon(corners[::-1] - (0, 0, 0.001))


def _creeper(pen: Pen, x: Span, top: float, drop: float, strands: int) -> None:
    """Strands of leaves that hang from `top`, longest in the middle of the span."""
    random = chance(x, [top])
    for t in np.linspace(0.03, 0.97, strands):
        along = x[0] + (x[1] - x[0]) * t
        length = drop * np.sin(np.pi * t) * random.uniform(0.3, 1.0) + 0.15
        for fall in np.arange(0, length, 0.075):
            along += random.normal() * 0.018
            lush = 1 - 0.6 * fall / length
            leaf = pen.tinted(GREENS[int(random.rand() ** 1.5 * len(GREENS))])
            leaf = leaf.at(along + random.normal() * 0.03, top - fall, 0.03 + lush * random.uniform(0, 0.13))
            leaf = leaf.turned(random.normal() * 30).turned(-random.uniform(15, 55), 0).turned(random.normal() * 35, 2)
            _sheet(leaf, LEAF * random.uniform(0.12, 0.18) * (0.35 + 0.65 * lush))


def _weeds(scene: Scene) -> None:
    """Tufts of grass in the cracks at the foot of the walls."""
    pen = Pen(scene.fixed("weeds", 0.25), "plastic")
    for x, y, z in ((-1.95, 0, -1.75), (-1.95, 0, 0.35), (-1.95, 0, 0.5), (-1.97, 0, -4.1), (-1.97, 0, -4.3),
                    (-1.97, 0, -6.6), (-1.95, 0, 4.95), (1.42, 0, -2.4), (1.42, 0, 4.1), (1.96, KERB_HEIGHT, 3.4),
                    (1.96, KERB_HEIGHT, 6.3), (1.96, KERB_HEIGHT, 6.5), (-1.1, 0, -9.75), (0.4, 0, 9.75)):
        random = chance([x, z])
        for _ in range(11):
            blade = pen.tinted(("6f8a3a", "587434", "93994a")[random.randint(3)])
            blade = blade.at(x, y, z + random.uniform(-0.06, 0.06)).turned(random.uniform(0, 360))
            tall, lean = random.uniform(0.08, 0.24), random.uniform(0.03, 0.12)
            knee = np.array([(-0.007, tall * 0.62, lean * 0.35), (0.007, tall * 0.62, lean * 0.35)])
            for corners in (np.array([(0, 0, 0), knee[1], knee[0]]), np.array([knee[0], knee[1], (0, tall, lean)])):
                _sheet(blade, corners)


def build(scene: Scene) -> None:
    _weeds(scene)
    _creeper(west(scene, "west_creeper", 0.2).using("plastic").at(0, 0, 0.03), (2.3, 4.6), 3.72, 1.0, 30)
    _creeper(east(scene, "east_creeper", 0.3).using("plastic").at(0, 0, 0.02), (6.6, 8.3), 2.38, 0.9, 22)
    for name in ("weeds", "west_creeper", "east_creeper"):
        scene.nodes[name].extras["collider"] = "none"
