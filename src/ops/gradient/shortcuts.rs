//! The commonest operations on traced floats, without a primitive or a rule: reading an element, sums, and arithmetic
//! whose slopes are plain numbers. The derivatives have the rules' bits. Each function declines anything else.

use super::keep_up;
use super::step::{Calls, Step, Term, TracedRegion, Write};
use super::tape::{Tape, is_traced};
use crate::array::{Array, Contents, DType, Kind, Layout, Role};
use crate::ops::array::{self as np, Operand};
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

/// Whether only the tape follows it, so that no `vmap` need hear of a step.
#[inline(always)]
fn is_only_traced(array: &Array) -> bool {
    is_traced(array) && array.followers().maps == 0
}

#[inline(always)]
fn revealed<T>(array: Option<&Array>, read: impl FnOnce() -> T) -> T {
    let contents = array.map(|array| (array, array.contents()));
    array.inspect(|array| array.set_contents(Contents::Concrete));
    let result = read();
    contents.inspect(|(array, contents)| array.set_contents(*contents));
    result
}

/// An element of a traced array of `float64`.
#[inline(always)]
pub(super) fn peek(array: &Array, position: usize) -> Option<f64> {
    (array.dtype() == DType::F64 && is_only_traced(array)).then(|| revealed(Some(array), || array.word(position)))?
}

#[inline(always)]
fn new_box(vm: &Vm, element: f64, role: Role) -> Result<Array> {
    let boxed = Array::dirty(&vm.context, DType::F64, &[])?;
    boxed.set_unwatched_word(0, element);
    boxed.set_role(role);
    Ok(boxed)
}

/// An element of a traced array, if there is a position.
#[inline(always)]
pub fn read_element(vm: &Vm, array: &Array, position: impl FnOnce() -> Option<usize>) -> Result<Option<Value>> {
    is_traced(array).then(position).flatten().map_or(Ok(None), |position| read_traced(vm, array, position))
}

fn read_traced(vm: &Vm, array: &Array, position: usize) -> Result<Option<Value>> {
    let tape = Tape::of(&vm.context);
    let (Some(element), Some(version)) = (peek(array, position), tape.version(array)?) else { return Ok(None) };
    let boxed = new_box(vm, element, Role::Scalar)?;
    let region = tape.strided(&Layout { offset: position, ..Layout::scalar(DType::F64) });
    let to = tape.marked(&boxed, version.calls)?;
    let step = Step::Move { from: Some(TracedRegion { version, region }), to, write: Write::First };
    tape.push(&vm.context, step, version.calls)?;
    keep_up(vm).map(|()| Some(Value::Array(boxed)))
}

/// An operand that is a real number, or an array that is concrete or only traced.
#[derive(Clone, Copy)]
struct Side<'a> {
    traced: Option<&'a Array>,
    /// `None` for an array.
    number: Option<f64>,
    role: Role,
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn of(value: &'a Value) -> Option<Self> {
        let (traced, number, role) = match value {
            Value::Float(x) => (None, Some(x.get()), Role::Number),
            Value::Int(x) => (None, Some(*x as f64), Role::Number),
            Value::NpFloat(x) => (None, Some(x.get()), Role::Scalar),
            Value::Array(own) if own.is_scalar() => (Some(own), Some(peek(own, own.layout().offset)?), own.role()),
            Value::Array(own) if own.dtype().kind() != Kind::Float => return None,
            Value::Array(own) if own.is_known() => (None, None, Role::Array),
            Value::Array(own) if is_only_traced(own) => (Some(own), None, Role::Array),
            _ => return None,
        };
        Some(Self { traced, number, role })
    }
}

