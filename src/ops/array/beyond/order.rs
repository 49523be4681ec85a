//! The kernels of sorting and searching, for any dtype.

use super::super::{Operand, apply, cast, take};
use super::{convert, stored_view};
use crate::array::{Array, Order};
use crate::budget::ensure;
use crate::kernels::sort::{self, Extent};
use crate::kernels::text::{self, Factors};
use crate::kernels::ufuncs;
use crate::runtime::{Result, Vm};

/// NaT is the least count. One less, it wraps around and comes last.
fn shifted(vm: &Vm, counts: Array, by: i64) -> Result<Array> {
    apply(vm, &ufuncs::ADD, &[Operand::Array(counts), by.into()])?.into_array(vm)
}

/// Plain numbers that are in the order of the elements. NaT comes last, or else first.
#[inline]
pub fn order_keys(vm: &Vm, array: &Array, nat_is_last: bool) -> Result<Array> {
    match array.dtype() {
        dtype if dtype.is_number() => cast(vm, array, dtype.native()),
        dtype if dtype.is_text() => Ok(text::ranks(array)?.codes),
        _ if nat_is_last => shifted(vm, stored_view(array)?, -1),
        _ => stored_view(array),
    }
}

/// As [`sort::values`].
#[inline]
pub fn sorted(vm: &Vm, rows: &Array, extent: Extent, stable: bool) -> Result<Array> {
    let sort = |keys: &Array| sort::values(keys, extent, stable);
    match rows.dtype() {
        dtype if dtype.is_plain() => Ok(sort(rows)?),
        dtype if dtype.is_text() => {
            let Factors { distinct, codes } = text::ranks(rows)?;
            take(vm, &distinct, 0, &sort(&codes)?)
        }
        dtype if dtype.is_time() => Ok(shifted(vm, sort(&order_keys(vm, rows, true)?)?, 1)?.relabelled(dtype)?),
        dtype => cast(vm, &sort(&order_keys(vm, rows, true)?)?, dtype),
    }
}

/// As [`sort::search`], in the common dtype.
#[inline]
pub fn search(vm: &Vm, sorted: &Array, values: &Array, after_ties: bool) -> Result<Array> {
    let dtype = sorted.dtype().common_with(values.dtype())?;
    ensure!(
        dtype.is_text() || super::are_comparable(sorted.dtype(), values.dtype()),
        Type,
        "{} cannot be sought among {}",
        values.dtype(),
        sorted.dtype()
    );
    if dtype.is_plain() {
        return Ok(sort::search(sorted, values, dtype, after_ties)?);
    }
    // Texts of any widths can be compared as they are.
    let in_common = |array: &Array| match array.dtype() {
        own if own == dtype || own.is_text() => Ok(array.clone()),
        _ => convert(vm, array, dtype, Order::C),
    };
    let (sorted, values) = (&in_common(sorted)?, &in_common(values)?);
    Ok(if dtype.is_text() {
        text::search(sorted, values, after_ties)
    } else {
        sort::search(sorted, values, dtype, after_ties)
    }?)
}
