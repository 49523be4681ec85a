//! Samplers of the less common distributions. Each rejection loop also ends for parameters that are NaN or infinite.

use std::f64::consts::{E, PI, TAU};

use super::Stream;

/// Beyond this mean, a Poisson count would not fit in `int64`.
const LARGEST_MEAN: f64 = 9e18;

impl Stream {
    pub(super) fn chi_square(&mut self, freedom: f64) -> f64 {
        2.0 * self.gamma(freedom / 2.0)
    }

    /// A shifted normal number supplies the noncentrality if there is a degree of freedom to spare for it. Otherwise
    /// this is a Poisson mixture of central ones.
    pub(super) fn noncentral_chi_square(&mut self, freedom: f64, noncentrality: f64) -> f64 {
        if noncentrality == 0.0 {
            self.chi_square(freedom)
        } else if freedom > 1.0 {
            self.chi_square(freedom - 1.0) + (self.normal() + noncentrality.sqrt()).powi(2)
        } else if noncentrality < LARGEST_MEAN {
            let extra = self.poisson(noncentrality / 2.0);
            self.chi_square(freedom + 2.0 * extra as f64)
        } else {
            noncentrality + 2.0 * noncentrality.sqrt() * self.normal()
        }
    }

    pub(super) fn fisher(&mut self, above: f64, below: f64, noncentrality: f64) -> f64 {
        self.noncentral_chi_square(above, noncentrality) * below / (self.chi_square(below) * above)
    }

    /// A Poisson count whose mean is a gamma number.
    pub(super) fn negative_binomial(&mut self, successes: f64, p: f64) -> i64 {
        let mean = (1.0 - p) / p * self.gamma(successes);
        self.poisson(mean.min(LARGEST_MEAN))
    }

    /// Michael, Schucany and Haas's choice between two roots, whose product is the square of the mean.
    pub(super) fn wald(&mut self, mean: f64, scale: f64) -> f64 {
        let half = mean * self.normal().powi(2) / (2.0 * scale);
        // The larger root has no cancellation.
        let stretch = 1.0 + half + (half * (half + 2.0)).sqrt();
        if self.unit() <= 1.0 / (1.0 + stretch.recip()) { mean / stretch } else { mean * stretch }
    }

    /// An angle from `-π` to `π`.
    pub(super) fn von_mises(&mut self, centre: f64, concentration: f64) -> f64 {
        let deviation = match concentration {
            _ if concentration.is_nan() => concentration,
            ..1e-8 => return PI * (2.0 * self.unit() - 1.0),
            1e6.. => self.normal() / concentration.sqrt(),
            _ => self.central_von_mises(concentration),
        };
        (centre + deviation + PI).rem_euclid(TAU) - PI
    }

    /// Best and Fisher's rejection from a wrapped Cauchy distribution.
    fn central_von_mises(&mut self, concentration: f64) -> f64 {
        // This is the paper's `r`, in a form that keeps its digits for a small concentration.
        let half_inverse = 0.5 / concentration;
        let r = half_inverse + half_inverse.hypot(1.0);
        loop {
            let z = (PI * self.unit()).cos();
            let cosine = (1.0 + r * z) / (r + z);
            let c = concentration * (r - cosine);
            let u = self.unit();
            if c * (2.0 - c) >= u || (c / u).ln() + 1.0 >= c {
                let angle = cosine.clamp(-1.0, 1.0).acos();
                return if self.unit() < 0.5 { -angle } else { angle };
            }
        }
    }

    /// Devroye's rejection from a Pareto distribution, which is cut off where `int64` ends.
    pub(super) fn zipf(&mut self, a: f64) -> i64 {
        let excess = a - 1.0;
        let b = excess.exp2();
        if b.is_infinite() {
            return 1;
        }
        let least = (i64::MAX as f64).powf(-excess);
        loop {
            let u = 1.0 - self.unit() * (1.0 - least);
            let v = self.unit();
            let x = u.powf(-1.0 / excess).floor().max(1.0);
            let t_less_one = (excess * x.recip().ln_1p()).exp_m1();
            if v * x * t_less_one / (b - 1.0) <= (t_less_one + 1.0) / b {
                return x as i64;
            }
        }
    }

    /// Kemp's method: a geometric count whose ratio is itself random.
    pub(super) fn logarithmic(&mut self, p: f64) -> i64 {
        let v = self.positive_unit();
        if v >= p {
            return 1;
        }
        let ratio = -((-p).ln_1p() * self.unit()).exp_m1();
        (1.0 + v.ln() / ratio.ln()) as i64
    }

    /// How many good items a sample without replacement has.
    pub(super) fn hypergeometric(&mut self, good: f64, bad: f64, sample: f64) -> i64 {
        let smaller_sample = sample.min(good + bad - sample);
        let rarer = self.rarer_in_sample(good.min(bad), good.max(bad), smaller_sample);
        let good_in_smaller = if good <= bad { rarer } else { smaller_sample - rarer };
        (if smaller_sample == sample { good_in_smaller } else { good - good_in_smaller }) as i64
    }

    /// Stadlober's ratio of uniforms, for a sample of at most half the items.
    fn rarer_in_sample(&mut self, rare: f64, common: f64, sample: f64) -> f64 {
        let most = rare.min(sample);
        if most == 0.0 {
            return 0.0;
        }
        let total = rare + common;
        let mean = sample * rare / total;
        let variance = mean * common / total * (total - sample) / (total - 1.0);
        let width = (8.0 / E * (variance + 0.5)).sqrt() + 3.0 - (12.0 / E).sqrt();
        let log_weight = |count: f64| -> f64 {
            let cells = [count, rare - count, sample - count, common - sample + count];
            cells.iter().map(|cell| -libm::lgamma(cell + 1.0)).sum()
        };
        let at_mode = log_weight(((sample + 1.0) * (rare + 1.0) / (total + 2.0)).floor());
        loop {
            let u = self.positive_unit();
            let count = (mean + 0.5 + width * (self.unit() - 0.5) / u).floor();
            if (0.0..=most).contains(&count) && 2.0 * u.ln() <= log_weight(count) - at_mode {
                return count;
            }
        }
    }
}
