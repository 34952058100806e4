"""Writes a skinned figure that runs on the spot, and a recording in which it is sprayed, for the README's picture.

    /usr/bin/python3 -m tools.generate.runner FOLDER
"""
import json
import sys
from pathlib import Path

import numpy as np

from .modelling.glb import FLOAT, INDICES, UNSIGNED_SHORT, VERTICES, Document, Json
from .modelling.noise import Array

CYCLE = 0.8  # seconds for two strides
SIDES, RINGS = 20, 36
BLEND = 0.07  # metres either side of a joint in which two bones share a vertex
RATE = 60

# Each joint's parent, and where it stands in the world at rest. The figure faces +X.
JOINTS: dict[str, tuple[str, tuple[float, float, float]]] = {
    "hips": ("", (0, 0.95, 0)), "chest": ("hips", (0, 1.15, 0)), "head": ("chest", (0, 1.52, 0))}
for side, z in (("left", -1), ("right", 1)):
    JOINTS.update({f"{side} thigh": ("hips", (0, 0.92, 0.1 * z)), f"{side} shin": (f"{side} thigh", (0, 0.5, 0.1 * z)),
                   f"{side} arm": ("chest", (0, 1.42, 0.25 * z)),
                   f"{side} forearm": (f"{side} arm", (0, 1.13, 0.25 * z))})


def capsule(top: Array, bottom: Array, radii: tuple[float, float], upper: str, lower: str,
            hinge: float) -> dict[str, Array]:
    """A rounded limb. About the height `hinge`, its vertices pass from the one joint to the other."""
    length = np.linalg.norm(top - bottom)
    axis = (top - bottom) / length
    across = np.cross(axis, [0, 0, 1])
    cap = np.linspace(0, np.pi / 2, 8)[:-1]
    tilts = np.concatenate([cap - np.pi / 2, np.zeros(RINGS), np.pi / 2 - cap[::-1]])[:, None, None]
    shares = np.concatenate([0 * cap, np.linspace(0, 1, RINGS), 0 * cap + 1])[:, None, None]
    turns = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)[None, :, None]
    normals = np.cos(tilts) * (np.cos(turns) * across + np.sin(turns) * np.cross(axis, across)) + np.sin(tilts) * axis
    points = (bottom + shares * (top - bottom) + normals * (radii[1] + shares * (radii[0] - radii[1]))).reshape(-1, 3)
    above = np.clip(0.5 + (points[:, 1] - hinge) / (2 * BLEND), 0, 1)
    ring, column = np.mgrid[:len(shares) - 1, :SIDES]
    here, beside = ring * SIDES + column, ring * SIDES + (column + 1) % SIDES
    return {"points": points, "normals": normals.reshape(-1, 3),
            "weights": np.column_stack([above, 1 - above, 0 * above, 0 * above]),
            "joints": np.tile([list(JOINTS).index(upper), list(JOINTS).index(lower), 0, 0], (len(points), 1)),
            "indices": np.stack([here, beside, beside + SIDES, here, beside + SIDES, here + SIDES], -1).ravel()}


def limbs() -> list[dict[str, Array]]:
    def at(x: float, y: float, z: float = 0) -> Array:
        return np.array([x, y, z], float)

    parts = [capsule(at(0, 1.33), at(0, 0.99), (0.19, 0.165), "chest", "hips", 1.12),
             capsule(at(0.01, 1.71), at(0.01, 1.65), (0.135, 0.13), "head", "head", 0)]
    for name, z in (("left", -1), ("right", 1)):
        thigh, shin, arm, forearm = (f"{name} {bone}" for bone in ("thigh", "shin", "arm", "forearm"))
        parts += [capsule(at(0, 0.9, 0.1 * z), at(0, 0.09, 0.1 * z), (0.105, 0.065), thigh, shin, 0.5),
                  capsule(at(0.14, 0.06, 0.1 * z), at(0, 0.07, 0.1 * z), (0.055, 0.065), shin, shin, 0),
                  capsule(at(0, 1.41, 0.25 * z), at(0, 0.86, 0.25 * z), (0.075, 0.058), arm, forearm, 1.13)]
    return parts


def swings(phase: Array) -> dict[str, Array]:
    """Each joint's turn about Z through the cycle, in radians. A positive one swings a limb forward."""
    turns = {"hips": 0 * phase - 0.1, "chest": 0.04 * np.sin(2 * phase) - 0.12, "head": 0 * phase + 0.12}
    for name, own in (("left", phase), ("right", phase + np.pi)):
        turns.update({f"{name} thigh": 0.3 + 0.75 * np.sin(own), f"{name} shin": -1.0 - 0.8 * np.cos(own + 0.5),
                      f"{name} arm": -0.1 - 0.9 * np.sin(own), f"{name} forearm": 1.4 - 0.3 * np.sin(own)})
    return turns


