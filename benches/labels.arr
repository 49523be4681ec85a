# Milliseconds for a million labels or dates. Run it with `arr` and with `python`, in turns, and divide.
import time
import numpy as np

SIZE = 10**6
rng = np.random.default_rng(0)


def report(name, work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name:<28}{min(times) * 1e3:9.2f}")


for kind, labels in {
    "50 labels": np.array([f"station-{number}" for number in range(50)])[rng.integers(50, size=SIZE)],
    "all different": np.array([f"id{number:07d}" for number in rng.permutation(SIZE).tolist()]),
}.items():
    shuffled, listed = labels[rng.permutation(SIZE)], labels.tolist()
    report(f"{kind}: sort", lambda: np.sort(labels))
    report(f"{kind}: unique", lambda: np.unique(labels))
    report(f"{kind}: counts", lambda: np.unique(labels, return_counts=True))
    report(f"{kind}: ==", lambda: labels == shuffled)
    report(f"{kind}: < one", lambda: labels < listed[0])
    report(f"{kind}: < shuffled", lambda: labels < shuffled)
    report(f"{kind}: from a list", lambda: np.array(listed))
    report(f"{kind}: +", lambda: labels + "!")
    report(f"{kind}: startswith", lambda: np.strings.startswith(labels, "s"))

texts = (np.datetime64("2000-01-01T00:00:00") + rng.integers(10**9, size=SIZE)).astype(str)
listed = texts.tolist()
report("dates: from a list", lambda: np.array(listed, "datetime64[s]"))
report("dates: from an array", lambda: texts.astype("datetime64[s]"))
