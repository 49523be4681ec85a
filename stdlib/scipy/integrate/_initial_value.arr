"""Differential equations, from an initial state."""
import warnings

import numpy as np
from scipy._support import EPSILON, choose, constant
from scipy.integrate import ODEintWarning, _support
from scipy.integrate._support import Course, Event, Explicit, System
from scipy.optimize import OptimizeResult

_STALLED = "The step has become too small to move the time."
_STEPPERS = {
    "RK45": lambda *start: Explicit(*start, _support.RK45),
    "RK23": lambda *start: Explicit(*start, _support.RK23),
    "DOP853": lambda *start: Explicit(*start, _support.DOP853),
    "Radau": lambda *start: _support.Radau(*start),
    "BDF": lambda *start: _support.Radau(*start),
    "LSODA": lambda *start: _support.Switching(*start),
}


def _bound(function, args, is_time_first=True):
    """A function of the time and the state alone."""
    if not callable(function) or is_time_first and not args:
        return function
    if len(args) == 1:
        (only,) = args
        return (lambda t, y: function(t, y, only)) if is_time_first else lambda t, y: function(y, t, only)
    if is_time_first:
        return lambda t, y: function(t, y, *args)
    return (lambda t, y: function(y, t, *args)) if args else lambda t, y: function(y, t)


def _system(function, start, end, y, rtol, atol, max_step, bands):
    """The system, and its first slope."""
    if y.ndim != 1:
        raise ValueError(f"y0 must have one axis, not the shape {y.shape}")
    rtol, atol = np.asarray(constant(rtol), float)[()], np.asarray(constant(atol), float)[()]
    if atol.shape not in ((), y.shape) or (atol < 0).any() or not max_step > 0:
        raise ValueError("atol must be a number or like y0, and not negative; max_step must be above 0")
    if start != start or end != end:
        raise ValueError("the times cannot be NaN")
    slope = np.array(function(start, y.copy()))
    if slope.imag.any() and y.dtype.kind != "c":
        raise TypeError("the derivative is complex, so y0 must be complex too, and the solver solve_ivp")
    if slope.ndim > 1:
        nested = function
        function = lambda t, y: np.ravel(nested(t, y))
    system = System(function, start, end, np.maximum(rtol, 100 * EPSILON), atol, constant(max_step))
    system.nfev = 1
    if bands != (None, None):
        system.pattern = _support.Pattern(_support.band_pattern(len(y), *bands))
    return system, slope.astype(y.dtype).ravel()


def solve_ivp(fun, t_span, y0, method="RK45", t_eval=None, dense_output=False, events=None, vectorized=False, args=None,
              *, rtol=1e-3, atol=1e-6, max_step=np.inf, first_step=None, jac=None, jac_sparsity=None, lband=None,
              uband=None, min_step=0.0, **others):
    """Follows `dy/dt = fun(t, y, *args)` from `y0` over `t_span`. The result has `t`, and a column of `y` for each.

    'RK23', 'RK45' and 'DOP853' are explicit. 'Radau' and 'BDF' are one solver for stiff systems, and 'LSODA' turns to
    that when it must. `dense_output` adds the function `sol`. An event is a function like `fun` whose zeros are wanted,
    with the optional attributes `terminal` and `direction`. `status` is 1 after a terminal event, and -1 on failure.

    >>> from scipy.integrate import solve_ivp; solve_ivp(lambda t, y: -y, (0, 1), [1], t_eval=[1], rtol=1e-8).y.round(5)
    array([[0.36788]])
    """
    make_stepper = choose("method", method, _STEPPERS)
    if others:
        warnings.warn(f"these arguments have no effect: {', '.join(others)}", UserWarning, 2)
    if args is not None and not hasattr(args, "__iter__"):
        raise TypeError(f"args must be a tuple, as in args=({args},)")
    args = () if args is None else tuple(args)
    start, end = map(float, t_span)
    y = np.array(y0, complex if np.iscomplexobj(y0) else float)
    if not np.isfinite(y).all():
        raise ValueError("y0 must be finite")
    function = of_columns = _bound(fun, args)
    if vectorized:
        function = lambda t, y: np.ravel(of_columns(t, y[:, None]))
    system, slope = _system(function, start, end, y, rtol, atol, max_step, (lband, uband))
    if len(slope) not in (1, len(y)):
        raise ValueError(f"y0 has {len(y)} elements, but the function gives {len(slope)}")
    # With bands, the Jacobian would come packed. Differences find it in as many calls as there are bands.
    system.jac = None if system.pattern else _bound(jac, args)
    if jac_sparsity is not None:
        system.pattern = _support.Pattern(jac_sparsity)
    if first_step is not None and not 0 < first_step <= abs(end - start):
        raise ValueError("first_step must be above 0, and within t_span")
    if t_eval is not None:
        t_eval = np.array(t_eval)
        if t_eval.ndim != 1 or not ((min(start, end) <= t_eval) & (t_eval <= max(start, end))).all():
            raise ValueError("t_eval must be a vector of times within t_span")
        if (system.direction * np.diff(t_eval) <= 0).any() and start != end:
            raise ValueError("t_eval must run in the direction of t_span, with no time twice")
    watched = [Event(event, args, start, y) for event in ([events] if callable(events) else events or ())]
    course = Course(start, y, system.direction, t_eval, watched, dense_output)

    status, message = 0, "The end of the span was reached."
    if start != end and len(y):
        stepper = make_stepper(system, start, y, np.full_like(y, slope), first_step)
        while status == 0 and stepper.t != end:
            if not stepper.advance():
                status, message = -1, _STALLED
            elif course.extend(stepper):
                status, message = 1, "A terminal event was met."
    elif t_eval is None:
        course.times, course.states = [start, end], course.states * 2
    found = OptimizeResult(message=message, success=status >= 0, status=status)
    found["t"] = np.array(course.times) if t_eval is None else t_eval[: course.count]
    found.update(y=np.concatenate(course.states).T, sol=course.solution() if dense_output else None)
    found["t_events"] = None if events is None else [np.array(event.times) for event in watched]
    found["y_events"] = None if events is None else [np.array(event.states) for event in watched]
    found.update(nfev=system.nfev, njev=system.njev, nlu=system.nlu)
    return found