class Figure(Document):
    def accessor(self, values: Array, kind: str, whole: bool = False, **view: int) -> int:
        data = values.astype("<u2" if whole else "<f4")
        rows = data.reshape(len(data), -1)
        return self._append("accessors", {
            "bufferView": self._view(data.tobytes(), **view), "componentType": UNSIGNED_SHORT if whole else FLOAT,
            "count": len(data), "type": kind, "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()})

    def add_body(self) -> None:
        parts = limbs()
        firsts = np.cumsum([0] + [len(part["points"]) for part in parts])
        indices = np.concatenate([part["indices"] + first for part, first in zip(parts, firsts)])
        attributes = {name: self.accessor(np.concatenate([part[key] for part in parts]), kind, key == "joints",
                                          target=VERTICES)
                      for name, key, kind in (("POSITION", "points", "VEC3"), ("NORMAL", "normals", "VEC3"),
                                              ("JOINTS_0", "joints", "VEC4"), ("WEIGHTS_0", "weights", "VEC4"))}
        binds = np.tile(np.eye(4), (len(JOINTS), 1, 1))
        binds[:, 3, :3] = [-np.array(place) for _, place in JOINTS.values()]
        for name, (parent, place) in JOINTS.items():
            children = [i for i, (above, _) in enumerate(JOINTS.values()) if above == name]
            offset = np.subtract(place, JOINTS[parent][1] if parent else 0)
            self._append("nodes", {"name": name, "translation": offset.tolist(),
                                   **({"children": children} if children else {})})
        self._append("skins", {"joints": list(range(len(JOINTS))), "inverseBindMatrices": self.accessor(binds, "MAT4")})
        self._append("materials", {"pbrMetallicRoughness": {"baseColorFactor": [0.75, 0.74, 0.7, 1],
                                                            "metallicFactor": 0, "roughnessFactor": 0.7}})
        self._append("meshes", {"primitives": [{"attributes": attributes, "material": 0,
                                                "indices": self.accessor(indices, "SCALAR", True, target=INDICES)}]})
        self._append("nodes", {"name": "runner", "mesh": 0, "skin": 0})

    def add_floor(self) -> None:
        turns = np.linspace(0, 2 * np.pi, 64, endpoint=False)
        rim = np.column_stack([np.sin(turns), 0 * turns - 0.02, np.cos(turns)])
        fan = np.array([(0, i, i + 1) for i in range(1, len(rim) - 1)]).ravel()
        mesh = self._append("meshes", {"primitives": [{
            "attributes": {"POSITION": self.accessor(rim, "VEC3", target=VERTICES)}, "material": 0,
            "indices": self.accessor(fan, "SCALAR", True, target=INDICES)}]})
        self._append("nodes", {"name": "floor", "mesh": mesh})

    def add_run(self) -> None:
        phase = np.linspace(0, 2 * np.pi, 33)
        tracks = [(name, "rotation", np.column_stack([0 * turn, 0 * turn, np.sin(turn / 2), np.cos(turn / 2)]))
                  for name, turn in swings(phase).items()]
        tracks.append(("hips", "translation", np.column_stack([0 * phase, 0.95 - 0.04 * np.cos(2 * phase), 0 * phase])))
        times = self.accessor(phase * CYCLE / (2 * np.pi), "SCALAR")
        self._append("animations", {
            "name": "Run",
            "samplers": [{"input": times, "output": self.accessor(keys, f"VEC{keys.shape[1]}")} for *_, keys in tracks],
            "channels": [{"sampler": i, "target": {"node": list(JOINTS).index(name), "path": path}}
                         for i, (name, path, _) in enumerate(tracks)]})


def spraying() -> list[Json]:
    """Three passes of the can cross the figure as it runs, and then it runs on for two cycles."""
    passes = ((0xffd818, 1.72, 1.45), (0xf0186e, 1.3, 1.0), (0x10b8d8, 0.8, 0.45))
    events: list[Json] = [{"spraybake": 2, "scene": "runner.glb"}]
    for step in range(round(5 * CYCLE * RATE) + 1):
        time = step / RATE
        number, share = divmod(time / CYCLE, 1)
        events.append({"op": "animate", "t": time, "clip": "Run", "at": share * CYCLE})
        if number < len(passes) and share > 0.15:
            color, start, end = passes[int(number)]
            aim = [0.12 + 0.16 * np.sin(4 * np.pi * share), start + (end - start) * share, 0]
            events.append({"op": "spray", "t": time, "from": [aim[0] + 0.5, aim[1], 1.2], "dir": [-0.5, 0, -1.2],
                           "color": f"#{color:06x}", "angle": 7, "amount": 0.03})
    return events


def main(folder: Path) -> None:
    figure = Figure("runner", {})
    figure.add_body()
    figure.add_floor()
    figure.add_run()
    (folder / "runner.glb").write_bytes(figure.encode("runner"))
    (folder / "runner.jsonl").write_text("".join(json.dumps(event) + "\n" for event in spraying()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
