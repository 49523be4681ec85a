# What the calls of dates, logs and the other small modules use.
import datetime, doctest, io, logging, pprint, statistics, string, time, timeit

INDIA = datetime.timezone(datetime.timedelta(hours=5, minutes=30), "IST")
LEAP_DAY = datetime.date(2024, 2, 29)
EVENING = datetime.time(22, 15, 7, 250, INDIA)
LAUNCH = datetime.datetime.combine(LEAP_DAY, EVENING)
SCORES = [3, 1.5, 4, 1.5, 9, 2]


def said(action):
    """What the root logger writes while `action` runs on a fresh logger below it."""
    logging.basicConfig(stream=(stream := io.StringIO()), level=logging.DEBUG, force=True)
    logger = logging.getLogger("corpus")
    logger.handlers, logger.filters, logger.level = [], [], logging.NOTSET
    action(logger)
    logging.disable(logging.NOTSET)
    return stream.getvalue()


def record(message="%d left"):
    return logging.LogRecord("a.b", logging.INFO, "dir/run.py", 3, message, (2,), None)


def drawn(sampler, *parameters):
    """The form of some draws, for a stream that need not be NumPy's."""
    return type(sampler(*parameters)).__name__, sampler(*parameters, size=(2, 3)).shape, sampler(*parameters, 2).dtype.name
