"""Differential evolution (Storn and Price, 1997), with Lampinen's rule for constraints (2002)."""
import numpy as np
from numpy import _gradient
from scipy import optimize
from scipy._support import as_number, choose, refuse, with_args
from scipy.optimize import OptimizeResult
from scipy.optimize._support import OUT_OF_TURNS, STOPPED, SUCCEEDED, Constraints, box_of_pairs, constraint_list
from scipy.optimize._support import takes_result

# Each makes a mutant of the best member, the current one, five others and a factor.
_MUTATIONS = {
    "best1": lambda best, own, r, f: best + f * (r[0] - r[1]),
    "rand1": lambda best, own, r, f: r[0] + f * (r[1] - r[2]),
    "best2": lambda best, own, r, f: best + f * (r[0] + r[1] - r[2] - r[3]),
    "rand2": lambda best, own, r, f: r[0] + f * (r[1] + r[2] - r[3] - r[4]),
    "randtobest1": lambda best, own, r, f: r[0] + f * (best - r[0] + r[1] - r[2]),
    "currenttobest1": lambda best, own, r, f: own + f * (best - own + r[0] - r[1]),
}
_STRATEGIES = {name + cross: (mutate, cross) for name, mutate in _MUTATIONS.items() for cross in ("bin", "exp")}


def _first_members(init, count, low, high, rng):
    if not isinstance(init, str):
        members = np.clip(np.asarray(init, float), low, high)
        if members.ndim != 2 or len(members) < 5:
            raise ValueError("init must have a row for each of at least 5 members")
        return members
    shares = rng.random((count, len(low)))
    if choose("init", init, {"latinhypercube": True, "random": False}, "sobol halton"):
        shares = (rng.random(shares.shape).argsort(axis=0) + shares) / count
    return low + shares * (high - low)


def _partners(count, rng):
    """For each member, five others, which all differ if there are that many."""
    taken = np.arange(count)[:, None]
    for _ in range(min(5, count - 1)):
        picks = rng.integers(count - taken.shape[1], size=count)
        for earlier in np.sort(taken).T:
            picks += picks >= earlier
        taken = np.column_stack([taken, picks])
    return taken[:, 1 + np.arange(5) % (taken.shape[1] - 1)]


def _crossings(shape, kind, rate, rng):
    """Which elements of each member come from its mutant."""
    count, size = shape
    after_start = (np.arange(size) - rng.integers(size, size=(count, 1))) % size
    is_drawn = rng.random(shape) < rate
    if kind == "bin":
        return is_drawn | (after_start == 0)
    return after_start <= is_drawn.cumprod(axis=1).sum(axis=1, keepdims=True)


def _is_stopped(callback, state):
    try:
        return callback(state) if takes_result(callback) else callback(state.x, state.convergence)
    except StopIteration:
        return True


class _Population:
    def __init__(self, members, function, constraints):
        self.members, self.function, self.constraints = members, function, constraints
        self.nfev = 0
        self.energies, self.violations = map(np.array, zip(*map(self.judge, members)))
        self.best = int(np.lexsort([self.energies, self.violations.sum(axis=1)])[0])

    def judge(self, x):
        """The function is not asked about a point that breaks a constraint."""
        violations = () if self.constraints is None else self.constraints.violations(self.constraints.margins(x))
        if self.constraints is not None and violations.any():
            return np.inf, violations
        self.nfev += 1
        energy = as_number(self.function(x.copy()))
        return energy if energy == energy else np.inf, violations

    def is_better(self, energy, violations, at):
        return energy <= self.energies[at] and (self.constraints is None or (violations <= self.violations[at]).all())

    def offer(self, at, x):
        energy, violations = self.judge(x)
        if self.is_better(energy, violations, at):
            self.members[at], self.energies[at], self.violations[at] = x, energy, violations
            if self.is_better(energy, violations, self.best):
                self.best = at

    def state(self, turns):
        state = OptimizeResult(fun=self.energies[self.best], x=self.members[self.best].copy(), nit=turns)
        state.update(nfev=self.nfev, population=self.members, population_energies=self.energies)
        if self.constraints is not None:
            state.maxcv = state.constr_violation = self.violations[self.best].max(initial=0)
        return state


