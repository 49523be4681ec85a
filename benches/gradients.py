"""Times derivatives and `vmap` under Arr and under JAX, on the same source.

    python benches/gradients.py target/release/arr

The Python that runs this needs `jax`. Each figure is the best of many calls, in milliseconds.
"""

import argparse
import math
import subprocess
import sys
from dataclasses import dataclass

# A case gives a function and its arguments, and then the transformed function and its own.
CASES = """
import time
import numpy

rng = numpy.random.default_rng(0)


def network(batch, sizes):
    shapes = list(zip(sizes, sizes[1:]))
    layers = [(rng.normal(0, rows**-0.5, (rows, columns)), numpy.zeros(columns)) for rows, columns in shapes]

    def loss(layers, x, y):
        for weights, bias in layers[:-1]:
            x = np.tanh(x @ weights + bias)
        return np.mean((x @ layers[-1][0] + layers[-1][1] - y) ** 2)

    return loss, (layers, rng.normal(0, 1, (batch, sizes[0])), rng.normal(0, 1, (batch, sizes[-1])))


def reads(count, size):
    def total(x):
        result = 0.0
        for i in range(0, size, size // count):
            result += x[i] * 2
        return result

    return total, (rng.normal(0, 1, size),)


def with_gradient(function, arguments):
    return function, arguments, value_and_grad(function), arguments


def scores(count):
    def score(turn, x):
        y = np.tanh(turn @ x)
        return np.sum((y - y.mean()) ** 2) / np.linalg.norm(x) + x[0]

    def by_hand(turn, x):
        y = np.tanh(x @ turn.T)
        return np.sum((y - y.mean(axis=1, keepdims=True)) ** 2, axis=1) / np.linalg.norm(x, axis=1) + x[:, 0]

    arguments = rng.normal(0, 1, (8, 8)), rng.normal(0, 1, (count, 8))
    return by_hand, arguments, vmap(score, (None, 0)), arguments


def each_gradient(loss, arguments):
    return grad(loss), arguments, vmap(grad(loss), (None, 0, 0)), arguments


def peaks(count, points):
    def model(p, t):
        return np.sum(p[0] * np.exp(-(((t[:, None] - p[1]) / p[2]) ** 2)), axis=1)

    arguments = rng.uniform(1, 2, (3, count)), numpy.linspace(0, 3, points)
    return model, arguments, jacfwd(model), arguments


def epidemic(steps):
    def simulate(k):
        def change(y):
            caught, cured, lapsed = k[0] * y[0] * y[1], k[1] * y[1], k[2] * y[2]
            return np.array([lapsed - caught, caught - cured, cured - lapsed])

        def step(y, h=0.2):
            a = change(y)
            b = change(y + h / 2 * a)
            c = change(y + h / 2 * b)
            return y + h / 6 * (a + 2 * b + 2 * c + change(y + h * c))

        return path(step, np.array([0.99, 0.01, 0.0]), steps)

    arguments = (numpy.array([0.9, 0.2, 0.05]),)
    return simulate, arguments, jacfwd(simulate), arguments


def least_time(function, arguments, seconds):
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        finished(function(*arguments))
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def digest(nest):
    return sum([digest(part) for part in nest]) if isinstance(nest, (tuple, list)) else float(abs(nest).sum())


plain, plain_arguments, transformed, arguments = {case}
calls = (compiled(plain), placed(plain_arguments)), (compiled(transformed), placed(arguments))
digests = [digest(function(*arguments)) for function, arguments in calls]
# The two take turns, so that a slow spell of the machine falls on both.
rounds = [[least_time(*call, 0.1) for call in calls] for _ in range(10)]
print(*map(min, zip(*rounds)), sum(digests))
"""

ARR = """
import numpy as np
compiled = finished = placed = lambda x: x

def path(step, y, count):
    states = np.zeros((count, len(y)))
    for i in range(count):
        states[i] = y = step(y)
    return states
"""
JAX = """
import jax
import jax.numpy as np
from jax import grad, jacfwd, value_and_grad, vmap
jax.config.update("jax_enable_x64", True)
finished, placed = jax.block_until_ready, jax.device_put

def path(step, y, count):
    return jax.lax.scan(lambda y, _: (step(y),) * 2, y, length=count)[1]
"""

GRADIENTS = {
    "network 784-256-256-10, batch 256": "with_gradient(*network(256, [784, 256, 256, 10]))",
    "network 64-128-128-10, batch 128": "with_gradient(*network(128, [64, 128, 128, 10]))",
    "network 8-16-16-1, batch 32": "with_gradient(*network(32, [8, 16, 16, 1]))",
    "5,000 reads of 5,000 elements": "with_gradient(*reads(5_000, 5_000))",
    "5,000 reads of 500,000 elements": "with_gradient(*reads(5_000, 500_000))",
}
OTHERS = {
    "`vmap` of a score on 10,000 rows, beside one batched by hand": "scores(10_000)",
    "`vmap(grad)` of a network 16-32-4 on 512 rows, beside one `grad`": "each_gradient(*network(512, [16, 32, 4]))",
    "`jacfwd` of 4 peaks at 2,000 points": "peaks(4, 2_000)",
    "`jacfwd` of 200 Runge-Kutta steps": "epidemic(200)",
}


@dataclass
class System:
    name: str
    command: list[str]
    prelude: str

    def measure(self, case: str, patience: float) -> list[float] | None:
        """The times of the plain and the transformed function, and a digest of both. None if it takes too long."""
        source = self.prelude + CASES.replace("{case}", case)
        try:
            run = subprocess.run(
                [*self.command, "-"], input=source, stdout=subprocess.PIPE, text=True, timeout=patience, check=True
            )
        except subprocess.TimeoutExpired:
            return None
        return [float(word) for word in run.stdout.split()]


def print_table(heading: str, cases: dict[str, str], systems: list[System], patience: float) -> None:
    print(f"\n| case | system | function | {heading} | ratio |\n| --- | --- | --- | --- | --- |")
    for name, case in cases.items():
        digests = []
        for system in systems:
            result = system.measure(case, patience)
            if result is None:
                print(f"| {name} | {system.name} | not done in {patience:g} s | | |", flush=True)
                continue
            alone, both, digest = result
            digests.append(digest)
            print(f"| {name} | {system.name} | {alone:.3g} | {both:.3g} | {both / alone:.1f} |", flush=True)
        if not all(math.isclose(digest, digests[0], rel_tol=1e-9) for digest in digests):
            sys.exit(f"the results differ: {digests}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arr", help="a release build of arr")
    parser.add_argument("--patience", type=float, default=30, help="seconds to allow for one case")
    options = parser.parse_args()
    arr = [System("Arr", [options.arr], ARR), System("Arr, `--no-jit`", [options.arr, "--no-jit"], ARR)]
    eager = System("JAX", [sys.executable], JAX + "compiled = lambda f: f\n")
    compiled = System("`jax.jit`", [sys.executable], JAX + "compiled = jax.jit\n")
    print_table("`value_and_grad`", GRADIENTS, [*arr, eager, compiled], options.patience)
    print_table("transformed", OTHERS, [*arr, compiled], options.patience)


if __name__ == "__main__":
    main()
