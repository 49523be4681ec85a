"""Two chemicals that spread and react grow spots, in the Gray-Scott model.

Each update is one long formula, which Arr runs in a single pass over memory.
"""
import numpy as np

FEED, KILL = 0.03, 0.062


def laplacian(field):
    """How much each inner cell is below its four neighbours. The border mirrors the cells next to it."""
    field[[0, -1]] = field[[1, -2]]
    field[:, [0, -1]] = field[:, [1, -2]]
    return field[:-2, 1:-1] + field[2:, 1:-1] + field[1:-1, :-2] + field[1:-1, 2:] - 4 * field[1:-1, 1:-1]


food, dye = np.ones((66, 74)), np.zeros((66, 74))
for row, column in (20, 18), (41, 47):
    food[row : row + 7, column : column + 9] = 0.5
    dye[row : row + 7, column : column + 9] = 0.25

u, v = food[1:-1, 1:-1], dye[1:-1, 1:-1]  # views: updating them updates the fields
for step in range(1, 2401):
    reaction = u * v * v
    u += 0.16 * laplacian(food) - reaction + FEED * (1 - u)
    v += 0.08 * laplacian(dye) + reaction - (FEED + KILL) * v
    if step % 800 == 0:
        print(f"step {step}: {(v > 0.2).mean():.1%} of the dish is dyed")

for row in np.digitize(v[::3], [0.05, 0.12, 0.2, 0.28]):
    print("".join(" .:o@"[level] for level in row).rstrip())
