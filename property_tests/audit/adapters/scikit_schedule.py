"""scikit-learn's SGDClassifier on the differences x - x', with its own schedule and penalty."""
import numpy as np
import pairbound
from sklearn.linear_model import SGDClassifier

LOSSES = {"hinge": "hinge", "logistic": "log_loss"}


def fit(r: pairbound.Request) -> object:
    x, y, steps = np.array(r["x"], float), np.array(r["y"]), len(r["eta"])
    rng = np.random.default_rng(r["seed"])
    i = rng.integers(len(x), size=steps)
    j = (i + rng.integers(1, len(x), size=steps)) % len(x)
    differences = (x[i] - x[j]) * (y[i] > y[j])[:, None]  # an inactive pair is a row of zeros
    model = SGDClassifier(LOSSES[r["loss"]], alpha=0.01, fit_intercept=False, shuffle=False)
    return model.partial_fit(differences, np.ones(steps), classes=[-1, 1]).coef_


# The default schedule is 1/(alpha (t0 + t - 1)), where t0 = alpha^(-3/4) for these losses.
pairbound.serve(name="scikit-learn", tasks=["auc"], losses=list(LOSSES), train=fit,
                variant={"ridge": 0.01, "steps": "1/(0.01*(0.01^(-3/4) + t - 1))"})