/// `a op b`, where one is traced.
pub fn arithmetic(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Option<Value>> {
    let is_traced = |value: &Value| matches!(value, Value::Array(array) if is_traced(array));
    if !(is_traced(a) || is_traced(b)) || np::traps::are_set(vm) {
        return Ok(None);
    }
    let (Some(left), Some(right)) = (Side::of(a), Side::of(b)) else { return Ok(None) };
    let tape = Tape::of(&vm.context);
    // A slope that is itself traced must stay so for an outer call.
    let constant = |side: Side| side.number.filter(|_| side.traced.is_none() || tape.has_one_call());
    let (x, y) = (constant(left), constant(right));
    let slopes = match op {
        BinaryOp::Add => [Some((1.0, 1.0)); 2],
        BinaryOp::Subtract => [Some((1.0, 1.0)), Some((-1.0, 1.0))],
        BinaryOp::Multiply => [y.map(|y| (y, 1.0)), x.map(|x| (x, 1.0))],
        BinaryOp::Divide => [y.map(|y| (1.0, y)), x.zip(y).map(|(x, y)| (-(x / y), y))],
        _ => return Ok(None),
    };
    if [left, right].iter().zip(slopes).any(|(side, slope)| side.traced.is_some() && slope.is_none()) {
        return Ok(None);
    }
    let result = match (left.number, right.number, op) {
        (Some(x), Some(y), _) => {
            let element = match op {
                BinaryOp::Add => x + y,
                BinaryOp::Subtract => x - y,
                BinaryOp::Multiply => x * y,
                _ => x / y,
            };
            new_box(vm, element, if left.role == right.role { left.role } else { Role::Scalar })?
        }
        _ if let Some(result) = on_arrays(vm, op, [(a, left), (b, right)])? => result,
        _ => return Ok(None),
    };
    let term = |side: Side, slope: Option<(f64, f64)>| match side.traced.zip(slope) {
        Some((array, (factor, divisor))) => {
            tape.place(array).map(|place| Some(Term { place: place?, factor, divisor }))
        }
        None => Ok(None),
    };
    let terms = [term(left, slopes[0])?, term(right, slopes[1])?];
    let Some(calls) = terms.iter().flatten().map(|term| term.place.version.calls).reduce(Calls::and) else {
        return Ok(None);
    };
    tape.push(&vm.context, Step::Linear { terms, to: tape.marked(&result, calls)? }, calls)?;
    keep_up(vm).map(|()| Some(Value::Array(result)))
}

/// The result, if it is short, and no traced operand has to be cast for it.
#[inline(never)]
fn on_arrays(vm: &Vm, op: BinaryOp, [(a, left), (b, right)]: [(&Value, Side); 2]) -> Result<Option<Array>> {
    let plain = |value: &Value, side: Side| match (side.traced.and(side.number), side.role) {
        (Some(number), Role::Number) => Value::float(number),
        (Some(number), _) => Value::np_float(number),
        (None, _) => value.copy(),
    };
    let (a, b) = (plain(a, left), plain(b, right));
    let result = revealed(left.traced, || revealed(right.traced, || np::quick_binary(vm, op, &a, &b, true)));
    let Some(Value::Array(result)) = result.transpose()? else { return Ok(None) };
    Ok([left, right].iter().filter_map(|side| side.traced).all(|own| own.dtype() == result.dtype()).then_some(result))
}

/// The sum of all of an array over `divisor`, which `compute` gives, or declines to, for concrete elements.
#[inline(always)]
pub fn total(
    vm: &Vm,
    array: &Array,
    divisor: usize,
    compute: impl Fn() -> Result<Option<Operand>>,
) -> Result<Option<Operand>> {
    if is_traced(array) { traced_total(vm, array, divisor, &compute) } else { compute() }
}

fn traced_total(
    vm: &Vm,
    array: &Array,
    divisor: usize,
    compute: &dyn Fn() -> Result<Option<Operand>>,
) -> Result<Option<Operand>> {
    if !is_only_traced(array) || array.dtype().kind() != Kind::Float {
        return Ok(None);
    }
    let tape = Tape::of(&vm.context);
    let (Some(place), Some(Operand::Scalar(total))) = (tape.place(array)?, revealed(Some(array), compute)?) else {
        return Ok(None);
    };
    let (result, calls) = (Array::from_scalar(&vm.context, total)?, place.version.calls);
    result.set_role(Role::Scalar);
    let terms = [Some(Term { place, factor: 1.0, divisor: divisor as f64 }), None];
    tape.push(&vm.context, Step::Linear { terms, to: tape.marked(&result, calls)? }, calls)?;
    keep_up(vm).map(|()| Some(Operand::Array(result)))
}

impl Term {
    #[inline(always)]
    pub(super) fn scale_word(&self, word: f64) -> f64 {
        if self.divisor == 1.0 { word * self.factor } else { word * self.factor / self.divisor }
    }

    /// Scales a gradient or a tangent.
    #[inline]
    pub(super) fn scale(&self, vm: &Vm, mut value: Value) -> Result<Value> {
        for (op, number) in [(BinaryOp::Multiply, self.factor), (BinaryOp::Divide, self.divisor)] {
            if number != 1.0 && !value.is_none() {
                value = np::eager_binary(vm, op, &value, &Value::float(number))?;
            }
        }
        Ok(value)
    }
}
