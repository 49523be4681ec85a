"""Integrals of functions, by adaptive Gauss-Kronrod rules with extrapolation (Piessens et al., "QUADPACK", 1983)."""
import heapq
import math

from scipy._support import EPSILON, constant

_ROUNDING = "Rounding, or a point where the function is very rough, keeps the error above the tolerance."
# A rule has the centre's weights, Kronrod's and any of Gauss's, and then the nodes with theirs. Each stands for two.
RULE_21 = (0.1494455540029169, 0.0), (
    (0.9739065285171717, 0.032558162307964725, 0.06667134430868814),
    (0.8650633666889845, 0.07503967481091996, 0.1494513491505806),
    (0.6794095682990244, 0.10938715880229764, 0.21908636251598204),
    (0.4333953941292472, 0.13470921731147334, 0.26926671930999635),
    (0.14887433898163122, 0.14773910490133849, 0.29552422471475287),
    (0.9956571630258081, 0.011694638867371874, 0.0),
    (0.9301574913557082, 0.054755896574351995, 0.0),
    (0.7808177265864169, 0.0931254545836976, 0.0),
    (0.5627571346686047, 0.12349197626206584, 0.0),
    (0.2943928627014602, 0.14277593857706009, 0.0),
)
# For infinite ranges, whose mapping leaves a function less smooth.
RULE_15 = (0.20948214108472782, 0.4179591836734694), (
    (0.9914553711208126, 0.022935322010529224, 0.0),
    (0.9491079123427585, 0.06309209262997856, 0.1294849661688697),
    (0.8648644233597691, 0.10479001032225019, 0.0),
    (0.7415311855993945, 0.14065325971552592, 0.27970539148927664),
    (0.5860872354676911, 0.1690047266392679, 0.0),
    (0.4058451513773972, 0.19035057806478542, 0.3818300505051189),
    (0.20778495500789848, 0.20443294007529889, 0.0),
)


def estimate_piece(function, rule, a, b):
    """The integral, its error, the integral of the magnitude, and whether the rule has resolved nothing."""
    centre, half = (a + b) / 2, (b - a) / 2
    middle = float(function(centre))
    (centre_weight, coarse_weight), nodes = rule
    fine, coarse, heights = centre_weight * middle, coarse_weight * middle, []
    for node, weight, coarse_weight in nodes:
        left, right = float(function(centre - half * node)), float(function(centre + half * node))
        fine += weight * (left + right)
        coarse += coarse_weight * (left + right)
        heights.append((weight, left, right))
    mean = fine / 2
    mass, spread = centre_weight * abs(middle), centre_weight * abs(middle - mean)
    for weight, left, right in heights:
        mass += weight * (abs(left) + abs(right))
        spread += weight * (abs(left - mean) + abs(right - mean))
    error, mass, spread = constant((abs((fine - coarse) * half), mass * half, spread * half))
    if spread > 0:
        error = spread * min(1.0, 200 * error / spread) ** 1.5
    return fine * half, max(error, 50 * EPSILON * mass), mass, error == spread > 0


class _Limit:
    """The limit of a sequence of sums, by Wynn's epsilon algorithm (1956). It keeps the best so far."""

    def __init__(self):
        self.diagonals, self.guesses = [[], []], []
        self.value, self.error, self.idle_turns = 0.0, math.inf, 0

    def add(self, total):
        older, old = self.diagonals
        new = [total]
        guess, least = total, math.inf
        for at in range(min(len(old), 48)):
            change = new[at] - old[at]
            if abs(change) <= EPSILON * abs(new[at]):
                if at % 2 == 0 and at < len(older) and abs(old[at] - older[at]) <= EPSILON * abs(new[at]):
                    guess = new[at]
                    self.guesses += [guess] * 3
                break
            new.append((old[at - 1] if at else 0.0) + 1 / change)
            if at % 2:
                doubt = abs(new[-1] - new[-3]) + abs(new[-3] - old[at - 1]) + abs(old[at - 1] - older[at - 1])
                guess, least = (new[-1], doubt) if doubt <= least else (guess, least)
        self.diagonals = [old, new]
        self.idle_turns += 1
        if len(self.guesses) >= 3:
            error = constant(max(sum([abs(guess - other) for other in self.guesses[-3:]]), 5 * EPSILON * abs(guess)))
            if error < self.error:
                self.value, self.error, self.idle_turns = guess, error, 0
        if older:
            self.guesses.append(guess)


