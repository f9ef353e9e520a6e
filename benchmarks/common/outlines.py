"""Reading sets of reference outlines, and measuring against them."""

import numpy as np

from aias_app import read_curves
from aias_app.curves.polyline import project, resample


def read_set(folder, closed=False):
    """Its curves/, with the landmarks of its landmarks.csv if it has one."""
    key = folder / "landmarks.csv"
    return read_curves(folder / "curves", closed=closed, landmarks=key if key.exists() else None)


def distance(first, second, closed=False, rows=(-np.inf, np.inf)):
    """The symmetric mean from point to curve, over the parts of both that lie between two rows."""
    means = []
    for one, other in ((first, second), (second, first)):
        points = resample(one, 500, closed)
        points = points[(points[:, 1] >= rows[0]) & (points[:, 1] <= rows[1])]
        means.append(project(other, points, closed)[1].mean() if len(points) else np.inf)
    return float(np.mean(means))
