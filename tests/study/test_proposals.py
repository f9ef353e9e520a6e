from dataclasses import replace

import numpy as np
import pytest

from aias_app import InputError, propose_landmarks, read_curves
from aias_app.correspondence.pins import landmark_positions
from aias_app.curves.synthetic.kinds import KINDS


def miss(curves, sources):
    """In % of length, on the curves that were given no landmarks."""
    rest, names = curves[sources:], list(curves[0].landmarks)
    proposed = propose_landmarks([*curves[:sources], *(replace(c, landmarks={}) for c in rest)])
    assert list(proposed) == [curve.name for curve in rest]
    placed = [replace(curve, landmarks=proposed[curve.name]) for curve in rest]
    misses = landmark_positions(placed, names) - landmark_positions(rest, names)
    return 100 * np.abs(misses - np.rint(misses) * curves[0].closed).mean()


@pytest.mark.parametrize("kind", ["hands", "fish"])
def test_proposals_find_the_same_place_whichever_way_a_curve_lies(kind):
    first, *_ = KINDS[kind](1, 0)
    backward = np.roll(first.points, 40 * first.closed, axis=0)[::-1]
    flipped = {name: (-x, y) for name, (x, y) in first.landmarks.items()}
    copies = [
        replace(first, name="backward", points=backward),
        replace(first, name="other side", points=first.points * (-1, 1), landmarks=flipped),
        *(replace(first, name=f"copy {k}") for k in range(3)),
    ]
    assert miss([first, *copies], 1) < 0.05


def test_a_placed_landmark_is_not_proposed():
    first, second, *rest = KINDS["hands"](4, 0)
    name, *others = first.landmarks
    second = replace(second, landmarks={name: second.landmarks[name]})
    assert list(propose_landmarks([first, second, *rest])[second.name]) == others
    with pytest.raises(InputError, match="no curve has a landmark"):
        propose_landmarks([replace(curve, landmarks={}) for curve in (first, *rest)])


def test_five_real_hands_place_the_landmarks_of_the_rest(shared):
    folder = shared / "data/curves/hands"
    assert miss(read_curves(folder / "curves", landmarks=folder / "landmarks.csv"), 5) < 0.25
