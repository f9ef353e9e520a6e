"""What a user should know about the specimens behind a result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from aias_app.curves.curve import Mask
from aias_app.words import listed

Kind = Literal[
    "other side",
    "misfit",
    "unscored",
    "incomplete",
    "rare part",
    "in doubt",
    "poor fit",
    "ends",
    "cut short",
    "landmarks",
    "no landmarks",
    "reversed",
]

# The gravest first.
_WORDS: dict[Kind, str] = {
    "other side": "Mirror images of the rest, so probably the other side",
    "misfit": "Very unlike the rest, so scored but left out of the model",
    "unscored": "Too little of the model's parts was traced, so not scored",
    "incomplete": "A part is lacking, so scored on the rest and left out of the model",
    "rare part": "A part is left out of the model, as only these have it",
    "in doubt": "Could also be matched from another start or the other way round, so worth a look",
    "poor fit": "Fitted poorly by the model, so worth a look",
    "ends": "The ends do not correspond, so a mode measures how much was traced. Most of all",
    "cut short": "Free ends left out over 40% of the length",
    "landmarks": "A landmark lies off the curve, and was not used",
    "no landmarks": "Landmarks placed this model's marks, so scores differ for curves without them",
    "reversed": "Traced the other way round, and reversed for the analysis",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    curves: tuple[str, ...]  # the names of the specimens
    parts: tuple[str, ...] = ()  # that it is about, where there are several

    def __str__(self) -> str:
        noun = "parts" if len(self.parts) > 1 else "part"
        where = f" ({noun} {listed(self.parts)})" if self.parts else ""
        return f"{_WORDS[self.kind]}{where}: {listed(self.curves)}"


def about(
    kind: Kind, names: Sequence[str], which: Mask | Sequence[bool], parts: tuple[str, ...] = ()
) -> tuple[Finding, ...]:
    """One finding, or none if it concerns no specimen."""
    meant = tuple(name for name, is_meant in zip(names, which, strict=True) if is_meant)
    return (Finding(kind, meant, parts),) if meant else ()


def merged(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """One of each kind, the gravest first."""
    by_kind: dict[Kind, list[Finding]] = {kind: [] for kind in _WORDS}
    for finding in findings:
        by_kind[finding.kind].append(finding)
    return tuple(
        Finding(
            kind,
            tuple(dict.fromkeys(name for each in alike for name in each.curves)),
            tuple(dict.fromkeys(part for each in alike for part in each.parts)),
        )
        for kind, alike in by_kind.items()
        if alike
    )
