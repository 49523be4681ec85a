//! Elementwise work that has been checked and has not run.

use std::borrow::Cow;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Kernel, cast_kernel};
use crate::array::rules::MAX_OPERANDS;
use crate::array::{Array, DType, Layout, Order, Scalar, Watch};
use crate::budget::Result;
use crate::kernels::ufuncs::{Loop, Ufunc};

#[derive(Clone)]
pub enum Expr {
    Scalar(Scalar),
    Array(Rc<Watch>),
    Step(Rc<Step>),
}

/// What a step does to the elements of its operands.
#[derive(Clone, Copy)]
pub enum Operation {
    /// A ufunc, by its loop for the operands' dtypes.
    Ufunc(&'static Ufunc, &'static Loop),
    Cast {
        from: DType,
        to: DType,
    },
}

impl Operation {
    pub(super) fn kernel(self) -> Kernel {
        match self {
            Self::Ufunc(_, chosen) => chosen.kernel,
            Self::Cast { from, to } => cast_kernel(from, to),
        }
    }

    pub(super) fn is_versatile(self) -> bool {
        matches!(self, Self::Ufunc(_, chosen) if chosen.is_versatile)
    }

    /// Roughly its time for an element, where an addition takes 1.
    pub(super) fn cost(self) -> usize {
        match self {
            Self::Ufunc(_, chosen) => chosen.cost,
            Self::Cast { .. } => 1,
        }
    }
}

pub struct Step {
    pub operation: Operation,
    pub operands: SmallVec<[Expr; MAX_OPERANDS]>,
    /// What the result's layout would be, if it were stored.
    layout: Layout,
    steps: usize,
    is_on_gpu: bool,
}

impl From<&Array> for Expr {
    fn from(array: &Array) -> Self {
        Self::Array(Rc::new(Watch::new(array.clone())))
    }
}

impl Expr {
    /// `operands` have the operation's dtypes and broadcast to the shape of `layout`, which is dense.
    pub fn step(operation: Operation, operands: SmallVec<[Self; MAX_OPERANDS]>, layout: Layout) -> Self {
        let steps = 1 + operands.iter().map(Self::steps).sum::<usize>();
        let is_on_gpu = operands.iter().any(Self::is_on_gpu);
        Self::Step(Rc::new(Step { operation, operands, layout, steps, is_on_gpu }))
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

    #[inline]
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

    /// Whether any array that it reads is.
    #[inline]
    pub fn is_on_gpu(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::Array(watched) => watched.array().is_on_gpu(),
            Self::Step(step) => step.is_on_gpu,
        }
    }

    /// Whether the host could run it without a download.
    pub fn is_at_hand(&self) -> bool {
        match self {
            Self::Scalar(_) => true,
            Self::Array(watched) => watched.array().is_at_hand(),
            Self::Step(step) => step.operands.iter().all(Self::is_at_hand),
        }
    }

    /// Whether running it would read any of `array`'s buffer.
    pub fn reads(&self, array: &Array) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::Array(watched) => watched.array().shares_buffer(array),
            Self::Step(step) => step.operands.iter().any(|operand| operand.reads(array)),
        }
    }

    /// The element of a scalar, or of an array that has just one.
    #[inline]
    pub(super) fn only_element(&self) -> Result<Option<Scalar>> {
        Ok(match self {
            Self::Scalar(scalar) => Some(*scalar),
            Self::Array(watched) if watched.array().size() == 1 => Some(watched.array().item(0)?),
            _ => None,
        })
    }

    /// Whether its last step can work in place on `target`, which is that step's first operand.
    pub(super) fn updates(&self, target: &Array) -> bool {
        let Self::Step(step) = self else { return false };
        let is_target = |array: &Array| array.shares_buffer(target) && array.layout() == target.layout();
        step.operation.is_versatile()
            && matches!(&step.operands[0], Self::Array(first) if is_target(first.array()))
            && !target.layout().may_overlap_itself()
    }

    pub fn cast(self, dtype: DType) -> Result<Self> {
        let own = self.dtype();
        own.check_plain_cast(dtype)?;
        Ok(match self {
            same if own == dtype => same,
            Self::Scalar(scalar) => Self::Scalar(scalar.cast(dtype)),
            // Swapping bytes is a step of its own.
            other if own.is_swapped() && own.native() != dtype => other.cast(own.native())?.cast(dtype)?,
            other if dtype.is_swapped() && dtype.native() != own => other.cast(dtype.native())?.cast(dtype)?,
            other => {
                let operation = Operation::Cast { from: other.dtype(), to: dtype };
                let layout = other.layout().dense_like(dtype, Order::Keep)?;
                Self::step(operation, SmallVec::from_iter([other]), layout)
            }
        })
    }
}
