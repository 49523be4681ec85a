//! Plane rotations.

use super::field::{Field, SAFE_SQUARES, normalize};

/// The unitary matrix `[[cos, sin], [-conj(sin), cos]]`.
#[derive(Clone, Copy)]
pub struct Rotation<T> {
    pub cos: f64,
    pub sin: T,
}

impl<T: Field> Rotation<T> {
    pub fn new(cos: f64, sin: T) -> Self {
        Self { cos, sin }
    }

    /// The rotation that takes `[kept, cleared]` to `[image, 0]`, and that image.
    ///
    /// The image has the sign of `kept`. That is LAPACK's choice, on which the signs of NumPy's vectors depend.
    #[inline(always)]
    pub fn clearing(kept: T, cleared: T) -> (Self, T) {
        if cleared.is_zero() {
            return (Self::new(1.0, T::default()), kept);
        }
        let squares = kept.square() + cleared.square();
        if SAFE_SQUARES.contains(&squares) {
            return Self::with_length(kept, cleared, squares.sqrt());
        }
        Self::clearing_extremes(kept, cleared)
    }

    #[cold]
    fn clearing_extremes(kept: T, cleared: T) -> (Self, T) {
        let mut pair = [kept, cleared];
        let size = normalize(&mut pair);
        let [kept, cleared] = pair;
        let (rotation, image) = Self::with_length(kept, cleared, (kept.square() + cleared.square()).sqrt());
        (rotation, image.scaled(size))
    }

    #[inline(always)]
    fn with_length(kept: T, cleared: T, length: f64) -> (Self, T) {
        let phase = if kept.is_zero() { cleared.phase() } else { kept.phase() };
        let sin = phase.times(cleared.conjugate()).divided(length);
        (Self::new(kept.magnitude() / length, sin), phase.scaled(length))
    }

    #[inline(always)]
    pub fn conj(self) -> Self {
        Self::new(self.cos, self.sin.conjugate())
    }

    #[inline(always)]
    pub fn apply(self, x: T, y: T) -> [T; 2] {
        [x.scaled(self.cos) + self.sin * y, y.scaled(self.cos) - self.sin.conjugate() * x]
    }

    #[inline(always)]
    pub fn apply_to_each(self, xs: &mut [T], ys: &mut [T]) {
        xs.iter_mut().zip(ys).for_each(|(x, y)| [*x, *y] = self.apply(*x, *y));
    }
}

impl Rotation<f64> {
    pub fn cast<T: Field>(self) -> Rotation<T> {
        Rotation::new(self.cos, T::of(self.sin))
    }
}
