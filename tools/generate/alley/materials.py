"""The alley's materials: which textures each has, and how many metres one tile of them covers."""
import numpy as np

from ..modelling import finishes, masonry, signs
from ..modelling.material import Material, jpeg, textured
from . import pictures


def build() -> dict[str, Material]:
    white = jpeg(np.ones((4, 4, 3)))
    return {
        "red_brick": textured(masonry.brick(masonry.RED, "b9ad9b"), masonry.BRICK_TILE),
        "buff_brick": textured(masonry.brick(masonry.BUFF, "a8a092"), masonry.BRICK_TILE),
        "painted_brick": textured(masonry.painted_brick(), masonry.BRICK_TILE),
        "plaster": textured(masonry.plaster(), 2.4),
        "spalled_plaster": textured(masonry.spalled_plaster(), 3.0),
        "concrete": textured(masonry.concrete(1024, True), 2.4),
        "stone": textured(masonry.concrete(512, False), 1.3),
        "road": textured(masonry.road(), masonry.ROAD_WIDTH),
        "asphalt": textured(masonry.asphalt(), 2.5),
        "wood": textured(finishes.wood(), 0.9),
        "enamel": textured(finishes.enamel("f0eee8", 0.7), 1.2),
        "blue_enamel": textured(finishes.enamel("2f6aa8", 1.0), 1.0),
        "red_enamel": textured(finishes.enamel("b53a2b", 1.0), 1.0),
        "green_enamel": textured(finishes.enamel("3c7a58", 1.0), 1.4),
        "teal_enamel": textured(finishes.enamel("5a9a9c", 0.7), 1.7),
        "zinc": textured(finishes.zinc(), 0.6, 0.35),
        "plastic": textured(finishes.plastic(), 0.5),
        "glass": Material((1, 1), jpeg(pictures.panes()), roughness=0.15),
        "signs": Material((1, 1), jpeg(signs.atlas(pictures.SIGNS)), roughness=0.5),
        "storeys": Material((11, 12.8), jpeg(pictures.storeys()), roughness=0.8),
        "bulb": Material((1, 1), white, roughness=0.3, emissive=(1.0, 0.72, 0.36)),
    }
