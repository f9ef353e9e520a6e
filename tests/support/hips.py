"""Synthetic right hips of a femur, a sourcil and a teardrop."""

from dataclasses import replace

import numpy as np

from aias_app.curves.alignment import as_complex, as_points
from aias_app.curves.synthetic.pelvis import hips_with_truth


def right_hips(count, seed=0):
    return [hip for hip, _ in hips_with_truth(count, seed) if hip.identity.side == "right"]


def without(hip, *parts):
    curves, points = (
        {name: part for name, part in own.items() if name not in parts}
        for own in (hip.curves, hip.points)
    )
    return replace(hip, curves=curves, points=points)


def abducted(hip, degrees):
    """With the femur turned about a point near the centre of its head."""
    femur, centre = hip.curves["femur"], as_complex(hip.curves["sourcil"].points).mean() + 26j
    turned = (as_complex(femur.points) - centre) * np.exp(1j * np.radians(degrees)) + centre
    return replace(hip, curves={**hip.curves, "femur": replace(femur, points=as_points(turned))})
