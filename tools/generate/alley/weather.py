"""Large-scale dirt, as vertex colour factors. It hides the tiling of the textures."""
import numpy as np

from ..modelling.noise import Array, blotches, mix, rgb, shade, step

# Where water runs down a wall: x, z, the height it starts at, half its width.
LEAKS = ((-2, -2.85, 9.0, 0.55), (-2, 4.2, 9.0, 0.6), (-2, -9.6, 7.0, 0.6), (2, -1.9, 10.0, 0.6), (2, -8.2, 3.4, 0.5),
         (2, 3.0, 3.3, 0.5), (2, 7.2, 2.5, 0.5), (-2, 9.3, 4.0, 0.5))


def outdoors(points: Array) -> Array:
    """For static objects, in world space: soot, rain streaks, rising damp, leaks and stained ground."""
    x, y, z = points.T
    color = mix(np.ones((len(points), 3)), rgb("dbe3ea"), step(-0.5, 1.5, blotches(points * 0.5, 1)))
    color = shade(color, 0.9 + 0.08 * blotches(points * 0.8, 2) + 0.06 * blotches(points * (2.6, 0.25, 2.6), 3))
    under_ledge = step(1.9, 3.3, y + 0.45 * blotches(points * (2.2, 0, 2.2), 7)) * step(3.6, 3.3, y)
    color = mix(color, color * rgb("9a9ea2"), 0.8 * under_ledge * step(10.5, 10, np.abs(z)))
    against_wall = step(1.6, 1.95, np.abs(x))
    damp = step(0.95, 0.0, y + 0.2 * blotches(points * (1.4, 0, 1.4), 4))
    color = mix(color, color * rgb("7f856f"), 0.8 * damp * against_wall)
    for wall, middle, top, width in LEAKS:
        leak = step(width, 0, np.abs(z - middle)) * step(0.3, 0.05, np.abs(x - wall)) * step(top + 0.3, top - 0.3, y)
        color = mix(color, color * rgb("777c6c"), 0.75 * leak)
    return mix(color, color * 0.6, step(0.05, 0, y) * step(0.4, 1.8, blotches(points * 1.1, 5)))
