//! Reads elements at listed places.

use std::rc::Rc;

use arrlang_core::array::rules::{Gathered, Pick, Selection, gathered_layout};
use arrlang_core::array::{Array, DType, Layout, Order, Scalar};
use arrlang_core::kernels::accelerator::Attempt;
use arrlang_core::kernels::elementwise::copy;
use arrlang_core::kernels::gather::selected_positions;

use super::map::{evaluate, store};
use super::reduce::any;
use crate::device::Device;
use crate::element::widened;
use crate::formula::Formula;
use crate::view::{MOST_ELEMENTS, View, require};

/// A table on the CPU is uploaded only if it has at most this many times the elements that are taken from it.
const LARGEST_TABLE: usize = 4;

/// Where the index arrays lead, as `uint32` in C order. Declines an index that is out of bounds.
pub fn picked_positions(device: &Rc<Device>, selection: &Selection) -> Attempt<View> {
    let Selection { rest, picks, picked_shape, .. } = selection;
    if picks.iter().all(|pick| pick.indices.is_at_hand()) {
        // The CPU can check these without a wait.
        let first = Layout { offset: rest.offset, ..Layout::scalar(rest.dtype) };
        let positions = selected_positions(&device.context, &Selection { rest: first, place: 0, ..selection.clone() })?;
        return device.read(&copy(&positions, DType::U32, Order::C)?);
    }
    let word = |value: usize| Formula::from(Scalar::new(value as u32));
    let mut position = word(rest.offset);
    let mut is_outside = Vec::new();
    for pick in picks {
        let entry = entry(device, pick)?;
        is_outside.push(Formula::call("equal", DType::Bool, [entry.clone(), word(pick.size)]));
        position = position.with("add", entry.with("multiply", word(pick.stride as usize)));
    }
    let is_any_outside = is_outside.into_iter().reduce(|any, next| any.with("logical_or", next));
    require(!is_any_outside.map_or(Ok(false), |flags| any(device, &flags, picked_shape))?)?;
    evaluate(device, &position, &Layout::contiguous(DType::U32, picked_shape)?)
}

/// Each index as counted from the start, or the axis's size for one that is out of bounds.
fn entry(device: &Rc<Device>, pick: &Pick) -> Attempt<Formula> {
    require(pick.size <= MOST_ELEMENTS)?;
    let dtype = widened(pick.indices.dtype());
    let indices = Formula::from(&device.read(&pick.indices)?).cast(dtype);
    Ok(Formula::call("entry", DType::U32, [indices, Scalar::new(pick.size as i64).cast(dtype).into()]))
}

/// All of an array's buffer, as one axis.
pub fn whole_buffer(array: &Array) -> Attempt<Layout> {
    Ok(Layout::contiguous(array.dtype(), &[array.buffer_len() / array.dtype().size()])?)
}

pub fn gather(device: &Rc<Device>, array: &Array, selection: &Selection, order: Gathered) -> Attempt<Array> {
    let layout = gathered_layout(selection, order)?;
    let whole = whole_buffer(array)?;
    let is_worth_uploading = !array.has_gaps() && whole.size() / LARGEST_TABLE <= layout.size();
    require(device.reaches(array) && (array.is_on_gpu() || is_worth_uploading))?;
    if selection.picked_shape.contains(&0) {
        return Ok(device.result(layout)?.0);
    }
    require(layout.size() > 0)?;
    let mut picked = picked_positions(device, selection)?;
    let source = device.read(&array.view(whole)?)?;
    // Each of the two gets the other's axes, along which it does not move.
    let mut within = Layout { offset: 0, ..selection.rest.clone() };
    (0..selection.picked_shape.len()).for_each(|_| within.insert_axis(selection.place));
    (selection.place..selection.rest.ndim()).for_each(|_| picked.layout.insert_axis(picked.layout.ndim()));
    let positions = Formula::from(&picked).with("add", Formula::position(within));
    let (result, target) = device.result(layout)?;
    store(device, &Formula::pick(source, positions), &target).map(|()| result)
}
