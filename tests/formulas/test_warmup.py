"""After the warm-up, the views find their kernels ready for the types that they pass."""

import gc

from numba.core.registry import CPUDispatcher

from engine.warmup import warm_up
from tests.lab import open_link

LINKS = [
    "optimization",
    "classifiers",
    "classifiers?view=losses",
    "classifiers?view=inside&show=network",
    "generative-vs-discriminative",
    "generative-vs-discriminative?view=learning-curves",
    "probability-tables?view=nets",
]


def ready():
    kernels = [thing for thing in gc.get_objects() if type(thing) is CPUDispatcher]
    return {(k.py_func.__qualname__, types) for k in kernels for types in k.signatures}


def test_the_views_need_no_kernel_beyond_the_warm_up():
    warm_up()
    before = ready()
    for link in LINKS:
        open_link(link)
    assert before
    assert ready() == before
