"""Densities in several dimensions: the normal one, and estimates from samples."""
import numpy as np
from numpy import _gradient
from scipy._support import choose
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, ndtr
from scipy.stats._support import generator_for

_LOG_TAU = np.log(2 * np.pi)


def _normal_parameters(mean, cov):
    cov = np.asarray(cov, float)
    mean = np.zeros(len(cov) if cov.ndim == 2 else 1) if mean is None else np.atleast_1d(np.asarray(mean, float))
    if mean.ndim != 1 or cov.shape not in [(), mean.shape, mean.shape * 2]:
        raise ValueError(f"a mean of shape {mean.shape} does not go with a covariance of shape {cov.shape}")
    if not np.isfinite(cov).all():
        raise ValueError("the covariance must be finite")
    return mean, cov if cov.ndim == 2 else cov * np.eye(len(mean))


class _FrozenNormal:
    """A normal distribution with its `mean` and `cov`."""

    def __init__(self, mean, cov, allow_singular, seed=None):
        self.mean, self.cov = _normal_parameters(mean, cov)
        self.dim, self.allow_singular, self.random_state = len(self.mean), allow_singular, generator_for(seed)
        variances = np.linalg.eigvalsh(stop_gradient(self.cov))
        self._noise = 1e6 * 2.0**-52 * abs(variances).max()
        if variances[0] < -self._noise:
            raise ValueError("the covariance must be positive semidefinite")
        self._rank = np.count_nonzero(variances > self._noise)
        if self._rank == self.dim:
            root = np.linalg.cholesky(self.cov)
            self._whitener, self._log_volume = np.linalg.inv(root).T, np.log(root.diagonal()).sum()
            return
        if not allow_singular:
            raise np.linalg.LinAlgError("the covariance is singular, which needs allow_singular=True")
        _gradient.refuse_traced(self.cov, "a singular covariance")
        variances, axes = np.linalg.eigh(self.cov)
        flat = self.dim - self._rank
        self._flat_axes, self._whitener = axes[:, :flat], axes[:, flat:] / np.sqrt(variances[flat:])
        self._log_volume = np.log(variances[flat:]).sum() / 2

    def logpdf(self, x):
        """The logarithm of `pdf`."""
        x = np.atleast_1d(np.asarray(x, float))
        offsets = (x[:, None] if x.ndim == 1 and self.dim == 1 else x) - self.mean
        log = -(self._rank * _LOG_TAU + np.sum((offsets @ self._whitener) ** 2, -1)) / 2 - self._log_volume
        if self._rank < self.dim:
            log = np.where(np.linalg.norm(offsets @ self._flat_axes, axis=-1) < 1e3 * self._noise, log, -np.inf)
        return np.squeeze(log)[()]

    def pdf(self, x):
        """The density at points whose coordinates are along the last axis."""
        return np.exp(self.logpdf(x))

    def rvs(self, size=1, random_state=None):
        """Random points."""
        generator = self.random_state if random_state is None else generator_for(random_state)
        return generator.multivariate_normal(self.mean, self.cov, size).squeeze()[()]

    def entropy(self):
        """The expected value of minus `logpdf`."""
        return self._rank * (_LOG_TAU + 1) / 2 + self._log_volume


class _MultivariateNormal:
    """The normal distribution with a vector `mean`. `cov` is a matrix, its diagonal, or one variance.

    A call freezes it.

    >>> from scipy.stats import multivariate_normal; multivariate_normal([0, 0], [[2, 1], [1, 2]]).pdf([1, 1]).round(4)
    np.float64(0.0658)
    """

    def __call__(self, mean=None, cov=1, allow_singular=False, seed=None):
        return _FrozenNormal(mean, cov, allow_singular, seed)

    def pdf(self, x, mean=None, cov=1, allow_singular=False):
        """The density at points whose coordinates are along the last axis."""
        return self(mean, cov, allow_singular).pdf(x)

    def logpdf(self, x, mean=None, cov=1, allow_singular=False):
        """The logarithm of `pdf`."""
        return self(mean, cov, allow_singular).logpdf(x)

    def rvs(self, mean=None, cov=1, size=1, random_state=None):
        """Random points."""
        return generator_for(random_state).multivariate_normal(*_normal_parameters(mean, cov), size).squeeze()[()]

    def entropy(self, mean=None, cov=1):
        """The expected value of minus `logpdf`."""
        return self(mean, cov, True).entropy()


