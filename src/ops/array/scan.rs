//! The primitives that keep more of a reduction than its end: running results, and one result for each stretch.

use super::primitive::{Accelerator, Batching, Derivative, Primitive, Rule, bind, unless_declined};
use super::reduce::reducer;
use super::{Operand, Reduction, apply, beyond, cast, concatenate, contiguous, copy, copy_into, reduce, traps};
use crate::array::{Array, DType, Layout, Order, per_axis};
use crate::budget::bail;
use crate::kernels::elementwise::{self, Expr, Reducer};
use crate::kernels::ufuncs::{self, Ufunc};
use crate::runtime::{Result, Vm};

/// The running results of a ufunc along one axis.
pub fn accumulate(vm: &Vm, ufunc: &'static Ufunc, array: &Array, axis: usize, dtype: Option<DType>) -> Result<Array> {
    if let Some(of_counts) = beyond::closed_ufunc(ufunc, array.dtype()).filter(|_| dtype.is_none()) {
        let run = |counts: Operand| accumulate(vm, of_counts, &counts.into_array(vm)?, axis, None).map(Operand::Array);
        return beyond::on_counts(vm, &array.into(), run)?.into_array(vm);
    }
    if traps::are_set(vm) && array.dtype().is_inexact() {
        let run = || accumulate(vm, ufunc, array, axis, dtype).map(Operand::Array);
        let reach = |flags: Operand| {
            accumulate(vm, &ufuncs::LOGICAL_OR, &flags.into_array(vm)?, axis, None).map(Operand::Array)
        };
        return traps::guard_totals(vm, ufunc.name, &[array.into()], &reach, run)?.into_array(vm);
    }
    bind(vm, &Scan { ufunc, reducer: reducer(ufunc, array.dtype(), dtype)?, axis }, array)
}

struct Scan {
    ufunc: &'static Ufunc,
    reducer: Reducer,
    axis: usize,
}

impl Primitive for Scan {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(array.layout().dense_like(self.reducer.dtype, Order::Keep)?)
    }

    fn kernel(&self, _vm: &Vm, array: &Array) -> Result<Array> {
        let Reducer { dtype, combine, .. } = self.reducer;
        let rows = self.ufunc.fold.and_then(|fold| fold.scans(dtype));
        Ok(elementwise::scan(array, self.axis, dtype, combine, rows)?)
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, array: &Array) -> Result<Option<Array>> {
        Ok(unless_declined(gpu.scan(self.ufunc, &Expr::from(array).cast(self.reducer.dtype)?, self.axis))?)
    }

    fn derivative(&self, vm: &Vm, array: &Array) -> Result<Derivative<Array>> {
        let dtype = self.reducer.dtype;
        let rule = Rule::of_scan(self.ufunc.key).with_index("axis", self.axis);
        let result = if array.dtype() != dtype {
            bind(vm, self, &cast(vm, array, dtype)?)?
        } else if rule.exists(vm)? {
            return Ok(Derivative::Rule(rule));
        } else if array.size() == 0 {
            copy(vm, array, dtype, Order::Keep)?
        } else {
            scan_step_by_step(vm, self.ufunc, array, self.axis)?
        };
        Ok(Derivative::Composed(result))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { axis: self.axis + 1, ..*self };
        Ok(Batching::new(move |vm, batch| bind(vm, &own, &batch.array(vm, 0)?)))
    }
}

/// The running results along an axis that is not empty, from one call of the ufunc for each.
pub(super) fn scan_step_by_step(vm: &Vm, ufunc: &'static Ufunc, array: &Array, axis: usize) -> Result<Array> {
    let mut parts = vec![array.narrow(axis, 0, 1)?];
    for index in 1..array.shape()[axis] {
        vm.budget.step()?;
        let operands = [Operand::from(&parts[index - 1]), Operand::Array(array.narrow(axis, index, 1)?)];
        parts.push(apply(vm, ufunc, &operands)?.into_array(vm)?);
    }
    concatenate(vm, &parts, axis, array.dtype())
}

