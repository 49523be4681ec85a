"""Prints docs/reference.md from what `help` shows. With --all it also lists the names that start with `_`."""
import sys
import abc, argparse, bisect, builtins, cmath, collections, contextlib, copy, dataclasses, enum, functools, heapq
import itertools, json, math, numbers, operator, os, os.path, pathlib, random, time, warnings
import csv, datetime, doctest, glob, gzip, io, logging, pprint, re, statistics, string, struct, timeit, tomllib
import numpy as np
import scipy
import matplotlib.pyplot as plt


def with_submodules(package):
    members = [getattr(package, name) for name in dir(package) if name[0] != "_"]
    return [package] + [found for member in members if type(member) is type(np) for found in with_submodules(member)]


NAMESPACES = {
    "numpy": np,
    "numpy.ndarray": np.ndarray,
    "numpy.generic": np.generic,
    "numpy.dtype": np.dtype,
    "numpy.ufunc": np.ufunc,
    "numpy.linalg": np.linalg,
    "numpy.fft": np.fft,
    "numpy.random": np.random,
    "numpy.random.Generator": np.random.Generator,
    "numpy.lib.stride_tricks": np.lib.stride_tricks,
    "numpy.testing": np.testing,
    "numpy.strings": np.strings,
    "numpy.emath": np.emath,
    "numpy.polynomial": np.polynomial,
    **{module.__name__: module for module in with_submodules(scipy)[1:]},
    "matplotlib.pyplot": plt,
    "builtins": builtins,
    **{kind.__name__: kind for kind in (str, bytes, bytearray, list, tuple, dict, set, frozenset)},
    **{kind.__name__: kind for kind in (int, float, complex, range, slice)},
    **{module.__name__: module for module in (math, cmath, numbers, random, sys, time, os, os.path, pathlib, json, argparse)},
    **{module.__name__: module for module in (itertools, functools, operator, copy, heapq, bisect, collections)},
    **{module.__name__: module for module in (dataclasses, enum, abc, contextlib, warnings)},
    **{module.__name__: module for module in (re, string, datetime, statistics, io, csv, struct, gzip, glob, tomllib)},
    **{module.__name__: module for module in (logging, pprint, timeit, doctest)},
    "re.Pattern": re.Pattern,
    "re.Match": re.Match,
}

print("# Reference\n")
print("Each entry is what `help(name)` shows. Examples are as typed at the REPL, where NumPy's names need no import.")
print("This page is generated: `arr docs/reference.arr > docs/reference.md`.\n")
print(" · ".join(f"[{path}](#{path.replace('.', '').lower()})" for path in NAMESPACES))

first_paths = {}
for path, namespace in NAMESPACES.items():
    print(f"\n## {path}")
    entries = {name: getattr(namespace, name, None) for name in dir(namespace) if name[0] != "_" or "--all" in sys.argv}
    for name in sorted(entries, key=lambda name: (getattr(entries[name], "__name__", name) != name, name)):
        value = entries[name]
        if isinstance(value, type(np)) or (name.startswith("__") and isinstance(namespace, type(np))):
            continue
        if namespace is plt and not (callable(value) and name[0] != "_" and value.__doc__):
            continue
        print(f"\n### {path}.{name}\n")
        first = first_paths.setdefault(value, f"{path}.{name}") if callable(value) else f"{path}.{name}"
        if first != f"{path}.{name}":
            print(f"The same as `{first}`.")
        elif namespace is scipy.constants:
            print(value)
        elif isinstance(value, type) and value.__doc__ is None:
            print(f"A subclass of `{value.__bases__[0].__name__}`." if value.__bases__ else "The base of every class.")
        else:
            print("```")
            help(f"{path}.{name}")
            print("```")
