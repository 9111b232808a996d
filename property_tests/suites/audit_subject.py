"""A subject for the tests of `audit`, which can be any variant and can make a named slip.

Each argument is KEY=VALUE. A key of `variant` is both declared and done; with ! before it, it is
only done, and with ? only declared. The other keys are ops, tasks, losses, single and slip.
"""

import json
import math
import random
import struct
import sys
import time

REAL, DECLARED = {}, {}
WORDS = "labels", "sampling", "steps", "last_batch"
OWN = {"ops": "train", "tasks": "auc", "losses": "logistic", "single": "", "slip": ""}
for argument in sys.argv[1:]:
    key, text = argument.split("=", 1)
    value = text if key.lstrip("!?") in (*WORDS, *OWN) else float(text)
    books = {"!": [REAL], "?": [DECLARED]}.get(key[0], [REAL, DECLARED])
    for book in [OWN] if key in OWN else books:
        book[key.lstrip("!?")] = value
SLIP, BATCH, BETA = OWN["slip"], int(REAL.get("batch", 1)), REAL.get("momentum", 0)
RIDGE = REAL.get("ridge", 0)
STEPS = compile(REAL.get("steps", "eta").replace("^", "**"), "steps", "eval")


def rounded(v):
    return list(struct.unpack(f"{len(v)}f", struct.pack(f"{len(v)}f", *v))) if OWN["single"] else v


def surrogate(loss, u):
    gap = (1 if SLIP == "margin-of-hinge-only" and loss != "hinge" else REAL.get("margin", 1)) - u
    if loss == "hinge":
        return max(gap, 0), -float(gap > 0)
    if loss != "logistic":
        gap = gap if loss == "squared" else max(gap, 0)
        return gap * gap, -2 * gap
    if SLIP == "nan-below-100" and u < -100:
        return math.nan, -1
    e = math.exp(-abs(u))
    return max(-u, 0) + math.log1p(e), -(e if u > 0 else 1) / (1 + e)


def pair_loss(r, w, x, y, x2, y2):
    sign = (y > 0) - (y2 > 0) if "labels" in REAL else (y > y2) - (y < y2)
    if r["task"] == "auc" and sign <= 0:
        return 0, [0] * len(w)
    dx = [sign * (a - b) for a, b in zip(x, x2)]
    value, slope = surrogate(r["loss"], sum(a * b for a, b in zip(w, dx)))
    return value, [slope * a for a in dx]


def epochs(rng, n):
    order = [(i, j) for i in range(n) for j in range(n) if i != j]
    rng.shuffle(order)
    while True:
        if SLIP == "replacement" or (SLIP == "replacement-if-large" and n > 100):
            yield from rng.choices(order, k=len(order))
        else:
            spare = len(order) % BATCH if len(order) > BATCH else 0
            yield from order[:len(order) - spare * (SLIP == "drop-last")]
            yield from [None] * (-len(order) % BATCH if "last_batch" in REAL else 0)
        if SLIP != "one-order" and not (SLIP == "one-order-if-large" and n > 50):
            rng.shuffle(order)


def pairs(rng, n, y):
    sampling = REAL.get("sampling", "uniform")
    if sampling == "epochs":
        yield from epochs(rng, n)
    rows = min(n, 256) if SLIP == "256-rows" else n
    positive, negative = ([i for i, c in enumerate(y) if c == k] for k in (1, -1))
    positive += positive[:1] * (SLIP == "biased-stratum")
    negative = negative[:128] if SLIP == "128-negatives" else negative
    reach = min(rows, 17) if SLIP == "near-partner" else rows
    before = 0 if SLIP == "first-partner" else rng.randrange(n)
    while True:
        i = rng.randrange(rows)
        if sampling == "stratified":
            yield rng.choice(positive), rng.choice(negative)
        elif sampling == "previous":
            yield (before, i) if SLIP == "swapped" else (i, before)
            before = i
        elif sampling == "with-diagonal":
            yield i, rng.randrange(rows)
        else:
            yield i, (i + rng.randrange(1, reach)) % rows


def project(w):
    size = math.hypot(*(w[:64] if SLIP == "norm-of-64" else w))
    return [a * REAL["radius"] / size for a in w] if size > REAL.get("radius", math.inf) else w


