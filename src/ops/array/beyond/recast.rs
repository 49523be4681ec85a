//! The casts that are made only when they are asked for: among numbers, dates, spans and text.

use super::super::primitive::{Derivative, Primitive, bind};
use super::super::{contiguous, copy, generate};
use super::element::parse_element;
use super::stored_view;
use crate::array::{Array, DType, Kind, Layout, Order, Rescaling, TextId};
use crate::budget::ensure;
use crate::formats::element::scalar_text;
use crate::formats::time;
use crate::kernels::elementwise;
use crate::runtime::{Result, Vm};

/// A new array with the same elements as any other dtype. If that is open, they give it its width or its unit.
#[inline]
pub fn convert(vm: &Vm, array: &Array, dtype: DType, order: Order) -> Result<Array> {
    let dtype = filled_in(vm, dtype, array)?;
    if array.dtype().casts_plainly_to(dtype) {
        copy(vm, array, dtype, order)
    } else {
        bind(vm, &Recast { dtype, order }, array)
    }
}

/// `dtype`, with the width or the unit that the elements of `source` need if it has none.
#[inline]
pub fn filled_in(vm: &Vm, dtype: DType, source: &Array) -> Result<DType> {
    let own = source.dtype();
    Ok(match dtype.kind() {
        _ if !dtype.is_open() => dtype,
        Kind::Text => DType::text(own.width().max(1)),
        Kind::Date if own.is_text() => {
            let mut finest = dtype.unit();
            for_each_text(vm, source, |text| {
                finest = finest.max(time::unit_of(text)?);
                Ok(())
            })?;
            dtype.with_unit(finest)
        }
        Kind::Date if !own.is_time() => {
            ensure!(source.size() == 0, Value, "a number is a date only with a unit, as in 'datetime64[s]'");
            dtype
        }
        _ => dtype.with_unit(own.unit()),
    })
}

/// In C order. `visit` must add no text to any array.
fn for_each_text(vm: &Vm, array: &Array, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let packed = contiguous(vm, array, array.dtype())?;
    let (ids, texts) = (packed.slice::<TextId>()?, vm.context.texts());
    ids.iter().try_for_each(|&id| {
        vm.budget.step()?;
        visit(texts.get(id))
    })
}

struct Recast {
    dtype: DType,
    order: Order,
}

impl Primitive for Recast {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(array.layout().dense_like(self.dtype, self.order)?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let layout = self.rule(vm, array)?;
        // Seen with its axes in the order of the result's, the array can be converted in C order.
        let in_order = array.permute(&array.layout().axis_order(self.order))?;
        Ok(recast(vm, &in_order, self.dtype)?.with_layout(layout)?)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }
}

/// A new array with the elements side by side in C order.
fn recast(vm: &Vm, array: &Array, dtype: DType) -> Result<Array> {
    let own = array.dtype();
    if own.is_text() && dtype.is_text() && own.width() <= dtype.width() {
        return Ok(elementwise::copy(array, own, Order::C)?.relabelled(dtype)?);
    }
    if dtype.is_text() {
        return to_text(vm, &contiguous(vm, array, own)?, dtype);
    }
    if own.is_text() {
        let result = Array::dirty(&vm.context, dtype, array.shape())?;
        let mut bytes = result.packed_bytes_mut()?;
        let mut out = bytes.chunks_exact_mut(dtype.size());
        for_each_text(vm, array, |text| {
            out.next().unwrap_or_default().copy_from_slice(parse_element(vm, text, dtype)?.bytes());
            Ok(())
        })?;
        drop(bytes);
        return Ok(result);
    }
    if !dtype.is_time() {
        return copy(vm, &stored_view(array)?, dtype, Order::C);
    }
    if !own.is_time() {
        return Ok(copy(vm, array, DType::I64, Order::C)?.relabelled(dtype)?);
    }
    let packed = contiguous(vm, array, own)?;
    let (counts, rescaling) = (&*packed.slice::<i64>()?, Rescaling::between(own, dtype));
    Ok(generate(vm, counts.len(), move |at| rescaling.apply(counts[at]))?.relabelled(dtype)?)
}

fn to_text(vm: &Vm, packed: &Array, dtype: DType) -> Result<Array> {
    let own = packed.dtype();
    let positions = packed.layout().offset..packed.layout().offset + packed.size();
    Array::of_texts(&vm.context, dtype, packed.shape(), |out| {
        for position in positions {
            let element = packed.get(position)?;
            let text =
                if own.is_text() { vm.context.texts().get(element.assume()).to_owned() } else { scalar_text(element) };
            out.push(&text)?;
        }
        Ok(())
    })
}
