"""The correspondence of each structure, and the one model that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from aias_app.correspondence.mdl import description_length
from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import Complex
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Mask
from aias_app.curves.topology import Topology
from aias_app.model import sides
from aias_app.model.evaluation import HeldOut, LeaveOneOut
from aias_app.model.findings import Finding, about, merged
from aias_app.model.frozen import FrozenModel
from aias_app.model.joint_search import JointSnapshot
from aias_app.model.placement import Coverage, coverage
from aias_app.model.scored import Scored
from aias_app.model.shape_model import ShapeModel
from aias_app.model.specimen_set import SpecimenSet
from aias_app.model.structure import StructureResult
from aias_app.threads import one_blas_thread

# A poor fit leaves this many times the median specimen's residual, and at least this one, in %.
_POOR_RATIO, _POOR_RESIDUAL = 3.0, 1.0
_FEWEST_JUDGED = 8  # among fewer specimens, each is odd


@dataclass(frozen=True, eq=False)
class Result:
    """Rows follow `specimens`. Each figure is worked out when it is first asked for."""

    specimen_set: SpecimenSet
    settings: Settings
    positions: Sequence[Array]  # for each structure, as in `StructureResult`
    steps: Array | Sequence[JointSnapshot] = ()  # of the search, or the `history` kept of them
    converged: bool = True

    @property
    def specimens(self) -> Sequence[Configuration]:
        return self.specimen_set.specimens

    @property
    def names(self) -> list[str]:
        return self.specimen_set.names

    @property
    def topology(self) -> Topology:
        return self.specimen_set.topology

    @cached_property
    def history(self) -> Array:
        """(steps, 3) seconds, description length and μ. Free points alone take no step."""
        if isinstance(self.steps, np.ndarray):
            return self.steps
        with one_blas_thread():
            figures = [(each.seconds, each.dl, each.mu) for each in self.steps if each.structures]
        return np.reshape(figures, (-1, 3))

    @property
    def seconds(self) -> float:
        if not len(self.steps):
            return 0.0
        return float(
            self.steps[-1, 0] if isinstance(self.steps, np.ndarray) else self.steps[-1].seconds
        )

    @cached_property
    def structures(self) -> dict[str, StructureResult]:
        live = not isinstance(self.steps, np.ndarray) and self.steps
        searched = [each.members for each in live[-1].structures] if live else repeat(None)
        return {
            part.name: StructureResult(
                self.specimen_set.curves(part.name), self.settings, own, members
            )
            for part, own, members in zip(
                self.topology.structures, self.positions, searched, strict=False
            )
        }

    @property
    def mark_positions(self) -> Array:
        """(m, n) fractions of their curves' lengths. NaN at free points and lacking parts."""
        return self.specimen_set.mark_positions(self.positions)

    @cached_property
    def shapes(self) -> Complex:
        """(m, n) marks in the coordinates of the analysis."""
        return self.specimen_set.shapes(self.mark_positions)

    @property
    def marks(self) -> Array:
        """(m, n, 2), in each specimen's own coordinates."""
        return self.specimen_set.in_own_coordinates(self.shapes)

    @property
    def scores(self) -> Array:
        """(m, k), in standard deviations."""
        return self._explained[0]

    @property
    def sizes(self) -> Array:
        return self.scored.sizes

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.scored.findings

    @property
    def described(self) -> list[tuple[Mask, slice]]:
        """The rows and marks whose description lengths add up: each structure's, or else all."""
        held, topology = self.specimen_set, self.topology
        each = [(held.having(p.name), topology.slices[p.name]) for p in topology.structures]
        return each or [(held.whole, slice(None))]

    @cached_property
    def dl(self) -> float:
        return sum(description_length(self.shapes[rows, marks]) for rows, marks in self.described)

    @cached_property
    def coverage(self) -> Coverage:
        return coverage(self.mark_positions, self.topology, self.settings.free_ends)

    @cached_property
    def included(self) -> Mask:
        """The specimens that shape the model: those with every part, and with none that is odd."""
        whole = self.specimen_set.whole
        usual = whole & ~np.any([*self._odd.values(), self._wrong_side], axis=0)
        return whole if self.settings.keep_misfits or usual.sum() < FEWEST_CURVES else usual

    @cached_property
    def model(self) -> ShapeModel:
        shapes, settings = _rows(self.shapes, self.included), self.settings
        return ShapeModel.fit(shapes, self.topology, settings.alignment, settings.each_alone)

    @cached_property
    def aligned(self) -> Array:
        """(m, n, 2) marks in the model's pose. A lacking part has its likeliest marks."""
        return self.model.align(self.shapes)

    @cached_property
    def held_out(self) -> HeldOut:
        """Of the included specimens. Each still helped to shape the correspondence."""
        return HeldOut(_rows(self.aligned, self.included))

    @cached_property
    def leave_one_out(self) -> LeaveOneOut:
        return self.held_out.leave_one_out()

    @cached_property
    def frozen(self) -> FrozenModel:
        matchers = {name: each.matcher() for name, each in self.structures.items()}
        unit, count = self.specimens[int(self.included.argmax())].unit, int(self.included.sum())
        shown = {each.shows for each in self.specimens} - {None}
        side = shown.pop() if len(shown) == 1 else None
        return FrozenModel(self.model, self.settings, matchers, unit, self._limit, count, side)

    @cached_property
    def scored(self) -> Scored:
        scores, residuals = self._explained
        judged = len(scores) >= _FEWEST_JUDGED
        poor = self.specimen_set.whole | self._wrong_side | ((residuals > self._limit) & judged)
        poor[self.included] = (self._held_out_residuals > self._limit) & judged
        marks = self.mark_positions, self.shapes
        return Scored(
            self.specimen_set, self.model, *marks, scores, residuals, poor, self._findings(poor)
        )

    @cached_property
    def _explained(self) -> tuple[Array, Array]:
        return self.model.explain(self.aligned, self.specimen_set.seen)

    @cached_property
    def _other_side(self) -> Mask:
        return sides.other_side(self.specimen_set, lambda name: self.structures[name].other_side)

    @property
    def _wrong_side(self) -> Mask:
        return self._other_side & (self.settings.alignment != "affine")

    @cached_property
    def _odd(self) -> dict[str, Mask]:
        """By structure, the specimens whose curve is very unlike the rest."""
        odd = {name: np.zeros(len(self.specimens), dtype=bool) for name in self.structures}
        for name, each in self.structures.items():
            odd[name][self.specimen_set.having(name)] = each.odd
        return odd

    @cached_property
    def _held_out_residuals(self) -> Array:
        """A model fits its own specimens too well to show the odd ones."""
        return self.model.percent(self.held_out.in_folds(len(self.model.modes)))

    @property
    def _limit(self) -> float:
        return max(_POOR_RATIO * float(np.median(self._held_out_residuals)), _POOR_RESIDUAL)

    def _findings(self, poor: Mask) -> tuple[Finding, ...]:
        held, names, same_side = self.specimen_set, self.names, ~self._other_side
        left_out = held.whole & ~self.included
        found = [*held.findings, *about("other side", names, ~same_side)]
        found += about("poor fit", names, poor & ~left_out & same_side)
        for name, each in self.structures.items():
            own = about("misfit", names, left_out & same_side & self._odd[name])
            own += each.findings(self.included[held.having(name)])
            found += [replace(f, parts=(name,) * (len(self.topology.parts) > 1)) for f in own]
        return merged(found)


def _rows(values: np.ndarray, which: Mask) -> np.ndarray:
    """Without a copy if all are meant, for those of a large set take hundreds of megabytes."""
    return values if which.all() else values[which]
