"""Keeping what is slow to find, so that a drag pays only for what it changes."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memory:
    """The last result of each job. It is good for one film."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def recall(self, job: str, grounds: object, work: Callable[[], T]) -> T:
        """`grounds` are all that the work depends on, beside the film."""
        if job not in self._kept or self._kept[job][0] != grounds:
            self._kept[job] = grounds, work()
        return self._kept[job][1]
