//! `range` and `slice` values.

use std::rc::Rc;

use super::{Result, Value, Vm};
use crate::budget::{Charge, ensure};

/// Bounds stay below this, so that no arithmetic on a range overflows.
const LARGEST_BOUND: u128 = 1 << 120;

#[derive(Clone, Copy)]
pub struct Range {
    pub start: i128,
    pub stop: i128,
    pub step: i128,
}

impl Range {
    pub fn new(start: i128, stop: i128, step: i128) -> Result<Self> {
        ensure!(step != 0, Value, "the step of a range cannot be zero");
        let fits = [start, stop, step].iter().all(|bound| bound.unsigned_abs() < LARGEST_BOUND);
        ensure!(fits, Overflow, "the bounds of a range must be below 2**120");
        Ok(Self { start, stop, step })
    }

    #[inline]
    pub fn len(&self) -> i128 {
        let distance = ((self.stop - self.start) * self.step.signum()).max(0);
        if self.step.abs() == 1 { distance } else { (distance + self.step.abs() - 1) / self.step.abs() }
    }

    /// Item number `index`, which is within the length or next to it.
    pub fn at(&self, index: i128) -> i128 {
        self.start + index * self.step
    }

    pub fn position(&self, item: i128) -> Option<i128> {
        let distance = item.checked_sub(self.start).filter(|distance| distance.checked_rem(self.step) == Some(0))?;
        Some(distance / self.step).filter(|index| (0..self.len()).contains(index))
    }

    /// What equal ranges have in common.
    pub fn identity(&self, vm: &Vm) -> Result<[Value; 3]> {
        let len = self.len();
        Ok([vm.int(len)?, vm.int(if len > 0 { self.start } else { 0 })?, vm.int(if len > 1 { self.step } else { 0 })?])
    }
}

impl From<Range> for Value {
    fn from(range: Range) -> Self {
        Self::Range(Rc::new(range))
    }
}

pub struct Slice {
    /// Start, stop and step.
    pub parts: [Value; 3],
    charge: Charge,
}

impl Drop for Slice {
    fn drop(&mut self) {
        self.charge.budget().drop_nested(std::mem::take(&mut self.parts));
    }
}

impl Vm {
    pub fn slice(&self, parts: [Value; 3]) -> Result<Value> {
        Ok(Value::Slice(Rc::new(Slice { parts, charge: self.budget.charge(size_of::<Slice>())? })))
    }
}
