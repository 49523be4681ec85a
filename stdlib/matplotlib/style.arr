"""Style sheets. Only dicts of `rcParams` are applied."""
import contextlib
import matplotlib as mpl
from matplotlib import _support

available = ["default"]


def use(style):
    """Applies a dict of `rcParams`, or 'default'. A named style sheet is ignored, with a note."""
    for part in style if isinstance(style, (list, tuple)) else [style]:
        if isinstance(part, dict):
            mpl.rcParams.update(part)
        elif part == "default":
            mpl.rcdefaults()
        else:
            _support.ignore(f"the style {part!r}")


@contextlib.contextmanager
def context(style):
    """`use`, for the length of a `with` block."""
    with mpl.rc_context():
        use(style)
        yield
