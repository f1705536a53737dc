"""How many threads work uses. The lab's server allows one, since visitors are its parallel work."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")

SMALL = 64  # weights: matrices of this side never wake a second thread

_pools = cache(ThreadpoolController)


def one_thread(size: int) -> AbstractContextManager[Any]:
    """Keep linear algebra on `size` weights to one thread, which is up to five times faster.

    NumPy and SciPy each bring a pool of BLAS threads, and the two fight when calls alternate.
    """
    return nullcontext() if size <= SMALL else _pools().limit(limits=1, user_api="blas")


def in_parallel(work: Callable[[Job], None], jobs: Sequence[Job]) -> Generator[float]:
    """Do the jobs on the threads that BLAS would have had, and yield the share that is done."""
    blas = _pools().select(user_api="blas")
    workers = min(len(jobs), 8, *(pool["num_threads"] for pool in blas.info()))
    if workers <= 1:
        yield from (done / len(jobs) for done, _ in enumerate(map(work, jobs), 1))
        return
    with blas.limit(limits=1), ThreadPoolExecutor(workers) as pool:
        rest = iter(jobs)
        begun = deque(pool.submit(work, job) for job in islice(rest, 2 * workers))
        for done in range(len(jobs)):  # few are begun ahead, so that a caller can stop early
            begun.popleft().result()
            begun.extend(pool.submit(work, job) for job in islice(rest, 1))
            yield (done + 1) / len(jobs)
