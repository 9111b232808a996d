"""The stability experiment as a careful researcher would write it in numba: compiled, with fast
maths, row views and no temporary arrays. Sparse data stays sparse."""

import math
import time
from typing import Any

import numba
import numpy as np

PASSES = 10
ETAS = (0.05, 0.25, 1.0, 4.0)

jit: Any = numba.njit(fastmath=True)


def weight(hinge: bool, u: float) -> float:
    if hinge:
        return 1.0 if u < 1 else 0.0
    return 1 / (1 + math.exp(u))


def dense_step(w: Any, x: Any, i: int, j: int, h: float, hinge: bool) -> None:
    a, b, u = x[i], x[j], 0.0
    for k in range(len(w)):
        u += w[k] * (a[k] - b[k])
    c = h * weight(hinge, u)
    if c != 0:
        for k in range(len(w)):
            w[k] += c * (a[k] - b[k])


def sparse_step(w: Any, x: Any, i: int, j: int, h: float, hinge: bool) -> None:
    start, index, value = x
    u = 0.0
    for k in range(start[i], start[i + 1]):
        u += w[index[k]] * value[k]
    for k in range(start[j], start[j + 1]):
        u -= w[index[k]] * value[k]
    c = h * weight(hinge, u)
    if c != 0:
        for k in range(start[i], start[i + 1]):
            w[index[k]] += c * value[k]
        for k in range(start[j], start[j + 1]):
            w[index[k]] -= c * value[k]


weight = jit(weight)


def compile_repetition(step: Any) -> Any:
    def twins(x: Any, y: Any, d: int, rows: Any, pairs: Any, h: float, hinge: bool) -> Any:
        w, n, distances = np.zeros((2, d)), rows.shape[1], np.zeros(PASSES)
        for t in range(len(pairs)):
            for twin in range(2):
                i, j = rows[twin, pairs[t, 0]], rows[twin, pairs[t, 1]]
                if y[i] > y[j]:
                    step(w[twin], x, i, j, h, hinge)
            if (t + 1) % n == 0:
                distances[t // n] = math.sqrt(np.sum((w[0] - w[1]) ** 2))
        return distances

    return jit(twins)


TWINS = {False: compile_repetition(jit(dense_step)), True: compile_repetition(jit(sparse_step))}


def seconds_a_repetition(x: Any, y: Any, repetitions: int) -> float:
    """x is an array or a CSR matrix, with rows of norm 1. The first call compiles."""
    sparse, (size, d) = not isinstance(x, np.ndarray), x.shape
    rows_of = (x.indptr, x.indices, x.data) if sparse else x
    rng, n, start = np.random.default_rng(1), size * 4 // 5, time.perf_counter()
    for _ in range(repetitions):
        order = rng.permutation(size)
        rows = np.stack([order[:n], order[:n]])
        rows[1, rng.integers(n)] = order[n]
        first = rng.integers(n, size=PASSES * n)
        pairs = np.stack([first, (first + rng.integers(1, n, size=PASSES * n)) % n], axis=1)
        for hinge in (False, True):
            for eta in ETAS:
                TWINS[sparse](rows_of, y, d, rows, pairs, eta / math.sqrt(PASSES * n), hinge)
    return (time.perf_counter() - start) / repetitions