def descend(r, x, y, batches, eta):
    w = v = [0.0] * len(x[0])
    for t, (step, batch) in enumerate(zip(eta, batches), 1):
        clock = t + (SLIP == "late-schedule")
        step = eval(STEPS, vars(math), {"eta": step, "T": len(eta), "t": clock})
        gradients = [pair_loss(r, w, x[i], y[i], x[j], y[j])[1] for i, j in filter(None, batch)]
        g = [sum(column) / (1 if SLIP == "sum" else len(gradients)) for column in zip(*gradients)]
        decay = [RIDGE * a * (SLIP != "decay-of-200" or k < 200) for k, a in enumerate(w)]
        g = g if SLIP == "decoupled" else [a + b for a, b in zip(g, decay)]
        beta = 0 if SLIP == "reset-at-500" and t % 500 == 1 else BETA
        share = 0.9 if SLIP == "dampening" and t > 1 else 1
        v = rounded([beta * a + share * b for a, b in zip(v, g)])
        move = [BETA * a + b for a, b in zip(v, g)] if SLIP == "nesterov" else v
        move = [a + b for a, b in zip(move, decay)] if SLIP == "decoupled" else move
        w = [a - step * b for a, b in zip(project(w) if SLIP == "project-first" else w, move)]
        w = rounded(w if SLIP in ("project-first", "project-last") else project(w))
    return {"w": project(w) if SLIP == "project-last" else w}


def train(r):
    drawn = pairs(random.Random(r["seed"]), len(r["y"]), r["y"])
    batches = ([next(drawn) for _ in range(BATCH)] for _ in r["eta"])
    return descend(r, [rounded(x) for x in r["x"]], r["y"], batches, r["eta"])


def online(r):
    rng, n, size, slots, batches = random.Random(r["seed"]), len(r["y"]), r["size"], [0], []
    for item in range(1, n):
        zeros = [n] * (size - len(slots)) * (SLIP == "unfilled")
        batches.append([(item, k) for k in slots + zeros])
        k = rng.randrange(item + 1 - (SLIP == "eager-reservoir"))
        if len(slots) < size or r["policy"] == "fifo":
            slots = (slots + [item])[-size:]
        elif r["policy"] == "rs":
            slots[k:k + 1] = [item] * (k < size)
        elif item == size:
            slots = rng.choices(range(item + 1), k=size)
        else:
            slots = [item if rng.randrange(item + 1) == 0 else k for k in slots]
    return descend(r, r["x"] + [[0] * len(r["x"][0])], r["y"] + [-1], batches, r["eta"][1:])


def through_class(rng, rows, each):
    rng.shuffle(rows)
    at = 0
    while True:
        tail = rows[at:at + each]
        if len(tail) < each:
            if SLIP != "one-order":
                rng.shuffle(rows)
            tail = (rows[at:] if SLIP == "stale-view" else tail) + rows[:each - len(tail)]
            at -= len(rows)
        at += each
        yield tail


def batches(r):
    rng, y = random.Random(r["seed"]), r["y"]
    classes = [through_class(rng, [i for i, c in enumerate(y) if c == k], r["each"])
               for k in set(y)]
    return {"batches": [[i for rows in classes for i in next(rows)] for _ in range(r["count"])]}


def loss(r):
    return dict(zip(("value", "gradient"), pair_loss(r, r["w"], r["x"], r["y"], r["x2"], r["y2"])))


def some_pairs(r):
    if SLIP == "hang-on-pairs":
        open("hanging", "w").close()
        time.sleep(300)
    drawn = pairs(random.Random(r["seed"]), r["n"], [])
    return {"pairs": [next(drawn) for _ in range(r["count"])]}


def hello(r):
    return {"protocol": 1, "name": "test", "variant": DECLARED, "policies": ["fifo", "rs", "rsx"],
            "precision": "single" if OWN["single"] else "double",
            **{key: OWN[key].split(",") for key in ("ops", "tasks", "losses")}}


OPS = {"hello": hello, "loss": loss, "pairs": some_pairs, "train": train,
       "online": online, "batches": batches}
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(OPS[request["op"]](request)), flush=True)
