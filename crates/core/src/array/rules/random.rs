//! The rule of random draws.

use super::broadcast_shapes;
use crate::array::{Dims, show_shape};
use crate::budget::{Result, ensure};

/// The shape of a draw: `size`, to which the parameters must broadcast, or else their common shape.
pub fn drawn_shape<'a>(
    parameters: impl Iterator<Item = &'a [usize]> + Clone,
    size: Option<&'a [usize]>,
) -> Result<Dims> {
    let shape = broadcast_shapes(parameters.chain(size))?;
    if let Some(size) = size {
        ensure!(
            *shape == *size,
            Value,
            "the parameters need shape {}, but size is {}",
            show_shape(&shape),
            show_shape(size)
        );
    }
    Ok(shape)
}
