//! `numpy` and its submodules, as far as they are native. Compositions are in `stdlib/numpy/`.

mod arguments;
mod buffers;
mod constants;
mod creation;
mod device;
mod distributions;
mod dtype;
mod einsum;
mod elementwise;
mod fft;
mod files;
mod indexing;
mod joining;
mod least_squares;
mod linalg;
mod manipulation;
mod ndarray;
mod norm;
mod padding;
mod printing;
mod products;
mod random;
mod read_csv;
mod rearranging;
mod reductions;
mod sorting;
mod spatial;
mod statistics;
mod tables;
mod times;
mod triangles;
mod ufunc;
mod widened;

pub use random::TYPES as RANDOM_TYPES;
pub use ufunc::call_ufunc;
#[cfg(feature = "jit")]
pub use {distributions::FLOAT_DRAWS, random::INTEGER_DRAWS};

use crate::runtime::Builtin;

pub static TABLES: &[&[Builtin]] = &[
    &buffers::BUILTINS,
    &constants::BUILTINS,
    &creation::BUILTINS,
    &device::BUILTINS,
    &distributions::BUILTINS,
    &dtype::BUILTINS,
    &einsum::BUILTINS,
    &elementwise::BUILTINS,
    &fft::BUILTINS,
    &indexing::BUILTINS,
    &joining::BUILTINS,
    &least_squares::BUILTINS,
    &linalg::BUILTINS,
    &files::BUILTINS,
    &manipulation::BUILTINS,
    &ndarray::BUILTINS,
    &norm::BUILTINS,
    &padding::BUILTINS,
    &printing::BUILTINS,
    &products::BUILTINS,
    &random::BUILTINS,
    &read_csv::BUILTINS,
    &rearranging::BUILTINS,
    &reductions::BUILTINS,
    &sorting::BUILTINS,
    &spatial::BUILTINS,
    &statistics::BUILTINS,
    &tables::BUILTINS,
    &times::BUILTINS,
    &triangles::BUILTINS,
    &widened::BUILTINS,
    &ufunc::BUILTINS,
];

/// What nearly every file of NumPy's functions needs.
mod prelude {
    pub(crate) use super::arguments::*;
    pub(crate) use crate::array::{Array, Casting, DType, Dims, Kind, Layout, Order, Role, Scalar, rules, show_shape};
    pub(crate) use crate::library::prelude::*;
    pub(crate) use crate::ops::array::{self as np, Device, Operand, Ufunc, ufuncs};
}
