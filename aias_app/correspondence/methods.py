"""The table of methods. A method is a generator of steps, from a problem."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.aias import MOST_CHOSEN, enough_dimensions, proximity
from aias_app.correspondence.classic import classic_search
from aias_app.correspondence.mdl import CUT_OFF, description_length
from aias_app.correspondence.problem import Problem, Step
from aias_app.correspondence.relaxation import Constraints, Stage
from aias_app.correspondence.settings import MIN_DIMENSION, Settings
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.warps import even
from aias_app.curves.curve import Array
from aias_app.errors import InputError


def _mdl(cut_off: float, spans: int, rounds: int, stride: int = 1) -> Stage:
    return Stage("description length", cut_off, spans, 20 * cut_off**2, rounds, stride, 4e-4)


def _aias(dimension: int, spans: int = 24, rounds: int = 300, stride: int = 1) -> Stage:
    # Only a search that settles fully is as invariant as its objective.
    return Stage("proximity", dimension, spans, 0.008, rounds, stride, 1e-8)


# A high cut-off first smooths the landscape, and so steps over local minima.
_MDL = (_mdl(0.03, 16, 8, 2), _mdl(CUT_OFF, 28, 120))
_SAME_MINIMUM = 1e-3  # two starts lead to one, once their warps are this near
# A new curve fits the modes less well than those that made them, and would slide to hide that.
_MDL_MATCHING = (_MDL[0], replace(_MDL[1], stiffness=0.012))
# A straight end has no bend to be known by, so free ends stay where the survey put them.
_ANATOMICAL = (
    Stage("likeness", 0.045, 9, 1.8, 10, 2, moves_ends=False),
    Stage("likeness", 0.08, 38, 0.14, 60, tolerance=1e-4, moves_ends=False),
)
# Enough of a search to tell where ends and landmarks lie on the mean.
SURVEY = (Stage("description length", 1, 1, 0.02, 8, 2), Stage("likeness", 0.15, 16, 0.2, 30))
_AFFINE_SURVEY = (_aias(MIN_DIMENSION, 1, 8, 2), _aias(MIN_DIMENSION, 12, 30))


def survey_stages(affine: bool, free_ends: bool) -> tuple[Stage, ...]:
    return _AFFINE_SURVEY if affine else SURVEY + (_mdl(0.03, 12, 20, 2),) * free_ends


def survey(tracks: Tracks, count: int, free_ends: bool, stages: Sequence[Stage]) -> Array:
    """Rough warps, held by no landmark. Free ends may run past their curves.

    The mean warp stays the identity, so no curve can gain by shrinking.
    """
    start = np.tile(even(count), (len(tracks.points), 1))
    constraints = Constraints(tracks, np.zeros(start.shape, dtype=bool), free_ends, inside=False)
    *_, last = Problem(Settings(), constraints, start).relax(stages)
    return np.maximum.accumulate(last.warps, axis=1)


def _as_started(problem: Problem) -> Iterator[Step]:
    yield Step(problem.start, "even spacing", 1.0, settled=True)


def _hand_built(problem: Problem) -> Iterator[Step]:
    if not problem.constraints.pinned.any():
        raise InputError("hand-built needs a landmark of the same name on two curves or more")
    return _as_started(problem)


def _aias_search(problem: Problem) -> Iterator[Step]:
    """Grow n from 3 until it is enough, accepting only the steps that lower μ."""
    wanted, warps = problem.settings.dimension, problem.start
    least = proximity(problem.marks(warps), MIN_DIMENSION)
    yield Step(warps, "proximity", 0.0, proximity=(MIN_DIMENSION, least))
    for dimension in range(MIN_DIMENSION, (wanted or MOST_CHOSEN) + 1):
        for index, step in enumerate(replace(problem, start=warps).relax([_aias(dimension)])):
            # Late steps trade μ against evenness. Taking the lowest of them would make the result
            # depend on the path, and so on rounding: only the first steps and the last count.
            if index < 4 or step.progress == 1:
                reached = proximity(problem.marks(step.warps), dimension)
                if reached <= least:
                    warps, least = step.warps, reached
            done = dimension - MIN_DIMENSION + step.progress
            yield Step(warps, step.title, done / (done + 1), step.settled, (dimension, least))
        if wanted is None and enough_dimensions(problem.marks(warps)) <= dimension:
            return


def _combined(problem: Problem) -> Iterator[Step]:
    """Both objectives have local minima, so MDL's own start is tried too, and the better kept."""
    coarse, fine = _MDL
    dimension = problem.settings.dimension or MIN_DIMENSION
    for led in problem.relax([_aias(dimension, 12, 2, 2), coarse]):
        yield replace(led, progress=led.progress / 4, settled=False)
    *_, own = problem.relax([coarse])
    if np.std(own.warps - led.warps) < _SAME_MINIMUM:
        for step in replace(problem, start=own.warps).relax([fine]):
            yield replace(step, progress=(1 + 3 * step.progress) / 4)
        return
    for step in replace(problem, start=led.warps).relax([fine]):
        yield replace(step, progress=(1 + 2 * step.progress) / 4, settled=False)
    *_, own = replace(problem, start=own.warps).relax([fine])
    yield min(step, own, key=lambda each: description_length(problem.marks(each.warps)))


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    run: Callable[[Problem], Iterator[Step]]
    # The stages that match a new curve to a frozen result, given the n of AIAS.
    matching: Callable[[int], tuple[Stage, ...]] = lambda _: ()
    affine: bool = False  # its result does not change under affine maps of the curves
    pinned: bool | None = None  # by landmarks always, never, or as the settings say
    most_curves: int = 400  # searched together; any others are matched to their result


