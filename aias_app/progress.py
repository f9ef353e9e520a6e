"""How a long job reports its progress."""

from collections.abc import Callable, Sequence
from functools import partial

Progress = Callable[[int, int], object]  # takes the steps done and in all; may raise to cancel


def unreported(done: int, total: int) -> None:
    """The progress of a job that nobody watches."""


def in_turn(progress: Progress, sizes: Sequence[int]) -> list[Progress]:
    """For jobs of these sizes that follow each other, what each tells its own steps to."""

    def tell(job: int, done: int, total: int) -> None:
        progress(sum(sizes[:job]) + sizes[job] * done // max(total, 1), sum(sizes))

    return [partial(tell, job) for job in range(len(sizes))]
