//! Samplers of real numbers. Each rejection loop also ends for parameters that are NaN or infinite.

use super::{Stream, ziggurat};

impl Stream {
    #[inline(always)]
    pub(super) fn normal(&mut self) -> f64 {
        if self.is_legacy() { self.polar_normal() } else { ziggurat::normal(self) }
    }

    /// Marsaglia's polar method.
    fn polar_normal(&mut self) -> f64 {
        if let Some(spare) = self.spare_normal.take() {
            return spare;
        }
        loop {
            let x = 2.0 * self.unit() - 1.0;
            let y = 2.0 * self.unit() - 1.0;
            let square = x * x + y * y;
            if square < 1.0 && square != 0.0 {
                let factor = (-2.0 * square.ln() / square).sqrt();
                self.spare_normal = Some(factor * x);
                return factor * y;
            }
        }
    }

    #[inline(always)]
    pub(super) fn exponential(&mut self) -> f64 {
        if self.is_legacy() { -(1.0 - self.unit()).ln() } else { ziggurat::exponential(self) }
    }

    pub(super) fn gamma(&mut self, shape: f64) -> f64 {
        self.gamma_from::<false>(shape)
    }

    /// Marsaglia and Tsang's method, for a shape above 1. With `IS_F32`, it is made from draws of `float32`.
    pub(super) fn gamma_from<const IS_F32: bool>(&mut self, shape: f64) -> f64 {
        if shape == 1.0 {
            return self.exponential_from::<IS_F32>();
        }
        if shape < 1.0 {
            return if shape == 0.0 { 0.0 } else { self.small_gamma::<IS_F32>(shape) };
        }
        let centre = shape - 1.0 / 3.0;
        let spread = 1.0 / (9.0 * centre).sqrt();
        loop {
            let x = if IS_F32 { ziggurat::normal_f32(self).into() } else { self.normal() };
            let root = 1.0 + spread * x;
            if root <= 0.0 {
                continue;
            }
            let cube = root * root * root;
            let u = self.unit_from::<IS_F32>();
            // The paper's squeeze accepts most draws without the logarithms.
            let is_in_squeeze = u < 1.0 - 0.0331 * (x * x) * (x * x);
            if is_in_squeeze || u.ln() < 0.5 * x * x + centre * (1.0 - cube + cube.ln()) {
                return centre * cube;
            }
        }
    }

    /// Rejection from a power law that is joined to an exponential tail.
    fn small_gamma<const IS_F32: bool>(&mut self, shape: f64) -> f64 {
        loop {
            let u = self.unit_from::<IS_F32>();
            let allowance = self.exponential_from::<IS_F32>();
            let is_in_body = u <= 1.0 - shape;
            let shift = if is_in_body { 0.0 } else { -((1.0 - u) / shape).ln() };
            let base = if is_in_body { u } else { 1.0 - shape + shape * shift };
            let x = base.powf(1.0 / shape);
            if x <= allowance + shift {
                return x;
            }
        }
    }

    fn unit_from<const IS_F32: bool>(&mut self) -> f64 {
        if IS_F32 { self.unit_f32().into() } else { self.unit() }
    }

    fn exponential_from<const IS_F32: bool>(&mut self) -> f64 {
        if IS_F32 { ziggurat::exponential_f32(self).into() } else { self.exponential() }
    }

    /// A ratio of gammas, or Jöhnk's method where those could both underflow.
    pub(super) fn beta(&mut self, a: f64, b: f64) -> f64 {
        let are_both_small = a <= 1.0 && b <= 1.0;
        if !are_both_small {
            let x = self.gamma(a);
            let y = self.gamma(b);
            return x / (x + y);
        }
        // Only 0 and 1 can come out then, and a `Generator` tosses one coin for them.
        if a.max(b) < 3e-103 && !self.is_legacy() {
            return f64::from((a + b) * self.unit() < a);
        }
        loop {
            let u = self.positive_unit();
            let v = self.positive_unit();
            let x = u.powf(1.0 / a);
            let y = v.powf(1.0 / b);
            if x + y > 1.0 {
                continue;
            }
            if x > 0.0 && y > 0.0 {
                return x / (x + y);
            }
            if a == 0.0 || b == 0.0 {
                return f64::from(b == 0.0);
            }
            // Dividing by the smaller parameter last keeps the difference from being `inf - inf`.
            let least = a.min(b);
            let log_of_y_over_x = (v.ln() * (least / b) - u.ln() * (least / a)) / least;
            return 1.0 / (1.0 + log_of_y_over_x.exp());
        }
    }

    pub(super) fn student(&mut self, freedom: f64) -> f64 {
        (freedom / 2.0).sqrt() * self.normal() / self.gamma(freedom / 2.0).sqrt()
    }

    pub(super) fn laplace(&mut self) -> f64 {
        let u = self.positive_unit();
        if u >= 0.5 { -(2.0 - u - u).ln() } else { (u + u).ln() }
    }

    pub(super) fn logistic(&mut self) -> f64 {
        let u = self.positive_unit();
        (u / (1.0 - u)).ln()
    }

    pub(super) fn triangular(&mut self, left: f64, mode: f64, right: f64) -> f64 {
        let base = right - left;
        let u = self.unit();
        if u <= (mode - left) / base {
            left + (u * ((mode - left) * base)).sqrt()
        } else {
            right - ((1.0 - u) * ((right - mode) * base)).sqrt()
        }
    }
}