def differential_evolution(func, bounds, args=(), strategy="best1bin", maxiter=1000, popsize=15, tol=0.01,
                           mutation=(0.5, 1), recombination=0.7, rng=None, callback=None, disp=False, polish=True,
                           init="latinhypercube", atol=0, updating="immediate", workers=1, constraints=(), x0=None, *,
                           integrality=None, vectorized=False, seed=None):
    """A search of the whole of the bounds for the least `func(x, *args)`, which `minimize` then polishes.

    A seed repeats a search, but the draws are Arr's own. Members are always tried and updated one at a time.

    >>> from scipy.optimize import differential_evolution
    >>> differential_evolution(lambda x: x[0] * np.sin(x[0]), [(0, 13)], seed=1).x.round(3)
    array([11.086])
    """
    has_integers = integrality is not None and bool(np.any(integrality))
    refuse("differential_evolution", integrality=has_integers, strategy=callable(strategy))
    mutate, crossing = choose("strategy", strategy, _STRATEGIES)
    low, high = box_of_pairs(bounds, len(bounds.lb if hasattr(bounds, "lb") else bounds))
    if not np.isfinite(high - low).all() or not 0 <= np.min(mutation) <= np.max(mutation) < 2:
        raise ValueError("the bounds must be finite, and mutation from 0 to below 2")
    seed = rng if seed is None else seed
    # With no seed, it follows `np.random.seed`.
    legacy = np.random if seed is None else seed
    rng = np.random.default_rng(legacy.randint(2**31) if hasattr(legacy, "randint") else seed)
    members = _first_members(init, max(5, popsize * int((low != high).sum())), low, high, rng)
    if x0 is not None:
        members[0] = x0
        if (members[0] != np.clip(members[0], low, high)).any():
            raise ValueError("x0 lies outside the bounds")
    function = given = with_args(func, args)
    if vectorized:
        function = lambda x: given(x[:, None])
    _gradient.refuse_traced(np.asarray(function(members[0].copy())) if _gradient.depth() else 0.0, "this search")
    limits = constraint_list(constraints)
    population = _Population(members, function, Constraints(limits, members[0]) if limits else None)

    message, turn = OUT_OF_TURNS, 0
    while turn < maxiter and message == OUT_OF_TURNS:
        turn += 1
        factor = rng.uniform(np.min(mutation), np.max(mutation))
        partners, crossings = _partners(len(members), rng), _crossings(members.shape, crossing, recombination, rng)
        spares = low + rng.random(members.shape) * (high - low)
        for at in range(len(members)):
            mutant = mutate(members[population.best], members[at], members[partners[at]], factor)
            trial = np.where(crossings[at], mutant, members[at])
            population.offer(at, np.where((trial < low) | (trial > high), spares[at], trial))
        state, spread, level = population.state(turn), population.energies.std(), abs(population.energies.mean())
        state["convergence"] = tol * level / (spread + 1e-300) if np.isfinite(spread) else 0.0
        if disp:
            print(f"differential_evolution step {turn}: f(x)= {state.fun}")
        if callback is not None and _is_stopped(callback, state):
            message = STOPPED[1]
        elif spread <= atol + tol * level:
            message = SUCCEEDED

    found = population.state(turn)
    if polish and np.isfinite(found.fun):
        polished = optimize.minimize(function, found.x, bounds=list(zip(low, high)), constraints=limits,
                                     method="trust-constr" if limits else "L-BFGS-B")
        found.nfev += polished.nfev
        if polished.success and polished.fun < found.fun:
            found.update(x=polished.x, fun=polished.fun, jac=polished.get("jac"))
    if found.get("maxcv", 0) > 0:
        message = "No point was found that meets the constraints."
    return OptimizeResult(message=message, success=message == SUCCEEDED, **found)
