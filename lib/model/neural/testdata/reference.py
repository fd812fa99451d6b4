"""Writes reference.json: PyTorch's answers, in float64, for the three networks.

Weights and rows come from a formula that reference_test.go shares. The weights
are one flat vector in the Go package's order and layout.

Usage: python reference.py > reference.json
"""

import itertools
import json
import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

ROWS, CLASSES, NODES = 6, 3, 20
Take = Callable[..., Tensor]


def noise(n: int, salt: int) -> Tensor:
    """Returns n values spread over [-1, 1), each exact in float32."""
    i = torch.arange(n) + salt
    return (i * i * 7919 + i * 104729).remainder(65521).double() / 32768 - 1


def dense(take: Take, x: Tensor, n: int) -> Tensor:
    return x @ take(x.shape[1], n) + take(n)


def norm(take: Take, x: Tensor) -> Tensor:
    return F.batch_norm(x, None, None, take(x.shape[1]), take(x.shape[1]), training=True)


def cnn(take: Take, x: Tensor) -> Tensor:
    channels = x.shape[1]
    kernel = take(4, channels, 16, 16).permute(3, 1, 0, 2).reshape(16, channels, 64)
    x = F.max_pool1d(norm(take, F.conv1d(x, kernel, stride=16, padding=24)), 2).relu()
    for filters, padding in [(32, 1), (64, 1), (64, 1), (64, 0)]:
        kernel = take(3, x.shape[1], filters).permute(2, 1, 0)
        x = F.max_pool1d(norm(take, F.conv1d(x, kernel, padding=padding)), 2).relu()
    return dense(take, dense(take, x.transpose(1, 2).flatten(1), 100).relu(), CLASSES)


def mlp(take: Take, x: Tensor) -> Tensor:
    return dense(take, norm(take, dense(take, x, NODES).relu()), CLASSES)


def plain(take: Take, x: Tensor) -> Tensor:
    return dense(take, dense(take, x, NODES).relu(), CLASSES)


def answers(kind: str, net: Callable[[Take, Tensor], Tensor], channels: int, samples: int) -> dict[str, object]:
    x = noise(ROWS * max(channels, 1) * samples, 5).reshape(ROWS, -1)
    if channels:
        x = x.reshape(ROWS, channels, samples)
        x[0, :, 200:900] = 1  # a clipped stretch, whose pooled pairs tie
    axes = (0, 2) if channels else (0,)
    x = (x - x.mean(axes, keepdim=True)) / x.std(axes, correction=0, keepdim=True)
    y = torch.arange(ROWS) % CLASSES
    weights = (noise(60_000, 11) / 4).requires_grad_()
    ends = [0]

    def take(*dims: int) -> Tensor:
        ends.append(ends[-1] + math.prod(dims))
        return weights[ends[-2] : ends[-1]].reshape(dims)

    def forward() -> Tensor:
        del ends[1:]
        return net(take, x)

    loss = F.cross_entropy(forward(), y)
    (gradient,) = torch.autograd.grad(loss, weights)
    mixed = gradient * noise(len(gradient), 17)
    slopes = [{"end": b, "slope": mixed[a:b].sum().item(), "norm": gradient[a:b].norm().item()} for a, b in itertools.pairwise(ends)]
    adam = torch.optim.Adam([weights], 1e-3)
    for _ in range(3):
        adam.zero_grad()
        F.cross_entropy(forward(), y).backward()
        adam.step()
    trained = forward().softmax(1).tolist()
    return {"kind": kind, "channels": channels, "samples": samples, "loss": loss.item(), "slopes": slopes, "trained": trained}


cases = [("cnn", cnn, 1, 2048), ("cnn", cnn, 2, 1500), ("mlp", mlp, 0, 39), ("mlp-lbfgs", plain, 0, 39)]
print("[" + ",\n".join(json.dumps(answers(*case)) for case in cases) + "]")
