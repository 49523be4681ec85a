"""Follows a few bodies under gravity, and compares two integrators."""

import argparse
import json
import os
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import numpy as np
from gravity import Config, Method, System
from gravity.report import draw


def make_parser():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--config", default=os.path.dirname(__file__) + "/config.json", help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, default=Path("results"), help="folder for the results")
    parser.add_argument("--plot", action=argparse.BooleanOptionalAction, default=True, help="draw the orbits")
    solver = parser.add_argument_group("solver")
    solver.add_argument("-m", "--methods", nargs="+", type=Method, default=list(Method), metavar="NAME")
    solver.add_argument("--every", type=int, default=5, help="steps between samples")
    return parser


def main():
    parser = make_parser()
    args = parser.parse_args()
    parser.print_help()
    config = Config.load(args.config)
    print(replace(config, bodies=config.bodies[:1]))
    args.out.mkdir(parents=True, exist_ok=True)
    tracks, drift = {}, {}
    for method in args.methods:
        system = System(config.bodies)
        start = system.energy
        states = islice(method.integrator(config.step).run(system), 0, config.steps, args.every)
        tracks[method] = np.stack([state.position.copy() for state in states])
        drift[method.value] = float(f"{system.energy / start - 1:.3g}")
        print(f"{method}: {tracks[method][-1, 1:].round(4).tolist()}")
    summary = args.out / "summary.json"
    summary.write_text(json.dumps({"drift": drift, "last": asdict(config.bodies[-1])}, sort_keys=True))
    print(summary.read_text())
    if args.plot:
        print(draw(tracks, [body.name for body in config.bodies], args.out / "orbits.png"))
    print(sorted(path.name for path in args.out.glob("*.*")))


if __name__ == "__main__":
    main()
