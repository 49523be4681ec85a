"""What all the things in a figure share."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import canonical, dash_pattern, font_size, ignore_styling, marker_outline

_CHECKS = {"linestyle": dash_pattern, "marker": marker_outline, "fontsize": font_size}


def _accessors(name):
    def get(self):
        return self._style[name]

    def put(self, value):
        if value is not None and name.endswith("color"):
            mpl.colors.to_rgba_array(value)
        elif value is not None and name in _CHECKS:
            _CHECKS[name](value)
        self._style[name] = value

    return get, put


def styled(**defaults):
    """A class decorator that adds properties, each with a default, a `get_` and a `set_` method."""

    def decorate(kind):
        kind._defaults = {**getattr(kind, "_defaults", {}), **defaults}
        for name in defaults:
            for prefix, method in zip(("get_", "set_"), _accessors(name)):
                if not hasattr(kind, prefix + name):
                    setattr(kind, prefix + name, method)
        return kind

    return decorate


@styled(alpha=None, clip_on=True, label="", transform=None, visible=True, zorder=1)
class Artist:
    """Something that is drawn. `set(name=value)` is `set_name(value)`."""

    def __init__(self):
        self._style, self.axes, self.figure, self._siblings = dict(self._defaults), None, None, None

    def __repr__(self):
        label = self._style["label"]
        return f"<{type(self).__name__}{f' {label!r}' if label else ''}>"

    def set(self, **properties):
        """Sets several properties."""
        # A general colour must not overwrite the particular ones.
        for name, value in sorted(canonical(properties).items(), key=lambda item: item[0] != "color"):
            if hasattr(self, "set_" + name):
                getattr(self, "set_" + name)(value)
            else:
                ignore_styling(type(self).__name__, [name])

    def remove(self):
        """Takes it out of the figure."""
        self._siblings.remove(self)

    def get_figure(self):
        return self.figure

    def _join(self, owner, siblings):
        self.axes, self.figure, self._siblings = None if owner is owner.figure else owner, owner.figure, siblings
        siblings.append(self)
        return self

    def _is_shown(self):
        return self._style["visible"]

    def _transform(self):
        return self._style["transform"] or (self.axes.transData if self.axes else self.figure.transFigure)

    def _paint(self, color):
        return mpl.colors.to_rgba(color, self._style["alpha"])

    def _data(self):
        """The x and the y values that the axes must show, if any."""

    def _obstacles(self):
        """Points on the page that a legend should not cover, if any."""

    def _extent(self, painter):
        """The box that the layout must leave room for, if any."""


def setp(obj, *pairs, **properties):
    """Sets properties of an artist, or of all in a nest of lists. Names and values may also come in turn."""
    properties.update(zip(pairs[::2], pairs[1::2], strict=True))
    if isinstance(obj, Artist) and not np.iterable(obj):
        obj.set(**properties)
    else:
        for item in (item for item in obj if item is not None):
            setp(item, **properties)