class _Partition:
    """The pieces of the range, in two heaps by error: those that have been halved `depth` times, and the wider."""

    def __init__(self, function, rule, edges):
        self.function, self.rule = function, rule
        self.wide, self.narrow, self.depth = [], [], 1
        self.total = self.error = self.wide_error = 0.0
        self.count = 0
        estimates = [self.add(a, b, 0) for a, b in zip(edges, edges[1:])]
        self.mass = sum([estimate[2] for estimate in estimates])
        self.is_unresolved = any([estimate[3] for estimate in estimates])

    def add(self, a, b, level):
        value, error, _, _ = estimate = estimate_piece(self.function, self.rule, a, b)
        self.total += value
        self.error += error
        self.wide_error += error if level < self.depth else 0.0
        self.count += 1
        heapq.heappush(self.wide if level < self.depth else self.narrow, (-error, self.count, a, b, level, value))
        return estimate

    def halve_worst(self):
        """Says whether that was in vain, as when rounding has the last word; or None if the piece is too narrow."""
        lost, _, a, b, level, value = self.wide[0]
        if b - a <= 200 * EPSILON * max(abs(a), abs(b)) or b - a < 1e-290:
            return None
        heapq.heappop(self.wide)
        self.total, self.error, self.wide_error = self.total - value, self.error + lost, self.wide_error + lost
        left, right = self.add(a, (a + b) / 2, level + 1), self.add((a + b) / 2, b, level + 1)
        is_same = abs(left[0] + right[0] - value) <= 1e-5 * abs(value) and left[1] + right[1] >= -0.99 * lost
        return is_same and not (left[3] or right[3])

    def deepen(self):
        self.wide += self.narrow
        heapq.heapify(self.wide)
        self.narrow, self.depth = [], self.depth + 1
        # Running sums would keep the rounding of a huge early estimate.
        self.total = sum([piece[5] for piece in self.wide])
        self.error = self.wide_error = -sum([piece[0] for piece in self.wide])


def adaptive_integral(function, rule, edges, epsabs, epsrel, most_pieces):
    """The integral, its error, the count of estimates, and what went wrong, if anything."""
    pieces, limit = _Partition(function, rule, edges), None
    trouble, futile = None, 0
    while True:
        tolerance = max(epsabs, epsrel * abs(pieces.total))
        if pieces.error <= tolerance and not (pieces.is_unresolved and limit is None):
            return pieces.total, pieces.error, pieces.count, None
        if limit is None:
            if tolerance < pieces.error <= 100 * EPSILON * pieces.mass < math.inf:
                return pieces.total, pieces.error, pieces.count, _ROUNDING
            limit = _Limit()
            limit.add(pieces.total)
        if not math.isfinite(pieces.total):
            return pieces.total, abs(constant(pieces.total)), pieces.count, "The function is not finite."
        if len(pieces.wide) + len(pieces.narrow) >= most_pieces:
            trouble = f"The tolerance was not reached with {most_pieces} pieces; raise `limit`, or give `points`."
            break
        is_worst_narrow = not pieces.wide or pieces.narrow and pieces.narrow[0] < pieces.wide[0]
        if is_worst_narrow and (pieces.wide_error <= tolerance or not pieces.wide):
            pieces.deepen()
            limit.add(pieces.total)
            if limit.error <= max(epsabs, epsrel * abs(limit.value)):
                break
            if limit.idle_turns > 5 and limit.error < 1e-3 * pieces.error:
                trouble = "Rounding keeps the extrapolation from the tolerance."
                break
            continue
        is_futile = pieces.halve_worst()
        futile += bool(is_futile)
        if is_futile is None or futile >= 10:
            trouble = _ROUNDING
            break
    if limit.error * abs(pieces.total) > pieces.error * abs(limit.value) and trouble or limit.error == math.inf:
        return pieces.total, pieces.error, pieces.count, trouble
    # Extrapolation also finds a limit for sums that run away from it.
    is_cancelled = max(abs(limit.value), abs(pieces.total)) <= 0.01 * pieces.mass
    is_like_sum = pieces.total != 0 and 0.01 <= limit.value / pieces.total <= 100 and pieces.error <= abs(pieces.total)
    if not (is_cancelled or is_like_sum):
        trouble = "The integral seems to diverge, or to converge slowly."
    return limit.value, limit.error, pieces.count, trouble
