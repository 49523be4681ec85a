//! Any bytes load as a `.npy` or `.npz` file, or are refused.
#![no_main]

use std::sync::LazyLock;

use arrlang::{Engine, ErrorKind};

const READ: &str = "
def read(path):
    found = load(path)
    for each in [found] if isinstance(found, ndarray) else found.values():
        each.copy()
";

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

thread_local! {
    static ENGINE: std::cell::RefCell<Engine> = {
        let mut engine = Engine::builder().max_memory(16 << 20).threads(1).allow_read(FOLDER.path()).build();
        engine.eval::<()>(READ).unwrap();
        engine.into()
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    if let Err(error) = ENGINE.with_borrow_mut(|engine| engine.call::<()>("read", (path.to_str(),))) {
        assert_ne!(error.kind(), ErrorKind::Internal);
    }
});
