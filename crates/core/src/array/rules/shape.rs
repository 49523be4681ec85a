//! The rules of `reshape` and `concatenate`.

use crate::array::{DType, Dims, Layout, show_shape};
use crate::budget::{Result, bail, ensure, fault};

/// A shape of `size` elements. One negative entry stands for whatever is left.
pub fn infer_shape(wanted: &[isize], size: usize) -> Result<Dims> {
    let unknowns = wanted.iter().filter(|&&entry| entry < 0).count();
    ensure!(unknowns <= 1, Value, "only one dimension of a shape can be left unknown");
    let known = wanted
        .iter()
        .filter(|&&entry| entry >= 0)
        .try_fold(1usize, |product, &entry| product.checked_mul(entry as usize));
    let rest = match known {
        Some(known) if unknowns == 0 && known == size => 1,
        Some(known) if unknowns == 1 && known != 0 && size.is_multiple_of(known) => size / known,
        _ => bail!(Value, "cannot reshape an array of size {size} into shape {}", show_shape(wanted)),
    };
    Ok(wanted.iter().map(|&entry| usize::try_from(entry).unwrap_or(rest)).collect())
}

/// The layout of `parts`, of which there is at least one, joined along `axis`.
pub fn concatenated_layout(dtype: DType, parts: &[&Layout], axis: usize) -> Result<Layout> {
    let first = &parts[0].shape;
    let mut shape = first.clone();
    for (number, Layout { shape: other, .. }) in parts.iter().enumerate().skip(1) {
        let fits =
            other.len() == first.len() && (0..first.len()).all(|each| each == axis || other[each] == first[each]);
        ensure!(
            fits,
            Value,
            "cannot join shape {} (array 0) and shape {} (array {number}) along axis {axis}",
            show_shape(first),
            show_shape(other)
        );
        shape[axis] =
            shape[axis].checked_add(other[axis]).ok_or_else(|| fault!(Value, "the joined array is too big"))?;
    }
    if parts.iter().all(|part| part.is_f_contiguous()) && !parts.iter().all(|part| part.is_c_contiguous()) {
        return Layout::dense(dtype, &shape, (0..shape.len()).rev());
    }
    Layout::contiguous(dtype, &shape)
}
