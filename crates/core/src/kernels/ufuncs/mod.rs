//! The table of ufuncs. A row is a name, a doc and an element function for each group of dtypes;
//! broadcasting, promotion, `out=`, `reduce` and the rest come from shared code.

#[macro_use]
mod declare;
mod arithmetic;
mod floating;
mod logic;
mod transcendental;

use std::sync::OnceLock;

pub use arithmetic::*;
pub use floating::*;
pub use logic::*;
#[cfg(test)]
pub use transcendental::*;

use super::elementwise::Kernel;
use super::elementwise::fold::Fold;
use crate::array::rules::{Signature, Typing, choose_signature};
use crate::array::{Casting, DType, OperandType};
use crate::budget::Result;

/// Every ufunc that scripts can name.
pub fn all() -> impl Iterator<Item = &'static Ufunc> {
    [arithmetic::TABLE, floating::TABLE, logic::TABLE, transcendental::TABLE]
        .into_iter()
        .flatten()
        .copied()
        .filter(|ufunc| !ufunc.paths.is_empty())
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub signature: Signature,
    pub kernel: Kernel,
    /// Roughly its time for an element, where an addition takes 1.
    pub cost: usize,
}

pub struct Ufunc {
    pub name: &'static str,
    /// The name of its row, which no other has. Its gradient rule has that name too.
    pub key: &'static str,
    /// Where the library lists it. One that only other code uses has no path.
    pub paths: &'static [&'static str],
    pub doc: &'static str,
    pub definition: Definition,
    /// The loop for operands that all have one dtype, by that dtype.
    uniform: OnceLock<[Option<&'static Loop>; 14]>,
}

pub struct Definition {
    pub arity: usize,
    /// In groups of dtypes, in the order in which they are tried.
    loops: &'static [&'static [Loop]],
    pub typing: Typing,
    /// What reducing no elements gives.
    pub identity: Option<f64>,
    /// Whether a reduction may take the elements in any order, and so along several axes.
    pub is_reorderable: bool,
    pub fold: Option<Fold>,
    /// The ufunc that computes the second output, if there is one.
    pub second: Option<&'static Ufunc>,
}

impl Definition {
    const fn new(arity: usize, loops: &'static [&'static [Loop]]) -> Self {
        Self { arity, loops, typing: Typing::Safe, identity: None, is_reorderable: false, fold: None, second: None }
    }

    const fn typing(self, typing: Typing) -> Self {
        Self { typing, ..self }
    }

    const fn reorderable(self) -> Self {
        Self { is_reorderable: true, ..self }
    }

    const fn identity(self, identity: f64) -> Self {
        Self { identity: Some(identity), ..self.reorderable() }
    }

    const fn fold(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self.reorderable() }
    }

    const fn second(self, second: &'static Ufunc) -> Self {
        Self { second: Some(second), ..self }
    }
}

impl std::ops::Deref for Ufunc {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl Ufunc {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// The loop for operands of these types. `output` is the `dtype=` argument.
    pub fn choose(&self, operands: &[OperandType], output: Option<DType>, casting: Casting) -> Result<&'static Loop> {
        choose_signature(
            self.name,
            self.typing,
            self.loops.iter().copied().flatten(),
            |found| found.signature,
            operands,
            output,
            casting,
        )
    }

    /// The loop for operands that all have this dtype.
    #[inline]
    pub fn loop_for(&self, dtype: DType) -> Option<&'static Loop> {
        let choose = |dtype: DType| self.choose(&[dtype.into(); 3][..self.arity], None, Casting::SameKind).ok();
        self.uniform.get_or_init(|| DType::ALL.map(choose))[dtype as usize]
    }
}
