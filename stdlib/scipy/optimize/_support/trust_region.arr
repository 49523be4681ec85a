"""Levenberg and Marquardt's method, as a trust region (Moré, 1978).

With bounds, each variable is scaled by its distance from the one ahead, and steps are reflected so that they stay
strictly inside (Branch, Coleman and Li, 1999).
"""
import numpy as np
from scipy._support import EPSILON, length
from scipy.optimize._support import longest_step


def _damped_step(s, projected, radius, damping):
    """The step that fits the radius to a tenth, in the basis of singular vectors, and the damping that gives it."""
    has_full_rank = s[-1] > EPSILON * s[0]
    step = projected / s if has_full_rank else np.where(s > EPSILON * s[0], projected / s, 0)
    size = length(step)
    if size <= 1.1 * radius:
        return -step, 0.0
    pull = s * projected
    low = (size - radius) / radius * (size / length(step / s)) ** 2 if has_full_rank else 0.0
    high = length(pull) / radius
    damping = min(max(damping, low), high) or length(pull) / size
    for _ in range(30):
        divisors = s * s + damping
        step = pull / divisors
        size = length(step)
        if abs(size - radius) <= 0.1 * radius:
            break
        low, high = (max(low, damping), high) if size > radius else (low, min(high, damping))
        damping += (size - radius) / radius * size * size / (step @ (step / divisors))
        damping = max(damping, low) or 0.001 * high
    return -step, damping


def strictly_inside(x, low, high):
    return np.clip(x, np.nextafter(low, high), np.nextafter(high, low))


class _Model:
    """The cost near `x` as `slope @ step + length(matrix @ step) ** 2 / 2`, where `x` moves by `scale * step`."""

    def __init__(self, x, misfit, matrix, scale, reach, low, high):
        """`reach` is how far each variable would have to move to change the residuals by their own size."""
        slope = misfit @ matrix
        urges = np.fmax(abs(slope) * reach, 0.0)
        self.box = None
        if low is not None:
            gaps = np.where(slope < 0, high - x, x - low)
            is_walled = gaps < np.inf
            urges = urges * np.fmin(gaps / reach, 1)
            wall = np.sqrt(abs(slope) * scale * is_walled)[:, None] * np.eye(len(x), len(x) + 1)
            scale = np.where(is_walled, np.sqrt(gaps) * np.sqrt(scale), scale)
            self.box = (low - x) / scale, (high - x) / scale
        self.urge = urges.max()
        self.scale, self.slope = scale, slope * scale
        # The residuals ride along as one more column, so the tall factor is never made.
        both = np.concatenate([(matrix * scale).T, misfit[None]]).T
        triangle = np.linalg.qr(both if low is None else np.concatenate([both, wall]), "r")
        u, self.s, self.vh = np.linalg.svd(triangle[: len(x), :-1], False)
        self.projected = triangle[: len(x), -1] @ u

    def image(self, step):
        """A vector as long as the matrix times the step."""
        return self.s * (self.vh @ step)

    def height(self, step):
        image = self.image(step)
        return self.slope @ step + image @ image / 2

    def step(self, radius, damping, caution):
        """Where the step would leave the box, it is the best of itself cut short, its reflection, and the gradient."""
        turned, damping = _damped_step(self.s, self.projected, radius, damping)
        step = turned @ self.vh
        if self.box is None or (share := longest_step(0.0, step, *self.box)) > 1:
            return step, damping
        is_hit = np.where(step > 0, self.box[1], self.box[0]) / step == share
        reflected = self._best_on_ray(share * step, np.where(is_hit, -step, step), radius, 1 - caution, caution)
        downhill = self._best_on_ray(0 * step, -self.slope, radius, 0, caution)
        return min([caution * share * step, downhill, reflected], key=self.height), damping

    def _best_on_ray(self, start, direction, radius, least_share, caution):
        direction = direction / length(direction)
        to_radius = np.sqrt((start @ direction) ** 2 + max(radius**2 - start @ start, 0)) - start @ direction
        most = min(caution * longest_step(start, direction, *self.box), to_radius)
        image = self.image(direction)
        lowest = -(self.slope @ direction + image @ self.image(start)) / (image @ image)
        return start + min(max(least_share * most, lowest), most) * direction


def fit(residuals, x, loss, x_scale, first_radius, tolerances, must_stop):
    """The point, its residuals, the last Jacobian, and the status of `least_squares`.

    With no `x_scale`, variables are scaled by the Jacobian's columns. The tests for convergence always are.
    `must_stop(x, values, is_new)` is asked after each trial, and gives a status or None.
    """
    ftol, xtol, gtol = [max(tolerance or 0, EPSILON) for tolerance in tolerances]
    low, high = residuals.low, residuals.high
    values, cost = residuals.first, loss.cost(residuals.first)
    radius = status = weights = None
    damping = 0.0
    while True:
        slopes, norms = residuals.jacobian(x, values)
        if not cost + norms @ norms < np.inf:
            return x, values, slopes, -1
        weights = np.where(norms > 0, norms, 1) if weights is None else np.maximum(weights, norms)
        scale = 1 / weights if x_scale is None else x_scale
        model = _Model(x, *loss.weighted(values, slopes), scale, np.sqrt(2 * cost) / norms, low, high)
        if model.urge <= gtol * 2 * cost:
            return x, values, slopes, 1
        is_first, is_new = radius is None, False
        radius = first_radius * (length(x / scale) or 1.0) if is_first else radius
        while status is None and not is_new:
            step, damping = model.step(radius, damping, max(0.995, 1 - model.urge / cost / 10))
            size, fall, promised = length(step), model.slope @ step, -model.height(step)
            trial = x + step * model.scale
            trial = trial if low is None else strictly_inside(trial, low, high)
            trial_values = residuals(trial)
            trial_cost = loss.cost(trial_values)
            gain = cost - trial_cost if trial_cost < 100 * cost else -np.inf
            ratio = gain / promised if promised > 0 else 0.0
            is_level = max(abs(gain), promised) <= ftol * cost
            is_short = not 2 * length(weights * (trial - x)) > xtol * length(weights * trial)
            # A step that only the radius kept short says nothing of convergence.
            if (is_level or is_short) and not (damping > 0 and ratio >= 0.75):
                status = 4 if is_level and is_short else 2 if is_level else 3
            if ratio <= 0.25:
                cut = 0.5 if gain >= 0 else max(0.1, fall / (2 * (fall + gain)))
                radius, damping = cut * min(radius, size if is_first else 10 * size), damping / cut
            elif damping == 0 or ratio >= 0.75:
                radius, damping = 2 * size if low is None else max(radius, 2 * size), damping / 2
            is_new = ratio >= 1e-4
            if is_new:
                x, values, cost = trial, trial_values, trial_cost
            limit = must_stop(x, values, is_new)
            status = limit if status is None else status
        if status is not None:
            return x, values, slopes, status
