import argparse


def attempt(parser, line):
    try:
        print(line, "->", sorted(vars(parser.parse_args(line.split())).items()))
    except SystemExit as stop:
        print(line, "-> status", stop.code)


parser = argparse.ArgumentParser(prog="fit", description="Two\n  lines", formatter_class=argparse.RawTextHelpFormatter)
loudness = parser.add_mutually_exclusive_group()
loudness.add_argument("-q", action="store_true", help="say\nless")
loudness.add_argument("-v", type=int, help="a %(type)s")
parser.add_argument("site")
ranges = parser.add_argument_group("ranges", "Both ends count.")
ranges.add_argument("--x", nargs=2, type=float, metavar=("LO", "HI"))
commands = parser.add_subparsers(dest="command", required=True, help="what to do")
train = commands.add_parser("train", aliases=["t"], help="learn", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
train.add_argument("-v", default="deep", choices=["deep", "wide"], help="one of %(choices)s")
train.add_argument("--save", action=argparse.BooleanOptionalAction)
train.add_argument("files", nargs="*")
train.set_defaults(job=1)
source = commands.add_parser("show").add_mutually_exclusive_group(required=True)
source.add_argument("--all", action="store_true")
source.add_argument("--one")
parser.print_help()
train.print_help()
for line in (
    "-q a train", "-q -v 2 a train", "a --x -1 2 t --no-save f g", "a train -v wide --save", "a", "a walk",
    "a train -q", "a show", "a show --one 1", "a show --one 1 --all", "a show -h",
):
    attempt(parser, line)
