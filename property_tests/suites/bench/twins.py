"""Twin runs of SGD, as a researcher would write them by hand: in numba, and in plain Python. Both
draw one pair for the two twins, on the AUC task with the logistic loss."""

import json
import math
import random
from pathlib import Path
from typing import Any

import numba
import numpy as np

ETA = 0.01

# The loop of `in_python`, for the claim language.
BY_HAND = """claim by.hand:
    given loss: pairwise
    given dataset: sample, dataset2: neighbour(dataset), t: count, eta: positive
    w, w2 = zeros(), zeros()
    for step in range(t):
        i, j = pair(n)
        w -= eta*grad(w, dataset[i], dataset[j])
        w2 -= eta*grad(w2, dataset2[i], dataset2[j])
    check E(norm(w - w2)^2) <= (2*G*eta*t)^2
"""


def neighbours(rows: int, features: int) -> tuple[Any, Any]:
    """x[twin, row] and y[twin, row]. The twins differ in row 0."""
    x = np.random.default_rng(0).normal(size=(rows + 1, features)) / math.sqrt(features)
    both = np.stack([x[:rows], x[:rows]])
    both[1, 0] = x[rows]
    return both, np.stack([np.resize([1.0, -1.0], rows)] * 2)


def write_case(path: Path, claim: str, x: Any, y: Any, steps: int, runs: int) -> None:
    case: dict[str, Any] = {"task": "auc", "loss": "logistic", "t": steps, "eta": ETA}
    for twin, key in enumerate(("dataset", "dataset2")):
        case[key] = [{"x": list(row), "y": label} for row, label in zip(x[twin], y[twin])]
    draws = {"key": "1", "look": 0, "trials": runs, "work": 1e9, "sampled": True}
    path.write_text(json.dumps({"format": 1, "claim": claim, "case": case, "draws": draws}))


def in_numba(x: Any, y: Any, steps: int, runs: int) -> float:
    n, d = x.shape[1:]
    total = 0.0
    for _ in range(runs):
        w = np.zeros((2, d))
        for _ in range(steps):
            i = np.random.randint(n)
            j = np.random.randint(n - 1)
            j += j >= i
            for twin in range(2):
                if y[twin, i] > y[twin, j]:
                    v, a, b, u = w[twin], x[twin, i], x[twin, j], 0.0
                    for k in range(d):
                        u += v[k] * (a[k] - b[k])
                    c = ETA / (1 + math.exp(u))
                    for k in range(d):
                        v[k] += c * (a[k] - b[k])
        total += np.sum((w[0] - w[1]) ** 2)
    return total / runs


in_numba = numba.njit(fastmath=True)(in_numba)


def gradient(w: list[float], z: tuple[list[float], float],
             z2: tuple[list[float], float]) -> list[float]:
    if z[1] <= z2[1]:
        return [0.0] * len(w)
    dx = [a - b for a, b in zip(z[0], z2[0])]
    slope = -1 / (1 + math.exp(sum(a * b for a, b in zip(w, dx))))
    return [slope * a for a in dx]


def in_python(x: Any, y: Any, steps: int, runs: int) -> float:
    S, S2 = (list(zip(x[twin].tolist(), y[twin].tolist())) for twin in range(2))
    n, d = x.shape[1:]
    total = 0.0
    for _ in range(runs):
        w, w2 = [0.0] * d, [0.0] * d
        for _ in range(steps):
            i, j = random.randrange(n), random.randrange(n - 1)
            j += j >= i
            w = [a - ETA * g for a, g in zip(w, gradient(w, S[i], S[j]))]
            w2 = [a - ETA * g for a, g in zip(w2, gradient(w2, S2[i], S2[j]))]
        total += sum((a - b) ** 2 for a, b in zip(w, w2))
    return total / runs
