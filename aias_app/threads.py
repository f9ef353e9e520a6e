"""Keeping linear algebra on one thread."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small: on a busy machine BLAS threads made a search 50 times slower."""
    return _controller().limit(limits=1, user_api="blas")
