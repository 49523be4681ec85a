import io
import logging
import sys
import time

logging.basicConfig(stream=sys.stdout, level="INFO", style="{", format="{levelname:.1} {name} {funcName}:{lineno} {message}")
deep = logging.getLogger("a.b.c")
print(deep.parent, logging.getLogger("a"), deep.parent, deep.getChild("d").parent is deep, deep.hasHandlers())


def noisy(x):
    deep.warning("inner %r", x)
    return x


def iterate():
    for step in range(3000):
        deep.debug("never %d", step)
        if step % 1400 == 0:
            deep.info("step %(step)d of %(all)s", {"step": step, "all": noisy("all")})


iterate()
logging.addLevelName(25, "NOTE")
deep.log(25, ["not", "text"])
logging.log(27, "%s%%", 5)


class Keeper(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.kept = []

    def emit(self, record):
        self.kept.append((record.levelname, record.module, self.format(record)))


class Shouting(logging.Formatter):
    def format(self, record):
        return super().format(record).upper()


keeper = Keeper()
keeper.setFormatter(Shouting("$who: $message", style="$", defaults={"who": "nobody"}))
keeper.addFilter(lambda record: "secret" not in record.getMessage())
logging.getLogger("a").addHandler(keeper)
logging.getLogger("a").propagate = False
deep.error("plain")
deep.error("a %s", "secret")
logging.LoggerAdapter(deep, {"who": "me"}).critical("adapted")
print(keeper.kept, keeper)

logging.basicConfig(stream=(text := io.StringIO()), force=True, format="%(asctime)s|%(message)s", datefmt="%Y")
try:
    noisy(1) / 0
except ZeroDivisionError:
    logging.exception("failed")
lines = text.getvalue().splitlines()
print(lines[0] == time.strftime("%Y|failed"), lines[1], lines[2].partition(",")[2], lines[3], lines[-1].partition(":")[0])

lazy = logging.FileHandler("lazy.log", "w", delay=True)
logging.root.addHandler(lazy)
logging.warning("kept")
logging.shutdown()
logging.warning("lost")
print(open("lazy.log").read(), len(logging.Formatter().formatTime(logging.LogRecord("", 0, "", 0, "", (), None))))
for action in (
    lambda: deep.setLevel("LOUD"),
    lambda: logging.Formatter("no field"),
    lambda: deep.error("x", extra={"name": 1}),
    lambda: logging.basicConfig(stream=sys.stdout, filename="x", force=True),
    lambda: logging.getLogger(3),
):
    try:
        action()
    except (ValueError, KeyError, TypeError) as error:
        print(type(error).__name__, end=" ")


class Worker:
    def work(self):
        named.warning("from a method")


named = logging.getLogger("by_function")
named.propagate = False
named.addHandler(logging.StreamHandler(sys.stdout))
named.handlers[0].setFormatter(logging.Formatter("%(funcName)s: %(message)s"))
Worker().work()
