"""Which way each curve runs, where a closed one starts, and which look like mirror images.

Each candidate is weighed by its distance from the set's mean and by how well it keeps to the
set's conventions. Close calls go to a trial.
"""

from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.candidates import Candidates, Outlines, cheapest
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.template import Template, find_template
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.trial import learn_trial, trial_costs
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Mask

_AMBIGUOUS = 0.1  # of the curves
_RETRIALS, _SETTLED = 4, 0.03  # the share of the curves whose verdict may still change


@dataclass(frozen=True, eq=False)
class Orientation:
    frame: Frame
    distances: Array  # from the template, 0 to 1
    mirrored_distances: Array  # of their mirror images
    other_side: Mask
    in_doubt: Mask  # another start or direction does nearly as well
    template: Template


def orient(
    bundle: Bundle,
    chosen: Mask,
    affine: bool,
    template: Template | None = None,
    tuning: Tuning = DEFAULT_TUNING,
    learn: bool = False,
) -> Orientation:
    """Orient the curves to their own mean, or to an earlier template.

    `chosen` marks the curves whose direction a person chose. An affine map may reflect a curve
    but never reverses it, so with `affine` a mirror image keeps the direction it was drawn in.
    With `learn`, the template learns from the close calls.
    """
    outlines = Outlines(bundle)
    if template is None:
        template, learn = find_template(outlines, chosen, affine, tuning.convention_weight), True
    found = outlines.compare(template.shape)
    costs = found.costs(template.conventions)
    plain, mirrored = costs[:2].min((0, 2)), costs[2:].min((0, 2))
    other_side = template.handed & (tuning.other_side * mirrored < plain)
    costs[1, chosen] *= tuning.chosen_direction

    close = _rivals(costs[:2], tuning.close_call) & ~other_side[:, None]
    if close.any() and learn and not affine:
        template, costs[:2] = _with_trial(bundle, found, costs[:2], close, template, tuning)
    elif close.any() and template.trial:
        costs[:2] = _tried(bundle, found, costs[:2], close, template, tuning)

    ways = costs[:2].min(2).argmin(0)
    if affine:
        drawn, _, reflected, _ = costs.min(2)
        ways[reflected < tuning.other_side * plain] = 2
        ways[(ways == 2) & (drawn < tuning.other_side * reflected)] = 0
    picks = cheapest(costs, ways)
    overruled = found.distances[picks] > tuning.overruled * found.distances[:2].min((0, 2))
    open_to_doubt = ~chosen & ~other_side & (ways < 2)
    tied = _rivals(costs[:2], tuning.doubt).any((0, 2)) & open_to_doubt
    if learn:
        template = replace(template, ambiguous=bool(tied.sum() > 1 + _AMBIGUOUS * len(tied)))
    in_doubt = (tied | overruled | (template.ambiguous & close.any((0, 2)))) & open_to_doubt
    distances = found.distances[picks], found.distances[2:].min((0, 2))
    return Orientation(found.frame(picks), *distances, other_side, in_doubt, template)


def _rivals(costs: Array, ratio: float) -> Mask:
    """The candidates that cost under `ratio` times their curve's least, where it has several."""
    close = costs < ratio * costs.min((0, 2), keepdims=True)
    return close & (close.sum((0, 2), keepdims=True) > 1)


def _with_trial(
    bundle: Bundle, found: Candidates, costs: Array, close: Mask, template: Template, tuning: Tuning
) -> tuple[Template, Array]:
    """Learn a trial from the best candidates, and again while its verdicts change them."""
    tried = costs
    for _ in range(_RETRIALS):
        picks = cheapest(tried)
        tracks = Tracks(bundle, found.frame(picks), template.shape, tuning)
        template = replace(template, trial=learn_trial(tracks))
        tried = _tried(bundle, found, costs, close, template, tuning)
        if np.not_equal(picks, cheapest(tried)).any(0).mean() < _SETTLED:
            break
    return template, tried


def _tried(
    bundle: Bundle, found: Candidates, costs: Array, close: Mask, template: Template, tuning: Tuning
) -> Array:
    """The costs, with the trial's verdict in place of most of the distance in each close call."""
    assert template.trial
    ways, rows, starts = np.nonzero(close)
    picks = ways, rows, starts
    tracks = Tracks(bundle.only(rows), found.frame(picks), template.shape, tuning)
    verdicts = np.sqrt(trial_costs(tracks, template.trial)) / found.distances[picks]
    tried = np.full(costs.shape, np.inf)
    tried[picks] = costs[picks] * verdicts**tuning.trial_weight
    return np.where(close.any((0, 2), keepdims=True), tried, costs)
