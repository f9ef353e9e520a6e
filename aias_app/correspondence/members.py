"""The curves that are searched together: of a large set a sample, and never a gross misfit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.curve_set import CurveSet
from aias_app.correspondence.methods import method_named
from aias_app.correspondence.orientation import Orientation
from aias_app.correspondence.screening import FEWEST_CURVES, misfits, sample
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Inspection, Standard
from aias_app.curves.curve import Curve


@dataclass(frozen=True, eq=False)
class Members:
    curves: CurveSet  # by name
    orientation: Orientation

    @classmethod
    def among(cls, curves: Sequence[Curve], settings: Settings) -> "Members":
        method = method_named(settings.method)
        chosen = CurveSet.of(sample(curves, method.most_curves), method.affine)
        orientation = chosen.orient()
        odd = misfits(orientation) | (orientation.other_side & (not method.affine))
        if not settings.keep_misfits and odd.any() and (~odd).sum() >= FEWEST_CURVES:
            kept = [curve for curve, out in zip(chosen.items, odd, strict=True) if not out]
            chosen = CurveSet.of(kept, method.affine)
            orientation = chosen.orient()
        return cls(chosen, orientation)

    @property
    def names(self) -> list[str]:
        return [curve.name for curve in self.curves.items]

    def inspect(self, curves: Sequence[Curve]) -> Inspection:
        """Hold curves against the members' mean. Those that are members were already."""
        standard, rows = Standard.around(self.orientation), {n: k for k, n in enumerate(self.names)}
        found = [standard.judge(self.orientation)]
        if others := [curve for curve in curves if curve.name not in rows]:
            found.append(standard.inspect(others, self.curves.affine))
            rows |= {curve.name: row for row, curve in enumerate(others, len(rows))}
        return Inspection(*np.hstack(found)[:, [rows[curve.name] for curve in curves]])
