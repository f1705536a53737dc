"""Compiled fits of many small linear classifiers at once.

Each problem is a matrix M whose product with the parameters, M θ, is the margins. For two classes
a row of M is (1, x) times the ±1 label. The θ that separate the classes form the cone M θ > 0.
"""

from functools import partial
from math import inf, log, sqrt

import numpy as np

from engine.arrays import Floats, Ints
from engine.formulas.compiler import formula, kernel
from engine.formulas.elementary import exp, log1p
from engine.formulas.losses import cross_entropy, cross_entropy_gradient, sigmoid

SETTLED, SEPARATED, UNCERTAIN = range(3)  # how Newton's method ended
SWEEPS = 60  # moves along each direction, in a walk


@partial(kernel, allocates=False)
def signed_rows(X: Floats, origins: Floats, y: Ints, leads: Floats, Ms: Floats) -> None:
    """Fill each set's M: a row's (1, x - origin), times leads[its class, wrong class, score]."""
    (count, m, d), (_, wrong, scores) = X.shape, leads.shape
    for r in range(count):
        for i in range(m):
            x, origin = X[r, i], origins[r]
            for c in range(wrong):
                for s in range(scores):
                    sign, row = leads[y[r, i], c, s], Ms[r, i * wrong + c, s * (d + 1) :]
                    row[0] = sign
                    for j in range(d):
                        row[j + 1] = sign * (x[j] - origin[j])


@formula
def _cost(margins: Floats, theta: Floats, penalty: Floats, barrier: bool, rivals: int) -> float:
    """The total logistic or softmax loss, or the barrier -Σ log margin, plus the penalty."""
    total = 0.0
    if barrier:
        for i in range(len(margins)):
            total -= log(margins[i]) if margins[i] > 0 else -inf
    elif rivals > 1:
        scores = np.zeros(rivals + 1)  # the row's own class comes last, and is their zero
        for i in range(0, len(margins), rivals):
            for c in range(rivals):
                scores[c] = -margins[i + c]
            total += cross_entropy(scores, rivals)
    else:
        for i in range(len(margins)):  # the logistic loss, in a form that compiles to vector code
            total += max(0.0, -margins[i]) + log1p(exp(-abs(margins[i])))
    for j in range(len(theta)):
        total += penalty[j] * theta[j] ** 2 / 2
    return total


@formula
def _slopes(margins: Floats, barrier: bool, rivals: int, slopes: Floats) -> None:
    """How fast the cost falls as each margin grows."""
    if rivals == 1:
        for i in range(len(margins)):
            slopes[i] = 1 / margins[i] if barrier else sigmoid(-margins[i])
        return
    scores, chances = np.zeros(rivals + 1), np.empty(rivals + 1)
    for i in range(0, len(margins), rivals):
        for c in range(rivals):
            scores[c] = -margins[i + c]
        cross_entropy_gradient(scores, rivals, chances)
        for c in range(rivals):
            slopes[i + c] = chances[c]


@formula
def _bend(M: Floats, slopes: Floats, barrier: bool, rivals: int, bent: Floats) -> None:
    """bent ← C M, where C is the cost's Hessian in the margins: diag(p) - p pᵀ for each row."""
    for first in range(0, len(M), rivals):
        for i in range(first, first + rivals):
            curvature = slopes[i] * (slopes[i] if barrier else 1 - slopes[i])
            for j in range(M.shape[1]):
                bent[i, j] = curvature * M[i, j]
            for other in range(first, first + rivals):
                if other != i:
                    both = slopes[i] * slopes[other]
                    for j in range(M.shape[1]):
                        bent[i, j] -= both * M[other, j]


@formula
def _cholesky(H: Floats) -> bool:
    """Overwrite H's lower triangle with L, where H = L Lᵀ. False if H was all but singular."""
    regular = True
    for i in range(len(H)):
        row, diagonal = H[i], H[i, i]
        for j in range(i + 1):
            rest, above = row[j], H[j]
            for k in range(j):
                rest -= row[k] * above[k]
            if j < i:
                row[j] = rest / above[j]
            elif rest > 1e-11 * diagonal:
                row[j] = sqrt(rest)
            else:  # this column repeats earlier ones: an infinite curvature holds it still
                row[j], regular = inf, False
    return regular


@formula
def _solve_upper(L: Floats, v: Floats) -> None:
    """v ← L⁻ᵀ v."""
    for i in range(len(v) - 1, -1, -1):
        entry = v[i] = v[i] / L[i, i]
        for j in range(i):
            v[j] -= L[i, j] * entry


@formula
def _solve_lower(L: Floats, v: Floats) -> None:
    """v ← L⁻¹ v."""
    for i in range(len(v)):
        rest = v[i]
        for j in range(i):
            rest -= L[i, j] * v[j]
        v[i] = rest / L[i, i]


