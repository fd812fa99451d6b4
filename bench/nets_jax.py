"""JAX training throughput, in rows a second, on one core and without the time to compile.

XLA compiles each step of WDCNN, and each whole epoch of the small network. Those are the faster forms.

Usage: python nets_jax.py wdcnn|mlp
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

Weights = dict[str, Array]
Network = Callable[[Weights, Array], Array]

BATCHES = 32  # in an epoch
CONVOLUTIONS = [(16, 64, 16, 24), (32, 3, 1, 1), (64, 3, 1, 1), (64, 3, 1, 1), (64, 3, 1, 0)]  # out, width, stride, pad


class State(NamedTuple):
    """The weights, Adam's two moments and the number of steps taken."""

    weights: Weights
    first: Weights
    second: Weights
    steps: Array


def normalise(w: Weights, layer: int, x: Array) -> Array:
    axes = tuple(range(x.ndim - 1))
    return (x - x.mean(axes)) * jax.lax.rsqrt(x.var(axes) + 1e-5) * w[f"scale{layer}"] + w[f"shift{layer}"]


def wdcnn(w: Weights, x: Array) -> Array:
    for i, (out, _, stride, pad) in enumerate(CONVOLUTIONS):
        x = jax.lax.conv_general_dilated(x, w[f"kernel{i}"], [stride], [(pad, pad)], None, None, ("NWC", "WIO", "NWC"))
        x = jax.nn.relu(normalise(w, i, x).reshape(len(x), -1, 2, out).max(2))
    return jax.nn.relu(x.reshape(len(x), -1) @ w["hidden"] + w["hidden_bias"]) @ w["output"] + w["output_bias"]


def mlp(w: Weights, x: Array) -> Array:
    return normalise(w, 0, jax.nn.relu(x @ w["hidden"] + w["hidden_bias"])) @ w["output"] + w["output_bias"]


def draw(*shape: int) -> Array:
    values = jax.random.normal(jax.random.key(0), shape)
    return values / (values.size / shape[-1]) ** 0.5


def start(inputs: int, hidden: int, classes: int, normalised: list[int], kernels: list[Array]) -> State:
    w = {"hidden": draw(inputs, hidden), "hidden_bias": jnp.zeros(hidden)}
    w |= {"output": draw(hidden, classes), "output_bias": jnp.zeros(classes)}
    w |= {f"scale{i}": jnp.ones(n) for i, n in enumerate(normalised)}
    w |= {f"shift{i}": jnp.zeros(n) for i, n in enumerate(normalised)}
    w |= {f"kernel{i}": kernel for i, kernel in enumerate(kernels)}
    return State(w, jax.tree.map(jnp.zeros_like, w), jax.tree.map(jnp.zeros_like, w), jnp.zeros(()))


def step(network: Network, state: State, x: Array, y: Array) -> State:
    """One step of Adam. The labels y are one-hot."""
    gradient = jax.grad(lambda w: -(jax.nn.log_softmax(network(w, x)) * y).sum() / len(x))(state.weights)
    first = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, state.first, gradient)
    second = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, state.second, gradient)
    steps = state.steps + 1
    rate = 1e-3 * jnp.sqrt(1 - 0.999**steps) / (1 - 0.9**steps)
    weights = jax.tree.map(lambda w, m, v: w - rate * m / (jnp.sqrt(v) + 1e-8), state.weights, first, second)
    return State(weights, first, second, steps)


def data(shape: tuple[int, ...], classes: int) -> tuple[Array, Array]:
    x = jax.random.uniform(jax.random.key(1), (BATCHES, *shape), minval=-1)
    y = jax.random.randint(jax.random.key(2), (BATCHES, shape[0]), 0, classes)
    return x, jax.nn.one_hot(y, classes)


def rate(epoch: Callable[[State], State], state: State, epochs: int, batch: int) -> float:
    state = jax.block_until_ready(epoch(state))
    began = time.perf_counter()
    for _ in range(epochs):
        state = epoch(state)
    jax.block_until_ready(state)
    return epochs * BATCHES * batch / (time.perf_counter() - began)


def wdcnn_rate() -> float:
    channels = [1] + [out for out, _, _, _ in CONVOLUTIONS]
    kernels = [draw(width, channels[i], out) for i, (out, width, _, _) in enumerate(CONVOLUTIONS)]
    batches = list(zip(*data((64, 2048, 1), 4), strict=True))
    compiled = jax.jit(partial(step, wdcnn), donate_argnums=0)

    def epoch(state: State) -> State:
        for x, y in batches:
            state = compiled(state, x, y)
        return state

    return rate(epoch, start(192, 100, 4, channels[1:], kernels), 10, 64)


def mlp_rate() -> float:
    batches = data((32, 39), 14)

    @partial(jax.jit, donate_argnums=0)
    def epoch(state: State, batches: tuple[Array, Array]) -> State:
        return jax.lax.scan(lambda s, batch: (step(mlp, s, *batch), None), state, batches)[0]

    return rate(lambda state: epoch(state, batches), start(39, 128, 14, [128], []), 313, 32)


if __name__ == "__main__":
    # XLA sizes its pool of threads from the cores that the process may use.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(round({"wdcnn": wdcnn_rate, "mlp": mlp_rate}[sys.argv[1]]()))
