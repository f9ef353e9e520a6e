"""Find the outline in an image: with no start, from a dropped shape, or round pinned points."""

import cmath
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Point, Side, opposite
from aias_app.imaging.asm.adoption import adopt
from aias_app.imaging.asm.confidence import FOUND, SURE, confidence
from aias_app.imaging.asm.fitting import Fitter, Trial
from aias_app.imaging.asm.locator import Guess, locate
from aias_app.imaging.asm.prior import MARKS
from aias_app.imaging.asm.pyramid import Pyramid, reflect, to_pixels, to_plane
from aias_app.imaging.asm.race import race
from aias_app.imaging.asm.searcher import Searcher
from aias_app.imaging.image import Image

_NEARBY_TURNS = np.radians(np.arange(-21, 22, 6))
_ALL_TURNS = np.radians(np.arange(0, 360, 8))
_BETWEEN_TURNS = np.radians([-3, 0, 3])
_TWIN_TURNS = np.radians(np.arange(-30, 31, 6))
_CLOSER_LOOKS = 12
_NEARBY_SIZES = 1.3
_SMALLEST = 1 / 6  # of the image, from end to end of the outline
_LARGEST = 1.5
_FEWEST_PIXELS = 16


@dataclass(frozen=True, eq=False)
class Fit:
    marks: Array  # (MARKS, 2) in the image's pixels; some may lie off the image
    span: range  # the marks of the outline: an open one ends where it leaves the image
    mirrored: bool  # of the other side than the model
    side: Side | None  # if the model knows its own
    inverted: bool  # of the other polarity than most training images
    confidence: float

    @property
    def points(self) -> Array:
        return self.marks[self.span]


