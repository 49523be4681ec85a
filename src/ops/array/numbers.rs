//! Makes an array straight from lists and tuples of plain numbers, nested evenly and a few deep, or from one of
//! strings. No script code runs.

use super::element::quick_element;
use crate::array::{Array, DType, Dims, Element, FEW_AXES, Kind, with_element};
use crate::formats::time;
use crate::runtime::{Result, Value, Vm};

/// `None` for any other value, and for a number that does not plainly fit `dtype`.
pub(super) fn from_numbers(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Option<Array>> {
    let mut shape = Dims::new();
    let is_plain = dtype.is_none_or(DType::is_plain);
    let Some(first) = first_number(value, &mut shape).filter(|_| is_plain && !shape.is_empty()) else {
        return Ok(None);
    };
    // Lists can share their items, so this bounds the time that the walks take.
    vm.budget.admit(shape.iter().fold(1, |size: usize, &next| size.saturating_mul(next)))?;
    let mut common = first;
    let mut promote = |row: &[Value]| {
        for item in row {
            let own = plain_dtype(item)?;
            common = if own == common { own } else { common.promote(own) };
        }
        Some(())
    };
    if dtype.is_none() && for_each_row(vm, value, &shape, &mut promote).is_none() {
        return Ok(None);
    }
    let dtype = dtype.unwrap_or(common);
    let array = Array::dirty(&vm.context, dtype, &shape)?;
    let is_filled = array.unwatched_packed_bytes().and_then(|mut bytes| {
        let mut left = &mut *bytes;
        let store = with_element!(dtype, T => store::<T> as fn(&[Value], &mut [u8]) -> Option<()>);
        for_each_row(vm, value, &shape, &mut |row| store(row, left.split_off_mut(..row.len() * dtype.size())?))
    });
    Ok(is_filled.map(|()| array))
}

/// Text or dates, from a sequence of strings alone. `None` for any other value or dtype, and where a date is refused.
pub(super) fn from_strings(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Option<Array>> {
    let dtype = dtype.unwrap_or(DType::TEXT);
    let are_strings = |items: &[Value]| !items.is_empty() && items.iter().all(|item| matches!(item, Value::Str(_)));
    let make = |items: &[Value]| {
        let mut strings = items.iter().filter_map(Value::as_str);
        if dtype.is_text() {
            return Some(Array::of_texts(&vm.context, dtype, &[items.len()], |out| {
                strings.try_for_each(|text| out.push(text))
            }));
        }
        let finest = || strings.clone().try_fold(dtype.unit(), |unit, text| Some(unit.max(time::unit_of(text).ok()?)));
        let unit = if dtype.is_open() { finest()? } else { dtype.unit() };
        let counts = Array::build(&vm.context, &[items.len()], |out: &mut [i64]| {
            out.iter_mut().zip(strings).try_for_each(|(out, text)| {
                *out = time::parse_date(text, unit)?;
                vm.budget.step()
            })
        });
        counts.ok().map(|counts| counts.relabelled(dtype.with_unit(unit)))
    };
    let is_wanted = matches!(dtype.kind(), Kind::Text | Kind::Date);
    Ok(with_items(value, |items| (is_wanted && are_strings(items)).then(|| make(items))?).transpose()?)
}

#[inline(always)]
fn plain_dtype(item: &Value) -> Option<DType> {
    match item {
        Value::Float(_) => Some(DType::F64),
        Value::Int(_) => Some(DType::I64),
        Value::True | Value::False => Some(DType::Bool),
        _ => item.as_scalar().map(|scalar| scalar.dtype()).filter(|dtype| dtype.is_plain()),
    }
}

/// Lends `work` the items of a list or a tuple.
#[inline(always)]
fn with_items<R>(value: &Value, work: impl FnOnce(&[Value]) -> Option<R>) -> Option<R> {
    match value {
        Value::List(list) => list.read(work),
        Value::Tuple(items) => work(items),
        _ => None,
    }
}

/// The dtype of the first number. The lengths of the sequences that lead to it are added to `shape`.
fn first_number(value: &Value, shape: &mut Dims) -> Option<DType> {
    plain_dtype(value).or_else(|| {
        with_items(value, |items| {
            (shape.len() < FEW_AXES).then(|| shape.push(items.len()))?;
            first_number(items.first()?, shape)
        })
    })
}

/// Stops at a sequence that does not fit `shape`, and at a limit, which stays reached.
fn for_each_row(vm: &Vm, value: &Value, shape: &[usize], visit: &mut dyn FnMut(&[Value]) -> Option<()>) -> Option<()> {
    with_items(value, |items| match *shape {
        [len, ..] if len != items.len() => None,
        [] | [_] => visit(items),
        [_, ref inner @ ..] => items.iter().try_for_each(|item| {
            vm.budget.step().ok()?;
            for_each_row(vm, item, inner, visit)
        }),
    })
}

fn store<T: Element>(row: &[Value], out: &mut [u8]) -> Option<()> {
    for (out, item) in bytemuck::cast_slice_mut::<u8, T>(out).iter_mut().zip(row) {
        *out = quick_element(item, T::DTYPE)?.assume();
    }
    Some(())
}
