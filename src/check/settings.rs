//! NumPy's options. No snapshot has them, so they are known only while each change is known and certain.

use std::cell::Cell;

use super::unknown::any_within;
use crate::runtime::{Effect, Effects, Value};

#[derive(Default)]
pub struct Settings {
    are_lost: Cell<bool>,
}

impl Settings {
    /// Must see each call into the library. `is_exact` says that it is certain to run, on known arguments.
    pub fn note_call(&self, effects: Effects, is_exact: bool) {
        if !is_exact && effects.has(Effect::SetsOptions) {
            self.are_lost.set(true);
        }
    }

    /// Whether a function with these effects gives settings that are not known.
    pub fn hide_result_of(&self, effects: Effects) -> bool {
        self.are_lost.get() && effects.has(Effect::ReadsOptions)
    }

    /// Whether text that was made from `operands` depends on settings that are not known.
    pub fn hide_text_of(&self, operands: &[Value]) -> bool {
        self.are_lost.get() && any_within(operands, |value| matches!(value, Value::Array(_))) != Some(false)
    }
}
