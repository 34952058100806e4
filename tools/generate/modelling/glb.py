"""Writes a scene as one self-contained binary glTF file."""
import json
import struct
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .material import Material
from .mesh import Lamp, Mesh, Node, Scene, unit
from .noise import Array

Json = dict[str, Any]
VERTICES, INDICES = 34962, 34963
FLOAT, UNSIGNED_SHORT = 5126, 5123
LINEAR, TRILINEAR = 9729, 9987


def _quaternion(yaw: float, pitch: float = 0.0) -> list[float]:
    """Radians: a pitch about x, then a yaw about y."""
    sy, cy, sp, cp = np.sin(yaw / 2), np.cos(yaw / 2), np.sin(pitch / 2), np.cos(pitch / 2)
    return [round(float(value), 7) for value in (cy * sp, sy * cp, -sy * sp, cy * cp)]


def _looking(direction: ArrayLike) -> list[float]:
    """The rotation that turns -z, the axis of cameras and lights, to the direction."""
    x, y, z = unit(direction)
    return _quaternion(np.arctan2(-x, -z), np.arcsin(y))


class Document:
    def __init__(self, generator: str, materials: dict[str, Material]) -> None:
        self.materials = materials
        self.binary = bytearray()
        self.known: dict[object, int] = {}
        self.json: Json = {"asset": {"version": "2.0", "generator": f"Spraybake tools/generate/{generator}"},
                           "samplers": [{"magFilter": LINEAR, "minFilter": TRILINEAR}]}

    def _append(self, table: str, entry: Json) -> int:
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def _use(self, extension: str) -> None:
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), extension})

    def _view(self, data: bytes, **fields: int) -> int:
        index = self._append("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data),
                                             **fields})
        self.binary += data + bytes(-len(data) % 4)
        return index

    def _attribute(self, values: NDArray[Any]) -> int:
        floats = values.astype("<f4")
        return self._append("accessors", {
            "bufferView": self._view(floats.tobytes(), target=VERTICES), "componentType": FLOAT, "count": len(floats),
            "type": f"VEC{floats.shape[1]}", "min": floats.min(axis=0).tolist(), "max": floats.max(axis=0).tolist()})

    def _texture(self, file: bytes) -> Json:
        if file not in self.known:
            kind = "image/png" if file.startswith(b"\x89PNG") else "image/jpeg"
            image = self._append("images", {"bufferView": self._view(file), "mimeType": kind})
            self.known[file] = self._append("textures", {"source": image, "sampler": 0})
        return {"index": self.known[file]}

    def _material(self, name: str) -> int:
        if name not in self.known:
            material = self.materials[name]
            pbr: Json = {"baseColorTexture": self._texture(material.color), "metallicFactor": material.metallic,
                         "roughnessFactor": material.roughness}
            entry: Json = {"name": name, "pbrMetallicRoughness": pbr, "emissiveFactor": material.emissive}
            if material.normal:
                pbr["metallicRoughnessTexture"] = self._texture(material.metal_rough)
                entry["normalTexture"] = self._texture(material.normal)
            if material.emission:
                entry["emissiveTexture"] = self._texture(material.emission)
            if material.span:
                self._use("KHR_texture_transform")
                transform = {"scale": np.divide(material.tile, material.span).tolist(), "offset": [material.shift, 0]}
                maps = [pbr["baseColorTexture"], pbr["metallicRoughnessTexture"], entry["normalTexture"]]
                for texture in maps[:1 if material.color_only else 3]:
                    texture["extensions"] = {"KHR_texture_transform": transform}
            self.known[name] = self._append("materials", {**entry, **material.fields})
        return self.known[name]

    def _primitive(self, mesh: Mesh, material: str, corners: Array) -> Json:
        # Adding zero turns -0.0 into 0.0, so that equal corners weld.
        rows, indices = np.unique(np.round(corners, 5) + 0.0, axis=0, return_inverse=True)
        look = self.materials[material]
        uvs = look.map_vertices(rows) if look.map_vertices else rows[:, 6:8] / look.tile
        columns = {"POSITION": rows[:, :3], "NORMAL": unit(rows[:, 3:6]), "TEXCOORD_0": uvs,
                   "COLOR_0": np.clip(rows[:, 8:] * mesh.weather(rows[:, :3]), 0, 1)}
        view = self._view(indices.astype("<u2").tobytes(), target=INDICES)
        return {"attributes": {name: self._attribute(values) for name, values in columns.items()},
                "material": self._material(material),
                "indices": self._append("accessors", {"bufferView": view, "componentType": UNSIGNED_SHORT,
                                                      "count": indices.size, "type": "SCALAR"}),
                **({"targets": [self._target(morph, rows) for morph in mesh.morphs]} if mesh.morphs else {})}

    def _target(self, morph: Callable[[Array], Array], rows: Array) -> Json:
        """A morph target. Its normals tilt against the slope of the offset along them."""
        points, normals, reach = rows[:, :3], unit(rows[:, 3:6]), 0.001
        slope = np.column_stack([((morph(points + nudge) - morph(points)) * normals).sum(axis=1) / reach
                                 for nudge in np.eye(3) * reach])
        tilt = normals * (slope * normals).sum(axis=1, keepdims=True) - slope
        return {"POSITION": self._attribute(np.round(morph(points), 5)), "NORMAL": self._attribute(np.round(tilt, 4))}

    def _node(self, node: Node) -> None:
        mesh = node.mesh
        if mesh not in self.known:
            primitives = [self._primitive(mesh, name, np.concatenate(part)) for name, part in mesh.parts.items()]
            self.known[mesh] = self._append("meshes", {"name": mesh.name, "primitives": primitives})
        entry: Json = {"name": node.name, "mesh": self.known[mesh]}
        if any(node.position):
            entry["translation"] = [round(float(value), 5) for value in node.position]
        if node.yaw:
            entry["rotation"] = _quaternion(np.radians(node.yaw))
        extras = {**node.extras, **({"paint_density": str(mesh.density)} if mesh.density != 1 else {})}
        self._append("nodes", {**entry, **({"extras": extras} if extras else {})})

    def add_scene(self, scene: Scene) -> None:
        for node in scene.nodes.values():
            self._node(node)

    def add_camera(self, name: str, eye: Array, target: Array, fov_degrees: float) -> None:
        camera = self._append("cameras", {"type": "perspective", "perspective": {
            "yfov": round(float(np.radians(fov_degrees)), 5), "znear": 0.05, "zfar": 200}})
        self._append("nodes", {"name": name, "camera": camera, "translation": eye.tolist(),
                               "rotation": _looking(target - eye)})

    def _light(self, light: Json, direction: ArrayLike, **node: object) -> None:
        self._use("KHR_lights_punctual")
        lights = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})["KHR_lights_punctual"]
        self._append("nodes", {"name": light["name"], "rotation": _looking(direction), **node,
                               "extensions": {"KHR_lights_punctual": {"light": len(lights["lights"])}}})
        lights["lights"].append(light)

    def add_sun(self, name: str, direction: Array, color: tuple[float, float, float], intensity: float) -> None:
        self._light({"name": name, "type": "directional", "color": color, "intensity": intensity}, direction)

    def add_lamp(self, lamp: Lamp) -> None:
        light: Json = {"name": lamp.name, "type": "spot" if lamp.cone else "point", "color": lamp.color,
                       "intensity": lamp.intensity, "range": lamp.reach}
        if lamp.cone:
            inner, outer = np.round(np.radians(lamp.cone), 5).tolist()
            light["spot"] = {"innerConeAngle": inner, "outerConeAngle": outer}
        self._light(light, lamp.direction, translation=np.round(lamp.position, 4).tolist())

    def add_morph_clip(self, name: str, node: str, times: Array, weights: Array) -> None:
        """`weights` has a row for each time, and a column for each morph target of the node's mesh."""
        def scalars(values: Array) -> int:
            floats = np.round(values, 5).astype("<f4").ravel()
            return self._append("accessors", {
                "bufferView": self._view(floats.tobytes()), "componentType": FLOAT, "count": len(floats),
                "type": "SCALAR", "min": [float(floats.min())], "max": [float(floats.max())]})

        target = {"node": [entry["name"] for entry in self.json["nodes"]].index(node), "path": "weights"}
        self._append("animations", {"name": name, "channels": [{"sampler": 0, "target": target}],
                                    "samplers": [{"input": scalars(times), "output": scalars(weights)}]})

    def encode(self, name: str) -> bytes:
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        roots = [index for index in range(len(self.json["nodes"])) if index not in children]
        self.json.update(scene=0, scenes=[{"name": name, "nodes": roots}], buffers=[{"byteLength": len(self.binary)}])
        text = json.dumps(self.json, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.binary))
                + struct.pack("<I4s", len(text), b"JSON") + text
                + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary)
