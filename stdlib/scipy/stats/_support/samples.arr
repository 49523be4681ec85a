"""What the summaries and tests share: axes, NaNs, alternatives, and their results."""
from collections import namedtuple

import _classes
import numpy as np
from scipy._support import choose
from scipy.special import gammaincc, ndtr

ConfidenceInterval = namedtuple("ConfidenceInterval", "low high")


def result_type(name, fields="statistic pvalue", more="", **methods):
    """Makes results, which are named tuples. The attributes `more` come last, and are not among their items."""
    count, more = len(fields.split()), more.split()
    shown = [field for field in [*fields.split(), *more] if not field.startswith("_")]
    methods["_asdict"] = lambda self: {field: getattr(self, field) for field in shown}
    methods["__repr__"] = lambda self: f"{name}({', '.join(f'{field}={getattr(self, field)!r}' for field in shown)})"
    shared = _classes.new_class(name, name, (namedtuple(name, fields),), methods)

    def result(*values, **others):
        # A tuple cannot have attributes of its own, so it gets a class of its own for them.
        others.update(zip(more, values[count:]))
        own = _classes.new_class(name, name, (shared,), others) if others else shared
        return _classes.new_tuple(own, values[:count])

    return result


def has_nan(sample, nan_policy):
    choose("nan_policy", nan_policy, dict.fromkeys(["propagate", "omit", "raise"]))
    found = sample.dtype.kind == "f" and np.isnan(sample).any()
    if found and nan_policy == "raise":
        raise ValueError("the input contains NaN")
    return found


def _to_last(sample, axis, ndim):
    """The sample with its observations along one last axis."""
    if axis is None or ndim <= 1 and axis in (0, -1):
        return sample.ravel()
    sample = sample.reshape((1,) * (ndim - sample.ndim) + sample.shape)
    count = np.size(axis)
    sample = np.moveaxis(sample, axis, range(-count, 0) if np.ndim(axis) else -1)
    return sample.reshape(*sample.shape[:-count], np.prod(sample.shape[-count:], dtype=int))


def along(compute, samples, axis, nan_policy, keepdims, outputs=2, least=1, is_paired=False, is_batched=True):
    """The `outputs` results of `compute` for each set of samples along an axis. With fewer than `least` they are NaN.

    `compute` gets floats, with the observations along the last axis. Unless `is_batched`, it gets just that axis.
    """
    samples = [np.asarray(sample) for sample in samples]
    dtype = np.result_type(*samples)
    if dtype.kind not in "biuf":
        raise TypeError(f"the samples must be real numbers, not {dtype}")
    ndim = max(sample.ndim for sample in samples)
    samples = [_to_last(sample.astype(float, copy=False), axis, ndim) for sample in samples]
    batch = np.broadcast_shapes(*[sample.shape[:-1] for sample in samples])
    if is_paired:
        samples = np.broadcast_arrays(*samples)
    elif batch:
        samples = [np.broadcast_to(sample, (*batch, sample.shape[-1])) for sample in samples]

    def of_one(samples):
        if any(has_nan(sample, nan_policy) for sample in samples):
            if nan_policy == "propagate":
                return [np.float64(np.nan)] * outputs
            gaps = [np.isnan(sample) for sample in samples]
            gaps = [np.any(gaps, 0)] * len(gaps) if is_paired else gaps
            samples = [sample[~gap] for sample, gap in zip(samples, gaps)]
        return of_all(samples)

    def of_all(samples):
        if min(sample.shape[-1] for sample in samples) < least or 0 in batch:
            return [np.full(samples[0].shape[:-1], np.nan) for _ in range(outputs)]
        results = compute(*samples)
        return [results] if outputs == 1 else results

    if 0 in batch or (is_batched and not any(has_nan(sample, nan_policy) for sample in samples)):
        results = [np.full(batch, result) if np.shape(result) != batch else result for result in of_all(samples)]
    else:
        rows = [of_one([sample[index] for sample in samples]) for index in np.ndindex(batch)]
        results = [np.reshape(column, batch) for column in zip(*rows)]
    results = [np.asarray(result) for result in results]
    if dtype == np.float32:
        results = [result.astype(dtype) if result.dtype.kind == "f" else result for result in results]
    if keepdims:
        results = [np.expand_dims(result, tuple(range(ndim)) if axis is None else axis) for result in results]
    return results[0][()] if outputs == 1 else [result[()] for result in results]


def centred(x):
    """The deviations from the mean, which are exactly 0 where all the values are the same."""
    x = x - x[..., :1]
    return x - x.mean(-1, keepdims=True)


def check_alternative(alternative):
    choose("alternative", alternative, dict.fromkeys(["two-sided", "less", "greater"]))


def symmetric_pvalue(statistic, alternative, cdf=ndtr):
    """For a statistic whose distribution is symmetric about 0."""
    check_alternative(alternative)
    if alternative == "two-sided":
        return 2 * cdf(-abs(statistic))
    return cdf(statistic if alternative == "less" else -statistic)


def chi2_pvalue(statistic, df):
    return gammaincc(np.where(np.greater(df, 0), df, np.nan) / 2, np.maximum(statistic, 0) / 2)


def tails_outside(confidence_level, alternative):
    """The probabilities that a confidence interval leaves below it and above it."""
    if not 0 <= confidence_level <= 1:
        raise ValueError("confidence_level must be between 0 and 1")
    rest = 1 - confidence_level
    return {"two-sided": (rest / 2, rest / 2), "less": (0, rest), "greater": (rest, 0)}[alternative]


def runs_of(ordered):
    """For each element of arrays that are sorted along the last axis: where its run of equals starts, and ends."""
    count = ordered.shape[-1]
    is_edge = np.ones((*ordered.shape[:-1], count + 1), bool)
    is_edge[..., 1:-1] = ordered[..., 1:] != ordered[..., :-1]
    places = np.arange(count + 1)
    starts = np.maximum.accumulate(np.where(is_edge, places, 0)[..., :-1], -1)
    ends = np.minimum.accumulate(np.where(is_edge, places, count)[..., :0:-1], -1)[..., ::-1]
    return starts, ends


def unsorted(values, order):
    result = np.empty(values.shape, values.dtype)
    np.put_along_axis(result, order, values, -1)
    return result


def ranks_and_ties(x):
    """The mean ranks along the last axis, and the sum of `t**3 - t` over the runs of `t` equal values."""
    order = np.argsort(x, -1)
    starts, ends = runs_of(np.take_along_axis(x, order, -1))
    return unsorted((starts + ends + 1) / 2, order), np.sum((ends - starts) ** 2.0 - 1, -1)
