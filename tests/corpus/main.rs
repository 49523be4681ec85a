//! Holds every name in the library to answers recorded from CPython, NumPy and SciPy. See `README.md`.

mod compare;
mod table;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use table::{Call, corpus, files_in, read};

/// The names that have no answer to record, by reason. The plots' modules are left to `tests/plots.rs`.
const UNRECORDED: &[(&str, &str)] = &[
    (
        "Arr's own, and in tests/gradients/",
        "builtins.grad builtins.value_and_grad builtins.vjp builtins.jacobian builtins.hessian builtins.stop_gradient
         builtins.jvp builtins.jacfwd builtins.jacrev builtins.custom_vjp builtins.vmap",
    ),
    ("Arr's own, and in tests/gpu/", "builtins.gpu_info"),
    ("Arr's own, and in tests/tables.rs", "builtins.read_csv"),
    (
        "Arr's own; tests/docs.rs runs the example in each one's help",
        "builtins.sigmoid numpy.sigmoid numpy.asscalar numpy.linalg.lu numpy.linalg.lu_pivots_to_permutation
         numpy.ndarray.ptp numpy.ndarray.broadcast",
    ),
    ("it only raises NotImplementedError, since annotations are not evaluated", "dataclasses.Field.type"),
    ("its text is Arr's own, and tests/docs.rs holds it to the reference", "builtins.help"),
];

/// The lines that the script prints in an empty folder.
fn run(script: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("calls.py"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
    let run = command.arg("calls.py").current_dir(&folder).stdin(Stdio::null()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap().lines().map(str::to_owned).collect()
}

/// What follows the last semicolon is the result.
fn as_function(call: &Call) -> String {
    match call.code.rsplit_once("; ") {
        Some((steps, result)) => format!("@report\ndef _(): {steps}; return {result}\n"),
        None => format!("@report\ndef _(): return {}\n", call.code),
    }
}

fn differences(table: &Path) -> Vec<String> {
    let calls = table::calls(table);
    let recorded = table::answers(table, &calls);
    let prelude = files_in("prelude").into_iter().map(|path| read(&path));
    let given = run(&prelude.chain(calls.iter().map(as_function)).collect::<String>());
    assert_eq!(given.len(), calls.len(), "{}: each call must print one line", table.display());
    (calls.iter().zip(recorded).zip(given))
        .filter(|((_, want), got)| !compare::agree(want, got))
        .map(|((call, want), got)| format!("{}: {}\n  want: {want}\n  got:  {got}", call.path, call.code))
        .collect()
}

#[test]
fn calls_give_the_recorded_answers() {
    let differences: Vec<String> = files_in("calls").iter().flat_map(|table| differences(table)).collect();
    assert!(differences.is_empty(), "{} calls differ:\n{}", differences.len(), differences.join("\n"));
}

/// A script cannot list the top-level modules, so they come from the entries of `stdlib/`.
fn library_names() -> BTreeSet<String> {
    let mut script = String::from("PACKAGES = []\n");
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/stdlib")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_private = name.starts_with(['_', '.']) && !name.ends_with("__");
        if !is_private && name != "matplotlib" {
            script += &format!("import {name}\nPACKAGES.append({name})\n");
        }
    }
    run(&(script + &read(&corpus().join("names.arr")))).into_iter().collect()
}

#[test]
fn every_name_has_a_call_or_a_reason() {
    let library = library_names();
    let calls = files_in("calls").into_iter().flat_map(|table| table::calls(&table));
    let mut covered: BTreeSet<String> = calls.map(|call| call.path).collect();
    for (reason, names) in UNRECORDED {
        for name in names.split_whitespace() {
            assert!(covered.insert(name.to_owned()), "{name} has a call, yet is excused as: {reason}");
        }
    }
    let lacking: Vec<_> = library.difference(&covered).collect();
    assert!(lacking.is_empty(), "no call in tests/corpus/calls/: {lacking:?}");
    let unknown: Vec<_> = covered.difference(&library).collect();
    assert!(unknown.is_empty(), "not in the library: {unknown:?}");
}
