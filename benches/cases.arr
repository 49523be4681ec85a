"""The work that `against_numpy.py` times. CPython and Arr both run this file: `cases.arr GROUP [SIZE]`.

A group yields names and functions. Each line of output is a name, the best time in seconds, and a digest of the result.
"""
import collections
import json
import sys
import time

import numpy as np

rng = np.random.default_rng(0)


def formulas():
    x, y, z = rng.uniform(0.1, 2, (3, 3_000_000))
    yield "weighted sum of three", lambda: 0.2 * x + 0.3 * y + 0.5 * z
    yield "Lennard-Jones energy", lambda: np.sum(4 * (x**-12.0 - x**-6.0))
    yield "damped wave", lambda: np.exp(-0.3 * x) * np.cos(6 * y + z)
    yield "clipped ratio", lambda: np.clip((x - y) / (x + y), -0.5, 0.5)
    yield "root mean square", lambda: np.sqrt(np.mean((x - y * z) ** 2))
    image = rng.random((1080, 1920, 3), dtype=np.float32)
    weights = np.array([0.2126, 0.7152, 0.0722], np.float32)
    yield "luminance of an image", lambda: ((image**2.2 * weights).sum(axis=-1) * 255).astype(np.uint8)
    grid = rng.random((128, 128, 128))
    yield "second differences in 3D", lambda: grid[2:, 1:-1] + grid[:-2, 1:-1] + grid[1:-1, 2:] - 3 * grid[1:-1, 1:-1]
    table = rng.normal(size=(20_000, 100))
    yield "standard scores", lambda: (table - table.mean(axis=0)) / table.std(axis=0)


def operations():
    x, y = rng.random((2, 3_000_000))
    square, labels, flags = rng.random((1700, 1700)), rng.integers(0, 50_000, x.size), x < 0.3
    yield "x * y", lambda: x * y
    yield "log1p(x)", lambda: np.log1p(x)
    yield "arctan2(x, y)", lambda: np.arctan2(x, y)
    yield "labels // 7", lambda: labels // 7
    yield "x.max()", lambda: x.max()
    yield "m.mean(axis=0)", lambda: square.mean(axis=0)
    yield "m.argmin(axis=1)", lambda: square.argmin(axis=1)
    yield "m - m.T", lambda: square - square.T
    yield "x[labels]", lambda: x[labels]
    yield "x[flags]", lambda: x[flags]
    yield "bincount(labels, x)", lambda: np.bincount(labels, x)
    yield "sort(x)", lambda: np.sort(x)
    yield "sort(m, axis=1)", lambda: np.sort(square, axis=1)
    yield "argsort(x)", lambda: np.argsort(x)
    yield "percentile(x, [5, 95])", lambda: np.percentile(x, [5, 95])
    yield "fft2(m)", lambda: np.fft.fft2(square[:1024, :1024])


def linear_algebra():
    a, b = rng.normal(size=(2, 800, 800))
    positive, stack = a @ a.T + 800 * np.eye(800), rng.normal(size=(40_000, 3, 3))
    yield "a @ b", lambda: a @ b
    yield "a @ vector", lambda: a @ b[0]
    yield "inv(a)", lambda: np.linalg.inv(positive)
    yield "cholesky(a)", lambda: np.linalg.cholesky(positive)
    yield "lstsq(a, vector)", lambda: np.linalg.lstsq(a[:, :200], b[0])[0]
    yield "eigvalsh(a)", lambda: np.linalg.eigvalsh(positive)
    yield "svd(a)", lambda: np.linalg.svd(a[:500, :300])[1]
    yield "det of 40,000 3×3", lambda: np.linalg.det(stack)


