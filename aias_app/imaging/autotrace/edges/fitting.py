"""Move an outline that lies near the bone onto it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import softmax

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Mask
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.path import crossings
from aias_app.imaging.autotrace.edges.strip import (
    LEVELS,
    OFFSETS,
    REACH,
    Strip,
    patches,
    read_strip,
    smooth,
)
from aias_app.imaging.autotrace.prior import MARKS, Wish
from aias_app.imaging.autotrace.pyramid import Pyramid, reflect

_DOUBT = 0.02  # the chance that a profile misleads altogether
_NEAR = 5.0  # steps within which the outline is expected
_SLACK = 0.5  # steps by which it strays from one profile to the next
_FREE_NEAR, _FREE_SLACK = 4.0, 0.9  # the same, once the outline has left the model
_BORDER_REACH = 60.0  # units from which an end is drawn to the border
_ROUNDING = 6.0  # marks over which a second try is smoothed
_BETTER = 0.2  # support, by which it must be
_PIN_REACH = 5.0  # marks that follow a pin where the model and the image do not


@dataclass(frozen=True, eq=False)
class Trial:
    """An outline on its way, in the frame where it has the model's handedness."""

    marks: Complex
    mirrored: bool
    polarity: int = 1
    pins: Mapping[int, complex] = field(default_factory=dict)  # marks that a person has placed
    support: float = 0.0  # how well the image bore out the last move


@dataclass(frozen=True, eq=False)
class Fitter:
    model: EdgeModel
    pyramid: Pyramid

    def step(self, trial: Trial, depth: int) -> Trial:
        """Look along every profile of one level, and take the likeliest shape of the model."""
        strip, odds = self.look(trial, depth)
        moves, spread = self._path(trial, depth, strip, odds, _NEAR, _SLACK)
        rows = LEVELS[depth].marks
        errors = strip.step * (0.5 + spread) * np.where(strip.inside.any(1), 1, 10)
        wishes = [(rows, strip.normals, moves * strip.step, errors)]
        if self.model.end_margins.max() >= 0:
            wishes.append(self.to_border(trial, strip.step / LEVELS[depth].step, strip.step / 2))
        if trial.pins:
            which, gaps = _gaps(trial)
            across = strip.normals[which // LEVELS[depth].stride]
            # A person means the outline to pass here, but hardly which mark of it.
            for direction, error in ((across, 0.1), (1j * across, 1.5)):
                pull = (gaps / direction).real
                wishes.append((which, direction, pull, np.full(len(which), error * strip.step)))
        marks = self.model.prior.fit(trial.marks, wishes)
        moved = ((marks - trial.marks)[rows] / strip.normals).real / strip.step
        return replace(trial, marks=marks, support=support(odds, moved).mean())

    def release(self, trial: Trial) -> Trial:
        """Leave the model's space, and follow the edge itself."""
        trial = self.pinned(trial)
        for depth in range(1, len(LEVELS)):
            strip, odds = self.look(trial, depth)
            moves, _ = self._path(trial, depth, strip, odds, _FREE_NEAR, _FREE_SLACK)
            closed, rows = self.model.closed, LEVELS[depth].marks
            shifts = strip.normals * strip.step * smooth(moves, 0.7, closed)
            shifts = np.interp(np.arange(MARKS), rows, shifts, period=MARKS if closed else None)
            trial = self.pinned(replace(trial, marks=trial.marks + shifts))
        return trial

    def rounded(self, trial: Trial) -> Trial:
        """A second try from a smoothed outline, kept where the image bears it out better.

        Where an outline overshoots a tight bend, its profiles run along the edge and miss it.
        """
        closed = self.model.closed
        smoothed = replace(trial, marks=smooth(trial.marks, _ROUNDING, closed))
        other = self.release(self.release(smoothed))
        here, there = (self.supports(each)[0] for each in (trial, other))
        share = smooth((there > here + _BETTER).astype(float), 2, closed)
        return self.release(replace(trial, marks=trial.marks + share * (other.marks - trial.marks)))

    def supports(self, trial: Trial) -> tuple[Array, Mask]:
        """The support for each mark, and whether it lies on the image."""
        supports = []
        for depth, level in enumerate(LEVELS):
            strip, odds = self.look(trial, depth)
            supports.append(np.repeat(support(odds, np.zeros(len(odds))), level.stride))
        return smooth(np.mean(supports, 0), 4, self.model.closed), strip.inside[:, REACH]

    def pinned(self, trial: Trial) -> Trial:
        """Bend the outline smoothly, so that it passes through its pins exactly."""
        if not trial.pins:
            return trial
        which, gaps = _gaps(trial)
        apart = np.abs(np.arange(MARKS)[:, None] - which)
        if self.model.closed:
            apart = np.minimum(apart, MARKS - apart)
        pull = (1 + 2 * apart / _PIN_REACH) * np.exp(-2 * apart / _PIN_REACH)
        return replace(trial, marks=trial.marks + pull @ np.linalg.solve(pull[which], gaps))

    def look(self, trial: Trial, depth: int) -> tuple[Strip, Array]:
        """The strip along the outline, and the odds of each offset in it against chance."""
        closed = self.model.closed
        unit = abs(self.model.prior.pose(trial.marks)[0])
        strip = read_strip(self.pyramid, trial.marks, trial.mirrored, closed, unit, LEVELS[depth])
        features = patches(trial.polarity * strip.texture, closed)
        chances = softmax(self.model.experts[depth].scores(features)[:, 0], axis=1)
        odds = _DOUBT + (1 - _DOUBT) * len(OFFSETS) * chances.astype(float)
        return strip, np.where(strip.inside, odds, 1.0)

    def to_border(self, trial: Trial, unit: float, error: float) -> Wish:
        """Ends that the border cut in training go to the border, if it is near."""
        ends, margins = np.array([0, MARKS - 1]), self.model.end_margins
        tips = trial.marks[ends]
        outward = np.exp(1j * np.angle(tips - trial.marks[ends + np.array([6, -6])]))
        here, ahead = self.pyramid.margin(reflect(np.array([tips, tips + outward]), trial.mirrored))
        moves = (here - margins * unit) / np.maximum(here - ahead, 1e-9)
        near = (margins >= 0) & (np.abs(moves) < _BORDER_REACH * unit)
        return ends[near], outward[near], moves[near], np.full(near.sum(), error)

    def _path(
        self, trial: Trial, depth: int, strip: Strip, odds: Array, near: float, slack: float
    ) -> tuple[Array, Array]:
        """The offset of the outline in each profile, and its standard deviation."""
        evidence = odds * np.exp(-0.5 * (OFFSETS / near) ** 2)
        if trial.pins:
            which, gaps = _gaps(trial)
            rows = which // LEVELS[depth].stride
            evidence[rows] = _around((gaps / strip.normals[rows]).real / strip.step)
        return crossings(evidence, slack, self.model.closed)


def support(odds: Array, offsets: Array) -> Array:
    """For each profile, the log odds that the outline crosses it at this offset."""
    return np.log((odds * _around(offsets)).sum(1))


def _around(offsets: Array) -> Array:
    nearness = np.exp(-((OFFSETS - np.clip(offsets, -REACH, REACH)[:, None]) ** 2))
    return nearness / nearness.sum(1, keepdims=True)


def _gaps(trial: Trial) -> tuple[np.ndarray, Complex]:
    which = np.array(list(trial.pins))
    return which, np.array(list(trial.pins.values())) - trial.marks[which]
