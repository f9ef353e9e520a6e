"""What makes a place on an outline recognisable: how it bends there, and where it is heading."""

import numpy as np

from aias_app.correspondence.tuning import Tuning
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array


def bends(points: Complex, density: int, tuning: Tuning) -> tuple[Array, Complex]:
    """(2, m, n) fine and broad curvatures, and (m, n) headings, all of about unit size.

    The (m, n) points are evenly spaced, `density` to a curve's length.
    """
    steps, scales = np.diff(points), np.array(tuning.bend_scales)
    blur = np.exp(-2 * (np.pi * density * np.outer(scales, np.fft.fftfreq(steps.shape[1]))) ** 2)
    tangents = np.fft.ifft(np.fft.fft(steps) * blur[:, None])
    turns = np.angle(tangents[..., 1:] * tangents[..., :-1].conj())
    curvatures, headings = np.zeros((2, *points.shape)), np.zeros_like(points)
    # Saturating lets a sharp corner match a blunt one.
    sharpness = density * scales**0.5 / tuning.sharp_corner
    curvatures[..., 1:-1] = np.tanh(turns * sharpness[:, None, None])
    headings[:, 1:-1] = tangents[-1, :, 1:] + tangents[-1, :, :-1]
    return curvatures, headings * (1 / np.abs(headings).mean(1, keepdims=True))
