//! The matrix product primitive.

use super::primitive::{Derivative, Primitive, Rule, bind};
use super::{Operand, Reduction, cast, reduce, traps, ufuncs};
use crate::array::{Array, Layout, rules};
use crate::budget::ensure;
use crate::kernels::linalg;
use crate::runtime::{Result, Vm};

/// `a @ b`. The product of two vectors is an array with no axes.
pub fn matmul(vm: &Vm, a: &Array, b: &Array) -> Result<Array> {
    if traps::are_set(vm) {
        let run = || matmul(vm, a, b).map(Operand::Array);
        let reach = |flags| reduce(vm, &ufuncs::LOGICAL_OR, flags, &Reduction::default());
        return traps::guard_totals(vm, "matmul", &[a.into(), b.into()], &reach, run)?.into_array(vm);
    }
    let dtypes = [a, b].map(Array::dtype);
    ensure!(
        dtypes.iter().all(|dtype| dtype.is_number()),
        Type,
        "matmul is not defined for {} and {}",
        dtypes[0],
        dtypes[1]
    );
    bind(vm, &Matmul, [a, b])
}

struct Matmul;

impl Primitive for Matmul {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(rules::matmul(a.layout(), b.layout())?.output)
    }

    fn kernel(&self, vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Array> {
        if let Some(product) = linalg::tiny_product(a, b) {
            return Ok(product?);
        }
        let product = rules::matmul(a.layout(), b.layout())?;
        let dtype = product.output.dtype;
        let working = linalg::matmul_dtype(dtype);
        if a.dtype() == working && b.dtype() == working {
            return Ok(linalg::matmul(a, b, &product)?);
        }
        cast(vm, &linalg::matmul(&cast(vm, a, working)?, &cast(vm, b, working)?, &product)?, dtype)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("matmul")))
    }
}
