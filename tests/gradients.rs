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
fn forward_mode_and_custom_rules_keep_their_promises() {
    assert_script_holds("forward");
}

#[test]
fn vmap_of_every_function_is_its_loop() {
    assert_script_holds("batched_registry");
}

#[test]
fn vmap_of_plain_code_is_its_loop() {
    assert_script_holds("batches");
}

#[test]
fn native_code_draws_for_each_example() {
    let script = "
def walk(x):
    for _ in range(50):
        x = x + source.normal()
    return x
source = random.default_rng(0)
want = [walk(x) for x in arange(40.0)]
source = random.default_rng(0)
assert vmap(walk)(arange(40.0)).tolist() == want";
    assert_succeeds(&arr(&["--jit-at-once", "-c", script]));
}

#[test]
fn no_transformation_outlasts_a_limit() {
    let spins = "
def spin(x):
    while True:
        try:
            x = sin(x)
        except BaseException:
            pass
def hoard(x):
    kept = []
    while True:
        kept.append(x * ones(1000))
ruled = custom_vjp(sin)
ruled.defvjp(lambda x: (x, None), lambda _, g: (f(g),))
";
    let calls = ["jvp(f, (1.0,), (1.0,))", "jacfwd(f)(1.0)", "jacrev(f)(1.0)", "vmap(f)(ones(50))", "grad(ruled)(1.0)"];
    for call in calls {
        for (function, limit) in [("spin", ["--timeout", "0.3"]), ("hoard", ["--max-memory", "8M"])] {
            let run = arr(&[limit[0], limit[1], "-c", &format!("{spins}f = {function}\n{call}")]);
            assert_eq!(run.status.code(), Some(3), "{call} of {function}: {}", String::from_utf8_lossy(&run.stderr));
        }
    }
}

#[test]
fn jvp_needs_no_memory_for_the_steps_behind_it() {
    // The tape of `grad` would hold 80 MB.
    let script = "
def f(x):
    for _ in range(1000):
        x = sin(x)
    return x
assert 0 < jvp(f, (ones(10_000),), (ones(10_000),))[1][0] < 1";
    assert_succeeds(&arr(&["--max-memory", "8M", "-c", script]));
    // Blocks this large wait in the pool, which must not put off the next sweep.
    let script = "
def f(k):
    a = linspace(0, 1, 100_000)
    for _ in range(60):
        a = a + k * sin(a)
    return a[3]
assert jvp(f, (0.001,), (1.0,))[1] > 0";
    assert_succeeds(&arr(&["--max-memory", "16M", "-c", script]));
}

#[test]
fn vmap_fits_where_its_loop_does() {
    // All the examples at once would take 64 MB.
    let script = "assert vmap(lambda x: sort(x * arange(2000.0))[-1])(ones(4000)).sum() == 1999 * 4000
assert vmap(lambda x: x @ ones(2000))(ones((1000, 2000), uint8)).sum() == 2e6";
    assert_succeeds(&arr(&["--max-memory", "8M", "-c", script]));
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
