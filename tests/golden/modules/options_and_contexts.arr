# argparse, contextlib and warnings.
import argparse
import warnings
from contextlib import contextmanager, suppress


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


parser = argparse.ArgumentParser(prog="fit", description="Fits a curve.")
parser.add_argument("files", nargs="+", help="the tables to read")
parser.add_argument("out")
parser.add_argument("-v", "--verbose", action="count", default=0)
parser.add_argument("-r", "--rate", type=float, default="1e-2", help="step size (default: %(default)s)")
parser.add_argument("--range", nargs=2, type=int, metavar="N")
parser.add_argument("--tag", action="append", choices=["a", "b"])
parser.add_argument("--plot", nargs="?", const="fit.png", help="where to draw the curve, if it should be drawn anywhere at all")
parser.print_help()
for line in "a b c", "-vvr-1 a b --plot", "--ran -1 2 --tag a --tag=b -- -a b", "a", "a b --ra 1", "a b -v c", "a b --tag c":
    try:
        print(parser.parse_args(line.split()))
    except SystemExit as error:
        print("status", error.code)


@contextmanager
def stage(name):
    try:
        yield name.upper()
    except KeyError:
        print("handled")
    finally:
        print("left", name)


with suppress(ArithmeticError), stage("outer") as title:
    with stage("inner"):
        {}[title]
    1 / 0
print(stage("call")(abs)(-1))

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.filterwarnings("ignore", message=".*SLOW")
    warnings.filterwarnings("error", category=RuntimeWarning)
    attempt(*[lambda text=text: warnings.warn(text) for text in ("a", "a", "too slow", RuntimeWarning("b"))])
print([(each.category.__name__, str(each.message)) for each in caught])
