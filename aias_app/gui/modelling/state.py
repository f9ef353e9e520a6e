"""One moment of a model, with all that the panels draw already worked out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.model.evaluation import HeldOut, LeaveOneOut
from aias_app.model.joint_search import JointSnapshot
from aias_app.model.placement import Coverage, coverage
from aias_app.model.result import Result
from aias_app.model.scored import Scored
from aias_app.model.shape_model import ShapeModel

# With more curves than this, leaving each out would take longer than the search's own step.
MOST_LEFT_OUT_LIVE = 64
_MOST_CHOSEN = 12


@dataclass(frozen=True, eq=False)
class ModelState:
    model: ShapeModel
    scored: Scored | None = None  # a model from a file may have no curves to score
    dl: float | None = None  # none of a model from a file
    coverage: Coverage | None = None
    left_out: LeaveOneOut | None = None

    @classmethod
    def of_result(cls, result: Result) -> "ModelState":
        figures = result.dl, result.coverage, result.leave_one_out
        return cls(result.model, result.scored, *figures)

    @classmethod
    def of_snapshot(
        cls, snapshot: JointSnapshot, like: ShapeModel | None = None
    ) -> "ModelState | None":
        """With modes that point the way of those of `like`, so that a replay does not flicker.

        None if the structures' searches have too few specimens in common.
        """
        (searched, found), settings = snapshot.searched(), snapshot.settings
        if len(searched) < FEWEST_CURVES:
            return None
        positions, topology = searched.mark_positions(found), searched.topology
        shapes = searched.shapes(positions)
        model = ShapeModel.fit(shapes, topology, settings.alignment, settings.each_alone)
        model = _turned(model, like) if like else model
        return cls(
            model,
            Scored.of(searched, model, positions, shapes),
            snapshot.dl,
            coverage(positions, topology, settings.free_ends),
            HeldOut(model.align(shapes)).leave_one_out()
            if len(searched) <= MOST_LEFT_OUT_LIVE
            else None,
        )

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.scored.names if self.scored else ())}

    def sample(self, most: int, chosen: Collection[str] = ()) -> NDArray[np.intp]:
        """The rows to draw: the same seeded sample each time, with the chosen curves in it."""
        count = len(self.row_of)
        if count <= most:
            return np.arange(count)
        drawn = np.random.default_rng(0).choice(count, most, replace=False)
        wanted = [self.row_of[name] for name in list(chosen)[:_MOST_CHOSEN] if name in self.row_of]
        absent = np.setdiff1d(wanted, drawn).astype(int)
        spare = np.flatnonzero(~np.isin(drawn, wanted))
        order = np.argsort(drawn)
        drawn[spare[: len(absent)]] = absent[: len(spare)]
        return drawn[order]


def _turned(model: ShapeModel, like: ShapeModel) -> ShapeModel:
    both = min(len(model.modes), len(like.modes))
    modes = model.modes.copy()
    modes[:both][(modes[:both] * like.modes[:both]).sum((1, 2)) < 0] *= -1
    return replace(model, modes=modes)
