"""The likeliest marks of the parts that a specimen lacks, given those that it has."""

from collections.abc import Sequence

import numpy as np

from aias_app.curves.alignment import Complex, as_vectors, centre, superimpose
from aias_app.curves.curve import Mask

FEWEST_MARKS = 3  # that have a shape, and not a pose alone
_ROUNDS = 6


def complete(
    shapes: Complex, mean: Complex, modes: Complex, groups: Sequence[Mask], alignment: str
) -> Complex:
    """(m, n) shapes that are NaN at the same marks, filled in and brought near the model's pose.

    The (k, n) modes are one standard deviation long. Each group of marks has a pose of its own.
    """
    posed = [seen for g in groups if (seen := g & ~np.isnan(shapes[0])).sum() >= FEWEST_MARKS]
    made = np.tile(mean, (len(shapes), 1))
    if not posed:
        return made
    seen = np.any(posed, axis=0)
    # Pose is solved for with the scores, or it would swallow the modes that resemble it.
    poses = np.vstack([_pose_directions(mean, marks, alignment) for marks in posed])
    design = as_vectors(np.vstack([modes, poses])[:, seen])
    # What the modes leave out varies at most as much as the last of them.
    noise = float(np.vdot(modes[-1], modes[-1]).real) if len(modes) else 0.0
    normal = design @ design.T + noise * np.diag(np.arange(len(design)) < len(modes))
    gain = np.linalg.lstsq(normal, design)[0][: len(modes)]
    placed = made.copy()
    for _ in range(_ROUNDS):
        for marks in posed:
            placed[:, marks] = superimpose(shapes[:, marks], made[:, marks], alignment)
        made = mean + as_vectors((placed - mean)[:, seen]) @ gain.T @ modes
    return np.where(seen, placed, made)


def _pose_directions(mean: Complex, marks: Mask, alignment: str) -> Complex:
    own = centre(mean[marks])
    own = own / np.abs(own).max()
    moves = [np.ones_like(own), np.full_like(own, 1j), 1j * own, own, own.conj(), 1j * own.conj()]
    count = {"rigid": 3, "similarity": 4, "affine": 6}[alignment]
    directions = np.zeros((count, len(mean)), dtype=complex)
    directions[:, marks] = moves[:count]
    return directions
