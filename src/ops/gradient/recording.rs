//! Runs a function on traced inputs, and keeps its steps for sweeps in either direction.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::forward::Schedule;
use super::step::{Calls, Entry, Step, Steps, TracedRegion};
use super::tape::{Call, Tape};
use crate::array::{Array, Layout, Order, Role};
use crate::budget::{Charge, ensure, fault};
use crate::ops::array::{self as np, Operand};
use crate::runtime::{Native, Result, Value, Vm};

/// The steps that lead from a call's inputs to its outputs.
pub struct Recording {
    pub(super) call: u32,
    /// `None` after the last use.
    steps: RefCell<Option<Rc<Steps>>>,
    pub(super) inputs: Vec<(TracedRegion, Role)>,
    pub(super) outputs: Vec<Option<(TracedRegion, Role)>>,
    pub(super) schedule: OnceCell<Schedule>,
    _charge: Charge,
}

impl Native for Recording {}

/// Calls `function` on traced copies of `inputs`, which are inexact numbers and arrays.
pub fn trace(
    vm: &Vm,
    inputs: &[Value],
    function: impl FnOnce(Vec<Value>) -> Result<Vec<Value>>,
) -> Result<(Vec<Value>, Recording)> {
    let tape = Tape::of(&vm.context);
    // The copies come first, so that to an outer call they are steps and to this one they are the start.
    let variables = inputs.iter().map(|input| variable(vm, input)).collect::<Result<Vec<_>>>()?;
    let call = Call::start(&vm.context)?;
    let number = call.number;
    let mark = |variable: &Array| Ok((tape.marked(variable, Calls::only(number))?, variable.role()));
    let inputs = variables.iter().map(mark).collect::<Result<Vec<_>>>()?;
    let results = vm.upholding_refusals(|| function(variables.into_iter().map(Value::Array).collect()))?;
    let place = |result: &Value| match result {
        Value::Array(array) => Ok(tape.place(array)?.map(|place| (place, array.role()))),
        _ => Ok(None),
    };
    let outputs = results.iter().map(place).collect::<Result<Vec<_>>>()?;
    let charge = vm.budget.charge((inputs.len() + outputs.len()) * size_of::<(TracedRegion, Layout)>())?;
    let steps = RefCell::new(Some(Rc::new(call.finish()?)));
    let results = results.iter().map(|result| np::unboxed(vm, result)).collect::<Result<_>>()?;
    Ok((results, Recording { call: number, steps, inputs, outputs, schedule: OnceCell::new(), _charge: charge }))
}

/// A copy of a number or an array, in a buffer of its own.
pub(super) fn variable(vm: &Vm, input: &Value) -> Result<Array> {
    let operand = Operand::new(vm, input)?;
    let (role, dtype) = (operand.role(), operand.dtype());
    ensure!(dtype.is_inexact(), Type, "only floats and complex numbers have gradients, not {dtype}");
    let variable = match operand {
        Operand::Array(array) => np::copy(vm, &array, dtype.native(), Order::Keep)?,
        number => number.into_array(vm)?,
    };
    variable.set_role(role);
    Ok(variable)
}

impl Recording {
    /// After the last use, the steps are the caller's alone.
    pub(super) fn steps(&self, is_last_use: bool) -> Result<Rc<Steps>> {
        let steps = if is_last_use { self.steps.take() } else { self.steps.borrow().clone() };
        Ok(steps.ok_or_else(|| fault!(Runtime, "this tape has been freed"))?)
    }

    /// Whether a rule of the script's is among the steps. Such a rule need not be linear, so only a backward sweep is
    /// sure to honour it.
    pub fn has_custom_rule(&self) -> Result<bool> {
        let is_custom = |entry: &Entry| matches!(&entry.step, Step::Custom(custom) if custom.call == self.call);
        let steps = self.steps(false)?;
        Ok(steps.may_have_custom && steps.entries.iter().any(is_custom))
    }
}

/// A gradient or a tangent as a script gets it: a scalar for a scalar, and else an array of its own, laid out like its
/// place and on its device. `None` is zero.
pub(super) fn delivered(vm: &Vm, value: Value, place: &TracedRegion, role: Role) -> Result<Value> {
    let (own, is_on_gpu) = (place.layout(), place.version.device == np::Device::Gpu);
    let _placing = vm.context.placement.place_all(is_on_gpu);
    let layout = own.dense_like(own.dtype, Order::Keep)?;
    let array = match value {
        Value::None => Array::allocate(&vm.context, layout.clone(), true)?,
        Value::Array(array) if !array.is_scalar() => array,
        Value::Array(boxed) if role != Role::Array => {
            return np::unboxed(vm, &Value::Array(np::boxed(vm, boxed, Role::Scalar)?));
        }
        scalar if role != Role::Array => return Ok(scalar),
        scalar => np::to_array(vm, &scalar, None)?,
    };
    if role != Role::Array {
        return Ok(Operand::result(vm, array)?.into_value());
    }
    let is_whole = array.buffer_len() == layout.size() * layout.dtype.size() && array.layout().steps_as(&layout);
    let is_own = array.is_sole_handle() && array.base().is_none() && array.is_writable();
    if is_whole && is_own && array.is_on_gpu() == is_on_gpu {
        return Ok(Value::Array(array));
    }
    let own = Array::allocate(&vm.context, layout, false)?;
    np::copy_into(vm, &own, Operand::Array(array)).map(|()| Value::Array(own))
}
