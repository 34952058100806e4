"""Solids drawn with a pen: boxes, bevelled boxes, planks, lathed and swept shapes."""
import itertools
import zlib
from typing import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Pen, polygon_normal, project, unit
from .noise import Array

Span = tuple[float, float]
Rect = tuple[float, float, float, float]  # left, top, right and bottom, in UVs
Profile = Sequence[tuple[float, float]]
SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def chance(*keys: ArrayLike) -> np.random.RandomState:
    """Random numbers that depend only on the keys, so that editing one shape leaves the others as they were."""
    millimetres = np.round(np.concatenate([np.ravel(key) for key in keys]) * 1000).astype("<i8")
    return np.random.RandomState(zlib.crc32(millimetres.tobytes()))


def grid_lines(required: Iterable[float], spacing: float) -> list[float]:
    """The required lines, with more between them wherever they are over `spacing` apart."""
    lines = sorted({round(value, 4) for value in required})
    return [round(float(value), 4) for low, high in zip(lines, lines[1:])
            for value in np.linspace(low, high, int(np.ceil((high - low) / spacing)), endpoint=False)] + lines[-1:]


def panel(pen: Pen, x: Span, y: Span, z: float) -> None:
    """A rectangle that faces +z."""
    pen.polygon([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)])


def floor(pen: Pen, x: Span, z: Span, y: float) -> None:
    pen.polygon([(x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0]), (x[0], y, z[0])])


def picture(pen: Pen, x: Span, y: Span, z: float, rect: Rect) -> None:
    left, top, right, bottom = rect
    pen.polygon([(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)],
                uvs=[(left, bottom), (right, bottom), (right, top), (left, top)])


def box(pen: Pen, x: Span, y: Span, z: Span, bevel: float = 0.0, omit: str = "") -> None:
    """`omit` names faces that are never seen: 'xyz' on the low sides and 'XYZ' on the high ones."""
    spans = np.sort(np.array([x, y, z], dtype=float))
    centre, half = spans.mean(axis=1), (spans[:, 1] - spans[:, 0]) / 2
    shift, eye = chance(spans, pen.origin).rand(2) * 3, np.eye(3)
    hidden = {("xyz".index(letter.lower()), 1 if letter.isupper() else -1) for letter in omit}

    def face(corners: list[tuple[Array, int]]) -> None:
        """Each corner is the signs of a box corner, and the axis of the main face that it lies on."""
        if any((axis, signs[axis]) in hidden for signs, axis in corners):
            return
        points = np.array([centre + signs * (half - [0 if a == axis or (a, signs[a]) in hidden else bevel
                                                     for a in range(3)]) for signs, axis in corners])
        normals = np.array([eye[axis] * signs for signs, axis in corners])
        pen.polygon(points, normals, project(points, unit(normals.sum(axis=0))) + shift)

    for axis in range(3):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        for side in (-1, 1):
            face([(eye[axis] * side + eye[a] * s + eye[b] * t, axis) for s, t in SQUARE])
        for s, t in SQUARE if bevel else ():
            low, high = (eye[a] * s + eye[b] * t + eye[axis] * end for end in (-1, 1))
            face([(low, a), (high, a), (high, b), (low, b)])
    for signs in itertools.product((-1.0, 1.0), repeat=3) if bevel else ():
        face([(np.array(signs), axis) for axis in range(3)])


def bar(pen: Pen, start: ArrayLike, end: ArrayLike, size: Span, bevel: float = 0.0, caps: bool = False,
        facing: ArrayLike = (0.0, 0.0, 1.0)) -> None:
    """A beam of (width, thickness) whose wide side looks along `facing`, with the texture's x along its length."""
    ends = np.array([start, end], dtype=float)
    along = unit(ends[1] - ends[0])
    across = unit(np.cross(unit(facing), along))
    frame = np.array([across, np.cross(along, across)])
    section, normals = [], []
    for s, t in SQUARE:
        pair = [((s * size[0] / 2, t * (size[1] / 2 - bevel)), (s, 0)),
                ((s * (size[0] / 2 - bevel), t * size[1] / 2), (0, t))]
        for point, normal in pair if s * t > 0 else pair[::-1]:
            section.append(point)
            normals.append(normal)
    ring, outward = np.array(section) @ frame, np.array(normals) @ frame
    u, v = chance(ends, pen.origin).rand(2) * 3
    length = float(np.linalg.norm(ends[1] - ends[0]))
    for i in range(8):
        j = (i + 1) % 8
        width = float(np.linalg.norm(ring[j] - ring[i]))
        if width > 1e-6:
            pen.polygon([ends[0] + ring[i], ends[1] + ring[i], ends[1] + ring[j], ends[0] + ring[j]],
                        outward[[i, i, j, j]], [(u, v), (u + length, v), (u + length, v + width), (u, v + width)])
        v += width
    for point, side in zip(ends, (-1, 1)) if caps else ():
        pen.shaded(0.7).polygon(point + (ring if bevel else ring[::2]), along * side)


