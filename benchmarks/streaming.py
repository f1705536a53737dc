"""Ten million rows through `partial_fit`, a chunk at a time, in memory that does not grow."""

import tracemalloc
from collections.abc import Iterator
from time import perf_counter

import numpy as np
from sklearn.linear_model import SGDClassifier

from benchmarks.timing import Row, fresh_rng
from engine.arrays import Floats, Ints
from engine.classify.discriminative import LogisticRegression

CHUNK, CHUNKS, FEATURES = 100_000, 100, 20


def rows() -> Iterator[Row]:
    rng = fresh_rng()
    truth = rng.normal(0, 0.5, FEATURES)

    def chunk() -> tuple[Floats, Ints]:
        X = rng.normal(size=(CHUNK, FEATURES))
        return X, (X @ truth + rng.logistic(size=CHUNK) > 0).astype(int)

    LogisticRegression().partial_fit(*chunk())  # compiles
    model, peaks = LogisticRegression(), []
    tracemalloc.start()
    for _ in range(CHUNKS):
        model.partial_fit(*chunk())
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
    tracemalloc.stop()
    early, late = peaks[CHUNKS // 10 - 1], peaks[-1]
    assert late < 1.05 * early

    # Tracing slows both down, so they are timed on a second stream.
    peer = SGDClassifier("log_loss", penalty=None, learning_rate="invscaling", eta0=0.2)
    models, seconds = (LogisticRegression(), peer), [0.0, 0.0]
    for _ in range(CHUNKS):
        X, y = chunk()
        for i, learner in enumerate(models):
            began = perf_counter()
            learner.partial_fit(X, y, classes=[0, 1])
            seconds[i] += perf_counter() - began
    assert all(np.abs(learner.coef_ - truth).max() < 0.03 for learner in models)
    work = (
        f"Stream 10 million rows x {FEATURES} ({CHUNK * CHUNKS * FEATURES * 8 / 1e6:,.0f} MB): "
        f"peak {early:.1f} MB allocated after 1 million, {late:.1f} MB after 10 million"
    )
    yield Row(work, seconds[0], "SGDClassifier.partial_fit", seconds[1], goal=1)
