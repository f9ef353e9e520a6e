"""Keeping the interpreter and its libraries out of a long job's way, and timing that job."""

import gc
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Drawing in the window must not count against a method. Windows's CPU clock ticks too coarsely.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small: on a busy machine BLAS threads made a search 50 times slower."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def keep_freed_memory() -> None:
    """glibc hands temporary arrays back to the system, to be paged in anew at a cost of a fifth of
    a search, until it has seen a larger block freed."""
    bytes(30_000_000)


def two_at_a_time(
    function: Callable[[_Item], _Result], items: Sequence[_Item]
) -> Generator[_Result, None, None]:
    """Results in order, of work that is mostly numpy's. What waits is dropped if the caller stops.

    More threads would mostly queue for the interpreter.
    """
    if len(items) < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(function, items)


@contextmanager
def no_collection() -> Iterator[None]:
    """While many objects are made to stay, the collector would walk them again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
