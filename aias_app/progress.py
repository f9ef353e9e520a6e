"""How a long job reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # takes the steps done and in all; may raise to cancel


def unreported(done: int, total: int) -> None:
    """The progress of a job that nobody watches."""
