"""The experiments of Ericsson and Åström's paper: their runs, and the test of each claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.study.comparison.assessment import Assessment
from aias_app.study.comparison.runs import UNGUIDED, Plan, plan, possible

Outcome = Literal["holds", "does not hold", "within noise"]
_SHORT = {"dl": "DL", "variance": "variance", "leave_one_out": "error"}


@dataclass(frozen=True)
class Verdict:
    claim: str
    outcome: Outcome
    measured: str


@dataclass(frozen=True)
class Claim:
    text: str
    runs: tuple[Settings, ...]
    test: Callable[..., tuple[Outcome, str]]  # takes the assessment of each run


@dataclass(frozen=True)
class Experiment:
    title: str
    figures: str  # of the paper
    claims: tuple[Claim, ...]

    def plans(self, landmarks: bool) -> list[Plan]:
        wanted = dict.fromkeys(settings for claim in self.claims for settings in claim.runs)
        return [plan(settings) for settings in wanted if possible([settings.method], landmarks)]

    def verdicts(self, runs: Iterable[Assessment]) -> list[Verdict]:
        """On each claim whose runs are among these."""
        found = {each.run.settings: each for each in runs}
        return [
            Verdict(claim.text, *claim.test(*(found[settings] for settings in claim.runs)))
            for claim in self.claims
            if all(settings in found for settings in claim.runs)
        ]


def _lower(measure: str, or_equal: bool = False) -> Callable[..., tuple[Outcome, str]]:
    def test(one: Assessment, other: Assessment) -> tuple[Outcome, str]:
        ours, theirs = one.figures[measure], other.figures[measure]
        measured = f"{_SHORT[measure]} {float(ours):.2f} against {float(theirs):.2f}"
        if one.coverage.collapsed:
            return "does not hold", f"{measured}, but collapsed"
        if theirs.below(ours):
            return "does not hold", measured
        holds = float(ours) <= float(theirs) if or_equal else ours.below(theirs)
        return "holds" if holds else "within noise", measured

    return test


def _seconds_needed(run: Assessment) -> float:
    """Until it was within 0.1% of its final DL: a search is not charged for idling at the end."""
    seconds, lengths, _ = run.run.history.T
    return float(seconds[np.argmax(lengths <= 1.001 * lengths[-1])])


def _in_a_third(one: Assessment, other: Assessment) -> tuple[Outcome, str]:
    share = one.result.seconds / _seconds_needed(other)
    return _whether(share <= 1 / 3), f"{share:.0%} of its time"


def _passes_sooner(one: Assessment, other: Assessment) -> tuple[Outcome, str]:
    seconds, lengths, _ = one.run.history.T
    passed = np.flatnonzero(lengths <= other.run.history[-1, 1])
    if not len(passed):
        return "does not hold", "it never passes it"
    times = _seconds_needed(other) / seconds[passed[0]]
    return _whether(times >= 250 / 15), f"{times:.0f} times sooner"


def _collapse(expected: bool) -> Callable[..., tuple[Outcome, str]]:
    def test(run: Assessment) -> tuple[Outcome, str]:
        coverage = run.coverage
        measured = (
            f"widest gap {coverage.widest_gap:.1f}, on average {coverage.widest_mean_gap:.1f}"
        )
        return _whether(coverage.collapsed == expected), measured

    return test


def _whether(holds: bool) -> Outcome:
    return "holds" if holds else "does not hold"


_AIAS, _MDL, _CLASSIC, _COMBINED, _HAND, _ARC = (
    replace(UNGUIDED, method=method)
    for method in ("aias", "mdl", "mdl-classic", "combined", "hand-built", "arc-length")
)


def _dense(*runs: Settings) -> tuple[Settings, ...]:
    return tuple(replace(run, marks=500) for run in runs)


def _unguarded(run: Settings) -> tuple[Settings]:
    return (replace(run, guard=False),)


_COMPACT = (
    Claim("AIAS is more compact than arc length", _dense(_AIAS, _ARC), _lower("variance")),
    Claim("AIAS is more compact than hand-built", _dense(_AIAS, _HAND), _lower("variance")),
    Claim("AIAS generalises better than arc length", _dense(_AIAS, _ARC), _lower("leave_one_out")),
    Claim("AIAS generalises better than hand-built", _dense(_AIAS, _HAND), _lower("leave_one_out")),
)
_SPEED = (
    Claim(
        "AIAS generalises as well as classic MDL",
        (_AIAS, _CLASSIC),
        _lower("leave_one_out", or_equal=True),
    ),
    Claim("AIAS takes a third of classic MDL's time, or less", (_AIAS, _CLASSIC), _in_a_third),
)
_TOGETHER = (
    Claim("Combined beats AIAS alone", (_COMBINED, _AIAS), _lower("dl")),
    Claim("Combined beats classic MDL alone", (_COMBINED, _CLASSIC), _lower("dl")),
    Claim("Combined beats MDL with derivatives alone", (_COMBINED, _MDL), _lower("dl")),
    Claim(
        "Combined passes classic MDL's final DL 17 times sooner",
        (_COMBINED, _CLASSIC),
        _passes_sooner,
    ),
)
_COLLAPSE = (
    Claim("Unguarded, classic MDL collapses", _unguarded(_CLASSIC), _collapse(True)),
    Claim("Unguarded, MDL with derivatives collapses", _unguarded(_MDL), _collapse(True)),
    Claim(
        "Unguarded, a start from AIAS prevents collapse", _unguarded(_COMBINED), _collapse(False)
    ),
    Claim("With the guard, combined does not collapse", (_COMBINED,), _collapse(False)),
)
EXPERIMENTS = {
    "compactness": Experiment("AIAS against the baselines", "table 1, figures 1 and 2", _COMPACT),
    "speed": Experiment("AIAS against classic MDL", "figures 5 and 6", _SPEED),
    "combined": Experiment("Combined against each alone", "figures 7 and 8", _TOGETHER),
    "collapse": Experiment("Collapse without the guard", "figures 3 and 4", _COLLAPSE),
}


def verdicts(runs: Sequence[Assessment]) -> list[Verdict]:
    """On every claim of the paper that these runs can test."""
    return [verdict for each in EXPERIMENTS.values() for verdict in each.verdicts(runs)]