multivariate_normal = _MultivariateNormal()


class gaussian_kde:
    """A density that is the mean of normal ones, one around each column of `dataset`. A call evaluates it.

    Their covariance is that of the data times the square of `factor`. `bw_method` is `'scott'`, `'silverman'`, the
    factor itself, or a function that gives it from this object.

    >>> from scipy.stats import gaussian_kde; gaussian_kde([1, 2, 2, 5])([2, 4]).round(4)
    array([0.2144, 0.11  ])
    """

    def __init__(self, dataset, bw_method=None, weights=None):
        self.dataset = np.atleast_2d(dataset)
        self.d, self.n = self.dataset.shape
        if self.n < max(self.d, 2):
            raise ValueError("the dataset needs several points, as columns, and no fewer than it has dimensions")
        weights = np.ones(self.n) if weights is None else np.asarray(weights, float)
        if weights.shape != (self.n,):
            raise ValueError("there must be one weight for each point")
        if not np.isfinite(self.dataset).all():
            raise ValueError("the dataset must be finite")
        self.weights = weights / weights.sum()
        self.neff = 1 / (self.weights @ self.weights)
        self.set_bandwidth(bw_method)

    def scotts_factor(self):
        """The factor by Scott's rule."""
        return self.neff ** (-1 / (self.d + 4))

    def silverman_factor(self):
        """The factor by Silverman's rule."""
        return (self.neff * (self.d + 2) / 4) ** (-1 / (self.d + 4))

    def covariance_factor(self):
        """The factor by the rule in use."""
        return self.scotts_factor()

    def set_bandwidth(self, bw_method=None):
        """Chooses the factor anew."""
        if isinstance(bw_method, str):
            rules = {"scott": self.scotts_factor, "silverman": self.silverman_factor}
            self.covariance_factor = choose("bw_method", bw_method, rules)
        elif bw_method is not None:
            self.covariance_factor = lambda: bw_method(self) if callable(bw_method) else bw_method
        self.factor = self.covariance_factor()
        self.covariance = np.atleast_2d(np.cov(self.dataset, aweights=self.weights)) * self.factor**2
        root = np.linalg.cholesky(self.covariance)
        self._whitener = np.linalg.inv(root).T
        self.inv_cov = self._whitener @ self._whitener.T
        self._log_peak = -self.d * _LOG_TAU / 2 - np.log(root.diagonal()).sum()

    def _over_kernels(self, points, combine):
        """`combine` gets the exponents with a row for each point, for as many points at a time as stay in the cache."""
        points = np.atleast_2d(points)
        if points.shape == (1, self.d):
            points = points.T
        if len(points) != self.d:
            raise ValueError(f"the points have {len(points)} dimensions, and the dataset has {self.d}")
        points, centres = [(each.T - self.dataset[:, 0]) @ self._whitener for each in (points, self.dataset)]
        step = max(2**18 // self.n, 32)
        blocks = [points[start : start + step] for start in range(0, max(len(points), 1), step)]
        return np.concatenate([combine(cdist(block, centres, "sqeuclidean") * -0.5) for block in blocks])

    def evaluate(self, points):
        """The density at each column of `points`."""
        return self._over_kernels(points, lambda exponents: np.exp(exponents) @ self.weights) * np.exp(self._log_peak)

    def __call__(self, points):
        return self.evaluate(points)

    def pdf(self, x):
        """The density at each column of `x`."""
        return self.evaluate(x)

    def logpdf(self, x):
        """The logarithm of the density, which does not underflow."""
        return self._over_kernels(x, lambda exponents: logsumexp(exponents, 1, self.weights)) + self._log_peak

    def integrate_box_1d(self, low, high):
        """The probability between two points, for data in one dimension."""
        if self.d != 1:
            raise ValueError("integrate_box_1d needs data in one dimension")
        low, high = [(end - self.dataset[0]) * self._whitener[0, 0] for end in (low, high)]
        return self.weights @ np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))

    def resample(self, size=None, seed=None):
        """Random points, as columns."""
        size, generator = int(self.neff) if size is None else size, generator_for(seed)
        offsets = generator.multivariate_normal(np.zeros(self.d), self.covariance, size).T
        return self.dataset[:, generator.choice(self.n, size, p=self.weights)] + offsets
