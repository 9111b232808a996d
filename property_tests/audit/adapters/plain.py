"""A whole subject in plain Python. Try it with: pairbound audit -- python3 plain.py"""

import json
import math
import random
import sys
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Vector = list[float]


def surrogate(loss: str, u: float) -> tuple[float, float]:
    """g(u) and g'(u)."""
    if loss == "hinge":
        return max(0.0, 1 - u), -1.0 if u < 1 else 0.0
    if loss == "squared":
        return (1 - u) ** 2, -2 * (1 - u)
    r = max(0.0, 1 - u)
    if loss == "squared-hinge":
        return r * r, -2 * r
    if loss == "huber":
        return r * r / 2 if r <= 1 else r - 0.5, -min(r, 1.0)
    e = math.exp(-abs(u))
    return max(-u, 0) + math.log1p(e), -(e if u > 0 else 1) / (1 + e)


def pair_loss(r: Message, w: Vector, x: Vector, y: float, x2: Vector, y2: float) -> Message:
    if r["task"] == "auc" and y <= y2:
        return {"value": 0.0, "gradient": [0.0] * len(w)}
    dx = [((y > y2) - (y < y2)) * (a - b) for a, b in zip(x, x2)]
    value, slope = surrogate(r["loss"], sum(a * b for a, b in zip(w, dx)))
    return {"value": value, "gradient": [slope * a for a in dx]}


def draw_pair(rng: random.Random, n: int) -> tuple[int, int]:
    i, j = rng.randrange(n), rng.randrange(n - 1)
    return i, j + (j >= i)


def pairs(r: Message) -> Message:
    rng = random.Random(r["seed"])
    return {"pairs": [draw_pair(rng, r["n"]) for _ in range(r["count"])]}


def train(r: Message) -> Message:
    rng, x, y = random.Random(r["seed"]), r["x"], r["y"]
    w = total = [0.0] * len(x[0])
    for eta in r["eta"]:
        i, j = draw_pair(rng, len(x))
        total = [s + eta * a for s, a in zip(total, w)]
        gradient = pair_loss(r, w, x[i], y[i], x[j], y[j])["gradient"]
        w = [a - eta * g for a, g in zip(w, gradient)]
    return {"w": w, "average": [s / sum(r["eta"]) for s in total]}


def buffer(r: Message) -> Message:
    rng, size = random.Random(r["seed"]), r["size"]
    slots: list[int] = []
    for item in range(r["offered"]):
        t = item + 1
        if len(slots) < size:
            slots.append(item)
        elif r["policy"] == "fifo":
            slots = slots[1:] + [item]
        elif r["policy"] == "rs":
            j = rng.randrange(t)
            if j < size:
                slots[j] = item
        elif t == size + 1:
            slots = [rng.choice(slots + [item]) for _ in slots]
        else:
            slots = [item if rng.randrange(t) == 0 else held for held in slots]
    return {"slots": slots}


OPS: dict[str, Callable[[Message], Message]] = {
    "hello": lambda r: {
        "protocol": 1,
        "name": "plain Python",
        "ops": ["loss", "pairs", "train", "buffer"],
        "tasks": ["auc", "ranking"],
        "losses": ["logistic", "hinge", "squared", "squared-hinge", "huber"],
        "policies": ["fifo", "rs", "rsx"],
    },
    "loss": lambda r: pair_loss(r, r["w"], r["x"], r["y"], r["x2"], r["y2"]),
    "pairs": pairs,
    "train": train,
    "buffer": buffer,
}

for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(OPS[request["op"]](request)), flush=True)
