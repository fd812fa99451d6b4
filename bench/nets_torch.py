"""PyTorch training throughput, in windows a second, on one thread with fused Adam.

Usage: python nets_torch.py wdcnn|mlp
"""

import sys
import time

import torch
from torch import nn

# A network, the shape of a batch, the number of classes and the steps to time.
Job = tuple[nn.Module, tuple[int, ...], int, int]


def wdcnn() -> Job:
    layers: list[nn.Module] = []
    width = 1
    for out, kernel, stride, pad in [(16, 64, 16, 24), (32, 3, 1, 1), (64, 3, 1, 1), (64, 3, 1, 1), (64, 3, 1, 0)]:
        layers += [nn.Conv1d(width, out, kernel, stride, pad, bias=False), nn.BatchNorm1d(out), nn.MaxPool1d(2), nn.ReLU()]
        width = out
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(192, 100), nn.ReLU(), nn.Linear(100, 4)), (64, 1, 2048), 4, 300


def mlp() -> Job:
    return nn.Sequential(nn.Linear(39, 128), nn.ReLU(), nn.BatchNorm1d(128), nn.Linear(128, 14)), (32, 39), 14, 10_000


def main(name: str) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    net, shape, classes, steps = {"wdcnn": wdcnn, "mlp": mlp}[name]()
    x, y = torch.rand(32, *shape) * 2 - 1, torch.randint(classes, (32, shape[0]))
    adam = torch.optim.Adam(net.parameters(), 1e-3, fused=True)
    for i in range(-10, steps):
        if i == 0:
            start = time.perf_counter()
        adam.zero_grad()
        nn.functional.cross_entropy(net(x[i % 32]), y[i % 32]).backward()
        adam.step()
    print(round(steps * shape[0] / (time.perf_counter() - start)))


if __name__ == "__main__":
    main(*sys.argv[1:])
