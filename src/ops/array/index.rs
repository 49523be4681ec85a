//! Subscripts of arrays: which elements they name, to read or to write.

use smallvec::SmallVec;

use super::basic::{position, quick_view};
use super::convert::scalar_to_check;
use super::write::{assigned_operand, fitted};
use super::{
    Operand, Options, apply_with, assign, beyond, boxed, contiguous, copy_into, is_numeric, nonzero, scatter, to_array,
    to_element,
};
use crate::array::rules::{Index, Selection, select};
use crate::array::{Array, Casting, DType, Dims, Layout, Role, same_shape};
use crate::budget::{bail, ensure};
use crate::kernels::gather::short::{self, ValuesFor};
use crate::kernels::mask;
use crate::kernels::ufuncs::Ufunc;
use crate::ops::arithmetic::is_number;
use crate::ops::gradient::read_element;
use crate::ops::{batch, slice_bounds, try_index};
use crate::runtime::{Result, Value, Vm, types};

/// Listing one position costs about as much as copying this many elements.
const POSITION_COST: usize = 8;

/// The mask, if it is the one key and covers all of the array.
#[inline]
fn whole_mask<'a>(array: &Array, keys: &'a [Value]) -> Option<&'a Array> {
    let [Value::Array(mask)] = keys else { return None };
    (mask.dtype() == DType::Bool && mask.ndim() > 0 && same_shape(mask.shape(), array.shape())).then_some(mask)
}

/// The index array, if it is the one key. That is the commonest subscript that is no view.
#[inline]
fn lone_indices<'a>(array: &Array, keys: &'a [Value]) -> Option<&'a Array> {
    let [Value::Array(indices)] = keys else { return None };
    (indices.dtype().is_integer() && indices.dtype().is_plain() && indices.ndim() > 0 && array.ndim() > 0)
        .then_some(indices)
}

