"""Checks of arguments that SciPy's modules share."""


def choose(what, name, table, lacking=""):
    """The entry of `table` for `name`.

    `lacking` lists the other names that SciPy knows. Those are a `NotImplementedError`, and the rest a `ValueError`.
    """
    if name in table:
        return table[name]
    known = ", ".join(map(repr, table))
    if name in lacking.split():
        raise NotImplementedError(f"{what}={name!r} is not supported; Arr has {known}")
    raise ValueError(f"{what} must be one of {known}, not {name!r}")


def refuse(function, **arguments):
    """Fails if any of these arguments, which SciPy has and Arr lacks, is other than None or False."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise NotImplementedError(f"{function} does not support the argument {name!r}")