def _profile_normals(profile: Profile, crease: float) -> Array:
    """Two normals for each segment, to the right of travel, shared across bends gentler than `crease` degrees."""
    steps = unit(np.diff(np.array(profile, dtype=float), axis=0))
    flat = np.column_stack([steps[:, 1], -steps[:, 0]])
    normals = np.stack([flat, flat], axis=1)
    weighted = flat * np.linalg.norm(np.diff(np.array(profile), axis=0), axis=1, keepdims=True)
    for i in range(len(flat) - 1):
        if flat[i] @ flat[i + 1] > np.cos(np.radians(crease)):
            normals[i, 1] = normals[i + 1, 0] = unit(weighted[i] + weighted[i + 1])
    return normals


def lathe(pen: Pen, profile: Profile, sides: int, girth: float = 0.0, flute: float = 0.0) -> None:
    """Spins (radius, y) points, listed upwards on the outside, about y.

    `girth` is the metres of texture wrapped round it: a whole number of tiles hides the seam.
    `flute` pulls every second edge in by that many metres.
    """
    normals = _profile_normals(profile, 50)
    girth = girth or 2 * np.pi * max(radius for radius, _ in profile)
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(np.array(profile), axis=0), axis=1))])
    for i, side in itertools.product(range(len(profile) - 1), range(sides)):
        points, outward, uvs = [], [], []
        for end, edge in ((0, side), (0, side + 1), (1, side + 1), (1, side)):
            (radius, y), (out, up) = profile[i + end], normals[i, end]
            if radius == 0 and edge != side:
                continue
            sin, cos = np.sin(2 * np.pi * edge / sides), np.cos(2 * np.pi * edge / sides)
            radius -= flute * (edge % 2)
            points.append((radius * sin, y, radius * cos))
            outward.append((out * sin, up, out * cos))
            uvs.append((girth * edge / sides, -run[i + end]))
        level = abs(polygon_normal(np.array(points))[1]) > 0.9
        (pen.shaded(0.7) if flute and side % 2 else pen).polygon(points, outward, None if level else uvs)


def extrude(pen: Pen, profile: Profile, stops: Sequence[float], crease: float = 30) -> None:
    """Sweeps (z, y) points, listed upwards on the side that faces +z, along x through the stops."""
    normals = _profile_normals(profile, crease)
    for i, (left, right) in itertools.product(range(len(profile) - 1), zip(stops, stops[1:])):
        corners = ((0, left), (0, right), (1, right), (1, left))
        pen.polygon([(x, profile[i + end][1], profile[i + end][0]) for end, x in corners],
                    [(0, normals[i, end, 1], normals[i, end, 0]) for end, _ in corners])


def tube(pen: Pen, path: ArrayLike, radius: float, sides: int = 6) -> None:
    """An open-ended pipe through the points."""
    points = np.asarray(path, dtype=float)
    steps = unit(np.diff(points, axis=0))
    tangents = unit(np.vstack([steps[:1], steps[1:] + steps[:-1], steps[-1:]]))
    across = np.eye(3)[np.argmin(np.abs(tangents[0]))]
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    rings = []
    for tangent in tangents:
        across = unit(across - tangent * (across @ tangent))
        rings.append(np.cos(angles) * across + np.sin(angles) * np.cross(tangent, across))
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    for i, side in itertools.product(range(len(steps)), range(sides)):
        corners = ((i, side), (i, side + 1), (i + 1, side + 1), (i + 1, side))
        pen.polygon([points[k] + rings[k][s] * radius for k, s in corners], [rings[k][s] for k, s in corners],
                    [(angles[s, 0] * radius, -run[k]) for k, s in corners])


def rounded(path: ArrayLike, radius: float) -> Array:
    """The path with each corner replaced by a short bend."""
    points = np.asarray(path, dtype=float)
    result = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:]):
        back, ahead = unit(before - corner) * radius, unit(after - corner) * radius
        result += [corner + back, corner + (back + ahead) * 0.27, corner + ahead]
    return np.array(result + [points[-1]])


def sagging(start: ArrayLike, end: ArrayLike, sag: float, segments: int = 10) -> Array:
    t = np.linspace(0, 1, segments + 1)[:, None]
    return np.asarray(start) * (1 - t) + np.asarray(end) * t - 4 * sag * t * (1 - t) * np.array([0, 1, 0])
