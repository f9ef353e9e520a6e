"""What an expert learns from: strips along displaced outlines, with the true outline's place."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.edges.strip import OFFSETS, REACH, Level, Strip, read_strip, smooth
from aias_app.imaging.autotrace.prior import MARKS, Prior
from aias_app.imaging.autotrace.pyramid import Floats, Pyramid, reflect

_BLUR = 0.7  # of a traced outline, in steps
_DECOYS = 0.25  # the share of samples that show a wrong place


@dataclass(frozen=True, eq=False)
class Sample:
    texture: Floats
    chances: Floats  # (rows, offsets) that an expert should give; zero where nothing is known


@dataclass(frozen=True, eq=False)
class Sampler:
    """One traced outline on its image."""

    pyramid: Pyramid
    shape: Complex
    mirrored: bool
    closed: bool
    prior: Prior
    random: np.random.Generator

    def sample(self, level: Level) -> Sample:
        return self._decoy(level) if self.random.random() < _DECOYS else self._near_miss(level)

    def strip(self, marks: Complex, level: Level, zoom: float = 1.0) -> Strip:
        unit = zoom * abs(self.prior.pose(marks)[0])
        return read_strip(self.pyramid, marks, self.mirrored, self.closed, unit, level)

    def _near_miss(self, level: Level) -> Sample:
        """Displace the outline about as far as the search will be off at this level."""
        shape, random = self.shape, self.random
        factor, shift = self.prior.pose(shape)
        to_mean = factor * self.prior.mean + shift - shape
        start = smooth(
            shape + random.uniform(0, min(1, level.step / 4)) * to_mean, 1.5, self.closed
        )
        wobble = smooth(random.normal(size=(MARKS, 2)) @ [1, 1j], 6 * level.stride, self.closed)
        start += wobble / wobble.std() * random.uniform(1, 4) * level.step * abs(factor)
        strip = self.strip(start, level, np.exp(random.normal(0, 0.1)))
        offsets = self._crossings(start, strip, level)
        seen = self.pyramid.margin(reflect(shape[level.marks], self.mirrored)) >= 0
        known = seen & (np.abs(offsets) <= REACH)
        chances = np.exp(-0.5 * ((OFFSETS - np.where(known, offsets, 0)[:, None]) / _BLUR) ** 2)
        chances *= (known / chances.sum(1))[:, None]
        return Sample(strip.texture, chances.astype(np.float32))

    def _decoy(self, level: Level) -> Sample:
        """Other edges, of either polarity, teach an expert to prefer no offset where it is lost."""
        random, centre = self.random, self.shape.mean()
        pose = np.exp(random.normal(0, 0.3) + 1j * random.normal(0, 0.5))
        shift = self.shape.std() * (random.normal(0, 0.4, 2) @ [1, 1j])
        start = smooth(pose * (self.shape - centre) + centre + shift, 1.5, self.closed)
        strip = self.strip(start, level)
        lost = strip.inside.all(1) & (np.abs(self._crossings(start, strip, level)) > REACH)
        chances = np.outer(lost, np.full(len(OFFSETS), 1 / len(OFFSETS)))
        return Sample(strip.texture * int(random.choice([-1, 1])), chances.astype(np.float32))

    def _crossings(self, start: Complex, strip: Strip, level: Level) -> Array:
        """The offset at which each profile meets the true outline near its own mark, or inf."""
        span = 4 + 3 * level.stride
        near = level.marks[:, None] + np.arange(-span, span + 1)
        local = self.shape.take(near, mode="wrap" if self.closed else "clip")
        local = (local - start[level.marks, None]) / (strip.normals[:, None] * strip.step)
        before, after = local[:, :-1], local[:, 1:]
        crosses = (before.imag > 0) & (after.imag <= 0)
        share = before.imag / np.where(crosses, before.imag - after.imag, 1)
        offsets = np.where(crosses, before.real + share * (after - before).real, np.inf)
        return offsets[np.arange(len(offsets)), np.abs(offsets).argmin(1)]
