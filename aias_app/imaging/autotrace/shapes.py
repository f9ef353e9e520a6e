"""The shapes that a specimen may take, as a whole and in each structure."""

from collections.abc import Mapping
from dataclasses import dataclass

from aias_app.curves.alignment import Complex
from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.prior import Prior, learn_joint_prior, learn_prior


@dataclass(frozen=True, eq=False)
class Shapes:
    topology: Topology
    whole: Prior
    structures: Mapping[str, Prior]


def learn_shapes(marks: Complex, topology: Topology) -> Shapes:
    structures = {
        part.name: learn_prior(marks[:, own], part.closed)
        for part, own in topology
        if part.kind != "point"
    }
    if len(topology.parts) == 1:
        return Shapes(topology, structures[topology.names[0]], structures)
    return Shapes(topology, learn_joint_prior(marks, topology), structures)
