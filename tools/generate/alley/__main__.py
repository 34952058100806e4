"""Generates the built-in alley: its geometry, textures, start camera and sun, as one GLB.

To regenerate it, with Debian's python3-numpy, python3-pil and fonts-dejavu installed:

    /usr/bin/python3 -m tools.generate.alley assets/alley-1.glb

Every run gives the same file. Recordings name this scene alley-1 and rely on its geometry and object names, so a
change to either belongs in a new scene with a new name.

Metres, Y up. The alley runs from z = -10 (north) to 10, between walls at x = -2 (west) and 2.
"""
import argparse
from pathlib import Path

import numpy as np

from ..modelling.glb import Document
from ..modelling.mesh import Scene
from . import backdrop, buildings, fixtures, materials, plants, props, weather

EYE, TARGET = np.array([-0.3, 1.65, 3.6]), np.array([-2.0, 1.62, 1.2])
# The sun stands 29 degrees high, and shines over the yard's low wall on to the warehouse.
SUN_DIRECTION = np.array([-0.50, -0.485, -0.717])


def report(scene: Scene) -> None:
    """Prints what the scene costs to draw, and its paint memory as the area it would cover at full density."""
    meshes = [node.mesh for node in scene.nodes.values()]
    print(f"{len(meshes)} objects, {sum(len(mesh.parts) for mesh in meshes)} primitives, "
          f"{sum(len(mesh.triangles()) for mesh in meshes)} triangles")
    for label, flat in (("walls and ground", True), ("props and fixtures", False)):
        area = sum(mesh.area() * mesh.density ** 2 for mesh in meshes if mesh.flat == flat)
        print(f"paint on {label}: {area:.1f} m2")


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate the built-in alley.")
    parser.add_argument("output", type=Path, help="the GLB file to write")
    output = parser.parse_args().output
    scene = Scene(weather.outdoors)
    for part in (buildings, fixtures, plants, props, backdrop):
        part.build(scene)
    document = Document("alley", materials.build())
    document.add_scene(scene)
    document.add_camera("start", EYE, TARGET, 68)
    document.add_sun("sun", SUN_DIRECTION, (1.0, 0.8, 0.58), 4.0)
    output.write_bytes(document.encode("alley-1"))
    report(scene)


if __name__ == "__main__":
    main()
