# math and cmath.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


import cmath
import math

for name in "sqrt exp log log2 log1p asin acosh atanh cosh gamma lgamma ulp floor trunc modf frexp".split():
    function = getattr(math, name)
    show(*[lambda x=x: (lambda y: f"{y:.12g}" if type(y) is float else str(y)[:24])(function(x)) for x in (0.0, -1, 0.5, 1000, 10**400, -math.inf, math.nan)])
show(lambda: math.pow(0, -1), lambda: math.pow(10, 400), lambda: math.fmod(1, 0), lambda: math.ldexp(1, 10**30), lambda: math.log(2, 1), lambda: math.hypot(1e308, 1e308), math.hypot)
show(*[lambda xs=xs: math.fsum(xs) for xs in ([1e-16, 1, 1e16], [2.0**53, 1, 2.0**-100], [1e308] * 2, [math.inf, -math.inf], [math.inf, 1], [])])
show(lambda: math.comb(70, 35), lambda: math.perm(40, 20), lambda: math.comb(10**20, 2), lambda: math.factorial(3.0), lambda: math.gcd(2**80, 6**40), lambda: math.lcm(0, 3), lambda: math.isqrt(-1))
for name in "sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split():
    show(*[lambda z=z: f"{getattr(cmath, name)(z):.10g}" for z in (0, 1, -2, complex(-2, -0.0), 2j, 0.3 - 1.5j)])