class Search:
    """One model on one image. Keep it while working on that image: it holds the pyramid."""

    def __init__(self, searcher: Searcher, image: Image) -> None:
        self.closed = searcher.closed
        self._searcher, self._prior, self._pyramid = searcher, searcher.prior, Pyramid(image)
        self._fitter = Fitter(searcher, self._pyramid)
        self._radius = float(np.abs(self._prior.mean).max())

    def find(self) -> list[Fit]:
        """The outline, then its twin of the other side if there is one. Empty if not found."""
        attempts = []
        for guesses in self._ever_wider():
            trial = race(self._fitter, map(self._start, guesses))
            attempts.append((self._finish(trial), trial))
            if attempts[-1][0].confidence >= SURE:
                break
        if not any(fit.confidence >= FOUND for fit, _ in attempts):
            return []
        fit, trial = max(attempts, key=lambda attempt: attempt[0].confidence)
        return [fit, *self._twin(trial)]

    def settle(self, marks: Array, mirrored: bool) -> list[Fit]:
        """Each step from dropped marks to the bone near them. Only the last has a confidence."""
        start = Trial(self._to_model(marks, mirrored), mirrored)
        factor, centre = self._prior.pose(start.marks)
        nearby = (
            self._start(guess)
            for guess in self._around(factor, _NEARBY_SIZES, _NEARBY_TURNS)
            if guess.mirrored == mirrored
            and abs(reflect(guess.centre, mirrored) - centre) < 0.5 * self._radius * abs(factor)
        )
        steps = [race(self._fitter, chain([start], nearby))]
        while steps[-1].earlier:
            steps.append(steps[-1].earlier)
        return [*map(self._fit, [start, *reversed(steps)]), self._finish(steps[0])]

    def adopt(self, points: Array) -> Fit:
        """Marks on an outline of this shape from any source, so that it can be refitted."""
        return self._fit(adopt(self._fitter, to_plane(points, self._pyramid.aspect)))

    def refit(self, fit: Fit, pins: Mapping[int, Point]) -> Fit:
        """Fit again, with the marks of these indices held exactly at these points."""
        placed = self._to_model(np.reshape(list(pins.values()), (-1, 2)), fit.mirrored)
        trial = Trial(
            self._to_model(fit.marks, fit.mirrored),
            fit.mirrored,
            -1 if fit.inverted else 1,
            dict(zip(pins, placed, strict=True)),
        )
        for depth in (0, 0, 1, 1, 1, 2, 2):
            trial = self._fitter.step(trial, depth)
        return self._finish(trial)

    def _ever_wider(self) -> Iterator[list[Guess]]:
        """Poses like those in training come first: they are few, and nearly always right."""
        pyramid, across = self._pyramid, 2 * self._radius
        if min(pyramid.width, pyramid.height) < _FEWEST_PIXELS:
            return
        low, high = self._searcher.sizes * pyramid.size
        yield self._locate(_ladder(low / _NEARBY_SIZES, high * _NEARBY_SIZES), _NEARBY_TURNS)
        smallest = max(_SMALLEST * pyramid.size, _FEWEST_PIXELS) / across
        largest = _LARGEST * max(pyramid.width, pyramid.height) / across
        rough = self._locate(_ladder(smallest, largest, 0.14), _ALL_TURNS)
        poses = list(dict.fromkeys(guess.factor for guess in rough))[:_CLOSER_LOOKS]
        finer = [guess for pose in poses for guess in self._around(pose, 1.05, _BETWEEN_TURNS)]
        yield _ranked(rough + finer)

    def _around(self, pose: complex, sizes: float, turns: Array) -> list[Guess]:
        return self._locate(
            _ladder(abs(pose) / sizes, abs(pose) * sizes), cmath.phase(pose) + turns
        )

    def _locate(self, units: Array, turns: Array) -> list[Guess]:
        return _ranked(locate(self._searcher.template, self._pyramid, units, turns))

    def _twin(self, first: Trial) -> Iterable[Fit]:
        """Paired bones are about one size, of opposite sides, and lie side by side."""
        factor, centre = self._prior.pose(first.marks)
        half_width = np.abs(self._prior.mean.real).max()

        def beside(marks: Complex) -> bool:
            other, place = self._prior.pose(marks)
            offset = (reflect(place, True) - centre) / factor
            alike = 1 / _NEARBY_SIZES < abs(other / factor) < _NEARBY_SIZES
            return alike and abs(offset.real) > max(1.5 * half_width, abs(offset.imag))

        # In its own frame the twin turns the same way if both lean, the other if the film does.
        guesses = self._around(factor, 1.1, _BETWEEN_TURNS)
        guesses = _ranked(guesses + self._around(factor.conjugate(), 1.1, _TWIN_TURNS))
        likely = (guess for guess in guesses if guess.score > 0.4 * guesses[0].score)
        starts = [self._start(guess) for guess in likely if guess.mirrored != first.mirrored]
        if starts := [start for start in starts if beside(start.marks)]:
            trial = race(self._fitter, starts)
            fit = self._finish(trial)
            if beside(trial.marks) and trial.polarity == first.polarity and fit.confidence >= FOUND:
                yield fit

    def _start(self, guess: Guess) -> Trial:
        marks = guess.factor * self._prior.mean + reflect(guess.centre, guess.mirrored)
        return Trial(marks, guess.mirrored)

    def _to_model(self, points: Array, mirrored: bool) -> Complex:
        return reflect(to_plane(points, self._pyramid.aspect), mirrored)

    def _finish(self, trial: Trial) -> Fit:
        trial = self._fitter.release(trial)
        return self._fit(trial, confidence(self._fitter, trial))

    def _fit(self, trial: Trial, confidence: float = 0.0) -> Fit:
        plane = reflect(trial.marks, trial.mirrored)
        marks, span = to_pixels(plane, self._pyramid.aspect), range(MARKS)
        kept = self._pyramid.margin(plane) >= 0
        kept[list(trial.pins)] = True
        if not self._searcher.closed and kept.sum() >= 3:
            span = range(kept.argmax(), MARKS - kept[::-1].argmax())
        side = self._searcher.side
        side = opposite(side) if side and trial.mirrored else side
        return Fit(marks, span, trial.mirrored, side, trial.polarity < 0, confidence)


def _ranked(guesses: Iterable[Guess]) -> list[Guess]:
    return sorted(guesses, key=lambda guess: -guess.score)


def _ladder(low: float, high: float, ratio: float = 0.1) -> Array:
    return np.geomspace(low, high, 1 + math.ceil(abs(math.log(high / low)) / ratio))
