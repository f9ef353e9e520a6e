"""What makes a place on an outline recognisable: how it bends there, and where it is heading."""

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array

_SCALES = np.array([0.007, 0.02])  # widths of the smoothing, as fractions of the length
_SHARP = 5.0  # curvature, times the root of the scale, at which a corner counts as sharp


def bends(points: Complex, density: int) -> tuple[Array, Complex]:
    """(2, m, n) fine and broad curvatures, and (m, n) headings, all of about unit size.

    The (m, n) points are evenly spaced, `density` to a curve's length.
    """
    steps = np.diff(points)
    blur = np.exp(-2 * (np.pi * density * np.outer(_SCALES, np.fft.fftfreq(steps.shape[1]))) ** 2)
    tangents = np.fft.ifft(np.fft.fft(steps) * blur[:, None])
    turns = np.angle(tangents[..., 1:] * tangents[..., :-1].conj())
    curvatures, headings = np.zeros((2, *points.shape)), np.zeros_like(points)
    # Saturating lets a sharp corner match a blunt one.
    curvatures[..., 1:-1] = np.tanh(turns * (density * _SCALES**0.5 / _SHARP)[:, None, None])
    headings[:, 1:-1] = tangents[-1, :, 1:] + tangents[-1, :, :-1]
    return curvatures, headings * (1 / np.abs(headings).mean(1, keepdims=True))
