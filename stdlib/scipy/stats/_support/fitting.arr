"""Maximum likelihood, by Newton's method with Levenberg's damping (1944) and exact derivatives."""
import numpy as np
from numpy import _gradient
from scipy._support import choose, refuse

# Only a likelihood that has no maximum needs more, and by then it hardly rises.
_MOST_STEPS = 200


def _fixed_values(family, guesses, keywords):
    """Each parameter's fixed value, or None."""
    choose("method", keywords.pop("method", "MLE").upper(), {"MLE": None}, "MM")
    refuse("fit", optimizer=keywords.pop("optimizer", None))
    fixed = []
    for number, name in enumerate(family._names):
        spellings = [f"f{name}"] if name in family._placing else [f"f{name}", f"fix_{name}", f"f{number}"]
        given = [keywords.pop(spelling) for spelling in spellings if spelling in keywords]
        if len(given) > 1:
            raise ValueError(f"{name} is fixed more than once")
        fixed.append(given[0] if given else None)
    unknown = [name for name in keywords if name not in family._placing]
    if unknown or len(guesses) > family.numargs:
        raise TypeError(f"fit got the unknown arguments {unknown}" if unknown else "fit got too many guesses")
    if all(value is not None for value in fixed):
        raise ValueError("all the parameters are fixed, so there is nothing to fit")
    return fixed


def fit(family, data, guesses, keywords):
    *shapes, loc, scale = _fixed_values(family, guesses, keywords)
    data = np.asarray(data, float).ravel()
    if data.size == 0 or not np.isfinite(data).all():
        raise ValueError("the data must be finite, and not empty")
    closed_form = family._estimate(data, shapes, loc, scale)
    if closed_form is not None:
        return closed_form
    _gradient.refuse_traced(data, f"{family.name}.fit")
    count = data.size
    # As in SciPy, values at a fixed `loc`, such as calm hours in a record of wind, count only through the scale.
    if loc is not None and family._typical and family._support(*family._typical) == (0, np.inf):
        data = data[data != loc]
    omitted = count - data.size
    unpack, start = _unconstrained(family, data, shapes, loc, scale)

    def likeliest(sample):
        def loss(free):
            *shapes, loc, scale = unpack(free)
            return np.log(scale) - np.sum(family._logpdf((sample - loc) / scale, *shapes)) / (len(sample) + omitted)

        return tuple(unpack(_minimize(loss, start)))

    if not np.isfinite(family.logpdf(data, *unpack(start)).sum()):
        raise ValueError(f"the data must vary, and lie inside the support of {family.name}")
    best = likeliest(data)
    # A density with a pole has a likelihood without bound, as its end nears a sample. That sample then only places
    # the end, and the others give the rest (Smith, 1985).
    ends, step = np.array([data.min(), data.max()]), 1e-6 * data.std() * np.array([1, -1])
    is_at_pole = family.logpdf(ends, *best) > family.logpdf(ends + step, *best) + 0.1
    others = data[~np.isin(data, ends[is_at_pole & [loc is None, loc is None or scale is None]])]
    return likeliest(others) if 0 < len(others) < len(data) else best


def _unconstrained(family, data, shapes, loc, scale):
    """A function from free numbers to parameters whose support holds the data, and those numbers for a start."""
    least, most, spread, centre = data.min(), data.max(), data.std(), np.median(data)
    # Where the shapes are the ends of the support, the likeliest ends are those of the data.
    are_ends = family._typical is None
    low, high = family._support(*[(-np.inf, np.inf)[i] if s is None else s for i, s in enumerate(shapes)])
    unit = spread
    if loc is None:
        least_scale = (most - least) / (high - low)
    else:
        least_scale = max((most - loc) / high if high > 0 else 0, (least - loc) / low if low < 0 else 0)
        unit = np.mean(abs(data - loc))

    room = lambda free: spread / 4 * np.exp(free)

    def unpack(free):
        free = iter(free)
        own_scale = least_scale + unit * np.exp(next(free)) if scale is None else scale
        own_loc = loc
        if loc is None and low == -np.inf:
            own_loc = centre + spread * next(free) if high == np.inf else most - own_scale * high + room(next(free))
        elif loc is None:
            slack = own_scale * (high - low) - (most - least)
            own_loc = least - own_scale * low - (room(next(free)) if high == np.inf else slack * sigmoid(next(free)))
        if are_ends:
            own_shapes = [(end - own_loc) / own_scale if s is None else s for s, end in zip(shapes, (least, most))]
        else:
            own_shapes = [usual * np.exp(next(free)) if s is None else s for s, usual in zip(shapes, family._typical)]
        return [*own_shapes, own_loc, own_scale]

    return unpack, np.zeros(sum(value is None for value in [loc, scale, *([] if are_ends else shapes)]))


def _minimize(loss, x):
    value, damping = loss(x), 1e-3
    for _ in range(_MOST_STEPS if x.size else 0):
        slope, curvature = grad(loss)(x), hessian(loss)(x)
        if not np.isfinite(curvature).all():
            return x
        rates, axes = np.linalg.eigh(curvature)
        while True:
            step = -axes @ (slope @ axes / (abs(rates) + damping))
            step /= max(1, abs(step).max() / 2)
            trial = loss(x + step)
            # So close to the minimum the loss cannot tell a better point, but the step is still good.
            if not -slope @ step > 1e-14 * (1 + abs(value)):
                return x + step if np.isfinite(trial) else x
            if -np.inf < trial < value:
                break
            damping = 10 * damping + 1e-12
        x, value, damping = x + step, trial, damping / 30
    return x
