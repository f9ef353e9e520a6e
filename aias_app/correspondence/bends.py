"""What makes a place on an outline recognisable: its bend, its heading and roughly where it is."""

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array

# The width of the smoothing, as a fraction of the length, and the weight of that curvature.
_SCALES, _WEIGHTS = np.array([0.007, 0.02]), np.array([0.45, 1.0])
_SHARP = 5.0  # curvature, times the root of the scale, at which a corner counts as sharp
_POSITION_WEIGHT, _HEADING_WEIGHT = 0.15, 0.45


def bend_features(points: Complex, density: int) -> Array:
    """(6, m, n) features of (m, n) points of unit spread, `density` to a curve's length.

    They are two curvatures, the x and y of the position, and those of the heading.
    """
    steps = np.diff(points)
    blur = np.exp(-2 * (np.pi * density * np.outer(_SCALES, np.fft.fftfreq(steps.shape[1]))) ** 2)
    tangents = np.fft.ifft(np.fft.fft(steps) * blur[:, None])
    features = np.zeros((6, *points.shape))
    turns = np.angle(tangents[..., 1:] * tangents[..., :-1].conj())
    # Saturating lets a sharp corner match a blunt one.
    sharpness = turns * (density * _SCALES**0.5 / _SHARP)[:, None, None]
    features[:2, :, 1:-1] = _WEIGHTS[:, None, None] * np.tanh(sharpness)
    features[2:4] = _POSITION_WEIGHT * points.real, _POSITION_WEIGHT * points.imag
    headings = tangents[-1, :, 1:] + tangents[-1, :, :-1]
    headings *= _HEADING_WEIGHT / np.abs(headings).mean(1, keepdims=True)
    features[4:, :, 1:-1] = headings.real, headings.imag
    return features
