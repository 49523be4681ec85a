//! Elementwise work that has been checked and has not run.

use std::borrow::Cow;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Kernel, cast_kernel};
use crate::array::rules::MAX_OPERANDS;
use crate::array::{Array, DType, Layout, Order, Scalar, Watch};
use crate::budget::Result;

#[derive(Clone)]
pub enum Expr {
    Scalar(Scalar),
    Array(Rc<Watch>),
    Step(Rc<Step>),
}

pub struct Step {
    pub(super) kernel: Kernel,
    /// Roughly its time for an element, where an addition takes 1.
    pub(super) cost: usize,
    pub(super) operands: SmallVec<[Expr; MAX_OPERANDS]>,
    /// What the result's layout would be, if it were stored.
    layout: Layout,
    steps: usize,
}

impl From<&Array> for Expr {
    fn from(array: &Array) -> Self {
        Self::Array(Rc::new(Watch::new(array.clone())))
    }
}

impl Expr {
    /// `operands` have the kernel's dtypes and broadcast to the shape of `layout`, which is dense.
    pub fn step(kernel: Kernel, cost: usize, operands: SmallVec<[Self; MAX_OPERANDS]>, layout: Layout) -> Self {
        let steps = 1 + operands.iter().map(Self::steps).sum::<usize>();
        Self::Step(Rc::new(Step { kernel, cost, operands, layout, steps }))
    }

    /// `None` for a scalar.
    #[inline]
    pub fn own_layout(&self) -> Option<&Layout> {
        match self {
            Self::Scalar(_) => None,
            Self::Array(watched) => Some(watched.array().layout()),
            Self::Step(step) => Some(&step.layout),
        }
    }

    #[inline]
    pub fn layout(&self) -> Cow<'_, Layout> {
        self.own_layout().map_or_else(|| Cow::Owned(Layout::scalar(self.dtype())), Cow::Borrowed)
    }

    pub fn dtype(&self) -> DType {
        match self {
            Self::Scalar(scalar) => scalar.dtype(),
            Self::Array(watched) => watched.array().dtype(),
            Self::Step(step) => step.layout.dtype,
        }
    }

    /// How many kernels it takes.
    pub fn steps(&self) -> usize {
        if let Self::Step(step) = self { step.steps } else { 0 }
    }

    pub fn cast(self, dtype: DType) -> Result<Self> {
        Ok(match self {
            same if same.dtype() == dtype => same,
            Self::Scalar(scalar) => Self::Scalar(scalar.cast(dtype)),
            other => {
                let kernel = cast_kernel(other.dtype(), dtype);
                let layout = other.layout().dense_like(dtype, Order::Keep)?;
                Self::step(kernel, 1, SmallVec::from_iter([other]), layout)
            }
        })
    }
}