def programs():
    features = rng.normal(size=(20_000, 20))
    answers = features[:, 0] + features[:, 1] > 0

    def logistic_regression():
        weights = np.zeros(20)
        for _ in range(50):
            weights -= features.T @ (1 / (1 + np.exp(-features @ weights)) - answers) / len(features)
        return weights

    def waves():
        now, before = np.zeros((2, 300, 300))
        now[150, 150] = 1
        for _ in range(100):
            near = np.roll(now, 1, 0) + np.roll(now, -1, 0) + np.roll(now, 1, 1) + np.roll(now, -1, 1)
            now, before = 1.2 * now - before + 0.2 * near, now
        return now

    def nearest_neighbours():
        distances = ((features[:200, None, :5] - features[:5000, :5]) ** 2).sum(axis=2)
        return answers[np.argsort(distances, axis=1)[:, :5]].mean(axis=1)

    def bootstrap():
        draws = np.random.default_rng(1)
        return np.array([np.median(draws.choice(features[:5000, 0], 5000)) for _ in range(200)])

    def sieve():
        is_prime = np.ones(2_000_000, bool)
        for n in range(2, 1415):
            if is_prime[n]:
                is_prime[n * n :: n] = False
        return np.diff(np.flatnonzero(is_prime))

    for program in logistic_regression, waves, nearest_neighbours, bootstrap, sieve:
        yield program.__name__.replace("_", " "), program


def tiny_arrays():
    points = rng.normal(size=(3000, 3))

    def orbit():
        position, velocity = np.array([1.0, 0.0, 0.0]), np.array([0.0, 1.1, 0.1])
        for _ in range(5000):
            velocity -= 0.01 * position / np.linalg.norm(position) ** 3
            position += 0.01 * velocity
        return position

    def perceptron():
        weights = np.zeros(3)
        for point in points:
            weights = weights + 0.1 * (np.sign(point[0]) - np.tanh(weights @ point)) * point
        return weights

    def rotations():
        total = np.eye(2)
        for angle in points[:, 0]:
            total = total @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        return total

    def nearest_centre():
        centres = points[:8]
        return np.array([((centres - point) ** 2).sum(axis=1).argmin() for point in points])

    for program in orbit, perceptron, rotations, nearest_centre:
        yield program.__name__.replace("_", " "), program


def scalar_loops():
    def logistic_map():
        x = 0.4
        for _ in range(500_000):
            x = 3.2 * x * (1 - x)
        return x

    def queens(placed=(), size=8):
        if len(placed) == size:
            return 1
        is_free = lambda column: all(abs(column - other) not in (0, gap) for gap, other in enumerate(placed, 1))
        return sum(queens((column,) + placed, size) for column in range(size) if is_free(column))

    def knapsack():
        best = np.zeros(2000)
        for item in range(1, 60):
            for room in range(1999, item, -1):
                best[room] = max(best[room], best[room - item] + item**0.9)
        return best

    for program in logistic_map, queens, knapsack:
        yield program.__name__.replace("_", " "), program


def ordinary_python():
    words = [f"w{number * number % 997}" for number in range(20_000)]

    class Point:
        def __init__(self, x, y):
            self.x = x
            self.y = y

        def __add__(self, other):
            return Point(self.x + other.x, self.y + other.y)

        def __eq__(self, other):
            return self.x == other.x and self.y == other.y

    def classes():
        total = Point(0, 0)
        for step in range(50_000):
            if total != Point(step, 1):
                total = total + Point(1, step % 3)
        return total.y

    def sets():
        groups = [set(range(first, first + 40, 1 + first % 3)) for first in range(100)]
        return sum(len(one - other) + len(one & other) for one in groups for other in groups)

    def strings():
        lines = [" ".join(words[first : first + 10]) for first in range(0, len(words), 2)]
        return sum(len(word.upper().strip("W")) for line in lines for word in line.split() if not word.endswith("7"))

    def grouping():
        places = collections.defaultdict(list)
        for place, word in enumerate(words):
            places[word].append(place)
        return sorted(len(found) for found in places.values())

    def json_text():
        records = [{"name": word, "size": len(word), "tags": [1.5, None]} for word in words[:2000]]
        return len(json.loads(json.dumps(records)))

    for program in classes, sets, strings, grouping, json_text:
        yield program.__name__.replace("_", " "), program


