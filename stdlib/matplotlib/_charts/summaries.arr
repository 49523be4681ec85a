"""Charts that are built from the others: boxes with whiskers, pies and stacks."""
import numpy as np
from matplotlib._charts import datasets_in, fill_between
from matplotlib._support import canonical, floats, given, ignore_styling, nth, one_of
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

_BOX_PARTS = {
    "boxes": ("boxprops", {}), "whiskers": ("whiskerprops", {}), "caps": ("capprops", {}),
    "medians": ("medianprops", {"color": "C1"}),
    "fliers": ("flierprops", {"linestyle": "none", "marker": "o", "markerfacecolor": "none"}),
    "means": ("meanprops", {"linestyle": "none", "marker": "^", "color": "C2"}),
}


def _box_lines(values, at, width, whis):
    """For each part of one box, its lines as positions across and along."""
    first, median, third = np.percentile(values, [25, 50, 75])
    fences = (
        np.percentile(values, whis)
        if np.ndim(whis)
        else (first - whis * (third - first), third + whis * (third - first))
    )
    low, high = np.min(values[values >= fences[0]], initial=first), np.max(values[values <= fences[1]], initial=third)
    outliers, left, right = values[(values < low) | (values > high)], at - width / 2, at + width / 2
    return {
        "boxes": [([left, right, right, left, left], [first, first, third, third, first])],
        "whiskers": [([at, at], [first, low]), ([at, at], [third, high])],
        "caps": [([at - width / 4, at + width / 4], [end, end]) for end in (low, high)],
        "medians": [([left, right], [median, median])],
        "fliers": [([at] * len(outliers), outliers)],
        "means": [([at], [values.mean()])],
    }


def boxplot(self, x, *, vert=True, orientation="vertical", whis=1.5, positions=None, widths=None, patch_artist=False,
            tick_labels=None, labels=None, showmeans=False, showfliers=True, **styles):
    """The quartiles, the whiskers and the outliers of each dataset. It gives the artists by their part."""
    datasets, index = (
        datasets_in(x),
        int(vert and one_of("orientation", orientation, "vertical", "horizontal") == "vertical"),
    )
    positions = floats(given(positions, range(1, len(datasets) + 1)))
    widths, drawn = given(widths, np.clip(0.15 * np.ptp(positions), 0.15, 0.5)), {part: [] for part in _BOX_PARTS}
    looks = {part: {**usual, **canonical(styles.pop(name, None) or {})} for part, (name, usual) in _BOX_PARTS.items()}
    ignore_styling("boxplot", styles)
    for number, (values, at) in enumerate(zip(datasets, positions, strict=True)):
        for part, lines in _box_lines(values, at, nth(widths, number), whis).items() if values.size else []:
            for line in lines * {"means": showmeans, "fliers": showfliers}.get(part, True):
                line = line[:: 1 if index else -1]
                if part == "boxes" and patch_artist:
                    artist = Polygon(np.column_stack(line), **{"edgecolor": "black", **looks[part]})
                else:
                    artist = Line2D(*line, **{"color": "black", "linewidth": 1, **looks[part]})
                drawn[part].append(self._chart(artist))
    self._axis(1 - index)._set_limits(positions.min() - 0.5, positions.max() + 0.5)
    self._axis(1 - index).set_ticks(positions, given(tick_labels, labels))
    return drawn


def pie(self, x, explode=None, labels=None, colors=None, autopct=None, *, pctdistance=0.6, labeldistance=1.1,
        startangle=0, radius=1, counterclock=True, wedgeprops=None, textprops=None, **style):
    """A wedge for each share of the total. It gives the wedges, their labels and, with `autopct`, their percentages."""
    sizes, look = floats(x), dict(wedgeprops or {})
    if sizes.ndim != 1 or not (sizes >= 0).all() or not 0 < sizes.sum() < np.inf:
        raise ValueError("a pie needs a vector of finite sizes that are not negative, and not all 0")
    ignore_styling("pie", style)
    turns = np.radians(startangle) + (2 if counterclock else -2) * np.pi * np.cumsum([0, *sizes]) / sizes.sum()
    hole, wedges, names, shares = radius - look.pop("width", radius), [], [], []
    for number, label in zip(range(len(sizes)), given(labels, [""] * len(sizes)), strict=True):
        angles = np.linspace(turns[number], turns[number + 1], 91)
        arc = np.column_stack([np.cos(angles), np.sin(angles)])
        centre, color = (
            arc[45] * nth(given(explode, 0), number),
            self._next_color("fill") if colors is None else nth(colors, number),
        )
        outline = centre + np.concatenate([radius * arc, hole * arc[::-1]])
        wedges.append(
            self._chart(Polygon(outline, **{"facecolor": color, "label": label, "clip_on": False, **look}))
        )
        for texts, distance, text, side in (
            (names, labeldistance, label, "left" if arc[45, 0] > 0 else "right"),
            (shares, autopct and pctdistance, 100 * sizes[number] / sizes.sum(), "center"),
        ):
            if distance is not None:
                text = text if texts is names else autopct(text) if callable(autopct) else autopct % text
                texts.append(self.text(*(centre + distance * radius * arc[45]), text, textprops, ha=side, va="center"))
    self.set(aspect="equal", frame_on=False, xticks=[], yticks=[], xlim=(-1.25, 1.25), ylim=(-1.25, 1.25))
    return (wedges, names, shares) if autopct else (wedges, names)


def stackplot(self, x, *ys, labels=(), colors=None, **style):
    """Fills an area for each of `ys`, each on top of the one before."""
    tops, labels = np.vstack([floats(y) for y in ys]).cumsum(axis=0), iter(labels)
    self.yaxis._sticky_edges.add(0)
    return [
        fill_between(
            self,
            x,
            tops[number - 1] if number else 0,
            top,
            facecolor=nth(colors, number),
            label=next(labels, None),
            **style,
        )
        for number, top in enumerate(tops)
    ]
