# Control: an LQR design in the matrix notation of the textbooks, with a simulation that is saved and resumed.
import csv
import io
import struct
from dataclasses import dataclass

import numpy as np


@dataclass
class Step:
    size: float
    at: float = 0.0


@dataclass
class Ramp:
    slope: float


def reference(command, t):
    match command:
        case Step(size, at) if t >= at:
            return size
        case Step():
            return 0.0
        case Ramp(slope=slope):
            return slope * t
        case [*commands]:
            return sum(reference(each, t) for each in commands)


def lqr(A, B, Q, R):
    P = Q
    for _ in range(500):
        K = (R + B.T * P * B).I * B.T * P * A
        P = Q + A.T * P * (A - B * K)
    return K


dt = 0.05
A = np.matrix([[1, dt], [-2 * dt, 1 - 0.3 * dt]])
B = np.matrix("0; 0.05")
C = np.matrix([1, 0])
K = lqr(A, B, np.diag([10, 1]) * np.asmatrix(np.eye(2)), np.matrix(0.1))
closed = A - B * K
gain = 1 / (C * (np.eye(2) - closed).I * B)[0, 0]
characteristic = np.poly1d(np.poly(closed))
print(K.round(3), np.linalg.matrix_rank(np.hstack([B, A * B])), np.abs(characteristic.r).round(4), round(gain, 3))
print(np.poly1d(characteristic.c.round(3), variable="z"))


def simulate(x, rng, steps):
    for step in steps:
        u = gain * reference([Step(1, at=0.5), Ramp(0.1)], step * dt) - K * x
        x = A * x + B * np.clip(u, -8, 8) + np.matrix(rng.normal(0, 1e-3, (2, 1)))
        yield step * dt, x


rng = np.random.default_rng(60)
*_, (_, half_way) = simulate(np.matrix(np.zeros((2, 1))), rng, range(40))
checkpoint, state = struct.pack("<2d", *half_way.A1), rng.bit_generator.state
straight = [x for _, x in simulate(half_way, rng, range(40, 80))]

rng.bit_generator.state = state
sheet = io.StringIO()
table = csv.writer(sheet)
for t, x in simulate(np.matrix(struct.unpack("<2d", checkpoint)).T, rng, range(40, 80)):
    table.writerow([f"{t:.2f}", *(f"{value:.4f}" for value in x.flat)])
print(np.array_equal(x, straight[-1]), type(x).__name__, sheet.getvalue().splitlines()[::13])
print(np.loadtxt(io.StringIO(sheet.getvalue()), delimiter=",").mean(axis=0).round(3))
