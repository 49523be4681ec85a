//! Closures that scripts call.

use arrlang::ndarray::{ArrayView1, ArrayView2, ArrayViewD, ArrayViewMut1};
use arrlang::{Engine, ErrorKind, Result};

#[test]
fn arguments_and_results_are_converted() -> Result<()> {
    let mut engine = Engine::new();
    let mut calls = 0;
    engine.register_fn("count", move || {
        calls += 1;
        calls
    });
    engine.register_fn("label", |name: &str, sizes: Vec<u8>, unit: Option<String>| format!("{name}{sizes:?}{unit:?}"));
    engine.register_fn("parse", |text: &str| text.parse::<i64>());
    assert_eq!(engine.eval::<(i64, i64)>("count(), count()")?, (1, 2));
    assert_eq!(engine.eval::<String>("label('a', arange(2), None)")?, "a[0, 1]None");
    assert_eq!(engine.eval::<Vec<i64>>("list(map(parse, '42'))")?, [4, 2]);
    engine.eval::<()>("try:\n    parse('x')\nexcept RuntimeError as error:\n    said = str(error)")?;
    assert_eq!(engine.get::<String>("said")?, "invalid digit found in string");
    let mut message = |code| engine.eval::<()>(code).unwrap_err().to_string();
    assert_eq!(message("parse()"), "TypeError: parse() takes 1 argument, not 0");
    assert!(message("label('a', [256], None)").starts_with("TypeError: argument 2 of label(): 256 cannot"));
    Ok(())
}

#[test]
fn a_scripts_array_is_borrowed_in_any_layout() -> Result<()> {
    let mut engine = Engine::new();
    engine.register_fn("copied", |x: ArrayViewD<f64>| x.to_owned());
    engine.register_fn("flags", |x: ArrayView1<bool>| x.iter().map(|&flag| u8::from(flag)).collect::<Vec<_>>());
    engine.register_fn("corner", |x: ArrayView2<i32>| x[[0, 0]]);
    engine.register_fn("add_to", |mut out: ArrayViewMut1<f64>, x: ArrayView1<f64>| out += &x);
    engine.eval::<()>("a = arange(24.0).reshape(2, 3, 4)")?;
    for view in ["a", "a.T", "a[::-1, 1:, ::-2]", "a[:, :0]", "broadcast_to(a[0, 0], (3, 4))", "a > 3", "[[1], [2]]"] {
        assert!(engine.eval::<bool>(&format!("array_equal(copied({view}), {view})"))?, "{view}");
    }
    assert_eq!(engine.eval::<Vec<u8>>("flags(array([0, 7], uint8).view(bool))")?, [0, 1]);
    assert_eq!(engine.eval::<Vec<f64>>("add_to(a[0, ::-1, 0], [1, 2, 3]); a[0, :, 0]")?, [3.0, 6.0, 9.0]);
    for refused in ["corner(a)", "corner(a[0] / 7)", "add_to([1.0], [1])", "add_to(a[0, 0], a[0, 0])"] {
        assert!(engine.eval::<()>(refused).is_err(), "{refused}");
    }
    Ok(())
}

#[test]
fn a_panic_in_the_host_ends_the_script_and_spares_the_engine() -> Result<()> {
    let mut engine = Engine::builder().on_print(|text| assert!(!text.contains("boom"))).build();
    engine.register_fn("first", |x: ArrayViewMut1<f64>| x[0]);
    engine.register_fn("fail", |_: ArrayViewMut1<f64>| -> i64 { panic!("out of paper") });
    let error = engine.eval::<()>("a = ones(3)\ntry:\n    fail(a)\nexcept BaseException:\n    a[0] = 5").unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::HostPanic, Some(3)));
    assert!(error.to_string().contains("fail panicked: out of paper"), "{error}");
    assert_eq!(engine.eval::<()>("print('boom')").unwrap_err().kind(), ErrorKind::HostPanic);
    assert_eq!(engine.eval::<f64>("print(); a += 1; first(a)")?, 2.0);
    Ok(())
}

#[test]
fn a_host_function_can_run_another_engine() -> Result<()> {
    let mut outer = Engine::new();
    let mut inner = Engine::new();
    outer.register_fn("ask", move |code: &str| inner.eval::<i64>(code));
    assert_eq!(outer.eval::<i64>("x = 1; ask('x = 20; x') + ask('x') + x")?, 41);
    Ok(())
}