METHODS = {
    "anatomical": Method(
        "Anatomical",
        "Matches how the outlines bend. The best at finding the same anatomy on each.",
        lambda problem: problem.relax(_ANATOMICAL),
        lambda _: _ANATOMICAL[1:],  # prototypes are a better start than the rough stage
    ),
    "combined": Method(
        "Combined",
        "A brief AIAS, then MDL from its result. The most compact model.",
        _combined,
        lambda _: _MDL_MATCHING,
    ),
    "aias": Method(
        "AIAS",
        "Ericsson and Åström's method, which no affine distortion of a curve can change.",
        _aias_search,
        lambda dimension: (
            _aias(MIN_DIMENSION, 12, 8, 2),
            replace(_aias(dimension), stiffness=0.08),
        ),
        affine=True,
    ),
    "mdl": Method(
        "MDL",
        "Minimises the model's description length, using derivatives.",
        lambda problem: problem.relax(_MDL),
        lambda _: _MDL_MATCHING,
    ),
    "mdl-classic": Method(
        "Classic MDL",
        "Thodberg's trial-and-error search, the paper's comparator. Slow.",
        classic_search,
        lambda _: (_mdl(0.03, 8, 8, 2), _mdl(CUT_OFF, 8, 40)),
        most_curves=80,
    ),
    "hand-built": Method(
        "Hand-built", "Your landmarks, with even spacing between them.", _hand_built, pinned=True
    ),
    "arc-length": Method(
        "Arc length", "Even spacing along each curve: the baseline.", _as_started, pinned=False
    ),
}


def matching_stages(settings: Settings, dimension: int, free_ends: bool) -> tuple[Stage, ...]:
    """Those that match a new curve to a frozen result, given the n of AIAS."""
    method = method_named(settings.method)
    stages = survey_stages(method.affine, free_ends) * free_ends + method.matching(dimension)
    return tuple(replace(each, rounds=min(each.rounds, 40), tolerance=1e-5) for each in stages)


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no method {name}: choose from {', '.join(METHODS)}")
    return METHODS[name]
