//! Runs the scripts in `tests/scipy/`, which assert what no recorded answer can: derivatives, residuals on hard
//! problems, and Arr's own refusals.

use std::fs;
use std::process::Command;

#[test]
fn every_script_holds() {
    let scripts: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scipy")).unwrap().collect();
    assert!(!scripts.is_empty());
    let failure_of = |script: std::io::Result<fs::DirEntry>| {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
        let run = command.arg(script.unwrap().path()).current_dir(&scratch).output().unwrap();
        (!run.status.success()).then(|| String::from_utf8_lossy(&run.stderr).into_owned())
    };
    let failures: Vec<String> = scripts.into_iter().filter_map(failure_of).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
