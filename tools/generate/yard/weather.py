"""Large-scale dirt, as vertex colour factors. It hides the tiling of the textures."""
import numpy as np

from ..modelling.noise import Array, blotches, mix, rgb, shade, step
from .layout import END, FREIGHT_Z, MAIN_Z, STREET_Y, WALL_Z, siding_z


def clean(points: Array) -> Array:
    return np.ones((len(points), 3))


def outdoors(points: Array) -> Array:
    """For static objects, in world space: rain streaks, rising damp, oil along the tracks and soot in the tunnels."""
    x, y, z = points.T
    color = mix(clean(points), rgb("dde4e0"), step(-0.5, 1.5, blotches(points * 0.2, 1)))
    color = shade(color, 0.9 + 0.06 * blotches(points * 0.35, 2) + 0.06 * blotches(points * (1.6, 0.1, 1.6), 3))
    on_wall = step(WALL_Z + 0.6, WALL_Z + 0.3, z)
    runs = step(STREET_Y - 3, STREET_Y, y + 0.9 * blotches(points * (1.5, 0, 1.5), 4))
    color = mix(color, color * rgb("8a8c88"), 0.8 * on_wall * runs)
    color = mix(color, color * rgb("8c9478"), 0.8 * on_wall * step(1.0, 0.0, y))
    aside = np.min(np.abs([z - MAIN_Z, z - siding_z(x), z - FREIGHT_Z[0], z - FREIGHT_Z[1]]), axis=0)
    color = mix(color, color * rgb("a08c7c"), step(0.1, 0.0, y) * step(2.0, 0.3, aside))
    return shade(color, 1 - 0.6 * step(END, END + 14, np.abs(x)) * step(STREET_Y, STREET_Y - 0.4, y) * (z < 0))


def rolling(points: Array) -> Array:
    """For what stands or runs on the ground, in its own space: brake dust low down, and soot on top."""
    y = points[:, 1]
    color = shade(clean(points), 0.96 + 0.025 * blotches(points * (1.5, 0.3, 1.5), 5))
    return mix(mix(color, color * rgb("b8a490"), 0.7 * step(1.3, 0.6, y)), color * 0.72, step(3.2, 3.7, y))
