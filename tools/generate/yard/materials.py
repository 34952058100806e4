"""The yard's materials, and its signs."""
from dataclasses import replace

import numpy as np

from ..modelling import finishes, masonry, signs
from ..modelling.material import Material, jpeg, png, textured
from ..modelling.mesh import Pen
from ..modelling.shapes import Span, picture
from . import saloon, textures, wear

SIGNS: signs.Signs = {
    "yard": ((0, 0, 576, 96), "1c3c6c", "f0ece0", ("KILN ROAD SIDINGS",)),
    "shed": ((576, 0, 1024, 96), "e6e0d0", "23262b", ("WAGON WORKS",)),
    "trains": ((0, 96, 256, 256), "b3302a", "f4efe2", ("BEWARE", "OF TRAINS")),
    "volts": ((256, 96, 416, 256), "e5b92e", "22201c", ("DANGER", "11 kV")),
    "lever": ((416, 96, 672, 256), "e5b92e", "22201c", ("PULL TO", "SEND TRAIN")),
    "speed": ((672, 96, 832, 256), "f0ece0", "b3302a", ("30",)),
    "load": ((832, 96, 1024, 256), "26262a", "e4e0d4", ("21 80 247", "TARE 14 t", "MAX 26 t")),
    "blind": ((0, 256, 384, 336), "0c0c0c", "ffb030", ("7  ALL CITY",)),
    "unit": ((384, 256, 576, 336), "20242a", "f0f0ec", ("4107",)),
    "line": ((576, 256, 1024, 336), "f0ece0", "1c3c6c", ("NORTH CAPE LINE",)),
    "flour": ((0, 336, 640, 432), "180c0c", "ff5038", ("CITY FLOUR MILLS",)),
    "private": ((640, 336, 896, 496), "f0ece0", "23262b", ("RAILWAY LAND", "KEEP OUT")),
}


def sign(pen: Pen, name: str, x: Span, y: Span, z: float, lit: bool = False) -> None:
    picture(pen.using("lit_signs" if lit else "signs"), x, y, z, signs.rect(SIGNS, name))


def _spanning(surface: masonry.Surface, tile: float, span: tuple[float, float]) -> Material:
    return replace(textured(surface, span[0]), tile=(tile, tile), span=span)


def build() -> dict[str, Material]:
    white, dark, lettering = jpeg(np.ones((4, 4, 3))), jpeg(np.full((4, 4, 3), 0.2)), jpeg(signs.atlas(SIGNS))
    facade, rooms = textures.night_storeys()
    inside, zinc, concrete = jpeg(saloon.picture()), finishes.zinc(), masonry.concrete(1024, True)
    coachwork = _spanning(wear.coachwork(), 2.0, wear.CAR_SPAN)
    wall = replace(textured(concrete, 3.75), color=jpeg(wear.buffed_wall(concrete)), span=wear.WALL_SPAN,
                   color_only=True)
    cut_out: dict[str, object] = {"alphaMode": "MASK", "alphaCutoff": 0.4, "doubleSided": True}
    return {
        "ballast": textured(textures.ballast(), 1.7),
        "asphalt": textured(textures.wet_asphalt(), 7.0),
        "concrete": textured(concrete, 3.75),
        **{f"buffed_concrete_{turn}": replace(wall, shift=turn / 4) for turn in range(4)},
        "stone": textured(masonry.concrete(512, False), 1.6),
        "brick": textured(masonry.brick(masonry.RED, "a39a8c"), masonry.BRICK_TILE),
        "plaster": textured(masonry.plaster(), 2.4),
        "wood": textured(finishes.wood(), 0.9),
        "plastic": textured(finishes.plastic(), 0.5),
        "zinc": textured(zinc, 0.6, 0.35),
        "bright_steel": replace(textured(zinc, 0.6, 1.0), roughness=0.5),
        "steel": textured(textures.worn_steel(), 2.6),
        "coachwork": coachwork,
        "sliding_door": replace(coachwork, shift=0.5),
        "wagon": _spanning(wear.wagon_side(), 2.6, wear.WAGON_SPAN),
        "tank": textured(wear.tank_plates(), 2.6),
        "canvas": replace(textured(textures.canvas(), 1.6), fields={"doubleSided": True}),
        "chain_link": Material((0.17, 0.17), png(textures.chain_link()), roughness=0.5, fields=cut_out),
        "foliage": Material((1, 1), png(textures.foliage()), roughness=0.8, fields=cut_out),
        "glass": Material((1, 1), png(np.ones((4, 4, 4)) * (0.1, 0.14, 0.16, 0.2)), roughness=0.06,
                          fields={"alphaMode": "BLEND", "doubleSided": True}),
        "gloss": Material((1, 1), white, roughness=0.1),
        "plain": Material((1, 1), white, roughness=0.9),
        "signs": Material((1, 1), lettering, roughness=0.5),
        "lit_signs": Material((1, 1), lettering, roughness=0.3, emissive=(1, 1, 1), emission=lettering),
        "saloon": Material((1, 1), inside, roughness=0.6, emissive=(1.0, 0.92, 0.78), emission=inside,
                           map_vertices=saloon.map_vertices),
        "storeys": Material((20, 24), jpeg(facade), roughness=0.8, emissive=(1, 1, 1), emission=jpeg(rooms)),
        "white_lamp": Material((1, 1), white, emissive=(1.0, 0.96, 0.86)),
        "warm_lamp": Material((1, 1), white, emissive=(1.0, 0.66, 0.28)),
        "red_lamp": Material((1, 1), dark, emissive=(1.0, 0.04, 0.02)),
        "green_lamp": Material((1, 1), dark, emissive=(0.05, 1.0, 0.45)),
    }
