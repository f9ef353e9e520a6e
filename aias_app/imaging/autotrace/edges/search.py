"""Find the outline in an image: with no start, or from a dropped shape."""

import cmath
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.edges.confidence import FOUND, SURE, confidence
from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.multistart import best_fit
from aias_app.imaging.autotrace.edges.template import Guess, locate
from aias_app.imaging.autotrace.pyramid import Pyramid, reflect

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
class Finish:
    """An outline that has come to rest."""

    trial: Trial
    confidence: float


class EdgeSearch:
    """One model on one image."""

    def __init__(self, model: EdgeModel, pyramid: Pyramid) -> None:
        self._model, self._prior, self._pyramid = model, model.prior, pyramid
        self._fitter = Fitter(model, pyramid)
        self._radius = float(np.abs(self._prior.mean).max())

    def find(self, paired: bool) -> list[Finish]:
        """The outline, then its twin of the other side if `paired`. Empty if not found."""
        attempts = []
        for guesses in self._ever_wider():
            trial = best_fit(self._fitter, map(self._start, guesses))
            attempts.append((self._finish(trial), trial))
            if attempts[-1][0].confidence >= SURE:
                break
        if not any(finish.confidence >= FOUND for finish, _ in attempts):
            return []
        finish, trial = max(attempts, key=lambda attempt: attempt[0].confidence)
        return [finish, *(self._twin(trial) if paired else ())]

    def settle(self, start: Trial) -> Finish:
        """On the outline near this start."""
        factor, centre = self._prior.pose(start.marks)
        nearby = (
            self._start(guess)
            for guess in self._around(factor, _NEARBY_SIZES, _NEARBY_TURNS)
            if guess.mirrored == start.mirrored
            and abs(reflect(guess.centre, start.mirrored) - centre)
            < 0.5 * self._radius * abs(factor)
        )
        return self._finish(best_fit(self._fitter, chain([start], nearby)))

    def _ever_wider(self) -> Iterator[list[Guess]]:
        """Poses like those in training come first: they are few, and nearly always right."""
        pyramid, across = self._pyramid, 2 * self._radius
        if min(pyramid.width, pyramid.height) < _FEWEST_PIXELS:
            return
        low, high = self._model.sizes * pyramid.size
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
        return _ranked(locate(self._model.template, self._pyramid, units, turns))

    def _twin(self, first: Trial) -> Iterable[Finish]:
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
            trial = best_fit(self._fitter, starts)
            fit = self._finish(trial)
            if beside(trial.marks) and trial.polarity == first.polarity and fit.confidence >= FOUND:
                yield fit

    def _start(self, guess: Guess) -> Trial:
        marks = guess.factor * self._prior.mean + reflect(guess.centre, guess.mirrored)
        return Trial(marks, guess.mirrored)

    def _finish(self, trial: Trial) -> Finish:
        trial = self._fitter.release(trial)
        if self._model.rounds_bends:
            trial = self._fitter.rounded(trial)
        return Finish(trial, confidence(self._fitter, trial))


def _ranked(guesses: Iterable[Guess]) -> list[Guess]:
    return sorted(guesses, key=lambda guess: -guess.score)


def _ladder(low: float, high: float, ratio: float = 0.1) -> Array:
    return np.geomspace(low, high, 1 + math.ceil(abs(math.log(high / low)) / ratio))
