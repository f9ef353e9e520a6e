"""What makes a place on an outline recognisable: how it bends there, and roughly where it is."""

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array

# The width of the smoothing, as a fraction of the length, and the weight of that curvature.
_SCALES, _WEIGHTS = np.array([0.01, 0.022]), np.array([0.5, 1.0])
_SHARP = 4.2  # curvature, times the root of the scale, at which a corner counts as sharp
_POSITION_WEIGHT = 0.4


def bend_features(points: Complex, density: int) -> Array:
    """(4, m, n) features of (m, n) points, `density` to a curve's length, of unit spread."""
    steps = np.diff(points)
    blur = np.exp(-2 * (np.pi * density * np.outer(_SCALES, np.fft.fftfreq(steps.shape[1]))) ** 2)
    tangents = np.fft.ifft(np.fft.fft(steps) * blur[:, None])
    curvature = np.zeros((len(_SCALES), *points.shape))
    curvature[..., 1:-1] = np.angle(tangents[..., 1:] * tangents[..., :-1].conj()) * density
    # Saturating lets a sharp corner match a blunt one.
    bends = _WEIGHTS[:, None, None] * np.tanh(curvature * (_SCALES**0.5 / _SHARP)[:, None, None])
    return np.concatenate([bends, _POSITION_WEIGHT * np.stack([points.real, points.imag])])
