//! For the tests that press Ctrl-C.

use std::sync::Once;

/// A job in a shell's background ignores Ctrl-C, and so do the programs that it starts, unless it sets a handler.
pub fn let_children_hear_ctrl_c() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| ctrlc::set_handler(|| std::process::exit(130)).unwrap());
}
