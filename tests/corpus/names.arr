# Prints the path of each public name in PACKAGES, which the test defines, and in their modules and classes.
import sys

import numpy as np

np.savez("saved.npz")

# Objects whose class has no public name, or whose attributes the class does not show.
SAMPLES = {
    "file": sys.stdout,
    "generator": (x for x in ()),
    "dict_keys": {}.keys(),
    "dict_items": {}.items(),
    "sys.float_info": sys.float_info,
    "sys.version_info": sys.version_info,
    "numpy.broadcast": np.broadcast(1, 2),
    "numpy.finfo": np.finfo(float),
    "numpy.iinfo": np.iinfo(int),
    "numpy.flatiter": np.eye(2).flat,
    "numpy.flagsobj": np.eye(2).flags,
    "numpy.NpzFile": np.load("saved.npz"),
}


def print_names(path, owner, bases=()):
    """What a public base has is that base's to test."""
    inherited = {name for base in bases if not base.__name__.startswith("_") for name in dir(base)}
    for name in dir(owner):
        value = getattr(owner, name, None)
        if name.startswith("_") or name in inherited or isinstance(value, type(sys)):
            continue
        print(f"{path}.{name}")
        if isinstance(value, type) and value.__name__ == name and isinstance(owner, type(sys)):
            print_names(f"{path}.{name}", value, value.__bases__)


def print_package(package):
    print_names(package.__name__, package)
    for name in dir(package):
        if isinstance(value := getattr(package, name, None), type(sys)):
            print_package(value)


for package in PACKAGES:
    print_package(package)
for path, sample in SAMPLES.items():
    print_names(path, sample, [tuple] if isinstance(sample, tuple) else [])
