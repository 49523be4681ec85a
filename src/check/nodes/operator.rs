//! Operators.

use std::rc::Rc;

use super::branch::{either, truth};
use crate::array::{DType, Role};
use crate::check::forget::{forget, forget_callable, release};
use crate::check::unknown::{blurred, form, is_unknown, is_unknown_number, is_unknown_python_number};
use crate::check::verdict::Point;
use crate::eval::{Compiler, node, relate};
use crate::ops;
use crate::runtime::{Eval, Frame, Node, Result, Value, Vm, types};
use crate::syntax::ast::Expr;
use crate::syntax::operator::{BinaryOp, Relation, UnaryOp};

pub fn unary(compiler: &Compiler, op: UnaryOp, operand: &Expr, point: Rc<Point>) -> Result<Node<Value>> {
    let operand = compiler.expression(operand)?;
    node(move |frame| {
        let vm = frame.vm;
        let operand = [operand(frame)?];
        point.made(vm, point.apply(vm, &operand, || ops::unary(vm, op, &operand[0]))?)
    })
}

pub fn binary(compiler: &Compiler, op: BinaryOp, left: &Expr, right: &Expr, point: Rc<Point>) -> Result<Node<Value>> {
    let left = compiler.expression(left)?;
    let right = compiler.expression(right)?;
    node(move |frame| {
        let operands = [left(frame)?, right(frame)?];
        combine(frame.vm, &point, op, &operands, false)
    })
}

/// `a op b`, or `a op= b` where it `is_update`.
pub fn combine(vm: &Vm, point: &Rc<Point>, op: BinaryOp, operands: &[Value; 2], is_update: bool) -> Eval<Value> {
    let [a, b] = operands;
    let run = || if is_update { ops::in_place(vm, op, a, b.clone()) } else { ops::binary(vm, op, a, b) };
    let result = match is_beyond_arrays(op, a, b) {
        true => None,
        // The product of small matrices can be too large to have elements.
        false => point.apply(vm, operands, || match run() {
            Err(error) if op == BinaryOp::MatMul && !is_update && error.is(&types::NOT_KNOWN) && form(a).is_some() => {
                ops::binary(vm, op, &blurred(vm, a)?, b)
            }
            result => result,
        })?,
    };
    let is_array = |value: &Value| matches!(value, Value::Array(array) if !array.is_scalar());
    match result {
        Some(same) if is_update && same.is(a) => return Ok(same),
        Some(_) => {}
        None if is_update && is_array(a) => return point.lift(vm, forget(vm, &operands[..1])).map(|()| a.clone()),
        None if matches!(a, Value::Str(_)) || operands.iter().any(is_array) => {
            point.lift(vm, forget_callable(vm, operands))?
        }
        None => {
            point.lift(vm, release(vm, operands))?;
            if is_update {
                point.lift(vm, forget(vm, &operands[..1]))?;
            }
        }
    }
    point.made_from(vm, operands, result)
}

/// Whether an operand is unknown, or is an unknown number that would not act here as the array that boxes it.
fn is_beyond_arrays(op: BinaryOp, a: &Value, b: &Value) -> bool {
    let is_sequence = |value: &Value| matches!(value, Value::List(_) | Value::Tuple(_) | Value::Str(_));
    let is_python_int = |value: &Value| matches!(form(value), Some((DType::I64, _, Role::Number)));
    let is_python_only = |value: &Value| matches!(value, Value::BigInt(_) | Value::True | Value::False);
    let defeats = |number: &Value, other: &Value| {
        (is_unknown_number(number) && is_sequence(other)) || (is_unknown_python_number(number) && is_python_only(other))
    };
    // An integer to a negative power is a float.
    let has_either_type = op == BinaryOp::Power && is_python_int(a) && is_python_int(b) && is_unknown_number(b);
    let is_dispatched = matches!(a, Value::Instance(_)) && !is_unknown(a);
    defeats(a, b) || defeats(b, a) || has_either_type || (!is_dispatched && (is_unknown(a) || is_unknown(b)))
}

pub fn comparisons(
    compiler: &Compiler,
    first: &Expr,
    rest: &[(Relation, Expr)],
    point: Rc<Point>,
) -> Result<Node<Value>> {
    let first = compiler.expression(first)?;
    let rest = rest
        .iter()
        .map(|(relation, right)| Ok((*relation, compiler.expression(right)?)))
        .collect::<Result<Vec<_>>>()?;
    node(move |frame| {
        let left = first(frame)?;
        chain(frame, &point, left, &rest)
    })
}

/// Relates `left` to the first of `links`, and while the answer is true, that one to the next.
fn chain(frame: &mut Frame, point: &Rc<Point>, left: Value, links: &[(Relation, Node<Value>)]) -> Eval<Value> {
    let vm = frame.vm;
    let [(relation, right), rest @ ..] = links else { return Ok(Value::True) };
    point.lift(vm, vm.budget.check_stack().map_err(Into::into))?;
    let operands = [left, right(frame)?];
    let [a, b] = &operands;
    let answer = match can_relate(*relation, a, b) {
        true => point.apply(vm, &operands, || relate(vm, *relation, a, b))?,
        false => None,
    };
    if answer.is_none() && !matches!(relation, Relation::Is | Relation::IsNot) {
        point.lift(vm, forget_callable(vm, &operands))?;
    }
    let answer = point.made(vm, answer)?;
    if rest.is_empty() {
        return Ok(answer);
    }
    let later = |frame: &mut Frame| chain(frame, point, b.clone(), rest);
    match truth(vm, point, &answer)? {
        Some(true) => later(frame),
        Some(false) => Ok(answer),
        None => either(frame, point, [&|_| Ok(answer.clone()), &later]),
    }
}

fn can_relate(relation: Relation, a: &Value, b: &Value) -> bool {
    let is_blurred = |value: &Value| matches!(value, Value::Array(array) if !array.is_known());
    let is_numpy = |value: &Value| form(value).is_some_and(|(.., role)| role != Role::Number);
    let has_python_number = is_unknown_python_number(a) || is_unknown_python_number(b);
    match relation {
        _ if is_unknown(a) || is_unknown(b) => false,
        // A value that two ways were joined into may be either of them.
        Relation::Is | Relation::IsNot => !((is_blurred(a) || is_blurred(b)) && form(a) == form(b)),
        // The answer would be NumPy's `bool`, not Python's.
        Relation::Compare(_) => !has_python_number || is_numpy(a) || is_numpy(b),
        Relation::In | Relation::NotIn => true,
    }
}
