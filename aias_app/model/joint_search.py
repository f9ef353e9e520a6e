"""The searches of all the structures, run side by side. Each is the one that it has alone."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from aias_app.correspondence.methods import method_named
from aias_app.correspondence.pins import shared_landmarks
from aias_app.correspondence.search import Snapshot, search
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Array
from aias_app.model.specimen_set import SpecimenSet
from aias_app.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class JointSnapshot:
    specimens: SpecimenSet  # all, of which the searches may take a sample
    settings: Settings
    structures: tuple[Snapshot, ...]  # none where there are only free points

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.structures)

    @property
    def title(self) -> str:
        behind = min(self.structures, key=lambda each: each.progress, default=None)
        return behind.title if behind else "as placed"

    @property
    def progress(self) -> float:
        return fmean([each.progress for each in self.structures] or [1.0])

    @property
    def converged(self) -> bool:
        return all(each.converged for each in self.structures)

    @property
    def dl(self) -> float:
        return sum(each.dl for each in self.structures)

    @property
    def mu(self) -> float:
        return fmean([each.mu for each in self.structures] or [0.0])

    def searched(self) -> tuple[SpecimenSet, list[Array]]:
        """The specimens that have every part and are in every search, and their positions."""
        rows = [{curve.name: k for k, curve in enumerate(each.curves)} for each in self.structures]
        shared = np.flatnonzero(self.specimens.whole).tolist()
        names = self.specimens.names
        for own in rows:
            shared = [row for row in shared if names[row] in own]
        pairs = zip(self.structures, rows, strict=True)
        positions = [each.positions[[own[names[row]] for row in shared]] for each, own in pairs]
        return self.specimens.take(shared), positions


def joint_search(specimens: SpecimenSet, settings: Settings) -> Iterator[JointSnapshot]:
    """Each snapshot is the best so far. The time limit is of all the searches together."""
    with one_blas_thread(), ExitStack() as running:
        searches = [
            running.enter_context(closing(_named_search(specimens, name, own)))  # type: ignore[type-var]
            for name, own in _settings_of_each(specimens, settings).items()
        ]
        latest = tuple(next(each) for each in searches)
        while True:
            snapshot = JointSnapshot(specimens, settings, latest)
            yield snapshot
            if settings.time_limit is not None and snapshot.seconds >= settings.time_limit:
                return
            latest = tuple(next(each, last) for each, last in zip(searches, latest, strict=True))
            if latest == snapshot.structures:
                return


def _named_search(specimens: SpecimenSet, name: str, settings: Settings) -> Iterator[Snapshot]:
    with specimens.naming(name):
        yield from search(specimens.curves(name), settings)


def _settings_of_each(specimens: SpecimenSet, settings: Settings) -> dict[str, Settings]:
    """Where only some structures have landmarks, hand-built spaces the others evenly."""
    names = [part.name for part in specimens.topology.structures]
    each = dict.fromkeys(names, replace(settings, time_limit=None))
    if method_named(settings.method).pinned and len(names) > 1:
        bare = [name for name in names if not shared_landmarks(specimens.curves(name), True)]
        if bare != names:
            each |= {name: replace(each[name], method="arc-length") for name in bare}
    return each
