//! Traced numbers as text. Text has no derivative, so a number that is read back from it would be a silent constant.
//!
//! Strings are cut and joined freely, so what is remembered is the number, until the outermost `grad` ends.

use std::cell::RefCell;

use foldhash::HashSet;
use num_complex::Complex64;

use super::tape::Tape;
use crate::budget::{Charge, ensure};
use crate::ops::array::{revealing, untraced};
use crate::runtime::{Result, Value, Vm};

/// The bits of each number's parts.
#[derive(Default)]
pub(super) struct Shown(RefCell<Option<(HashSet<[u64; 2]>, Charge)>>);

impl Shown {
    pub fn clear(&self) {
        self.0.take();
    }
}

fn bits(number: Complex64) -> [u64; 2] {
    [number.re, number.im].map(f64::to_bits)
}

/// What to write for a value: a traced scalar shows its number.
pub fn shown(vm: &Vm, value: &Value) -> Result<Value> {
    let Value::Array(array) = value else { return Ok(value.copy()) };
    if array.ndim() > 0 || !array.is_traced() {
        return Ok(value.copy());
    }
    let number: Complex64 = revealing(&[array], || Ok(array.item(0)?.get()))?;
    let mut shown = Tape::of(&vm.context).shown.0.borrow_mut();
    let (numbers, charge) = match &mut *shown {
        Some(known) => known,
        none => none.insert((HashSet::default(), vm.budget.charge(0)?)),
    };
    // A table that has just grown is less than half full.
    charge.resize(3 * (numbers.len() + 1) * size_of::<[u64; 2]>())?;
    numbers.insert(bits(number));
    untraced(vm, value)
}

/// Refuses a number that was read from text, if a traced value was written as that number.
pub fn check_parsed(vm: &Vm, number: Complex64) -> Result<()> {
    let Some((numbers, _)) = &*Tape::of(&vm.context).shown.0.borrow() else { return Ok(()) };
    let narrowed = Complex64::new((number.re as f32).into(), (number.im as f32).into());
    ensure!(
        !number.is_finite() || ![number, narrowed].iter().any(|&number| numbers.contains(&bits(number))),
        NoDerivative,
        "this text spells a traced value, and text has no derivative; use the value itself, or write stop_gradient of it"
    );
    Ok(())
}
