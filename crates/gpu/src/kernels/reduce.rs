//! Reduces a formula along axes, without storing it.
//!
//! Each thread folds a short run of elements, and the totals are reduced again until one is left for each result.

use std::rc::Rc;

use arrlang_core::array::rules::reduced_layout;
use arrlang_core::array::{DType, Dims, Layout, Order, Scalar};
use arrlang_core::kernels::accelerator::Attempt;

use super::map::{evaluate, store};
use crate::device::Device;
use crate::element::scalar;
use crate::formula::{Computed, Formula, combined};
use crate::shader::{MOST_TURNS, MOST_TURNS_OF_A_CALL, Shader};
use crate::view::{MOST_ELEMENTS, View, require};

/// A large GPU is busy with about this many threads.
const THREADS: usize = 1 << 18;
/// A longer run would lose accuracy, and a shorter one would need more passes.
const LONGEST_RUN: usize = 128;
const SHORTEST_RUN: usize = 32;

/// Reduces `axes` of a formula that would lie as `model` does. None is empty. The target is dense, with size 1 there.
pub fn reduce(
    device: &Rc<Device>,
    function: &str,
    formula: &Formula,
    along: (&Layout, &[usize]),
    target: &View,
) -> Attempt<()> {
    let Some(totals) = fold_runs(device, function, formula, along, target)? else { return Ok(()) };
    reduce(device, function, &(&totals).into(), (&totals.layout, &[1]), &as_column(target)?)
}

fn as_column(dense: &View) -> Attempt<View> {
    Ok(dense.with(Layout::contiguous(dense.dtype(), &[dense.layout.size(), 1])?))
}

/// [`reduce`] for a product of floats. Exponents are added apart, so that no part of it overflows or underflows.
pub fn product(device: &Rc<Device>, formula: &Formula, along: (&Layout, &[usize]), target: &View) -> Attempt<()> {
    if target.layout.size() == 0 {
        return Ok(());
    }
    let (dtype, wide) = (formula.dtype, if device.has(DType::I64) { DType::I64 } else { DType::I32 });
    let binades = |factors: &Formula| Formula::call("binade", DType::I32, [factors.clone()]).cast(wide);
    let mantissas = |factors: &Formula| Formula::call("mantissa", dtype, [factors.clone()]);
    let column = as_column(target)?;
    let mut exponents = Formula::from(&as_column(&reduced(device, "add", &binades(formula), along)?)?);
    let mut unfinished = fold_runs(device, "multiply", &mantissas(formula), along, target)?;
    while let Some(totals) = unfinished {
        let (factors, along) = (Formula::from(&totals), (&totals.layout, &[1][..]));
        let sum = exponents.with("add", (&reduced(device, "add", &binades(&factors), along)?).into());
        exponents = (&evaluate(device, &sum, &column.layout)?).into();
        unfinished = fold_runs(device, "multiply", &mantissas(&factors), along, &column)?;
    }
    store(device, &Formula::call("rescaled", dtype, [(&column).into(), exponents.cast(dtype)]), &column)
}

/// One pass. Gives a table of each result's totals, unless there is one for each, which is then in the target.
fn fold_runs(
    device: &Rc<Device>,
    function: &str,
    formula: &Formula,
    (model, axes): (&Layout, &[usize]),
    target: &View,
) -> Attempt<Option<View>> {
    let (dtype, lines) = (formula.dtype, target.layout.size());
    if lines == 0 {
        return Ok(None);
    }
    let depth = model.size() / lines;
    require(depth <= MOST_ELEMENTS)?;
    let order = model.axis_order(Order::Keep);
    let reduced: Dims = order.iter().copied().filter(|axis| axes.contains(axis)).collect();
    let kept: Dims = target.layout.axis_order(Order::Keep).into_iter().filter(|axis| !axes.contains(axis)).collect();
    let is_along_rows = order.iter().rfind(|&&axis| model.shape[axis] > 1).is_none_or(|axis| axes.contains(axis));
    let run = (model.size() / THREADS).clamp(SHORTEST_RUN, LONGEST_RUN);
    let parts = depth.div_ceil(run.min(MOST_TURNS / (1 + formula.calls() * MOST_TURNS_OF_A_CALL)).max(2));
    let totals = match parts {
        1 => target.clone(),
        _ => device.dense_scratch(Layout::dense(dtype, &[lines, parts], order_of_parts(is_along_rows))?)?,
    };

    let mut shader = Shader::new(device);
    let mut places = Vec::new();
    let Computed { code, value } = formula.compute(&mut shader, &model.shape, &mut places)?;
    let next = combined(function, dtype, "total", &value);
    // A sum starts from zero, so that it is never -0.0. The others have no identity to start from.
    let next = if function == "add" { next } else { format!("select({next}, {value}, index == part)") };
    let body = format!(
        "{split}{words}{walk}
        var total: {ty};
        for (var index = part; index < depth; index += parts) {{
            {further}{code}
            total = {next};
        }}
        {store}",
        split = shader.split(lines, parts, is_along_rows),
        words = shader.words([("depth", depth)]),
        walk = shader.walk(&places, &kept, "line"),
        ty = scalar(dtype),
        further = shader.walk_further(&places, &reduced, "index"),
        store = shader.store(&totals, "thread", "total"),
    );
    shader.launch(lines * parts, depth.div_ceil(parts) * formula.work(), &body)?;
    Ok((parts > 1).then_some(totals))
}

/// The axes of a table of lines by parts that is indexed by thread, from the slowest.
pub fn order_of_parts(are_parts_faster: bool) -> std::array::IntoIter<usize, 2> {
    if are_parts_faster { [0, 1] } else { [1, 0] }.into_iter()
}

/// [`reduce`] into scratch memory.
pub fn reduced(device: &Rc<Device>, function: &str, formula: &Formula, along: (&Layout, &[usize])) -> Attempt<View> {
    let result = device.dense_scratch(reduced_layout(formula.dtype, along.0, along.1)?)?;
    reduce(device, function, formula, along, &result).map(|()| result)
}

/// Waits to learn whether any of `flags` is true, in a shape that is not empty.
pub fn any(device: &Rc<Device>, flags: &Formula, shape: &[usize]) -> Attempt<bool> {
    let axes: Dims = (0..shape.len()).collect();
    let answer = reduced(device, "logical_or", flags, (&Layout::contiguous(DType::Bool, shape)?, &axes))?;
    Ok(device.is_set(&answer)?)
}

/// The least index along the last axis at which an element is its row's extreme, or NaN. That axis stays, with size 1.
pub fn extreme_positions(device: &Rc<Device>, rows: &View, of_max: bool) -> Attempt<View> {
    let (elements, last) = (Formula::from(rows), rows.layout.ndim() - 1);
    let along = (&rows.layout, &[last][..]);
    let extremes = reduced(device, if of_max { "maximum" } else { "minimum" }, &elements, along)?;
    let is_equal = Formula::call("equal", DType::Bool, [elements.clone(), (&extremes).into()]);
    let is_extreme = is_equal.with("logical_or", Formula::call("isnan", DType::Bool, [elements]));
    let indices = Formula::position(Layout::contiguous(DType::U32, &rows.layout.shape[last..])?);
    reduced(device, "minimum", &Formula::select(is_extreme, indices, Scalar::new(u32::MAX).into()), along)
}
