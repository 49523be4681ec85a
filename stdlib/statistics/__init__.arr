"""Averages and spreads of plain sequences of numbers. Sums are exact, and results are rounded once."""


class StatisticsError(ValueError):
    """The data are too few, or of the wrong kind."""
