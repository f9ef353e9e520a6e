"""How a long job reports its progress."""

from collections.abc import Callable, Sequence
from functools import partial

Progress = Callable[[int, int], object]  # takes the steps done and in all; may raise to cancel


def unreported(done: int, total: int) -> None:
    """The progress of a job that nobody watches."""


def in_turn(progress: Progress, sizes: Sequence[int]) -> list[Progress]:
    """For jobs of these sizes that follow each other, what each tells its own steps to."""

    def tell(before: int, done: int, _: int) -> None:
        progress(before + done, sum(sizes))

    return [partial(tell, sum(sizes[:job])) for job in range(len(sizes))]