def _follow(stepper, course, stops, most_steps):
    """What went wrong, if anything, and for each time that was reached the counts so far and the last step."""
    system, counts = stepper.system, []
    steps = steps_before = 0
    for stop in stops:
        system.end = stop
        while stepper.t != stop:
            steps, reached = steps + 1, course.count
            if steps - steps_before > most_steps:
                return "The limit on steps between two times was reached; raise mxstep.", counts
            if not stepper.advance():
                return _STALLED, counts
            course.extend(stepper)
            if course.count > reached:
                steps_before = steps
                count = steps, system.nfev, system.njev, stepper.t, stepper.t - stepper.old_t
                counts += [count] * (course.count - reached)
    return None, counts


def odeint(func, y0, t, args=(), Dfun=None, col_deriv=0, full_output=0, ml=None, mu=None, rtol=None, atol=None,
           tcrit=None, h0=0.0, hmax=0.0, hmin=0.0, ixpr=0, mxstep=0, mxhnil=0, mxordn=12, mxords=5, printmessg=0,
           tfirst=False):
    """Follows `dy/dt = func(y, t, *args)` from `y0` at `t[0]`, and gives a row for each time.

    It turns to a stiff solver when it must, and ends a step at each of `tcrit`. If it needs over `mxstep` steps
    between two times, or stalls, it warns and leaves NaN in the remaining rows.

    >>> from scipy.integrate import odeint; odeint(lambda y, t: -y, 1, [0, 1]).round(5).tolist()
    [[1.0], [0.36788]]
    """
    if not isinstance(args, tuple) or np.iscomplexobj(y0):
        raise TypeError("args must be a tuple, and y0 real; solve_ivp takes complex states")
    y, times = np.array(y0, float, ndmin=1), np.array(t, float)
    if times.ndim != 1 or not len(times) or not ((np.diff(times) >= 0).all() or (np.diff(times) <= 0).all()):
        raise ValueError("the times must be a vector that only rises or only falls")
    start, end = float(times[0]), float(times[-1])
    rtol, atol = 1.49012e-8 if rtol is None else rtol, 1.49012e-8 if atol is None else atol
    system, slope = _system(_bound(func, args, tfirst), start, end, y, rtol, atol, hmax or np.inf, (ml, mu))
    if len(slope) != len(y):
        raise RuntimeError(f"y0 has {len(y)} elements, but the function gives {len(slope)}")
    if Dfun is not None and not system.pattern:
        jac = _bound(Dfun, args, tfirst)
        system.jac = (lambda t, y: np.transpose(jac(t, y))) if col_deriv else jac
    course = Course(start, y, system.direction, times, (), False)
    stops = [] if tcrit is None else np.unique(tcrit)[:: int(system.direction)].tolist()
    stops = [float(stop) for stop in stops if min(start, end) < stop < max(start, end)] + [end]
    failure, counts = None, []
    if start != end and len(y):
        system.end = stops[0]
        stepper = _support.Switching(system, start, y, slope, abs(h0))
        failure, counts = _follow(stepper, course, stops, mxstep or 5000)
    states = np.concatenate([*course.states, np.full((len(times) - course.count, len(y)), np.nan)])
    if failure is not None:
        warnings.warn(f"odeint stopped at t = {course.t:g}. {failure}", ODEintWarning, 2)
    if not full_output:
        return states
    columns = np.reshape(counts + [(0,) * 5] * (len(times) - 1 - len(counts)), (-1, 5)).T
    info = dict(zip(["nst", "nfe", "nje", "tcur", "hu"], [*columns[:3].astype(np.int32), *columns[3:]]))
    return states, info | {"message": failure or "Integration successful."}
