# NumPy's scalars where Python's numbers are expected.
import math

import numpy as np


def scalar(value, dtype):
    return np.array([value], dtype=dtype)[0]


for x in scalar(2.5, "float64"), scalar(0.1, "float32"), scalar(-3, "int8"), scalar(2**63, "uint64"), scalar(True, "bool"):
    print(f"{x} {x:8.3f} {x:>6}", "%d %g" % (x, x), int(x), float(x), complex(x), math.floor(x), math.fabs(x))
print(list(range(scalar(1, "int8"), scalar(3, "uint64"))), hex(scalar(255, "int32")), f"{scalar(1j, 'complex64'):.1f}", math.gcd(scalar(4, "int16"), 6))
print(scalar(3, "float64").is_integer(), round(scalar(2.5, "float64")), min(scalar(2, "int64"), 1.5, 3), sorted([scalar(1, "float64"), 0.5])[0])
