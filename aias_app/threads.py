"""Keeping the interpreter and its libraries out of a long job's way, and timing that job."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# Drawing in the window must not count against a method. Windows's CPU clock ticks too coarsely.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small: on a busy machine BLAS threads made a search 50 times slower."""
    return _controller().limit(limits=1, user_api="blas")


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
