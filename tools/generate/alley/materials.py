"""The alley's materials: which textures each has, and how many metres one tile of them covers."""
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

import finishes
import masonry
import pictures
from noise import Array


@dataclass
class Material:
    """Textures are encoded JPEG files; equal ones are stored once."""
    tile: tuple[float, float]
    color: bytes
    normal: bytes = b""
    metal_rough: bytes = b""
    metallic: float = 0.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)


def _jpeg(values: Array, shrink: int = 1) -> bytes:
    image = Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8)).reduce(shrink)
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88, subsampling=0, optimize=True)
    return file.getvalue()


def _normals(height: Array, texel: float) -> Array:
    """glTF's tangent space: +x to the image's right, +y to its top."""
    right = (np.roll(height, 1, axis=1) - np.roll(height, -1, axis=1)) / (2 * texel)
    up = (np.roll(height, -1, axis=0) - np.roll(height, 1, axis=0)) / (2 * texel)
    normal = np.dstack([right, up, np.ones_like(height)])
    return normal / np.linalg.norm(normal, axis=2, keepdims=True) * 0.5 + 0.5


def _textured(surface: masonry.Surface, width: float, metallic: float = 0.0) -> Material:
    rows, columns = surface.height.shape
    ones = np.ones((rows, columns))
    return Material((width, width * rows / columns), _jpeg(surface.color),
                    _jpeg(_normals(surface.height, width / columns)),
                    _jpeg(np.dstack([ones, surface.roughness, ones]), 2), metallic)


def build() -> dict[str, Material]:
    white = _jpeg(np.ones((4, 4, 3)))
    return {
        "red_brick": _textured(masonry.brick(masonry.RED, "b9ad9b"), masonry.BRICK_TILE),
        "buff_brick": _textured(masonry.brick(masonry.BUFF, "a8a092"), masonry.BRICK_TILE),
        "painted_brick": _textured(masonry.painted_brick(), masonry.BRICK_TILE),
        "plaster": _textured(masonry.plaster(), 2.4),
        "spalled_plaster": _textured(masonry.spalled_plaster(), 3.0),
        "concrete": _textured(masonry.concrete(1024, True), 2.4),
        "stone": _textured(masonry.concrete(512, False), 1.3),
        "road": _textured(masonry.road(), masonry.ROAD_WIDTH),
        "asphalt": _textured(masonry.asphalt(), 2.5),
        "wood": _textured(finishes.wood(), 0.9),
        "enamel": _textured(finishes.enamel("f0eee8", 0.7), 1.2),
        "blue_enamel": _textured(finishes.enamel("2f6aa8", 1.0), 1.0),
        "red_enamel": _textured(finishes.enamel("b53a2b", 1.0), 1.0),
        "green_enamel": _textured(finishes.enamel("3c7a58", 1.0), 1.4),
        "teal_enamel": _textured(finishes.enamel("5a9a9c", 0.7), 1.7),
        "zinc": _textured(finishes.zinc(), 0.6, 0.35),
        "plastic": _textured(finishes.plastic(), 0.5),
        "glass": Material((1, 1), _jpeg(pictures.panes()), roughness=0.15),
        "signs": Material((1, 1), _jpeg(pictures.signs()), roughness=0.5),
        "storeys": Material((11, 12.8), _jpeg(pictures.storeys()), roughness=0.8),
        "bulb": Material((1, 1), white, roughness=0.3, emissive=(1.0, 0.72, 0.36)),
    }
