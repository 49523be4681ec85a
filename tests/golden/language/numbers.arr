# Constructors and methods of numbers, and round, pow and divmod.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


for text in " -1_0 ", "0x_1f", "0b2", "010", "00", "1__0", "+-1", "٤٢", "1e3", "1_0.5", "-Infinity", "nan", ".", "1+2J", "(-j)", "1e+2-3e-1j", "1 + j", "":
    show(lambda: int(text), lambda: int(text, 0), lambda: int(text, 16), lambda: float(text), lambda: complex(text))
for x in 2.5, -0.125, 2.675, 250.0, 250.5, 1e300, 5e-324, 150, -250, 10**30 + 1, float("inf"):
    show(*[lambda digits=digits: round(x, digits) for digits in (None, 0, 2, -2, 400, -400)], lambda: x.as_integer_ratio(), lambda: float.fromhex(float(x).hex()), float(x).hex)
show(lambda: pow(-3, 5, -7), lambda: pow(38, -1, 97), lambda: pow(2, -1, 4), lambda: pow(2, 1, 0), lambda: pow(3, 2**5000, 1001), lambda: pow(2.0, 1, 3))
show(lambda: divmod(-7.5, 2), lambda: divmod(1, 0), lambda: complex(1j, 1j), lambda: complex(-0.0, -0.0), lambda: int(1j), lambda: int([]), lambda: hex(-2**70), True.bit_count)

# Long divisors and short quotients, at and beside exact multiples.
for divisor in 3**2000, -(3**2000), 2**3000, 1 - 2**3000, 2**3000 - 1, -(2**3000) - 1:
    for quotient in 0, 1, -1, 7, -(2**64), 2**64 - 1, 5**100:
        for remainder in 0, divisor // abs(divisor), divisor // 2, divisor - divisor // abs(divisor):
            dividend = quotient * divisor + remainder
            assert (dividend // divisor, dividend % divisor) == (quotient, remainder)
