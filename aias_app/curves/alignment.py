"""Procrustes alignment of many shapes at once, each a row of complex marks x + iy."""

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array

Complex = NDArray[np.complex128]


def as_complex(points: Array) -> Complex:
    """(..., 2) points as (...) complex numbers."""
    return np.ascontiguousarray(points, dtype=float).view(complex)[..., 0]


def as_points(numbers: Complex) -> Array:
    """(...) complex numbers as (..., 2) points."""
    return np.ascontiguousarray(numbers)[..., None].view(float)


def as_vectors(shapes: Complex) -> Array:
    """(..., n) complex marks as (..., 2n) rows x₁, y₁, x₂, …"""
    return np.ascontiguousarray(shapes).view(float)


def centre(shapes: Complex) -> Complex:
    return shapes - np.add.reduce(shapes, -1, keepdims=True) / shapes.shape[-1]


def size(centred: Complex) -> Array:
    vectors = as_vectors(centred)
    return np.sqrt(np.vecdot(vectors, vectors))[..., None]


def normalise(shapes: Complex) -> Complex:
    """Centred, and of unit norm."""
    centred = centre(shapes)
    centred *= 1 / size(centred)
    return centred


def turn_to(centred: Complex, target: Complex) -> Complex:
    """The (..., 1) unit factors that rotate each shape closest to the target."""
    return np.exp(-1j * np.angle(centred @ target.conj()))[..., None]


def mean_shape(normalised: Complex, rounds: int = 3) -> Complex:
    """The Procrustes mean of (m, n) normalised shapes, of unit norm."""
    mean = normalised[0]
    for _ in range(rounds):
        mean = turn_to(normalised, mean)[:, 0] @ normalised
    return mean / size(mean)


def procrustes(shapes: Complex) -> Complex:
    """The (m, n) shapes centred, scaled to unit norm and rotated to their mean."""
    normalised = normalise(shapes)
    normalised *= turn_to(normalised, mean_shape(normalised))
    return normalised


def align(shapes: Complex, target: Complex, alignment: str) -> Complex:
    """Each of (m, n) shapes moved onto a centred target by a rigid, similarity or affine map."""
    if alignment == "affine":
        points = as_points(normalise(shapes))
        across = points.swapaxes(1, 2)
        return as_complex(points @ (np.linalg.pinv(across @ points) @ across @ as_points(target)))
    moved = centre(shapes) if alignment == "rigid" else normalise(shapes)
    moved *= turn_to(moved, target)
    return moved


def superimpose(shapes: Complex, targets: Complex, alignment: str) -> Complex:
    """Like `align`, onto targets of any place and size: one for all, or one for each shape."""
    middles = targets.mean(-1, keepdims=True)
    targets = targets - middles
    if alignment == "affine":
        return align(shapes, targets, alignment) + middles
    moved = centre(shapes) if alignment == "rigid" else normalise(shapes) * size(targets)
    return moved * np.exp(-1j * np.angle(np.vecdot(targets, moved)))[:, None] + middles


def radius(shapes: Complex) -> Array:
    """The RMS distance of each shape's marks from their centroid."""
    return size(centre(shapes))[..., 0] / np.sqrt(shapes.shape[-1])


def carry(shapes: Complex, aligned: Array, points: Complex) -> Array:
    """(m, p) other points, moved as the (m, n) shapes were to their (m, n, 2) aligned marks."""
    before, after = shapes.mean(1, keepdims=True), aligned.mean(1, keepdims=True)
    poses = np.linalg.pinv(as_points(shapes - before)) @ (aligned - after)
    return as_points(points - before) @ poses + after
