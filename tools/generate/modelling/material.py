"""A material: its encoded textures, and how many metres one tile of them covers."""
import io
from dataclasses import dataclass, field
from typing import Callable, Optional

import numpy as np
from PIL import Image

from .masonry import Surface
from .noise import Array


@dataclass
class Material:
    """Textures are encoded files; equal ones are stored once. A picture or an atlas has a tile of 1 by 1."""
    tile: tuple[float, float]
    color: bytes
    normal: bytes = b""
    metal_rough: bytes = b""
    metallic: float = 0.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    emission: bytes = b""
    fields: dict[str, object] = field(default_factory=dict)  # more of glTF's own, such as alphaMode
    # Textures that are larger than the tile keep the mesh's UVs as they are, and are read through a transform.
    span: Optional[tuple[float, float]] = None  # the metres that they cover
    shift: float = 0.0  # along u, as a share of the span
    color_only: bool = False  # the other textures still cover one tile
    map_vertices: Optional[Callable[[Array], Array]] = None  # gives a primitive's UVs from its vertices' rows


def jpeg(values: Array, shrink: int = 1) -> bytes:
    image = Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8)).reduce(shrink)
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88, subsampling=0, optimize=True)
    return file.getvalue()


def png(values: Array) -> bytes:
    """For a texture with alpha."""
    file = io.BytesIO()
    Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def _normals(height: Array, texel: float) -> Array:
    """glTF's tangent space: +x to the image's right, +y to its top."""
    right = (np.roll(height, 1, axis=1) - np.roll(height, -1, axis=1)) / (2 * texel)
    up = (np.roll(height, -1, axis=0) - np.roll(height, 1, axis=0)) / (2 * texel)
    normal = np.dstack([right, up, np.ones_like(height)])
    return normal / np.linalg.norm(normal, axis=2, keepdims=True) * 0.5 + 0.5


def textured(surface: Surface, width: float, metallic: float = 0.0) -> Material:
    rows, columns = surface.height.shape
    ones = np.ones((rows, columns))
    return Material((width, width * rows / columns), jpeg(surface.color),
                    jpeg(_normals(surface.height, width / columns)),
                    jpeg(np.dstack([ones, surface.roughness, ones]), 2), metallic)
