"""Generates the built-in train yard: its geometry, textures, start camera, lights and clip, as one GLB.

To regenerate it, with Debian's python3-numpy, python3-pil and fonts-dejavu installed:

    /usr/bin/python3 -m tools.generate.yard assets/yard-1.glb

Every run gives the same file. Recordings name this scene yard-1 and rely on its geometry and object names, so a
change to either belongs in a new scene with a new name. Materials may change, as long as every canvas keeps its size;
the tests named stored_yard check that.
"""
import argparse
from pathlib import Path

import numpy as np

from ..modelling.glb import Document
from ..modelling.mesh import Scene
from . import backdrop, bridge, buildings, fixtures, freight, ground, materials, props, train, walls, weather

EYE, TARGET = np.array([-12.6, 1.62, 3.3]), np.array([-14.9, 1.66, 1.4])
# The sun is setting in the south-west, 7 degrees high, and shines along the train and the wall.
SUN_DIRECTION = np.array([0.84, -0.122, -0.53])


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate the built-in train yard.")
    parser.add_argument("output", type=Path, help="the GLB file to write")
    output = parser.parse_args().output
    scene = Scene(weather.outdoors)
    for part in (train, ground, walls, bridge, buildings, freight, fixtures, props, backdrop):
        part.build(scene)
    document = Document("yard", materials.build())
    document.add_scene(scene)
    document.add_camera("start", EYE, TARGET, 68)
    document.add_sun("sun", SUN_DIRECTION, (1.0, 0.55, 0.3), 2.0)
    for lamp in scene.lamps:
        document.add_lamp(lamp)
    document.add_morph_clip("wind", "tarpaulin", *fixtures.flapping())
    output.write_bytes(document.encode("yard-1"))
    counts = [sum(map(len, node.mesh.parts.values())) for node in scene.nodes.values()]
    print(f"{len(counts)} objects, {sum(counts)} triangles, {len(scene.lamps)} lamps")


if __name__ == "__main__":
    main()
