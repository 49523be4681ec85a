//! Samplers of counts. Their parameters are finite and in range.

use super::Stream;

/// The chances of 0, 1, 2 and so on successes, as far as they have been needed.
pub(super) type Chances = smallvec::SmallVec<[f64; 32]>;

/// What Stirling's formula leaves out of `ln Γ(x)`.
fn stirling_rest(x: f64) -> f64 {
    let square = x * x;
    (1.0 / 12.0 - (1.0 / 360.0 - (1.0 / 1260.0 - 1.0 / 1680.0 / square) / square) / square) / x
}

/// BTPE's test of whether `height` is below the chance of `count` successes, as a share of that of `mode`.
fn is_under_binomial(n: f64, p: f64, mode: f64, count: f64, height: f64) -> bool {
    let q = 1.0 - p;
    let variance = n * p * q;
    let distance = (count - mode).abs();
    if distance <= 20.0 || distance >= variance / 2.0 - 1.0 {
        let between = (1..=distance as u64).map(|step| mode.min(count) + step as f64);
        let ratio: f64 = between.map(|successes| p / q * ((n + 1.0) / successes - 1.0)).product();
        return height <= if count < mode { ratio.recip() } else { ratio };
    }
    let log_height = height.ln();
    let normal = -distance * distance / (2.0 * variance);
    let slack = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5);
    if (log_height - normal).abs() > slack {
        return log_height < normal;
    }
    let wins = count + 1.0;
    let losses = n - count + 1.0;
    let losses_at_mode = n - mode + 1.0;
    // The paper adds all four rests, where two should be subtracted. The error is slight, and the stream has it.
    let rests: f64 = [mode + 1.0, losses_at_mode, wins, losses].map(stirling_rest).iter().sum();
    let log_ratio = (mode + 0.5) * ((mode + 1.0) / wins).ln()
        + (n - mode + 0.5) * (losses_at_mode / losses).ln()
        + (count - mode) * (losses * p / (wins * q)).ln();
    log_height <= log_ratio + rests
}

impl Stream {
    /// `ln(1 - p)`. The legacy stream has the rounding of `1 - p` in it, which is followed unless it leaves nothing
    /// of `p`.
    fn log_of_failure(&self, p: f64) -> f64 {
        if self.is_legacy() && 1.0 - p < 1.0 { (1.0 - p).ln() } else { (-p).ln_1p() }
    }

    pub(super) fn geometric(&mut self, p: f64) -> i64 {
        // Both are the logarithm of a uniform number. Which one is drawn is part of NumPy's stream.
        let log_of_unit = if p >= 1.0 / 3.0 { (-self.unit()).ln_1p() } else { -self.exponential() };
        let trials = log_of_unit / self.log_of_failure(p);
        (trials.ceil() as i64).max(1)
    }

    pub(super) fn poisson(&mut self, mean: f64) -> i64 {
        if mean >= 10.0 {
            return self.large_poisson(mean);
        }
        if mean == 0.0 {
            return 0;
        }
        let limit = (-mean).exp();
        let mut product = self.unit();
        let mut count = 0;
        while product > limit {
            product *= self.unit();
            count += 1;
        }
        count
    }

    /// Hörmann's transformed rejection with a squeeze (PTRS).
    fn large_poisson(&mut self, mean: f64) -> i64 {
        let b = 0.931 + 2.53 * mean.sqrt();
        let a = -0.059 + 0.02483 * b;
        let squeeze = 0.9277 - 3.6224 / (b - 2.0);
        loop {
            let u = self.unit() - 0.5;
            let v = self.unit();
            let margin = 0.5 - u.abs();
            let k = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            if margin >= 0.07 && v <= squeeze {
                return k as i64;
            }
            if k < 0.0 || (margin < 0.013 && v > margin) {
                continue;
            }
            let height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
            if height.ln() <= k * mean.ln() - mean - libm::lgamma(k + 1.0) {
                return k as i64;
            }
        }
    }

    /// `chances` starts empty, and keeps what a later draw with the same parameters can use.
    pub(super) fn binomial(&mut self, n: f64, p: f64, chances: &mut Chances) -> i64 {
        if (n == 0.0 || p == 0.0) && !self.is_legacy() {
            return 0;
        }
        let rarer = p.min(1.0 - p);
        let count =
            if n * rarer <= 30.0 { self.small_binomial(n, rarer, chances) } else { self.large_binomial(n, rarer) };
        if p <= 0.5 { count as i64 } else { n as i64 - count as i64 }
    }

    /// Shares `trials` out among the outcomes, one after another. The last takes whatever chance is left.
    pub fn multinomial(&mut self, mut trials: i64, chances: &[f64], counts: &mut [i64]) {
        counts.fill(0);
        let Some((last, others)) = counts.split_last_mut() else { return };
        let mut rest = 1.0;
        for (count, &chance) in others.iter_mut().zip(chances) {
            if trials > 0 && chance > 0.0 {
                let chance_among_rest = if chance < rest { chance / rest } else { 1.0 };
                *count = self.binomial(trials as f64, chance_among_rest, &mut Chances::new()).min(trials);
                trials -= *count;
                rest -= chance;
            }
        }
        *last = trials;
    }

    /// Inversion. A search that rounding carries far past the mean starts again.
    fn small_binomial(&mut self, n: f64, p: f64, chances: &mut Chances) -> f64 {
        let q = 1.0 - p;
        if chances.is_empty() {
            chances.push((n * self.log_of_failure(p)).exp());
        }
        loop {
            let mut u = self.unit();
            for count in 0.. {
                if count == chances.len() {
                    let successes = count as f64;
                    if successes > n.min(n * p + 10.0 * (n * p * q + 1.0).sqrt()) {
                        break;
                    }
                    chances.push((n - successes + 1.0) * p * chances[count - 1] / (successes * q));
                }
                if u <= chances[count] {
                    return count as f64;
                }
                u -= chances[count];
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two exponential tails.
    fn large_binomial(&mut self, n: f64, p: f64) -> f64 {
        let q = 1.0 - p;
        let peak = n * p + p;
        let mode = peak.floor();
        let radius = (2.195 * (n * p * q).sqrt() - 4.6 * q).floor() + 0.5;
        let middle = mode + 0.5;
        let lift = 0.134 + 20.5 / (15.3 + mode);
        let left = middle - radius;
        let right = middle + radius;
        let rate = |slope: f64| slope * (1.0 + slope / 2.0);
        let left_rate = rate((peak - left) / (peak - left * p));
        let right_rate = rate((right - peak) / (right * q));
        let body = radius * (1.0 + 2.0 * lift);
        let with_left_tail = body + lift / left_rate;
        let whole = with_left_tail + lift / right_rate;
        loop {
            let u = self.unit() * whole;
            let v = self.unit();
            // The triangle lies wholly under the distribution.
            if u <= radius {
                return (middle - radius * v + u).floor();
            }
            let (x, height) = if u <= body {
                let x = left + (u - radius) / lift;
                (x, v * lift + 1.0 - (middle - x).abs() / radius)
            } else if u <= with_left_tail {
                (left + v.ln() / left_rate, v * (u - body) * left_rate)
            } else {
                (right - v.ln() / right_rate, v * (u - with_left_tail) * right_rate)
            };
            let count = x.floor();
            if (0.0..=n).contains(&count) && is_under_binomial(n, p, mode, count, height) {
                return count;
            }
        }
    }
}
