"""What suits a study, and what its spreads mean: from searching films that were left out."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import ndtr

from aias_app.curves import polyline
from aias_app.curves.alignment import Complex, as_points
from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.context.finishing import Finish
from aias_app.imaging.autotrace.context.fitting import Fitter
from aias_app.imaging.autotrace.context.library import Views
from aias_app.imaging.autotrace.context.model import Appearance, Calibration, log_excess
from aias_app.imaging.autotrace.context.plan import WHOLE
from aias_app.imaging.autotrace.context.training import TemplateTrainer
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.marking import Marked
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.shapes import Shapes

_FILMS = 8  # that are left out in turn
_LEAST_NOISE = 0.03  # in the logarithm of one specimen's error
_SCATTER, _SCATTER_WEIGHT = 0.4, 4  # what is assumed before any film, and as how many that counts
_UNSURE = 0.93  # the quantile of the spreads from which a mark is in doubt
# A sole film cannot be left out, and matches itself better than any other will.
_ALONE_RESEMBLANCE, _ALONE_SPREAD = 0.6, 1.5


def calibrate(
    trainer: TemplateTrainer,
    shapes: Shapes,
    specimens: Sequence[tuple[Marked, Views]],
    edges: Mapping[str, EdgeModel],
    image_of: Callable[[Marked], Pyramid],
) -> Calibration:
    def trial(marked: Marked, views: Views, appearance: Appearance) -> tuple[float, Array, Array]:
        seen = {name: own[0].typed(np.float32) for name, own in views.close.items()}
        fitter = Fitter(topology, shapes.whole, appearance, seen[WHOLE], views.extent)
        rough = fitter.rough()
        finish, pyramid = Finish(fitter, rough, lambda name, _: seen[name]), image_of(marked)
        fits = [finish.released(edges, pyramid, dict.fromkeys(edges, each)) for each in (0, 1)]
        errors = [_errors(topology, marks, marked.marks) for marks, _ in fits]
        return fitter.resemblance(rough), np.array([own for _, own in fits]), np.array(errors)

    topology, trials = shapes.topology, []
    films = list(dict.fromkeys(marked.example.film for marked, _ in specimens))
    alone = len(films) == 1
    for chosen in np.array_split(np.arange(len(films)), min(_FILMS, len(films))):
        own = [each for each in specimens if each[0].example.film == films[chosen[-1]]]
        appearance = trainer.appearance(without=() if alone else own)
        trials += [trial(*each, appearance) for each in own]
    resemblances, spreads, errors = map(np.array, zip(*trials, strict=True))
    freedom = np.full(errors.shape[2], 0.5) if alone else _freedom(errors)
    errors = _between(errors, freedom)
    groups = filter(None, [*([part.name] for part in topology.structures), topology.points])
    usual, both, spreads = np.empty(topology.count), spreads, spreads[:, 0].copy()
    for mask, share in zip(map(topology.mask, groups), freedom, strict=True):
        spreads[:, mask] = _between(both[..., mask], share)
        usual[mask] = np.median(spreads[:, mask].mean(1)) * (_ALONE_SPREAD if alone else 1)
    foretold = np.array([log_excess(each / usual) for each in spreads])
    found = np.log(np.mean(errors / np.median(errors, 0), 1))
    misses = found - foretold - np.mean(found - foretold)
    variance = (misses @ misses + _SCATTER_WEIGHT * _SCATTER**2) / (
        len(misses) - 1 + _SCATTER_WEIGHT
    )
    return Calibration(
        resemblance=max(float(np.median(resemblances)) * (_ALONE_RESEMBLANCE if alone else 1), 0.1),
        freedom=dict(zip(shapes.structures, freedom.tolist(), strict=False)),
        spreads=usual,
        unsure=max(float(np.quantile(spreads / usual, _UNSURE)), 1.5),
        scatter=float(np.sqrt(variance)),
    )


def _freedom(errors: Array) -> Array:
    """For each part, the chance that all freedom does better than none, by (trials, 2, parts).

    Some people trace every notch of an edge, and others a smooth line along it.
    """
    gains = np.log(errors[:, 0] / errors[:, 1])
    return ndtr(gains.mean(0) * np.sqrt(len(gains)) / (gains.std(0) + _LEAST_NOISE))


def _between(values: Array, freedom: Array | float) -> Array:
    """From (trials, 2, ...) values with no freedom and with all."""
    return values[:, 0] ** (1 - freedom) * values[:, 1] ** freedom


def _errors(topology: Topology, found: Complex, true: Complex) -> Array:
    """The mean distance of each structure from its true outline, and of all the free points."""
    errors = [
        polyline.project(as_points(true[own]), as_points(found[own][::4]), part.closed)[1].mean()
        for part, own in topology
        if part.kind != "point"
    ]
    if topology.points:
        errors.append(np.abs(found - true)[topology.mask(topology.points)].mean())
    return np.array(errors) / true.std() + 1e-6
