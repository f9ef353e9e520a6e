"""Assessed runs side by side, and which of their differences are more than noise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

from aias_app.correspondence.methods import METHODS
from aias_app.curves.configuration import Configuration
from aias_app.errors import InputError
from aias_app.study.comparison.assessment import MEASURES, Assessment
from aias_app.study.comparison.runs import IMPORTED, Plan, in_order
from aias_app.study.state.run import Run

FEWEST_LANDMARKED = 5


def colours(runs: Iterable[Run | Plan]) -> dict[str, int]:
    """The first run of a method has that method's colour, and any other a colour left over."""
    own = {method: place for place, method in enumerate([*METHODS, IMPORTED])}
    found = {run.name: own.pop(run.settings.method, None) for run in in_order(runs)}
    free = chain(own.values(), count(len(METHODS) + 1))
    return {name: next(free) if place is None else place for name, place in found.items()}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Assessed runs on the same curves."""

    runs: Sequence[Assessment]
    rank_by: str = ""  # a key of MEASURES; by default the first that was measured

    def __post_init__(self) -> None:
        if len({each.result.topology.names for each in self.runs}) > 1:
            raise InputError("runs of different parts cannot be compared")
        if self.rank_by not in self.measures:
            object.__setattr__(self, "rank_by", next(iter(self.measures), "dl"))

    def __getitem__(self, name: str) -> Assessment:
        return {each.name: each for each in self.runs}[name]

    @property
    def specimens(self) -> Sequence[Configuration]:
        return self.runs[0].result.specimens

    @cached_property
    def colours(self) -> dict[str, int]:
        return colours(each.run for each in self.runs)

    @property
    def measures(self) -> list[str]:
        return [key for key in MEASURES if any(key in each.figures for each in self.runs)]

    @property
    def too_few_landmarked(self) -> bool:
        """Whether so few subjects have landmarks that resampling them shows too little noise."""
        return any(r.landmarks and r.landmarks.subjects < FEWEST_LANDMARKED for r in self.runs)

    def contenders(self, measure: str) -> list[Assessment]:
        """Best first. Collapse lowers every figure, so a collapsed run contends for none."""
        sound = [r for r in self.runs if measure in r.figures and not r.coverage.collapsed]
        return sorted(sound, key=lambda each: float(each.figures[measure]))

    def leaders(self, measure: str) -> list[Assessment]:
        """The best, and those that it does not beat beyond noise."""
        sound = self.contenders(measure)
        if measure == "landmark_error" and self.too_few_landmarked:
            return sound
        return [r for r in sound if not sound[0].figures[measure].below(r.figures[measure])]

    @cached_property
    def ranked(self) -> list[Assessment]:
        sound = self.contenders(self.rank_by)
        return sound + [each for each in self.runs if each not in sound]

    def rank(self, run: Assessment) -> int | None:
        sound = self.contenders(self.rank_by)
        return sound.index(run) + 1 if run in sound else None

    @property
    def first_place(self) -> str:
        """Only landmarks can tell which run is right. A low figure of any other kind cannot."""
        return "best" if self.rank_by == "landmark_error" else "lowest"

    def standing(self, run: Assessment) -> str:
        leaders = self.leaders(self.rank_by)
        if run.coverage.collapsed:
            return "collapsed"
        if self.rank_by not in run.figures:
            return "not measured"
        if run not in leaders:
            return "behind" if self.first_place == "best" else "higher"
        return self.first_place if len(leaders) == 1 else f"tied for {self.first_place}"

    def table(self) -> list[dict[str, object]]:
        """A row a run, best first, with None for what was not measured."""
        return [self._row(run) for run in self.ranked]

    def _row(self, run: Assessment) -> dict[str, object]:
        row: dict[str, object] = {
            "method": run.name if run.imported else run.run.settings.method,
            "run": run.name,
            "rank": self.rank(run),
            "standing": self.standing(run),
        }
        for key in MEASURES:
            figure = run.figures.get(key)
            values = [float(figure), *figure.interval.tolist()] if figure else [None] * 3
            row |= zip((key, f"{key}_low", f"{key}_high"), values, strict=True)
        return row | {
            "widest_gap": run.coverage.widest_gap,
            "widest_mean_gap": run.coverage.widest_mean_gap,
            "collapsed": int(run.coverage.collapsed),
            "seconds": run.result.seconds if len(run.run.history) else None,
            "converged": None if run.imported else int(run.run.converged),
            "marks": run.run.settings.marks,
            "ranked_by": self.rank_by,
        }
