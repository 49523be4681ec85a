//! The rule of the discrete Fourier transform along one axis.

use crate::array::{DType, Layout, Order};
use crate::budget::{Result, ensure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    Forward,
    Inverse,
    /// From real samples to the frequencies that are not negative.
    RealForward,
    /// From those frequencies back to real samples.
    RealInverse,
}

impl Transform {
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Inverse | Self::RealInverse)
    }

    /// How many elements a transform of `points` samples reads, and how many it writes.
    pub fn lengths(self, points: usize) -> [usize; 2] {
        match self {
            Self::Forward | Self::Inverse => [points, points],
            Self::RealForward => [points, points / 2 + 1],
            Self::RealInverse => [points / 2 + 1, points],
        }
    }
}

/// The layout of the result. The input's axis is cut, or padded with zeros, to fit `points`.
pub fn transformed_layout(transform: Transform, input: &Layout, axis: usize, points: usize) -> Result<Layout> {
    ensure!(points > 0, Value, "a Fourier transform needs at least one point");
    ensure!(
        transform != Transform::RealForward || !input.dtype.is_complex(),
        Type,
        "a real Fourier transform cannot take {}; use fft",
        input.dtype
    );
    let inexact = if input.dtype.is_inexact() { input.dtype } else { DType::F64 };
    let dtype = if transform == Transform::RealInverse { inexact.real() } else { inexact.promote(DType::C64) };
    let mut shape = input.shape.clone();
    shape[axis] = transform.lengths(points)[1];
    Layout::dense(dtype, &shape, input.axis_order(Order::Keep).into_iter())
}
