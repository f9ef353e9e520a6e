"""What the edge search learns of one outline."""

from dataclasses import dataclass

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.expert import Expert
from aias_app.imaging.autotrace.prior import Prior


@dataclass(frozen=True, eq=False)
class EdgeModel:
    prior: Prior
    experts: tuple[Expert, ...]  # one for each of LEVELS
    template: Complex
    closed: bool
    sizes: Array  # the least and the greatest unit in training, over the size of its image
    end_margins: Array  # (2,) units from each end to the image's border; -1 if it lay anywhere
    rounds_bends: bool = True  # see `Fitter.rounded`; not in version 1
