# Writes a value as one line of text. Floats stand between bars, after their type, which sets their tolerance.
import numpy as np

_DIGITS = {"float16": 4, "float32": 7, "complex64": 7}


def _between_bars(numbers, digits=12):
    parts = [part for x in numbers for part in ((x.real, x.imag) if isinstance(x, complex) else (x,))]
    return "|" + " ".join(f"{part:.{digits}g}" for part in parts) + "|"


def _elements(array):
    if array.dtype.kind in "UMm":
        return describe(tuple(array.ravel().astype(str).tolist()))
    elements = array.ravel().tolist()
    if array.dtype.kind in "fc":
        return _between_bars(elements, _DIGITS.get(array.dtype.name, 12))
    return "(" + " ".join(str(int(element)) for element in elements) + ")"


def describe(value):
    kind = type(value).__name__
    if isinstance(value, np.ndarray):
        access = "" if value.flags.writeable else "read-only "
        return f"{access}{value.dtype.name}[{','.join(map(str, value.shape))}]{_elements(value)}"
    if isinstance(value, np.generic):
        return f"np.{value.dtype.name}{_elements(np.asarray(value))}"
    if isinstance(value, (float, complex)):
        return kind + _between_bars([value])
    if isinstance(value, (tuple, list)):
        return f"{'' if kind == 'tuple' else kind}({', '.join(map(describe, value))})"
    if isinstance(value, (set, frozenset)):
        return f"{kind}({', '.join(sorted(map(describe, value)))})"
    if isinstance(value, dict):
        return f"{kind}({', '.join(f'{describe(key)}: {describe(item)}' for key, item in value.items())})"
    return ascii(value).replace("|", r"\x7c").replace("\n", r"\n")


def report(call):
    try:
        print(describe(call()))
    except Exception as error:
        print("failed:", describe(error))