@kernel
def newton(
    Ms: Floats, thetas: Floats, penalty: Floats, barrier: bool, rivals: int, Ls: Floats
) -> Ints:
    """Minimise `_cost` for each M, moving its θ in place, and say how each run ended.

    Margins share a softmax in groups of `rivals`: 1 gives each a logistic loss of its own.
    Without a penalty a run stops once θ separates. Ls receives each last Hessian's factor.
    A penalised loss has one minimum whatever the path, so two short cuts are safe: start at the
    mean of the answers so far, and keep a Hessian for as long as it gives fast progress.
    """
    count, m, d = Ms.shape
    outcomes, unique = np.empty(count, np.intp), penalty[-1] > 0 and not barrier
    scaled, margins, moved, slopes = np.empty((m, d)), np.empty(m), np.empty(m), np.empty(m)
    step, trial, usual = np.empty(d), np.empty(d), np.zeros(d)
    for r in range(count):
        M, theta, L = Ms[r], thetas[r], Ls[r % len(Ls)]
        for j in range(d * unique):
            theta[j] = usual[j]
        np.dot(M, theta, margins)
        value, outcomes[r] = _cost(margins, theta, penalty, barrier, rivals), UNCERTAIN
        stale, regular, previous = True, True, inf
        for _ in range(200):
            if penalty[-1] == 0 and value < 0.5:  # one wrong row alone would cost log 2
                outcomes[r] = SEPARATED
                break
            _slopes(margins, barrier, rivals, slopes)
            if stale:
                _bend(M, slopes, barrier, rivals, scaled)
                np.dot(M.T, scaled, L)
                for j in range(d):
                    L[j, j] += penalty[j]
                regular = _cholesky(L)
            np.dot(slopes, M, step)
            for j in range(d):
                step[j] -= penalty[j] * theta[j]
            _solve_lower(L, step)
            decrement = np.dot(step, step)  # twice the fall that the full step promises
            _solve_upper(L, step)
            quick = unique and decrement < min(previous / 20, 1.0)
            stale, previous = not quick, decrement
            length, before, reach = 1.0, value + 1e-12 * m, 0.0
            for _ in range(40):  # halve the step until it goes downhill
                for j in range(d):
                    trial[j] = theta[j] + length * step[j]
                np.dot(M, trial, moved)
                if quick and decrement < 1e-2:  # this near, it does
                    break
                value, length = _cost(moved, trial, penalty, barrier, rivals), length / 2
                if value <= before:
                    break
            if not value <= before:
                break
            for j in range(d):
                theta[j] = trial[j]
            for i in range(m):
                reach, margins[i] = max(reach, abs(moved[i] - margins[i])), moved[i]
            if decrement < (1e-2 if barrier else 1e-9):
                if regular and reach < 0.01:  # margins that still move are running off to infinity
                    outcomes[r] = SETTLED
                break
        for j in range(d):
            usual[j] += (theta[j] - usual[j]) / (r + 1)
    return outcomes


@kernel
def hit_and_run(Ms: Floats, thetas: Floats, Ls: Floats, seeds: Ints) -> None:
    """Walk each θ about its cone, in place, until it is a draw from N(0, I) within the cone.

    A move picks a line through θ and jumps to a uniform point of the part that separates and lies
    under a random level of the density. The lines run along the columns of L⁻ᵀ, which stretches
    them to the cone's shape: otherwise a thin cone would allow only tiny moves.
    """
    count, m, d = Ms.shape
    directions, rates, margins = np.empty((d, d)), np.empty((d, m)), np.empty(m)
    for r in range(count):
        np.random.seed(seeds[r])  # noqa: NPY002 (compiled code has a state of its own per thread)
        theta = thetas[r]
        for k in range(d):
            for j in range(d):
                directions[k, j] = j == k
            _solve_upper(Ls[r], directions[k])
        np.dot(directions, Ms[r].T, rates)  # how fast each margin changes along each direction
        np.dot(Ms[r], theta, margins)
        for move in range(SWEEPS * d):
            u, rate = directions[move % d], rates[move % d]
            uu, along, most, least = 0.0, 0.0, 0, 0
            for j in range(d):
                uu += u[j] * u[j]
                along += u[j] * theta[j]
            if uu == 0:
                continue
            for i in range(m):  # a margin reaches zero at t = -margin / rate
                # As integers, floats keep their order, and integer maxima compile to vector code.
                ratio = rate[i] / max(margins[i], 1e-300)
                most = max(most, int(np.float64(ratio).view(np.int64)))
                least = max(least, int(np.float64(-ratio).view(np.int64)))
            grow, shrink = np.int64(most).view(np.float64), -np.int64(least).view(np.float64)
            half = sqrt(along**2 - 2 * uu * log(1 - np.random.random()))  # noqa: NPY002
            low = max((-along - half) / uu, -1 / grow if grow else -inf)
            high = min((-along + half) / uu, -1 / shrink if shrink else inf)
            t = low + (high - low) * np.random.random()  # noqa: NPY002
            for j in range(d):
                theta[j] += t * u[j]
            for i in range(m):
                margins[i] += t * rate[i]
