//! `range` and `slice` values.

use std::cell::Cell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Result, Value, Vm};
use crate::budget::{Charge, Holder, Tracer, ensure};

pub struct Range {
    pub start: BigInt,
    pub stop: BigInt,
    pub step: BigInt,
    _charge: Charge,
}

impl Range {
    pub fn new(vm: &Vm, start: BigInt, stop: BigInt, step: BigInt) -> Result<Self> {
        ensure!(!step.is_zero(), Value, "the step of a range cannot be zero");
        let bits = [&start, &stop, &step].map(BigInt::bits).into_iter().max().unwrap_or(0);
        vm.admit_int(bits)?;
        let digit_bytes = 3 * bits as usize / 8;
        Ok(Self { start, stop, step, _charge: vm.budget.charge(size_of::<Self>() + digit_bytes)? })
    }

    /// The start, the stop and the step, if they are 64-bit. Arithmetic on those is many times quicker.
    #[inline]
    pub fn bounds(&self) -> Option<[i64; 3]> {
        Some([self.start.to_i64()?, self.stop.to_i64()?, self.step.to_i64()?])
    }

    pub fn len(&self) -> BigInt {
        if let Some([start, stop, step]) = self.bounds() {
            return count_items(start, stop, step).into();
        }
        (&self.stop - &self.start).div_ceil(&self.step).max(BigInt::ZERO)
    }

    /// Item number `index`, which is within the length or next to it.
    pub fn at(&self, index: &BigInt) -> BigInt {
        match (self.bounds(), index.to_i64()) {
            (Some([start, _, step]), Some(index)) => (i128::from(start) + i128::from(index) * i128::from(step)).into(),
            _ => &self.start + index * &self.step,
        }
    }

    pub fn position(&self, item: &BigInt) -> Option<BigInt> {
        let (index, remainder) = (item - &self.start).div_rem(&self.step);
        (remainder.is_zero() && !index.is_negative() && index < self.len()).then_some(index)
    }

    /// What equal ranges have in common: the length, the start if there is an item, and the step if there are two.
    pub fn identity(&self, vm: &Vm) -> Result<[Value; 3]> {
        let len = self.len();
        let beyond = |count: u8, bound: &BigInt| vm.int(if len > count.into() { bound.clone() } else { BigInt::ZERO });
        Ok([beyond(0, &len)?, beyond(0, &self.start)?, beyond(1, &self.step)?])
    }
}

/// The length of a range, whose step is not 0.
#[inline]
pub(super) fn count_items(start: i64, stop: i64, step: i64) -> u64 {
    let heads_for_stop = (start < stop) == (step > 0);
    let distance = if heads_for_stop { start.abs_diff(stop) } else { 0 };
    if step == 1 { distance } else { distance.div_ceil(step.unsigned_abs()) }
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
        self.parts.iter_mut().for_each(|part| part.release_from(self.charge.budget()));
    }
}

impl Vm {
    /// As [`Self::slice`], for one place in the source. That keeps its `last` slice of plain bounds, and if nothing
    /// else still holds that one, it serves again.
    #[inline(always)]
    pub fn slice_reusing(&self, last: &Cell<Option<Rc<Slice>>>, parts: &[Value; 3]) -> Result<Value> {
        if !parts.iter().all(|part| matches!(part, Value::None | Value::Int(_) | Value::NpInt(_))) {
            return self.slice(parts.clone());
        }
        let mut slice = last.take();
        match slice.as_mut().and_then(Rc::get_mut) {
            Some(spare) => spare.parts.iter_mut().zip(parts).for_each(|(own, part)| own.set(part.copy())),
            None => {
                slice = Some(Rc::new(Slice { parts: parts.clone(), charge: self.budget.charge(size_of::<Slice>())? }))
            }
        }
        last.set(slice.clone());
        Ok(slice.map_or(Value::None, Value::Slice))
    }

    pub fn slice(&self, parts: [Value; 3]) -> Result<Value> {
        Ok(Value::Slice(Rc::new(Slice { parts, charge: self.budget.charge(size_of::<Slice>())? })))
    }
}

impl Holder for Slice {
    fn trace(&self, tracer: &mut Tracer) {
        self.parts.trace(tracer);
    }
}
