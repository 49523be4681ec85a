//! Any text compiles or is a syntax error with a place.
#![no_main]

use arrlang::{ErrorKind, Script};

libfuzzer_sys::fuzz_target!(|source: &str| {
    if let Err(error) = Script::compile("fuzz.arr", source) {
        assert!(error.kind() == ErrorKind::Syntax && error.line().is_some(), "{error:?}");
    }
});
