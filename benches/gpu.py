"""Times formulas, a stencil loop, reductions and `matmul` on the GPU, beside Arr's CPU, PyTorch and CuPy.

    cargo build --release --features gpu && python benches/gpu.py target/release/arr

PyTorch and CuPy are timed if the Python that runs this has them. All run the same source, on `float32`. A figure is the
best of several rounds, in milliseconds for one call. Each round ends by reading an element, so it includes the wait.
"""

import argparse
import importlib.util
import math
import subprocess
import sys
from dataclasses import dataclass

HARNESS = """
import time
import numpy

rng = numpy.random.default_rng(0)
x, y, z = (placed(rng.random((side, side), dtype=numpy.float32)) for _ in range(3))
a, b = (placed(rng.random((side // 2, side // 2), dtype=numpy.float32)) for _ in range(2))


def relax(u):
    u = u + 0
    for _ in range(20):
        u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    return u


def seconds(work, calls):
    start = time.perf_counter()
    for _ in range(calls):
        result = work()
    float(result[(0,) * result.ndim])
    return (time.perf_counter() - start) / calls


def measure(work):
    digest = float(abs(work()).sum())
    calls = max(1, min(200, int(0.2 / seconds(work, 1))))
    print(min(seconds(work, calls) for _ in range(5)), digest)
"""


@dataclass
class Case:
    source: str
    # The least that it must read and write, for each element of an operand.
    bytes_moved: int = 0
    is_product: bool = False


CASES = {
    "2x + y": Case("2 * x + y", 12),
    "a polynomial in three arrays": Case("(x * y + z) * x - 3 * y * z + 1", 16),
    "exp, sin and sqrt": Case("xp.exp(-x * x) * xp.sin(y) + xp.sqrt(z)", 16),
    "a choice": Case("xp.where(x > y, x - z, y + z)", 16),
    "20 steps of a stencil": Case("relax(x)", 8 + 20 * 8),
    "a sum": Case("x.sum()", 4),
    "sums of rows": Case("x.sum(1)", 4),
    "sums of columns": Case("x.sum(0)", 4),
    "a sum of squared differences": Case("((x - y) ** 2).sum()", 8),
    "matmul": Case("a @ b", is_product=True),
}

ARR = "import numpy as xp\nplaced = lambda array: array.to_device({device!r})\n"
PEERS = {
    "torch": "import torch as xp\n"
    "xp.backends.cuda.matmul.allow_tf32 = False\n"
    "placed = lambda array: xp.from_numpy(array).to({device!r})\n",
    "cupy": "import cupy as xp\nplaced = xp.asarray\n",
}


def run(command: list[str], prelude: str, side: int) -> list[tuple[float, float]]:
    """The seconds and the digest of each case. It gives none, and says why, if the system cannot run."""
    calls = "".join(f"measure(lambda: {case.source})\n" for case in CASES.values())
    script = f"{prelude}side = {side}\n{HARNESS}{calls}"
    done = subprocess.run([*command, "-"], input=script, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        print(f"left out, since it failed:\n{prelude}{done.stderr}", file=sys.stderr)
        return []
    return [(float(time), float(digest)) for time, digest in map(str.split, done.stdout.splitlines())]


def rate(case: Case, side: int, seconds: float) -> str:
    if case.is_product:
        return f"{2 * (side // 2) ** 3 / seconds / 1e9:.1f} GFLOP/s"
    return f"{case.bytes_moved * side**2 / seconds / 1e9:.1f} GB/s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arr", help="a build with the feature gpu")
    parser.add_argument("--small", action="store_true", help="1,024 by 1,024 and not 8,192 by 8,192")
    parser.add_argument("--torch-device", default="cuda", help="mps on a Mac (default: cuda)")
    options = parser.parse_args()
    side = 1024 if options.small else 8192
    if subprocess.run([options.arr, "-c", "print(gpu_info()['name'])"], check=False).returncode != 0:
        sys.exit(1)

    results = {f"Arr {own.upper()}": run([options.arr], ARR.format(device=own), side) for own in ("gpu", "cpu")}
    if not all(results.values()):
        sys.exit(1)
    for name, prelude in PEERS.items():
        if importlib.util.find_spec(name) is None:
            print(f"{name} is not installed")
        elif measured := run([sys.executable], prelude.format(device=options.torch_device), side):
            results[name] = measured

    print("\nEach ratio is that system's time over that of Arr's GPU, so more is better.\n")
    print(f"| case | rate of Arr's GPU | {' | '.join(results)} |\n|{' --- |' * (len(results) + 2)}")
    for (name, case), row in zip(CASES.items(), zip(*results.values(), strict=True), strict=True):
        (own, digest), others = row[0], row[1:]
        if not all(math.isclose(digest, other, rel_tol=1e-3) for _, other in others):
            sys.exit(f"the systems disagree on {name}: {row}")
        cells = [f"{own * 1e3:.3f}"] + [f"{time * 1e3:.3f} ({time / own:.2f}x)" for time, _ in others]
        print(f"| {name} | {rate(case, side, own)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
