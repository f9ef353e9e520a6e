"""Keeping a search on one thread, and timing that thread alone."""

import sys
import time
from contextlib import AbstractContextManager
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
