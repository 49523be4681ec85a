"""Series as text."""
import numpy as np

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _number(x, is_factor=False):
    """A factor in scientific notation is put in brackets."""
    if not isinstance(x, np.floating):
        return str(x)
    options = np.get_printoptions()
    if not np.isfinite(x):
        return options["nanstr"] if np.isnan(x) else options["infstr"]
    digits, is_fixed = options["precision"], options["floatmode"] == "fixed"
    style = dict(precision=digits, unique=not is_fixed, trim="k" if is_fixed else "0", sign=options["sign"] == "+")
    if x == 0 or 10 ** min(0, (1 - digits) // 2) <= abs(x) < 1e8:
        return np.format_float_positional(x, **style)
    text = np.format_float_scientific(x, **style)
    return f"({text})" if is_factor else text


def _variable(series):
    """The variable as it is after the map to the window."""
    offset, scale = series.mapparms()
    scaled = series.symbol if scale == 1 else _number(scale) + series.symbol
    return scaled if offset == 0 else f"{_number(offset)} + {scaled}"


def series_text(series, is_ascii):
    letter, variable = series._basis.letter, _variable(series)
    if variable != series.symbol:
        variable = f"({variable})"

    def term(n):
        if letter is not None:
            name = f" {letter}_{n}" if is_ascii else f"·{letter}{str(n).translate(_SUBSCRIPTS)}"
            return f"{name}({variable})"
        exponent = "" if n == 1 else f"**{n}" if is_ascii else str(n).translate(_SUPERSCRIPTS)
        return (" " if is_ascii else "·") + variable + exponent

    width, last = max(np.get_printoptions()["linewidth"], 1), series.degree()
    text = _number(series.coef[0])
    for n, weight in enumerate(series.coef[1:], 1):
        is_negative = not weight >= 0
        addend = _number(-weight if is_negative else weight, True) + term(n)
        # The line must also have room for the sign of the term after this one.
        needed = len(text.rpartition("\n")[2]) + len(" + ") + len(addend) + len(" +") * (n < last)
        text += (" -" if is_negative else " +") + ("\n" if needed >= width else " ") + addend
    return text
