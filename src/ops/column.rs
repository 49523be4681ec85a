//! What a text column of `read_csv` does beyond a list: it gives masks, and takes them.

use std::rc::Rc;

use super::array::{self, generate};
use super::{holds, subscript_keys};
use crate::array::{Array, Bool, DType};
use crate::budget::ensure;
use crate::runtime::{List, Result, Value, Vm};
use crate::syntax::operator::Comparison;

/// `column op text`, for each cell.
pub(super) fn mask(vm: &Vm, op: Comparison, column: &List, text: &Value) -> Result<Value> {
    // A cell's own comparison may change the column.
    let cells = column.to_vec()?;
    let mask = Array::zeros(&vm.context, DType::Bool, &[cells.len()])?;
    for (flag, cell) in mask.slice_mut::<Bool>()?.iter_mut().zip(&cells) {
        vm.budget.step()?;
        *flag = holds(vm, op, cell, text)?.into();
    }
    Ok(Value::Array(mask))
}

/// Whether a key is a mask or a sequence of indices, perhaps in a tuple as `np.where` gives it.
pub(super) fn selects_several(key: &Value) -> bool {
    matches!(key, Value::List(_))
        || matches!(key, Value::Tuple(keys) if matches!(keys[..], [Value::Array(_)]))
        || matches!(key, Value::Array(keys) if keys.ndim() > 0)
}

fn places(vm: &Vm, column: &List, key: &Value) -> Result<Array> {
    let all = generate(vm, column.len(), |place| place as i64)?;
    let places = array::to_array(vm, &array::get(vm, &all, subscript_keys(key))?, None)?;
    ensure!(places.ndim() == 1, Index, "a text column has one axis, so it takes a mask or indices with one");
    array::contiguous(vm, &places, DType::I64)
}

pub(super) fn select(vm: &Vm, column: &List, key: &Value) -> Result<Value> {
    let places = places(vm, column, key)?;
    let places = places.slice::<i64>()?;
    let mut cells = vm.budget.try_vec(places.len())?;
    cells.extend(places.iter().filter_map(|&place| column.get(place as usize)));
    vm.text_column(cells).map(Value::List)
}

/// Gives the selected cells one text, or one each.
pub(super) fn assign(vm: &Vm, column: &Rc<List>, key: &Value, value: Value) -> Result<()> {
    let places = places(vm, column, key)?;
    let values = if let Value::Str(_) = value { vec![value] } else { vm.collect(&value)? };
    let count = places.size();
    ensure!(values.len() == 1 || values.len() == count, Value, "cannot assign {} texts to {count} cells", values.len());
    for (&place, value) in places.slice::<i64>()?.iter().zip(values.iter().cycle()) {
        column.set(place as usize, value.copy());
    }
    Ok(())
}
