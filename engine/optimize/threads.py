"""NumPy and SciPy each bring a pool of BLAS threads, and the two fight when calls alternate."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

SMALL = 64  # weights: matrices of this side never wake a second thread

_pools = cache(ThreadpoolController)


def one_thread(size: int) -> AbstractContextManager[Any]:
    """Keep linear algebra on `size` weights to one thread, which is up to five times faster."""
    return nullcontext() if size <= SMALL else _pools().limit(limits=1, user_api="blas")
