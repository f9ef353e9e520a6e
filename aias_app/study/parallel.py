"""One function over many items, on all cores."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_all_cores(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    least: int,
    each: int,
    most: int | None = None,
) -> Iterator[Result]:
    """Results in order. Fewer items than `least` are not worth starting the workers for.

    A core is given `each` items at a time, so that no work goes on once the caller stops asking.
    No more than `most` cores are used.
    """
    if len(items) < least:
        yield from map(function, items)
        return
    # loky starts its workers as `python -m`, which a PyInstaller bundle does not understand.
    backend = multiprocessing.get_context("spawn") if getattr(sys, "frozen", False) else "loky"
    cores = min(cpu_count(), most or cpu_count())
    size, task = each * cores, delayed(partial(_within, Path.cwd(), function))
    with Parallel(cores, backend) as workers:
        for first in range(0, len(items), size):
            yield from workers(map(task, items[first : first + size]))


def _within(folder: Path, function: Callable[[Item], Result], item: Item) -> Result:
    """Workers outlast a call, and would read a relative path from where an earlier caller was."""
    os.chdir(folder)
    return function(item)
