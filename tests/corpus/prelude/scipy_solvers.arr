# Problems for the solvers, and what of their results is the same whichever steps they take.
def fields(result, names, digits=5):
    values = [getattr(result, name) for name in names.split()]
    return [rounded(value, digits) for value in values]


def rounded(value, digits=5):
    if isinstance(value, (tuple, list)):
        return [rounded(item, digits) for item in value]
    return value if value is None or np.asarray(value).dtype.kind not in "fc" else np.round(value, digits) + 0


def categories(action):
    return sorted({category for category, _ in warned(action)})


def bowl(x, centre=1.0):
    return (x[0] - centre) ** 2 + 3 * (x[1] + 0.5) ** 2 + x[0] * x[1]


def bowl_slope(x, centre=1.0):
    return np.array([2 * (x[0] - centre) + x[1], 6 * (x[1] + 0.5) + x[0]])


def circle_and_line(x, radius=2.0):
    return [x[0] ** 2 + x[1] ** 2 - radius**2, x[0] - 2 * x[1]]


def decaying(t, height, rate):
    return height * np.exp(-rate * t)


class Decay:
    def __call__(self, t, height, rate):
        return decaying(t, height, rate)


def swing(t, y, damping=0.2):
    return [y[1], -np.sin(y[0]) - damping * y[1]]


def kinetics(t, y):
    return [-0.04 * y[0] + 1e4 * y[1] * y[2], 0.04 * y[0] - 1e4 * y[1] * y[2] - 3e7 * y[1] ** 2, 3e7 * y[1] ** 2]


def event(function, **attributes):
    for name, value in attributes.items():
        setattr(function, name, value)
    return function


def stop_iteration(*args):
    raise StopIteration


TIMES = np.arange(8.0) / 2
READINGS = np.array([3.1, 2.2, 1.7, 1.1, 0.95, 0.6, 0.52, 0.3])
KNOTS = np.array([0, 0.7, 1.5, 2, 3.2, 4.1, 5, 6.5])
CLOSED = np.append(READINGS[:-1], READINGS[0])
COLUMNS = np.stack([READINGS, np.sin(KNOTS), KNOTS**2])
ASKED = np.array([-0.4, 0, 0.35, 2, 4.4, 6.5, 7.3])
SURFACE = np.sin(KNOTS)[:, None] * READINGS[:6] + KNOTS[:, None]
PEGS = np.stack([np.sin(3 * np.arange(14.0)), np.cos(5 * np.arange(14.0) ** 2)], 1)
SPOTS = np.array([[0.1, 0.2], [-0.3, 0.45], [0.5, -0.1], [3, 3]])
TIGHT = {"rtol": 1e-10, "atol": 1e-12}
