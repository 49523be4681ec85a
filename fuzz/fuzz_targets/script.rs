//! Any script ends within its limits, and leaves a usable engine. Every loop and function is compiled at once.
#![no_main]

use std::time::Duration;

use arrlang::{Engine, ErrorKind};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let limits = Engine::builder().max_memory(16 << 20).max_steps(20_000).timeout(Duration::from_millis(300));
    let mut engine = limits.jit_at_once().threads(1).on_print(|_| ()).build();
    if let Err(error) = engine.eval::<()>(source) {
        assert_ne!(error.kind(), ErrorKind::Internal);
    }
    assert_eq!(engine.eval::<i64>("1 + 1").unwrap(), 2);
});
