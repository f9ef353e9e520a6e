"""Find a specimen by its edges alone: first its clearest structure, and from there the others."""

from collections.abc import Mapping

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.imaging.autotrace.edges.confidence import doubt
from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.search import EdgeSearch, Finish
from aias_app.imaging.autotrace.estimate import Estimate
from aias_app.imaging.autotrace.prior import similarity
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.shapes import Shapes


class EdgeFinder:
    def __init__(self, shapes: Shapes, edges: Mapping[str, EdgeModel], pyramid: Pyramid) -> None:
        self._shapes, self._edges, self._pyramid = shapes, edges, pyramid
        self._searches = {name: EdgeSearch(model, pyramid) for name, model in edges.items()}

    def find(self, count: int, paired: bool) -> list[Estimate]:
        """One specimen, or two if they are `paired`."""
        found = {name: search.find(paired) for name, search in self._searches.items()}
        name = max(found, key=lambda name: sum(each.confidence for each in found[name]))
        return [self._completed({name: each}) for each in found[name][:count]]

    def settle(self, marks: Complex, mirrored: bool) -> Estimate:
        name = next(iter(self._searches))
        start = Trial(marks[self._shapes.topology.slices[name]], mirrored)
        return self._completed({name: self._searches[name].settle(start)})

    def _completed(self, finished: dict[str, Finish]) -> Estimate:
        """Free points have no edge: they lie where the structures suggest, in full doubt."""
        slices, first = self._shapes.topology.slices, next(iter(finished.values())).trial
        for name, search in self._searches.items():
            if name not in finished:
                start = Trial(self._likeliest(finished)[slices[name]], first.mirrored)
                finished[name] = search.settle(start)
        marks = self._likeliest(finished)
        doubts = np.ones(len(marks))
        for name, each in finished.items():
            marks[slices[name]] = each.trial.marks
            doubts[slices[name]] = doubt(Fitter(self._edges[name], self._pyramid), each.trial)
        confidence = min(each.confidence for each in finished.values())
        return Estimate(marks, first.mirrored, first.polarity < 0, confidence, doubts)

    def _likeliest(self, finished: Mapping[str, Finish]) -> Complex:
        """All marks, given those of these structures."""
        prior, topology = self._shapes.whole, self._shapes.topology
        which = np.flatnonzero(topology.mask(finished))
        known = np.concatenate([finished[n].trial.marks for n in topology.names if n in finished])
        factor, shift = similarity(prior.mean[which], known, np.full(len(which), 1 / len(which)))
        marks, errors = factor * prior.mean + shift, np.full(len(which), 10 * abs(factor))
        axes = (np.full(len(which), way, complex) for way in (1, 1j))
        return prior.fit(
            marks, [(which, a, ((known - marks[which]) / a).real, errors) for a in axes]
        )
