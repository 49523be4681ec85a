//! The four operations of arithmetic on packed `float64`, also in place. Their results are exactly rounded, so
//! these loops agree with the ufuncs' in every bit.

use super::simd::vectorized;

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy)]
pub enum Side<'a> {
    Number(f64),
    Elements(&'a [f64]),
    /// What the output holds beforehand.
    Output,
}

#[inline]
pub fn compute(operation: Operation, a: Side, b: Side, out: &mut [f64]) {
    vectorized!(match operation {
        Operation::Add => combine(a, b, out, |a, b| a + b),
        Operation::Subtract => combine(a, b, out, |a, b| a - b),
        Operation::Multiply => combine(a, b, out, |a, b| a * b),
        Operation::Divide => combine(a, b, out, |a, b| a / b),
    });
}

#[inline(always)]
fn combine(a: Side, b: Side, out: &mut [f64], function: impl Fn(f64, f64) -> f64) {
    use Side::{Elements, Number, Output};
    let out = out.iter_mut();
    match (a, b) {
        (Elements(a), Elements(b)) => out.zip(a).zip(b).for_each(|((out, &a), &b)| *out = function(a, b)),
        (Elements(a), Number(b)) => out.zip(a).for_each(|(out, &a)| *out = function(a, b)),
        (Elements(a), Output) => out.zip(a).for_each(|(out, &a)| *out = function(a, *out)),
        (Number(a), Elements(b)) => out.zip(b).for_each(|(out, &b)| *out = function(a, b)),
        (Number(a), Number(b)) => out.for_each(|out| *out = function(a, b)),
        (Number(a), Output) => out.for_each(|out| *out = function(a, *out)),
        (Output, Elements(b)) => out.zip(b).for_each(|(out, &b)| *out = function(*out, b)),
        (Output, Number(b)) => out.for_each(|out| *out = function(*out, b)),
        (Output, Output) => out.for_each(|out| *out = function(*out, *out)),
    }
}
