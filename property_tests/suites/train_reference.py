"""What `pairbound train` should give on a LIBSVM file with labels +-1, from the definitions.

Usage: train_reference.py FILE sgd|psd PAIRS, or FILE erm|olp|olp-sc|oam. Prints one JSON document.
"""

import json
import sys

import numpy as np

ETA, RIDGE, SLOTS, RADIUS = 0.1, 0.05, 7, 0.8


def load(path):
    rows = [line.split() for line in open(path)]
    entries = [(i, *item.split(":")) for i, row in enumerate(rows) for item in row[1:]]
    x = np.zeros((len(rows), max(int(k) for _, k, _ in entries)))
    for i, k, value in entries:
        x[i, int(k) - 1] = float(value)
    return x, np.array([float(row[0]) for row in rows])


X, Y = load(sys.argv[1])
N, D = X.shape
DIFFERENCES = (X[Y > 0][:, None] - X[Y < 0][None]).reshape(-1, D)


def logistic_risk(w):
    return np.logaddexp(0, -DIFFERENCES @ w).sum() / (N * (N - 1))


def sgd():
    w = np.zeros(D)
    for i, j in np.loadtxt(sys.argv[3], dtype=int):
        if Y[i] > Y[j]:
            w += ETA * (X[i] - X[j]) / (1 + np.exp(w @ (X[i] - X[j])))
    return {"w": w, "risk": logistic_risk(w), "auc": np.mean(np.sign(DIFFERENCES @ w) + 1) / 2}


def psd():
    """Metric learning with the logistic loss, projected on the cone after each step."""
    m = np.zeros((D, D))
    for i, j in np.loadtxt(sys.argv[3], dtype=int):
        dx, same = X[i] - X[j], Y[i] * Y[j]
        m -= ETA * same * np.outer(dx, dx) / (1 + np.exp(same * (1 - dx @ m @ dx)))
        values, vectors = np.linalg.eigh(m)
        m = vectors * np.maximum(values, 0) @ vectors.T
    return {"w": m.ravel()}


def erm():
    """Newton's method on the logistic risk with a ridge."""
    w = np.zeros(D)
    for _ in range(20):
        p = 1 / (1 + np.exp(DIFFERENCES @ w))
        gradient = RIDGE * w - p @ DIFFERENCES / (N * (N - 1))
        hessian = RIDGE * np.eye(D) + DIFFERENCES.T * (p * (1 - p)) @ DIFFERENCES / (N * (N - 1))
        w -= np.linalg.solve(hessian, gradient)
    return {"w": w, "risk": logistic_risk(w) + RIDGE / 2 * w @ w}


def olp(slots=SLOTS, ridge=0.0):
    """With FIFO, the hinge of (y - y') w.(x - x'), and a ball."""
    h, used = np.zeros(D), []
    for t in range(1, N):
        used.append(h)
        kept = slice(max(t - slots, 0), t)
        psi = (Y[t] - Y[kept])[:, None] * (X[t] - X[kept])
        gradient = ridge * h - psi[psi @ h < 1].sum(axis=0) / len(psi)
        h = h - gradient * (1 / (ridge * t) if ridge else ETA / np.sqrt(t + 1))
        h = h * RADIUS / max(np.linalg.norm(h), RADIUS)
    return {"w": np.mean(used, axis=0)}


def oam():
    """With FIFO. Gives the last iterate."""
    w = np.zeros(D)
    for t in range(N):
        others = X[:t][Y[:t] != Y[t]]
        psi = Y[t] * (X[t] - others[-SLOTS:])
        w += ETA / 2 * max(1, len(others) / SLOTS) * psi[psi @ w < 1].sum(axis=0)
    return {"w": w}


SOLVERS = {"sgd": sgd, "psd": psd, "erm": erm, "olp": olp, "olp-sc": lambda: olp(N, RIDGE),
           "oam": oam}
print(json.dumps(SOLVERS[sys.argv[2]](), default=list))
