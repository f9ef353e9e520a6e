"""The mean of a set and its conventions, against which curves are oriented."""

from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.candidates import (
    SAMPLES,
    SIGNS,
    Candidates,
    Outlines,
    Picks,
    cheapest,
    mirror_image,
    reverse,
)
from aias_app.correspondence.conventions import Conventions, UsualAngle, Ways, shares
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.relaxation import FrozenStage
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Mask

# Sides can be told apart when four curves in five fit one side this many times better.
_HANDED = 1.4
_ROUNDS = 2
_SURELY = 4


@dataclass(frozen=True, eq=False)
class Template:
    shape: Complex  # (SAMPLES,)
    handed: bool  # whether it can be told from its mirror image
    conventions: Conventions
    trial: FrozenStage | None = None  # if the start or direction of some curve was a close call
    ambiguous: bool = False  # so many stayed in doubt that a narrow win proves nothing


def find_template(outlines: Outlines, chosen: Mask, affine: bool, weight: float) -> Template:
    """From one usual curve, by turns of picking each curve's candidate and averaging.

    The conventions get up to `weight`. An affine map can change any pose, so `affine` heeds none.
    """

    def conventions_of(found: Candidates, picks: Picks) -> Conventions:
        return _conventions(found, picks, outlines.closed, affine, weight)

    shape, start = outlines.most_usual()
    found = outlines.compare(shape)
    guesses = _first_guesses(start, outlines.closed, affine, weight)
    tries = {_key(picks): picks for picks in (cheapest(found.costs(each)) for each in guesses)}
    picks, *others = tries.values()
    if others:
        costs = (found.costs(conventions_of(found, each))[each] for each in tries.values())
        picks = [picks, *others][np.argmin([np.log(each).sum() for each in costs])]
    for done in range(_ROUNDS):
        conventions = conventions_of(found, picks)
        found = outlines.compare(outlines.mean(found, picks))
        if done == 0:
            handed = _handed(found)
        picks = cheapest(found.costs(conventions)[: 4 if handed else 2])
    conventions = conventions_of(found, picks).tempered(_margins(found, picks, handed))
    template = Template(outlines.mean(found, picks), handed, conventions)
    return _as_most_are(template, picks[0], chosen, outlines.closed)


def _first_guesses(start: float, closed: bool, affine: bool, weight: float) -> list[Conventions]:
    """That the others were given as the usual curve was: perhaps, surely in pose, or surely in
    start and direction."""
    pose, begun = UsualAngle(0, 0.5, 0.5 * (not affine)), UsualAngle(start, 0.5, 0.5 * closed)
    return [
        Conventions(weight, pose, begun, (2, 1, 1, 1)),
        Conventions(_SURELY * weight, pose, UsualAngle(), (4, 4, 1, 1)),
        Conventions(_SURELY * weight, UsualAngle(), begun, (4, 1, 1, 1)),
    ]


def _key(picks: Picks) -> bytes:
    return np.stack(picks).tobytes()


def known_template(
    outlines: Outlines, shape: Complex, frame: Frame, affine: bool, weight: float
) -> Template:
    """The template of this shape, on which the curves are known to lie by this frame."""
    found = outlines.compare(shape)
    apart = found.origins - frame.origins[:, None]
    astray = (np.abs(apart - np.rint(apart)) > 0.1) | (SIGNS[:, None] != frame.signs)[..., None]
    picks, handed = cheapest((found.distances + astray)[: 4 if affine else 2]), _handed(found)
    conventions = _conventions(found, picks, outlines.closed, affine, weight)
    return Template(shape, handed, conventions.tempered(_margins(found, picks, handed)))


def _conventions(
    found: Candidates, picks: Picks, closed: bool, affine: bool, weight: float
) -> Conventions:
    poses = UsualAngle() if affine else UsualAngle.of(found.poses[picks])
    starts = UsualAngle.of(found.starts[picks]) if closed else UsualAngle()
    return Conventions(weight, poses, starts, shares(picks[0]))


def _margins(found: Candidates, picks: Picks, handed: bool) -> np.ndarray:
    """The log of how many times farther each curve's nearest other candidate is than its pick."""
    others = found.distances.copy()
    others[picks] = 1
    return np.log(others[: 4 if handed else 2].min((0, 2)) / found.distances[picks])


def _handed(found: Candidates) -> bool:
    ratios = np.abs(np.log(found.distances[:2].min((0, 2)) / found.distances[2:].min((0, 2))))
    return bool(np.sort(ratios)[len(ratios) // 5] > np.log(_HANDED))


def _as_most_are(template: Template, ways: Ways, chosen: Mask, closed: bool) -> Template:
    """Of the side that most curves show, and running the way that most of those are drawn."""
    shape, conventions = template.shape, template.conventions
    mirror = 2 * np.count_nonzero(ways >= 2) > len(ways)
    voters = (ways >= 2) == mirror
    if (voters & chosen).any():
        voters &= chosen
    if mirror:
        shape, conventions = mirror_image(shape), conventions.mirrored()
    if 2 * (ways[voters] % 2).sum() > voters.sum():
        shape, conventions = reverse(shape, closed), conventions.reversed()
    # Start at the innermost point: tracing tends to overlap itself at tips, where it was begun.
    first = int(np.abs(shape).argmin()) * closed
    conventions = conventions.started_at(2 * np.pi * first / SAMPLES)
    return Template(np.roll(shape, -first), template.handed, conventions)
