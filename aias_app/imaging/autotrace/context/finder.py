"""Find a specimen by its context: locate it, view it closely, fit it, and finish on the edges."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.imaging.autotrace.context.finishing import Finish
from aias_app.imaging.autotrace.context.fitting import Fitter
from aias_app.imaging.autotrace.context.locator import Pose, whole_image
from aias_app.imaging.autotrace.context.model import Context
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.context.views import Grey, View, Window, look
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.estimate import Estimate
from aias_app.imaging.autotrace.pyramid import Pyramid, reflect
from aias_app.imaging.autotrace.shapes import Shapes

# Resemblances, as shares of the usual: from which a specimen counts as found; needs no rival tried;
# and needs the image tried no other way up.
_FOUND, _PLAIN, _SURE = 0.5, 0.7, 0.8
_TURNS = np.radians(np.arange(-48, 49, 8))
_ASLANT = complex(np.exp(0.25j * np.pi))
_SIZES = 1.5  # times beyond those of training
# Shares of the best pose's score from which another is tried.
_AS_GOOD, _RIVAL, _FURTHER = 0.93, 0.8, 0.5
_HOPELESS, _CLEAR = 0.3, 0.65  # scores of the best pose, as shares of the usual resemblance
_LOOKS = 3  # at most, each at the pose that the last one gave
_REPOSED, _MOVED = 0.16, 2.0  # the change in size and turn, or the cells, worth another look
_CRAMPED, _CRAMPED_SHARE = 1.2, 0.3  # cells from the border, and the share of those that then is
_FEWEST_PIXELS = 16


@dataclass(frozen=True, eq=False)
class _Candidate:
    pyramid: Pyramid
    fitter: Fitter
    marks: Complex
    resemblance: float
    familiarity: float

    @property
    def mirrored(self) -> bool:
        return self.fitter.view.window.mirrored


class ContextFinder:
    def __init__(
        self,
        shapes: Shapes,
        context: Context,
        edges: Mapping[str, EdgeModel],
        networks: Networks,
        pyramid: Pyramid,
    ) -> None:
        self._shapes, self._context, self._edges, self._networks = shapes, context, edges, networks
        self._pyramid = pyramid if context.polarity > 0 else pyramid.negative()

    def find(self, count: int, paired: bool) -> list[Estimate]:
        """Up to `count` specimens; if `paired`, one of each side."""
        if min(self._pyramid.width, self._pyramid.height) < _FEWEST_PIXELS:
            return []
        tried: list[_Candidate] = []
        best, usual = 0.0, self._context.calibration.resemblance
        for pyramid, poses in self._ever_wider(count):
            if poses[0].score < max(best, _HOPELESS * usual):
                continue
            best = poses[0].score
            for pose in poses:
                marks = pose.factor * self._shapes.whole.mean + pose.shift
                known = _chosen(tried, count, paired, _PLAIN)
                if _worth_a_look(pose, poses[0], marks, known, count, paired):
                    tried.append(self._candidate(pyramid, marks, pose.mirrored))
            if _chosen(tried, count, paired, _PLAIN if best > _CLEAR * usual else _SURE):
                break
        return [self._finish(each) for each in _chosen(tried, count, paired, _FOUND)]

    def settle(self, marks: Complex, mirrored: bool) -> Estimate:
        return self._finish(self._candidate(self._pyramid, marks, mirrored))

    def _ever_wider(self, count: int) -> Iterator[tuple[Pyramid, list[Pose]]]:
        """The image as in training comes first. Then its negative, turned, or more finely."""
        plain, locator = self._pyramid, self._context.locator
        low, high = locator.sizes * plain.size * [1 / _SIZES, _SIZES]
        for pyramid, turn, zoom in (
            (plain, 1, 1),
            (plain.negative(), 1, 1),
            (plain, _ASLANT, 1),
            (plain, 1 / _ASLANT, 1),
            (plain, -1, 1),
            (plain, 1j, 1),
            (plain, -1j, 1),
            (plain, 1, 2),
            (plain, 1, 0.5),
            (plain, _ASLANT, 2),
            (plain, 1 / _ASLANT, 2),
        ):
            view = self._look(
                pyramid, whole_image(pyramid, min(round(locator.cells * zoom**2), 1600), turn)
            )
            sizes = np.geomspace(low, high, 1 + math.ceil(math.log(high / low) / 0.1)) / zoom
            factors = np.outer(sizes, np.exp(1j * _TURNS)).astype(complex).ravel()
            yield (
                pyramid,
                locator.poses(view, plain.extent, self._shapes.whole.mean, factors, count + 1),
            )

    def _candidate(self, pyramid: Pyramid, marks: Complex, mirrored: bool) -> _Candidate:
        context, shapes = self._context, self._shapes
        appearance = context.appearance
        for _ in range(_LOOKS):
            window = appearance.window.posed(*shapes.whole.pose(marks), mirrored)
            view = self._look(pyramid, window)
            fitter = Fitter(shapes.topology, shapes.whole, appearance, view, pyramid.extent)
            marks = fitter.rough()
            resemblance = fitter.resemblance(marks) / context.calibration.resemblance
            familiarity = context.locator.habit.familiarity(marks.mean(), mirrored, pyramid.extent)
            candidate = _Candidate(pyramid, fitter, marks, resemblance, float(familiarity))
            shading = Grey.of(pyramid, window).shading(marks[appearance.knots.marks])
            wanted = appearance.window.posed(*shapes.whole.pose(marks), mirrored)
            if candidate.resemblance < 0.5 * _FOUND:
                break
            if np.vdot(shading, context.shading) < 0:
                pyramid = pyramid.negative()
            elif _serves(window, wanted, marks):
                break
        return candidate

    def _finish(self, candidate: _Candidate) -> Estimate:
        pyramid, calibration = candidate.pyramid, self._context.calibration

        def close_up(name: str, marks: Complex) -> View:
            window = self._context.appearance.close_ups[name]
            pose = self._shapes.structures[name].pose(marks)
            return self._look(pyramid, window.posed(*pose, candidate.mirrored))

        finish = Finish(candidate.fitter, candidate.marks, close_up)
        marks, spreads = finish.released(self._edges, pyramid, calibration.freedom)
        alike = float(np.interp(candidate.resemblance, (0, _FOUND, _SURE), (0, 0.3, 1)))
        confidence, inverted = (
            alike * calibration.confidence(spreads),
            pyramid.polarity != self._pyramid.polarity,
        )
        return Estimate(marks, candidate.mirrored, inverted, confidence, calibration.doubt(spreads))

    def _look(self, pyramid: Pyramid, window: Window) -> View:
        return self._context.basis.reduce(look(self._networks, pyramid, window))


def _serves(window: Window, wanted: Window, marks: Complex) -> bool:
    """Marks at a view's border may have been stopped by it, so then it must be all but exact."""
    share = 1 if window.margin(marks).min() > _CRAMPED else _CRAMPED_SHARE
    moved = abs((wanted.centre - window.centre) / window.cell)
    return abs(wanted.cell / window.cell - 1) < share * _REPOSED and moved < share * _MOVED


