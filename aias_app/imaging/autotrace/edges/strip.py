"""The band of image along an outline, straightened: a row for each profile across the outline."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.prior import LENGTH, MARKS
from aias_app.imaging.autotrace.pyramid import Floats, Pyramid, reflect

REACH = 8  # steps to either side within which a profile looks for the outline
OFFSETS = np.arange(-REACH, REACH + 1.0)

_CONTEXT = 7  # steps to either side of a candidate that are read to judge it
_NEIGHBOURS = 1  # rows to either side that are read with it
_NOISE = 0.0005  # slopes well below this share of the image's range are not amplified
FEATURES = (2 * _CONTEXT + 1) * (2 * _NEIGHBOURS + 1)


@dataclass(frozen=True)
class Level:
    step: float  # between samples of a profile, in the model's units
    stride: int  # marks from one profile to the next

    @property
    def marks(self) -> np.ndarray:
        return np.arange(self.stride // 2, MARKS, self.stride)


LEVELS = (Level(5.0, 4), Level(2.2, 2), Level(1.0, 1))


@dataclass(frozen=True, eq=False)
class Strip:
    normals: Complex  # (rows,)
    step: float  # between samples, in the plane
    texture: Floats  # (rows, samples) slopes, which change sign with the image's polarity
    inside: np.ndarray  # (rows, offsets): whether the candidate lies on the image


def smooth(values: np.ndarray, width: float, closed: bool) -> np.ndarray:
    """Along the outline, by a Gaussian `width` entries wide."""
    return ndimage.gaussian_filter1d(values, width, axis=0, mode="wrap" if closed else "nearest")


def along_outline(marks: int, sharing: float, closed: bool) -> Array:
    """An expert's blend: one source for all marks, and more for those `sharing` of it apart."""
    knots = smooth(np.eye(marks), sharing * marks, closed)[:, :: max(int(sharing * marks), 1)]
    return np.c_[np.ones(marks), 2 * knots / knots.sum(1, keepdims=True)]


def normals(marks: Complex, closed: bool, width: float = 1.5) -> Complex:
    tangents = np.roll(marks, -1) - np.roll(marks, 1) if closed else np.gradient(marks)
    return 1j * np.exp(1j * np.angle(smooth(tangents, width, closed)))


def read_strip(
    pyramid: Pyramid, marks: Complex, mirrored: bool, closed: bool, unit: float, level: Level
) -> Strip:
    across = normals(marks, closed, 1 + level.stride / 2)[level.marks]
    step = level.step * unit
    samples = np.arange(-REACH - _CONTEXT - 0.5, REACH + _CONTEXT + 1) * step
    lanes = np.array([-0.25j, 0.25j]) * (level.stride * unit * LENGTH / MARKS)
    centres = marks[level.marks, None]
    points = reflect(centres + across[:, None] * (samples + lanes[:, None, None]), mirrored)
    grey = pyramid.sample(points, step).mean(0)
    slope = np.diff(grey, axis=1)
    slope -= np.median(slope, 1, keepdims=True)  # a ramp of soft tissue would drown a faint edge
    mode = "wrap" if closed else "nearest"
    nearby = ndimage.uniform_filter1d(np.abs(slope).mean(1), 5, mode=mode)[:, None] + _NOISE
    slope /= nearby
    slope /= np.sqrt(1 + np.abs(slope))
    candidates = reflect(centres + across[:, None] * (OFFSETS * step), mirrored)
    return Strip(across, step, slope, pyramid.margin(candidates) > 0)


def patches(texture: Floats, closed: bool) -> Floats:
    """(rows, 1, offsets, features): what is read around each candidate."""
    rows = np.arange(len(texture))[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)
    near = texture.take(rows, axis=0, mode="wrap" if closed else "clip").transpose(0, 2, 1)
    flat = np.ascontiguousarray(near).reshape(len(texture), -1)
    windows = sliding_window_view(flat, FEATURES, axis=1)
    return np.ascontiguousarray(windows[:, None, :: rows.shape[1]])
