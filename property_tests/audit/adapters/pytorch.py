"""A training loop in PyTorch: shuffled epochs of pairs, minibatches, momentum and weight decay."""
import pairbound
import torch
from torch.utils.data import DataLoader, RandomSampler


def fit(r: pairbound.Request) -> torch.Tensor:
    torch.manual_seed(r["seed"])
    x, y, eta = torch.tensor(r["x"], dtype=torch.float32), torch.tensor(r["y"]), r["eta"]
    w, pairs = torch.zeros(x.shape[1], requires_grad=True), range(len(x) * (len(x) - 1))
    optimizer = torch.optim.SGD([w], lr=eta[0], momentum=0.9, weight_decay=0.01)
    epochs = RandomSampler(pairs, num_samples=4 * len(eta))  # a new order each time through
    for step, k in zip(eta, DataLoader(pairs, batch_size=4, sampler=epochs)):
        i, j = k % len(x), (k + k // len(x) + 1) % len(x)
        optimizer.param_groups[0]["lr"] = step
        optimizer.zero_grad()
        ((y[i] > y[j]) * torch.nn.functional.softplus((x[j] - x[i]) @ w)).mean().backward()
        optimizer.step()
    return w


pairbound.serve(name="PyTorch", tasks=["auc"], losses=["logistic"], precision="single", train=fit,
                variant={"sampling": "epochs", "batch": 4, "momentum": 0.9, "ridge": 0.01})
