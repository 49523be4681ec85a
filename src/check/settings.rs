//! NumPy's options. No snapshot has them, so they are known only while each change is known and certain.

use std::cell::Cell;

use super::unknown::any_within;
use crate::runtime::Value;

const SETTERS: [&str; 3] = ["set_printoptions", "seterr", "setrecursionlimit"];
const GETTERS: [&str; 4] = ["get_printoptions", "geterr", "getrecursionlimit", "seterr"];

#[derive(Default)]
pub struct Settings {
    are_lost: Cell<bool>,
}

impl Settings {
    /// Must see each call of the library's `function`. `is_exact` says that it is certain to run, on known arguments.
    pub fn note_call(&self, function: &str, is_exact: bool) {
        self.are_lost.update(|are_lost| are_lost || (!is_exact && SETTERS.contains(&function)));
    }

    /// Whether the function gives settings that are not known.
    pub fn hide_result_of(&self, function: &str) -> bool {
        self.are_lost.get() && GETTERS.contains(&function)
    }

    /// Whether text that was made from `operands` depends on settings that are not known.
    pub fn hide_text_of(&self, operands: &[Value]) -> bool {
        self.are_lost.get() && any_within(operands, |value| matches!(value, Value::Array(_))) != Some(false)
    }
}
