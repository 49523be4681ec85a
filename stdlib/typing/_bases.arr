"""Bases for classes that are written for a type checker."""

from abc import ABCMeta
from typing import Any


def _subscripted(cls, arguments):
    return type(Any)(f"{cls.__module__}.{cls.__qualname__}", cls)[arguments]


class _GenericMeta(type):
    __getitem__ = _subscripted


class _ProtocolMeta(ABCMeta):
    __getitem__ = _subscripted

    def __subclasscheck__(cls, subclass):
        if Protocol in cls.__bases__:
            raise TypeError(f"the protocol {cls.__name__} cannot be checked for; use hasattr")
        return ABCMeta.__subclasscheck__(cls, subclass)


class Generic(metaclass=_GenericMeta):
    """The base of a class that takes a subscript."""

    __slots__ = ()


class Protocol(metaclass=_ProtocolMeta):
    """The base of a class that lists the methods that others must have."""

    __slots__ = ()


class TypedDict(metaclass=_GenericMeta):
    """The base of a class that lists the keys of a dict. Calling that class gives a plain dict."""

    def __new__(cls, /, *source, **entries):
        if cls is TypedDict:
            raise NotImplementedError("TypedDict is supported only as the base of a class")
        return dict(*source, **entries)
