//! Runs the scripts in `tests/gradients/`, which assert what they check, and holds the tape to the limits.

use std::process::{Command, Output};

fn arr(arguments: &[&str]) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    Command::new(env!("CARGO_BIN_EXE_arr")).args(arguments).current_dir(&scratch).output().unwrap()
}

#[track_caller]
fn assert_succeeds(run: &Output) {
    assert!(run.status.success(), "{}{}", String::from_utf8_lossy(&run.stdout), String::from_utf8_lossy(&run.stderr));
}

#[track_caller]
fn assert_script_holds(name: &str) {
    assert_succeeds(&arr(&[&format!("{}/tests/gradients/{name}.arr", env!("CARGO_MANIFEST_DIR"))]));
}

#[test]
fn every_function_has_right_derivatives_or_a_reason() {
    assert_script_holds("registry");
}

#[test]
fn rules_hold_for_other_shapes_and_special_values() {
    assert_script_holds("arguments");
}

#[test]
fn gradients_flow_through_writes() {
    assert_script_holds("writes");
}

#[test]
fn transforms_keep_their_promises() {
    assert_script_holds("behaviour");
}

#[test]
fn the_tape_counts_against_the_memory_limit() {
    let endless = "def f(x):\n    while True:\n        x = x + 1\ngrad(f)(0.0)";
    assert_eq!(arr(&["--max-memory", "8M", "-c", endless]).status.code(), Some(3));
}

#[test]
fn the_tape_is_freed_when_grad_returns_or_fails() {
    // One tape holds 3 MB.
    let script = "
kept = []
def f(x, fails):
    for _ in range(40):
        x = sin(x)
    kept.append(x.sum())
    return kept[-1] + [1][fails]
for turn in range(12):
    try:
        grad(f)(ones(10_000), turn % 2)
    except IndexError:
        pass
assert len(kept) == 12";
    assert_succeeds(&arr(&["--max-memory", "8M", "-c", script]));
}

#[test]
fn a_loop_over_rows_or_elements_does_not_save_the_whole_array_each_turn() {
    // A copy for each turn would take 160 MB.
    let script = "
def f(x):
    y = x.copy()
    for i in range(1, 200):
        y[i] = sin(y[i - 1]) * y[i, 0]
    return y.sum()
grad(f)(ones((200, 500)))";
    assert_succeeds(&arr(&["--max-memory", "16M", "-c", script]));
}

#[test]
fn a_refusal_names_the_place() {
    let run = arr(&["-c", "def f(x):\n    return random.normal(x)\ngrad(f)(1.0)"]);
    let report = String::from_utf8_lossy(&run.stderr);
    assert!(report.contains("no derivative") && report.contains(":2:12"), "{report}");
}
