"""The kinds of number, for `isinstance`."""

from abc import ABCMeta

import numpy


class _Kind(ABCMeta):
    def __init__(cls):
        if cls.__module__ != "numbers" and cls.__bases__[0] is not Number:
            raise TypeError("a subclass of a kind of number is not supported; use its register()")
        ABCMeta.__init__(cls)


class Number(metaclass=_Kind):
    """Any number."""


class Complex(Number):
    """A number with a real and an imaginary part."""


class Real(Complex):
    """A float or an integer."""


class Rational(Real):
    """A number with a numerator and a denominator."""


class Integral(Rational):
    """An integer."""


Integral.register(int)
Integral.register(numpy.integer)
Real.register(float)
Real.register(numpy.floating)
Complex.register(complex)
Complex.register(numpy.inexact)
Number.register(numpy.number)
