"""A training loop in PyTorch: shuffled epochs of pairs, minibatches, momentum and weight decay."""
import pairbound
import torch
from torch.utils.data import DataLoader


def fit(r: pairbound.Request) -> torch.Tensor:
    torch.manual_seed(r["seed"])
    x, y, eta = torch.tensor(r["x"], dtype=torch.float32), torch.tensor(r["y"]), r["eta"]
    w, pairs = torch.zeros(x.shape[1], requires_grad=True), range(len(x) * (len(x) - 1))
    optimizer = torch.optim.SGD([w], lr=eta[0], momentum=0.9, weight_decay=0.01)
    loader = DataLoader(pairs, batch_size=4, shuffle=True)
    for step, k in zip(eta, (batch for epoch in eta for batch in loader)):  # until the steps end
        i, j = k % len(x), (k + k // len(x) + 1) % len(x)
        optimizer.param_groups[0]["lr"] = step
        optimizer.zero_grad()
        ((y[i] > y[j]) * torch.nn.functional.softplus((x[j] - x[i]) @ w)).mean().backward()
        optimizer.step()
    return w


pairbound.serve(name="PyTorch", tasks=["auc"], losses=["logistic"], precision="single", train=fit,
                variant={"sampling": "epochs", "batch": 4, "last_batch": "short",
                         "momentum": 0.9, "ridge": 0.01})
