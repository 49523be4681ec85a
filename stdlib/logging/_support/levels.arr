"""The names of levels."""

NAMES = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
NUMBERS = {name: number for number, name in NAMES.items()} | {"FATAL": 50, "WARN": 30}


def as_number(level):
    if not isinstance(level, (int, str)):
        raise TypeError(f"a level must be an integer or a name, not {level!r}")
    if isinstance(level, str) and level not in NUMBERS:
        raise ValueError(f"Unknown level: {level!r}")
    return NUMBERS[level] if isinstance(level, str) else level


class Filtering:
    """What loggers and handlers share: a level, and filters."""

    def __init__(self, level=0):
        self.level, self.filters = as_number(level), []

    def setLevel(self, level):
        """Makes it drop the records below this level."""
        self.level = as_number(level)

    def addFilter(self, filter):
        """Makes it drop the records for which a function, or an object's `filter`, is false."""
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter):
        """Undoes `addFilter`."""
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record):
        """Whether all its filters pass the record."""
        return all(getattr(test, "filter", test)(record) for test in self.filters)
