"""Times gradients under Arr and under JAX, with and without `jit`, on the same source.

    python benches/gradients.py target/release/arr

The Python that runs this needs `jax`. Each figure is the best of many calls, in milliseconds.
"""

import argparse
import math
import subprocess
import sys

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


def best(function, arguments):
    times = []
    while len(times) < 3 or sum(times[1:]) < 1:
        start = time.perf_counter()
        finished(function(*arguments))
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


function, arguments = {case}
arguments, both = placed(arguments), compiled(value_and_grad(function))
slopes = both(*arguments)[1]
digest = abs(slopes[0][0] if isinstance(slopes, list) else slopes).sum()
print(best(compiled(function), arguments), best(both, arguments), float(digest))
"""

ARR = "import numpy as np\ncompiled = finished = placed = lambda x: x\n"
JAX = """
import jax
import jax.numpy as np
jax.config.update("jax_enable_x64", True)
value_and_grad, finished, placed = jax.value_and_grad, jax.block_until_ready, jax.device_put
"""

NAMED_CASES = {
    "network 784-256-256-10, batch 256": "network(256, [784, 256, 256, 10])",
    "network 64-128-128-10, batch 128": "network(128, [64, 128, 128, 10])",
    "network 8-16-16-1, batch 32": "network(32, [8, 16, 16, 1])",
    "5,000 reads of 5,000 elements": "reads(5_000, 5_000)",
    "5,000 reads of 500,000 elements": "reads(5_000, 500_000)",
}


def measure(program: str, source: str, patience: float) -> list[float] | None:
    """The time of the function, that of `value_and_grad`, and a digest of the gradient. None if it takes too long."""
    try:
        run = subprocess.run(
            [program, "-"], input=source, stdout=subprocess.PIPE, text=True, timeout=patience, check=True
        )
    except subprocess.TimeoutExpired:
        return None
    return [float(word) for word in run.stdout.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arr", help="a release build of arr")
    parser.add_argument("--patience", type=float, default=120, help="seconds to allow for one case")
    options = parser.parse_args()
    systems = {
        "Arr": (options.arr, ARR),
        "JAX": (sys.executable, JAX + "compiled = lambda f: f\n"),
        "JAX, jit": (sys.executable, JAX + "compiled = jax.jit\n"),
    }
    print("| case | system | function | `value_and_grad` | ratio |\n| --- | --- | --- | --- | --- |")
    for name, case in NAMED_CASES.items():
        digests = []
        for system, (program, prelude) in systems.items():
            result = measure(program, prelude + CASES.replace("{case}", case), options.patience)
            if result is None:
                print(f"| {name} | {system} | not done in {options.patience:g} s | | |", flush=True)
                continue
            alone, both, digest = result
            digests.append(digest)
            print(f"| {name} | {system} | {alone:.3g} | {both:.3g} | {both / alone:.1f} |", flush=True)
        if not all(math.isclose(digest, digests[0], rel_tol=1e-9) for digest in digests):
            sys.exit(f"the gradients differ: {digests}")


if __name__ == "__main__":
    main()
