"""Names for annotations of arrays."""

import typing as _typing

_Form = type(_typing.Any)

ArrayLike = _Form("numpy.typing.ArrayLike")
DTypeLike = _Form("numpy.typing.DTypeLike")
NDArray = _Form("numpy.typing.NDArray")