/// Reduces `axis` from each of `starts` to the next, or takes that one entry if the next is no further on.
pub fn reduce_stretches(
    vm: &Vm,
    ufunc: &'static Ufunc,
    array: &Array,
    axis: usize,
    starts: &[isize],
    dtype: Option<DType>,
) -> Result<Array> {
    if let Some(of_counts) = beyond::closed_ufunc(ufunc, array.dtype()).filter(|_| dtype.is_none()) {
        let run = |counts: Operand| {
            reduce_stretches(vm, of_counts, &counts.into_array(vm)?, axis, starts, None).map(Operand::Array)
        };
        return beyond::on_counts(vm, &array.into(), run)?.into_array(vm);
    }
    let reducer = reducer(ufunc, array.dtype(), dtype)?;
    let size = array.shape()[axis];
    if let Some(start) = starts.iter().find(|&start| !(0..size as isize).contains(start)) {
        bail!(Index, "index {start} is out of bounds for an axis of size {size}");
    }
    bind(vm, &ReduceStretches { ufunc, reducer, wanted: dtype, axis, starts }, array)
}

struct ReduceStretches<'s> {
    ufunc: &'static Ufunc,
    reducer: Reducer,
    /// `dtype=`.
    wanted: Option<DType>,
    axis: usize,
    starts: &'s [isize],
}

impl Primitive for ReduceStretches<'_> {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        let mut shape = per_axis(array.shape());
        shape[self.axis] = self.starts.len();
        Ok(Layout::contiguous(self.reducer.dtype, &shape)?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let folds_rows =
            self.reducer.rows.is_some() && (self.reducer.is_versatile || array.shape()[self.axis + 1..].is_empty());
        // A long stretch is worth a call of its own, which needs no copy of the whole array.
        const LONG_STRETCH: usize = 1 << 14;
        let needs_copy = array.packed_size() == 0 || array.dtype() != self.reducer.dtype;
        let spares_copy = needs_copy && array.size() / LONG_STRETCH > self.starts.len();
        if !folds_rows || spares_copy || array.size() == 0 || self.starts.is_empty() {
            return self.one_by_one(vm, array);
        }
        let packed = contiguous(vm, array, self.reducer.dtype)?;
        let result = Array::allocate(&vm.context, self.rule(vm, array)?, false)?;
        Ok(result
            .filled(|result| elementwise::reduce_stretches(&packed, self.axis, self.starts, self.reducer, result))?)
    }

    fn derivative(&self, vm: &Vm, array: &Array) -> Result<Derivative<Array>> {
        self.one_by_one(vm, array).map(Derivative::Composed)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let &Self { ufunc, reducer, wanted, axis, starts } = self;
        let starts = starts.to_vec();
        Ok(Batching::new(move |vm, batch| {
            bind(vm, &ReduceStretches { ufunc, reducer, wanted, axis: axis + 1, starts: &starts }, &batch.array(vm, 0)?)
        }))
    }
}

impl ReduceStretches<'_> {
    /// The result from one call of [`reduce`] for each stretch.
    fn one_by_one(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let axis = self.axis;
        let result = Array::allocate(&vm.context, self.rule(vm, array)?, false)?;
        let axes = Some([axis as isize][..].into());
        let along = Reduction { axes, dtype: self.wanted, keepdims: true, ..Reduction::default() };
        for number in 0..self.starts.len() {
            let (start, len) = elementwise::stretch(self.starts, number, array.shape()[axis]);
            vm.budget.step()?;
            let stretch = Operand::Array(array.narrow(axis, start, len)?);
            let total = if len == 1 { stretch } else { reduce(vm, self.ufunc, stretch, &along)? };
            copy_into(vm, &result.narrow(axis, number, 1)?, total)?;
        }
        Ok(result)
    }
}
