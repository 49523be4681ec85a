//! Ufuncs of text, and the primitives that read its characters.

use smallvec::SmallVec;

use super::super::primitive::{Derivative, Primitive, bind};
use super::super::{Operand, apply};
use super::stored_view;
use crate::array::rules::broadcast_shapes;
use crate::array::{Array, DType, Layout};
use crate::budget::{bail, ensure};
use crate::kernels::text::{self as kernel, Factors};
use crate::kernels::ufuncs::{self as u, Ufunc};
use crate::runtime::{Result, Vm};

pub(super) fn of_two(vm: &Vm, ufunc: &'static Ufunc, operands: [&Operand; 2]) -> Result<Option<Operand>> {
    let [a, b] = operands.map(|operand| operand.clone().into_array(vm));
    let (a, b) = (&a?, &b?);
    let is_among = |ufuncs: &[&Ufunc]| ufuncs.iter().any(|own| own.is(ufunc));
    Ok(Some(if is_among(&[&u::EQUAL, &u::NOT_EQUAL]) {
        // Pending work would hold the ids, and not the arrays that keep them valid.
        apply(vm, ufunc, &[stored_view(a)?, stored_view(b)?].map(Operand::Array))?.settle(vm)?
    } else if is_among(&[&u::LESS, &u::LESS_EQUAL, &u::GREATER, &u::GREATER_EQUAL]) {
        apply(vm, ufunc, &[Operand::Array(bind(vm, &Pairwise::Compare, [a, b])?), 0.into()])?
    } else if ufunc.is(&u::ADD) {
        Operand::result(vm, bind(vm, &Pairwise::Join, [a, b])?)?
    } else {
        return Ok(None);
    }))
}

enum Pairwise {
    Compare,
    Join,
}

impl Primitive for Pairwise {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Layout> {
        let dtype = match self {
            Self::Compare => DType::I8,
            Self::Join => DType::text(a.dtype().width() + b.dtype().width()),
        };
        Ok(Layout::contiguous(dtype, &broadcast_shapes([a.shape(), b.shape()].into_iter())?)?)
    }

    fn kernel(&self, vm: &Vm, pair: Self::Inputs<'_>) -> Result<Array> {
        let Layout { dtype, shape, .. } = self.rule(vm, pair)?;
        Ok(match self {
            Self::Compare => kernel::compare(pair, &shape),
            Self::Join => kernel::join(pair, dtype, &shape),
        }?)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }
}

/// The different texts of an array, and for each element its place among them.
pub fn factors(vm: &Vm, array: &Array) -> Result<Vec<Array>> {
    ensure!(array.dtype().is_text(), Type, "expected text, not {}", array.dtype());
    bind(vm, &Factorize, array).map(SmallVec::into_vec)
}

struct Factorize;

impl Primitive for Factorize {
    type Inputs<'a> = &'a Array;
    type Output = SmallVec<[Array; 2]>;

    fn rule(&self, _vm: &Vm, _: &Array) -> Result<Vec<Layout>> {
        bail!(Unknown, "the number of different texts is not known")
    }

    fn kernel(&self, _vm: &Vm, array: &Array) -> Result<Self::Output> {
        let Factors { distinct, codes } = kernel::factors(array)?;
        Ok([distinct, codes].into())
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Self::Output>> {
        Ok(Derivative::Zero)
    }
}
