"""Pairwise SGD for AUC as scikit-learn's SGDClassifier on the differences x - x'."""

import json
import sys
from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import SGDClassifier

LOSSES = {"hinge": "hinge", "logistic": "log_loss"}


def train(r: dict[str, Any]) -> dict[str, Any]:
    x, y, eta = np.array(r["x"], float), np.array(r["y"]), np.array(r["eta"])
    rng = np.random.default_rng(r["seed"])
    i = rng.integers(len(x), size=len(eta))
    j = (i + rng.integers(1, len(x), size=len(eta))) % len(x)
    # One pass in order, with each step as its row's weight. An inactive pair is a row of zeros.
    differences = (x[i] - x[j]) * (y[i] > y[j])[:, None]
    model = SGDClassifier(loss=LOSSES[r["loss"]], penalty=None, fit_intercept=False,
                          learning_rate="constant", eta0=1.0, shuffle=False)
    model.partial_fit(differences, np.ones(len(eta)), classes=[-1, 1], sample_weight=eta)
    return {"w": model.coef_[0].tolist()}


HELLO = {"protocol": 1, "name": f"scikit-learn {sklearn.__version__}", "ops": ["train"],
         "tasks": ["auc"], "losses": list(LOSSES)}

for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(train(request) if request["op"] == "train" else HELLO), flush=True)