def _worth_a_look(
    pose: Pose, best: Pose, marks: Complex, known: list[_Candidate], count: int, paired: bool
) -> bool:
    """When these specimens are known already."""
    taken = any(_coincide(each, marks, pose.mirrored) for each in known)
    if count > 1:
        taken |= paired and any(each.mirrored == pose.mirrored for each in known)
        return len(known) < count and not taken and pose.score > _FURTHER * best.score
    if taken:  # the locator can hardly tell the sides of some shapes apart
        return pose.mirrored != known[0].mirrored and pose.score > _AS_GOOD * best.score
    return pose.merit > _AS_GOOD * best.merit if known else pose.score > _RIVAL * best.score


def _chosen(tried: list[_Candidate], count: int, paired: bool, least: float) -> list[_Candidate]:
    """Resemblance alone says what lies in a place. Habit helps to choose between places."""
    apart: list[_Candidate] = []
    for each in sorted(tried, key=lambda each: -each.resemblance):
        taken = any(_coincide(other, each.marks, each.mirrored) for other in apart)
        if not taken and each.resemblance >= least:
            apart.append(each)
    chosen: list[_Candidate] = []
    for each in sorted(apart, key=lambda each: -each.resemblance * each.familiarity):
        if not (paired and any(each.mirrored == other.mirrored for other in chosen)):
            chosen.append(each)
    return chosen[:count]


def _coincide(found: _Candidate, marks: Complex, mirrored: bool) -> bool:
    """Whether these marks lie where that specimen does."""
    gap = reflect(marks, mirrored).mean() - reflect(found.marks, found.mirrored).mean()
    return abs(gap) < 0.5 * found.marks.std()
