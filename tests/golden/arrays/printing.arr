import numpy as np

samples = [
    [0.5, -1.25, 100], [1e-5, 1], [1e8, 1], [1, 2000.5], [np.nan, -np.inf, 1.5], [0.1 + 0.2, 1 / 3], [1e100, 1e-100], [-0.0, 0],
    [1 + 2j, -0.5j], [1e-7j, np.nan], [True, False], [-10, 5], np.float32([0.1, 1e6]), np.float16([0.1, 999]), np.uint8([1, 200]),
    3.0, [], np.zeros((0, 2), int), np.arange(8).reshape(2, 2, 2), np.arange(40) / 7, np.arange(4000, dtype=np.int16).reshape(40, 100),
]
for sample in samples:
    print(np.array(sample), repr(np.array(sample)), sep="\n")
print([np.float64(1e16), np.float32(1e-5), np.int8(-3), np.False_, np.complex64(1 - 1j)], np.float32(0.1), f"{np.float32(0.1)} {np.array(2)}")
mixed = np.array([[1e-6, 2.5], [-30, np.inf]])
for options in dict(precision=2), dict(suppress=True), dict(sign="+"), dict(floatmode="fixed", precision=3), dict(formatter={"float": "{:.1f}".format}):
    with np.printoptions(**options):
        print(mixed)
with np.printoptions(threshold=4, edgeitems=1, linewidth=14):
    print(np.arange(10), repr(np.arange(4) * 1000), np.array2string(np.arange(4) * 1000, separator="; ", prefix="x = "))
print(np.format_float_positional(3.4e-5, precision=3), np.format_float_positional(0.1999, precision=3), np.format_float_scientific(1999.0, precision=2))
print(np.float32([386287.125, 1588698.25, 0.3]), np.float32(230257.125), 2.0**50 + 0.25, 2.0**49 + 0.125, 5e-324, 2.0**-44, np.float16(2.0**-10))
for tie in [30.5, 1.005, 0.105, 2.05, 0.995]:
    print([(np.format_float_scientific(tie, precision=n), np.format_float_positional(tie, precision=n)) for n in (1, 2)])