def solvers():
    from scipy import integrate, interpolate, ndimage, optimize, signal, sparse, spatial, special, stats

    def predators(t, y):
        return [1.5 * y[0] - y[0] * y[1], y[0] * y[1] - 3 * y[1]]

    def oregonator(t, y):
        first = 77.27 * (y[1] + y[0] * (1 - 8.375e-6 * y[0] - y[1]))
        return [first, (y[2] - (1 + y[0]) * y[1]) / 77.27, 0.161 * (y[0] - y[2])]

    times, tight = np.linspace(0, 100, 50), {"rtol": 1e-9, "atol": 1e-9}
    yield "solve_ivp", lambda: integrate.solve_ivp(predators, (0, 100), [4, 2], t_eval=times, **tight).y
    yield "stiff solve_ivp", lambda: integrate.solve_ivp(oregonator, (0, 100), [1, 2, 3], "Radau", times, **tight).y
    yield "odeint", lambda: integrate.odeint(predators, [4, 2], times, tfirst=True, rtol=1e-11, atol=1e-11)
    yield "stiff odeint", lambda: integrate.odeint(oregonator, [1, 2, 3], times, tfirst=True, mxstep=9999, **tight)
    yield "dblquad", lambda: integrate.dblquad(lambda y, x: np.exp(-x * y) / (1 + x), 0, 9, 0, np.sqrt)[0]
    yield "brentq", lambda: [optimize.brentq(lambda x: x**3 + x - a, 0, 20) for a in range(1, 2000)]
    growth = lambda t, most, rate, middle: most / (1 + np.exp(-rate * (t - middle)))
    counts = growth(times, 9, 0.2, 40) + rng.normal(0, 0.1, (30, 50))
    yield "curve_fit", lambda: [optimize.curve_fit(growth, times, row, [5, 0.1, 50])[0] for row in counts]
    yield "minimize", lambda: optimize.minimize(optimize.rosen, np.zeros(20), jac=optimize.rosen_der).x
    x, image, points = rng.uniform(0, 100, 500_000), rng.random((1000, 1000)), rng.random((30_000, 3))
    yield "CubicSpline", lambda: interpolate.CubicSpline(times, counts[0])(x)
    yield "gammainc", lambda: special.gammainc(40.5, x)
    yield "ttest_ind", lambda: [stats.ttest_ind(row, counts[0]).pvalue for row in counts]
    yield "sosfilt", lambda: signal.sosfilt(signal.butter(6, 0.1, output="sos"), image)
    yield "gaussian_filter", lambda: ndimage.gaussian_filter(image, 2)
    yield "KDTree", lambda: spatial.KDTree(points).query(points[:9999] + 0.01, 3)[0]
    line = sparse.diags_array([-1.0, 2.1, -1.0], offsets=[-1, 0, 1], shape=(100, 100))
    plate = (sparse.kron(line, sparse.eye_array(100)) + sparse.kron(sparse.eye_array(100), line)).tocsc()
    yield "spsolve", lambda: sparse.linalg.spsolve(plate, x[:10_000])


def streams():
    """Each name ends in the bytes that it reads and writes."""
    x, y = rng.random((2, 20_000_000))
    yield f"x.sum() {x.nbytes}", lambda: x.sum()
    yield f"x @ y {2 * x.nbytes}", lambda: x @ y
    yield f"x.copy() {2 * x.nbytes}", lambda: x.copy()
    yield f"x + y {3 * x.nbytes}", lambda: x + y
    yield f"2 * x + y * y - 1 {3 * x.nbytes}", lambda: 2 * x + y * y - 1


def scaling():
    size = int(sys.argv[2])
    x, y = rng.random((2, size))
    picks, flags, rows = rng.integers(0, size, size), x < 0.5, x.reshape(-1, 100)
    yield "x + y", lambda: x + y
    yield "exp(x)", lambda: np.exp(x)
    yield "x.sum()", lambda: x.sum()
    yield "m.sum(axis=0)", lambda: rows.sum(axis=0)
    yield "m.T.copy()", lambda: rows.T.copy()
    yield "cumsum(x)", lambda: np.cumsum(x)
    yield "x[flags]", lambda: x[flags]
    yield "x[picks]", lambda: x[picks]
    yield "sort(x)", lambda: np.sort(x)
    yield "argsort(x)", lambda: np.argsort(x)


GROUPS = formulas, operations, linear_algebra, programs, tiny_arrays, scalar_loops, ordinary_python
GROUPS += solvers, streams, scaling
for name, work in {group.__name__: group for group in GROUPS}[sys.argv[1]]():
    times = []
    while len(times) < 4 or sum(times) < 0.2:
        result = None
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    sample = np.abs(np.ravel(result)[::7]).astype(float)
    print(name, min(times), np.sum(sample * (np.arange(sample.size) % 5 + 1)), sep="\t")
