"""Correct code whose effects happen where the checker cannot follow."""
import argparse, sys
import numpy as np

history = []


def train():
    for epoch in range(5):
        history.append(np.random.rand())
        yield epoch


class Loader:
    def __init__(self):
        self.count, self.lines = 0, []

    def batches(self):
        for row in np.eye(3):
            self.count += 1
            yield row

    def write(self, text):
        self.lines.append(text)


loader = Loader()
run, batches = train(), enumerate(loader.batches())
if np.random.rand() < 0.5:
    print("unrelated")
for epoch in run:
    history[-1]
list(batches)
1 / loader.count

seen = []
assert all(seen.append(x) or x < 2 for x in np.random.rand(3))
seen[2]

rows = []
with open("rows.txt", "w") as file:
    file.writelines(rows.append(n) or "x" for n in range(3))
rows[2]

argparse.Namespace(items=(items := [])).items.append(1)
items[0]
parser = argparse.ArgumentParser()
parser.add_argument("--size", type=int, default=2)
parser.parse_args([], namespace=(settings := Loader()))
points = np.zeros((5, 2))
if settings.size == 3:
    points[:, 2], np.linalg.inv(np.zeros((2, 2)))

print("a", file=(log := Loader()))
log.lines[0]
sys.stdout = log = Loader()
print("b")
log.lines[0]
