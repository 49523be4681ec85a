import numpy as np

codes = "?bBhHiIlLefdFD"
for first in codes:
    a = np.ones(2, first)
    print(first, "".join((a * np.ones(2, second)).dtype.char for second in codes), end=" ")
    print("".join((a * weak).dtype.char for weak in (True, 2, 2.0, 2j)), end=" ")
    print("".join(result.dtype.char for result in (a / a, np.sqrt(a), a.sum(), a.mean(), abs(a), a.cumsum(), a.var(), a**2)))

small = np.array([100, -100], np.int8)
print(small + small, small < 1000, small == 2**70, small / 1000, small // 0, np.uint64(2**63 + 1) > np.int64(2**63 - 1))
print(repr(np.float32(0.1) + 0.2), repr(np.float32(0.1) + np.float64(0.2)), repr(np.int64(2**62) * 4), repr(np.True_ + np.True_))
print(np.float16(2049.0000001), np.array([-1.5, 255.9]).astype(np.uint8), np.int64(3) * "ab", np.array([1, 2**63]).dtype)
for action in lambda: small + 200, lambda: small**-1, lambda: np.add(small, 0.5, out=small), lambda: -(small > 0), lambda: small << 0.5:
    try:
        action()
    except (OverflowError, ValueError, TypeError) as error:
        print([kind.__name__ for kind in (OverflowError, ValueError, TypeError) if isinstance(error, kind)], end=" ")
print()
