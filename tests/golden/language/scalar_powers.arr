# Between scalars `**` is C's pow, while an array's `** 0.5` is a square root.
import numpy as np

BASES = -np.inf, -2.0, -1.0, -0.0, 0.0, 1.0, np.inf, np.nan
for kind in np.float64, np.float32, np.float16:
    for exponent in 0.5, kind(0.5), np.float64(0.5), -0.5, 2, -1, 0, 3, np.inf:
        print(kind.__name__, exponent, *[kind(base) ** exponent for base in BASES])
    print(*[base ** kind(0.5) for base in BASES], *[pow(kind(base), 0.5) for base in BASES])
for kind in np.float64, np.float32:
    print(np.array(BASES, kind) ** 0.5, *[np.array(base, kind) ** 0.5 for base in BASES])
x = np.array([-np.inf, -0.0])
total = x[0]
total **= 0.5
print(total, x[1] ** 0.5, np.sqrt(x[0]))

for z in complex(1.6e308, -1.4e308), complex(1e308, 1e308), complex(np.inf, np.nan), complex(np.nan, 1):
    try:
        print(f"{abs(z):.6g}")
    except OverflowError:
        print("OverflowError", abs(np.complex128(z)))
