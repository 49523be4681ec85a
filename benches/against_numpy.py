"""Times `cases.arr` under Arr and under NumPy, in turns, and prints the tables of docs/performance.md.

    python benches/against_numpy.py target/release/arr

The Python that runs this needs NumPy and SciPy. Leave the machine idle meanwhile.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import timeit
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

CASES = Path(__file__).with_name("cases.arr")
GROUPS = ["formulas", "operations", "linear_algebra", "programs", "tiny_arrays", "scalar_loops", "ordinary_python"]
SIZES = [100_000, 1_000_000, 10_000_000]
TURNS = 3


def compare(arr: str, *arguments: str) -> dict[str, tuple[float, float]]:
    """Each case's best time under NumPy and under Arr. Exits if their results differ."""
    times: dict[str, tuple[list[float], list[float]]] = {}
    digests: dict[str, float] = {}
    for side, program in list(enumerate([sys.executable, arr])) * TURNS:
        for line in subprocess.check_output([program, CASES, *arguments], encoding="utf-8").splitlines():
            name, seconds, digest = line.split("\t")
            if not math.isclose(float(digest), digests.setdefault(name, float(digest)), rel_tol=1e-5):
                sys.exit(f"{name}: {program} gave the digest {digest}, not {digests[name]}")
            times.setdefault(name, ([], []))[side].append(float(seconds))
    return {name: (min(theirs), min(ours)) for name, (theirs, ours) in times.items()}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def start_up(program: str) -> float:
    command = [program, "-c", "import numpy as np; print(np.ones(3).sum())"]
    return min(timeit.repeat(partial(subprocess.check_output, command), number=1, repeat=20))


def speed_ups(arr: str) -> None:
    header("kind of work", "cases", "geometric mean", "worst", "best")
    losses: list[tuple[float, str]] = []
    for group in GROUPS:
        ratios = {name: theirs / ours for name, (theirs, ours) in compare(arr, group).items()}
        figures = [summary(ratios.values()) for summary in (statistics.geometric_mean, min, max)]
        row(group.replace("_", " "), len(ratios), *[f"{figure:.{1 if figure >= 0.1 else 2}f}" for figure in figures])
        losses += [(ratio, name) for name, ratio in ratios.items() if ratio < 1]
    row("starting, to run one line", 1, f"{start_up(sys.executable) / start_up(arr):.0f}", "", "")
    print("\nArr loses:", ", ".join(f"`{name}` ({ratio:.2f})" for ratio, name in sorted(losses)) or "nowhere")


def bandwidth() -> float:
    """Bytes read and written in a second, with each core copying its own array of 200 MB."""
    cores = os.cpu_count() or 1
    sources, targets = np.ones((2, cores, 25_000_000))
    with ThreadPoolExecutor(cores) as pool:
        seconds = min(timeit.repeat(lambda: list(pool.map(np.copyto, targets, sources)), number=1, repeat=20))
    return 2 * int(sources.nbytes) / seconds


def streams(arr: str) -> None:
    most = bandwidth()
    print(f"\nMemory bandwidth: {most / 1e9:.0f} GB/s")
    header("operation", "Arr", "NumPy")
    for label, times in compare(arr, "streams").items():
        name, traffic = label.rsplit(" ", 1)
        row(f"`{name}`", *[f"{int(traffic) / seconds / most:.0%}" for seconds in reversed(times)])


def scaling(arr: str) -> None:
    runs = {size: compare(arr, "scaling", str(size)) for size in SIZES}
    header("ns for an element: Arr (NumPy)", *[f"{size:,}" for size in SIZES])
    for name in runs[SIZES[0]]:
        row(
            f"`{name}`",
            *[f"{run[name][1] / size * 1e9:.2f} ({run[name][0] / size * 1e9:.2f})" for size, run in runs.items()],
        )


def solvers(arr: str) -> None:
    header("SciPy's time over Arr's", "")
    for name, (theirs, ours) in compare(arr, "solvers").items():
        row(name, f"{theirs / ours:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arr", help="a release build of arr")
    tables = {table.__name__: table for table in (speed_ups, streams, scaling, solvers)}
    parser.add_argument("--only", choices=tables, help="print one table")
    options = parser.parse_args()
    # Some machines hold OpenBLAS to an old processor's kernels, which would flatter Arr.
    for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
        os.environ.pop(name, None)
    for name in [options.only] if options.only else tables:
        tables[name](options.arr)


if __name__ == "__main__":
    main()
