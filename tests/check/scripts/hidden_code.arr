"""Correct code whose variables are changed by methods and examples that the checker never runs."""
import doctest, logging

seen = []


class Keep(logging.Handler):
    def emit(self, record):
        seen.append(record)


log = logging.getLogger("kept")
log.addHandler(Keep())
seen = []
log.warning("one")
seen[0]


def note():
    """
    >>> note()
    """
    calls.append(1)


calls = []
doctest.testmod()
calls[0]

np.ones(2) + np.ones(3)  # ValueError
