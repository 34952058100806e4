"""Meshes, the pen that draws polygons into them, and the scene that names and places them."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Callable, Optional

import numpy as np
from numpy.typing import ArrayLike

from .noise import Array, blotches, rgb

Weather = Callable[[Array], Array]  # positions to the colour factors of the dirt there


def unit(vector: ArrayLike) -> Array:
    values = np.asarray(vector, dtype=float)
    return values / np.linalg.norm(values, axis=-1, keepdims=True)


def rotation(axis: int, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[a, a], matrix[a, b], matrix[b, a], matrix[b, b] = cos, -sin, sin, cos
    return matrix


def polygon_normal(points: Array) -> Array:
    return unit(np.cross(points - points[0], np.roll(points, -1, axis=0) - points[0]).sum(axis=0))


def project(points: Array, normal: Array) -> Array:
    """Box-projected UVs in metres, upright and unmirrored on walls."""
    axis = int(np.argmax(np.abs(normal) + (0, 1e-4, 2e-4)))
    x, y, z = points.T
    side = np.sign(normal[axis])
    return np.column_stack(((-side * z, -y), (x, side * z), (side * x, -y))[axis])


@dataclass(eq=False)
class Mesh:
    """Triangles by material. A corner is 11 numbers: position, normal, UV, linear colour."""
    name: str
    weather: Weather
    density: float = 1.0
    flat: bool = False  # a wall or ground, which the alley's report counts apart from props and fixtures
    parts: dict[str, list[Array]] = field(default_factory=dict)
    morphs: list[Callable[[Array], Array]] = field(default_factory=list)  # each takes positions to their offsets

    def triangles(self) -> Array:
        return np.concatenate([np.stack(part) for part in self.parts.values()])[..., :3]

    def area(self) -> float:
        a, b, c = np.swapaxes(self.triangles(), 0, 1)
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)

    def crumple(self, amount: float) -> None:
        """Pushes every corner sideways by about `amount` metres, and leans its normal the same way."""
        for part in self.parts.values():
            for triangle in part:
                push = np.column_stack([blotches(triangle[:, :3] * 9, seed) for seed in range(3)])
                triangle[:, :3] += push * (amount, 0, amount)
                triangle[:, 3:6] = unit(triangle[:, 3:6] + 0.25 * push)

    def centre(self) -> Array:
        """Moves the bounding box's centre to the origin, and returns the box's size."""
        points = self.triangles().reshape(-1, 3)
        low, high = points.min(axis=0), points.max(axis=0)
        for part in self.parts.values():
            for triangle in part:
                triangle[:, :3] -= (low + high) / 2
        return high - low


@dataclass(frozen=True)
class Pen:
    """A mesh to draw into, with a material, a tint and a local frame. Its methods return changed copies."""
    mesh: Mesh
    material: str
    tint: Array = field(default_factory=lambda: np.ones(3))
    axes: Array = field(default_factory=lambda: np.eye(3))
    origin: Array = field(default_factory=lambda: np.zeros(3))

    def using(self, material: str, color: str = "ffffff") -> Pen:
        return replace(self, material=material, tint=rgb(color) ** 2.2)

    def tinted(self, color: str) -> Pen:
        return self.using(self.material, color)

    def shaded(self, factor: float) -> Pen:
        return replace(self, tint=self.tint * factor)

    def into(self, mesh: Mesh) -> Pen:
        return replace(self, mesh=mesh)

    def at(self, x: float, y: float, z: float) -> Pen:
        return replace(self, origin=self.origin + self.axes @ (x, y, z))

    def turned(self, degrees: float, axis: int = 1) -> Pen:
        return replace(self, axes=self.axes @ rotation(axis, degrees))

    def polygon(self, corners: ArrayLike, normals: Optional[ArrayLike] = None, uvs: Optional[ArrayLike] = None) -> None:
        """A convex polygon, anticlockwise from the front; given normals decide the front instead."""
        points = np.asarray(corners, dtype=float)
        facing = polygon_normal(points)
        rows = np.empty((len(points), 11))
        given = unit(facing if normals is None else normals) * np.ones((len(points), 1))
        backwards = given.sum(axis=0) @ facing < 0
        rows[:, :3] = points @ self.axes.T + self.origin
        rows[:, 3:6] = given @ self.axes.T
        rows[:, 6:8] = project(points, -facing if backwards else facing) if uvs is None else uvs
        rows[:, 8:] = self.tint
        rows = rows[::-1] if backwards else rows
        self.mesh.parts.setdefault(self.material, []).extend(rows[[0, i, i + 1]] for i in range(1, len(rows) - 1))


@dataclass
class Node:
    name: str
    mesh: Mesh
    position: tuple[float, float, float] = (0.0, 0.0, 0.0)
    yaw: float = 0.0  # degrees
    extras: dict[str, str] = field(default_factory=dict)


@dataclass
class Lamp:
    name: str
    position: Array
    direction: Array
    color: tuple[float, float, float]
    intensity: float  # candelas
    reach: float
    cone: Optional[tuple[float, float]] = None  # a spotlight's inner and outer half-angles, in degrees


@dataclass
class Scene:
    weather: Weather
    nodes: dict[str, Node] = field(default_factory=dict)
    lamps: list[Lamp] = field(default_factory=list)

    def fixed(self, name: str, density: float = 1.0, flat: bool = False) -> Mesh:
        """The mesh of the static object of this name, made on first use. It is drawn in world space."""
        if name not in self.nodes:
            self.nodes[name] = Node(name, Mesh(name, self.weather, density, flat))
        return self.nodes[name].mesh
