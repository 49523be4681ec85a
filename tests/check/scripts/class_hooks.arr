import datetime
import logging
import sys

import numpy as np


class Sized:
    width = 3


class Wide(Sized):
    pass


class Narrow(Sized):
    width = 2


class Mixed(Wide, Narrow):
    def __getattr__(self, name):
        return np.ones(self.width)


def second_base():
    return Mixed().weights + np.ones(3)  # ValueError


class Open:
    size = 2


class Both(Sized, Open):
    pass


# What is not known about a second base is not known about the class.
if sys.argv[1:]:
    Open.size = 3
np.ones(Both().size) + np.ones(3)

# Nor is the clock known, or a stream whose state came from elsewhere.
np.ones(datetime.date.today().day) + np.ones(31)
rng = np.random.default_rng(0)
rng.bit_generator.state = np.random.default_rng().bit_generator.state
np.ones(rng.integers(2, 9)) + np.ones(3)
np.random.seed(0)
np.random.set_state(np.random.RandomState().get_state())
np.ones(np.random.randint(2, 9)) + np.ones(3)
np.ones(np.random.default_rng(np.random.SeedSequence()).integers(2, 999)) + np.ones(3)
logging.getLogger("check").error("nothing is written")
