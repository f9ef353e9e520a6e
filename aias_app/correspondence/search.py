"""The one loop that runs a method, for live plots, time limits and the command line alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from aias_app.correspondence.aias import proximity
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.mdl import description_length
from aias_app.correspondence.members import Members
from aias_app.correspondence.methods import method_named
from aias_app.correspondence.preparation import at_marks, prepare
from aias_app.correspondence.problem import Problem, Step
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import MIN_DIMENSION, Settings
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Curve
from aias_app.threads import clock, keep_freed_memory, one_blas_thread


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment of a search. Its figures are worked out when asked for, off the search's clock."""

    seconds: float
    members: Members
    _step: Step
    _frame: Frame
    _problem: Problem

    @property
    def curves(self) -> Sequence[Curve]:
        """Those being searched, by name: of a large set a sample, and never a gross misfit."""
        return self.members.curves.items

    @property
    def settings(self) -> Settings:
        return self._problem.settings

    @property
    def title(self) -> str:
        return self._step.title

    @property
    def progress(self) -> float:
        return self._step.progress

    @property
    def converged(self) -> bool:
        return self._step.settled

    @cached_property
    def positions(self) -> Array:
        constraints = self._problem.constraints
        return self.members.curves.positions(
            self._frame, self._step.warps, constraints.pinned, constraints.guard
        )

    @property
    def shapes(self) -> Complex:
        """The (m, marks) marks in the coordinates of the analysis."""
        plain = self.members.curves.plain
        return plain.at(at_marks(self.positions, self._problem.settings.marks, plain.closed))

    @cached_property
    def dl(self) -> float:
        return description_length(self.shapes)

    @property
    def dimension(self) -> int:
        if self._step.proximity:
            return self._step.proximity[0]
        return self._problem.settings.dimension or MIN_DIMENSION

    @cached_property
    def mu(self) -> float:
        if self._step.proximity:
            return self._step.proximity[1]
        return proximity(self.shapes, self.dimension)


def search(curves: Sequence[Curve], settings: Settings) -> Iterator[Snapshot]:
    """Yield snapshots from the start on. Each is the best so far: stop at any of them."""
    check_curves(curves, FEWEST_CURVES, same_unit=settings.alignment == "rigid")
    keep_freed_memory()
    with one_blas_thread():
        seconds, resumed = 0.0, clock()
        members = Members.among(curves, settings)
        frame, problem = prepare(members, settings)
        steps = method_named(settings.method).run(problem)
        first = [] if members.curves.affine else [Step(problem.start, "even spacing", 0.0)]
        for step in chain(first, steps):
            seconds += clock() - resumed
            yield Snapshot(seconds, members, step, frame, problem)
            if settings.time_limit is not None and seconds >= settings.time_limit:
                return
            resumed = clock()