/// `array[keys]`, if the one key is a mask over all of the array, and packing both is quicker than listing positions.
fn compressed(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Option<Array>> {
    let Some(flags) = whole_mask(array, keys) else { return Ok(None) };
    let flags = contiguous(vm, flags, DType::Bool)?;
    if let Some(marked) = short::compress(array, &flags)? {
        return Ok(Some(marked));
    }
    if array.size() == 0 || !array.is_in_reach() {
        return Ok(None);
    }
    let Some(bytes) = flags.try_packed_bytes() else { return Ok(None) };
    if array.packed_size() == 0
        && (!super::gather::has_room_to_repack(array)
            || mask::count(&vm.context, &bytes)? < bytes.len() / POSITION_COST)
    {
        return Ok(None);
    }
    Ok(Some(mask::compress(&contiguous(vm, array, array.dtype())?, &flags)?))
}

struct Subscript {
    selection: Selection,
    /// Whether it names one element with integers alone, so that the result is no array.
    is_element: bool,
    /// Whether an array with no axes stood for an integer, which makes the result a copy.
    copies: bool,
}

/// The calls of `vmap` in which a key is an integer of each example's own. It is picked as an index array would be.
#[inline]
fn maps_of_integer(key: &Value) -> u32 {
    match key {
        // In an index array, the largest of these would count from the end.
        Value::Array(integer) if integer.dtype() == DType::U64 => 0,
        Value::Array(integer) if integer.ndim() == 0 && integer.dtype().is_integer() => integer.followers().maps,
        _ => 0,
    }
}

/// What [`get`] gives for a selection with index arrays.
fn picked(vm: &Vm, array: &Array, keys: &[Value], selection: &Selection) -> Result<Value> {
    let result = super::gather(vm, array, selection)?;
    let maps = keys.iter().map(maps_of_integer).fold(0, |maps, more| maps | more);
    if maps == 0 || !selection.picked_shape.is_empty() {
        return Ok(Value::Array(result));
    }
    if result.ndim() == 0 && !keys.iter().any(|key| matches!(key, Value::Ellipsis)) {
        return Ok(Operand::result(vm, result)?.into_value());
    }
    batch::lend_part(vm, maps, array, &result);
    Ok(Value::Array(result))
}

fn resolve(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Subscript> {
    let mut indices = SmallVec::<[Index; 4]>::new();
    let mut copies = false;
    for key in keys {
        match key {
            Value::Slice(slice) => indices.push(Index::Slice(slice_bounds(vm, &slice.parts)?)),
            Value::None => indices.push(Index::NewAxis),
            Value::Ellipsis => indices.push(Index::Ellipsis),
            Value::Array(integer) if maps_of_integer(key) != 0 && array.dtype().is_plain() => {
                indices.push(Index::Array(integer.clone(), None));
            }
            _ if !matches!(key, Value::True | Value::False | Value::List(_))
                && !matches!(key, Value::Array(picks) if picks.ndim() > 0)
                && let Some(index) = try_index(vm, key)? =>
            {
                copies |= matches!(key, Value::Array(integer) if !integer.is_scalar());
                indices.push(Index::Int(index));
            }
            _ => {
                let picks = index_array(vm, key)?;
                match (picks.dtype(), picks.ndim()) {
                    (DType::Bool, 0) => indices.push(Index::Flag(mask::flat_nonzero(&picks)?)),
                    (DType::Bool, _)
                        if let Some(merged) = merged_for_mask(array, &picks).filter(|_| keys.len() == 1) =>
                    {
                        let selection = select(&merged, &[Index::Array(mask::flat_nonzero(&picks)?, None)])?;
                        return Ok(Subscript { selection, is_element: false, copies });
                    }
                    (DType::Bool, _) if keys.len() == 1 && same_shape(picks.shape(), array.shape()) => {
                        let selection =
                            Selection::at_positions(array.dtype(), mask::positions(array.layout(), &picks)?);
                        return Ok(Subscript { selection, is_element: false, copies });
                    }
                    (DType::Bool, _) => {
                        for (along, &size) in nonzero(vm, &picks)?.into_iter().zip(picks.shape()) {
                            indices.push(Index::Array(along, Some(size)));
                        }
                    }
                    _ => indices.push(Index::Array(picks, None)),
                }
            }
        }
    }
    let is_element = indices.len() == array.ndim() && indices.iter().all(|index| matches!(index, Index::Int(_)));
    Ok(Subscript { selection: select(array.layout(), &indices)?, is_element, copies })
}

fn index_array(vm: &Vm, key: &Value) -> Result<Array> {
    let is_array = matches!(key, Value::Array(_));
    match to_array(vm, key, None) {
        Ok(picks) if picks.dtype().is_exact() => super::cast(vm, &picks, picks.dtype().native()),
        Ok(picks) if picks.size() == 0 && !is_array => super::cast(vm, &picks, DType::I64),
        Ok(picks) if is_array => bail!(Index, "an index array must hold integers or bool, not {}", picks.dtype()),
        Err(error) if !error.is(&types::TYPE_ERROR) && !error.is(&types::OVERFLOW_ERROR) => Err(error),
        _ => bail!(
            Index,
            "an index must be an integer, a slice, ..., None, or an array of integers or bool, not '{}'",
            key.type_name()
        ),
    }
}

/// The array with the axes that a mask covers as one, if strides allow it. One index array then does.
fn merged_for_mask(array: &Array, mask: &Array) -> Option<Layout> {
    let rest = array.shape().strip_prefix(mask.shape())?;
    array.layout().reshaped(&[mask.size()].iter().chain(rest).copied().collect::<Dims>())
}

/// `array[keys]`, where `keys` are the items of a tuple or the one key.
pub fn get(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Value> {
    match quick_view(array, keys) {
        Some(result) => Ok(Value::Array(result?)),
        None => get_any(vm, array, keys),
    }
}

#[inline(never)]
fn get_any(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Value> {
    if let Some(element) = read_element(vm, array, || position(array.layout(), keys))? {
        return Ok(element);
    }
    let _placing = vm.place_beside(keys);
    // With more axes, the result's layout follows the array's, which that of `take` does not.
    if let Some(indices) = lone_indices(array, keys).filter(|_| array.ndim() <= 2 || array.packed_size() > 0) {
        return super::take(vm, array, 0, indices).map(Value::Array);
    }
    if let Some(marked) = compressed(vm, array, keys)? {
        return Ok(Value::Array(marked));
    }
    let Subscript { selection, is_element, copies } = resolve(vm, array, keys)?;
    Ok(match selection.picks.is_empty() {
        true if is_element && let Some(element) = array.try_get(selection.rest.offset)? => {
            super::element_value(vm, element)?
        }
        true if is_element => Value::Array(boxed(vm, array.view(selection.rest)?, Role::Scalar)?),
        true if copies => {
            Value::Array(super::copy(vm, &array.view(selection.rest)?, array.dtype(), crate::array::Order::Keep)?)
        }
        true => Value::Array(array.view(selection.rest)?),
        false => picked(vm, array, keys, &selection)?,
    })
}

/// `array[keys] = value`. The value may be pending.
pub fn set(vm: &Vm, array: &Array, keys: &[Value], mut value: Value) -> Result<()> {
    ensure!(array.is_writable(), Value, "this array is read-only");
    if let Some(scalar) = scalar_to_check(vm, &value, array.dtype())? {
        value = scalar;
    }
    if let Some(view) = quick_view(array, keys) {
        return assign(vm, &view?, value);
    }
    if let Some(indices) = lone_indices(array, keys) {
        let values = assigned_values(vm, value, array.dtype())?;
        if scatter_directly(array, indices, &values) {
            return Ok(());
        }
        return scatter_fitted(vm, array, &Selection::along(array.layout(), 0, indices)?, values);
    }
    if let Some(flags) = whole_mask(array, keys).filter(|_| is_numeric(&value) || is_number(&value)) {
        let values = assigned_values(vm, value, array.dtype())?;
        if values.ndim() <= 1 && place_in_short(vm, array, flags, &values, ValuesFor::Marked)? {
            return Ok(());
        }
        let values = values.into_array(vm)?;
        // Each example may have its own number of places, and the GPU would have to wait for a list of them.
        let avoids_list = batch::is_mapped(flags) || array.is_on_gpu();
        if avoids_list && values.ndim() == 0 && !array.layout().may_overlap_itself() {
            return put_where(vm, array.clone(), flags.clone(), values);
        }
        if place_directly(vm, array, flags, &values)? {
            return Ok(());
        }
        value = Value::Array(values);
    }
    let Subscript { selection, is_element, .. } = resolve(vm, array, keys)?;
    if is_element {
        let element = to_element(vm, value.settled(vm)?, array.dtype())?;
        if matches!(element, Operand::Scalar(element) if array.set_unwatched(selection.rest.offset, element)) {
            return Ok(());
        }
        return copy_into(vm, &array.view(selection.rest)?, element);
    }
    if selection.picks.is_empty() {
        return assign(vm, &array.view(selection.rest)?, value);
    }
    let values = assigned_values(vm, value, array.dtype())?;
    let is_one_mask =
        matches!(keys, [Value::Array(mask)] if mask.dtype() == DType::Bool && mask.ndim() == array.ndim());
    ensure!(
        !is_one_mask || values.ndim() <= 1,
        Type,
        "a value assigned through a mask must have at most one axis, not {}",
        values.ndim()
    );
    scatter_fitted(vm, array, &selection, values)
}

#[inline]
fn assigned_values(vm: &Vm, value: Value, dtype: DType) -> Result<Operand> {
    assigned_operand(vm, value, dtype)?.convert(vm, dtype)?.settle(vm)
}

/// Does `array[indices] = values` without a selection, and says so, if all are short, plain and apart.
#[inline]
fn scatter_directly(array: &Array, indices: &Array, values: &Operand) -> bool {
    match values {
        Operand::Scalar(value) => short::scatter(array, indices, value.bytes()),
        Operand::Array(values) if same_shape(values.shape(), indices.shape()) && !values.shares_buffer(array) => {
            values.try_packed_bytes().is_some_and(|bytes| short::scatter(array, indices, &bytes))
        }
        _ => false,
    }
}

#[inline]
fn scatter_fitted(vm: &Vm, array: &Array, selection: &Selection, values: Operand) -> Result<()> {
    let fits = values.ndim() == 0 || same_shape(values.shape(), &selection.shape());
    let trimmed = if fits { None } else { fitted(vm, &values, &selection.shape())? };
    scatter(vm, array, selection, &trimmed.map_or_else(|| values.into_array(vm), Ok)?)
}

/// Stores `values` where `flags` are true, and says so, if all are short, plain and apart.
fn place_in_short(vm: &Vm, array: &Array, flags: &Array, values: &Operand, given: ValuesFor) -> Result<bool> {
    let size = array.size();
    if !short::suits_mask(array) {
        return Ok(false);
    }
    let flags = contiguous(vm, flags, DType::Bool)?;
    Ok(match values {
        Operand::Scalar(value) => short::place(array, &flags, value.bytes(), given),
        Operand::Array(values) if values.size() <= size && !values.shares_buffer(array) && values.is_in_reach() => {
            let values = contiguous(vm, values, array.dtype())?;
            values.packed_bytes().is_ok_and(|bytes| short::place(array, &flags, &bytes, given))
        }
        _ => false,
    })
}

/// Stores where `flags` are true. They have the array's shape, and so do `values`, unless those have no axes.
pub fn put_where(vm: &Vm, array: Array, flags: Array, values: Array) -> Result<()> {
    let values = Operand::Array(values);
    if place_in_short(vm, &array, &flags, &values, ValuesFor::All)? {
        return Ok(());
    }
    super::copy_where(vm, array, values, Operand::Array(flags))
}

/// Does `array[flags] = values` without a list of positions, and says so, if all are plain and apart, and that is quicker.
fn place_directly(vm: &Vm, array: &Array, flags: &Array, values: &Array) -> Result<bool> {
    let Some(bytes) = flags.try_packed_bytes() else { return Ok(false) };
    if !array.is_in_reach() || !values.is_in_reach() || values.shares_buffer(array) || flags.shares_buffer(array) {
        return Ok(false);
    }
    if array.packed_size() > 0 {
        vm.before_write(array)?;
        return Ok(mask::place(array, flags, values)?);
    }
    let suits_a_pass = values.ndim() == 0
        && !array.layout().may_overlap_itself()
        && mask::count(&vm.context, &bytes)? >= bytes.len() / POSITION_COST;
    if suits_a_pass {
        put_where(vm, array.clone(), flags.clone(), values.clone())?;
    }
    Ok(suits_a_pass)
}

/// `ufunc.at`: updates `array[keys]` in place, once for each time that an element is named.
pub fn update_at(vm: &Vm, ufunc: &'static Ufunc, array: &Array, keys: &[Value], value: Option<Operand>) -> Result<()> {
    ensure!(array.is_writable(), Value, "this array is read-only");
    let Subscript { selection, .. } = resolve(vm, array, keys)?;
    if selection.picks.is_empty() {
        let view = array.view(selection.rest)?;
        let operands: Vec<Operand> = [Operand::from(&view)].into_iter().chain(value).collect();
        let options = Options { out: Some(view), casting: Casting::Unsafe, ..Options::default() };
        return apply_with(vm, ufunc, operands, &options).map(drop);
    }
    let value = value.unwrap_or(0.into());
    if let Some(of_counts) = beyond::closed_ufunc(ufunc, array.dtype()) {
        let counts = beyond::stored(vm, &value, array.dtype())?;
        return update_at(vm, of_counts, &beyond::stored_view(array)?, keys, Some(counts));
    }
    super::gather::scatter_with(vm, ufunc, array, &selection, &value.into_array(vm)?)
}
