"""Specimens with their marks and their places in a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Mask
from aias_app.model.findings import Finding
from aias_app.model.shape_model import ShapeModel
from aias_app.model.specimen_set import SpecimenSet


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows follow the specimens as they were given. The marks of a lacking part are NaN."""

    specimen_set: SpecimenSet
    model: ShapeModel
    positions: Array  # (m, n) of the marks, as fractions of their curves' lengths
    shapes: Complex  # (m, n) marks in the coordinates of the analysis
    scores: Array  # (m, k) in standard deviations
    residuals: Array  # (m,) in % of the mean's size
    poor_fits: Mask
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of(
        cls, specimens: SpecimenSet, model: ShapeModel, positions: Array, shapes: Complex
    ) -> "Scored":
        """With no fit judged poor."""
        explained = model.explain(model.align(shapes), specimens.seen)
        return cls(
            specimens, model, positions, shapes, *explained, np.zeros(len(shapes), dtype=bool)
        )

    @property
    def specimens(self) -> Sequence[Configuration]:
        return self.specimen_set.specimens

    @property
    def names(self) -> list[str]:
        return self.specimen_set.names

    @property
    def marks(self) -> Array:
        """(m, n, 2), in each specimen's own coordinates."""
        return self.specimen_set.in_own_coordinates(self.shapes)

    def as_marked(self) -> list[Configuration]:
        """The specimens with only the model's parts, and with the marks for each curve's points."""
        topology, marked = self.model.topology, []
        for specimen, marks in zip(self.specimens, self.marks, strict=True):
            curves = {
                part.name: replace(curve, points=marks[own], landmarks={})
                for part, own in topology
                if (curve := specimen.curves.get(part.name))
            }
            points = {name: at for name, at in specimen.points.items() if name in topology.slices}
            marked.append(replace(specimen, curves=curves, points=points))
        return marked

    @cached_property
    def sizes(self) -> Array:
        """The RMS distance of each specimen's marks from their centroid, in its own unit."""
        return self.model.sizes(self.shapes)
